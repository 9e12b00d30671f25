"""`bandit-grade gradescope`."""

import argparse
import io
import json
import zipfile
from pathlib import Path

from bandit_utils.guards.files import write_atomically
from bandit_utils.notebook.catalog import lesson_called
from grading.commands.options import add_course_option, add_out_option
from grading.edition.files import files_under
from grading.errors import Refusal
from grading.workspace import Workspace

SETTINGS = "autograder.json"
_SCRIPTS = ("setup.sh", "run_autograder")
_LESSON_TESTS = "solutions/*/test_lesson.py"
_FROM_CHECKOUT = (
    "pyproject.toml",
    "LICENSE",
    "course.toml",
    "bandit_utils",
    "grading",
    "solutions",
)


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "gradescope",
        help="write an autograder for Gradescope",
        description="Write the zip for one assignment. It uses the secret seed of --out, so that "
        "`run` on Gradescope's export gives the same scores.",
    )
    parser.add_argument("zip", type=Path, metavar="ZIP")
    parser.add_argument("--lesson", required=True, metavar="L")
    parser.add_argument(
        "--hidden",
        choices=["after_published", "after_due_date", "visible"],
        default="after_published",
        help="when students see the hidden tests and their points (default: after_published)",
    )
    add_out_option(parser)
    add_course_option(parser)
    parser.set_defaults(handler=_write)


def _write(args: argparse.Namespace) -> None:
    from grading.course import checkout_lessons  # Seconds of imports.
    from grading.course.public import refuse_public
    from grading.edition.soundness import refuse_faults

    course, known = args.course.resolve(), checkout_lessons(args.course)
    lesson = known[lesson_called(args.lesson, known)]
    for secret in (args.zip, args.out):
        refuse_public(secret, course)
    _refuse_place(args.zip.resolve(), course)
    print(f"Checking the solutions of {lesson.name}.", flush=True)
    refuse_faults([lesson])
    settings = {"lesson": lesson.name, "hidden": args.hidden}
    files = {name: (course / "grading" / "gradescope" / name).read_bytes() for name in _SCRIPTS}
    files = {name: script.replace(b"\r\n", b"\n") for name, script in files.items()}
    files[SETTINGS] = json.dumps(settings).encode()
    files["graded/secret-seed"] = Workspace(args.out).secret().encode()
    for name in _FROM_CHECKOUT:
        files |= files_under(course, name)
    files = {name: data for name, data in files.items() if not Path(name).match(_LESSON_TESTS)}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name in _SCRIPTS else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    write_atomically(args.zip, buffer.getvalue(), mode=0o600)
    points = sum(exercise.points for exercise in lesson.exercises)
    print(f"Wrote {args.zip}. It holds the solutions and the seed, so keep it from students.")
    print(f"On Gradescope, make a programming assignment with {points:g} autograder points,")
    print("and upload the zip under Configure Autograder.")


def _refuse_place(path: Path, course: Path) -> None:
    if path.is_relative_to(course / "solutions"):
        raise Refusal("The zip holds solutions/, so write it somewhere else.")
    if path.exists():
        names = zipfile.ZipFile(path).namelist() if zipfile.is_zipfile(path) else []
        if SETTINGS not in names:
            raise Refusal(f"{path} is there already, and is no autograder. Choose another name.")
