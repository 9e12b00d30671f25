"""`course.toml` and `adjustments.csv`."""

import random
from datetime import datetime
from itertools import combinations
from pathlib import Path

import pytest

from grading.course import Lesson
from grading.course.rules import Rules, read_rules
from grading.errors import Refusal
from grading.grades.totals import best_mean
from grading.records.adjustments import read_adjustments
from grading.records.dates import read_moment
from tests.grading.terms import ONE, TWO, WRONG
from tests.shipping.coursework import copy_checkout

LATE = f"[late]\nper_day = 0.1\nmost = 0.5\n[lessons.{ONE}]\ndue = 2027-04-{{}}T12:00:00Z\n"
CLEAN = f"student,lesson,due,excused,points,reason\nJosé,{ONE},2027-04-27,yes,-1.5,Grippe à Noël\n"


def adjust(term, text):
    (term.out / "adjustments.csv").write_text(text)
    term.run(term.inbox)


def test_the_late_rule_follows_the_due_date_and_an_extension(term, capsys):
    stamp = b"2027-04-22 12:30:00.000000 UTC"
    term.run({f"ann/{ONE}/a.ipynb": term.work(), f"ann/{ONE}/timestamp.txt": stamp})
    assert term.scores("total") == {("ann", ONE): "7"}
    for day, total in [("20", "4.3"), ("01", "2.5"), ("22", "6.1")]:
        (term.course / "course.toml").write_text(LATE.format(day))
        term.run(term.inbox)
        assert term.scores("total") == {("ann", ONE): total}
        assert f" to {total} (Handed in 2027-04-22 12:30" in capsys.readouterr().out
    assert "1 day late" in term.page("ann")
    adjust(term, "student,lesson,due,reason\nann,1,2027-04-22,<b>flu</b>\n")
    assert term.scores("total") == {("ann", ONE): "7"}
    assert "Extension to 2027-04-22 23:59: &lt;b&gt;flu" in term.page("ann")


def test_late_work_without_a_time_has_no_total_until_its_time_is_given(term, capsys):
    (term.course / "course.toml").write_text(LATE.format(20))
    term.run({"ann_LATE_11_901_a.ipynb": term.work()})
    assert term.scores("total") == {("11", ONE): ""} and "handed_in" in capsys.readouterr().out
    adjust(term, "student,lesson,handed_in\n11,1,2027-04-21 09:00\n")
    assert term.scores("total") == {("11", ONE): "6.1"}


@pytest.mark.parametrize("owner", ["Ann Li_11", "Group A_4"])
def test_moodles_worksheet_gives_the_time(term, owner):
    (term.course / "course.toml").write_text(LATE.format(20))
    term.run({f"{owner}_assignsubmission_file/a.ipynb": term.work()})
    sheet = (
        "Identifier,Full name,Group,Grade,Maximum grade,Can be changed,Last modified (submission)\n"
        'Participant 11,Ann Li,Group A,{},9.00,Yes,"Wednesday, 21 April 2027, 1:05 PM"\n'
    )
    assert term.export(sheet.format("")) == (0, sheet.format(5.2))


def test_the_total_weighs_drops_and_excuses(term, capsys):
    term.run({"ann/a.ipynb": term.work(halve=WRONG), "bob/a.ipynb": term.work()})
    term.run({"ann/a.ipynb": term.work(TWO)})
    assert term.totals() == {"ann": "55.56", "bob": "38.89"}
    (term.course / "course.toml").write_text(f"[lessons.{TWO}]\nweight = 3\n")
    adjust(term, "student,lesson,excused,points,reason\nbob,2,yes,,ill\nann,2,,2,typo\ncy,1,x,,\n")
    assert term.totals() == {"ann": "83.33", "bob": "77.78"}
    assert "row 4, is left out: 'cy' is nobody" in capsys.readouterr().out
    term.export("Student,ID,SIS Login ID,All (1)\nAnn,1,ann,\nBob,2,bob,\n", "--term")
    (term.course / "course.toml").write_text("drop_lowest = 1\n")
    term.run(term.inbox)
    assert term.totals() == {"ann": "100", "bob": "77.78"}
    assert "ann term total: total 83.33 to 100" in capsys.readouterr().out
    adjust(term, "student,lesson,excused\nann,1,yes\n")
    assert f"ann {ONE}: total 3 to blank (Excused)" in capsys.readouterr().out


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("reason", "reason,my remarks").replace("Noël", "Noël,ask her"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace("-1.5", "-1,5").replace("2027-04-27", "27.04.2027"),
        CLEAN.replace(",", "\t").replace("yes", "TRUE").replace("2027-04-27", "4/27/27"),
        "Extensions\n\n" + CLEAN.replace("student,lesson", " Student , LESSON") + ",,,,,\n",
        CLEAN.replace(ONE, "1").replace("2027-04-27", "27 Apr 2027").replace("\n", ",,\n"),
    ],
)
def test_adjustments_read_as_spreadsheets_save_them(tmp_path, text):
    def read(text):
        (tmp_path / "a.csv").write_bytes(text.encode())
        [row] = read_adjustments(tmp_path / "a.csv", [ONE, TWO])
        return vars(row) | {"row": 0}

    assert read(text) == read(CLEAN) and read(CLEAN)["points"] == -1.5


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (CLEAN.replace("2027-04-27", "04/05/2027").encode(), "row 2.*several ways"),
        (CLEAN.replace("2027-04-27", "27 April").encode(), "several ways"),
        (CLEAN.replace("-1.5", "-1,5").encode(), "more cells"),
        (CLEAN.replace("Grippe à Noël", "").encode(), "need a reason"),
        (CLEAN.replace("points", "pionts").encode(), "pionts"),
        (CLEAN.replace(ONE, "7").encode(), "row 2"),
        (CLEAN.encode("cp1252"), "UTF-8"),
    ],
)
def test_an_unclear_adjustment_names_its_cause(tmp_path, data, cause):
    (tmp_path / "a.csv").write_bytes(data)
    with pytest.raises(Refusal, match=cause):
        read_adjustments(tmp_path / "a.csv", [ONE])


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2027-04-27 23:59 UTC+2", "23:59:00+02:00"),
        ("2027-04-27 23:59 GMT-05:30", "23:59:00-05:30"),
        ("2027-04-27T18:00:00.5+0200", "18:00:00+02:00"),
        ("2027-04-27 18:00 Europe/Berlin", "18:00:00+02:00"),
        ("2027-04-27 18:00Z", "18:00:00+00:00"),
        ("27.04.2027 18.30", "18:30:00"),
        ("27.04.2027, 18 Uhr", "18:00:00"),
        ("27/04/2027 18h30", "18:30:00"),
        ("2027-04-27 18h", "18:00:00"),
        ("April 27, 2027 at 6 p.m.", "18:00:00"),
        ("Tue 27 Apr 2027 12:05 AM", "00:05:00"),
        ("4/27/27 6pm", "18:00:00"),
        ("2027-04-27 24:00", "23:59:59"),
    ],
)
def test_a_time_is_read_as_its_writer_meant_it(text, meant):
    assert read_moment(text).isoformat() == f"2027-04-27T{meant}"


@pytest.mark.parametrize(
    "time", ["23:59 CEST", "18:00 EST", "1800", "18", "noon", "18:00 pm", "UTC+2", "0,75", "+02:00"]
)
def test_a_time_that_is_not_certain_is_refused_with_its_cell(tmp_path, time):
    (tmp_path / "a.csv").write_text(f'student,lesson,handed_in\nann,1,"2027-04-27 {time}"\n')
    with pytest.raises(Refusal, match="row 2: in the column handed_in"):
        read_adjustments(tmp_path / "a.csv", [ONE])


def test_the_drop_is_the_one_that_helps_most():
    rng = random.Random(0)
    for _ in range(300):
        shares = {x: rng.choice([0, 1, rng.random()]) for x in "abcdef"}
        weights, n = {x: rng.choice([0.5, 1, 3, 10]) for x in shares}, rng.randrange(6)
        means = {
            kept: sum(weights[x] * shares[x] for x in kept) / sum(weights[x] for x in kept)
            for kept in combinations(shares, 6 - n)
        }
        mean, dropped = best_mean(shares, weights, n)
        assert mean == pytest.approx(max(means.values()))
        assert mean == pytest.approx(means[tuple(x for x in shares if x not in dropped)])


def test_a_day_ends_at_midnight():
    assert read_moment("2027-04-05") == datetime(2027, 4, 5, 23, 59, 59)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("drop_lowst = 1", "Did you mean drop_lowest"),
        ("[late]\nper_day = 10", "from 0 to 1"),
        (f"[lessons.{ONE}]\ndue = 'Monday'", "without quotes"),
        ("[lessons.01_tinny]", ONE),
        ("[lessons.1]", f"no key `lessons.1`. Did you mean {ONE}[?]"),
        ("[late]\ndrop_lowest = 1", "only stand above the first heading"),
        ("per_day = 0.1", r"only stand below the heading \[late\]"),
        ("[late]\ndue = 2027-04-20", "only stand below a lesson's heading"),
        ("title = ", "course.toml"),
        ("graded = main", "line 1.*straight quotes"),
        ("staff = [1]", "staff must be text"),
        (f"[lessons.{ONE}]\npoints = 4", "must name each exercise"),
        (f"[lessons.{ONE}]\npoints = {{ halve = -1 }}", "points.halve must be a number"),
        (f"[lessons.{ONE}]\npoints = {{ halve_test = 1 }}", "halve_test .* Did you mean halve"),
        (f"[lessons.{ONE}]\noptional = ['dobule']", "dobule .* Did you mean double"),
        (f"[lessons.{ONE}]\noptional = 'why'\npoints.why = 1", "also has points"),
    ],
)
def test_a_slip_in_the_rules_is_refused(room, text, cause):
    (room.course / "course.toml").write_text(text)
    with pytest.raises(Refusal, match=cause):
        assert Lesson(room.master.parent).points


@pytest.mark.parametrize(
    ("late", "words"),
    [
        ("grace_minutes = 5", ""),
        ("per_day = 0.07", " Each started day of delay costs 7% of the maximum."),
        (
            "per_day = 0.1\nmost = 0.5",
            " Each started day of delay costs 10% of the maximum, up to 50% in total.",
        ),
    ],
)
def test_students_see_the_late_rule_beside_the_due_date(room, late, words):
    rules = f"[late]\n{late}\n[lessons.{ONE}]\ndue = 2027-04-20T12:00:00Z"
    (room.course / "course.toml").write_text(rules)
    title = Lesson(room.master.parent).cells[0].source
    assert title.endswith(f"**Due:** Tue 20 April 2027, 12:00 (UTC+00:00).{words}")


def test_the_courses_own_file_sets_no_rule_and_its_examples_are_valid(tmp_path):
    root = Path(__file__).parents[2]
    assert read_rules(root) == Rules()
    copy_checkout(tmp_path)
    (tmp_path / "course.toml").write_text((root / "course.toml").read_text().replace("#: ", ""))
    assert read_rules(tmp_path).late.per_day
    assert Lesson(tmp_path / "solutions" / "04_ucb1").points["kl_upper_bounds_test"] == 0


def test_other_points_reach_the_lms_at_once_and_each_mark_keeps_its_share(term):
    term.run({"s_11_91_a.ipynb": term.work(why="Since.", double="def double(x): return x")})
    term.mark("11", "why", 1.5)
    term.mark("11", "double_test_1", 1)
    rules = term.course / "course.toml"
    rules.write_text(f"[lessons.{ONE}]\npoints = {{ double = 10, why = 4 }}\noptional = ['halve']")
    status, filled = term.export(f"Student,ID,Section,{ONE} (1)\nS,11,A,\n")
    row = term.row("11")
    assert (row["auto_max"], row["manual_score"], row["status"]) == ("10", "3", "graded")
    assert status == 0 and "S,11,A,6.33" in filled
    assert "Every test passed" in term.page("11") and "0 / 0" in term.page("11")


def test_an_optional_part_costs_nothing_waits_for_nobody_and_keeps_its_mark(term):
    term.run(
        {
            "a/x.ipynb": term.work(why="Since."),
            "b/x.ipynb": term.work(why="So.", halve="import nil"),
        }
    )
    term.mark("a", "why", 2)
    rules = term.course / "course.toml"
    rules.write_text(f"[lessons.{ONE}]\noptional = ['why', 'halve']")
    term.run(term.inbox)
    assert [(r["total"], r["status"]) for r in term.table("grades.csv")] == [("3", "graded")] * 2
    rules.unlink()
    term.run(term.inbox)
    assert term.row("a")["manual_score"] == "2"
