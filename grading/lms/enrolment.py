"""Takes an LMS's export as the roster: its people, its groups and its times of handing in."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress

from grading.course import Lesson
from grading.course.rules import read_rules
from grading.errors import Refusal
from grading.gradebook.book import Book, opened
from grading.gradebook.schema import MEMBERS, UPLOADS
from grading.lms.rosters import Roster
from grading.term.dates import read_moment
from grading.term.decisions import settle_moved
from grading.term.people import People, key_of
from grading.term.uploads import uploads_by_student
from grading.workspace import Workspace


def enrol(
    workspace: Workspace, known: Mapping[str, Lesson], roster: Roster, lessons: Sequence[str]
) -> list[list[str]]:
    """The students in each row. The groups are those of `lessons`, or else of all that lack any."""
    owners = [owner for member in roster.members for owner in member.owners]
    name = hashlib.sha256(" ".join(sorted(map(key_of, owners))).encode()).hexdigest()[:12]
    with opened(workspace.db_url) as book:
        people = People(book)
        people.enter(owners, f"roster {name}")
        rows = [[people.student_of(owner) for owner in member.owners] for member in roster.members]
        handed_in, groups = uploads_by_student(book), _groups(roster, rows, people)
        if groups and len(lessons) == 1:
            people.leave([student for row in rows for student in row], lessons[0])
        for holder, members in groups.items():
            for lesson in (x for x in lessons or known if (holder, x) in handed_in):
                if len(lessons) == 1 or not book.rows(MEMBERS, holder=holder, lesson=lesson):
                    people.join(holder, members, lesson)
        _note_times(book, people, roster, lessons, read_rules(workspace.course).due)
    settle_moved(workspace, known, people)
    return rows


def _groups(roster: Roster, rows: Sequence[list[str]], people: People) -> dict[str, list[str]]:
    """The members who get each holder's grade. In a team, anyone may have uploaded the work."""
    groups = defaultdict(list, {student: row for row in rows if len(row) > 1 for student in row})
    listed = {student for row in rows for student in row}
    for member, row in zip(roster.members, rows, strict=True):
        for holder in people.groups_named(member.groups):
            if holder not in listed:
                groups[holder] += row
    return groups


def _note_times(
    book: Book, people: People, roster: Roster, lessons: Sequence[str], due: Mapping
) -> None:
    """Moodle's worksheet has the time of each student's latest upload, in the reader's zone."""
    if (column := roster.column("last modified (submission)")) is None:
        return
    for member in roster.members:
        uploads = book.rows(UPLOADS, owner=key_of(member.owners[0]))
        # A group keeps its id from week to week, so only the lesson tells which upload is meant.
        for group in people.groups_named(member.groups) if len(lessons) == 1 else ():
            for owner in people.owners_of(group):
                own = book.rows(UPLOADS, owner=owner.key, lesson=lessons[0], rides_along=False)
                uploads = uploads or own
        for upload in (u for u in uploads if u.download == uploads[-1].download and not u.time):
            zone = due[upload.lesson].tzinfo if upload.lesson in due else None
            with suppress(Refusal):
                time = read_moment(member.row[column], zone).isoformat()
                book.put(UPLOADS, {"time": time}, id=upload.id)
