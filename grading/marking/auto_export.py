"""Keeps the exports and pages in step with the gradebook while someone is marking."""

import sqlite3
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import lru_cache

from grading.course import lessons_by_name
from grading.errors import Refusal
from grading.term.reports import write_reports
from grading.workspace import Workspace

_PAUSE_SECONDS = 1.0


@contextmanager
def exporting(workspace: Workspace) -> Iterator[None]:
    """Export after each change to the gradebook during the block, and before leaving it."""
    done = threading.Event()
    thread = threading.Thread(target=_watch, args=(workspace, done))
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _watch(workspace: Workspace, done: threading.Event) -> None:
    exported, is_last = None, False
    with closing(sqlite3.connect(workspace.out / "gradebook.db", timeout=60)) as database:
        while not is_last:
            is_last = done.wait(_PAUSE_SECONDS)
            # SQLite changes this number whenever another connection commits.
            [(version,)] = database.execute("PRAGMA data_version")
            if version != exported and try_export(workspace):
                exported = version


def try_export(workspace: Workspace) -> bool:
    with ExitStack() as stack:
        try:
            stack.enter_context(workspace.locked(wait=False))
        except Refusal:
            return False  # A run is at work, and will export when it ends.
        try:
            write_reports(workspace, lessons_by_name(workspace.course))  # It may have grown.
        except (OSError, Refusal) as error:
            _warn_once(f"The marks are saved, but not exported yet: {error}")
            return False
    return True


@lru_cache(maxsize=1)
def _warn_once(message: str) -> None:
    print(message, file=sys.stderr)
