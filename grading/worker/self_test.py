"""Proves on a real worker that confinement allows what it should, and nothing more.

Landlock accepts rules for some file systems and then denies access all the same. Every answer
would fail there, and look like the student's fault.
"""

from importlib.util import find_spec
from pathlib import Path

from bandit_utils.checks.visible import ORACLES
from bandit_utils.errors import CourseError
from grading.errors import Refusal
from grading.worker.confinement import (
    LIBRARIES,
    WAYS_OUT,
    has_landlock,
    readable_folders,
    require_support,
)
from grading.worker.fork_client import ForkServer
from grading.worker.own_user import close_to_others
from grading.worker.proxy import Worker

_PROBE = """
import os
from bandit_utils import check, plots, simulate, widgets

def refusal(path, mode):
    try:
        os.listdir(path) if os.path.isdir(path) else open(path, mode).close()
    except OSError as error:
        return str(error.strerror)
"""
_OPEN_UP = (
    "Without Landlock it runs as a user of its own. Install Python and the course outside any "
    "folder that only root may enter, such as /root, or grade in the Dockerfile's container."
)
_MOVE = (
    "Landlock does that on Windows drives under WSL2 (/mnt/c) and on folders shared with a "
    "container. Keep the checkout, its Python and the temporary folder on a Linux file system."
)


def require_confinement(*private: Path) -> None:
    """Refuse unless a worker can use the course, and is kept out of the `private` paths."""
    require_support()
    for folder in readable_folders():
        for path in private:
            if path.resolve().is_relative_to(folder):
                raise Refusal(f"Students' code may read {folder}, so move {path} out of it.")
    if not has_landlock():
        close_to_others(x for x in private if not any(other in x.parents for other in private))
    try:
        with Worker(ForkServer.shared(), {}) as worker:
            _probe(worker, [path.resolve() for path in private if path.exists()])
    except (CourseError, RuntimeError, EOFError, OSError) as error:
        raise Refusal(f"A confined worker does not run here: {error}. {WAYS_OUT}") from error


def _probe(worker: Worker, private: list[Path]) -> None:
    cure = _MOVE if has_landlock() else _OPEN_UP
    if (result := worker.run(_PROBE, 60, lambda *_: None)).error:
        raise Refusal(f"Students' code cannot import the course: {result.detail}\n{cure}")
    refusal = worker.value("refusal")
    # The worker was born with these imported, so only opening their files shows anything.
    needed = [spec.origin for spec in map(find_spec, ["json", "bandit_utils", *LIBRARIES]) if spec]
    for path in [*needed, ORACLES]:
        if why := refusal(str(path), "rb"):
            raise Refusal(f"Students' code cannot read {path} ({why}), though it may. {cure}")
    if why := refusal("scratch", "wb"):
        raise Refusal(f"Students' code cannot write to its temporary folder ({why}). {cure}")
    for secret in private:
        if not refusal(str(secret), "rb"):
            raise Refusal(f"Confinement fails: students' code can read {secret}. {WAYS_OUT}")
