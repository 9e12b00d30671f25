"""An exercise that has only its answer cell and its test cell."""

import json

import nbformat
import numpy as np
import pytest

from bandit_utils.checks import storage
from grading.authoring.points import misstated_points
from grading.authoring.sharpness import passes
from grading.cli import main
from grading.course import Lesson
from grading.edition.student_copy import student_copy
from grading.errors import Refusal
from grading.oracles.slips import slips
from grading.oracles.source import make_oracle, solution_of
from grading.oracles.variation import varied
from tests.authoring.exercises import MOSS, RIGHT, SHORT, UNSEEN, notebook_of
from tests.corpus.answers import IN_OUR_STYLE
from tests.grading.tiny_course import cell, stubbed
from tests.shipping.coursework import editing

# The slips that change no choice: the order of a maximum's arguments, what an untried arm is
# divided by, and which table gives a shape.
HARMLESS = ("maximum(1, self", "maximum(0, ", "maximum(self.counts, 0)", "self.totals.shape")


def lesson_with(tmp_path, exercises, oracles=""):
    (folder := tmp_path / "solutions" / "20_short").mkdir(parents=True)
    nbformat.write(notebook_of(exercises), folder / "20_short.ipynb")
    (folder / "oracles.py").write_text(f"from grading.oracles import Derived\n{oracles}")
    return folder


@pytest.mark.parametrize(
    ("id", "seed"),
    [
        pytest.param(id, seed, marks=[] if (id, seed) == ("moss", "a") else [pytest.mark.audit])
        for id in SHORT
        for seed in "ab"
    ],
)
def test_a_solver_of_25_lines_fails_wrong_answers_and_passes_right_ones(tmp_path, id, seed):
    assert len("\n".join(SHORT[id]).splitlines()) <= 25
    folder = lesson_with(tmp_path, {id: SHORT[id]})
    oracle = storage.loads(storage.dumps(make_oracle(folder, id, seed)))
    solution = solution_of(folder, id)
    assert all(passes(oracle, solution, source) for source in [solution.source, *RIGHT[id]])
    harmful = [x for x in slips(solution.source) if not any(h in x.after for h in HARMLESS)]
    assert len(harmful) > 20
    assert sum(passes(oracle, solution, x.source) for x in harmful) <= 0.05 * len(harmful)
    assert not [edit for edit in UNSEEN[id] if passes(oracle, solution, solution.edited(edit))]


@pytest.mark.audit
def test_a_named_mistake_and_another_form_are_edits_of_the_solution(tmp_path):
    log10, plus_one = ("np.log(", "np.log10("), ("np.maximum(self.counts, 1)", "self.counts + 1")
    refined = f'ORACLES = {{"moss": Derived(mistakes=[("base 10.", {log10})], forms=[{plus_one}])}}'
    folder = lesson_with(tmp_path, {"moss": SHORT["moss"]}, refined)
    oracle, solution = make_oracle(folder, "moss", "a"), solution_of(folder, "moss")
    oracle.judge(solution.made_from(MOSS.replace(*plus_one)))
    with pytest.raises(AssertionError, match="this mistake: base 10."):
        oracle.judge(solution.made_from(MOSS.replace(*log10)))


def test_variations_keep_what_makes_an_example_legal():
    example = {
        "wins": np.array([[3, 0, 12, 7], [9, 1, 30, 7]]),
        "pulls": np.array([[8, 0, 12, 20], [9, 5, 41, 8]]),
        "chances": [0.1, 0.5, 0.15, 0.25],
        "edges": np.array([-2.5, -0.5, 0.3, 1.0, 4.5]),
        "arm": 3,
        "kind": "left",
    }
    rng = np.random.default_rng(0)
    calls = [varied(rng, example) for _ in range(200)]
    for call in calls:
        assert [type(x) for x in call.values()] == [type(x) for x in example.values()]
        assert (call["wins"] <= call["pulls"]).all() and call["wins"].dtype.kind == "i"
        assert (call["wins"] == call["pulls"]).sum() == 3 and call["wins"].min() == 0
        assert sum(call["chances"]) == pytest.approx(1) and min(call["chances"]) > 0
        assert (np.diff(call["edges"]) > 0).all()
        assert (call["arm"], call["kind"], len(call["chances"])) == (3, "left", 4)
    assert len({call["pulls"].tobytes() for call in calls}) > 150


def test_students_get_the_check_without_its_examples_and_the_grader_a_hidden_test(tmp_path):
    test = 'check("gap", gap, x=np.array([0.3, 0.8]))\ncheck(\n  "gap", gap,\n  x=np.ones(2))'
    folder = lesson_with(tmp_path, {"gap": (stubbed("def gap(x):\n    return np.ptp(x)"), test)})
    copy = json.loads(student_copy(Lesson(folder).path))
    assert "".join(cell(copy, "gap_test")["source"]) == 'check("gap", gap)'
    assert Lesson(folder).cells[-1].source.count('hidden_check("gap", gap)') == 1
    visible, hidden = (make_oracle(folder, "gap", seed).layers["values"] for seed in "ab")
    assert visible.expected[:2] == [0.5, 0] and visible.expected != hidden.expected


def test_the_author_is_told_which_slips_pass(tmp_path, capsys):
    answer = "def steps(x):\n    while x > 1:\n        x = x / 2\n    return x - 0 * x"
    lesson_with(tmp_path, {"steps": (stubbed(answer), 'check("steps", steps, x=9.0)')})
    assert main(["build", "--course", str(tmp_path)]) == 0
    said = capsys.readouterr().out
    assert "slips pass. If one of these" in said and "    while x >= 1:" in said
    assert "x = x * 2" not in said


def test_the_mistakes_of_a_deleted_exercise_are_not_made(tmp_path):
    oracles = """from grading.oracles import solution
def deleted():
    return Derived([("negated", lambda p, right=solution(__file__, "deleted"): -right(p))])
ORACLES = {"deleted": deleted, "f": lambda: Derived([("inverse", lambda p: p)], own_work=True)}"""
    exercise = stubbed("def f(p):\n    return 1 / p"), 'check("f", f, p=0.4)'
    oracle = make_oracle(lesson_with(tmp_path, {"f": exercise}, oracles), "f", "a")
    assert oracle.layers["values"].mistakes == ["inverse"] and oracle.own_work


def test_a_variation_on_which_a_named_mistake_crashes_is_not_used(tmp_path):
    oracles = 'import math\nORACLES = {"f": Derived([("root", lambda p: math.sqrt(0.4 - p))])}'
    exercise = stubbed("def f(p):\n    return 1 / p"), 'check("f", f, p=0.4)'
    oracle = make_oracle(lesson_with(tmp_path, {"f": exercise}, oracles), "f", "a")
    tried = [call["p"] for call in oracle.layers["values"].calls]
    assert len(tried) > 6 and max(tried) == 0.4


def test_stated_ranges_catch_a_guard_and_the_author_is_told_without_them(tmp_path, capsys):
    exercise = stubbed("def f(p):\n    return 1 / p"), 'check("f", f, p=0.4)'
    folder = lesson_with(tmp_path, {"f": exercise})
    guarded = "def f(p):\n    return 1 / max(p, 1e-8)"
    assert passes(make_oracle(folder, "f", "a"), solution_of(folder, "f"), guarded)
    assert main(["build", "--course", str(tmp_path)]) == 0
    assert "guards pass, such as" in capsys.readouterr().out
    ranges = 'from grading.oracles.ranges import *\nRANGES = {"f": [sizes_between("p", TINY, 1)]}'
    (folder / "oracles.py").write_text(ranges)
    assert main(["build", "--course", str(tmp_path)]) == 0
    assert "guards pass" not in capsys.readouterr().out
    assert not passes(make_oracle(folder, "f", "a"), solution_of(folder, "f"), guarded)
    (folder / "oracles.py").write_text(ranges.replace('"p"', '"q"'))
    assert main(["build", "--course", str(tmp_path)]) == 2
    assert "RANGES names q for f" in capsys.readouterr().err


def test_build_says_when_the_stated_points_are_not_those_of_the_test(tmp_path, capsys):
    folder = lesson_with(
        tmp_path, {"f": (stubbed("def f(x):\n    return x"), 'check("f", f, x=2)')}
    )
    for stated in (2, 3):
        with editing(Lesson(folder).path) as notebook:
            line = nbformat.v4.new_markdown_cell(f"*Easy, 5 minutes, {stated} points.*")
            notebook.cells.insert(-2, line)
            notebook.cells[-1].metadata.nbgrader.points = 3
        assert main(["build", "--course", str(tmp_path)]) == 0
        said = 'says "2 points", but the graded cells give 3 for f' in capsys.readouterr().out
        assert said == (stated == 2)


def test_our_lessons_state_the_points_that_they_give():
    assert not [line for lesson in IN_OUR_STYLE for line in misstated_points(lesson)]


def test_variations_that_are_not_legal_are_left_out(tmp_path):
    exercise = stubbed("def f(a, b):\n    return a * b"), 'check("f", f, a=0.4, b=0.55)'
    folder = lesson_with(
        tmp_path, {"f": exercise}, 'ORACLES = {"f": Derived(legal=lambda a, b: a + b < 1)}'
    )
    calls = [x for seed in "abc" for x in make_oracle(folder, "f", seed).layers["values"].calls]
    assert len(calls) > 15 and all(call["a"] + call["b"] < 1 for call in calls)


def test_a_check_in_a_cell_without_a_type_is_pointed_out(tmp_path, capsys):
    folder = lesson_with(
        tmp_path, {"f": (stubbed("def f(x):\n    return x"), 'check("f", f, x=2)')}
    )
    with editing(Lesson(folder).path) as notebook:
        notebook.cells[-1].metadata = {}
    assert main(["build", "--course", str(tmp_path)]) == 2
    assert 'of the type "Autograder tests"' in capsys.readouterr().err


@pytest.mark.parametrize(
    ("body", "example", "words"),
    [
        ("return x + 1", "", r"needs an example.*check\(\.\.\., f, x=\.\.\.\)"),
        ("return x.max()", ", x=[1, 2]", "fails on the example in its test cell: .*'list'"),
        ("return x", ", y=2", "Its test cell names y"),
        ("return statistics.mean(x)", ", x=[1, 2]", "statistics.*the cell with the tag `setup`"),
        ("return x", ", x=means", "the example of f does not run"),
        ("return {'x': x}", ", x=2", "Test it with asserts"),
        ("return x * np.random.rand()", ", x=2", "without chance"),
    ],
)
def test_what_cannot_be_derived_is_refused_with_the_reason(tmp_path, body, example, words):
    exercise = stubbed(f"def f(x):\n    {body}"), f'check("f", f{example})'
    with pytest.raises(Refusal, match=words):
        make_oracle(lesson_with(tmp_path, {"f": exercise}), "f", "a")


def test_an_example_with_few_variations_is_not_called_twice_with_the_same_arguments(tmp_path):
    exercise = stubbed("def f(x):\n    return x.cumsum()"), 'check("f", f, x=np.array([1, 0, 1]))'
    calls = make_oracle(lesson_with(tmp_path, {"f": exercise}), "f", "a").layers["values"].calls
    assert sorted(call["x"].tolist() for call in calls) == [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
