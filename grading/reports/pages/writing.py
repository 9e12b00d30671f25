"""Keeps the feedback pages and the class report in the output folder up to date."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path

import msgspec

from bandit_utils.guards.files import write_atomically
from grading.grades.term import Term
from grading.progress import Progress
from grading.reports.pages.page import feedback_page
from grading.reports.pages.report import class_report
from grading.workspace import Workspace

_UNREADABLE = "unreadable.html"  # The page for a file that belongs to no known lesson.
_SOURCES = (".py", ".html", ".css", ".js")


def page_path(workspace: Workspace, student: str, lesson: str) -> Path:
    """Where nbgrader would write it."""
    name = f"{lesson}/{lesson}.html" if lesson else _UNREADABLE
    return workspace.out / "feedback" / student / name


def write_pages(workspace: Workspace, term: Term) -> None:
    """A page for each result, and the class report.

    A term has thousands of pages, so each is written only if what it shows has changed.
    """
    index = workspace.cache / "pages.json"
    earlier = json.loads(index.read_bytes()) if index.exists() else {}
    makers = sorted(p for p in Path(__file__).parent.rglob("*") if p.suffix in _SOURCES)
    form = hashlib.sha256(b"".join(path.read_bytes() for path in makers)).digest()
    pages = {}

    def write(path: Path, make: Callable[..., str], *shown: object) -> None:
        name = path.relative_to(workspace.out).as_posix()
        pages[name] = hashlib.sha256(form + msgspec.json.encode(shown)).hexdigest()
        if pages[name] != earlier.get(name) or not path.exists():
            write_atomically(path, make(*shown))

    for result in Progress(term.results.values(), "Writing the feedback", unit="page"):
        path = page_path(workspace, result.student, result.lesson)
        write(path, feedback_page, result, term.rules.show_mark_schemes)
    early, title = sorted(term.plans.keys() - term.lessons), term.rules.title
    write(workspace.out / "report.html", class_report, term.distinct_results, title, early)
    unplaced = workspace.out.glob(f"feedback/*/{_UNREADABLE}")
    for name in {*earlier, *(p.relative_to(workspace.out).as_posix() for p in unplaced)} - {*pages}:
        (workspace.out / name).unlink(missing_ok=True)
    write_atomically(index, json.dumps(pages))
