"""Runs a saved notebook on the student's own computer, as the grader would.

>>> import tempfile
>>> from nbformat import v4, write
>>> notebook = v4.new_notebook(cells=[v4.new_code_cell("def double(x): return 2 * x")])
>>> with tempfile.TemporaryDirectory() as folder:
...     write(notebook, f"{folder}/mine.ipynb")
...     double = load_answer(f"{folder}/mine.ipynb", "double")
>>> double(21)
42
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from bandit_utils.errors import BadArgument, Unfinished, unfinished_message
from bandit_utils.notebook.answers import Finding, find_answers
from bandit_utils.notebook.catalog import installed_lessons, lesson_of
from bandit_utils.notebook.cells import Cell, read_cells
from bandit_utils.notebook.child import Child, importing_once
from bandit_utils.notebook.kernel import CellResult
from bandit_utils.notebook.outline import Exercise, Outline
from bandit_utils.notebook.runner import Runner, Spot
from bandit_utils.notebook.side_files import files_beside, files_for_running
from bandit_utils.notebook.steps import Code


class Trial(NamedTuple):
    """How each answer fared in the visible checks, and how each cell ran."""

    findings: Sequence[Finding]
    results: Mapping[Code, CellResult]
    has_read_other_files: bool


@dataclass(frozen=True)
class SavedNotebook:
    """A notebook's code with the files that it uses. Two that are equal give the same answers."""

    outline: Outline
    cells: tuple[Cell, ...]
    files: tuple[tuple[str, bytes], ...]

    @classmethod
    def at(cls, path: str | Path) -> Self:
        """A notebook that is none of the installed lessons is its own outline."""
        path = Path(path).expanduser()
        cells = tuple(replace(cell, printed="", attachments={}) for cell in read_cells(path))
        lesson = lesson_of(cells, installed_lessons())
        outline = lesson.outline if lesson else replace(Outline.of(cells), demonstrations=())
        return cls(outline, cells, tuple(files_for_running(files_beside(path, cells)).items()))

    def trial(self) -> Trial:
        """Run the notebook and its visible checks. None of its code runs in this process."""
        with importing_once() as child:
            child.has_read_other_files = False
            runner = Runner(partial(child.fresh_kernel, dict(self.files)))
            findings = find_answers(self.outline, self.cells, runner, Child.test)
            return Trial(findings, runner.results, child.has_read_other_files)

    def load(self, name: str) -> Any:
        """The answer `name`, made in this process by the cells that proved harmless in another."""
        from bandit_utils.notebook.isolation import isolated_shell  # IPython and matplotlib.

        trial = _cached_trial(self._asking_for(name))
        if any(r.error == "import" for r in trial.results.values()):
            _cached_trial.cache_clear()  # The student may install what is missing.
        [finding, *_] = (each for each in trial.findings if each.exercise.name == name)
        if finding.spot is None:
            raise finding.absence
        if finding.stub:
            raise Unfinished(unfinished_message(finding.stub))
        found: list[Any] = []

        def visit(kernel: object, spot: Spot, answer: Any) -> bool:
            found[:] = [answer]
            return spot == finding.spot

        replay = Runner(partial(isolated_shell, dict(self.files)))
        replay.results = dict(trial.results)
        replay.run(finding.steps, visit)
        return found[0]

    def _asking_for(self, name: str) -> Self:
        """A name that answers no exercise, such as a helper's, has its value at the end."""
        exercises = self.outline.exercises
        if any(exercise.name == name for exercise in exercises):
            return self
        return replace(self, outline=replace(self.outline, exercises=(Exercise(name, name),)))


def load_answer(path: str | Path, name: str) -> Any:
    """The class or function `name`, as last saved in the notebook at `path`.

    It is the one that would be graded. The notebook's other cells show nothing, and change no
    file. Raises `Unfinished` if the answer is still a stub. A data file that the answer opens only
    when it is called is looked for in the caller's folder.
    """
    if not isinstance(name, str):
        raise BadArgument('Give the answer\'s name in quotes, as in load_answer(path, "UCB1").')
    return SavedNotebook.at(path).load(name)


_cached_trial = lru_cache(maxsize=16)(SavedNotebook.trial)
