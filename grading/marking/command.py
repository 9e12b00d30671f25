"""`bandit-grade mark`."""

import argparse
from pathlib import Path

from grading.errors import Refusal
from grading.workspace import Workspace


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "mark",
        help="mark the written answers in nbgrader's formgrader",
        description="Open nbgrader's formgrader, with the mark scheme under each written answer. "
        "The CSV files, the feedback and the report follow your marks as you go.",
    )
    parser.add_argument(
        "--out", type=Path, default=Path("graded"), metavar="DIR", help="default: graded"
    )
    parser.add_argument(
        "--port", type=int, default=8899, help="default: 8899, or a free one nearby"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.set_defaults(handler=_mark)


def _mark(args: argparse.Namespace) -> None:
    workspace = Workspace(args.out)
    if not (workspace.course / "solutions").is_dir():
        raise Refusal(
            f"The mark schemes were in {workspace.course}, which has moved. "
            "Repeat `bandit-grade run` with --course set to the checkout."
        )
    from grading.marking.auto_export import exporting  # Seconds of imports.
    from grading.marking.server import serve

    with exporting(workspace):
        serve(workspace, args.port, open_browser=not args.no_browser)
    print(f"Your marks are in {workspace.out / 'grades.csv'}.")
