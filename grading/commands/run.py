"""`bandit-grade run`: its options, and the summary of what needs a person."""

import argparse
import io
import os
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from grading.commands.unchanged import LastRun
from grading.errors import Refusal
from grading.worker.fork_client import ForkServer
from grading.workspace import Workspace, add_out_option

if TYPE_CHECKING:
    from grading.pipeline import Run


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "run",
        help="grade a folder or a zip of submissions",
        description="Add a folder of <student>/<notebook>, or an LMS's zip, to the term. Run it "
        "again after an interruption or a changed test: no upload or mark is ever replaced.",
    )
    parser.add_argument("submissions", type=Path, metavar="SUBMISSIONS")
    add_out_option(parser)
    parser.add_argument(
        "--lesson",
        action="append",
        default=[],
        metavar="L",
        help="what the download is for; other lessons in it are held (may be repeated)",
    )
    parser.add_argument(
        "--regrade", action="store_true", help="grade everything again, even if no test has changed"
    )
    parser.add_argument(
        "--course",
        type=Path,
        default=Path(),
        metavar="CHECKOUT",
        help="the folder that holds solutions/ (default: the current one)",
    )
    add_running_options(parser)
    parser.set_defaults(handler=_run)


def add_running_options(parser: argparse.ArgumentParser) -> None:
    """For a command that runs many students' code."""
    parser.add_argument(
        "--jobs",
        type=positive,
        default=min(os.cpu_count() or 1, 8),
        metavar="N",
        help="notebooks to run at once (default: one for each core, up to 8)",
    )
    parser.add_argument(
        "--unconfined",
        action="store_true",
        help="let the students' code read, write and connect to whatever you can",
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 up, not {text!r}")
    return int(text)


def _run(args: argparse.Namespace) -> int:
    if os.name != "posix":
        raise Refusal("Grading does not run on Windows itself. Run it in WSL2 or in a container.")
    options = args.lesson, args.unconfined
    last = LastRun(Workspace(args.out), args.submissions, args.course, options)
    if not args.regrade and (summary := last.summary()):
        print(f"Notebooks graded in this run: 0. {summary}", end="")
        return 0
    ForkServer.shared(not args.unconfined)  # It gets ready meanwhile.
    from grading.course.public import refuse_public
    from grading.pipeline import grade_class  # Seconds of imports, which --help can do without.

    refuse_public(args.out, args.course)
    run = grade_class(
        args.submissions,
        args.out,
        args.course,
        args.jobs,
        not args.unconfined,
        args.lesson,
        args.regrade,
    )
    with redirect_stdout(said := io.StringIO()):
        has_failed = _summarise(run)
    print(f"Notebooks graded in this run: {run.graded}. {said.getvalue()}", end="")
    if not has_failed:
        last.remember(said.getvalue())
    return int(has_failed)


def _summarise(run: "Run") -> bool:
    """Print what a person must do next. Return whether the grader itself failed."""
    from grading.reports import summary

    out, term = run.workspace.out, run.term
    results = term.results.values()
    statuses = Counter(result.status for result in results)
    tally = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    print(f"In the gradebook: {tally}.")
    counted = [lesson for lesson in term.lessons if lesson not in term.projects]
    print(f"Lessons in the term's total: {', '.join(counted) or 'none'}.")
    if counted != term.lessons:
        weight = term.rules.project_weight
        print(f"A student's project has the weight {weight:g} in it, by `project_weight`.")
    if early := sorted({result.lesson for result in results} - {"", *term.lessons}):
        print(f"Not in it until a download is run with their --lesson: {', '.join(early)}.")
    if unmarked := sum(
        written.score is None for result in term.distinct_results for written in result.written
    ):
        mark = summary.command(run.workspace, "mark")
        print(f"Written answers to mark: {unmarked}. Open them with: {mark}")
    summary.print_held(run.workspace, term, set(run.uploads))
    summary.print_returns(run.workspace, term, set(run.uploads))
    summary.print_questions(run.workspace, term)
    if run.intake.ignored:
        print(f"Files passed over: {len(run.intake.ignored)}, listed in {out / 'ignored.csv'}.")
    print(
        f"Grades are in {out / 'grades.csv'}, with term.csv, feedback/ and report.html beside it."
    )
    return "grader_error" in statuses
