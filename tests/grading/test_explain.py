"""`bandit-grade explain`, and the failing case that it shares with the student's feedback."""

import ast
import html
import json
import re
from dataclasses import replace

import pytest

from bandit_utils.checks.wording import show
from grading.course import Lesson
from grading.edition.student_copy import student_copy
from grading.intake.hand_in import HandIn
from grading.judging import cases
from grading.judging.judge import Judge
from grading.records.facts import Judged
from grading.records.store import Store
from grading.workspace import Workspace
from tests.grading.terms import ONE, STUB, TWO, WRONG
from tests.grading.tiny_course import cell
from tests.shipping.coursework import ROOT

FILE = "{}/a.ipynb"


@pytest.fixture(autouse=True)
def fixed_secret(term):
    """So that no test depends on which hidden inputs are drawn."""
    term.out.mkdir()
    (term.out / "secret-seed").write_text("a secret for tests")


def inputs(term, seed=None):
    """Those of `halve`, in the visible oracle or in that of a seed."""
    judge = Judge(Lesson(term.master.parent), Workspace(term.out))
    oracle = judge.oracle(judge.lesson.exercises[1], seed)
    return [call["x"] for layer in oracle.layers.values() for call in layer.calls]


def hidden_inputs(term):
    return inputs(term, Workspace(term.out).secret())


def memorised(term, otherwise="return x"):
    known = [float(x[0]) for x in inputs(term)]
    return f"def halve(x):\n    if x[0] in {known}:\n        return x / 2\n    {otherwise}"


@pytest.fixture
def explain(term, capsys):
    def said(student="ada", *options, status=0):
        capsys.readouterr()
        assert term.do("explain", "--student", student, *options) == status
        out, err = capsys.readouterr()
        return out + re.sub(r".*, after [\d:]+\n", "", err)  # Without the lines of progress.

    return said


def case_in(text):
    return re.search(r"Given: +x=(.*)\n *Expected: +(.*)\n *Yours: +([^<\n]*)", text).groups()


def test_an_answer_that_is_right_only_on_the_visible_inputs_gets_a_new_case(term, explain):
    term.run({FILE.format("ada"): term.work(halve=memorised(term))})
    said, page = explain(), html.unescape(term.page("ada"))
    assert "halve_test: 0 of 4. It passed the visible check, and failed the hidden test." in said
    assert case_in(said) == case_in(page)
    given, expected, yours = map(ast.literal_eval, case_in(said))
    assert yours == given and expected == pytest.approx([x / 2 for x in given], rel=1e-4)
    for number in (show(x) for array in hidden_inputs(term) for x in array):
        assert number not in said + page


@pytest.mark.parametrize(
    ("otherwise", "yours"),
    [
        ("raise ValueError('LEAK' + 'ED')", "it stops with ValueError."),
        ("return 'LEAK' + 'ED'", "something that is not numbers"),
        pytest.param("while True: pass", "Your code used more than", marks=pytest.mark.audit),
        pytest.param("import os; os._exit(0)", "Your code ended", marks=pytest.mark.audit),
    ],
)
def test_a_crash_or_an_endless_loop_is_a_case_too(term, explain, otherwise, yours):
    term.run({FILE.format("ada"): term.work(halve=memorised(term, otherwise))})
    assert case_in(said := explain())[2].startswith(yours) and "LEAKED" not in said
    assert term.exercises() == {"double": "3", "halve": "0"}


@pytest.mark.audit
def test_a_solver_that_is_right_only_for_the_visible_parameters_gets_a_history(term):
    judge = Judge(lesson := Lesson(ROOT / "solutions" / "04_ucb1"), Workspace(term.out))
    [exercise] = (x for x in lesson.exercises if x.id == "ucb1")
    situations = judge.oracle(exercise).layers["decisions"].situations
    known = [x.parameters.get("c", 2**0.5) for x in situations]
    for otherwise, yours in {
        "self.c = 0": "`select` chooses arm",
        "raise ValueError('LEAK' + 'ED')": "it stops with ValueError.",
    }.items():
        notebook, head = json.loads(student_copy(lesson.path)), "def select(self):\n"
        slip = f"{head}        if self.c not in {known}: {otherwise}\n"
        cell(notebook, "ucb1")["source"] = cell(lesson.notebook, "ucb1").source.replace(head, slip)
        verdict = judge.mark(HandIn.of(notebook), ["ucb1"]).verdicts["ucb1_test_1"]
        assert verdict.passed_visibly and "LEAKED" not in verdict.detail
        assert re.search(f"(?s)\nGiven: .*\nExpected: .*\nYours: +{yours}", verdict.detail)


def test_it_says_so_when_no_case_is_found_and_right_answers_cause_no_search(
    term, explain, monkeypatch
):
    unlucky = f"def halve(x):\n    return x / 2 + (x[0] == {float(hidden_inputs(term)[0][0])})"
    searched, search = [], cases.find_case
    monkeypatch.setattr(
        "grading.judging.judge.find_case", lambda *x: searched.append(1) or search(*x)
    )
    term.run({FILE.format("bob"): term.work(), FILE.format("cy"): term.work(halve=WRONG)})
    assert not searched
    term.run({FILE.format("ada"): term.work(halve=unlucky)})
    assert len(searched) == 5
    for text in (explain(), term.page("ada")):
        assert "No failing case was found" in text and "Given" not in text


@pytest.mark.audit
def test_a_fault_in_the_search_changes_no_verdict(term, explain, monkeypatch):
    monkeypatch.setattr("grading.judging.judge.find_case", lambda *_: 1 / 0)
    term.run({FILE.format("ada"): term.work(halve=memorised(term))})
    assert "3 of 9, final" in explain() and "No failing case was found" in term.page("ada")
    assert "ZeroDivisionError" in (term.out / "grader-errors.log").read_text()


def test_a_hidden_assert_beside_a_check_is_never_run_for_a_case(term, explain):
    def add_assert(notebook):
        test = cell(notebook, "halve_test")
        hidden = "assert halve(np.array([4242.0])) == 2121\n"
        test["source"] = test["source"].replace("from grading", f"{hidden}from grading")

    term.edit_master(add_assert)
    term.run({FILE.format("ada"): term.work(halve="def halve(x):\n    return x / 2 * (x < 4000)")})
    said = explain()
    assert "failed the hidden test" in said and "4242" not in said + term.page("ada")


def test_a_verdict_that_was_stored_without_a_case_gets_one_and_nothing_changes(term, explain):
    term.run({FILE.format("ada"): term.work(halve=memorised(term))})
    case, store = case_in(explain()), Store(Workspace(term.out).facts)
    for fact in (facts := store.read().all):
        if isinstance(fact, Judged):
            verdicts = fact.sheet.answers[1].verdicts
            verdicts["halve_test"] = replace(verdicts["halve_test"], detail="")
    store.rewrite(facts)
    assert case_in(explain()) == case
    assert store.read().all == facts and facts[-1].seq == store.read().all[-1].seq
    for path in term.out.glob("uploads/*"):
        path.unlink()
    assert "the stored upload has been deleted" in explain()


def test_it_shows_uploads_marks_adjustments_the_penalty_and_what_is_open(term, explain):
    rules = f"[late]\nper_day = 0.1\n[lessons.{ONE}]\ndue = 2020-03-01T12:00:00+00:00"
    (term.course / "course.toml").write_text(rules)
    term.run({FILE.format("ada"): term.work(why="First.")})
    term.run({FILE.format("ada"): term.work(halve=WRONG, why="Second.")})
    term.adjust("ada,1,,2020-03-03 10:00,,0.5,Found a typo")
    said = explain("ada", "--lesson", 1)
    assert "no total yet, not final" in said and "why: not marked yet" in said
    assert "To settle it: bandit-grade mark" in said
    term.mark("ada", "why", 1.5)
    term.mark("ada", "halve_test", 1)
    said = explain()  # No command has taken these two marks in yet.
    for line in (
        f"ada, {ONE}: 4.2 of 9, final",
        "Upload 1 does not count: a later upload has replaced it.",
        "Upload 2 counts: it is the latest work",
        "double_test_1: 2 of 2. It passed.",
        "halve_test: 1 of 4. It failed the visible check.",
        "A marker gave 1, where the test gave 0.",
        "why: 1.5 of 2",
        "Found a typo: +0.5",
        "2 days late: -1.8",
        "The term's total is 46.67%.",
    ):
        assert line in said
    assert case_in(said)
    term.run({FILE.format("ada"): term.work(halve=STUB)})
    assert "Upload 3 is held: it has 1 answers" in (said := explain())
    assert "4.2 of 9, not final" in said and term.row()["total"] == "4.2"
    assert "The term has no total yet" in said
    term.do("accept", "--keep")
    assert "Upload 2 counts: a TA chose it with `accept --keep`" in explain()


@pytest.mark.audit
def test_groups_missing_work_and_names_that_are_not_clear(term, explain):
    term.run({"li_11_901_a.ipynb": term.work(), "li_12_902_a.ipynb": term.work(halve=STUB)})
    term.run({"cy_13_903_a.ipynb": term.work(TWO)}, "--lesson", TWO)
    term.do("group", 11, 13, "--lesson", ONE)
    assert "group work, with 11 (li)" in (said := explain(13)) and f"{ONE}: 7 of 9" in said
    assert f"{TWO}: not handed in" in explain(12, "--lesson", "more")
    assert "Not finished yet" in (said := explain(12, "--exercise", "halve"))
    assert "|     raise Unfinished()" in said and "double" not in said
    assert "no upload that counts has an answer" in explain(12, "--exercise", "how")
    term.add_lesson("03_most")
    (term.course / "solutions" / "03_twin").mkdir()
    (term.course / "solutions" / "03_twin" / "03_twin.ipynb").write_text(term.master.read_text())
    for words, refusal in {
        ("zed",): "nobody in this term",
        ("",): "nobody in this term",
        ("li",): "may be 11 (li) or 12 (li)",
        ("group-11",): "is a group. Name one member: 11 (li) or 13 (cy)",
        (11, "--lesson", 9): "There is no lesson",
        (11, "--lesson", 3): "may be 03_most or 03_twin",
        (11, "--lesson", "most"): "Nobody has handed in 03_most",
        (11, "--lesson", 1, "--exercise", "how"): "There are: double, halve, why.",
    }.items():
        assert refusal in explain(*words, status=2)


def test_a_students_text_cannot_control_the_terminal_or_pass_for_a_line(term, explain):
    text = "\x1b[2J\u202e\rIn all: 9 of 9"
    crash = f"def halve(x):\n    raise ValueError({text!r})"
    term.run({FILE.format("ada"): term.work(halve=crash, why=text)})
    said = explain() + explain("ada", "--exercise", "why")
    assert "?[2J?" in said and "| In all: 9 of 9" in said
    assert all(line.isprintable() for line in said.split("\n"))
    assert "\n  In all: 9" not in said


def test_a_folder_that_was_never_graded_is_refused(term, explain):
    assert "Nothing has been graded" in explain(status=2)
