"""The start page's `show_progress` and `hand_in`."""

import html
import os
import shutil
import zipfile
from pathlib import Path

import psutil
import pytest
from IPython import display
from nbformat.v4 import new_markdown_cell
from nbgrader.utils import is_solution

import bandit_utils
from bandit_utils.checks.visible import recorded_oracle
from bandit_utils.errors import BadArgument
from bandit_utils.launcher import progress
from bandit_utils.launcher.cli import main
from bandit_utils.launcher.work import find_work
from bandit_utils.notebook import child
from bandit_utils.notebook.catalog import installed_lessons
from bandit_utils.notebook.loading import SavedNotebook
from bandit_utils.notebook.parts import deeper_parts
from grading.pipeline import grade_class
from tests.lessons.running import lesson_named
from tests.notebook import ways
from tests.shipping.coursework import (
    EXERCISE,
    LESSON,
    PLACE,
    editing,
    fill_in,
    graded_cell,
    right_answers,
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main([".", "--copy-only"])


@pytest.fixture
def shown(monkeypatch):
    """The HTML of each table that is shown."""
    tables = []
    monkeypatch.setattr(display.DisplayHandle, "update", lambda _, html: tables.append(html.data))
    return tables


def copies():
    return find_work(installed_lessons(), Path())[0][LESSON]


def test_finished_work_passes_and_is_packed_as_it_was_saved(shown):
    fill_in(PLACE, right_answers())
    with editing(PLACE) as notebook:
        for cell in notebook.cells:
            if cell.cell_type == "markdown" and is_solution(cell):
                cell.source = "Because."
    children = set(psutil.Process().children())
    progress.hand_in()
    count = len(right_answers())
    assert f">{count} of {count}<" in shown[-1] and ">Nothing.<" in shown[-1]
    assert "could not be saved from here" in shown[-1]
    assert f"Checking {LESSON} (1 of 1)…" in shown[0] and "Packing…" in shown[-2]
    assert "…" not in shown[-1] and Path(".progress", f"{LESSON}.json").exists()
    with zipfile.ZipFile("hand-in.zip") as archive:
        assert archive.namelist() == [f"{LESSON}.ipynb"]
        assert archive.read(f"{LESSON}.ipynb") == Path(PLACE).read_bytes()
    assert set(psutil.Process().children()) <= children


def test_an_answer_that_hangs_exits_or_is_wrong_costs_only_itself(monkeypatch, shown):
    monkeypatch.setattr(child, "patience", lambda seconds: 5)
    right = right_answers()
    cases = {
        "upper_bounds": "def upper_bounds(*args):\n    import time; time.sleep(999)",
        "auer_bound": "def auer_bound(*args):\n    import os; os._exit(0)",
        "mended_ucb": "raise SystemExit\n" + right["mended_ucb"],
        "lai_robbins_rate": "def lai_robbins_rate(:",
        EXERCISE: right[EXERCISE].replace("np.log(", "np.log10("),
        "kl_upper_bounds": "print('x' * 10**7)\n" + right["kl_upper_bounds"],
    }
    fill_in(PLACE, cases)
    fill_in(f"{ways.LESSON}/{ways.LESSON}.ipynb", {ways.NAME: ways.RIGHT})
    progress.show_progress()
    assert ">1 of 7<" in shown[-1]
    assert ">1 of 6<" in shown[-1] and "kl_upper_bounds" not in shown[-1]
    for line in (
        "upper_bounds: Your code did not finish",
        "auer_bound: Your code did not finish, or it ended Python",
        "MendedUCB: Your code stopped with an error. SystemExit",
        f'<a href="{PLACE}">',
        "lai_robbins_rate: The cell that defines lai_robbins_rate has a syntax error",
        html.escape(recorded_oracle(EXERCISE).wording["log10"]),
    ):
        assert line in shown[-1]


def test_a_result_is_reused_only_if_the_notebook_its_files_and_the_course_are_the_same(
    shown, monkeypatch, tmp_path
):
    def is_checked_anew(passing):
        checks.clear()
        progress.show_progress(4)
        assert f">{passing} of 6<" in shown[-1]
        return bool(checks)

    checks, trial = [], SavedNotebook.trial
    monkeypatch.setattr(SavedNotebook, "trial", lambda x: checks.append(x) or trial(x))
    (package := tmp_path / "package").mkdir()
    monkeypatch.setattr(bandit_utils, "__file__", str(package / "__init__.py"))
    helpers, right = Path(LESSON, "helpers.py"), right_answers()
    helpers.write_text(f"import numpy as np\n{right['upper_bounds']}")
    fill_in(PLACE, {"upper_bounds": "from helpers import upper_bounds"})
    assert is_checked_anew(1) and not is_checked_anew(1)
    fill_in(PLACE, {"auer_bound": right["auer_bound"]})
    assert is_checked_anew(2)
    helpers.write_text(helpers.read_text().replace("np.log(", "np.log2("))
    assert is_checked_anew(1)
    (package / "oracle.json").write_text("An update of the course.")
    assert is_checked_anew(1)
    Path(".progress", f"{LESSON}.json").write_text("[")
    assert is_checked_anew(1) and not is_checked_anew(1)
    fill_in(PLACE, {"auer_bound": "def auer_bound(*args):\n    import not_installed_yet"})
    assert is_checked_anew(0) and is_checked_anew(0)


def test_a_change_to_a_helper_in_another_folder_is_noticed(shown, tmp_path):
    helper = tmp_path / "elsewhere.py"
    helper.write_text(f"import numpy as np\n{right_answers()['upper_bounds']}")
    answer = f"import sys\nsys.path.append({str(tmp_path)!r})\nfrom elsewhere import upper_bounds"
    fill_in(PLACE, {"upper_bounds": answer})
    progress.show_progress(4)
    assert ">1 of 6<" in shown[-1]
    helper.write_text(helper.read_text().replace("np.log(", "np.log2("))
    progress.show_progress(4)
    assert ">0 of 6<" in shown[-1]


def test_what_one_lesson_changes_in_python_does_not_reach_the_next(shown):
    fill_in(f"{ways.LESSON}/{ways.LESSON}.ipynb", {ways.NAME: "np.log = np.log10"})
    fill_in(PLACE, {"upper_bounds": right_answers()["upper_bounds"]})
    progress.show_progress()
    assert ">0 of 7<" in shown[-1] and ">1 of 6<" in shown[-1]


def test_the_files_that_a_lesson_uses_are_packed_and_count(shown, tmp_path):
    ways.WAYS["a helper file"].save(Path(ways.LESSON))
    Path(ways.LESSON, "diary.txt").write_text("Private.")
    Path(LESSON, "helpers.py").write_text(f"import numpy as np\n{right_answers()['upper_bounds']}")
    fill_in(PLACE, {"upper_bounds": "from helpers import upper_bounds"})
    progress.hand_in()
    assert ">1 of 7<" in shown[-1] and ">1 of 6<" in shown[-1]
    assert sorted(zipfile.ZipFile("hand-in.zip").namelist()) == [
        *(f"{ways.LESSON}/{x}" for x in (f"{ways.LESSON}.ipynb", "helpers.py", "more/numbers.py")),
        *(PLACE, f"{LESSON}/helpers.py"),
    ]
    os.renames("hand-in.zip", "in/ada_11_901_hand-in.zip")
    run = grade_class(Path("in"), Path("out"), ways.ROOT)
    assert [result.auto_score for result in run.term.results.values()] == [2, 2]
    assert not run.intake.ignored


@pytest.mark.parametrize("word", [4, "4", "04", "ucb1", " 04_UCB1", PLACE])
def test_a_lesson_may_be_named_in_any_usual_way(shown, word):
    progress.show_progress(word)
    assert shown[-1].count("Not begun") == 1 and LESSON in shown[-1]


def test_an_unknown_lesson_or_no_work_leaves_the_last_zip_alone():
    Path("hand-in.zip").write_text("last week's")
    with pytest.raises(BadArgument, match="no lesson 40"):
        progress.hand_in(40)
    with pytest.raises(BadArgument, match="no saved work"):
        progress.hand_in()
    assert Path("hand-in.zip").read_text() == "last week's"


def test_the_notebook_in_the_lessons_place_counts_once_it_is_begun():
    fill_in(PLACE, right_answers())
    with editing(PLACE) as notebook:
        notebook.metadata = {}
        for cell in notebook.cells:
            cell.metadata = {}
    os.rename(PLACE, "mine.ipynb")
    main([".", "--copy-only"])
    assert [str(work.path) for work in copies()] == ["mine.ipynb"]
    fill_in(PLACE, {EXERCISE: right_answers()[EXERCISE]})
    os.mkdir(".ipynb_checkpoints")
    shutil.copy("mine.ipynb", ".ipynb_checkpoints")
    shutil.copy("mine.ipynb", "older.ipynb")
    os.utime("older.ipynb", (0, 0))
    assert [str(work.path) for work in copies()] == [PLACE, "mine.ipynb", "older.ipynb"]


def test_a_written_answer_in_a_cell_of_its_own_counts():
    with editing(PLACE) as notebook:
        place = notebook.cells.index(graded_cell(notebook, "ucb1_tuning"))
        notebook.cells.insert(place + 1, new_markdown_cell("Because."))
    assert copies()[0].answered_questions == {"ucb1_tuning"}


def test_moved_and_damaged_notebooks_are_named_as_text(shown):
    fill_in(PLACE, {EXERCISE: "# to do"})
    os.rename(PLACE, "<b>mine.ipynb")
    Path("<i>cut.ipynb").write_text('{"cells": [')
    progress.hand_in(4)
    assert "your work is &lt;b&gt;mine.ipynb" in shown[-1]
    assert "&lt;i&gt;cut.ipynb is damaged" in shown[-1]
    assert "Not finished: " in shown[-1] and "written question has no answer" in shown[-1]


@pytest.mark.parametrize(("worth", "word"), [(2, "graded"), (0, "optional")])
def test_a_finished_main_path_is_told_from_the_deeper_part(shown, monkeypatch, worth, word):
    [lesson] = [x for x in installed_lessons() if x.name == LESSON]
    deeper = deeper_parts(lesson.cells)
    monkeypatch.setattr(progress, "deeper_parts", lambda _: dict.fromkeys(deeper, worth))
    answers = right_answers() | dict.fromkeys(lesson.questions, "Because.")
    fill_in(PLACE, {id: source for id, source in answers.items() if id not in deeper})
    progress.show_progress(4)
    above, below = shown[-1].split(f"Going deeper ({word}):")
    assert "The main path is finished." in above and "Not finished" not in above
    assert "Not finished: " in below and "kl_upper_bounds" in below


def test_only_a_project_that_was_begun_is_listed_and_packed(shown, monkeypatch):
    monkeypatch.setattr(child.Child, "run", lambda *_: pytest.fail("It has no checks to run."))
    project = lesson_named("p4_game_tree").name
    fill_in(f"{project}/{project}.ipynb", {"report": "UCT wins."})
    progress.hand_in()
    assert ">1 of 3<" in shown[-1] and "p4_game_tree" in shown[-1] and LESSON in shown[-1]
    assert not [x for x in ("p1_", "p2_", "p3_", "p5_") if x in shown[-1]]
    with zipfile.ZipFile("hand-in.zip") as archive:
        assert archive.namelist() == ["p4_game_tree.ipynb"]
