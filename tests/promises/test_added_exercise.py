"""Version 1's lesson 9 had no `q_update`. Its notebooks keep every point that they earn."""

import csv
import shutil

import pytest

from grading.cli import main
from tests.lessons.running import lesson_named
from tests.promises.conftest import ROOT
from tests.promises.test_version_1 import save

LESSON = lesson_named("09_count_based").name
pytestmark = pytest.mark.audit


def scores(inbox, out, course):
    assert main(["run", str(inbox), "--out", str(out), "--course", str(course), "--jobs", "1"]) == 0
    with (out / "grades.csv").open(encoding="utf-8", newline="") as file:
        return {r["student"]: (r["auto_score"], r["auto_max"]) for r in csv.DictReader(file)}


def test_only_a_later_upload_has_the_new_maximum_unless_the_exercise_is_optional(
    version_1, tmp_path, capsys
):
    early, late, out, course = (tmp_path / name for name in ("early", "late", "out", "course"))
    shutil.copytree(ROOT / "solutions" / LESSON, course / "solutions" / LESSON)
    save(version_1.solved(LESSON), early / "ada" / "work.ipynb")
    save(version_1.solved(LESSON), late / "ben" / "work.ipynb")
    version_1.bandit_grade("run", early, "--out", out, "--jobs", 1)

    assert scores(late, out, course) == {"ada": ("14", "14"), "ben": ("14", "17")}
    assert f"ben {LESSON}: has no q_update" in capsys.readouterr().out
    (course / "course.toml").write_text(f'[lessons.{LESSON}]\noptional = ["q_update"]\n')
    assert scores(late, out, course) == {"ada": ("14", "14"), "ben": ("14", "14")}
