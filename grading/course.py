"""The lessons of a checkout, and the exercises in each."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import nbformat

from bandit_utils.notebook.catalog import lesson_notebooks
from bandit_utils.notebook.cells import Cell, cells_of
from bandit_utils.notebook.outline import Exercise, Outline


@dataclass(frozen=True)
class Lesson:
    """A folder of `solutions/`."""

    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def path(self) -> Path:
        return self.folder / f"{self.name}.ipynb"

    @cached_property
    def notebook(self) -> nbformat.NotebookNode:
        """The master notebook. Copy it before changing it."""
        return nbformat.read(self.path, as_version=4)

    @cached_property
    def cells(self) -> list[Cell]:
        return cells_of(self.notebook)

    @cached_property
    def outline(self) -> Outline:
        return Outline.of(self.cells)

    @cached_property
    def exercises(self) -> tuple[Exercise, ...]:
        """Each test cell says in its `check` call which exercise it belongs to."""
        for cell in self.cells:
            if cell.kind == "code" and cell.points is not None and not cell.check_calls:
                raise ValueError(f"The test cell {cell.grade_id} of {self.name} has no check.")
        return self.outline.exercises


def lessons(course: Path) -> list[Lesson]:
    """The lessons of the checkout at `course`, in order."""
    paths = lesson_notebooks(course.resolve() / "solutions").values()
    return [Lesson(path.parent) for path in paths]
