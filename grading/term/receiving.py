"""Adds a download to the term. Whatever is there already stays as it is."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any

from bandit_utils.guards.files import write_atomically
from bandit_utils.notebook.cells import cells_of
from grading.course import Lesson
from grading.errors import Refusal
from grading.gradebook.book import Book
from grading.gradebook.schema import DOWNLOADS, UPLOADS
from grading.intake import Intake, Submission
from grading.intake.hand_in import work_digest
from grading.term.dates import read_moment
from grading.term.people import People, key_of
from grading.term.uploads import uploads_by_student
from grading.workspace import Workspace


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def receive(
    book: Book,
    people: People,
    workspace: Workspace,
    lessons: Mapping[str, Lesson],
    intake: Intake,
    name: str,
    wanted: Collection[str],
) -> list[int]:
    """Store what is new, and return the ids of all the download's uploads.

    `wanted` are the lessons that the TA says the download is for.
    """
    brought = defaultdict(set)
    for submission in intake.submissions:
        brought[key_of(submission.owner)].update([submission.lesson] if submission.text else [])
    download, earlier = _download(book, intake, name)
    is_repeat = bool(download.lessons) and not wanted
    size = len({student for student, _ in uploads_by_student(book)})
    purposes = set(wanted) or set(download.lessons) or _purposes(brought, earlier, size)
    taken = _handed_in_already(book, set(wanted) or purposes - earlier or purposes)
    book.put(DOWNLOADS, {"lessons": sorted({*download.lessons, *purposes})}, id=download.id)
    people.enter(intake.owners, f"download {download.id}", taken)
    ids = []
    for submission in intake.submissions:
        lesson, owner = submission.lesson or "", key_of(submission.owner)
        is_old = lesson in earlier and len(brought[owner]) > 1
        rides_along = lesson not in ("", *wanted) if wanted else is_old
        for each in submission.in_order():
            facts = _facts(each, workspace, lessons.get(lesson)) | {"download": download.id}
            is_rival = each is not submission and not (each.owner.upload or each.is_later)
            facts |= {"owner": owner, "rides_along": rides_along, "passed_over": is_rival}
            ids.append(_add(book, facts, is_repeat))
        if lesson and submission.teammates:
            team = [people.student_of(x) for x in (submission.owner, *submission.teammates)]
            people.join(team[0], team, lesson)
    return ids


def store(workspace: Workspace, notebook: Mapping[str, Any], lesson: Lesson) -> dict[str, Any]:
    """Put the notebook into the store, and return what an upload says about it."""
    text = json.dumps(notebook)
    content = hashlib.sha256(text.encode()).hexdigest()
    if not workspace.upload(content).exists():
        write_atomically(workspace.upload(content), text)
    return {
        "content": content,
        "work": work_digest(notebook),
        "answered": lesson.answered_in(cells_of(notebook)),
        "covers": lesson.part_ids,
    }


def _download(book: Book, intake: Intake, name: str) -> tuple[Any, set[str]]:
    """Its row, and the lessons that the downloads before it were for."""
    files = [(s.origin, s.problem, s.text and s.text.name) for s in intake.submissions]
    digest = hashlib.sha256(json.dumps(files).encode()).hexdigest()
    if not book.rows(DOWNLOADS, digest=digest):
        book.put(DOWNLOADS, {"name": name, "time": now()}, digest=digest)
    [download] = book.rows(DOWNLOADS, digest=digest)
    earlier = (row.lessons for row in book.rows(DOWNLOADS) if row.id < download.id)
    return download, set().union(*earlier)


def _purposes(brought: Mapping[str, set[Any]], earlier: set[str], class_size: int) -> set[str]:
    """What a download is for: an earlier lesson that comes alone, or a new one that many have.

    One eager student's start on the next lesson is not enough, even in a late folder.
    """
    counts = Counter(lesson for lessons in brought.values() for lesson in lessons)
    alone = {lesson for lessons in brought.values() if len(lessons) == 1 for lesson in lessons}
    readable = sum(map(bool, brought.values()))
    common = {x for x, n in counts.items() if 2 * n >= readable and 3 * n > class_size}
    return (alone & earlier) | (common - earlier)


def _facts(submission: Submission, workspace: Workspace, lesson: Lesson | None) -> dict[str, Any]:
    owner = submission.owner
    facts = {
        "lesson": submission.lesson or "",
        "origin": submission.origin,
        "problem": submission.problem,
        "notes": list(submission.notes),
        "order": owner.upload,
        "lms_file": owner.file_name,
        "time": _time(submission.timestamp),
        "late": submission.is_late,
        "work": "",
    }
    return (
        facts | store(workspace, submission.notebook(), lesson)
        if submission.text and lesson
        else facts
    )


def _time(timestamp: str) -> str:
    try:
        return read_moment(timestamp).isoformat()
    except Refusal:
        return ""


def _add(book: Book, facts: dict[str, Any], is_repeat: bool) -> int:
    """An upload that is known stops riding along once a download is for its lesson."""
    same = {x: facts[x] for x in ("owner", "lesson", "work", "problem", "order")}
    if not (known := book.rows(UPLOADS, **same)):
        return book.add(UPLOADS, **facts)
    if known[0].rides_along and not (facts["rides_along"] or is_repeat):
        book.put(UPLOADS, {"rides_along": False}, id=known[0].id)
    return known[0].id


def _handed_in_already(book: Book, lessons: set[str]) -> set[str]:
    """They have an id for this assignment, so the same name with another id is a namesake's."""
    due = {(row.id, x) for row in book.rows(DOWNLOADS) for x in lessons.intersection(row.lessons)}
    uploads = uploads_by_student(book).items()
    return {key[0] for key, own in uploads if any((u.download, u.lesson) in due for u in own)}


def lessons_in_play(book: Book, lessons: Sequence[str]) -> list[str]:
    """Those that some download was for, in the order of the course."""
    purposes = {lesson for row in book.rows(DOWNLOADS) for lesson in row.lessons}
    return [lesson for lesson in lessons if lesson in purposes]
