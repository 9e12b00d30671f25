"""`make notebooks`, and nbval on the solutions."""

import json
import subprocess
import sys

import nbformat
import pytest
from nbgrader.utils import compute_checksum, is_solution

from bandit_utils.errors import BadArgument
from bandit_utils.notebook.catalog import METADATA_KEY, installed_lessons, lesson_notebooks
from grading.authoring.build import build
from grading.course import lessons
from grading.edition.nbgrader_steps import CODE_STUB
from grading.edition.student_copy import student_copy
from grading.errors import Refusal
from tests.shipping.coursework import (
    EXERCISE,
    LESSON,
    PLACE,
    ROOT,
    copy_checkout,
    editing,
    files_in,
    fill_in,
    graded_cell,
    right_answers,
)

SOLUTIONS = lesson_notebooks(ROOT / "solutions")


@pytest.fixture
def course(tmp_path):
    return copy_checkout(tmp_path)


@pytest.fixture
def solution(course):
    return course / "solutions" / PLACE


def stale(course):
    """The files of notebooks/ that `make notebooks` would not have left like this."""
    solutions = lesson_notebooks(course / "solutions")
    fresh = {f"{name}/{path.name}": student_copy(path).encode() for name, path in solutions.items()}
    there = {n: d for n, d in files_in(course / "notebooks").items() if "/." not in f"/{n}"}
    return sorted(name for name in fresh | there if fresh.get(name) != there.get(name))


def test_the_committed_copies_are_fresh():
    assert stale(ROOT) == [], "Run `make notebooks`, and delete what has no solution."


def test_an_edited_solution_is_stale_until_it_is_generated(course, solution):
    with editing(solution) as notebook:
        notebook.cells[0].source += " Revised."
    other = course / "notebooks" / "99_draft" / "99_draft.ipynb"
    other.parent.mkdir()
    other.write_text("someone else's")
    assert stale(course) == [PLACE, "99_draft/99_draft.ipynb"]
    list(build(course, [LESSON]))
    assert stale(course) == ["99_draft/99_draft.ipynb"]
    assert other.read_text() == "someone else's"


@pytest.mark.parametrize("name", SOLUTIONS)
def test_a_copy_runs_past_stubs_and_its_checksums_cover_only_what_it_shows(name):
    notebook = nbformat.read(ROOT / "notebooks" / name / f"{name}.ipynb", as_version=4)
    nbformat.validate(notebook)
    for cell in notebook.cells:
        if "checksum" in cell.metadata.get("nbgrader", {}):
            assert cell.metadata.nbgrader.checksum == compute_checksum(cell)
        if cell.cell_type == "code":
            assert len({"setup", "raises-exception"} & set(cell.metadata.tags)) == 1
            assert cell.outputs == []
        elif is_solution(cell):
            assert cell.source == "YOUR ANSWER HERE"


def test_each_prerequisite_is_an_earlier_lesson():
    for lesson in installed_lessons():
        assert set(lesson.requires) <= {name for name in SOLUTIONS if name < lesson.name}


def test_the_start_page_and_the_grader_see_the_same_exercises():
    seen = {
        x.name: [(e.id, e.name, len(e.tests)) for e in x.outline.exercises]
        for x in installed_lessons()
    }
    assert seen == {
        x.name: [(e.id, e.name, len(e.test_ids)) for e in x.exercises] for x in lessons(ROOT)
    }


def test_neither_secrets_nor_an_editors_leavings_change_the_copy(solution):
    before = student_copy(solution)
    with editing(solution) as notebook:
        notebook.metadata.widgets = {"state": "the answer"}
        for cell in notebook.cells:
            cell.metadata.execution = {"shell.execute_reply": "2026-01-01"}
            for region in ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME ==="):
                cell.source = cell.source.replace(f"BEGIN {region}\n", f"BEGIN {region}\n# more\n")
            if cell.cell_type == "code":
                cell.outputs = [nbformat.v4.new_output("stream", text="the answer")]
            elif is_solution(cell):
                cell.attachments = {"answer.png": {"image/png": "AAAA"}}
    assert student_copy(solution) == before
    stub = graded_cell(nbformat.reads(before, as_version=4), EXERCISE).source
    assert all(line in stub for line in CODE_STUB.splitlines())


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("HIDDEN TESTS", "HIDDEN TEST", "the cell that begins with `check"),
        ("END SOLUTION", "END", "the cell that begins with `def .*no end solution"),
        (" SOLUTION", " solution", "the cell that begins with `def .*write its markers as"),
        ('"solution": true', '"solution": false', "the cell that begins with `def .*non-solution"),
        (f'"grade_id": "{EXERCISE}_test_1"', f'"grade_id": "{EXERCISE}"', f"Duplicate.*{EXERCISE}"),
    ],
)
def test_a_slip_in_a_cell_is_named_and_the_old_copy_kept(course, solution, right, wrong, words):
    before = files_in(course / "notebooks")
    solution.write_text(solution.read_text().replace(right, wrong))
    with pytest.raises(Refusal, match=f"{LESSON}.*{words}"):
        list(build(course))
    assert files_in(course / "notebooks") == before


def test_an_unknown_lesson_or_metadata_of_the_wrong_kind_is_named(course, solution):
    with pytest.raises(BadArgument, match=f"no lesson 'ucb'. There are: {LESSON}"):
        list(build(course, ["ucb"]))
    with editing(solution) as notebook:
        notebook.metadata[METADATA_KEY]["requires"] = "03_hoeffding"
    with pytest.raises(Refusal, match="requires must be a list"):
        list(build(course))


def test_nbgraders_own_command_releases_the_same_notebook_and_nothing_else(course):
    expected = json.loads((course / "notebooks" / PLACE).read_bytes())
    (course / "solutions" / LESSON / "answers.txt").write_text("secret")
    command = [sys.executable, "-m", "nbgrader", "generate_assignment", LESSON, "--force"]
    subprocess.run(command, cwd=course, check=True)
    released = files_in(course / "notebooks")
    assert list(released) == [PLACE]
    assert json.loads(released[PLACE]) == expected


def test_nbval_fails_on_a_broken_solution(course, solution):
    fill_in(solution, {EXERCISE: right_answers()[EXERCISE].replace("np.log(", "np.log10(")})
    with editing(solution) as notebook:  # The full lesson is run by nbval anyway.
        sources = [cell.source for cell in notebook.cells]
        check = next(i for i, s in enumerate(sources) if s.startswith(f'check("{EXERCISE}",'))
        notebook.cells = [c for c in notebook.cells[: check + 1] if "nbgrader" in c.metadata]
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "solutions"], cwd=course, capture_output=True, text=True
    )
    assert run.returncode == 1
    assert "1 failed" in run.stdout and " passed" in run.stdout
    assert "logarithm to base 10" in run.stdout
