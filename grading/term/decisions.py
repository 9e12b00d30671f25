"""What a TA decides: that held work counts, that two ids are one person, or who is in a group."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from bandit_utils.notebook.catalog import lesson_called
from grading.course import Lesson, lessons_by_name
from grading.errors import Refusal
from grading.gradebook.book import opened
from grading.gradebook.schema import UPLOADS
from grading.term.adoption import open_term
from grading.term.people import People
from grading.term.reports import held_work
from grading.term.settling import settle
from grading.term.uploads import choose, uploads_by_student
from grading.workspace import Workspace

Lessons = Mapping[str, Lesson]


@contextmanager
def term_in(workspace: Workspace) -> Iterator[Lessons]:
    """Locks a folder that has been graded into, and yields its course's lessons."""
    known = lessons_by_name(workspace.course)
    # The same checkout has another path on Windows than in WSL2 or in a container.
    graded = {path.name for path in workspace.out.glob("submitted/*/*") if path.is_dir()}
    if not known and (here := lessons_by_name(Path.cwd())) and graded <= here.keys():
        workspace.remember_course(Path.cwd())
        known = here
    if not known:
        raise Refusal(
            f"The lessons were in {workspace.course}, which has moved. "
            "Repeat this command in the course's checkout."
        )
    with workspace.locked():
        open_term(workspace, known)
        _follow_points(workspace, known)
        yield known


def _follow_points(workspace: Workspace, known: Lessons) -> None:
    """Other points need no new test, so they do not wait for the next `run`."""
    with opened(workspace.db_url) as book:
        entered = {name: book.cells(name, "GradeCell") for name in known}
    changed = {
        name: lesson
        for name, lesson in known.items()
        if lesson.points.keys() == entered[name].keys()
        if any(entered[name][cell].max_score != x for cell, x in lesson.points.items())
    }
    if changed:
        settle(workspace, changed)
        with opened(workspace.db_url) as book:
            for lesson in changed.values():
                book.enter_lesson(lesson)


def accept(
    workspace: Workspace,
    known: Lessons,
    student: str | None,
    lesson: str | None,
    upload: int | None,
) -> int:
    """Let the latest held upload count, or the one named. Return for how many grades."""
    lesson = lesson and lesson_called(lesson, known)
    with opened(workspace.db_url) as book:
        student = student and People(book).find(student)
        everything = uploads_by_student(book)
        if upload is None:
            choices = ((key, choose(own)) for key, own in everything.items())
            chosen = {key: c.counting for key, c in choices if c.counting and c.unreadable}
            chosen |= {key: held for key, held, _ in held_work(book)}
        else:
            chosen = {key: u for key, own in everything.items() for u in own if u.id == upload}
            if not any(each.content for each in chosen.values()):
                raise Refusal(f"uploads.csv has no readable upload {upload}.")
        chosen = {
            k: u for k, u in chosen.items() if student in (None, k[0]) and lesson in (None, k[1])
        }
        newest = max((each.id for own in everything.values() for each in own), default=0)
        for key, each in chosen.items():
            for other in everything[key]:
                book.put(UPLOADS, {"accepted": newest * (other.id == each.id)}, id=other.id)
    settle(workspace, known, {student for student, _ in chosen}, accepted=chosen)
    return len(chosen)


def identify(workspace: Workspace, known: Lessons, who: str, same_as: str) -> None:
    with opened(workspace.db_url) as book:
        people = People(book)
        people.identify(who, same_as)
    settle_moved(workspace, known, people)


def name_members(
    workspace: Workspace,
    known: Lessons,
    holder: str,
    members: Sequence[str],
    lessons: Sequence[str],
) -> None:
    with opened(workspace.db_url) as book:
        people = People(book)
        found = people.find(holder)
        # Canvas names a group's work after one of its members, and not always the same.
        is_person = any(owner.system != "Moodle" for owner in people.owners_of(found))
        everyone = [*map(people.find, members), *[found] * is_person]
        for lesson in [lesson_called(name, known) for name in lessons] or [""]:
            people.leave(everyone, lesson)
            for each in everyone if is_person else [found]:
                people.join(each, everyone, lesson)


def settle_moved(workspace: Workspace, known: Lessons, people: People) -> None:
    settle(workspace, known, {student for pair in people.moved for student in pair})
