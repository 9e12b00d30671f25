"""Each lesson's main path is short and complete in itself, and each figure is described."""

import math
import re

import pytest

from bandit_utils.notebook.cells import Cell
from bandit_utils.notebook.parts import DEEPER_ID, deeper_parts, main_path
from bandit_utils.notebook.reference_outputs import read_outputs
from bandit_utils.notebook.revisions import key_of
from grading.authoring.main_path import Size, needs_from_below, understated
from grading.authoring.tables import weeks_of
from grading.edition.demonstrations import alt_texts, outputs_folder
from tests.corpus.answers import IN_OUR_STYLE, LESSONS, PROJECTS

each_lesson = pytest.mark.parametrize("lesson", IN_OUR_STYLE, ids=lambda lesson: lesson.name)


def prose(text, id=None):
    return Cell(text, "markdown", id)


def test_the_rule_for_minutes():
    cells = [
        prose("word " * 238 + "$a + b$ | [link](two words.md)\n\n$$x = y$$"),
        prose(f"<details><summary>Hint</summary>{'word ' * 240}$$x$$</details>"),
        prose("*Medium, 3 minutes, 2 points.*\n\n*12 minutes, 3 points, marked by a person.*"),
        Cell("plot()"),
        Cell("import numpy", is_setup=True),
        Cell("the mark scheme", "markdown", grade_id="why", points=3),
    ]
    size = Size.of(cells)
    assert size == Size(240 + 13, 240, 1, 1, exercises=1, exercise_minutes=10 + 12)
    assert size.minutes == pytest.approx(253 / 120 + 1 + 1 + 1 + 22) and size.stated_minutes == 30
    assert understated(cells) == ["*Medium, 3 minutes, 2 points.*"]


def test_a_name_from_below_is_found_even_inside_a_function():
    above = Cell("def f(x):\n    return g(x) + h(x)\nh = abs", id="above")
    below = Cell("x = h = 1\nfrom math import exp as g")
    assert needs_from_below([above, prose("", DEEPER_ID), below]) == {"above": ["g"]}


@each_lesson
def test_it_is_within_the_limits(lesson):
    main = main_path(lesson.written_cells)
    size = Size.of(main)
    assert size.words <= 2000 and 1 <= size.exercises <= 5
    assert size.minutes <= (60 if lesson.about["route"] == "The core" else 75)
    assert not understated(main)


@each_lesson
def test_it_states_the_minutes_of_the_rule(lesson):
    main = main_path(lesson.written_cells)
    size = Size.of(main)
    assert lesson.about["minutes"] == size.stated_minutes
    assert f"The main path takes about {size.stated_minutes} minutes." in main[0].source
    text = "\n".join(cell.source for cell in main)
    assert len(re.findall(r"^\*.*\d minutes?, .*\*$", text, re.M)) == size.exercises


@each_lesson
def test_it_ends_at_a_heading(lesson):
    cell = lesson.cells[len(main_path(lesson.cells))]
    assert cell.kind == "markdown" and cell.source.startswith("## Going deeper\n")


@each_lesson
def test_it_needs_nothing_from_a_deeper_part(lesson):
    assert not needs_from_below(lesson.cells)
    code = "\n".join(cell.source for cell in main_path(lesson.cells) if cell.kind == "code")
    for other in (x for x in LESSONS if x is not lesson):
        for exercise in (e for e in other.outline.exercises if e.id in deeper_parts(other.cells)):
            assert not re.search(rf"load_answer\(.*\b{exercise.name}\b", code)


@each_lesson
def test_it_has_a_diagram(lesson):
    cells = [c for c in main_path(lesson.cells) if "from bandit_utils.diagrams" in c.source]
    assert any(pictures(lesson, cell.source) for cell in cells)


def pictures(lesson, source):
    outputs = read_outputs(outputs_folder(lesson), [key_of(source)]).get(key_of(source), [])
    return [output for output in outputs if output.kind == "image/png"]


@pytest.mark.parametrize("lesson", IN_OUR_STYLE + PROJECTS, ids=lambda lesson: lesson.name)
def test_every_figure_has_alternative_text(lesson):
    for cell in lesson.notebook.cells:
        texts = alt_texts(lesson, cell)
        assert [picture.alt for picture in pictures(lesson, cell.source)] == texts, cell.id
        assert all(40 <= len(text) <= 400 and "$" not in text for text in texts), cell.id
        assert "![]" not in cell.source


@pytest.mark.parametrize("plan", ["Four weeks", "Seven weeks", "Fourteen weeks"])
def test_a_plan_takes_prerequisites_first(plan):
    weeks = {lesson.name: weeks_of(lesson).get(plan, math.inf) for lesson in IN_OUR_STYLE}
    assert min(weeks.values()) < math.inf
    for lesson in IN_OUR_STYLE:
        assert all(weeks.get(x, 0) <= weeks[lesson.name] for x in lesson.about["requires"])
