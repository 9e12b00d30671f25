"""What a person is shown of a code answer, and the notes on how it was found."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from bandit_utils.notebook.answers import Finding
from bandit_utils.notebook.cells import Cell
from bandit_utils.notebook.kernel import CellResult
from bandit_utils.notebook.side_files import used_files
from bandit_utils.notebook.steps import Code
from grading.intake.hand_in import HandIn

_MOST_LISTED = 3


def shown_code(finding: Finding, work: HandIn) -> str:
    """The student's modules and cells that the answer could depend on."""
    cells = list(finding.cells.values())
    sizes = {name: len(data) for name, data in work.files.items() if name.endswith(".py")}
    modules = used_files(cells, sizes, work.files.__getitem__)
    texts = [f"# {name}\n{data.decode(errors='replace')}" for name, data in modules.items()]
    return "\n\n".join([*texts, *(cell.source for cell in cells)])


def notes_on_cells(master: Sequence[Cell], cells: Sequence[Cell]) -> list[str]:
    known = {cell.grade_id for cell in master}
    counts = Counter(cell.grade_id for cell in cells if cell.grade_id)
    if not counts:
        return ["the cells have lost their metadata, so answers were found by their content"]
    groups = {
        "duplicated cells, counted once": [id for id, n in counts.items() if n > 1],
        "cells of another release, not graded as such": [id for id in counts if id not in known],
    }
    return [f"{what}: {', '.join(ids):.200}" for what, ids in groups.items() if ids]


def notes_on_run(results: Mapping[Code, CellResult]) -> list[str]:
    left_out = {step.cell: result.detail for step, result in results.items() if result.is_left_out}
    notes = [f"cell {i + 1} was left out: {why}" for i, why in left_out.items()]
    more = [f"{len(notes) - _MOST_LISTED} more cells were left out"] * (len(notes) > _MOST_LISTED)
    return notes[:_MOST_LISTED] + more


def notes_on_answer(finding: Finding, cells: Sequence[Cell]) -> Iterator[str]:
    id, name = finding.exercise.id, finding.exercise.name
    if finding.spot is None and not finding.troubles:
        yield f"{id}: no cell defines {name}"
    if any(cell != cells[i] for i, cell in finding.cells.items()):
        yield f"{id}: the answer's cell was split or turned into text, and was mended"
    versions = sum(cell.defines(name) for cell in cells)
    if finding.spot and (versions > 1 or finding.is_later):
        place = finding.steps[finding.spot.step].cell
        where = "the end" if place == len(cells) else f"cell {place + 1}"
        why = "it fails its own check" if finding.is_later else f"{versions} cells define {name}"
        yield f"{id}: {why}; its value at {where} was graded"
