"""Copy the lessons to a folder of your own, and open JupyterLab there. Your work is kept."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from bandit_utils import __version__
from bandit_utils.errors import BadArgument
from bandit_utils.launcher.copying import copy_lessons, start_afresh
from bandit_utils.notebook.catalog import installed_lessons, lesson_called
from bandit_utils.notebook.start_page import START_PAGE

JUPYTER_SETTINGS = Path(__file__).with_name("jupyter")


def main(argv: Sequence[str] | None = None) -> int:
    """The `bandit-course` command."""
    parser = argparse.ArgumentParser(prog="bandit-course", description=__doc__)
    parser.add_argument(
        "folder", nargs="?", default="my-course", metavar="DIR", help="default: my-course"
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument(
        "--start-over", metavar="LESSON", help="replace it with a fresh copy, after a backup"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address to open")
    parser.add_argument("--port", type=int, help="default: the first free one from 8888")
    parser.add_argument("--ip", help="the address to listen on (default: localhost)")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    args = parser.parse_args(argv)

    folder = Path(args.folder).expanduser().resolve()
    if not (lessons := installed_lessons()):
        parser.exit(2, "bandit-course: no lessons were found. Install the course again.\n")
    try:
        for line in copy_lessons(lessons, folder):
            print(line)
        if args.start_over:
            by_name = {lesson.name: lesson for lesson in lessons}
            print(start_afresh(by_name[lesson_called(args.start_over, by_name)], folder))
    except BadArgument as error:
        parser.exit(2, f"bandit-course: {error}\n")
    except OSError as error:
        parser.exit(2, f"bandit-course: cannot use {folder} as a folder ({error.strerror}).\n")
    print(f"Your lessons are in {folder}.", flush=True)
    if not args.copy_only:
        options = [f"--{key}={value}" for key in ("port", "ip") if (value := vars(args)[key])]
        _open_lab(folder, [*options, "--no-browser"] if args.no_browser else options)
    return 0


def _open_lab(folder: Path, options: list[str]) -> None:
    """The settings reach this one server through its environment, and change no file."""
    for name in ("JUPYTER_CONFIG_PATH", "JUPYTER_PATH"):
        os.environ[name] = os.pathsep.join(filter(None, [str(JUPYTER_SETTINGS), os.getenv(name)]))
    # A "python3" kernel of the user's own would not have the course installed.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    # So that `!pip` and terminals use the course's Python, as if its environment were activated.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    # The open tabs are remembered with the folder, apart from those of other projects.
    os.environ["JUPYTERLAB_WORKSPACES_DIR"] = str(folder / ".jupyter-workspaces")
    os.chdir(folder)

    from jupyterlab.labapp import LabApp  # Only now, as it reads the environment on import.

    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder}",
            f"--LabApp.default_url=/lab/tree/{START_PAGE}",
            "--allow-root",  # Containers often have no other user.
            *options,
        ]
    )
