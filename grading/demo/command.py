"""`bandit-grade demo`."""

import argparse
import shlex
from pathlib import Path

from grading.errors import Refusal
from grading.run import summarise

FIRST, SECOND = "04_ucb1", "05_bayesian_ucb"


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "demo",
        help="make up a small class and grade it",
        description="Make up two weeks of Canvas downloads from the checkout's sample answers, "
        "and grade them. The folder then holds solutions, so keep it from students.",
    )
    parser.add_argument(
        "folder", type=Path, nargs="?", default=Path("demo"), metavar="DIR", help="default: demo"
    )
    parser.add_argument(
        "--course", type=Path, default=Path(), metavar="CHECKOUT", help="default: this folder"
    )
    parser.add_argument(
        "--unconfined", action="store_true", help="run the answers without confinement"
    )
    parser.set_defaults(handler=_demo)


def _demo(args: argparse.Namespace) -> int:
    from grading.course import lessons  # Seconds of imports.
    from grading.demo.students import made_up_class, second_week, write_as_canvas
    from grading.feedback.report import CAPSTONE
    from grading.pipeline import grade_class

    known = {lesson.name: lesson for lesson in lessons(args.course)}
    if not {FIRST, SECOND} <= known.keys():
        raise Refusal("Run the demo in the course's checkout, or name that with --course.")
    gradebook = args.folder / "demo-gradebook.csv"
    args.folder.mkdir(parents=True, exist_ok=True)
    if any(args.folder.iterdir()) and not gradebook.exists():
        raise Refusal(f"{args.folder} holds other files. Name a new folder for the demo.")
    contests = (
        (lesson, CAPSTONE)
        for lesson in known.values()
        if any(exercise.id == CAPSTONE for exercise in lesson.exercises)
    )
    weeks = {
        FIRST: made_up_class(known[FIRST], next(contests, None)),
        SECOND: second_week(known[FIRST], known[SECOND]),
    }
    out, status = args.folder / "graded", 0
    for week, download in enumerate(write_as_canvas(weeks, args.folder, gradebook), 1):
        print(f"\nWeek {week}: bandit-grade run {download}", flush=True)
        status |= summarise(grade_class(download, out, args.course, 2, not args.unconfined))
    print("\nOpen report.html and a page of feedback/ in a browser. Then try:")
    for step in (
        ["mark"],
        ["accept", "--student", "102"],
        ["lms", str(gradebook), "--lesson", FIRST],
    ):
        print(" ", shlex.join(["bandit-grade", *step, "--out", str(out)]))
    return status
