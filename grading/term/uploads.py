"""What has been handed in, and which of a student's uploads for a lesson counts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from grading.gradebook.book import Book
from grading.gradebook.schema import OWNERS, UPLOADS

Key = tuple[str, str]  # A student and a lesson.


@dataclass(frozen=True)
class Upload:
    """One notebook for one lesson, or a file that could not be read and so has a `problem`.

    Attributes:
        id: rises in the order of arrival.
        content: the name of its file in the store, which is a hash.
        work: a hash without the saved outputs, so that to run a notebook again changes nothing.
        covers: the ids of the exercises and questions that the lesson had when it arrived.
        order: the LMS's own number for it, which is higher for a later one. 0 if there is none.
        lms_file: what the student called the file that the LMS holds, which may be a zip.
        time: when it was handed in, in ISO form, if that is known.
        rides_along: its download was for another lesson.
        passed_over: another notebook of the same upload was taken for the work.
        accepted: if a TA chose it, the id of the newest upload at that time.
    """

    id: int
    download: int
    owner: str
    lesson: str
    origin: str
    content: str = ""
    work: str = ""
    problem: str = ""
    notes: Sequence[str] = ()
    answered: int = 0
    covers: Sequence[str] = ()
    order: int = 0
    lms_file: str = ""
    time: str = ""
    late: bool = False
    rides_along: bool = False
    passed_over: bool = False
    accepted: int = 0


@dataclass
class Choice:
    """The upload that counts, the later ones that are held and why, and a later unreadable one."""

    counting: Upload | None = None
    held: list[tuple[Upload, str]] = field(default_factory=list)
    unreadable: Upload | None = None


def uploads_by_student(book: Book) -> dict[Key, list[Upload]]:
    students = {owner.key: owner.student for owner in book.rows(OWNERS)}
    found = defaultdict(list)
    for row in book.rows(UPLOADS):
        found[students[row.owner], row.lesson].append(Upload(**row._mapping))
    return dict(found)


def choose(uploads: Sequence[Upload]) -> Choice:
    """The later upload counts, unless it is held. A TA's choice stands for all that came before."""
    chosen = max(uploads, key=lambda upload: upload.accepted)
    choice = Choice(chosen if chosen.accepted else None)
    for upload in _in_order([u for u in uploads if u.id > chosen.accepted]):
        counting = choice.counting
        if upload.passed_over or (counting and 0 < upload.order < counting.order):
            continue
        if upload.problem:
            choice.unreadable = choice.unreadable if upload.rides_along else upload
        elif counting and upload.work == counting.work:
            choice = choice if upload.rides_along else Choice(counting)
        elif upload.rides_along:
            choice.held.append((upload, "its download was for another lesson"))
        elif counting and upload.answered < counting.answered:
            why = f"it has {upload.answered} answers, and the one that counts {counting.answered}"
            choice = Choice(counting, [*choice.held, (upload, why)])
        else:
            choice = Choice(upload)
    return choice


def _in_order(uploads: Sequence[Upload]) -> list[Upload]:
    """As they arrived, but those that the LMS has numbered take its order among themselves."""
    arrived = sorted(uploads, key=lambda upload: upload.id)
    numbered = iter(sorted((u for u in arrived if u.order), key=lambda upload: upload.order))
    return [next(numbered) if upload.order else upload for upload in arrived]
