"""Which cells of a student's notebook run, and where each answer is looked at."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from bandit_utils.notebook.cells import Cell
from bandit_utils.notebook.outline import Exercise, Outline

SETUP = -1  # The place of the course's own setup, above the student's first cell.


@dataclass(frozen=True)
class Code:
    """Runs the cell at index `cell`, or a part of it."""

    cell: int
    source: str


@dataclass(frozen=True)
class Look:
    """Hands the value of the exercise's name to its check, below the cell at index `cell`."""

    cell: int
    exercise: Exercise


Step = Code | Look


def own_check(cells: Sequence[Cell], exercise: Exercise) -> int | None:
    """Where the exercise's first check stands, going by ids. If it has none, its answer."""
    originals = list(exercise.tests[:1])
    if not any(call.exercise == exercise.id for cell in cells for call in cell.check_calls):
        originals.append(Cell("", id=exercise.id, grade_id=exercise.id))
    for original, label in product(originals, ("id", "grade_id")):
        for i, cell in enumerate(cells):
            if getattr(cell, label) and getattr(cell, label) == getattr(original, label):
                return i
    return None


def steps_for(
    outline: Outline,
    cells: Sequence[Cell],
    pieces: Callable[[int], Iterable[str]],
    again: Sequence[Code] = (),
) -> list[Step]:
    """The notebook from the top, running `pieces(i)` for cell `i`, and then `again`.

    The course's setup runs first, in case the student's own is lost, moved or broken.
    """
    places = [(own_check(cells, exercise), exercise) for exercise in outline.exercises]
    steps: list[Step] = [Code(SETUP, cell.source) for cell in outline.setup]
    for i, cell in enumerate(cells):
        if exercise := outline.checked_by(cell):
            steps.append(Look(i, exercise))
        elif cell.kind == "code" and cell.source.strip():
            steps += [Code(i, source) for source in pieces(i)]
        steps += [Look(i, exercise) for place, exercise in places if place == i]
    last_looks = [Look(len(cells), exercise) for exercise in outline.exercises]
    return list(_without_repeats([*steps, *last_looks, *again, *last_looks], places))


def _without_repeats(
    steps: Sequence[Step], places: Sequence[tuple[int | None, Exercise]]
) -> Iterator[Step]:
    """A look is of no use above the exercise's own check, or if nothing has run since the last."""
    first = {exercise.id: place or 0 for place, exercise in places}
    seen: set[str] = set()
    for step in steps:
        if isinstance(step, Code):
            seen.clear()
            yield step
        elif step.cell >= first[step.exercise.id] and step.exercise.id not in seen:
            seen.add(step.exercise.id)
            yield step
