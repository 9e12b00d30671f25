"""Runs after the first: resubmissions, changed tests, interruptions and nbgrader's own command."""

import gc
import shutil
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import pytest
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI
from traitlets.config.loader import PyFileConfigLoader

from grading.cli import main
from grading.worker.proxy import Worker
from grading.workspace import Workspace
from tests.grading.terms import killed_after
from tests.grading.tiny_course import LESSON, cell, check_cell, remove

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent


@pytest.fixture
def marked(room):
    room.hand_in("ada", room.solved())
    room.grade()
    room.mark("ada", "why", 1.5)
    return room


def state(room):
    row = room.row()
    return row["status"], row["auto_score"], row["manual_score"]


def fill(room, size):
    for i in range(size):
        room.hand_in(f"s{i}", room.solved(halve=f"def halve(x):\n    return x / {1 + i % 3}"))


def tables(room):
    changes = [row | {"time": ""} for row in room.table("changes.csv")]
    return room.table("grades.csv"), room.table("exercises.csv"), changes


def test_a_second_run_grades_nothing_and_exports_the_marks(marked):
    assert marked.grade().graded == 0
    assert state(marked) == ("graded", "7", "1.5")


@pytest.mark.parametrize("name", [f"{LESSON}.ipynb", "final.ipynb"])
def test_a_corrupt_resubmission_keeps_the_earlier_one(marked, name):
    shutil.rmtree(marked.inbox)
    marked.hand_in("ada", b"{", name)
    marked.grade(wanted=[LESSON] if name == "final.ipynb" else [])
    assert state(marked) == ("kept_previous", "7", "1.5")
    assert "cut short" in marked.row()["notes"]
    marked.hand_in("ada", marked.solved(halve="def halve(x): return 0.5 * x"), name)
    marked.grade()
    assert state(marked) == ("graded", "7", "1.5")


def test_a_changed_answer_keeps_its_mark_and_is_flagged_until_resolved(marked):
    for halve in ("def halve(x): return x", "def halve(x): return 0.5 * x"):
        marked.hand_in("ada", marked.solved(halve=halve, why="Something else."))
        marked.grade()
        assert "why: changed since it was marked" in marked.row()["notes"]
    assert state(marked) == ("needs_manual", "7", "1.5")
    marked.mark("ada", "why", 1.5)
    marked.grade()
    assert state(marked) == ("graded", "7", "1.5")


def test_a_change_to_another_answer_flags_nothing(marked):
    marked.hand_in("ada", marked.solved(halve="def halve(x): return x"))
    marked.grade()
    assert state(marked) == ("graded", "3", "1.5")


def test_tests_added_and_removed_reach_earlier_downloads_and_keep_the_marks(marked):
    def change(notebook):
        notebook.cells.insert(8, check_cell("halve_test_2", "halve", "large", 10))
        remove(notebook, "double_test_2")

    marked.edit_master(change)
    shutil.rmtree(marked.inbox)
    marked.hand_in("ben", marked.untouched())
    assert marked.grade().graded == 2
    assert state(marked) == ("graded", "16", "1.5")
    with marked.gradebook() as book:
        submission = book.find_submission(LESSON, "ada")
        assert (submission.score, submission.max_score) == (17.5, 18)


def test_a_mark_survives_its_question_being_taken_out_and_put_back(marked):
    original = marked.master.read_text()
    marked.edit_master(lambda notebook: remove(notebook, "why"))
    marked.grade()
    assert (marked.row()["manual_score"], marked.row()["manual_max"]) == ("0", "0")
    marked.master.write_text(original)
    marked.grade()
    assert marked.row()["manual_score"] == "1.5"


def test_a_second_run_at_the_same_time_is_refused(marked, capsys, monkeypatch):
    monkeypatch.setattr("grading.workspace.PATIENCE_SECONDS", 0.1)
    with Workspace(marked.out).locked():
        assert main(marked.arguments()) == 2
    assert "Another bandit-grade" in capsys.readouterr().err


def test_two_jobs_agree_with_one(room):
    fill(room, 6)
    room.grade(jobs=1)
    expected = tables(room)
    assert room.grade(jobs=2, regrade=True).graded == 3  # Equal notebooks are graded once.
    assert tables(room) == expected


def test_the_summary_names_what_needs_a_person(room, capsys):
    room.hand_in("ada", room.solved())
    room.hand_in("ben", b"")
    assert main(room.arguments("--jobs", "1")) == 0
    printed = capsys.readouterr().out
    assert "Written answers to mark: 1" in printed
    assert f"ben {LESSON} (unreadable)" in printed and f"ada {LESSON}" not in printed


@pytest.mark.parametrize(
    ("folder", "message"),
    [("course", "no lessons"), ("inbox", "no folder or zip"), ("out", "originals")],
)
def test_wrong_folders_are_refused(room, folder, message, capsys):
    room.hand_in("ada", room.solved())
    setattr(room, folder, room.inbox if folder == "out" else room.inbox / "missing")
    assert main(room.arguments()) == 2
    assert message in capsys.readouterr().err


def regrade_scene(room):
    """A class that is graded and marked, then a resubmission, a late student and a new test."""
    fill(room, 2)
    room.grade()
    room.mark("s0", "why", 1)
    room.mark("s1", "why", 2)
    room.hand_in("s1", room.solved(why="Changed."))
    room.hand_in("late", room.solved())
    room.edit_master(lambda nb: nb.cells.insert(8, check_cell("more", "halve", "large", 1)))
    before = shutil.copytree(room.out, room.out.with_name("before"))
    room.grade()
    expected = tables(room)

    def rewind():
        shutil.rmtree(room.out)
        shutil.copytree(before, room.out)

    return rewind, expected


@pytest.mark.audit
def test_a_run_stopped_after_any_transaction_ends_with_the_same_grades(room):
    rewind, expected = regrade_scene(room)
    for transactions in count(1):
        rewind()
        with killed_after(transactions) as kills:
            room.grade()
        if not kills:
            break
        room.grade()
        assert tables(room) == expected
    assert transactions > 10


def kill_and_resume(room, delays):
    fill(room, 12)
    rewind, expected = regrade_scene(room)
    for delay in delays:
        rewind()
        late = Workspace(room.out).autograded("late", LESSON)
        with subprocess.Popen([BIN / "bandit-grade", *room.arguments("--jobs", "2")]) as run:
            while not late.exists() and run.poll() is None:
                time.sleep(0.005)
            time.sleep(delay)
            run.kill()
        room.grade()
        assert tables(room) == expected


def test_a_killed_run_resumes(room):
    kill_and_resume(room, [0])


@pytest.mark.audit
def test_a_run_killed_at_many_moments_resumes(room):
    kill_and_resume(room, [0.04 * i for i in range(12)])


@pytest.mark.audit
def test_plain_nbgrader_in_the_checkout_takes_the_same_path(room):
    shutil.copy(ROOT / "nbgrader_config.py", room.course)
    room.inbox = room.course / "submitted"
    theft = f"from bandit_utils import load_answer\ndouble = load_answer('{room.master}', 'double')"
    thief = room.solved(theft, why="<script>alert(1)</script>")
    cell(thief, "double_test_1")["metadata"]["tags"] = ["skip-execution"]
    twice = room.solved(halve="from mine import halve")
    room.hand_in(f"ada/{LESSON}", b"def halve(x): return x / 2", "mine.py")
    twice["cells"].insert(2, cell(twice, "double"))
    for student, notebook in {"ada": twice, "ben": thief}.items():
        room.hand_in(f"{student}/{LESSON}", notebook)
        room.hand_in(f"{student}/{LESSON}", b"<script>", "pages/side.html")
    subprocess.run([BIN / "nbgrader", "autograde", LESSON], cwd=room.course, check=True)
    with Gradebook(Workspace(room.course).db_url) as book:
        assert {student.id: student.score for student in book.students} == {"ada": 7, "ben": 4}
    (only,) = (room.course / "autograded" / "ben" / LESSON).iterdir()
    assert not any(word in only.read_text() for word in ("<script", "hidden_check", "bandit_sheet"))


def test_the_formgraders_button_in_the_output_folder_takes_the_same_path(marked):
    submitted = Workspace(marked.out).submitted("ada", LESSON)
    submitted.write_text(submitted.read_text().replace("x / 2", "x / 3"))
    config = PyFileConfigLoader(str(marked.out / "nbgrader_config.py")).load_config()
    config.Exchange.root = str(marked.out / "exchange")
    outcome = NbGraderAPI(config=config).autograde(LESSON, "ada")
    assert outcome["success"], outcome
    with marked.gradebook() as book:
        assert book.find_submission(LESSON, "ada").score == 3 + 1.5
    marked.grade()
    assert state(marked) == ("graded", "3", "1.5")
    assert [row["state"] for row in marked.table("uploads.csv")] == ["replaced", "counts"]


def test_the_workers_of_graded_notebooks_do_not_pile_up_in_memory(room):
    for student in range(5):
        room.hand_in(f"s{student}", room.solved(why=f"Because of {student}."))
    gc.collect()
    earlier = {x for x in gc.get_objects() if type(x) is Worker}  # Other tests may hold some.
    gc.disable()  # The command looks for garbage only rarely.
    try:
        assert room.grade().graded == 5
        alive = {x for x in gc.get_objects() if type(x) is Worker}
        assert len(alive - earlier) <= 2  # Those of the last notebook.
    finally:
        gc.enable()
