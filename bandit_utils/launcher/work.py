"""Finds the student's notebook for each lesson, wherever they have put it."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bandit_utils.errors import BadArgument
from bandit_utils.launcher.copying import BACKUPS
from bandit_utils.notebook.catalog import TEXT_STUB, StudentCopy, is_untouched, lesson_of
from bandit_utils.notebook.cells import Cell, read_cells


@dataclass(frozen=True)
class Work:
    """A notebook in which the student has begun `lesson`."""

    lesson: StudentCopy
    path: Path
    cells: Sequence[Cell]

    @property
    def answered_questions(self) -> set[str]:
        """The written questions that have an answer, in their cell or in one added to it."""
        lesson = self.lesson.cells
        places = {label: i for i, cell in enumerate(lesson) for label in (cell.id, cell.grade_id)}
        answered, near = set(), -1
        for cell in self.cells:
            place = places.get(cell.grade_id or cell.id or "")
            near = near if place is None else place
            is_text = cell.kind != "code" or place is not None
            if is_text and cell.source.strip() not in ("", TEXT_STUB) and not cell.has_stub:
                answered |= {near} if place is not None else {near, near + 1}
        return {question for question in self.lesson.questions if places[question] in answered}

    @property
    def answers(self) -> int:
        """How many exercises and questions have an answer, right or wrong."""
        return len(self.answered_questions) + self.lesson.outline.answered_in(self.cells)


def find_work(
    lessons: Sequence[StudentCopy], folder: Path
) -> tuple[dict[str, list[Work]], list[Path]]:
    """Each begun lesson's notebooks, and the notebooks that cannot be read.

    The first for a lesson is the one in its own place. If that has no answer, it is the one with
    the most answers, or else the one saved last.
    """
    found, unreadable = defaultdict(list), []
    for path in _notebooks(folder):
        try:
            cells = read_cells(path)
        except BadArgument:
            unreadable.append(path)
            continue
        if not is_untouched(path) and (lesson := lesson_of(cells, lessons)):
            found[lesson.name].append(Work(lesson, path, cells))
    for copies in found.values():
        copies.sort(key=lambda work: (work.answers, work.path.stat().st_mtime), reverse=True)
        copies.sort(key=lambda work: not (work.answers and work.path == folder / work.lesson.place))
    return dict(found), unreadable


def _notebooks(folder: Path) -> Iterator[Path]:
    for parent, children, files in os.walk(folder):
        children[:] = sorted(name for name in children if name[0] != "." and name != BACKUPS)
        names = sorted(name for name in files if name.endswith(".ipynb") and name[0] != ".")
        yield from (Path(parent, name) for name in names)
