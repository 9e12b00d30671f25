"""`bandit-grade exam`: writes different papers and their keys, and never replaces one."""

import argparse
from pathlib import Path
from typing import Any

from grading.commands.options import add_course_option

MOST_PAPERS = 999


def add_parser(subparsers: Any) -> None:
    summary = "write exam papers that differ in their numbers, each with a worked key"
    parser = subparsers.add_parser("exam", help=summary, description=summary)
    parser.add_argument("folder", type=Path, metavar="DIR", help="one folder for each exam")
    for option, metavar, help in [
        ("--lesson", "L", "the lessons to examine"),
        ("--question", "NAME", "ask only these of their questions (default: all)"),
    ]:
        is_required = option == "--lesson"
        parser.add_argument(
            option, action="extend", nargs="+", required=is_required, metavar=metavar, help=help
        )
    parser.add_argument(
        "--variants", type=_count, required=True, metavar="N", help="the number of papers"
    )
    add_course_option(parser)
    parser.set_defaults(handler=_handle)


def _count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= MOST_PAPERS):
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 to {MOST_PAPERS}")
    return int(text)


def _handle(args: argparse.Namespace) -> None:
    from grading.exam.papers import chosen_questions, write_exam  # Seconds of imports.

    questions = chosen_questions(args.course, args.lesson, args.question or [])
    drawn = write_exam(args.course, args.folder, questions, args.variants)
    print("Marks  Question")
    for question, variants in zip(questions, drawn, strict=True):
        is_repeated = len(variants) < args.variants
        note = f" (only {len(variants)} variants, so some papers share one)" if is_repeated else ""
        print(f"{len(variants[0].marks):5}  {question.id}: {question.template.title}{note}")
    print(f"{sum(len(variants[0].marks) for variants in drawn):5}  in total")
    print(
        f"{args.folder} has the papers (exam-*.html) and keys (key-*.html) 1 to {args.variants}. "
        "Its secret-seed gives the same papers again. Keep the folder from students."
    )
