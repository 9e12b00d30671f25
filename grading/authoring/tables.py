"""The manual's tables of lessons, which `build` writes from what is in each lesson's folder."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from bandit_utils.notebook.catalog import number_of
from bandit_utils.notebook.parts import deeper_parts, main_path
from grading.authoring.main_path import Size
from grading.course import Lesson
from grading.errors import Refusal

NOTES = "teaching.md"
PAGES = Path("README.md"), Path("docs", NOTES)
# As in "<!-- BEGIN PLAN: Four weeks -->". The words after the colon matter only for a plan.
_TABLE = re.compile(r"(<!-- BEGIN (LESSONS|PARTS|PLAN):?(.*?)-->\n).*?(?=<!-- END \2 -->)", re.S)
_FRONT_MATTER = re.compile(r"---\n(.*?\n)---\n", re.S)


def with_tables(page: str, lessons: Sequence[Lesson]) -> str:
    """The page, with each table between BEGIN and END comments written again."""
    with_notes = [x for x in lessons if (x.folder / NOTES).is_file()]

    def filled(match: re.Match[str]) -> str:
        comment, kind, plan = match.groups()
        if kind == "PLAN":
            return comment + _plan_table(plan.strip(), with_notes)
        return comment + (
            _lessons_table(lessons) if kind == "LESSONS" else _parts_table(with_notes)
        )

    return _TABLE.sub(filled, page)


def weeks_of(lesson: Lesson) -> dict[str, int]:
    """The lesson's week in each plan, from lines like `Four weeks: 2` at the top of its notes."""
    top = _FRONT_MATTER.match((path := lesson.folder / NOTES).read_text("utf-8-sig"))
    try:
        return msgspec.yaml.decode(top[1], type=dict[str, int]) if top else {}
    except msgspec.DecodeError:
        raise Refusal(
            f"{path}: each line between the two --- must be like `Four weeks: 2`."
        ) from None


def _lessons_table(lessons: Sequence[Lesson]) -> str:
    names, rows = {lesson.name for lesson in lessons}, []
    for lesson in lessons:
        about, name = lesson.about, f"`{lesson.name}`"
        if (lesson.folder / NOTES).is_file():
            name = f"[{name}](solutions/{lesson.name}/{NOTES})"
        first = ", ".join(number_of(other) for other in about["requires"] if other in names)
        topics = about["topics"] or about["title"]
        rows.append([name, about["route"], about["minutes"] or "", first, topics])
    head = "| Lesson | Route | Minutes | Do first | The student builds |\n|---|---|--:|---|---|"
    return _table(head, rows)


def _parts_table(lessons: Sequence[Lesson]) -> str:
    rows = []
    for lesson in lessons:
        (first, second), deeper = _minutes(lesson), deeper_parts(lesson.written_cells)
        points = sum(cell.points or 0 for cell in main_path(lesson.written_cells))
        places = ("Going deeper" if id in deeper else "Main path" for id in lesson.question_ids)
        written = ", ".join(dict.fromkeys(places))
        rows.append(
            [_link(lesson), first, f"{points:g}", second, f"{sum(deeper.values()):g}", written]
        )
    head = (
        "| Lesson | Main path: minutes | Points | Going deeper: minutes | Points "
        "| Written question |\n|--:|--:|--:|--:|--:|---|"
    )
    return _table(head, rows)


def _plan_table(plan: str, lessons: Sequence[Lesson]) -> str:
    weeks = defaultdict(list)
    for lesson in lessons:
        if week := weeks_of(lesson).get(plan):
            weeks[week].append(lesson)
    rows = []
    for week, own in sorted(weeks.items()):
        main, deeper = map(sum, zip(*map(_minutes, own), strict=True))
        rows.append([week, ", ".join(map(_link, own)), main, main + deeper])
    return _table("| Week | Lessons | Minutes | With the deeper parts |\n|--:|---|--:|--:|", rows)


def _minutes(lesson: Lesson) -> tuple[int, int]:
    """Those of the main path, and those of the deeper part."""
    main = main_path(cells := lesson.written_cells)
    return Size.of(main).stated_minutes, Size.of(cells[len(main) :]).stated_minutes


def _link(lesson: Lesson) -> str:
    return f"[{number_of(lesson.name)}](../solutions/{lesson.name}/{NOTES})"


def _table(head: str, rows: Iterable[Sequence[object]]) -> str:
    return f"{head}\n" + "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)
