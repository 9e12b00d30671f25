"""`bandit-grade mark`."""

import argparse

from grading.workspace import Workspace, add_out_option


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "mark",
        help="mark the written answers in nbgrader's formgrader",
        description="Open nbgrader's formgrader, with the mark scheme under each written answer. "
        "The CSV files, the feedback and the report follow your marks as you go.",
    )
    add_out_option(parser)
    parser.add_argument(
        "--port", type=int, default=8899, help="default: 8899, or a free one nearby"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.set_defaults(handler=_mark)


def _mark(args: argparse.Namespace) -> None:
    workspace = Workspace(args.out)
    from grading.marking.auto_export import exporting  # Seconds of imports.
    from grading.marking.server import serve
    from grading.term.decisions import term_in

    with term_in(workspace) as lessons:
        pass  # The lock is only for the migration. A run may go on while someone marks.
    with exporting(workspace, lessons):
        serve(workspace, args.port, open_browser=not args.no_browser)
    print(f"Your marks are in {workspace.out / 'grades.csv'}.")
