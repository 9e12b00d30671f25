"""The notebook that JupyterLab opens first: start.ipynb, with its table of lessons filled in."""

import json
from collections.abc import Callable, Sequence

from bandit_utils.notebook.catalog import StudentCopy, number_of

START_PAGE = "start.ipynb"
_TABLE_CELL = "table-of-lessons"


def start_page(lessons: Sequence[StudentCopy], current: bytes) -> str | None:
    """The page's new text, or None if the `current` one should stay as it is.

    Only the table is ever replaced, as the student may have added notes of their own.
    """
    try:
        page = json.loads(current)
        [cell] = [cell for cell in page["cells"] if cell.get("id") == _TABLE_CELL]
    except (ValueError, LookupError, TypeError):
        return None
    table = lesson_table(lessons, lambda lesson: lesson.place)
    if "".join(cell["source"]) == table:
        return None
    cell["source"] = table.splitlines(keepends=True)
    return json.dumps(page, indent=1) + "\n"


def lesson_table(lessons: Sequence[StudentCopy], link: Callable[[StudentCopy], str]) -> str:
    """The lessons in Markdown, with their times and prerequisites."""
    rows = ["| | Lesson | Time | Exercises | Do first |", "|--:|:--|--:|--:|:--|"]
    for lesson in lessons:
        title = lesson.title.replace("|", r"\|")
        first = ", ".join(f"lesson {number_of(name)}" for name in lesson.requires)
        rows.append(
            f"| {number_of(lesson.name)} | [{title}]({link(lesson)}) | {lesson.minutes} min "
            f"| {len(lesson.outline.exercises)} | {first} |"
        )
    return "\n".join(rows)
