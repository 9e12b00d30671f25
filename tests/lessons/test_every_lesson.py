"""What holds for each lesson: its form, its widgets, and how it behaves before it is solved."""

import ast
import re
from itertools import pairwise

import ipywidgets
import nbformat
import pytest
from matplotlib.lines import Line2D

from bandit_utils import Unfinished, load_answer
from bandit_utils.checks.visible import ORACLES, recorded_oracle
from bandit_utils.widgets import Live
from tests.corpus.answers import EXERCISES, IN_OUR_STYLE, LESSONS, PROJECTS
from tests.lessons.running import is_definition, run_cell, student_path, with_answers

each_lesson = pytest.mark.parametrize("lesson", IN_OUR_STYLE, ids=lambda lesson: lesson.name)
each_lesson_and_project = pytest.mark.parametrize(
    "lesson", IN_OUR_STYLE + PROJECTS, ids=lambda lesson: lesson.name
)
WIDGETS = [
    (a, cell.id) for a in LESSONS for cell in a.notebook.cells if cell.id.endswith("-widget")
]


def marked(lesson, **flags):
    return [
        cell
        for cell in lesson.notebook.cells
        if all(cell.metadata.get("nbgrader", {}).get(k) == v for k, v in flags.items())
    ]


def test_each_exercise_has_one_recorded_oracle():
    ids = [(lesson.name, exercise.id) for lesson, exercise in EXERCISES]
    assert sorted((x.parent.name, x.stem) for x in ORACLES.glob("*/*.json")) == sorted(ids)


@each_lesson_and_project
def test_the_solution_is_stored_without_outputs(lesson):
    assert not any(c.get("outputs") or c.get("execution_count") for c in lesson.notebook.cells)


@each_lesson
def test_every_answer_is_tested_in_all_its_layers_visibly_and_hidden(lesson):
    answers = [c for c in marked(lesson, solution=True) if c.cell_type == "code"]
    assert [c.metadata.nbgrader.grade_id for c in answers] == [e.id for e in lesson.exercises]
    tests = {c.metadata.nbgrader.grade_id: c.source for c in marked(lesson, grade=True)}
    for exercise in lesson.exercises:
        oracle, covered = recorded_oracle(exercise.id), set()
        for test_id in exercise.test_ids:
            visible, _, hidden = (ast.unparse(s) for s in ast.parse(tests[test_id]).body)
            assert hidden == f"hidden_{visible}"
            layers = re.findall(r"'(\w+)'", visible)[1:] or oracle.layers
            assert len(layers) <= 4, "more layers would exceed the false failure rate of a cell"
            covered |= set(layers)
        assert covered == set(oracle.layers)


@each_lesson_and_project
def test_there_is_a_written_question_with_a_mark_scheme(lesson):
    written = marked(lesson, solution=True, grade=True)
    assert written
    assert all("BEGIN MARK SCHEME" in cell.source for cell in written)


def prose(lesson):
    return [cell for cell in lesson.notebook.cells if cell.cell_type == "markdown"]


@each_lesson
def test_it_links_the_glossary_and_credits_its_sources_only_at_the_end(lesson):
    cells = prose(lesson)
    assert "[glossary](../glossary.md)" in cells[0].source
    body, sources = "\n\n".join(cell.source for cell in cells).split("\n## Sources\n")
    assert sources.strip() and "\n## " not in sources
    assert not re.findall(r"(?i)\b(?:the|that) (?:lecture|slides?|post)\b", body)


@each_lesson
def test_each_problem_for_pencil_and_paper_has_a_folded_hint_and_solution(lesson):
    [cell] = (cell for cell in prose(lesson) if cell.id == "pencil")
    assert "nbgrader" not in cell.metadata
    problems = cell.source.split("\n### Problem ")[1:]
    assert len(problems) in (2, 3)
    for problem in problems:
        folds = re.findall(r"<details><summary>(.*?)</summary>.+?</details>", problem, re.S)
        assert folds[0].startswith("Hint") and folds[-1] == "Worked solution"


@each_lesson
def test_the_answer_to_a_prediction_is_folded(lesson):
    for question, answer in pairwise(prose(lesson)):
        if "**Predict" in question.source:
            assert answer.source.startswith("<details>"), answer.id


@each_lesson
def test_its_notes_say_what_its_theorems_were_checked_against(lesson):
    notes = (lesson.folder / "teaching.md").read_text(encoding="utf-8")
    assert notes.partition("\n## Theorems and their sources\n")[2].strip()


@each_lesson
def test_every_stub_is_unfinished(lesson):
    for exercise in lesson.exercises:
        with pytest.raises(Unfinished):
            load_answer(student_path(lesson), exercise.name)


@each_lesson
def test_an_unsolved_cell_works_or_says_that_something_is_unfinished(lesson):
    cells = nbformat.read(student_path(lesson), 4).cells
    worked = 0
    for cell in cells:
        if cell.cell_type != "code" or is_definition(cell):
            continue
        try:
            value = run_cell(cells, cell.id, student_path(lesson).parent).value
        except Unfinished as error:
            assert str(error).startswith("Not finished yet")
            assert len(str(error).splitlines()) == 1
            continue
        assert not cell.metadata.get("nbgrader", {}).get("grade"), f"{cell.id} passes a stub"
        error = getattr(value, "error", None)
        assert error is None or isinstance(error, Unfinished), cell.id
        worked += error is None
    assert worked, "something should render before anything is solved"


def look_without_colour(mark):
    if isinstance(mark, Line2D):
        # `get_linestyle` calls every pattern that has no name "--".
        return str(mark._unscaled_dash_pattern), mark.get_marker(), mark.get_linewidth()
    return type(mark), mark.get_hatch()


@pytest.mark.parametrize(("lesson", "cell_id"), WIDGETS, ids=[f"{a.name}-{b}" for a, b in WIDGETS])
@pytest.mark.audit
def test_every_control_of_a_widget_redraws_without_an_error(lesson, cell_id):
    widget = run_cell(lesson.notebook.cells, cell_id, lesson.folder).value
    assert isinstance(widget, Live)
    assert widget.error is None
    for legend in filter(None, (ax.get_legend() for ax in widget.panels)):
        looks = [look_without_colour(mark) for mark in legend.legend_handles]
        assert len(set(looks)) == len(looks), "two entries of a legend differ only in colour"
    ranges = set()
    for key, control in widget.controls.items():
        shown = {(widget.picture.value, widget.message.value)}
        if isinstance(control, ipywidgets.Button):
            moves = [control.click]
        elif isinstance(control, ipywidgets.Checkbox):
            moves = [lambda c=control: setattr(c, "value", not c.value)]
        else:
            ends = 0, len(control.options) - 1
            moves = [lambda c=control, i=i: setattr(c, "index", i) for i in ends]
        for move in moves:
            move()
            assert widget.error is None, key
            used, room = widget.figure.get_tightbbox(), widget.figure.bbox_inches.padded(0.005)
            assert all(room.contains(*corner) for corner in used.corners()), f"{key} cuts a label"
            ranges.add(tuple(panel.axis() for panel in widget.panels))
            shown.add((widget.picture.value, widget.message.value))
        assert len(shown) > 1, f"{key} changes nothing"
    source = next(cell.source for cell in lesson.cells if cell.id == cell_id)
    assert len(ranges) == 1 or not re.search(r"\b(tune\w*|prior_strength)\(", source)


@pytest.mark.parametrize(("lesson", "cell_id"), WIDGETS, ids=[f"{a.name}-{b}" for a, b in WIDGETS])
def test_a_widget_says_so_if_a_function_returns_nothing(lesson, cell_id):
    source = next(cell.source for cell in lesson.cells if cell.id == cell_id)
    for exercise in lesson.exercises:
        if exercise.name.islower() and re.search(rf"\b{exercise.name}\b", source):
            cells = with_answers(lesson, {exercise.id: f"def {exercise.name}(*args): pass"})
            assert run_cell(cells, cell_id, lesson.folder).value.error.mistake == "no_return"
