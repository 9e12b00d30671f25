"""Finds the object that counts as the answer to each exercise of a student's notebook."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bandit_utils.errors import AnswerError, CourseError, Unfinished
from bandit_utils.guards.crashes import CRASHED
from bandit_utils.notebook.cells import Cell
from bandit_utils.notebook.dependencies import Dependencies
from bandit_utils.notebook.examination import Examination, Outcome, Test
from bandit_utils.notebook.kernel import CellResult
from bandit_utils.notebook.outline import Exercise, Outline
from bandit_utils.notebook.runner import Runner, Spot
from bandit_utils.notebook.second_try import forgiving_steps, repaired
from bandit_utils.notebook.steps import SETUP, Code, Step, own_check, steps_for

MOST_CHECKS = 8  # Of one exercise, in one run. The name's value at the end is tried besides.


@dataclass(frozen=True)
class Finding:
    """The answer to one exercise, and how it fares in the visible tests.

    Attributes:
        steps: the run of the notebook that gives the answer.
        spot: where in that run. None if the name never has a value.
        is_later: whether an object that an earlier check received did worse.
        outcomes: one for each test cell.
        cells: the student's cells that it could depend on, by index, and mended where they were.
        troubles: those of them that met an error or were left out.
    """

    exercise: Exercise
    steps: Sequence[Step]
    spot: Spot | None
    is_later: bool
    outcomes: Sequence[Outcome]
    cells: Mapping[int, Cell]
    troubles: Mapping[Code, CellResult]

    @property
    def passes(self) -> bool:
        return self.spot is not None and not any(self.outcomes)

    @property
    def rank(self) -> tuple[bool, int, bool]:
        """Higher is better: any object before none, then more tests passed, then not a stub."""
        is_stub = any(isinstance(outcome, Unfinished) for outcome in self.outcomes)
        return self.spot is not None, self.outcomes.count(None), not is_stub

    @property
    def stub(self) -> str | None:
        """The function or method that still raises Unfinished, if no test passes and one does."""
        name = self.exercise.name
        versions = [cell for cell in self.cells.values() if cell.defines(name)]
        return versions[-1].stub(name) if versions and None not in self.outcomes else None

    @property
    def absence(self) -> CourseError:
        """Why the name has no value."""
        name = self.exercise.name
        if not self.troubles:
            return Unfinished(f"Not finished yet: no cell of the notebook defines {name}.")
        last = max(self.troubles, key=lambda step: (Cell(step.source).defines(name), step.cell))
        result = self.troubles[last]
        if result.is_left_out:
            return AnswerError(f"Cell {last.cell + 1} was left out. {result.detail}")
        if result.error == "syntax":
            return AnswerError(
                f"The cell that defines {name} has a syntax error.", result.detail, "SyntaxError"
            )
        return AnswerError(CRASHED, result.detail)


def find_answers(
    outline: Outline, cells: Sequence[Cell], runner: Runner, test: Test
) -> list[Finding]:
    """A finding for each exercise. `test` runs the visible checks.

    The notebook first runs as it stands, without the course's demonstrations. If an answer fails,
    and a second run could differ in a way that bears on it, the better of the two counts.
    """
    if not outline.exercises:  # A project has none, and its experiments may take minutes.
        return []

    def as_it_stands(i: int) -> list[str]:
        return [] if outline.is_demonstration(cells[i]) else [cells[i].source]

    steps = steps_for(outline, cells, as_it_stands)
    first = _Attempt(outline, cells, steps, runner, test).findings(outline.exercises)
    failing = [finding.exercise for finding in first if not finding.passes]
    if not failing:
        return first
    cells = repaired(cells, failing)
    if (forgiving := forgiving_steps(outline, cells, failing, runner.results)) == steps:
        return first
    findings = _Attempt(outline, cells, forgiving, runner, test).findings(failing)
    second = {finding.exercise.id: finding for finding in findings}
    return [max(second.get(f.exercise.id, f), f, key=lambda each: each.rank) for f in first]


class _Attempt:
    """One run of the notebook, in which each answer is tested until one passes."""

    def __init__(
        self,
        outline: Outline,
        cells: Sequence[Cell],
        steps: Sequence[Step],
        runner: Runner,
        test: Test,
    ) -> None:
        self._outline, self._cells, self._steps, self._runner = outline, cells, steps, runner
        self._examination = Examination(test)
        self._own_checks = {e.id: own_check(cells, e) or 0 for e in outline.exercises}
        self._wanted: dict[str, Exercise] = {}

    def findings(self, exercises: Sequence[Exercise]) -> list[Finding]:
        self._wanted = {exercise.id: exercise for exercise in exercises}
        self._runner.run(self._steps, self._visit)
        code = [step for step in self._steps if isinstance(step, Code) and step.cell != SETUP]
        dependencies = Dependencies(self._outline, [Cell(step.source) for step in code])
        return [
            self._finding(exercise, {code[i] for i in dependencies.of(exercise.name)})
            for exercise in exercises
        ]

    def _visit(self, kernel: Any, spot: Spot, answer: Any) -> bool:
        if spot.exercise in self._wanted and answer is not None and self._is_due(spot):
            self._examination.examine(kernel, spot, self._wanted[spot.exercise], answer)
        return all(map(self._has_passed, self._wanted))

    def _is_due(self, spot: Spot) -> bool:
        if spot in self._examination.outcomes:
            return True
        cell, tried = self._steps[spot.step].cell, len(list(self._tried(spot.exercise)))
        return (
            cell >= self._own_checks[spot.exercise]
            and (tried < MOST_CHECKS or cell == len(self._cells))
            and not self._has_passed(spot.exercise)
        )

    def _has_passed(self, exercise: str) -> bool:
        passes = [None] * len(self._wanted[exercise].tests)
        return any(outcomes == passes for _, outcomes in self._tried(exercise))

    def _tried(self, exercise: str) -> Iterator[tuple[Spot, list[Outcome]]]:
        """In order. What a cell offered before it was left out does not count."""
        for spot, outcomes in self._examination.outcomes.items():
            step = self._steps[spot.step]
            result = self._runner.results.get(step) if isinstance(step, Code) else None
            if spot.exercise == exercise and not (result and result.is_left_out):
                yield spot, outcomes

    def _finding(self, exercise: Exercise, relevant: set[Code]) -> Finding:
        nothing = self._described(exercise, relevant, None, [])
        found = [
            self._described(exercise, relevant, spot, outcomes)
            for spot, outcomes in self._tried(exercise.id)
            if len(outcomes) == len(exercise.tests)
        ]
        if not found:
            return replace(nothing, outcomes=[nothing.absence] * len(exercise.tests))
        best = max(found, key=lambda finding: finding.rank)
        return replace(best, is_later=best is not found[0])

    def _described(
        self, exercise: Exercise, relevant: set[Code], spot: Spot | None, outcomes: list[Outcome]
    ) -> Finding:
        """A cell below the check has no part in a pass, but may be why the answer fails."""
        steps = self._steps[: spot.step + 1] if spot and not any(outcomes) else self._steps
        ran = [step for step in steps if isinstance(step, Code) and step in relevant]
        results = {step: self._runner.results.get(step) for step in ran}
        troubles = {step: r for step, r in results.items() if r and (r.error or r.is_left_out)}
        cells = {step.cell: self._cells[step.cell] for step in ran}
        own = {i: cell for i, cell in cells.items() if not self._outline.is_unedited(cell)}
        return Finding(exercise, self._steps, spot, False, outcomes, own, troubles)
