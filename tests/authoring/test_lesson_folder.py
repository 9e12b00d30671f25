"""A lesson is one folder: it is copied, deleted and held back as a whole."""

import csv
import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from bandit_utils.notebook.cells import read_cells
from bandit_utils.notebook.recognition import Recogniser
from grading.authoring.tables import PAGES, with_tables
from grading.cli import main
from grading.course import lessons
from grading.edition.contents import _library_files
from grading.edition.glossary import glossary_of
from grading.errors import Refusal
from tests.grading.tiny_course import LESSON, Classroom, cell
from tests.lessons.running import lesson_named
from tests.shipping.coursework import ROOT, copy_checkout, editing, files_in

COPY = "20_mine"


def build(course):
    assert main(["build", "--course", str(course)]) == 0


@pytest.fixture
def room(tmp_path):
    """The tiny course, and a copy of its lesson in which `halve` takes a third."""
    room = Classroom(tmp_path)
    copy = shutil.copytree(room.master.parent, room.course / "solutions" / COPY)
    for path in copy / f"{LESSON}.ipynb", copy / "oracles.py":
        path.write_text(path.read_text().replace("x / 2", "x / 3"))
    with editing(copy / f"{LESSON}.ipynb") as notebook:
        notebook.metadata.bandit_course.data = ["thirds.csv"]
    (copy / "glossary.md").write_text("- **Third.** One of three\n  equal parts.\n")
    (room.course / "bandit_utils" / "data" / "thirds.csv").write_text("0.33")
    (room.course / "README.md").write_text("<!-- BEGIN LESSONS -->\n<!-- END LESSONS -->\n")
    build(room.course)
    return room


@pytest.mark.audit
def test_a_copied_lesson_has_its_own_checks_and_grades_until_it_is_deleted(room):
    handed_out = room.course / "notebooks" / COPY / f"{COPY}.ipynb"
    mine = nbformat.read(handed_out, 4)
    cell(mine, "halve").source = "def halve(x):\n    return x / 3"
    older = room.solved()
    older["cells"].remove(cell(older, "install"))
    for student, notebook in {"ada": mine, "ben": room.solved(), "cy": older}.items():
        room.hand_in(student, notebook, "work.ipynb")
    assert main(room.arguments("--jobs", "1")) == 0
    with (room.out / "exercises.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["exercise"] == "halve"]
    assert {(row["student"], row["lesson"], row["score"]) for row in rows} == {
        ("ada", COPY, "4"),
        ("ben", LESSON, "4"),
        ("cy", LESSON, "4"),
    }

    oracles = room.course / "bandit_utils" / "data" / "oracles"
    code = (
        f"from bandit_utils.checks import visible\nvisible.ORACLES = visible.Path({str(oracles)!r})"
    )
    sources = (cell(mine, id).source for id in ("install", "setup", "halve", "halve_test"))
    subprocess.run([sys.executable, "-c", "\n".join([code, *sources])], check=True)

    files = files_in(room.course)
    assert b"One of three equal parts. (20)" in files["bandit_utils/launcher/glossary.md"]
    assert COPY.encode() in files["README.md"]
    shutil.rmtree(room.course / "solutions" / COPY)
    build(room.course)
    left = files_in(room.course)
    assert not [n for n, d in left.items() if COPY in n or COPY.encode() in d or "third" in n]
    assert f"bandit_utils/data/oracles/{LESSON}/halve.json" in left


def test_each_lesson_is_recognised_as_itself_alone():
    recogniser = Recogniser({lesson.name: lesson.cells for lesson in lessons(ROOT)})
    for path in ROOT.glob("notebooks/*/*.ipynb"):
        assert recogniser.all_in(read_cells(path)) == [path.stem]


def test_the_committed_glossary_is_that_of_the_lessons():
    committed = (ROOT / "bandit_utils" / "launcher" / "glossary.md").read_text("utf-8")
    assert committed == glossary_of(lessons(ROOT)), "Run `make notebooks`."


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_the_committed_tables_are_those_of_the_lessons(page):
    committed = (ROOT / page).read_text("utf-8")
    assert committed == with_tables(committed, lessons(ROOT)), "Run `make notebooks`."


def test_the_plans_follow_the_folders_that_are_there(tmp_path):
    for name in LESSON, COPY:
        folder = shutil.copytree(ROOT / "solutions" / "04_ucb1", tmp_path / "solutions" / name)
        (folder / "04_ucb1.ipynb").rename(folder / f"{name}.ipynb")
    page = with_tables((ROOT / "docs" / "teaching.md").read_text("utf-8"), lessons(tmp_path))
    assert set(re.findall(r"solutions/(\w+)/", page)) == {LESSON, COPY}
    minutes = 2 * lessons(tmp_path)[0].about["minutes"]
    assert re.search(rf"^\| 2 \| \[1\]\S+, \[20\]\S+ \| {minutes} \|", page, re.M)

    (folder / "teaching.md").write_bytes(b"\xef\xbb\xbf---\r\nFour weeks: 3\r\n---\r\n")
    assert "| 3 | [20]" in with_tables(page, lessons(tmp_path))
    for line in "Four weeks: two", "Four weeks 2", "Four: weeks: 2":
        (folder / "teaching.md").write_text(f"---\n{line}\n---\n")
        with pytest.raises(Refusal, match=rf"{COPY}.teaching\.md: each line"):
            with_tables(page, lessons(tmp_path))


def test_the_checks_and_data_of_a_lesson_wait_for_its_release():
    names = _library_files(ROOT, [lesson_named("10_prediction_based")])
    data = {name.removeprefix("bandit_utils/data/") for name in names if "/data/" in name}
    assert {name.rpartition("/")[0] or name for name in data} == {
        "oracles/10_prediction_based",
        "explorers",
        "released-cells.json",
    }
    assert "explorers/09_count_based.json" in data and "explorers/11_memory_based.json" not in data


@pytest.mark.audit
def test_an_edition_has_nothing_of_a_lesson_that_is_not_out(tmp_path):
    course = copy_checkout(tmp_path / "course")
    shutil.copytree(ROOT / "solutions", course / "solutions", dirs_exist_ok=True)
    assert main(["release", str(tmp_path / "e"), "--lesson", "1", "--course", str(course)]) == 0
    files = files_in(tmp_path / "e")
    assert not [n for n in files for lesson in lessons(ROOT)[1:] if lesson.name in n]
    data = {name.split("/")[2] for name in files if name.startswith("bandit_utils/data/")}
    assert data == {"oracles", "showings", "released-cells.json"}
    assert "bandit_utils/data/oracles/01_regret/greedy.json" in files
    glossaries = [text for name, text in files.items() if "glossary." in name and ".py" not in name]
    assert len(glossaries) == 3
    assert all(b"Explore-first" in text and b"Thompson" not in text for text in glossaries)


def test_work_for_a_lesson_that_is_gone_counts_for_a_similar_one_only_if_a_ta_says_so(tmp_path):
    room = Classroom(tmp_path)
    room.hand_in("ada", room.solved())
    room.hand_in("ben", room.solved(why="Ben's reason."))
    room.grade()
    for student in "ada", "cy":
        other = room.solved(halve="def halve(x):\n    return x / 3")
        first = cell(other, "install")
        first["source"] = "".join(first["source"]).replace(LESSON, COPY)
        room.hand_in(student, other, f"{COPY}.ipynb")
    (room.inbox / "ada" / f"{LESSON}.ipynb").unlink()
    room.grade()
    scores = {(x["student"], x["lesson"]): x["auto_score"] for x in room.table("grades.csv")}
    assert scores["ada", LESSON] == "7" and not scores.get(("cy", LESSON))
    attention = (room.out / "attention.txt").read_text()
    assert f"is for {COPY}, which is not in solutions/" in attention

    room.grade(wanted=[LESSON])
    assert room.row("cy")["auto_score"] == "3"
    assert f"It was graded as {LESSON}" in (room.out / "attention.txt").read_text()

    room.hand_in("dan", room.solved())
    room.hand_in("dan", other, f"{COPY}.ipynb")
    room.grade(wanted=[LESSON])
    assert room.row("dan")["auto_score"] == "7"


def test_build_ends_by_naming_a_missing_lesson_and_a_notebook_without_a_folder(tmp_path, capsys):
    room = Classroom(tmp_path)
    with editing(room.master) as notebook:
        notebook.metadata.bandit_course.requires = [COPY]
    shutil.copy(room.master, room.course / "solutions" / "hw2.ipynb")
    build(room.course)
    missing, loose, _ = capsys.readouterr().out.splitlines()[-3:]
    assert f"{LESSON} requires {COPY}" in missing and "solutions/hw2/" in loose
