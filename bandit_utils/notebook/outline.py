"""The parts of a lesson that matter for running it: setup, demonstrations and checks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from bandit_utils.notebook.cells import Cell
from bandit_utils.notebook.revisions import key_of, released_keys


@dataclass(frozen=True)
class Exercise:
    """An exercise's id, the name that its answer has, and the cells that check it."""

    id: str
    name: str
    tests: tuple[Cell, ...] = ()

    @property
    def test_ids(self) -> list[str]:
        return [str(test.grade_id) for test in self.tests]

    @property
    def points(self) -> float:
        return sum(test.points or 0 for test in self.tests)


@dataclass(frozen=True)
class Outline:
    """`exercises` have a `check`. Each plain test cell is one of `asserts`, under its own id."""

    setup: tuple[Cell, ...] = ()
    demonstrations: tuple[Cell, ...] = ()
    exercises: tuple[Exercise, ...] = ()
    asserts: tuple[Exercise, ...] = ()
    plain_answers: tuple[Cell, ...] = ()

    @classmethod
    def of(cls, lesson: Sequence[Cell]) -> Self:
        """The outline of a solution or of a student copy, which are the same in these parts."""
        code = [cell for cell in lesson if cell.kind == "code"]
        tests: dict[tuple[str, str], list[Cell]] = {}
        for cell in code:
            if cell.grade_id and (calls := cell.check_calls):
                tests.setdefault((calls[0].exercise, calls[0].name), []).append(cell)
        plain = [cell for cell in code if cell.is_test and not cell.check_calls]
        answers = [cell for cell in code if cell.is_answer and not cell.is_question]
        return cls(
            tuple(cell for cell in code if cell.is_setup),
            tuple(cell for cell in code if not cell.is_setup and not cell.grade_id),
            tuple(Exercise(id, name, tuple(cells)) for (id, name), cells in tests.items()),
            tuple(Exercise(str(cell.grade_id), str(cell.grade_id), (cell,)) for cell in plain),
            tuple(cell for cell in answers if not any(cell.defines(name) for _, name in tests)),
        )

    def answered_in(self, cells: Sequence[Cell]) -> int:
        """How many exercises have something other than the stub in a student's notebook."""
        checked = sum(any(cell.finishes(e.name) for cell in cells) for e in self.exercises)
        done = [cell for cell in cells if cell.source.strip() and not cell.has_stub]
        labels = {label for cell in done for label in (cell.id, cell.grade_id) if label}
        return checked + sum(bool({cell.id, cell.grade_id} & labels) for cell in self.plain_answers)

    def is_unedited(self, cell: Cell) -> bool:
        """Whether a student's cell is the course's own setup or demonstration."""
        return _key(cell) in self._setup or self.is_demonstration(cell)

    def is_demonstration(self, cell: Cell) -> bool:
        """Whether a student's cell is a demonstration or a widget, unedited."""
        is_old = key_of(cell.source) in released_keys("demonstrations")
        return is_old or _key(cell) in self._demonstrations

    def checked_by(self, cell: Cell) -> Exercise | None:
        """The exercise, if a student's cell is one of its checks or a copy of one, unedited."""
        return self._checks.get(_key(cell))

    @cached_property
    def _setup(self) -> set[str]:
        return set(map(_key, self.setup))

    @cached_property
    def _demonstrations(self) -> set[str]:
        return set(map(_key, self.demonstrations))

    @cached_property
    def _checks(self) -> dict[str, Exercise]:
        return {_key(test): exercise for exercise in self.exercises for test in exercise.tests}


def _key(cell: Cell) -> str:
    return key_of(cell.visible_source)
