"""Runs single cells of a lesson in this process, so that tests can look at what they made."""

import ast
import copy
import io
from contextlib import chdir, redirect_stdout
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import matplotlib
import pytest
from matplotlib import pyplot

from bandit_utils.notebook.cells import read_cells
from bandit_utils.widgets import Live
from tests.corpus.answers import EVERY

matplotlib.use("agg")


def lesson_named(name):
    """A lecturer may delete a lesson. The tests that need it are then skipped."""
    for lesson in EVERY:
        if lesson.name == name:
            return lesson
    pytest.skip(f"solutions/ has no {name}.", allow_module_level=True)


def lesson_beside(test_file):
    """By the folder, so that the tests in a copy of a lesson are about the copy."""
    return lesson_named(Path(test_file).parent.name)


def is_definition(cell):
    """Whether this is a setup or an answer cell: all that a demonstration may rely on."""
    marks = cell.metadata.get("nbgrader", {})
    return cell.cell_type == "code" and (
        "setup" in cell.metadata.get("tags", []) or marks.get("solution", False)
    )


def run_cell(cells, cell_id, folder):
    """Run the definitions above a cell, then the cell, and return all their variables.

    `printed` is what the cell printed, and `value` is its last expression.
    """
    variables = {"__name__": "__main__"}
    index = [cell.id for cell in cells].index(cell_id)
    tree = ast.parse(cells[index].source)
    last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else ast.Constant(None)
    printed = io.StringIO()
    try:
        with chdir(folder), redirect_stdout(printed):
            for cell in filter(is_definition, cells[:index]):
                exec(cell.source, variables)
            exec(compile(tree, cell_id, "exec"), variables)
            expression = ast.fix_missing_locations(ast.Expression(last))
            value = eval(compile(expression, cell_id, "eval"), variables)
    finally:
        pyplot.close("all")
    return SimpleNamespace(**{**variables, "printed": printed.getvalue(), "value": value})


@cache
def solved(name, cell_id):
    """What a cell of the solution makes. Tests share it, so they must not change it."""
    lesson = lesson_named(name)
    return run_cell(lesson.notebook.cells, cell_id, lesson.folder)


def says(name, text):
    """Whether the lesson's prose has these words, which ties a test to the claim that it holds."""
    return any(text in cell.source for cell in lesson_named(name).notebook.cells)


def student_path(lesson):
    return lesson.folder.parents[1] / "notebooks" / lesson.name / lesson.path.name


def with_answers(lesson, answers):
    cells = copy.deepcopy(lesson.notebook.cells)
    for cell in cells:
        cell.source = answers.get(cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source)
    return cells


def said_without(lesson, cell_id, unfinished):
    """What a cell tells a student who has solved all but one exercise. It must show no error."""
    stubs = {cell.grade_id: cell.source for cell in read_cells(student_path(lesson))}
    cells = with_answers(lesson, {unfinished: stubs[unfinished]})
    ran = run_cell(cells, cell_id, student_path(lesson).parent)
    assert getattr(ran.value, "error", None) is None
    return ran.value.message.value if isinstance(ran.value, Live) else ran.printed
