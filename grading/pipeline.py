"""From a download to grades: take in, grade what has changed, let it count, report.

Every step may be repeated, so a run that was killed is finished by starting it again.
"""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

from bandit_utils.notebook.catalog import lesson_called
from grading.course import Lesson, lessons, secrets_in
from grading.course.rules import read_rules
from grading.errors import Refusal
from grading.gradebook.book import opened
from grading.gradebook.schema import UPLOADS
from grading.gradebook.tables import write_csv
from grading.intake import Intake, collect
from grading.nbgrader_settings import write_config
from grading.term.adjustments import COLUMNS, read_adjustments
from grading.term.adoption import open_term
from grading.term.grades import Term
from grading.term.grading_uploads import grade_uploads
from grading.term.people import People
from grading.term.receiving import receive
from grading.term.reports import write_reports
from grading.term.settling import settle
from grading.worker.self_test import require_confinement
from grading.workspace import Workspace


@dataclass(frozen=True)
class Run:
    """What one run did. `graded` leaves out the notebooks that had met their tests already."""

    workspace: Workspace
    lessons: Mapping[str, Lesson]
    intake: Intake
    uploads: Sequence[int]
    graded: int
    term: Term


def grade_class(
    source: Path,
    out: Path,
    course: Path,
    jobs: int = 1,
    confined: bool = True,
    wanted: Sequence[str] = (),
    regrade: bool = False,
) -> Run:
    """Add the folder or zip `source`, a download for the `wanted` lessons, to the term in `out`."""
    workspace, found = Workspace(out), lessons(course)
    _check_paths(source.resolve(), workspace.out, course.resolve(), found)
    known = {lesson.name: lesson for lesson in found}
    wanted = [lesson_called(name, known) for name in wanted]
    # A slip in one of these is better told before the grading than after it.
    read_adjustments(workspace.adjustments, known, read_rules(course))
    if confined:
        require_confinement(source, out, *secrets_in(course))
    with workspace.locked():
        if confined:
            require_confinement(out)  # It may not have been there before.
        write_config(workspace, course)
        open_term(workspace, known)
        intake, uploads = _take_in(source, workspace, known, wanted)
        graded = grade_uploads(workspace, known, jobs, confined, regrade)
        settle(workspace, known)
        if not workspace.adjustments.exists():
            write_csv(workspace.adjustments, [COLUMNS])
        return Run(workspace, known, intake, uploads, graded, write_reports(workspace, known))


def _check_paths(source: Path, out: Path, course: Path, known: Sequence[Lesson]) -> None:
    if not known:
        raise Refusal(
            f"There are no lessons in {course / 'solutions'}. "
            "Run this in the course's checkout, or name that with --course."
        )
    if not source.exists():
        raise Refusal(f"There is no folder or zip {source}.")
    written = (out / name for name in (".intake", "uploads", "submitted", "autograded", "feedback"))
    if out in (course, source) or any(map(source.is_relative_to, written)):
        raise Refusal(f"Grading into {out} would change your originals. Choose another --out.")


def _take_in(
    source: Path, workspace: Workspace, known: Mapping[str, Lesson], wanted: Sequence[str]
) -> tuple[Intake, list[int]]:
    work = workspace.out / ".intake"
    with opened(workspace.db_url) as book:
        students = People(book).names
    intake = collect(source, work, list(known.values()), wanted, students)
    write_csv(workspace.out / "ignored.csv", [("file", "why"), *map(astuple, intake.ignored)])
    if not intake.submissions:
        raise Refusal(
            f"Found no submissions in {source}. Each student needs a folder with a notebook in "
            f"it. What was passed over is listed in {workspace.out / 'ignored.csv'}."
        )
    with opened(workspace.db_url) as book:
        uploads = receive(book, People(book), workspace, known, intake, source.name, wanted)
        for name in {row.lesson for row in book.columns(UPLOADS, "lesson")} & known.keys():
            book.enter_lesson(known[name])
    shutil.rmtree(work, ignore_errors=True)
    return intake, uploads
