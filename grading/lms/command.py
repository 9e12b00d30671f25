"""`bandit-grade lms`."""

import argparse
from pathlib import Path

from grading.errors import Refusal
from grading.intake.names import printable
from grading.lms.export import LARGEST_BYTES
from grading.lms.filling import Outcome, fill
from grading.lms.layouts import recognise
from grading.workspace import Workspace


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "lms",
        help="write the grades into the CSV that the LMS exported",
        description="Fill a copy of Canvas's gradebook, Moodle's grading worksheet or StudOn's "
        "status.csv. The exit status is 1 if some student's grade had to be left out.",
    )
    parser.add_argument("export", type=Path, metavar="EXPORT")
    parser.add_argument(
        "--out", type=Path, default=Path("graded"), metavar="DIR", help="default: graded"
    )
    parser.add_argument(
        "--lesson",
        action="append",
        default=[],
        help="needed once several are graded; repeat it to add lessons up",
    )
    parser.add_argument(
        "--column", metavar="TITLE", help="(part of) the title of the column to fill"
    )
    parser.set_defaults(handler=_write_back)


def _write_back(args: argparse.Namespace) -> int:
    workspace = Workspace(args.out)
    if not (workspace.out / "gradebook.db").is_file():
        raise Refusal(f"Nothing has been graded into {workspace.out}.")
    target = workspace.out / "upload" / args.export.name  # StudOn insists on the file's name.
    if target == args.export.resolve():
        raise Refusal(f"{target} is a filled copy. Name the file that the LMS exported.")
    if args.export.stat().st_size > LARGEST_BYTES:
        raise Refusal(f"{args.export} is over the limit of {LARGEST_BYTES // 10**6} MB.")
    from grading.lms.gathering import gather  # Seconds of imports.

    with workspace.locked():
        assignment = gather(workspace.db_url, args.lesson)
    try:
        layout = recognise(args.export.read_bytes(), assignment.lessons, args.column)
        outcome = fill(layout, assignment.totals, assignment.full_marks)
    except Refusal as refusal:
        raise Refusal(printable(f"Cannot fill {args.export}: {refusal}")) from None
    target.parent.mkdir(exist_ok=True)
    target.write_bytes(layout.sheet.to_bytes())
    print(printable(f"Grades written to the column '{layout.title}': {outcome.written}."))
    if outcome.maximum != assignment.full_marks:
        print(f"They are scaled from {assignment.full_marks:g} points to {outcome.maximum:g}.")
    _print_lists(outcome)
    print(f"Import {target} into {layout.system}.")
    return int(bool(outcome.left_out))


def _print_lists(outcome: Outcome) -> None:
    lists = {
        "Left out": outcome.left_out,
        "Worth a look": outcome.remarks,
        "Rows with no submission, left as they were": outcome.without_work,
    }
    for title, lines in lists.items():
        if lines:
            print(f"{title} ({len(lines)}):", *map(printable, lines), sep="\n  ")
