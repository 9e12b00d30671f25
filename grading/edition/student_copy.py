"""Turns a lesson of solutions/ into its student copy. nbgrader takes out the answers."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from bandit_utils.notebook.catalog import METADATA_KEY, version_of
from bandit_utils.notebook.cells import cells_of
from bandit_utils.notebook.installing import fetching_from
from bandit_utils.notebook.revisions import keys_of
from grading.course.adapting import adapt
from grading.errors import Refusal

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
# Metadata is kept by name, since editors store outputs and widget state there too.
_CELL_METADATA = {"deletable", "editable", "jupyter", "nbgrader", "tags"}
_ABOUT = ("title", "minutes", "requires")
_IF_GIVEN = ("course", "staff", "due", "route", "opens_route", "data", "project")
# nbgrader passes over a misspelt delimiter, and so would release what it was meant to hide.
_LEFTOVER = re.compile(
    r"hidden_check|\b(from|import) grading\b|(?i:\b(begin|end) +(solution|hidden|mark +scheme))"
    r"|BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)"
)


def without_answers(notebook: NotebookNode) -> NotebookNode:
    from grading.edition.nbgrader_steps import run_steps  # nbgrader takes a second to import.

    return run_steps(notebook)


def student_copy(
    solution: Path,
    repository: Sequence[str] = (),
    clear: Callable[[NotebookNode], NotebookNode] = without_answers,
) -> str:
    """The text of the notebook that students get. It follows from the solution and course.toml.

    `clear` does not get the prose, so a remembered result stays valid when the prose is edited.
    """
    try:
        notebook = nbformat.read(solution, as_version=4)
        adapt(notebook, solution.parent.resolve())
        cells = notebook.cells
        notebook.cells = [cell for cell in cells if not is_prose(cell)]
        cleared = iter(clear(notebook).cells)
        notebook.cells = [cell if is_prose(cell) else next(cleared) for cell in cells]
        prepare_for_students(notebook, solution.stem, repository)
    except (RuntimeError, ValueError, nbformat.ValidationError) as error:
        raise Refusal(f"{solution}: {error}") from error
    return nbformat.writes(notebook) + "\n"


def cell_named(source: str) -> str:
    """A cell in a message to its author. JupyterLab shows no numbers to find a cell by."""
    first, *_ = source.strip().split("\n")
    return f"the cell that begins with `{first:.50}`"


def is_prose(cell: NotebookNode) -> bool:
    """Whether this is Markdown that nbgrader has nothing to do with."""
    return cell.cell_type == "markdown" and "nbgrader" not in cell.metadata


def prepare_for_students(notebook: NotebookNode, name: str, repository: Sequence[str] = ()) -> None:
    """The last step: drops what an editor left behind, and lets Run All go on after an error."""
    for cell in notebook.cells:
        if re.search(r"^#+ *(HASHED )?AUTOTEST", cell.source, re.MULTILINE):
            raise RuntimeError(f"{cell_named(cell.source)} has an AUTOTEST. Write it as an assert.")
        if leftover := _LEFTOVER.search(cell.source):
            raise RuntimeError(
                f"{cell_named(cell.source)} would show `{leftover[0]}` to students. "
                "Check its delimiters."
            )
        cell.source = fetching_from(cell.source, repository)
        cell.metadata = {key: cell.metadata[key] for key in _CELL_METADATA & set(cell.metadata)}
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "code" and not {"setup", "raises-exception"} & set(tags):
            cell.metadata["tags"] = [*tags, "raises-exception"]
    about = notebook.metadata[METADATA_KEY]
    notebook.metadata = {
        METADATA_KEY: {
            **{key: about[key] for key in _ABOUT},
            **{key: about[key] for key in _IF_GIVEN if about.get(key)},
            "lesson": name,
            "version": version_of(cells_of(notebook)),
            "cells": keys_of(cell.source for cell in notebook.cells),
        },
        "kernelspec": KERNEL,
        "language_info": {"name": "python"},
    }
