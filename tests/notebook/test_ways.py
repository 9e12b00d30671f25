"""The grader, `show_progress` and `load_answer` find the same answer as the notebook's check."""

import nbformat
import pytest
from nbclient import NotebookClient

from bandit_utils import load_answer
from bandit_utils.checks.visible import recorded_oracle
from bandit_utils.errors import CourseError
from bandit_utils.notebook.loading import SavedNotebook
from grading.pipeline import grade_class
from tests.notebook.ways import AS_IN_A_KERNEL, NAME, ROOT, WAYS

QUICK = {
    "spoilt in place",
    "magics",
    "a helper file, imported late",
    "an endless trial in its cell",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ways")
    for number, way in enumerate(WAYS.values()):
        way.save(folder / "in" / f"{number:03}")
    run = grade_class(folder / "in", folder / "out", ROOT, jobs=1)
    return dict(zip(WAYS, run.term.results.values(), strict=True))


@pytest.mark.parametrize("way", WAYS)
def test_the_grade(graded, way):
    [answer] = (exercise for exercise in graded[way].exercises if exercise.id == NAME)
    assert answer.score == answer.max_score * WAYS[way].passes, (answer, graded[way].notes)
    assert graded[way].auto_score == answer.score


@pytest.mark.audit
@pytest.mark.parametrize("way", WAYS)
def test_the_students_tools_agree_with_it(tmp_path, way):
    path = WAYS[way].save(tmp_path)
    passing = [f.exercise.id for f in SavedNotebook.at(path).trial().findings if f.passes]
    assert passing == [NAME] * WAYS[way].passes
    try:
        recorded_oracle(NAME).judge(load_answer(path, NAME))
    except CourseError as error:
        assert not WAYS[way].passes, error
    else:
        assert WAYS[way].passes


@pytest.mark.audit
@pytest.mark.parametrize("way", AS_IN_A_KERNEL)
def test_a_real_kernel_agrees_too(tmp_path, way):
    WAYS[way].save(tmp_path)
    cells = [c for c in WAYS[way].notebook()["cells"] if c["cell_type"] == "code"]
    sources = ["".join(cell["source"]).replace("%pip install nothing", "") for cell in cells]
    last = max(i for i, source in enumerate(sources) if f'check("{NAME}"' in source)
    notebook = nbformat.v4.new_notebook(
        cells=[*map(nbformat.v4.new_code_cell, sources[: last + 1])]
    )
    NotebookClient(notebook, allow_errors=True).execute(cwd=tmp_path)
    first = min(i for i, source in enumerate(sources) if f'check("{NAME}"' in source)
    own = notebook.cells[first if way == "changed in the check's cell" else last]
    assert ("Passed" in str(own.outputs)) == WAYS[way].passes
