"""The command line of `bandit-grade slides`."""

import argparse
from pathlib import Path
from typing import Any

from grading.commands.options import add_course_option
from grading.errors import Refusal


def add_parser(subparsers: Any) -> None:
    summary = "write a deck of slides for each lesson, with speaker's notes"
    parser = subparsers.add_parser("slides", help=summary, description=summary)
    parser.add_argument("folder", type=Path, metavar="DIR", help="where to write LESSON.html")
    parser.add_argument(
        "--lesson",
        action="extend",
        nargs="+",
        default=[],
        metavar="L",
        help="such as 4 or 04_ucb1. You can give several. Default: all but the projects",
    )
    add_course_option(parser)
    parser.set_defaults(handler=_slides)


def _slides(args: argparse.Namespace) -> None:
    # These imports take a second, which the other commands should not wait for.
    from bandit_utils.guards.files import write_atomically
    from bandit_utils.notebook.catalog import lesson_called
    from grading.course import checkout_lessons
    from grading.course.public import refuse_public
    from grading.progress import Progress
    from grading.slides.deck import deck
    from grading.slides.draft import draft_source
    from grading.slides.source import SOURCE, read_source

    known = checkout_lessons(args.course)
    refuse_public(args.folder, args.course)  # A deck holds the speaker's notes.
    if args.folder.exists() and not args.folder.is_dir():
        raise Refusal(f"{args.folder} is a file. Name a folder for the decks.")
    lectures = [name for name, lesson in known.items() if not lesson.is_project]
    names = dict.fromkeys(lesson_called(word, known) for word in args.lesson) or lectures
    paths = {name: known[name].folder / SOURCE for name in names}
    drafts = {name: draft_source(known[name]) for name in names if not paths[name].exists()}
    # Every deck is made before any is written, so a mistake leaves the earlier decks as they were.
    decks = {
        x: deck(known[x], drafts.get(x) or read_source(paths[x]))
        for x in Progress(names, "Making the decks", unit="deck")
    }
    for name, page in decks.items():
        write_atomically(path := args.folder / f"{name}.html", page)
        print(path)
        if name in drafts:
            # The lecturer may have begun to edit an earlier draft where it lies.
            if not (draft := args.folder / f"{name}.md").exists():
                write_atomically(draft, drafts[name])
            print(f"  This deck is a draft. To edit it, move {draft} to {paths[name]}.")
    print("Open a deck in a browser. The arrow keys turn the slides, and N opens your notes.")
