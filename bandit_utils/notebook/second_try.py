"""How a notebook is run a second time, if an answer fails when the notebook runs from the top.

The student may have run the cells in another order, or have made a slip while editing them.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from bandit_utils.notebook.cells import Cell
from bandit_utils.notebook.dependencies import Dependencies
from bandit_utils.notebook.kernel import CellResult
from bandit_utils.notebook.outline import Exercise, Outline
from bandit_utils.notebook.steps import Code, Step, steps_for

_LONGEST_SPLIT_CELL = 20_000  # In characters. Each join parses the whole cell again.


def forgiving_steps(
    outline: Outline,
    cells: Sequence[Cell],
    failing: Sequence[Exercise],
    first_try: Mapping[Code, CellResult],
) -> list[Step]:
    """The steps that come closest to what the student may have done by hand."""
    dependencies = Dependencies(outline, cells)
    relevant = set().union(*(dependencies.of(exercise.name) for exercise in failing))
    steps = [Code(i, cells[i].source) for i in sorted(relevant)]
    results = {step.cell: first_try[step] for step in steps if step in first_try}
    stubs = {i for exercise in failing for i in _stubs_below_an_answer(cells, exercise.name)}

    def pieces(i: int) -> list[str]:
        cell, result = cells[i], results.get(i)
        if i not in relevant:
            return [] if outline.is_demonstration(cell) else [cell.source]
        if i in stubs:
            return []
        if result and (result.is_left_out or result.error in ("input", "forbidden", "system")):
            return _statements_of(cell)
        return [cell.source]

    too_early = [Code(i, cells[i].source) for i, r in results.items() if r.error == "name"]
    return steps_for(outline, cells, pieces, again=too_early)


def _stubs_below_an_answer(cells: Sequence[Cell], name: str) -> Iterator[int]:
    first = next((i for i, cell in enumerate(cells) if cell.finishes(name)), len(cells))
    return (i for i in range(first, len(cells)) if cells[i].stub(name))


def _statements_of(cell: Cell) -> list[str]:
    """The cell cut before each line that begins a top-level statement."""
    lines = cell.source.split("\n")
    starts = [
        min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
        for node in cell.statements
        if node.col_offset == 0
    ]
    if len(starts) < 2:
        return [cell.source]
    return ["\n".join(lines[a:b]) for a, b in pairwise([*starts, len(lines)])]


def repaired(cells: Sequence[Cell], exercises: Sequence[Exercise]) -> list[Cell]:
    """Undo two slips: an answer that was turned into text, and a block split into two cells.

    The cells keep their places. One that is joined to the cell above it is left empty.
    """
    missing = [e for e in exercises if not any(cell.defines(e.name) for cell in cells)]
    result: list[Cell] = []
    last, was_text = 0, False  # The latest cell that is not empty, and whether it had been text.
    for cell in cells:
        code = replace(cell, kind="code")
        is_answer = any(code.defines(exercise.name) for exercise in exercises)
        joined = result and not is_answer and _joined(result[last], code if was_text else cell)
        if joined:
            result[last] = joined
            result.append(replace(cell, source=""))
            continue
        was_text = cell.kind != "code" and any(
            code.defines(e.name)
            and (e.id in (cell.grade_id, cell.id) or (e in missing and code.statements))
            for e in exercises
        )
        last = len(result)
        result.append(code if was_text else cell)
    return result


def _joined(first: Cell, second: Cell) -> Cell | None:
    """The two cells as one, if the second goes on with a definition that the first begins."""
    is_indented = second.source.lstrip("\n")[:1].isspace()
    if not (first.kind == second.kind == "code" and is_indented):
        return None
    if len(first.source) > _LONGEST_SPLIT_CELL:
        return None
    joined = replace(first, source=f"{first.source}\n{second.source}")
    if not first.statements:
        return joined
    # A scratch cell may be indented by accident, and must not end up in the body of a class.
    match joined.statements:
        case [*_, ast.FunctionDef() | ast.ClassDef(body=[*_, ast.FunctionDef()])]:
            return joined
    return None
