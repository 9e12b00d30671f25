"""A release that reuses earlier work writes what a first release would."""

import shutil
import tempfile
from pathlib import Path

import nbformat
import pytest

import grading
from grading.course import Lesson
from grading.edition import cache, changed_lessons, nbgrader_steps, site, soundness, student_copy
from grading.edition.command import release
from grading.edition.selection import Request
from grading.errors import Refusal
from tests.shipping.coursework import (
    EXERCISE,
    LESSON,
    ROOT,
    copy_checkout,
    editing,
    files_in,
    graded_cell,
)

# A picture of one pixel.
PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="


def write_lesson(course, name="01_one", title="One", prose="Aardvark $x^2$.", code="a = 1"):
    text = nbformat.v4.new_markdown_cell(f"# {title}\n\n{prose}", id="text")
    if "attachment:" in prose:
        text.attachments = {"dot.png": {"image/png": PNG}}
    setup = nbformat.v4.new_code_cell(code, id="setup", metadata={"tags": ["setup"]})
    (folder := course / "solutions" / name).mkdir(parents=True, exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=[text, setup]), folder / f"{name}.ipynb")


@pytest.fixture
def course(tmp_path):
    """Two small lessons, released once to `edition` beside the course."""
    course = copy_checkout(tmp_path / "course")
    shutil.rmtree(course / "solutions")
    (course / "course.toml").write_text("")
    (course / "docs/library.md").write_text("# Library\n\n    from bandit_utils.choice import *\n")
    write_lesson(course)
    write_lesson(course, "02_two", "Two", "Badger $y^2$. See [](01_one.md).")
    released(course)
    return course


def released(course, address=None, request=None, edition=None):
    site._build.cache_clear()  # A new process would not have it.
    release(course, edition := edition or course.with_name("edition"), address, request)
    return files_in(edition)


def assert_as_if_first(course, address=None, request=None):
    """Returns the edition's files."""
    again = released(course, address, request)
    with tempfile.TemporaryDirectory() as empty, pytest.MonkeyPatch.context() as patch:
        patch.setattr(cache, "FOLDER", Path(empty, "cache"))
        first = released(course, address, request, Path(empty, "edition"))
    assert [name for name in {*first, *again} if first.get(name) != again.get(name)] == []
    return again


def test_after_an_edit_only_that_lesson_is_done_again(course, monkeypatch):
    copied, checked, copy = [], [], student_copy.student_copy
    [other_page] = (course / cache.FOLDER).glob("site/*/trees/02_two.doctree")
    other_page_read = other_page.stat().st_mtime_ns
    write_lesson(course, prose="Capybara $x^2$ and $z^3$.")
    with monkeypatch.context() as patch:
        patch.setattr(changed_lessons, "student_copy", lambda *x: copied.append(x[0]) or copy(*x))
        patch.setattr(soundness, "refuse_faults", checked.extend)
        patch.delattr(nbgrader_steps, "run_steps")  # An edit of the prose needs no nbgrader.
        released(course)
    assert [path.stem for path in copied] == ["01_one"] and not checked
    assert other_page.stat().st_mtime_ns == other_page_read
    index = assert_as_if_first(course)["docs/searchindex.js"]
    assert b"capybara" in index and b"badger" in index and b"aardvark" not in index


def test_a_remembered_copy_is_the_same_as_a_fresh_one_after_any_edit(tmp_path):
    lesson = Lesson(shutil.copytree(ROOT / "solutions" / LESSON, tmp_path / "solutions" / LESSON))
    remembered = cache.Cache("", tmp_path / "cache")

    def copy_after(edit):
        with editing(lesson.path) as notebook:
            edit(notebook)
        [copy] = changed_lessons.student_copies([lesson], [], remembered)
        assert copy.text == student_copy.student_copy(lesson.path)
        return copy.text

    def inserting(cell):
        return lambda notebook: notebook.cells.insert(3, cell)

    def more_in_the_stub(notebook):
        graded_cell(notebook, EXERCISE).source += "\n# Dormouse"

    copy_after(lambda _: None)
    assert "Badger" in copy_after(inserting(nbformat.v4.new_markdown_cell("Badger")))
    assert "capybara" in copy_after(inserting(nbformat.v4.new_code_cell("capybara = 1")))
    assert "Dormouse" in copy_after(more_in_the_stub)
    with pytest.raises(Refusal, match="would show `BEGIN SOLUTION`"):
        copy_after(inserting(nbformat.v4.new_markdown_cell("_BEGIN SOLUTION_ 42 _END SOLUTION_")))


@pytest.mark.audit
def test_a_new_title_reaches_the_other_pages_and_a_removed_picture_goes(course):
    def pictures(files):
        return [name for name in files if "_images" in name and "hand-in.png" not in name]

    write_lesson(course, title="Renamed", prose="![A dot](attachment:dot.png)")
    files = assert_as_if_first(course)
    assert b"Renamed" in files["docs/02_two.html"] and pictures(files)
    write_lesson(course, title="Renamed")
    assert not pictures(assert_as_if_first(course))


@pytest.mark.audit
def test_a_slow_computer_draws_every_formula(course, monkeypatch):
    monkeypatch.setattr("grading.reports.pages.maths._MOST_SECONDS", 0.001)
    write_lesson(course, prose=" ".join(f"$z^{{{n}}}$" for n in range(50)))
    assert released(course)["docs/01_one.html"].count(b'class="formula"') == 50


@pytest.mark.audit
def test_the_rules_the_address_and_the_set_of_lessons_count(course):
    notebook = "notebooks/02_two/02_two.ipynb"
    (course / "course.toml").write_text('title = "Our course"')
    assert b"Our course" in assert_as_if_first(course)[notebook]
    assert b"uni/bandits" in assert_as_if_first(course, "uni/bandits")[notebook]
    files = assert_as_if_first(course, "uni/bandits", Request(withdrawn=["2"]))
    assert "docs/02_two.html" not in files and b"badger" not in files["docs/searchindex.js"]


@pytest.mark.audit
def test_a_change_of_the_code_counts(course, monkeypatch):
    monkeypatch.setattr(grading, "__file__", str(course / "grading" / "__init__.py"))
    released(course)
    (course / "grading/edition/student_copy.py").write_text("# Edited.")
    monkeypatch.setitem(student_copy.KERNEL, "display_name", "Another kernel")
    assert b"Another kernel" in assert_as_if_first(course)["notebooks/02_two/02_two.ipynb"]


@pytest.mark.audit
def test_a_lesson_is_checked_again_when_its_code_or_a_file_beside_it_changes(course):
    write_lesson(course, code="a = undefined")
    for _ in range(2):
        with pytest.raises(Refusal, match="uses undefined"):
            released(course)
    write_lesson(course)
    released(course)
    for folder in ("solutions", "bandit_utils/data/oracles"):
        (course / folder / "01_one").mkdir(exist_ok=True)
        (course / folder / "01_one" / "new.txt").write_text("")
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(soundness, "refuse_faults", (checked := []).extend)
            released(course)
        assert [lesson.name for lesson in checked] == ["01_one"]


@pytest.mark.audit
def test_the_edition_is_never_a_source_and_never_holds_the_cache(course):
    before = files_in(edition := course.with_name("edition"))
    (page := edition / "docs/02_two.html").unlink()
    assert released(course) == before
    page.write_text("Edited.")
    with pytest.raises(Refusal, match=r"02_two\.html"):
        released(course)
    with pytest.raises(Refusal, match="part of the course"):
        release(course, course / ".cache")


@pytest.mark.audit
def test_an_interrupted_build_and_a_cache_that_cannot_be_written_do_no_harm(course, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    write_lesson(course, prose="Capybara.")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(site, "draw", interrupt)
        released(course)
    files = assert_as_if_first(course)
    shutil.rmtree(course / ".cache")
    (course / ".cache").write_text("A file is in the way.")
    assert released(course) == files
