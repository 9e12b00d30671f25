"""From an LMS's download to the file that goes back, and the demo that shows the way."""

import csv
import json
from pathlib import Path

import pytest

from grading.cli import main
from grading.demo import command as demo
from grading.demo.students import zipped
from grading.gradebook.results import LessonResult
from grading.lms import gathering
from grading.lms.filling import Total
from grading.pipeline import grade_class
from tests.grading.tiny_course import LESSON

WORKSHEET = "Identifier,Full name,Grade,Maximum grade\n" + "".join(
    f"Participant {id},Ann Li,{{}},18.00\n" for id in (1, 2, 3, 4)
)


def read_table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_only_final_grades_go_back_to_moodle(room, tmp_path, capsys):
    solved = json.dumps(room.solved()).encode()
    uploads = {1: solved, 2: solved, 3: solved[:100]}
    download, export = tmp_path / "download.zip", tmp_path / "grades.csv"
    files = {f"Ann Li_{id}_assignsubmission_file_/a.ipynb": data for id, data in uploads.items()}
    download.write_bytes(zipped(files))
    export.write_text(WORKSHEET.format("", "", "", ""))
    grade_class(download, room.out, room.course)
    room.mark("1", "why", 0.25)

    assert main(["lms", str(export), "--out", str(room.out)]) == 1
    assert (room.out / "upload" / "grades.csv").read_text() == WORKSHEET.format("14.5", "", "", "")
    assert export.read_text() == WORKSHEET.format("", "", "", "")
    said = capsys.readouterr().out
    for words in ("from 9 points to 18", "not marked yet", "unreadable", "as they were (1)"):
        assert words in said
    assert main(["lms", str(export), "--out", str(room.out), "--lesson", "02"]) == 2
    assert f"from the graded ones: {LESSON}" in capsys.readouterr().err


def test_lessons_add_up_and_a_missing_one_is_zero_unless_it_may_be_the_unreadable_file():
    first, second = (
        LessonResult("ada", "", name, "graded", (), (), (), 3, 4, 1, 1) for name in "ab"
    )
    unplaced = LessonResult("ada", "", "", "unreadable", ("empty",))
    assert gathering.total("ada", [unplaced, first, second], "ab") == Total("ada", 8)
    assert gathering.total("ada", [first], "ab").points == 4
    assert "no b was handed in" in gathering.total("ada", [first], "ab").remark
    assert gathering.total("ada", [unplaced, first], "ab").points is None


def test_the_demo_grades_a_class_whose_grades_can_go_back(room, tmp_path, monkeypatch):
    monkeypatch.setattr(demo, "LESSON", LESSON)
    corpus = room.course / "tests" / "corpus" / LESSON / "double.py"
    corpus.parent.mkdir(parents=True)
    corpus.write_text("# %% wrong: squares | squares\ndef double(x):\n    return x**2\n")
    folder, out = tmp_path / "demo", tmp_path / "demo" / "graded"
    assert main(["demo", str(folder), "--course", str(room.course)]) == 0
    scores = [row["auto_score"] for row in read_table(out / "grades.csv")]
    assert scores == ["7", "4", "4", "4", "3", "0", "", ""]
    main(["lms", str(folder / "demo-gradebook.csv"), "--out", str(out)])
    rows = read_table(out / "upload" / "demo-gradebook.csv")
    assert {row["ID"]: row[f"{LESSON} (1)"] for row in rows}["105"] == "33.33"
    assert main(["demo", str(room.course), "--course", str(room.course)]) == 2


@pytest.mark.audit
def test_the_demo_of_the_real_course_names_mistakes_and_ranks_the_capstone(tmp_path):
    assert main(["demo", str(tmp_path), "--course", str(Path(__file__).parents[2])]) == 0
    report = (tmp_path / "graded" / "report.html").read_text("utf-8")
    assert "log10" in report and "Capstone leaderboard" in report
