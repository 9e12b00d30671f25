"""`bandit-grade mark`."""

import argparse

from grading.course import lessons_called
from grading.errors import Refusal
from grading.marking.auto_export import exporting
from grading.marking.packs import write_packs
from grading.marking.returns import disputes, take_in
from grading.marking.server import Api, serve
from grading.nbgrader_bridge.gradebook import keep_in_step
from grading.outputs import write_outputs
from grading.reports import summary
from grading.term import term_in
from grading.workspace import Workspace


def mark(args: argparse.Namespace) -> int | None:
    if args.lesson and not args.packs:
        raise Refusal("--lesson goes with --packs. On the page, choose the lesson at the top.")
    if not 0 <= args.port < 2**16:
        raise Refusal("--port must be from 0 to 65535.")
    act = _pack if args.packs else _take if args.take else _serve
    return act(Workspace(args.out), args)


def _serve(workspace: Workspace, args: argparse.Namespace) -> None:
    with term_in(workspace) as folder:  # The lock ends here, so a run may go on meanwhile.
        keep_in_step(folder)
    with exporting(workspace):
        serve(Api(folder), args.port, open_browser=not args.no_browser)
    print(f"Your marks are in {workspace.out / 'grades.csv'}.")


def _pack(workspace: Workspace, args: argparse.Namespace) -> None:
    with term_in(workspace) as folder:
        only = lessons_called(args.lesson, folder.lessons)
        packs = write_packs(folder, write_outputs(folder), args.packs, only)
    lines = [f"{path}: {count} to mark" for path, count in packs.items()]
    summary.print_list("Packs, one for each TA", lines)
    print("They hold the mark schemes, so keep them from students.")
    print(f"When the marks come back: {summary.command(workspace, 'mark', '--take', 'FILE')}")


def _take(workspace: Workspace, args: argparse.Namespace) -> int:
    with term_in(workspace) as folder:
        keep_in_step(folder)
        fates, strays = take_in(folder, args.take)
        print(f"Marks: {', '.join(f'{n} {fate}' for fate, n in fates.items()) or 'none'}.")
        term = write_outputs(folder)
    print(f"Written answers left to mark: {term.n_unmarked}.")
    summary.print_list("Not taken in, as this folder has no such answer", strays)
    if lines := disputes(term):
        summary.print_list("These need a person", lines)
        print(f"To choose: {summary.command(workspace, 'mark')}")
    return int(bool(strays or lines))
