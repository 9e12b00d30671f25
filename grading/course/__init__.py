"""The lessons of a checkout, and the exercises in each."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import nbformat

from bandit_utils.checks.visible import ORACLES
from bandit_utils.notebook.catalog import TEXT_STUB, lesson_called, lesson_notebooks
from bandit_utils.notebook.cells import Cell, cells_of
from bandit_utils.notebook.dependencies import names_in
from bandit_utils.notebook.outline import Exercise, Outline
from grading.course.about import about
from grading.course.adapting import adapt
from grading.errors import Refusal

DATA = Path("bandit_utils", "data")
ALL_PROJECTS = "projects"


@dataclass(frozen=True)
class Lesson:
    """A folder of `solutions/`."""

    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def path(self) -> Path:
        return self.folder / f"{self.name}.ipynb"

    @property
    def course(self) -> Path:
        return self.folder.parents[1]

    @cached_property
    def _as_written(self) -> nbformat.NotebookNode:
        try:
            return nbformat.read(self.path, as_version=4)
        except (ValueError, nbformat.ValidationError) as error:
            raise Refusal(f"{self.path} is not a notebook, or is damaged: {error!s:.200}") from None

    @cached_property
    def written_cells(self) -> list[Cell]:
        """The cells as the author wrote them, before `adapt`."""
        return cells_of(self._as_written)

    @cached_property
    def notebook(self) -> nbformat.NotebookNode:
        """The master notebook, with course.toml applied. Copy it before changing it."""
        notebook = copy.deepcopy(self._as_written)
        adapt(notebook, self.folder.resolve())
        return notebook

    @cached_property
    def about(self) -> dict[str, Any]:
        return about(self._as_written, self.folder)

    @property
    def is_project(self) -> bool:
        return self.about["project"]

    @property
    def own_records(self) -> Path:
        return self.course / DATA / ORACLES.name / self.name

    @property
    def records(self) -> Path:
        """The checkout's visible oracles, which may be newer than the installed package's."""
        return self.own_records if self.own_records.is_dir() else ORACLES / self.name

    @cached_property
    def cells(self) -> list[Cell]:
        return cells_of(self.notebook)

    @cached_property
    def outline(self) -> Outline:
        return Outline.of(self.cells)

    @cached_property
    def exercises(self) -> tuple[Exercise, ...]:
        """Those with a `check`, and each plain test cell, in the order of the notebook."""
        every = [*self.outline.exercises, *self.outline.asserts]
        return tuple(sorted(every, key=lambda exercise: self.cells.index(exercise.tests[0])))

    @cached_property
    def points(self) -> dict[str, float]:
        """What each test cell and written question is worth."""
        return {str(cell.grade_id): cell.points for cell in self.cells if cell.points is not None}

    @cached_property
    def question_ids(self) -> list[str]:
        return [str(cell.grade_id) for cell in self.cells if cell.is_question]

    @property
    def part_ids(self) -> list[str]:
        return [*(exercise.id for exercise in self.exercises), *self.question_ids]

    def answered_in(self, cells: Sequence[Cell]) -> int:
        """How many exercises and questions have something other than the stub."""
        blank = [
            c
            for c in cells
            if c.source.strip() == TEXT_STUB
            or (c.grade_id in self.question_ids and (c.has_stub or not c.source.strip()))
        ]
        questions = sum(cell.is_question and cell.is_answer for cell in self.cells)
        return self.outline.answered_in(cells) + max(0, questions - len(blank))

    def missing_from(self, cells: Sequence[Cell]) -> list[str]:
        """The parts of which a notebook has no trace, as one of an older revision would."""
        checked = {call.exercise for cell in cells for call in cell.check_calls}
        unchecked = (exercise for exercise in self.outline.exercises if exercise.id not in checked)
        traces = {trace for cell in cells for trace in (cell.grade_id, cell.source.strip())}
        missing = [e.id for e in unchecked if not any(cell.defines(e.name) for cell in cells)]
        for test in (exercise.tests[0] for exercise in self.outline.asserts):
            answers = (c for c in self.cells[: self.cells.index(test)] if c.is_answer)
            names = names_in(test).read & {x for c in answers for x in names_in(c).assigned}
            if test.grade_id not in traces and not any(c.defines(x) for c in cells for x in names):
                missing.append(str(test.grade_id))
        return missing + [
            str(answer.grade_id)
            for question, answer in pairwise(self.cells)
            if answer.grade_id in self.question_ids
            and traces.isdisjoint([answer.grade_id, question.source.strip()])
        ]


def lessons(course: Path) -> list[Lesson]:
    """The lessons of the checkout at `course`, in order."""
    paths = lesson_notebooks(course.resolve() / "solutions").values()
    return [Lesson(path.parent) for path in paths]


def lessons_by_name(course: Path) -> dict[str, Lesson]:
    return {lesson.name: lesson for lesson in lessons(course)}


def checkout_lessons(course: Path) -> dict[str, Lesson]:
    """As `lessons_by_name`, for a command that can do nothing without a lesson."""
    if known := lessons_by_name(course):
        return known
    raise Refusal(f"{course.resolve()} is not a checkout of the course: solutions/ has no lesson.")


def lessons_called(
    words: Iterable[str], known: Mapping[str, Lesson], deleted: Sequence[str] = ()
) -> list[str]:
    """The lessons that a command's options name. The word "projects" names every project."""
    names = []
    for word in words:
        projects = [x for x in known if word == ALL_PROJECTS and known[x].is_project]
        names += projects or [_only_lesson_called(word, sorted({*known, *deleted}))]
    return list(dict.fromkeys(names))


def _only_lesson_called(word: str, lessons: Sequence[str]) -> str:
    """Two lessons may have the same number. Then the number is refused."""
    first, last = lesson_called(word, lessons), lesson_called(word, lessons[::-1])
    if first != last:
        raise Refusal(f"The lesson {word!r} may be {first} or {last}. Give its whole name.")
    return first


def secrets_in(course: Path) -> list[Path]:
    """Where a checkout has answers."""
    folders = [course.resolve() / name for name in ("solutions", "tests", ".git", "demo")]
    return [
        *folders,
        *(path for lesson in lessons(course) for path in (lesson.folder, lesson.path)),
    ]
