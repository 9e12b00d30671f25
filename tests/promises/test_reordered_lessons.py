"""The lessons have been reordered since versions 1 and 2, and no student loses anything by it."""

import csv
import json

import nbformat
import pytest
from nbformat import v4
from nbgrader.utils import is_solution

from bandit_utils.launcher.copying import copy_lessons
from bandit_utils.launcher.merging import changes_in
from bandit_utils.notebook.catalog import installed_lessons, lesson_notebooks
from bandit_utils.notebook.cells import cells_of, read_cells
from bandit_utils.notebook.outline import Outline
from grading.cli import main
from tests.lessons.running import lesson_named
from tests.promises.conftest import ROOT

TODAY = {lesson.name: lesson for lesson in installed_lessons()}


@pytest.fixture(params=["version_1", "version_2"])
def release(request):
    return request.getfixturevalue(request.param)


def names_in(release):
    names = list(lesson_notebooks(release.root / "notebooks"))
    assert len(names) in (11, 15)
    return [lesson_named(name).name for name in names]


def graded_parts(cells):
    exercises = Outline.of(cells).exercises
    return {(e.id, e.name, e.points) for e in exercises} | {
        (cell.grade_id, cell.kind, cell.points) for cell in cells if cell.points is not None
    }


def test_every_released_exercise_keeps_its_id_name_and_points(release):
    for name in names_in(release):
        then = graded_parts(cells_of(release.read("notebooks", name)))
        assert then and not then - graded_parts(TODAY[name].cells), name


def test_a_released_demonstration_is_not_taken_for_the_students_code(release):
    for name in names_in(release):
        old = Outline.of(cells_of(release.read("notebooks", name))).demonstrations
        assert old and all(map(TODAY[name].outline.is_demonstration, old)), name


def begun(release, name):
    """Solved, with a note above and below each answer, and a helper that the answers use."""
    notebook, cells = release.solved(name), []
    for cell in notebook.cells:
        if not is_solution(cell):
            cells.append(cell)
            continue
        if cell.cell_type == "code":
            helpers = [c.id for c in cells if c.id.startswith("helper_")]
            cell.source += "".join(f"\n{helper}()" for helper in helpers)
        cells += [v4.new_markdown_cell(f"Above {cell.id}.", id=f"above-{cell.id}"), cell]
        cells += [v4.new_markdown_cell(f"Below {cell.id}.", id=f"below-{cell.id}")]
        cells += [v4.new_code_cell(f"def helper_{cell.id}(): pass", id=f"helper_{cell.id}")]
    notebook.cells = cells
    return notebook


def test_a_begun_notebook_takes_the_new_order_with_all_its_work_in_place(release, tmp_path):
    for name in names_in(release):
        lesson, old = TODAY[name], begun(release, name)
        (path := tmp_path / lesson.place).parent.mkdir()
        nbformat.write(old, path)
        list(copy_lessons([lesson], tmp_path))
        nbformat.validate(nbformat.read(path, 4))
        cells = read_cells(path)
        ids, course_ids = [cell.id for cell in cells], {cell.id for cell in lesson.cells}

        answers = {cell.id: cell.source for cell in filter(is_solution, old.cells)}
        expected = [answers.get(cell.id, cell.source) for cell in lesson.cells]
        assert [cell.source for cell in cells if cell.id in course_ids] == expected
        own = {f"{prefix}{id}" for id in answers for prefix in ("above-", "below-", "helper_")}
        assert sorted(id for id in ids if id not in course_ids) == sorted(own)
        for id, source in answers.items():
            near = [x for x in ids if not x.startswith("helper_")]
            at = near.index(id)
            assert near[at - 1 : at + 2] == [f"above-{id}", id, f"below-{id}"]
            used = [x for x in own if f"{x}()" in source]
            assert all(ids.index(helper) < ids.index(id) for helper in used), (name, id)


def test_old_prose_is_replaced_even_if_an_editor_has_dropped_the_metadata(release):
    for name in names_in(release):
        notebook = json.loads(nbformat.writes(release.read("notebooks", name))) | {"metadata": {}}
        assert changes_in(notebook, TODAY[name]).is_empty, name


@pytest.mark.audit
@pytest.mark.parametrize("name", ["01_regret", "07_roulette", "13_adversarial"])
def test_a_notebook_in_the_old_order_earns_its_points_and_shows_its_answer(
    version_2, tmp_path, name
):
    (tmp_path / "in" / "ada").mkdir(parents=True)
    nbformat.write(version_2.solved(name), tmp_path / "in" / "ada" / "work.ipynb")
    out = tmp_path / "out"
    assert main(["run", str(tmp_path / "in"), "--out", str(out), "--course", str(ROOT)]) == 0
    page = (out / "feedback" / "ada" / name / f"{name}.html").read_text(encoding="utf-8")
    [row] = csv.DictReader((out / "grades.csv").read_text(encoding="utf-8").splitlines())
    assert float(row["auto_score"]) == version_2.points(name) and "My reasons." in page
