"""The steps with which nbgrader takes answers, hidden tests and mark schemes out of a lesson."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader import preprocessors
from nbgrader.converters import GenerateAssignment
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import is_solution
from traitlets.config import Config

from bandit_utils.notebook.catalog import TEXT_STUB
from bandit_utils.notebook.cells import cells_of
from bandit_utils.notebook.dependencies import names_in
from grading.course.adapting import adapt
from grading.edition.student_copy import cell_named, prepare_for_students

CODE_STUB = "# YOUR CODE HERE\nraise Unfinished()"
_PLAIN_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
_MISSPELT = re.compile(r"^ *#+ *begin[ _]*solution", re.IGNORECASE | re.MULTILINE)


class ClearSolutions(preprocessors.ClearSolutions):
    """A notebook that does not import `Unfinished` gets nbgrader's own stub."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        is_ours = any("Unfinished" in names_in(cell).imported for cell in cells_of(nb))
        self.code_stub = {"python": CODE_STUB if is_ours else _PLAIN_STUB}
        self.text_stub = TEXT_STUB
        for cell in filter(is_solution, nb.cells):
            cell.pop("attachments", None)
        return super().preprocess(nb, resources)

    def preprocess_cell(self, cell: Any, resources: Any, cell_index: int) -> tuple[Any, Any]:
        # Without a marker, nbgrader clears the whole cell, with the line that names the answer.
        if _MISSPELT.search(cell.source) and self.begin_solution_delimeter not in cell.source:
            raise RuntimeError("write its markers as `### BEGIN SOLUTION` and `### END SOLUTION`")
        return super().preprocess_cell(cell, resources, cell_index)


class CheckCellMetadata(preprocessors.CheckCellMetadata):
    """nbgrader's own error leaves out the cause, such as an id that two cells have."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        MetadataValidator().validate_nb(nb)
        return nb, resources


_OURS = {
    preprocessors.ClearSolutions: ClearSolutions,
    preprocessors.CheckCellMetadata: CheckCellMetadata,
}
# Grading enters lessons in its own gradebook, and the course uses no test templates.
_STEPS = [
    _OURS.get(step, step)
    for step in GenerateAssignment.preprocessors.default()
    if step not in (preprocessors.SaveCells, preprocessors.InstantiateTests)
]


def run_steps(notebook: NotebookNode, config: Config | None = None) -> NotebookNode:
    for kind in _STEPS:
        step: Any = kind(config=config or Config())
        step.preprocess_cell = partial(_naming_the_cell, step.preprocess_cell)
        notebook, _ = step.preprocess(notebook, {})
    return notebook


def _naming_the_cell(process: Callable[..., Any], cell: NotebookNode, *arguments: Any) -> Any:
    name = cell_named(cell.source)
    try:
        return process(cell, *arguments)
    except RuntimeError as error:
        raise RuntimeError(f"{name}: {error}") from error


class MakeStudentCopy(preprocessors.NbGraderPreprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        adapt(nb, Path(resources["metadata"]["path"]).resolve())
        prepare_for_students(nb := run_steps(nb, self.config), resources["nbgrader"]["assignment"])
        return nb, resources


def configure_release(config: Config) -> None:
    """Make `nbgrader generate_assignment` write the same copy as `make notebooks`."""
    config.CourseDirectory.source_directory = "solutions"
    config.CourseDirectory.release_directory = "notebooks"
    # nbgrader releases every file beside a notebook that `ignore` does not match; `include` has no
    # say there. These patterns match each name that does not end in "ynb".
    config.CourseDirectory.ignore = [".*", "*[!b]", "*[!n]b", "*[!y]nb"]
    config.GenerateAssignment.preprocessors = [MakeStudentCopy]
    config.GenerateAssignment.no_database = True
