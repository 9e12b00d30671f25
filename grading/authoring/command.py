"""The command lines of `bandit-grade new` and `bandit-grade build`."""

import argparse
import re
from pathlib import Path
from typing import Any

from grading.commands.options import add_course_option
from grading.errors import Refusal

_STARTER = Path(__file__).with_name("starter.ipynb")


def add_parser(subparsers: Any) -> None:
    summary = "start solutions/NAME/ with a small lesson that works"
    new = subparsers.add_parser("new", help=summary, description=summary)
    new.add_argument("name", metavar="NAME", help="such as 16_moss. Lessons are sorted by name")
    new.set_defaults(handler=_new)
    summary = "generate the students' copies and checks, after a change in solutions/"
    build = subparsers.add_parser("build", help=summary, description=summary)
    build.add_argument("lessons", nargs="*", metavar="LESSON", help="default: every lesson")
    build.set_defaults(handler=lambda args: _build(args.course, args.lessons))
    add_course_option(new)
    add_course_option(build)


def _new(args: argparse.Namespace) -> None:
    name, solutions = args.name, args.course / "solutions"
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,59}", name, re.ASCII):
        raise Refusal("A lesson's name has only letters, digits, _ and -, as in 16_moss.")
    if not solutions.is_dir():
        raise Refusal(f"{args.course.resolve()} is not a checkout: it has no solutions/.")
    if taken := [path for path in solutions.iterdir() if path.name.lower() == name.lower()]:
        raise Refusal(f"{taken[0]} is there already. Choose another name.")
    (solutions / name).mkdir()
    (notebook := solutions / name / f"{name}.ipynb").write_bytes(_STARTER.read_bytes())
    _build(args.course, [name])
    print(f"Now edit {notebook} in JupyterLab, and then run `bandit-grade build`.")


def _build(course: Path, names: list[str]) -> None:
    from grading.authoring.build import build  # Seconds of imports.

    for line in build(course.resolve(), names):
        print(line, flush=True)
    print("Built.")
