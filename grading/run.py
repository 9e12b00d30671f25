"""`bandit-grade run`: its options, and the summary of what needs a person."""

import argparse
import os
import shlex
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from grading.errors import Refusal
from grading.intake.names import printable

if TYPE_CHECKING:
    from grading.pipeline import Run

_LISTED = 20


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "run",
        help="grade a folder or a zip of submissions",
        description="Grade a folder of <student>/<notebook>, or an LMS's zip. Run it again after "
        "an interruption, a late submission or a changed test: marks and finished work are kept.",
    )
    parser.add_argument("submissions", type=Path, metavar="SUBMISSIONS")
    parser.add_argument(
        "--out", type=Path, default=Path("graded"), metavar="DIR", help="default: graded"
    )
    parser.add_argument(
        "--jobs",
        type=_positive,
        default=min(os.cpu_count() or 1, 8),
        metavar="N",
        help="notebooks to grade at once (default: one for each core, up to 8)",
    )
    parser.add_argument(
        "--course",
        type=Path,
        default=Path(),
        metavar="CHECKOUT",
        help="the folder that holds solutions/ (default: the current one)",
    )
    parser.add_argument(
        "--unconfined",
        action="store_true",
        help="let the students' code read, write and connect to whatever you can",
    )
    parser.set_defaults(handler=_run)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 up, not {text!r}")
    return int(text)


def _run(args: argparse.Namespace) -> int:
    if os.name != "posix":
        raise Refusal("Grading does not run on Windows itself. Run it in WSL2 or in a container.")
    from grading.pipeline import grade_class  # Seconds of imports, which --help can do without.

    run = grade_class(args.submissions, args.out, args.course, args.jobs, not args.unconfined)
    return summarise(run)


def summarise(run: "Run") -> int:
    """Print what a person must do next. The exit status is 1 if the grader itself failed."""
    from grading.gradebook.results import read_results

    out = run.workspace.out
    doubtful = {(s.student, s.lesson) for s in run.intake.submissions if s.needs_person}
    statuses: Counter[str] = Counter()
    unmarked, unusual = 0, []
    for result in read_results(run.workspace.db_url):
        statuses[result.status] += 1
        unmarked += sum(written.score is None for written in result.written)
        if result.is_unusual or (result.student, result.lesson) in doubtful:
            who = " ".join([result.student, result.lesson]).strip()
            unusual.append(f"  {who} ({result.status}): {'; '.join(result.notes)}")
    tally = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    print(f"Notebooks graded in this run: {run.graded}. In the gradebook: {tally}.")
    if unmarked:
        where = "" if out == Path("graded").resolve() else f" --out {shlex.quote(str(out))}"
        print(f"Written answers to mark: {unmarked}. Open them with: bandit-grade mark{where}")
    if unusual:
        print(f"These need a person ({len(unusual)}):")
        for line in unusual[:_LISTED]:
            print(printable(line))
        if len(unusual) > _LISTED:
            print("  The rest are in the notes of grades.csv.")
    if run.intake.ignored:
        print(f"Files passed over: {len(run.intake.ignored)}, listed in {out / 'ignored.csv'}.")
    print(f"Grades are in {out / 'grades.csv'}, with feedback/ and report.html beside it.")
    return int("grader_error" in statuses)
