"""`bandit-grade run`: grades a download, unless nothing has changed since the last run."""

import argparse
import io
import os
from contextlib import redirect_stdout

from grading.commands.unchanged import LastRun
from grading.errors import Refusal
from grading.worker.fork_client import ForkServer
from grading.workspace import Workspace


def run(args: argparse.Namespace) -> int:
    if os.name != "posix":
        raise Refusal("Grading does not run on Windows itself. Run it in WSL2 or in a container.")
    options = args.lesson, args.unconfined
    last = LastRun(Workspace(args.out), args.submissions, args.course, options)
    if not args.regrade and (known := last.summary()):
        print(f"Notebooks graded in this run: 0. {known}", end="")
        return 0
    confined = not args.unconfined
    ForkServer.shared(confined)  # It gets ready meanwhile.
    from grading.course.public import refuse_public
    from grading.pipeline import grade_class  # Slow imports, which an unchanged run does not need.
    from grading.reports.summary import print_run

    refuse_public(args.out, args.course)
    done = grade_class(
        args.submissions, args.out, args.course, args.jobs, confined, args.lesson, args.regrade
    )
    with redirect_stdout(said := io.StringIO()):
        print_run(done.workspace, done.term, set(done.uploads), len(done.intake.ignored))
    print(f"Notebooks graded in this run: {done.graded}. {said.getvalue()}", end="")
    if any(result.status == "grader_error" for result in done.term.results.values()):
        return 1
    last.remember(said.getvalue())
    return 0
