"""The notebook that JupyterLab opens first: start.ipynb, with its table of lessons filled in."""

import json
import re
from collections.abc import Callable, Sequence

from bandit_utils.notebook.catalog import StudentCopy, escaped, number_of
from bandit_utils.notebook.cells import Cell
from bandit_utils.notebook.installing import install_cell
from bandit_utils.notebook.outline import Outline
from bandit_utils.notebook.parts import deeper_parts, main_path, standing
from bandit_utils.notebook.revisions import key_of, released_keys

START_PAGE = "start.ipynb"
_TITLE_CELL, _TABLE_CELL = "welcome", "table-of-lessons"
_NEWS_CELL, _NEWS = "news", "## What has changed\n\n"
_TITLE = "Exploration and multi-armed bandits"


def start_page(
    lessons: Sequence[StudentCopy],
    blank: bytes,
    current: bytes | None = None,
    news: Sequence[str] = (),
) -> str | None:
    """The page's new text, or None if the `current` one should stay as it is.

    The student may have added notes of their own, so what they have edited is never replaced.
    """
    try:
        page = json.loads(blank if current is None else current)
        cells = {cell.get("id"): cell for cell in page["cells"]}
        texts = {id: "".join(cell["source"]) for id, cell in cells.items()}
        before, place = json.dumps(page), page["cells"].index(cells[_TABLE_CELL])
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
    own = json.loads(blank)["cells"]
    for cell in [*own[:3], install_cell(), *own[3:]]:
        if cell["id"] not in cells:
            page["cells"].insert(place := place + 1, cell)
            continue
        place = page["cells"].index(cells[cell["id"]])
        text = texts[cell["id"]]
        if text != "".join(cell["source"]) and key_of(text) in released_keys("others"):
            cells[cell["id"]]["source"] = cell["source"]
    if news and _NEWS_CELL not in cells:
        cells[_NEWS_CELL] = {"cell_type": "markdown", "id": _NEWS_CELL, "metadata": {}}
        page["cells"].insert(page["cells"].index(cells[_TABLE_CELL]) + 1, cells[_NEWS_CELL])
    heading = f"# {escaped(course_title(lessons))}"
    earlier = texts.get(_NEWS_CELL, "").removeprefix(_NEWS)
    new = {
        _TITLE_CELL: re.sub(r"\A# .*", lambda _: heading, texts.get(_TITLE_CELL, "")),
        _TABLE_CELL: overview(lessons, lambda lesson: lesson.place),
        _NEWS_CELL: _NEWS + "".join(f"- {escaped(line)}\n" for line in news) + earlier,
    }
    for id in (id for id in new if id in cells and texts.get(id) != new[id]):
        if news or id != _NEWS_CELL:
            cells[id]["source"] = new[id].splitlines(keepends=True)
    return None if current and json.dumps(page) == before else json.dumps(page, indent=1) + "\n"


def course_title(lessons: Sequence[StudentCopy]) -> str:
    return next((lesson.course for lesson in lessons if lesson.course), _TITLE)


def overview(lessons: Sequence[StudentCopy], link: Callable[[StudentCopy], str]) -> str:
    """The staff and the lessons in Markdown, with the times, prerequisites, dates and routes."""
    staff = ", ".join(map(escaped, lessons[0].staff if lessons else ()))
    lines = [f"Taught by {staff}.\n"] if staff else []
    regular = [lesson for lesson in lessons if not lesson.is_project]
    projects = _projects(lessons, link)
    if regular or not projects:
        lines += _table(regular, link) + routes_through(regular)
    return "\n".join(lines + projects)


def _table(lessons: Sequence[StudentCopy], link: Callable[[StudentCopy], str]) -> list[str]:
    rows = ["| | Lesson | Main path | Going deeper | Do first |", "|--:|:--|:--|:--|:--|"]
    for lesson in lessons:
        main, parts = main_path(lesson.cells), deeper_parts(lesson.cells)
        minutes = f"{lesson.minutes} min, " if lesson.minutes else ""
        deeper = f"{_exercises(lesson.cells[len(main) :])}, {standing(parts)}" if parts else ""
        rows.append(
            f"| {number_of(lesson.name)} | [{escaped(lesson.title)}]({link(lesson)}) "
            f"| {minutes}{_exercises(main)} | {deeper} | {_to_do_first(lesson, lessons)} |"
        )
    if not any(lesson.due for lesson in lessons):
        return rows
    dates = [" Due |", ":--|", *(f" {lesson.due} |" for lesson in lessons)]
    return [row + date for row, date in zip(rows, dates, strict=True)]


def _to_do_first(lesson: StudentCopy, released: Sequence[StudentCopy]) -> str:
    names = {each.name for each in released}
    return ", ".join(f"lesson {number_of(name)}" for name in lesson.requires if name in names)


def _projects(lessons: Sequence[StudentCopy], link: Callable[[StudentCopy], str]) -> list[str]:
    """A list of their own, since a student does at most one of them."""
    lines = []
    for project in (lesson for lesson in lessons if lesson.is_project):
        line = f"- {number_of(project.name)}: [{escaped(project.title)}]({link(project)})"
        if first := _to_do_first(project, lessons):
            line += f", after {first}"
        lines.append(f"{line}. Due {project.due}." if project.due else f"{line}.")
    return ["", "If your course asks for a project, choose **one**:", "", *lines] if lines else []


def _exercises(cells: Sequence[Cell]) -> str:
    """How many there are, in words. A written question counts as one."""
    outline = Outline.of(cells)
    questions = sum(cell.is_question for cell in cells)
    count = len(outline.exercises) + len(outline.plain_answers) + questions
    return "1 exercise" if count == 1 else f"{count} exercises"


def routes_through(lessons: Sequence[StudentCopy]) -> list[str]:
    """A line of Markdown for each route, if there are several to choose from."""
    lines = []
    for route in dict.fromkeys(lesson.route for lesson in lessons if lesson.route):
        own = sorted((x for x in lessons if x.route == route), key=lambda x: not x.opens_route)
        noun = "lessons" if len(own) > 1 else "lesson"
        numbers = ", ".join(number_of(lesson.name) for lesson in own)
        about = f": {escaped(own[0].opens_route)}" if own[0].opens_route else ""
        lines.append(f"- **{escaped(route)}**, {noun} {numbers}{about}.")
    return ["", "There are several routes through them:", "", *lines] if len(lines) > 1 else []
