"""A lesson with its answers and mark schemes, and without its hidden tests."""

import re
from collections.abc import Sequence

import nbformat
from nbformat import v4

from bandit_utils.notebook.installing import fetching_from
from grading.course import Lesson
from grading.edition.student_copy import KERNEL, cell_named
from grading.errors import Refusal

_DELIMITER = re.compile(r"^.*(?:BEGIN|END) (?:SOLUTION|MARK SCHEME).*\n?", re.MULTILINE)
_NOTICE = (
    "**These are the worked answers.** To mark your own written answer, compare it with the mark "
    "scheme below its question, and count only the points that you stated yourself."
)


def worked_copy(lesson: Lesson, repository: Sequence[str] = ()) -> str:
    cells = [v4.new_markdown_cell(_NOTICE, id="worked-answers")]
    for number, (cell, node) in enumerate(zip(lesson.cells, lesson.notebook.cells, strict=True)):
        source = _DELIMITER.sub("", fetching_from(cell.visible_source, repository)).strip("\n")
        if "hidden_check" in source:
            raise Refusal(f"{lesson.path}: {cell_named(source)} would show a hidden test.")
        if cell.is_question and cell.is_answer and cell.kind != "code":
            source = f"**Mark scheme**\n\n{source}"
        new = v4.new_code_cell if cell.kind == "code" else v4.new_markdown_cell
        pictures = {"attachments": node.attachments} if "attachments" in node else {}
        cells.append(new(source, id=cell.id or f"cell-{number}", **pictures))
    return nbformat.writes(v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})) + "\n"
