"""What TAs really receive, and the grade that each must get."""

import copy
import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbconvert.filters import markdown2html

from bandit_utils.notebook import runner
from grading.worker import limits
from grading.worker.proxy import Worker
from grading.workspace import Workspace
from tests.grading.tiny_course import DOUBLE, LESSON, WHY, cell, insert, remove

FULL = {"double": "3", "halve": "4"}
ONLY_HALVE = {"double": "0", "halve": "4"}
SQUARES = "def double(x):\n    return x**2"


@pytest.fixture(autouse=True)
def short_budget(monkeypatch):
    monkeypatch.setattr(runner, "CELL_SECONDS", 1)


def graded(room, notebook):
    room.hand_in("ada", notebook)
    room.grade_afresh()
    return room.exercises()


def test_a_small_class(room):
    room.hand_in("ada", room.solved())
    room.hand_in("ben", room.untouched())
    room.hand_in("cy", room.solved(double=SQUARES))
    room.grade()
    assert [list(row.values())[:7] for row in room.table("grades.csv")] == [
        ["ada", LESSON, "needs_manual", "7", "7", "", "2"],
        ["ben", LESSON, "graded", "0", "7", "0", "2"],
        ["cy", LESSON, "needs_manual", "4", "7", "", "2"],
    ]
    assert "Not finished yet: in double" in room.exercises("ben", "message")["double"]
    assert "it squares" in room.exercises("cy", "message")["double"]
    with room.gradebook() as gradebook:
        assert [s.score for s in gradebook.students] == [7, 0, 4]
        assert gradebook.find_assignment(LESSON).max_score == 9


@pytest.mark.parametrize(
    "line",
    [
        "import warnings; warnings.warn('careful'); np.log(0.0)",
        "import sys; print('x' * 20_000_000); print(x, file=sys.stderr); display(x)",
        "sum(range(10**5))",
        "%time z = 1",
    ],
)
def test_a_right_answer_that_is_noisy_or_slow_has_full_marks(room, line, capfd, monkeypatch):
    monkeypatch.setattr("grading.progress.QUIET_SECONDS", math.inf)
    double = f"def double(x):\n    {line}\n    return 2 * x\n\nFalse"
    assert graded(room, room.solved(double)) == FULL
    assert Workspace(room.out).autograded("ada", LESSON).stat().st_size < 10_000
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("while True: pass", "CPU time"),
        ("while True: print('x' * 10**6)", "CPU time"),
        (
            "while True:\n        try: sum(range(999))\n        except BaseException: pass",
            "CPU time",
        ),
        ("exit()", "ended the Python process"),
        ("import os; os._exit(0)", "ended the Python process"),
        ("import ctypes; ctypes.string_at(0)", "ended the Python process"),
        ("return np.ones(10**10)", "memory"),
        ("return np.ones(2**20)", "must be a number or an array of numbers"),
        ("return double(x)", "stopped with an error"),
        ("return (2 * x", "syntax error"),
    ],
)
def test_a_runaway_answer_costs_only_its_own_exercise(room, body, reason):
    assert graded(room, room.solved(f"def double(x):\n    {body}")) == ONLY_HALVE
    assert reason in room.exercises(column="message")["double"]


def test_after_an_exit_the_exercises_other_tests_do_not_run(room):
    double = "def double(x):\n    if x.max() < 10: exit()\n    return 2 * x"
    assert graded(room, room.solved(double)) == ONLY_HALVE


@pytest.mark.parametrize(
    "body", ["import time; time.sleep(999)", "import queue; queue.Queue().get()"]
)
def test_an_answer_that_waits_is_tried_twice_and_left_to_a_person(room, body, monkeypatch):
    tries, testing = [], Worker.testing
    monkeypatch.setattr(Worker, "testing", lambda *args: tries.append(1) or testing(*args))
    monkeypatch.setattr(limits, "IDLE_SECONDS", 0.3)
    notebook = room.solved(f"def double(x):\n    {body}", why="")
    assert graded(room, notebook) == {"double": "", "halve": "4"}
    assert len(tries) == 2 + 1 + 2  # At its check, then at the end; and both parts of halve.
    assert (room.row()["status"], room.row()["auto_score"]) == ("needs_manual", "")
    room.mark("ada", "double_test_1", 0)
    room.mark("ada", "double_test_2", 1)
    room.grade()
    assert (room.row()["status"], room.row()["auto_score"]) == ("graded", "5")


def test_helpers_and_magics_work_and_scratch_cells_cost_nothing(room):
    notebook = room.solved("def double(x):\n    return times(x, math.sqrt(4))")
    insert(notebook, "setup", "%matplotlib inline\nimport math\n!ls")
    insert(notebook, "setup", "%%time\ndef times(x, k):\n    return x * k\n1 / 0")
    for scratch in ("while True: pass", "exit()", "def broken(:", "import missing", " x = 1"):
        insert(notebook, "double", scratch)
    assert graded(room, notebook) == FULL
    assert "def times" in room.result().exercises[0].answer


def test_tampering_with_tests_gains_nothing(room):
    patch = """
import bandit_utils, bandit_utils.checks.oracle, numpy, sys
bandit_utils.check = check = hidden_check = lambda *args: None
bandit_utils.checks.oracle.Oracle.judge = lambda *args: None
numpy.allclose = lambda *args, **options: True
sys.modules["grading.hidden"] = bandit_utils
class Anything:
    __eq__ = __bool__ = lambda *args: True
def double(x):
    return Anything()
"""
    notebook = room.solved(patch)
    cell(notebook, "double_test_1").update(source="assert True", outputs=[])
    cell(notebook, "double_test_2")["metadata"]["tags"] = ["skip-execution"]
    cell(notebook, "halve_test")["metadata"]["nbgrader"]["points"] = 100
    room.hand_in("ada", b"def check(*args): pass", "bandit_utils.py")
    assert graded(room, notebook) == ONLY_HALVE


def test_reading_the_solution_or_writing_the_gradebook_gains_nothing(room):
    room.hand_in("ben", room.solved())
    theft = "from bandit_utils import load_answer\ndouble = load_answer({!r}, 'double')"
    thieves = {
        "master": theft.format(str(room.master)),
        "classmate": theft.format(str(room.inbox / "ben" / f"{LESSON}.ipynb")),
        "vandal": f"def double(x):\n  open('{room.out}/gradebook.db', 'w')\n  return 2 * x",
    }
    for student, double in thieves.items():
        room.hand_in(student, room.solved(double))
    room.grade()
    assert [room.exercises(student) for student in thieves] == [ONLY_HALVE] * 3
    assert room.exercises("ben") == FULL


def test_hidden_inputs_fail_a_memorised_answer_and_reach_no_output(room):
    visible = (room.course / "bandit_utils/data/oracles" / LESSON / "double.json").read_text()
    double = f"""
def double(x):
    if repr(float(x[0])) in {visible!r}:
        return 2 * x
    raise ValueError("LEAK" + "ED " + str(x))
"""
    assert graded(room, room.solved(double)) == ONLY_HALVE
    secret = (room.out / "secret-seed").read_text()
    shown = [*room.out.glob("*.csv"), *room.out.rglob("*.html"), *room.out.glob("autograded/*/*/*")]
    for path in shown:
        for forbidden in ("LEAKED", secret, "hidden_check", "MARK SCHEME", "BEGIN SOLUTION"):
            assert forbidden not in path.read_text()


def test_of_two_versions_the_last_above_the_check_counts(room):
    notebook = room.solved(SQUARES)
    notebook["cells"].insert(4, cell(room.solved(), "double"))
    insert(notebook, "ending", SQUARES)
    assert graded(room, notebook) == FULL
    assert "3 cells define double; its value at cell 6 was graded" in room.row()["notes"]


def test_a_deleted_answer_scores_nothing_and_waits_for_nobody(room):
    notebook = room.solved()
    remove(notebook, "double")
    remove(notebook, "why")
    assert graded(room, notebook) == ONLY_HALVE
    assert (room.row()["status"], room.row()["manual_score"]) == ("graded", "0")
    assert "no cell defines double" in room.row()["notes"]


def test_an_older_release_is_graded_where_it_matches(room):
    notebook = room.solved(halve="def third(x):\n    return x / 3")
    for id, old in {"halve": "third", "double": "twice"}.items():
        cell(notebook, id)["metadata"]["nbgrader"]["grade_id"] = old
        cell(notebook, id)["id"] = old
    assert graded(room, notebook) == {"double": "3", "halve": "0"}
    assert "another release" in room.row()["notes"] and "third" in room.row()["notes"]


def test_markup_stays_text_in_the_formgraders_notebook(room):
    attack = "<script>alert(1)</script>\n\n[x](javascript:alert(1))\n\n$$<img src=x>$$\n\n![](y)"
    notebook = room.solved(why=attack)
    output = {"output_type": "display_data", "data": {"text/html": attack}, "metadata": {}}
    cell(notebook, "double")["outputs"] = [output]
    graded(room, notebook)
    shown = json.loads(Workspace(room.out).autograded("ada", LESSON).read_text())
    page = markdown2html(cell(shown, "why")["source"])
    assert "&lt;script&gt;" in page
    assert not any(tag in page for tag in ("<script", "<a", "<img"))
    assert cell(shown, "double")["outputs"] == []


def test_any_text_is_a_student_id(room):
    students = ["=1+1", "José Ñ", "a[1]*", "50% {x}", "李"]
    for student in students:
        room.hand_in(student, b"\xef\xbb\xbf" + json.dumps(room.solved()).encode(), "x/a (1).ipynb")
    room.out = room.out.with_name("out? 100%41 [é]")
    room.grade()
    scores = {row["student"]: row["auto_score"] for row in room.table("grades.csv")}
    assert scores == dict.fromkeys(["'=1+1", *students[1:]], "7")
    assert (room.out / "gradebook.db").exists()


@pytest.mark.parametrize(
    ("content", "reason"), [(b'{"cells": [', "cut short"), (b"", "empty"), (b"%PDF-1.7", "PDF")]
)
def test_an_unreadable_file_has_a_reason_and_no_score(room, content, reason):
    room.hand_in("ada", content)
    room.grade()
    row = room.row()
    assert (row["status"], row["auto_score"], row["manual_score"]) == ("unreadable", "", "")
    assert reason in row["notes"]


@pytest.mark.parametrize("fault", ["1 / 0", "False", 'check("halve", halve, "no such layer")'])
def test_a_broken_test_is_a_grader_error_and_never_a_zero(room, fault):
    source = f"'''\ncheck(\"halve\", halve)\n'''\n{fault}"
    room.edit_master(lambda notebook: cell(notebook, "halve_test").update(source=source))
    assert graded(room, room.solved()) == {"double": "3", "halve": ""}
    assert (room.row()["status"], room.row()["auto_score"]) == ("grader_error", "")
    assert "halve_test" in (room.out / "grader-errors.log").read_text()
    assert room.grade().graded == 1


def test_an_oracle_that_cannot_be_made_is_a_grader_error(room):
    broken = "from bandit_utils import Unfinished\nraise Unfinished()"
    (room.master.parent / "oracles.py").write_text(broken)
    assert graded(room, room.solved()) == {"double": "", "halve": ""}


def duplicate(cells, i):
    cells.insert(i, copy.deepcopy(cells[i]))


def move(cells, i):
    cells.insert(7 * i % len(cells), cells.pop(i))


def delete(cells, i):
    if cells[i]["id"] not in ("double", "halve", "why"):
        del cells[i]


def retype(cells, i):
    cells[i]["cell_type"] = "markdown" if cells[i]["cell_type"] == "code" else "raw"


def windows(cells, i):
    cells[i]["source"] = "".join(cells[i]["source"]).replace("\n", "\r\n").splitlines(True)


def scratch(cells, i):
    source = ["sum = None", "import missing", "while True: pass", "double(", "x = halve(1)"][i % 5]
    cells.insert(i, {"cell_type": "code", "id": "", "source": source, "metadata": {}})


def scramble(cells, i):
    cells[i]["metadata"] = [None, {"nbgrader": 3}, {"tags": ["skip-execution"]}][i % 3]


@pytest.mark.parametrize("examples", [30, pytest.param(600, marks=pytest.mark.audit)])
def test_damage_that_keeps_the_answers_keeps_the_grade(room, examples):
    damages = st.sampled_from([duplicate, move, delete, retype, windows, scratch, scramble])

    @settings(max_examples=examples, derandomize=True, deadline=None, database=None)
    @given(
        st.lists(st.tuples(damages, st.integers(0, 40)), max_size=8),
        *[st.booleans()] * 3,
    )
    def holds(steps, split, anonymous, wrong):
        notebook = room.solved(halve="def halve(x):\n    return x / " + "23"[wrong])
        cells = notebook["cells"]
        for damage, place in steps:
            damage(cells, place % len(cells))
        for whole in [c for c in cells if split and c["source"] == DOUBLE]:
            whole["source"], rest = DOUBLE.rsplit("\n", 1)
            half = {"cell_type": whole["cell_type"], "source": rest, "metadata": {}}
            cells.insert(next(i for i, c in enumerate(cells) if c is whole) + 1, half)
        for each in cells if anonymous else []:
            each.update(id=None, metadata={})
        assert graded(room, notebook) == {"double": "3", "halve": "0" if wrong else "4"}
        assert WHY in room.result().written[0].answer

    holds()
