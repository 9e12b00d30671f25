"""The notebook that JupyterLab opens first: start.ipynb, with its table of lessons filled in."""

import json
import re
from collections.abc import Callable, Sequence

from bandit_utils.notebook.catalog import StudentCopy, escaped, number_of

START_PAGE = "start.ipynb"
_TITLE_CELL, _TABLE_CELL = "welcome", "table-of-lessons"
_TITLE = "Exploration and multi-armed bandits"


def start_page(lessons: Sequence[StudentCopy], current: bytes) -> str | None:
    """The page's new text, or None if the `current` one should stay as it is.

    Only the title and the table are replaced, as the student may have added notes of their own.
    """
    try:
        page = json.loads(current)
        cells = {cell.get("id"): cell for cell in page["cells"]}
        texts = {
            id: "".join(cells[id]["source"]) for id in (_TITLE_CELL, _TABLE_CELL) if id in cells
        }
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
    heading = f"# {escaped(course_title(lessons))}"
    new = {
        _TITLE_CELL: re.sub(r"\A# .*", lambda _: heading, texts.get(_TITLE_CELL, "")),
        _TABLE_CELL: overview(lessons, lambda lesson: lesson.place),
    }
    if not (changed := [id for id in texts if texts[id] != new[id]]):
        return None
    for id in changed:
        cells[id]["source"] = new[id].splitlines(keepends=True)
    return json.dumps(page, indent=1) + "\n"


def course_title(lessons: Sequence[StudentCopy]) -> str:
    return next((lesson.course for lesson in lessons if lesson.course), _TITLE)


def overview(lessons: Sequence[StudentCopy], link: Callable[[StudentCopy], str]) -> str:
    """The staff and the lessons in Markdown, with the times, prerequisites and dates."""
    names, has_dates = {lesson.name for lesson in lessons}, any(x.due for x in lessons)
    staff = ", ".join(map(escaped, lessons[0].staff if lessons else ()))
    rows = [f"Taught by {staff}.\n"] * bool(staff)
    rows += ["| | Lesson | Time | Exercises | Do first |" + " Due |" * has_dates]
    rows += ["|--:|:--|--:|--:|:--|" + ":--|" * has_dates]
    for lesson in lessons:
        first = ", ".join(f"lesson {number_of(name)}" for name in lesson.requires if name in names)
        rows.append(
            f"| {number_of(lesson.name)} | [{escaped(lesson.title)}]({link(lesson)}) "
            f"| {lesson.minutes} min | {len(lesson.outline.exercises)} | {first} |"
            + f" {lesson.due} |"
            * has_dates
        )
    return "\n".join(rows)
