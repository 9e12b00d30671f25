"""`bandit-grade accept`, `identify` and `group`."""

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any

from grading.workspace import Workspace, add_out_option


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    def new(name: str, act: Callable[..., None], help: str, more: str) -> argparse.ArgumentParser:
        parser = subparsers.add_parser(name, help=help, description=f"{help.capitalize()}. {more}")
        parser.set_defaults(handler=partial(_decide, act))
        add_out_option(parser)
        return parser

    more = "Without options, all of them. uploads.csv lists what is held, and why."
    parser = new("accept", _accept, "let held uploads and held regrades count", more)
    parser.add_argument("--student", metavar="S", help="an id, a login or a name")
    parser.add_argument("--lesson", metavar="L")
    parser.add_argument("--upload", type=int, metavar="N", help="this one, even if it is older")

    more = "Give one id twice to say that it is nobody else. The marks go with the work."
    parser = new("identify", _identify, "say that two ids are one person", more)
    parser.add_argument("who", metavar="ID")
    parser.add_argument("same_as", metavar="STUDENT")

    more = "Moodle's and StudOn's exports name the members themselves, but Canvas's does not."
    parser = new("group", _group, "give a group's grade to its members", more)
    parser.add_argument("holder", metavar="ID", help="whose work it is in grades.csv")
    parser.add_argument("members", nargs="+", metavar="MEMBER")
    parser.add_argument("--lesson", action="append", default=[], help="default: the whole term")


def _decide(act: Callable[..., None], args: argparse.Namespace) -> None:
    from grading.term import decisions, reports, summary  # Seconds of imports.

    workspace = Workspace(args.out)
    with decisions.term_in(workspace) as lessons:
        act(decisions, workspace, lessons, args)
        term = reports.write_reports(workspace, lessons)
        summary.print_changes(workspace)
    summary.print_list("These need a person", summary.questions(term))
    print(
        f"Grades are in {workspace.out / 'grades.csv'}. If the LMS has older ones, run `lms` again."
    )


def _accept(decisions: Any, workspace: Workspace, lessons: Any, args: argparse.Namespace) -> None:
    count = decisions.accept(workspace, lessons, args.student, args.lesson, args.upload)
    print(f"Accepted: {count}." if count else "Nothing of that kind is held.")


def _identify(decisions: Any, workspace: Workspace, lessons: Any, args: argparse.Namespace) -> None:
    decisions.identify(workspace, lessons, args.who, args.same_as)
    if args.who != args.same_as:
        undo = f"bandit-grade identify {args.who} {args.who}"
        print(f"All the work of {args.who} now stands under {args.same_as}. To undo that: {undo}")


def _group(decisions: Any, workspace: Workspace, lessons: Any, args: argparse.Namespace) -> None:
    decisions.name_members(workspace, lessons, args.holder, args.members, args.lesson)
