"""Which upload counts, week after week, and what an update of the course may change."""

import json
import re

import pytest
from nbformat.v4 import new_markdown_cell

from grading.judging.judge import Judge
from grading.lms.roster import zipped
from tests.grading.terms import ONE, STUB, TWO, WRONG
from tests.grading.tiny_course import HALVE, cell, check_cell, graded_cell, remove

CANVAS = f"Student,ID,Section,{ONE} (1)\nAnn,11,A,{{}}\n"


def packed(*notebooks):
    return zipped({f"{i}.ipynb": notebook for i, notebook in enumerate(notebooks)})


def test_the_second_week_leaves_the_first_as_it_was(term, capsys):
    bad, good, new = term.work(halve=WRONG), term.work(), term.work(TWO)
    term.run({"ann_LATE_11_901_a.ipynb": bad, "bob_12_902_a.ipynb": good})
    before = term.table("grades.csv")
    term.run({"ann_11_903_h.zip": packed(good, new), "bob_12_904_h.zip": packed(bad, new)})
    assert [row for row in term.table("grades.csv") if row["lesson"] == ONE] == before
    assert "late" in before[0]["notes"] and term.scores()["11", TWO] == "7"
    assert term.states().count((ONE, "held")) == 2
    assert f"11 {ONE}: upload 3, with 7 points" in capsys.readouterr().out
    term.do("accept", "--student", "11", "--lesson", "1")
    assert (term.scores()["11", ONE], term.scores()["12", ONE]) == ("7", "7")
    assert f"11 {ONE}: auto 3 to 7" in capsys.readouterr().out


def test_a_named_lesson_is_the_only_one_that_counts_until_its_own_download_comes(term):
    files = {"ann/h.zip": packed(term.work(), term.work(TWO))}
    term.run(files, "--lesson", ONE)
    assert term.scores("status") == {("ann", ONE): "graded", ("ann", TWO): "held"}
    assert term.totals() == {"ann": "77.78"}
    term.run(files, "--lesson", TWO)
    assert term.scores() == {("ann", ONE): "7", ("ann", TWO): "7"}


def test_a_repeated_download_does_not_undo_a_late_folder(term, capsys):
    first = term.run({"ann/a.ipynb": term.work(halve=WRONG)})
    term.run({"ann/a.ipynb": term.work()})
    capsys.readouterr()
    term.run(first)
    assert term.scores() == {("ann", ONE): "7"}
    assert term.states() == [(ONE, "replaced"), (ONE, "counts")]
    assert "accept --upload 1" in capsys.readouterr().out  # She may have gone back to it.
    term.do("accept", "--upload", 1)
    assert term.scores() == {("ann", ONE): "3"}


def test_the_lms_order_decides_even_if_the_older_download_comes_second(term):
    term.run({"ann_11_905_a.ipynb": term.work()})
    term.run({"ann_11_901_a.ipynb": term.work(halve=WRONG)})
    assert term.scores() == {("11", ONE): "7"}


@pytest.mark.parametrize(
    ("later", "score"),
    [
        (f"{HALVE}\n    raise Unfinished()", "7"),
        (f"{HALVE}\n# raise Unfinished()", "7"),
        (STUB, "3"),
    ],
)
@pytest.mark.parametrize("together", [True, False])
def test_a_later_upload_counts_unless_it_has_fewer_answers(term, later, score, together):
    first = {"ann_11_901_a.ipynb": term.work(halve=WRONG)}
    second = {"ann_11_902_a.ipynb": term.work(halve=later)}
    for download in [first | second] if together else [first, second]:
        term.run(download)
    assert term.scores() == {("11", ONE): score}
    assert ((ONE, "held") in term.states()) == (later == STUB)


def test_one_notebook_may_hold_two_lessons(term):
    first, second = (json.loads(term.work(lesson)) for lesson in (ONE, TWO))
    first["cells"] += second["cells"]
    term.run({"ann/both.ipynb": json.dumps(first).encode()})
    assert term.scores() == {("ann", ONE): "7", ("ann", TWO): "7"}


@pytest.mark.parametrize("name", ["report.pdf", "x.ipynb", "hand-in.zip"])
def test_a_download_with_nothing_readable_leaves_last_week_alone(term, name):
    term.run({"ann/a.ipynb": term.work()})
    term.run({f"ann/{name}": b"%PDF-1.7"})
    assert term.scores("status") == {("ann", ""): "unreadable", ("ann", ONE): "graded"}


def test_an_exported_grade_moves_only_after_accept(term, capsys):
    term.run({"ann_11_901_a.ipynb": term.work(halve=WRONG)})
    assert term.export(CANVAS.format("")) == (0, CANVAS.format("3"))
    term.run({"ann_11_902_a.ipynb": term.work()})
    assert term.scores() == {("11", ONE): "3"} and "was exported" in capsys.readouterr().out
    term.do("accept")
    term.edit_master(lambda nb: nb.cells.insert(8, check_cell("more", "halve", "large", 1)))
    term.run(term.inbox)
    assert term.scores() == {("11", ONE): "7"} and "a regrade would" in capsys.readouterr().out
    term.do("accept")
    assert [row["total_after"] for row in term.table("changes.csv")] == ["3", "7", "8"]


def test_only_a_changed_test_regrades_and_only_its_exercise(term, monkeypatch):
    term.run({"ann/a.ipynb": term.work()})
    asked, mark = [], Judge.mark
    monkeypatch.setattr(Judge, "mark", lambda *args: asked.append(args[2]) or mark(*args))
    term.edit_master(lambda nb: cell(nb, "demonstration").update(source="colour = 'red'"))
    oracles = term.master.with_name("oracles.py")
    oracles.write_text(oracles.read_text() + "# A remark.\n")
    term.run(term.inbox)
    assert asked == []
    oracles.write_text(oracles.read_text().replace("x / 2", "x / 4"))
    term.run(term.inbox)
    assert asked == [("halve",)] and term.scores() == {("ann", ONE): "3"}


def test_work_from_before_a_new_question_keeps_its_maximum(term, capsys):
    old = term.work()
    term.run({"ann/a.ipynb": old})
    question = graded_cell(new_markdown_cell, "A scheme.", "new", 5, solution=True)
    term.edit_master(lambda nb: nb.cells.extend([new_markdown_cell("And so?"), question]))
    term.run({"bob/a.ipynb": old})
    assert term.scores("manual_max") == {("ann", ONE): "2", ("bob", ONE): "7"}
    assert f"bob {ONE}: has no new, so it may be an older revision" in capsys.readouterr().out


def test_work_from_before_a_new_exercise_keeps_its_maximum(term):
    whole, old = term.master.read_text(), json.loads(term.work())
    for id in ("halve", "halve_test"):
        term.edit_master(lambda nb, id=id: remove(nb, id))
        remove(old, id)
    term.run({"ann/a.ipynb": json.dumps(old).encode()})
    term.master.write_text(whole)
    term.run({"bob/a.ipynb": term.work()})
    assert term.scores("auto_max") == {("ann", ONE): "3", ("bob", ONE): "7"}
    assert term.totals() == {"ann": "60", "bob": "77.78"}


def test_a_folder_from_a_later_release_is_refused(term, capsys):
    term.run({"ann/a.ipynb": term.work()})
    (term.out / "format-version").write_text("99")
    assert term.do("accept") == 2 and "later release" in capsys.readouterr().err


@pytest.mark.parametrize("is_late", [True, False])
def test_one_eager_student_does_not_open_the_next_lesson(term, is_late):
    week = {f"s{i}/a.ipynb": term.work() for i in range(3)}
    draft = term.work(TWO, halve=WRONG)
    late = {"di/h.zip": packed(term.work(), draft)}
    for download in [week, late] if is_late else [week | {"di/a.ipynb": draft}]:
        term.run(download)
    assert term.totals()["s0"] == "77.78"
    term.run({f"{x}/h.zip": packed(term.work(), term.work(TWO)) for x in ("s0", "s1", "di")})
    assert [term.scores()[x, TWO] for x in ("s0", "s1", "di")] == ["7"] * 3


def test_a_run_names_each_held_upload_once(term, capsys):
    """One upload keeps a grade from being final. The other was handed in for another lesson."""
    term.run({"ann/a.ipynb": term.work(), "bob/a.ipynb": term.work()}, "--lesson", "1")
    term.run({"ann/a.ipynb": term.work(halve=STUB)}, "--lesson", "1")
    capsys.readouterr()
    late = {"bob/a.ipynb": term.work(halve=WRONG), "bob/b.ipynb": term.work(TWO)}
    term.run(late, "--lesson", "2")
    listed, _, questions = capsys.readouterr().out.partition("These need a person")
    assert re.findall(rf"(\w+) {ONE}.* upload \d, with", listed) == ["bob"]
    assert re.findall(rf"(\w+) {ONE}.* upload \d, with", questions) == ["ann"]
