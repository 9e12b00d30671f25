"""Keeps the exports and pages in step with the gradebook while someone is marking."""

import sqlite3
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import lru_cache

from grading.errors import Refusal
from grading.feedback.writing import write_feedback, write_report
from grading.gradebook.book import RECORDS, TABLES, opened
from grading.gradebook.results import LessonResult, read_results
from grading.gradebook.tables import write_tables
from grading.workspace import Workspace

_PAUSE_SECONDS = 1.0

Key = tuple[str, str]  # A student and a lesson.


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
    exports = Exports(workspace)
    exported, is_last = None, False
    with closing(sqlite3.connect(workspace.out / "gradebook.db", timeout=60)) as database:
        while not is_last:
            is_last = done.wait(_PAUSE_SECONDS)
            # SQLite changes this number whenever another connection commits.
            [(version,)] = database.execute("PRAGMA data_version")
            if version != exported and exports.try_update():
                exported = version


class Exports:
    """Remembers the results, since reading a whole term's again would take many seconds a mark."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._versions: dict[Key, int] = {}
        self._results: dict[Key, LessonResult] = {}

    def try_update(self) -> bool:
        with ExitStack() as stack:
            try:
                stack.enter_context(self._workspace.locked())
            except Refusal:
                return False  # A run is at work, and will export when it ends.
            try:
                self._update()
            except (OSError, Refusal) as error:
                _warn_once(f"The marks are saved, but not exported yet: {error}")
                return False
        return True

    def _update(self) -> None:
        workspace = self._workspace
        versions = _versions(workspace.db_url)
        for (student, lesson), _ in versions.items() - self._versions.items():
            [result] = read_results(workspace.db_url, lesson, student)
            self._results[student, lesson] = write_feedback(workspace, result)
        self._versions = versions
        results = [self._results[key] for key in sorted(versions)]
        write_tables(workspace, results)
        write_report(workspace, results)


def _versions(db_url: str) -> dict[Key, int]:
    """For each submission, a number that changes with its record, its scores or its comments."""
    marks: dict[str, int] = defaultdict(int)
    with opened(db_url) as book:
        for table in ("grade", "comment"):
            for row in book.rows(TABLES[table]):
                marks[row.notebook_id] ^= hash(row)
        return {
            (record.student, record.lesson): hash(str(tuple(record))) ^ marks[record.submission_id]
            for record in book.rows(RECORDS)
        }


@lru_cache(maxsize=1)
def _warn_once(message: str) -> None:
    print(message, file=sys.stderr)
