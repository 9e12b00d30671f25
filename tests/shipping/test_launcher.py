"""`bandit-course` adds lessons, and never harms a student's work."""

import json
from dataclasses import replace

import nbformat
import pytest

from bandit_utils import Unfinished, load_answer
from bandit_utils.launcher.cli import main
from bandit_utils.launcher.copying import copy_lessons
from bandit_utils.notebook.catalog import StudentCopy, installed_lessons
from bandit_utils.notebook.glossary import stamped
from bandit_utils.notebook.start_page import routes_through
from grading.edition.student_copy import student_copy
from tests.shipping.coursework import (
    EXERCISE,
    LESSON,
    PLACE,
    ROOT,
    editing,
    files_in,
    fill_in,
    right_answers,
)


@pytest.fixture
def folder(tmp_path):
    assert main([str(tmp_path / "Zoë's course"), "--copy-only"]) == 0
    return tmp_path / "Zoë's course"


@pytest.fixture(scope="module")
def update(tmp_path_factory):
    """The next release: the lesson is revised, and there is a new one."""
    solution = tmp_path_factory.mktemp("update") / "solutions" / PLACE
    solution.parent.mkdir(parents=True)
    solution.write_bytes((ROOT / "solutions" / PLACE).read_bytes())
    with editing(solution) as notebook:
        notebook.cells[0].source += " Revised."
    revised = StudentCopy.parse(student_copy(solution))
    return [revised, replace(revised, name="99_new", title="A new lesson", requires=(LESSON,))]


def test_the_start_page_lists_every_lesson_that_was_copied(folder):
    page = nbformat.read(folder / "start.ipynb", as_version=4)
    nbformat.validate(page)
    for lesson in installed_lessons():
        assert (folder / lesson.place).read_bytes() == (
            ROOT / "notebooks" / lesson.place
        ).read_bytes()
        beside = ", after lesson" if lesson.is_project else f" | {lesson.minutes} min"
        assert f"[{lesson.title}]({lesson.place}){beside}" in page.cells[1].source


def test_the_routes_show_only_the_released_lessons(folder, update):
    def out(*numbers):
        return [lesson for lesson in installed_lessons() if lesson.name[:2] in numbers]

    table = nbformat.read(folder / "start.ipynb", as_version=4).cells[1].source
    assert all(f"**{x}**" in table for x in ("The core", "Theory", "Practice", "States"))
    assert "**States**, lessons 15, 9, 10, 11:" in table
    some = "\n".join(routes_through(out("01", "04", "13")))
    assert "lessons 1, 4:" in some and "**Theory**, lesson 13." in some and "States" not in some
    assert routes_through(out("01", "04")) == []


def test_the_glossary_is_updated_unless_the_student_has_written_in_it(folder):
    page = folder / "glossary.md"
    current = page.read_bytes()
    assert b"**Regret.**" in current
    old = stamped(b"# Glossary\n\nAn earlier one.\n")
    page.write_bytes(old)
    list(copy_lessons(installed_lessons(), folder))
    assert page.read_bytes() == current
    for edited in (old + b"My note", old.replace(b"one.", b"one. My note"), b"Mine", b"\xff"):
        page.write_bytes(edited)
        list(copy_lessons(installed_lessons(), folder))
        assert page.read_bytes() == edited


def test_a_second_run_changes_nothing(folder):
    fill_in(folder / PLACE, right_answers())
    before = files_in(folder)
    assert list(copy_lessons(installed_lessons(), folder)) == []
    assert files_in(folder) == before


def test_an_update_adds_lessons_and_keeps_work_and_notes(folder, update):
    fill_in(folder / PLACE, {EXERCISE: "# my first try"})
    work = (folder / PLACE).read_bytes()
    with editing(folder / "start.ipynb") as page:
        page.cells.append(nbformat.v4.new_markdown_cell("My notes"))
    kept, added = copy_lessons(update, folder)
    assert "Your work is in place" in kept and added == "Added 99_new/99_new.ipynb."
    assert (folder / "backups" / f"{LESSON}-1.ipynb").read_bytes() == work
    assert all(x in (folder / PLACE).read_text() for x in ("# my first try", "Revised."))
    cells = nbformat.read(folder / "start.ipynb", as_version=4).cells
    assert "[A new lesson]" in cells[1].source and cells[1].source.endswith("| lesson 4 |")
    assert f"{LESSON} has been revised (4. Optimism and UCB1)" in cells[2].source
    assert cells[-1].source == "My notes"


def test_a_notebook_whose_editor_has_dropped_the_version_is_revised_too(folder, update):
    fill_in(folder / PLACE, {EXERCISE: "# mine"})
    with editing(folder / PLACE) as notebook:
        notebook.metadata = {}
    assert list(copy_lessons(installed_lessons(), folder)) == []
    list(copy_lessons(update, folder))
    assert all(x in (folder / PLACE).read_text() for x in ("# mine", "Revised."))


def test_starting_over_is_one_command_and_keeps_the_work(folder):
    fresh = (folder / PLACE).read_bytes()
    for attempt in ("# first", "# second"):
        fill_in(folder / PLACE, {EXERCISE: attempt})
        assert main([str(folder), "--copy-only", "--start-over", "4"]) == 0
        assert (folder / PLACE).read_bytes() == fresh
    kept = [path.read_text() for path in sorted(folder.glob("backups/*"))]
    assert len(kept) == 2 and "# first" in kept[0] and "# second" in kept[1]


def test_a_lesson_that_was_only_run_is_updated(folder, update):
    with editing(folder / PLACE) as notebook:
        next(c for c in notebook.cells if c.cell_type == "code").execution_count = 1
        notebook.cells.append(nbformat.v4.new_code_cell())
    list(copy_lessons(update, folder))
    assert (folder / PLACE).read_text() == update[0].text


@pytest.mark.parametrize(
    "content", [b"", b'{"cells": [{"source": "my wo', b"[]", b"\xff", b'{"cells": []}']
)
@pytest.mark.parametrize("name", [PLACE, "start.ipynb"])
def test_a_damaged_or_foreign_file_is_left_alone(folder, update, name, content):
    (folder / name).write_bytes(content)
    list(copy_lessons(update, folder))
    assert (folder / name).read_bytes() == content


@pytest.mark.parametrize(
    "old, new", [(PLACE, "mine.ipynb"), (LESSON, "week 4"), ("start.ipynb", "x")]
)
def test_what_was_renamed_is_kept_and_a_fresh_copy_added(folder, old, new):
    fresh = files_in(folder)
    fill_in(folder / PLACE, right_answers())
    (folder / old).rename(folder / new)
    before = files_in(folder)
    main([str(folder), "--copy-only"])
    assert files_in(folder) == fresh | before


def test_a_file_where_a_lesson_belongs_costs_only_that_lesson(tmp_path, update):
    (tmp_path / LESSON).write_text("mine")
    problem, added = copy_lessons(update, tmp_path)
    assert problem.startswith(f"Could not copy {LESSON}") and added.startswith("Added 99_new")
    assert (tmp_path / LESSON).read_text() == "mine"
    assert json.loads((tmp_path / "start.ipynb").read_bytes())["cells"]


def test_a_file_given_as_the_folder_is_refused(folder, capsys):
    with pytest.raises(SystemExit, match="2"):
        main([str(folder / "start.ipynb"), "--copy-only"])
    assert "cannot use" in capsys.readouterr().err


def test_a_later_lesson_finds_an_earlier_answer(folder, update, monkeypatch):
    list(copy_lessons(update, folder))
    monkeypatch.chdir(folder / "99_new")
    with pytest.raises(Unfinished):
        load_answer(f"../{PLACE}", "UCB1")
    fill_in(folder / PLACE, right_answers())
    assert load_answer(f"../{PLACE}", "UCB1").__name__ == "UCB1"


def test_a_start_page_that_jupyter_has_saved_is_not_written_again(folder):
    """An open page would load the file again, and lose the output of a running cell."""
    nbformat.write(nbformat.read(page := folder / "start.ipynb", 4), page)
    saved = page.read_bytes()
    assert main([str(folder), "--copy-only"]) == 0
    assert page.read_bytes() == saved
