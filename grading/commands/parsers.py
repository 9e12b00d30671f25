"""The subcommands that work in the output folder, with their options.

A subcommand's own code is imported only when it runs, so that no command waits for another's.
"""

import argparse
from pathlib import Path
from pkgutil import resolve_name

from grading.commands import options

_STUDENT = "an id, a login or a name"


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    def new(name: str, handler: str, help: str, more: str) -> argparse.ArgumentParser:
        description = f"{help[0].upper()}{help[1:]}. {more}"
        parser = subparsers.add_parser(name, help=help, description=description)
        parser.set_defaults(handler=lambda args: resolve_name(handler)(args))
        options.add_out_option(parser)
        return parser

    parser = new(
        "run",
        "grading.commands.run:run",
        "grade a folder or a zip of submissions",
        "Add a folder of <student>/<notebook>, or an LMS's zip, to the term. Run it again after "
        "an interruption or a changed test: no upload or mark is ever replaced.",
    )
    parser.add_argument("submissions", type=Path, metavar="SUBMISSIONS")
    options.add_lessons_option(parser, "what the download is for; other lessons in it are held")
    parser.add_argument(
        "--regrade", action="store_true", help="grade everything again, even if no test has changed"
    )
    options.add_course_option(parser)
    options.add_jobs_option(parser)
    options.add_unconfined_option(parser)

    parser = new(
        "accept",
        "grading.commands.decisions:accept",
        "let held uploads and held regrades count",
        "Without options, all of them. uploads.csv lists what is held, and why.",
    )
    parser.add_argument("--student", metavar="S", help=_STUDENT)
    parser.add_argument("--lesson", metavar="L")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--upload", type=int, metavar="N", help="this one, even if it is older")
    which.add_argument("--keep", action="store_true", help="let the grade stand as it is instead")

    parser = new(
        "identify",
        "grading.commands.decisions:identify",
        "say that two ids are one person",
        "Give one id twice to say that it is nobody else. The marks go with the work.",
    )
    parser.add_argument("who", metavar="ID")
    parser.add_argument("same_as", metavar="STUDENT")

    parser = new(
        "group",
        "grading.commands.decisions:group",
        "say who works together",
        "The latest upload of any member counts for all. Give one id twice to take it out.",
    )
    parser.add_argument("first", metavar="ID")
    parser.add_argument("members", nargs="+", metavar="MEMBER")
    options.add_lessons_option(parser, "default: the whole term")

    parser = new(
        "mark",
        "grading.marking.command:mark",
        "mark the written answers in the browser, alone or shared among TAs",
        "On the marking page you also comment on code and overrule tests. The CSV files, the "
        "feedback and the report follow your marks as you go.",
    )
    parser.add_argument("--port", type=int, default=8899, help="default: 8899, or else a free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    which = parser.add_mutually_exclusive_group()
    about = "share what is left among N files for TAs"
    which.add_argument("--packs", type=options.positive, metavar="N", help=about)
    about = "take in the files of marks that TAs sent back, or a folder of them"
    which.add_argument("--take", type=Path, nargs="+", metavar="FILE", help=about)
    options.add_lessons_option(parser, "pack only this lesson")

    parser = new(
        "lms",
        "grading.commands.exporting:write_back",
        "write the final grades and the feedback as the LMS imports them",
        "It fills a copy of the export of Canvas, Moodle, StudOn, Blackboard or Brightspace. The "
        "exit status is 1 if some student's grade had to be left out.",
    )
    parser.add_argument("export", type=Path, metavar="EXPORT")
    which = parser.add_mutually_exclusive_group()
    options.add_lessons_option(which, "needed once several are graded; several are added up")
    which.add_argument("--term", action="store_true", help="write the totals of term.csv")
    about = "write 0 for those who handed in nothing"
    parser.add_argument("--missing-as-zero", action="store_true", help=about)
    about = "(part of) the title of the column to fill"
    parser.add_argument("--column", metavar="TITLE", help=about)
    about = "the assignment's, where the export does not state it"
    parser.add_argument("--maximum", metavar="POINTS", help=about)

    parser = new(
        "roster",
        "grading.commands.exporting:take_roster",
        "learn who is in the class, and in which group, from the LMS's export",
        "It takes the same file as `lms` does, and writes no grade. `lms` does this too.",
    )
    parser.add_argument("export", type=Path, metavar="EXPORT")
    options.add_lessons_option(parser, "whose groups these are")

    parser = new(
        "similar",
        "grading.assessment.similar.command:similar",
        "list hand-ins that are improbably alike, and copies of the solutions",
        "It writes similar.csv and similar.html in the output folder. A match is no proof of "
        "copying. This changes no grade, and runs no student's code.",
    )
    options.add_lessons_option(parser, "compare only this one")

    parser = new(
        "forget",
        "grading.commands.forget:forget",
        "delete everything about one person",
        "Their uploads, marks, pages and rows are deleted from the output folder. Their group "
        "keeps its work and its grade. It shows what it will delete, and asks first.",
    )
    parser.add_argument("--student", required=True, metavar="S", help=_STUDENT)
    parser.add_argument("--yes", action="store_true", help="do not ask")

    parser = new(
        "explain",
        "grading.assessment.explain.command:explain",
        "show how a student's grade came about",
        "It shows which upload counts and why, each test, mark, adjustment and penalty, and what "
        "keeps the grade from being final. For a failed test it shows a failing case.",
    )
    parser.add_argument("--student", required=True, metavar="S", help=_STUDENT)
    parser.add_argument("--lesson", metavar="L", help="default: all, with the term's total")
    about = "only this exercise or written question, with the answer"
    parser.add_argument("--exercise", metavar="E", help=about)
    options.add_unconfined_option(parser)

    parser = new(
        "oral",
        "grading.assessment.oral.command:oral",
        "write a sheet for a five-minute talk with each student",
        "The sheet has their own code, an input whose output they predict, a one-line change to "
        "explain, and a question on the idea. The examiner's answers are on the page, and come "
        "from running that student's code.",
    )
    parser.add_argument("--lesson", required=True, metavar="L")
    about = f"{_STUDENT} (may be repeated; default: everyone who has handed in)"
    parser.add_argument("--student", action="append", default=[], metavar="S", help=about)
    parser.add_argument("--exercise", metavar="E", help="default: one is drawn for each student")
    options.add_jobs_option(parser)
    options.add_unconfined_option(parser)
