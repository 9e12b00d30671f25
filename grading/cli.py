"""The `bandit-grade` command. Each subcommand lives in a module with an `add_parser`."""

import argparse
import atexit
import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from bandit_utils import __version__
from bandit_utils.errors import CourseError
from grading.errors import Refusal

SUBCOMMANDS = [
    "grading.commands.parsers",
    "grading.authoring.command",
    "grading.edition.command",
    "grading.slides.command",
    "grading.gradescope.command",
    "grading.exam.command",
    "grading.demo.command",
]


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand: its parser's `handler` default, which returns the exit status or None."""
    if argv is None:  # The process is ours. Looking for garbage is a waste in a short command.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    parser = argparse.ArgumentParser(
        prog="bandit-grade", description="Publish the course, grade it and give feedback."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    words = sys.argv[1:] if argv is None else argv
    for module in SUBCOMMANDS:
        import_module(module).add_parser(subparsers)
        if words and words[0] in subparsers.choices.keys() - {"demo"}:
            break  # Only the demo runs other commands, and to import them takes time.
    parser.set_defaults(parser=parser)
    args = parser.parse_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):  # On Windows a pipe lacks most students' names.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return args.handler(args) or 0
    except (Refusal, CourseError, OSError) as error:
        print(f"bandit-grade: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nbandit-grade: interrupted. You can run the command again.", file=sys.stderr)
        return 130
