"""A student chooses one project, and is never counted as missing the others."""

import re

import nbformat
import pytest

from grading.course import Lesson
from grading.errors import Refusal
from tests.grading.systems import Canvas
from tests.grading.terms import ONE, THREE, TWO, WRONG, Course


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """11 does one project, 12 the other, 13 both, and 14 none. 7 points of 9 are 77.78%."""
    term = Course(tmp_path_factory.mktemp("term"))
    term.add_lesson(THREE)
    for name in (TWO, THREE):
        notebook = nbformat.read(path := term.course / "solutions" / name / f"{name}.ipynb", 4)
        notebook.metadata.setdefault("bandit_course", {})["project"] = True
        nbformat.write(notebook, path)
    term.run({f"s_{id}_9{id}_a.ipynb": term.work() for id in (11, 12, 13, 14)})
    blank = "def double(x):\n    return x"
    projects = {
        "s_11_811_a.ipynb": term.work(TWO),
        "s_12_812_a.ipynb": term.work(THREE),
        "s_13_813_a.ipynb": term.work(TWO, double=blank, halve=WRONG),
        "s_13_813_b.ipynb": term.work(THREE),
    }
    term.run(projects, "--lesson", "projects")
    return term


def exported(term, rules, *options):
    (term.course / "course.toml").write_text(rules)
    status, filled = term.export(Canvas().export("Grade", {}), "--column", "Grade", *options)
    assert status == 0
    return list(Canvas().grades(filled).values())


def test_by_default_no_project_is_in_the_total(term):
    assert exported(term, "", "--term", "--missing-as-zero") == ["77.78"] * 4
    notes = [row["notes"] for row in term.table("term.csv")]
    assert notes == ["", "", "", "not handed in: a project"]


def test_with_a_weight_the_best_project_counts_once(term):
    assert exported(term, "project_weight = 3", "--term") == [*["77.78"] * 3, "19.44"]


def test_one_column_takes_whichever_project_was_chosen(term, capsys):
    assert exported(term, "", "--lesson", "projects") == ["7", "7", "7", ""]
    assert "must allow 9 points" in capsys.readouterr().out
    assert exported(term, "", "--lesson", "projects", "--missing-as-zero") == ["7", "7", "7", "0"]


def test_the_column_of_one_project_has_no_zero_for_those_who_chose_another(term):
    assert exported(term, "", "--lesson", THREE, "--missing-as-zero") == ["EX", "7", "7", "0"]


def test_an_excuse_from_one_project_is_an_excuse_from_all(term):
    term.adjust(f"14,{THREE},,,yes,,ill")
    try:
        assert exported(term, "project_weight = 3", "--term") == ["77.78"] * 4
    finally:
        term.adjust()


def test_a_weight_for_one_project_is_refused(term):
    (term.course / "course.toml").write_text(f"[lessons.{TWO}]\nweight = 2")
    assert Lesson(term.course / "solutions" / ONE).points
    with pytest.raises(Refusal, match="Set project_weight"):
        assert Lesson(term.course / "solutions" / TWO).points


def test_an_excuse_from_one_project_leaves_no_other_missing(term):
    term.adjust(f"14,{THREE},,,yes,,ill")
    try:
        assert exported(term, "", "--lesson", TWO, "--missing-as-zero")[3] == "EX"
        assert term.table("term.csv")[3]["notes"] == f"excused: {THREE}"
    finally:
        term.adjust()


def test_an_excuse_from_one_of_two_projects_leaves_the_other_its_grade(term):
    term.adjust(f"13,{TWO},,,yes,,an abandoned draft")
    try:
        assert exported(term, "", "--lesson", "projects") == ["7", "7", "7", ""]
    finally:
        term.adjust()


def test_a_term_in_which_nothing_counts_excuses_nobody(term, capsys):
    (term.course / "course.toml").write_text(f"[lessons.{ONE}]\nweight = 0")
    assert term.export(Canvas().export("Grade", {}), "--column", "Grade", "--term") == (2, None)
    assert "No lesson counts towards the term's total" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("student", "weight", "words"),
    [
        (14, 3, "Missing work counts as 0 in the term's total."),
        (14, 0, "It is not in the term's total, because its weight is 0."),
        (12, 3, f"It is not in the term's total, because their project is {THREE}."),
        (13, 3, f"It is not in the term's total, because their project is {THREE}."),
    ],
)
def test_explain_says_whether_a_project_is_in_the_total(term, capsys, student, weight, words):
    (term.course / "course.toml").write_text(f"project_weight = {weight}")
    capsys.readouterr()
    assert term.do("explain", "--student", student, "--lesson", TWO) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [x.strip() for x in lines if "term's total" in x] == [words]


def test_an_extension_for_a_project_that_they_did_not_choose_is_asked_about(term):
    rules = f"[late]\nper_day = 0.1\n[lessons.{THREE}]\ndue = 2020-03-01T12:00:00Z"
    extension, late = "12,{},2020-03-08 12:00,,,,ill".format, f"12,{THREE},,2020-03-03 10:00,,,"
    others = [f"13,{THREE},,2020-02-01 10:00,,,"]
    (term.course / "course.toml").write_text(rules)
    export = Canvas().export("Grade", {}), "--column", "Grade", "--lesson", "projects"
    try:
        term.adjust(extension(TWO), late, *others)
        status, filled = term.export(*export)
        assert (status, list(Canvas().grades(filled).values())) == (1, ["7", "", "7", ""])
        assert f"row 2 of adjustments.csv is for {TWO}" in term.attention()
        term.adjust(extension(TWO), extension(THREE), late, *others)
        assert exported(term, rules, "--lesson", "projects") == ["7", "7", "7", ""]
    finally:
        term.adjust()


def test_an_oral_on_a_project_does_not_miss_those_who_chose_another(term, capsys):
    (term.course / "course.toml").write_text("")
    capsys.readouterr()
    assert term.do("oral", "--lesson", TWO, "--jobs", 1) == 0
    assert "no upload of theirs counts (1)" in capsys.readouterr().out


def test_explain_similar_and_oral_take_the_word_projects(term, capsys):
    (term.course / "course.toml").write_text("")
    capsys.readouterr()
    assert term.do("explain", "--student", 12, "--lesson", "projects") == 0
    assert f"{THREE}: 7 of 9, final" in (said := capsys.readouterr().out)
    assert TWO not in said

    assert term.do("similar", "--lesson", "projects") == 0
    assert re.findall(r"(\w+): hand-ins compared: 2", capsys.readouterr().out) == [TWO, THREE]

    assert term.do("oral", "--lesson", "projects", "--jobs", 1) == 0
    sheets = {(path.parent.name, path.stem) for path in term.out.glob("oral/*/*.html")}
    assert sheets == {(TWO, "11"), (THREE, "12"), (TWO, "13"), (THREE, "13")}
    assert "no upload of theirs counts (1):\n  14 " in capsys.readouterr().out
    assert term.do("oral", "--lesson", "projects", "--student", 14) == 2
    assert f"no graded upload of {TWO} or {THREE}" in capsys.readouterr().err
