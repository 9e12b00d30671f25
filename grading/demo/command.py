"""`bandit-grade demo`."""

import argparse
import shlex
import shutil
from pathlib import Path

from grading.commands.options import add_course_option, add_unconfined_option
from grading.errors import Refusal

LESSONS = ("04_ucb1", "05_bayesian_ucb", "06_thompson_sampling")
_STORIES = (
    "Ten students hand in all kinds of files. `lms` leaves out the grades that are not final.",
    "102 and 103 work as a group, and 102 hands in for both.",
    "104 has an extension, and 105 is two days late. Canvas flags both, and gives no times.",
)
_RULES = "[late]\nper_day = 0.1\n\n[lessons.{}]\ndue = 2026-11-17T12:00:00Z\n"
_ADJUSTMENTS = """student,lesson,due,handed_in,reason
104,{0},2026-11-24,2026-11-20 16:30,Conference
105,{0},,2026-11-18 20:00,
"""


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "demo",
        help="make up a small class and grade it",
        description="Make up three weeks of Canvas downloads from the checkout's sample answers, "
        "grade them, and write the files for Canvas. Then explain a grade, look for similar work, "
        "and write an oral, slides and an exam. The folder then holds solutions, so keep it from "
        "students.",
    )
    parser.add_argument(
        "folder", type=Path, nargs="?", default=Path("demo"), metavar="DIR", help="default: demo"
    )
    add_course_option(parser)
    add_unconfined_option(parser)
    parser.set_defaults(handler=_demo)


def _demo(args: argparse.Namespace) -> int:
    from grading.course import lessons_by_name  # Seconds of imports.
    from grading.course.public import refuse_public
    from grading.demo import students
    from grading.reports.pages.report import CAPSTONE

    known, folder = lessons_by_name(args.course), args.folder
    if not set(LESSONS) <= known.keys():
        raise Refusal("Run the demo in the course's checkout, or name that with --course.")
    refuse_public(folder, args.course)
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()) and not (folder / "demo-week-1.zip").exists():
        raise Refusal(f"{folder} holds other files. Name a new folder for the demo.")
    first, second, third = (known[name] for name in LESSONS)
    contest = next(((x, CAPSTONE) for x in known.values() if CAPSTONE in x.part_ids), None)
    week_1 = students.made_up_class(first, contest)
    weeks = week_1, students.second_week(first, second), students.third_week(third)
    late = [(3, 104), (3, 105)]
    students.write_as_canvas(dict(zip(LESSONS, weeks, strict=True)), folder, late)
    course, out = _copy_course(args.course, folder / "course"), folder / "graded"

    def call(*words: object) -> int:
        command = list(map(str, words))
        print(f"\n$ {shlex.join(['bandit-grade', *command])}", flush=True)
        return (parsed := args.parser.parse_args(command)).handler(parsed) or 0

    def do(*words: object) -> int:
        return call(*words, "--out", out)

    confinement = ["--unconfined"] if args.unconfined else []
    for week, (lesson, story) in enumerate(zip(LESSONS, _STORIES, strict=True), 1):
        print(f"\nWeek {week}. {story}")
        export, options = folder / f"demo-gradebook-{week}.csv", ["--course", course, *confinement]
        if status := do("run", folder / f"demo-week-{week}.zip", "--lesson", lesson, *options):
            return status
        if week == 1 and contest:  # Some have entered the capstone early, so it came along.
            do("accept", "--lesson", contest[0].name)
        if week == 2:
            do("group", 102, 103, "--lesson", lesson)
        if week == 3:
            (out / "adjustments.csv").write_text(_ADJUSTMENTS.format(lesson), "utf-8")
            print(f"\nThe TA writes into adjustments.csv:\n{_ADJUSTMENTS.format(lesson)}", end="")
        do("lms", export, "--lesson", lesson)

    print("\nStudent 110 asks why an answer that passed its check has lost its points.")
    do("explain", "--student", 110, "--lesson", first.name)
    print("\nWho has understood? Some hand-ins are alike, and you can ask each student in person.")
    do("similar", "--lesson", first.name)
    do("oral", "--lesson", first.name, "--student", 101, *confinement)
    print("\nThe lecturer teaches and examines from the same lesson.")
    call("slides", folder / "slides", "--lesson", first.name, "--course", args.course)
    if (first.folder / "questions.py").exists():
        shutil.rmtree(folder / "exam", ignore_errors=True)
        call("exam", folder / "exam", "--lesson", first.name, "--variants", 2, "--course", course)
    if project := next((x for x in known.values() if x.is_project), None):
        print("\nAt the end of the term, 101 hands in a project, which a person marks.")
        students.write_project(project, folder / "projects" / "101")
        do("run", folder / "projects", "--lesson", project.name, "--course", course, *confinement)
    print(f"\nOpen report.html and a page of feedback/ in {out}. Then mark what is left:")
    print(" ", shlex.join(["bandit-grade", "mark", "--out", str(out)]))
    return 0


def _copy_course(course: Path, copy: Path) -> Path:
    """The demo has a late rule of its own, and your course.toml stays as it is."""
    for part in ("solutions", "bandit_utils/data/oracles"):
        shutil.copytree(course / part, copy / part, dirs_exist_ok=True)
    (copy / "course.toml").write_text(_RULES.format(LESSONS[2]), "utf-8")
    return copy
