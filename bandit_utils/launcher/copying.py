"""Puts the lessons, start page and glossary into a student's folder, and overwrites no work."""

import json
import time
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from bandit_utils.errors import BadArgument
from bandit_utils.guards.files import write_atomically
from bandit_utils.launcher.merging import Changes, changes_in, what_changed
from bandit_utils.notebook.catalog import StudentCopy, handed_out_as, is_untouched, lesson_of
from bandit_utils.notebook.cells import cells_of
from bandit_utils.notebook.glossary import GLOSSARY, is_unedited, stamped
from bandit_utils.notebook.start_page import START_PAGE, start_page

BACKUPS = "backups"
_BLANK_START_PAGE = Path(__file__).with_name(START_PAGE)
# What reading a notebook of an unexpected form may raise.
MALFORMED = (BadArgument, ValueError, LookupError, TypeError, AttributeError, RecursionError)


def copy_lessons(lessons: Sequence[StudentCopy], folder: Path) -> Iterator[str]:
    """Bring `folder` up to date, yielding a line for each thing that the student should know."""
    folder.mkdir(parents=True, exist_ok=True)
    news = []
    for lesson in lessons:
        try:
            if not (target := folder / lesson.place).exists() and not target.is_symlink():
                write_atomically(target, lesson.text)
                yield f"Added {lesson.place}."
            elif line := _update(lesson, folder):
                news += [] if is_untouched(target) else [line]
                yield line
        except OSError as error:
            yield f"Could not copy {lesson.name}: {error.filename}: {error.strerror}."
    write_start_page(lessons, folder, news)
    _write_glossary(folder / GLOSSARY)


def write_start_page(lessons: Sequence[StudentCopy], folder: Path, news: Sequence[str]) -> None:
    page, blank = folder / START_PAGE, _BLANK_START_PAGE.read_bytes()
    dated = [f"{time.strftime('%d %B %Y')}: {line}" for line in news]
    if text := start_page(lessons, blank, page.read_bytes() if page.exists() else None, dated):
        write_atomically(page, text)


def start_afresh(lesson: StudentCopy, folder: Path) -> str:
    target, kept = folder / lesson.place, ""
    if target.exists() and not is_untouched(target):
        kept = f" Your earlier work is in {back_up(target.name, target.read_bytes(), folder)}."
    write_atomically(target, lesson.text)
    return f"{lesson.place} is now a fresh copy.{kept}"


def back_up(name: str, data: bytes, folder: Path) -> str:
    """Keep the data, unless it is kept already, and return its place in the folder."""
    stem, suffix = Path(name).stem, Path(name).suffix
    for number in count(1):
        path = folder / BACKUPS / f"{stem}-{number}{suffix}"
        if not path.exists():
            write_atomically(path, data)
        if path.read_bytes() == data:
            break
    return f"{BACKUPS}/{path.name}"


def revision_note(changes: Changes) -> str:
    where = what_changed(changes)
    return f"{changes.lesson.name} has been revised" + (f" ({where})." if where else ".")


def _write_glossary(target: Path) -> None:
    page = stamped(Path(__file__).with_name(GLOSSARY).read_bytes())
    if not target.exists() or (target.is_file() and is_unedited(target.read_bytes())):
        write_atomically(target, page)


def _update(lesson: StudentCopy, folder: Path) -> str | None:
    data = (target := folder / lesson.place).read_bytes()
    if (version := handed_out_as(data)) == handed_out_as(lesson.text):
        return None
    try:
        notebook = json.loads(data)
        changes = changes_in(notebook, lesson)
        text = changes.text()
    except MALFORMED:
        return version and f"{lesson.place} is damaged, so it has not been revised."
    # An editor has dropped the version, so only the cells can tell.
    is_behind = set(changes.revised) - set(changes.edits)
    if version is None and not (
        is_behind and lesson_of(cells_of(notebook), [lesson]) and changes.unedited
    ):
        return None
    if is_untouched(target):
        write_atomically(target, lesson.text)
        return f"{revision_note(changes)} You had not begun it."
    backup = back_up(target.name, data, folder)
    write_atomically(target, text)
    line = f"{revision_note(changes)} Your work is in place, and the old notebook is {backup}."
    if version and (stubs := sorted(set(changes.revised) & set(changes.edits))):
        names = ", ".join(str(lesson.cells[index].grade_id) for index in stubs)
        fresh = back_up(f"{lesson.name}-unsolved.ipynb", lesson.text.encode(), folder)
        line += f" Compare your {names} with the new stub, in {fresh}."
    return line
