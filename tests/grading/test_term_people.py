"""Every grade reaches the right person, whatever an LMS calls them."""

import pytest

from tests.grading.terms import ONE, TWO, WRONG


def moodle(name, id):
    return f"{name}_{id}_assignsubmission_file/a.ipynb"


def worksheet(*rows):
    header = "Identifier,Full name,Email address,Group,Grade,Maximum grade\n"
    return header + "".join(f"Participant {row},{{}},10.00\n" for row in rows)


@pytest.mark.parametrize("later", ["José Núñez", "Jose Nunez"])
def test_a_moodle_student_stays_one_person_under_a_new_id(term, later):
    term.run({moodle("José Núñez", 101): term.work()})
    term.run({moodle(later, 201): term.work(TWO)})
    sheet = worksheet(f"201,{later},j@example.org,")
    assert term.export(sheet.format(""), "--lesson", ONE, "--lesson", TWO) == (
        0,
        sheet.format(7.78),
    )
    assert term.totals() == {"101": "77.78"}


def test_a_moodle_id_that_comes_again_with_another_name_is_another_person(term):
    term.run({moodle("Ann Li", 101): term.work()})
    term.run({moodle("Bob Ray", 101): term.work(halve=WRONG)})
    assert term.scores() == {("101", ONE): "7", ("101-2", ONE): "3"}


def test_namesakes_are_a_question_that_is_settled_once(term, capsys):
    term.run({moodle("Ann Li", 101): term.work(), moodle("Ann Li", 102): term.work(halve=WRONG)})
    second = term.run({moodle("Ann Li", 201): term.work(TWO)})
    assert "201 (Ann Li) may be 101 or 102" in capsys.readouterr().out
    sheet = worksheet("201,Ann Li,,")
    assert term.export(sheet.format(""), "--term") == (1, sheet.format(""))
    term.do("identify", 201, 102)
    capsys.readouterr()
    term.run(second)
    assert "may be" not in capsys.readouterr().out
    assert term.scores() == {("101", ONE): "7", ("102", ONE): "3", ("102", TWO): "7"}


def test_addresses_in_the_worksheets_tell_namesakes_apart(term):
    term.run({moodle("Ann Li", 101): term.work(), moodle("Ann Li", 102): term.work(halve=WRONG)})
    first = worksheet("101,Ann Li,a@example.org,", "102,Ann Li,b@example.org,")
    term.export(first.format("", ""), command="roster")
    term.run({moodle("Ann Li", 201): term.work(TWO), moodle("Ann Li", 202): term.work(TWO)})
    second = worksheet("201,Ann Li,b@example.org,", "202,Ann Li,a@example.org,")
    assert term.export(second.format("", ""), "--term") == (0, second.format(5.56, 7.78))


def test_marks_follow_the_work_when_two_ids_are_joined(term):
    term.run({"ann/a.ipynb": term.work(why="Since."), "anna/a.ipynb": term.work(TWO)})
    term.mark("ann", "why", 1.5)
    term.do("identify", "ann", "anna")
    assert term.scores("manual_score") == {("anna", ONE): "1.5", ("anna", TWO): "0"}


def test_a_moodle_groups_grade_goes_to_its_members_and_not_to_the_participant_with_its_id(term):
    term.run({moodle("Group A", 12): term.work()})
    sheet = worksheet("11,Ann Li,,Group A", "12,Bob Ray,,Group B", "13,Cy Fox,,Group A")
    assert term.export(sheet.format("", "", "")) == (0, sheet.format(7.78, "", 7.78))
    assert {row["name"]: row["total"] for row in term.table("term.csv")} == {
        "Ann Li": "77.78",
        "Bob Ray": "0",
        "Cy Fox": "77.78",
    }
    assert "the work of the group" in term.row("13")["notes"]


def test_nobody_joins_a_group_by_typing_its_name(term):
    term.run({moodle("Group A", 12): term.work()})
    sheet = "Identifier,Full name,Group,Grade,Maximum grade,Online text\n"
    sheet += "Participant 1,Ann Li,Group A,{},9.00,\nParticipant 2,Bob Ray,,,9.00,Group A\n"
    assert term.export(sheet.format("")) == (0, sheet.format(7))


def test_a_ta_names_the_members_of_a_canvas_group(term, capsys):
    term.run({"team_1_102_9002_x.ipynb": term.work()})
    sheet = "Student,ID,Section,Lab (1)\nAnn,102,A,{}\nBob,103,A,{}\nCy,104,A,{}\n"
    term.export(sheet.format("", "", ""), command="roster")
    assert "Have handed in nothing (2)" in capsys.readouterr().out
    term.do("group", 102, "Bob")
    assert term.export(sheet.format("", "", ""), "--missing-as-zero") == (0, sheet.format(7, 7, 0))


def test_a_studon_teams_grade_reaches_every_member(term):
    term.run({"Ex/Team_7/Li_Ann_ann_11/a.ipynb": term.work()})
    sheet = 'update,team_id,logins,status,mark\n{},7,"ann, bob",notgraded,{}\n'
    assert term.export(sheet.format(0, "")) == (0, sheet.format(1, 7))
    assert term.totals() == {"11": "77.78", "bob": "77.78"}


def test_a_folder_named_by_a_login_is_that_student(term):
    term.run({"Ann/a.ipynb": term.work()})
    sheet = "Student,ID,SIS Login ID,Lab (1)\nAnn Li,11,ann,{}\n"
    assert term.export(sheet.format("")) == (0, sheet.format(7))
    assert len(term.totals()) == 1


@pytest.mark.parametrize("other", ["Wei Li", "Li Wei"])
def test_a_match_by_name_becomes_a_question_once_a_namesake_shows_up(term, other, capsys):
    term.run({moodle("Wei Li", 101): term.work()})
    term.run({moodle(other, 202): term.work(TWO)})
    sheet = worksheet("201,Wei Li,a@example.org,", f"202,{other},b@example.org,")
    term.export(sheet.format("", ""), "--term", "--missing-as-zero")
    assert term.scores() == {("101", ONE): "7", ("202", TWO): "7"}
    if other == "Wei Li":
        assert "201 (Wei Li) may be 101" in capsys.readouterr().out
        term.do("identify", 201, 101)
    for week in (sheet, sheet.replace("Participant 2", "Participant 3")):
        assert term.export(week.format("", ""), "--term") == (0, week.format(3.89, 3.89))


def test_a_new_address_or_a_folder_with_a_students_name_is_a_question(term, capsys):
    term.run({moodle("Ann Li", 101): term.work(), moodle("Bob Ray", 102): term.work()})
    term.export(worksheet("101,Ann Li,a@example.org,").format(""), command="roster")
    term.run({moodle("Ann Li", 201): term.work(TWO), "ray bob/a.ipynb": term.work(TWO)})
    sheet = worksheet("201,Ann Li,new@example.org,").format("")
    assert term.export(sheet, "--term") == (1, sheet)
    said = capsys.readouterr().out
    assert "201 (Ann Li) may be 101" in said and "ray bob () may be 102" in said


def test_a_mistaken_join_is_undone_with_both_marks(term):
    term.run({"a_11_901_a.ipynb": term.work(why="A."), "b_12_902_a.ipynb": term.work(why="B.")})
    term.mark("11", "why", 1)
    term.mark("12", "why", 2)
    term.do("identify", 12, 11)
    term.do("identify", 12, 12)
    assert term.scores("manual_score") == {("11", ONE): "1", ("12", ONE): "2"}


def test_a_student_who_changes_group_gets_the_new_groups_grade(term):
    term.run({moodle("Group A", 1): term.work(), moodle("Group B", 2): term.work(halve=WRONG)})
    term.export(worksheet("11,Ann,,Group A", "12,Bob,,Group B").format("", ""))
    sheet = worksheet("11,Ann,,Group B", "12,Bob,,Group B")
    assert term.export(sheet.format("", "")) == (1, sheet.format(3.33, 3.33))  # A has nobody.


def test_a_canvas_group_holds_whoever_uploads_until_a_lesson_has_its_own(term):
    term.run({"team_102_9002_x.ipynb": term.work()})
    sheet = f"Student,ID,Section,{ONE} (1)\nAnn,102,A,\nBob,103,A,\nCy,104,A,\n"
    term.export(sheet, command="roster")
    term.do("group", 102, 103)
    term.export(sheet)
    term.run({"team_103_9003_x.ipynb": term.work(halve=WRONG)})
    term.run({"team_103_9004_x.ipynb": term.work(TWO)}, "--lesson", TWO)
    assert term.scores() == {(id, x): "7" for id in ("102", "103") for x in (ONE, TWO)}
    term.do("group", 103, 104, "--lesson", TWO)
    assert [id for id, lesson in term.scores() if lesson == TWO] == ["103", "104"]
