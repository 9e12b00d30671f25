"""The options that several subcommands have."""

import argparse
import os
from pathlib import Path


def add_course_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--course",
        type=Path,
        default=Path(),
        metavar="CHECKOUT",
        help="the folder that holds solutions/ (default: the current one)",
    )


def add_out_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=Path("graded"), metavar="DIR", help="default: graded"
    )


def add_lessons_option(parser: argparse._ActionsContainer, help: str) -> None:
    help = f"{help} (may be repeated)"
    parser.add_argument("--lesson", action="append", default=[], metavar="L", help=help)


def add_unconfined_option(parser: argparse.ArgumentParser) -> None:
    help = "let the students' code read, write and connect to whatever you can"
    parser.add_argument("--unconfined", action="store_true", help=help)


def add_jobs_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs",
        type=positive,
        default=min(os.cpu_count() or 1, 8),
        metavar="N",
        help="notebooks to run at once (default: one for each core, up to 8)",
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 up, not {text!r}")
    return int(text)
