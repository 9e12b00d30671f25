"""From a download to grades: take in, grade what has changed, export.

Every step may be repeated, so a run that was killed is finished by starting it again.
"""

import hashlib
import json
import shutil
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import astuple, dataclass, replace
from functools import cache
from pathlib import Path

from tqdm import tqdm

from bandit_utils.guards.files import write_atomically
from grading.course import Lesson, lessons
from grading.errors import Refusal
from grading.feedback.writing import write_pages
from grading.gradebook.book import Book, opened
from grading.gradebook.tables import write_csv, write_tables
from grading.intake import Intake, Submission, collect
from grading.judging.autograded import autograded_notebook
from grading.judging.jobs import Task, judged
from grading.judging.judge import Judge
from grading.nbgrader_settings import write_config
from grading.worker.self_test import require_confinement
from grading.workspace import Workspace

_FACTS = ("name", "problem", "notes", "kept_previous")


@dataclass(frozen=True)
class Run:
    """What one run did. `graded` leaves out the submissions that had not changed."""

    workspace: Workspace
    intake: Intake
    graded: int


def grade_class(source: Path, out: Path, course: Path, jobs: int = 1, confined: bool = True) -> Run:
    """Grade the folder or zip `source` into `out`, beside whatever was graded there before."""
    workspace, known = Workspace(out), lessons(course)
    _check_paths(source.resolve(), workspace.out, course.resolve(), known)
    if confined:
        require_confinement(source, out, *(path for x in known for path in (x.folder, x.path)))
    with workspace.locked():
        write_config(workspace, course)
        intake = _take_in(source, workspace, known)
        graded = _grade(workspace, known, jobs, confined)
        write_tables(workspace)
        write_pages(workspace)
    return Run(workspace, intake, graded)


def _check_paths(source: Path, out: Path, course: Path, known: Sequence[Lesson]) -> None:
    if not known:
        raise Refusal(
            f"There are no lessons in {course / 'solutions'}. "
            "Run this in the course's checkout, or name that with --course."
        )
    if not source.exists():
        raise Refusal(f"There is no folder or zip {source}.")
    written = (out / name for name in (".intake", "submitted", "autograded", "feedback"))
    if out in (course, source) or any(map(source.is_relative_to, written)):
        raise Refusal(f"Grading into {out} would change your originals. Choose another --out.")


def _take_in(source: Path, workspace: Workspace, known: Sequence[Lesson]) -> Intake:
    work = workspace.out / ".intake"
    intake = collect(source, work, known)
    write_csv(workspace.out / "ignored.csv", [("file", "why"), *map(astuple, intake.ignored)])
    if not intake.submissions:
        raise Refusal(
            f"Found no submissions in {source}. Each student needs a folder with a notebook in "
            f"it. What was passed over is listed in {workspace.out / 'ignored.csv'}."
        )
    with opened(workspace.db_url) as book:
        book.create()
        for submission in intake.submissions:
            book.forget_unplaced(submission.student)
        recognised = any(submission.lesson for submission in intake.submissions)
        for submission in intake.submissions:
            if not recognised:
                # With no other clue, it is a second try at the one lesson handed in before.
                earlier = list(book.keys(student=submission.student))
                if len(earlier) == 1:
                    submission = replace(submission, lesson=earlier[0][1])
            _receive(submission, workspace, book)
    shutil.rmtree(work, ignore_errors=True)
    return intake


def _receive(submission: Submission, workspace: Workspace, book: Book) -> None:
    """An unreadable upload leaves the earlier one where it is."""
    if submission.lesson and not submission.problem:
        path = workspace.submitted(submission.student, submission.lesson)
        write_atomically(path, json.dumps(submission.notebook()))
    facts = {fact: getattr(submission, fact) for fact in _FACTS}
    book.receive(submission.student, submission.lesson or "", **facts)


def _grade(workspace: Workspace, known: Sequence[Lesson], jobs: int, confined: bool) -> int:
    """Everything ever handed in is looked at, so a changed test reaches earlier downloads too."""
    workspace.error_log.unlink(missing_ok=True)
    tasks = []
    with opened(workspace.db_url) as book:
        for lesson in known:
            if keys := book.keys(lesson=lesson.name):
                book.enter_lesson(lesson)
                tasks += _pending(Judge(lesson, workspace, confined), keys)
    with closing(judged(tasks, jobs)) as finished:
        for task, sheet in tqdm(finished, "Grading", len(tasks), unit="notebook", disable=None):
            lesson = task.judge.lesson
            text = json.dumps(autograded_notebook(lesson, sheet), indent=1)
            write_atomically(workspace.autograded(task.student, lesson.name), text)
            with opened(workspace.db_url) as book:
                is_doubtful = any(verdict.doubt for verdict in sheet.verdicts.values())
                book.save(task.student, lesson, sheet, task.key + _installed() * is_doubtful)
    return len(tasks)


def _pending(judge: Judge, keys: dict[tuple[str, str], str]) -> list[Task]:
    workspace, lesson, tasks = judge.workspace, judge.lesson.name, []
    for student in workspace.students(lesson):
        text = workspace.submitted(student, lesson).read_bytes()
        key = hashlib.sha256(judge.version + text).hexdigest()
        is_current = keys.get((student, lesson)) in (key, key + _installed())
        if not is_current or not workspace.autograded(student, lesson).exists():
            tasks.append(Task(student, judge, key))
    return tasks


@cache
def _installed() -> str:
    """Part of the key of a doubtful grade, whose cure may be another Python or one more module."""
    packages = (path.name for folder in sys.path for path in Path(folder).glob("*.dist-info"))
    return hashlib.sha256(" ".join([sys.version, *sorted(packages)]).encode()).hexdigest()
