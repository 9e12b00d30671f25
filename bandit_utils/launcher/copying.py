"""Puts the lessons and the start page into a student's folder, and never overwrites their work."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from bandit_utils.guards.files import write_atomically
from bandit_utils.notebook.catalog import StudentCopy, handed_out_as, is_untouched
from bandit_utils.notebook.start_page import START_PAGE, start_page

_BLANK_START_PAGE = Path(__file__).with_name(START_PAGE)


def copy_lessons(lessons: Sequence[StudentCopy], folder: Path) -> Iterator[str]:
    """Bring `folder` up to date, yielding a line for each thing that the student should know."""
    folder.mkdir(parents=True, exist_ok=True)
    for lesson in lessons:
        try:
            if news := _copy(lesson, folder / lesson.place):
                yield news
        except OSError as error:
            yield f"Could not copy {lesson.name}: {error.filename}: {error.strerror}."
    page = folder / START_PAGE
    current = page if page.exists() else _BLANK_START_PAGE
    if text := start_page(lessons, current.read_bytes()):
        write_atomically(page, text)


def _copy(lesson: StudentCopy, target: Path) -> str | None:
    if not target.exists() and not target.is_symlink():
        write_atomically(target, lesson.text)
        return f"Added {lesson.place}."
    if handed_out_as(target.read_bytes()) in (handed_out_as(lesson.text), None):
        return None
    if is_untouched(target):
        write_atomically(target, lesson.text)
        return f"Updated {lesson.place}, which you had not begun."
    return (
        f"Kept your {lesson.place}, though the lesson has been revised. For the new version, "
        "rename your notebook, run this command again, and copy your answers over."
    )
