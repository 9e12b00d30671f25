"""Lays course.toml over a master notebook, so that neither has to be edited for the other."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path

from nbformat import NotebookNode, from_dict

from bandit_utils.notebook.catalog import METADATA_KEY
from bandit_utils.notebook.cells import cells_of
from bandit_utils.notebook.installing import install_cell
from bandit_utils.notebook.outline import Outline
from bandit_utils.notebook.parts import deeper_parts, main_path
from bandit_utils.notebook.revisions import key_of
from grading.course.about import about
from grading.course.rules import read_rules, unknown_key
from grading.course.short_form import expand_checks
from grading.errors import Refusal

# As in the line "*Easy, 5 minutes, 2 points.*", which speaks of all that is graded before the next.
STATED = re.compile(r"^(\*[^*\n]*?)(\d+(?:\.\d+)? points?(?: each)?)(?=[^*\n]*\*$)", re.MULTILINE)


def adapt(notebook: NotebookNode, folder: Path) -> None:
    """Give the notebook of the lesson in `folder` its points, its date and its first cell."""
    course, lesson = folder.parents[1], folder.name
    _give_ids(notebook)
    expand_checks(notebook)
    rules, cells = read_rules(course), cells_of(notebook)
    if lesson in rules.weights and about(notebook, folder)["project"]:
        raise Refusal(
            f"{course / 'course.toml'}: {lesson} is a project, so it has no weight of its own. "
            "Set project_weight at the top of the file, for whichever project a student chooses."
        )
    outline = Outline.of(cells)
    parts = {exercise.id: exercise.test_ids for exercise in (*outline.exercises, *outline.asserts)}
    parts |= {str(cell.grade_id): [str(cell.grade_id)] for cell in cells if cell.is_question}
    wanted = rules.points.get(lesson, {})
    for id in sorted(wanted.keys() - parts.keys()):
        what = f"exercise or question {id} in lessons.{lesson}"
        raise Refusal(f"{course / 'course.toml'}: {unknown_key(what, id, parts)}")
    deeper = deeper_parts(cells)
    if lesson in rules.main_only:
        wanted = {**dict.fromkeys(deeper, 0), **wanted}
    points = {str(cell.grade_id): cell.points for cell in cells if cell.points is not None}
    for id, worth in wanted.items():
        points |= _shared(worth, {cell: points[cell] for cell in parts[id]})
    totals = {id: sum(points[cell] for cell in own) for id, own in parts.items()}
    part_of = {cell: id for id, own in parts.items() for cell in own}
    below: list[str] = []
    for node, cell in reversed(list(zip(notebook.cells, cells, strict=True))):
        if (id := part_of.get(cell.grade_id or "", "")) in wanted:
            node.metadata.nbgrader.points = points[str(cell.grade_id)]
        below = [id, *below] if id and id not in below else below
        if cell.kind == "markdown" and not cell.grade_id and STATED.search(cell.source):
            if wanted.keys() & below:
                words = _in_words([totals[id] for id in below])
                node.source = STATED.sub(rf"\g<1>{words}", node.source)
            below = []
    if deeper:
        notebook.cells[len(main_path(cells))].source += f"\n\n{_what_counts(totals, deeper)}"

    due = rules.due.get(lesson)
    facts = {"course": rules.title, "staff": list(rules.staff)}
    facts["due"] = (
        f"{due:%a} {due.day} {due:%B %Y, %H:%M} (UTC{due.isoformat()[-6:]})" if due else ""
    )
    stated = {key: x for key, x in facts.items() if x}
    notebook.metadata[METADATA_KEY] = about(notebook, folder) | stated
    if due and cells[0].kind == "markdown":
        notebook.cells[0].source += f"\n\n**Due:** {facts['due']}. {rules.late.in_words()}".rstrip()
    if code := [index for index, cell in enumerate(cells) if cell.kind == "code"]:
        notebook.cells.insert(code[0], from_dict(install_cell(lesson)))


def _give_ids(notebook: NotebookNode) -> None:
    """Cells of the older formats have no ids. These stay the same until the cell is edited."""
    notebook.nbformat_minor = max(5, notebook.nbformat_minor)
    seen: Counter[str] = Counter()
    for node, cell in zip(notebook.cells, cells_of(notebook), strict=True):
        seen[key := key_of(cell.grade_id or cell.source)] += 1
        node.setdefault("id", f"{key}-{seen[key]}")


def _what_counts(totals: Mapping[str, float], deeper: Collection[str]) -> str:
    if not any(totals[id] for id in deeper):
        return "**Everything below is optional.** Its exercises have checks, but carry no points."
    return "**The exercises below count towards your grade.** Each one says what it is worth."


def _shared(worth: float, points: Mapping[str, float]) -> dict[str, float]:
    """In proportion, and so that the rounded shares still add up."""
    weights = points if any(points.values()) else dict.fromkeys(points, 1)
    shares = {cell: round(worth * x / sum(weights.values()), 4) for cell, x in weights.items()}
    largest = max(shares, key=lambda cell: shares[cell])
    shares[largest] = round(shares[largest] + worth - sum(shares.values()), 4)
    return shares


def _in_words(totals: list[float]) -> str:
    if not any(totals):
        return "optional, with no points"
    numbers = [f"{round(total, 4):g}" for total in totals]
    if len(set(numbers)) > 1:
        return f"{', '.join(numbers[:-1])} and {numbers[-1]} points"
    return f"{numbers[0]} point{'s' * (numbers[0] != '1')}{' each' * (len(numbers) > 1)}"
