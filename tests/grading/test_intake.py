"""Files and names as TAs receive them, on a made-up course of two lessons."""

import io
import json
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from bandit_utils.errors import CourseError
from grading.course import lessons
from grading.intake import collect, limits, read_notebook

FIRST, SECOND = "01_first", "02_second"


def notebook(lesson=FIRST, body="return 1", bare=False):
    name = lesson[3:]
    marks = {"grade": True, "points": 1, "grade_id": f"{name}_test"}
    cells = [
        new_code_cell("import math", id="setup"),
        new_code_cell(
            f"def {name}():\n    {body}", id=name, metadata={"nbgrader": {"grade_id": name}}
        ),
        new_code_cell(f'check("{name}", {name})', id=f"{name}-test", metadata={"nbgrader": marks}),
    ]
    document = json.loads(nbformat.writes(new_notebook(cells=cells)))
    if bare:
        document["cells"] = [{"cell_type": "code", "source": cells[1].source}]
    return json.dumps(document, indent=1, ensure_ascii=False).encode()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


@pytest.fixture
def course(tmp_path):
    masters = {f"solutions/{name}/{name}.ipynb": notebook(name) for name in (FIRST, SECOND)}
    return lessons(write(tmp_path / "course", masters))


@pytest.fixture
def take_zip(tmp_path, course):
    def take(files):
        write(tmp_path, {"download.zip": files if isinstance(files, bytes) else zipped(files)})
        return collect(tmp_path / "download.zip", tmp_path / "out" / "work", course)

    return take


@pytest.fixture(params=["folder", "zip"])
def take(request, tmp_path, course, take_zip):
    if request.param == "zip":
        return take_zip
    return lambda files: collect(write(tmp_path / "in", files), tmp_path / "work", course)


def rows(intake):
    return [(found.owner.student, found.lesson) for found in intake.submissions]


def answer(submission):
    return submission.notebook()["cells"][1]["source"].split("\n")[1].strip()


LAYOUTS = {
    "plain": (["ann/a.ipynb", "Zoë 李/b.ipynb"], ["Zoë 李", "ann"]),
    "wrapped": (["week 4/ann/a.ipynb", "week 4/bob/deep/er/b.ipynb"], ["ann", "bob"]),
    "nbgrader": ([f"submitted/ann/{FIRST}/a.ipynb"], ["ann"]),
    "by lesson": ([f"{FIRST}/ann/a.ipynb", f"{FIRST}/bob/a.ipynb"], ["ann", "bob"]),
    "one nested student": (["ann/my-course/work/a.ipynb"], ["ann"]),
    "loose": (["ann.ipynb", "bob.ipynb"], ["ann", "bob"]),
    "canvas": (["liann_11_901_01_first.ipynb", "liann_LATE_12_902_a-1.ipynb"], ["11", "12"]),
    "canvas wrapped": (["hw/liann_11_901_a.ipynb", "hw/ñu_12_902_a.ipynb"], ["11", "12"]),
    "canvas groups": (["team_1_102_9002_x.ipynb", "lab_1_104_9004_x.ipynb"], ["102", "104"]),
    "canvas numbers": (["a_11_901_2026_10_x.ipynb", "g_2_3_LATE_12_902_1_2_x.ipynb"], ["11", "12"]),
    "canvas anonymous": (
        ["anon_aB3xZ_9001_x.ipynb", "LATE_anon_12345_9002_x.ipynb"],
        ["12345", "aB3xZ"],
    ),
    "versions": (["ann/first/x.ipynb", "ann/final/x.ipynb"], ["ann"]),
    "moodle": (
        ["Ann Li_11_assignsubmission_file_/a.ipynb", "Ann Li_12_assignsubmission_file/a.ipynb"],
        ["11", "12"],
    ),
    "moodle flat": (["x/José Núñez_11_assignsubmission_file_01_first.ipynb"], ["11"]),
    "ilias": (["Li_Ann_ab12_11/a.ipynb", "van_Dijk_Jo_j_d_12/a.ipynb"], ["11", "12"]),
    "ilias teams": (
        [
            "Bandits_Exercise_Week_4/Abgaben/Team_7/Li_Ann_ab12_11/a.ipynb",
            "Bandits_Exercise_Week_4/Abgaben/Team_8/Müller_Jo_jm_12/a.ipynb",
        ],
        ["11", "12"],
    ),
    "files named like canvas": (["ann/hw_2026_10_a.ipynb", "bob/a.ipynb"], ["ann", "bob"]),
    "folders named like ilias": (["a_b_c_1/a.ipynb", "d_e_f_1/a.ipynb"], ["a_b_c_1", "d_e_f_1"]),
    "a classmate's id inside": (
        ["A_11_assignsubmission_file/B_12_assignsubmission_file/a.ipynb"],
        ["11"],
    ),
    "added by the ta": (["liann_11_901_a.ipynb", "late bob/a.ipynb"], ["11", "late bob"]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_are_recognised_without_flags(take, layout):
    paths, students = LAYOUTS[layout]
    intake = take(dict.fromkeys(paths, notebook()))
    assert rows(intake) == [(student, FIRST) for student in students]
    assert len(intake.ignored) == len(paths) - len(students)


def test_folders_that_may_be_students_or_versions_are_a_question(take):
    intake = take(dict.fromkeys(["ann/monday/x.ipynb", "ann/friday/x.ipynb"], notebook()))
    assert ["identify" in found.owner.doubt for found in intake.submissions] == [True, True]


def test_names_and_lateness_are_read(take):
    late, moodle = take(
        {
            "liann_LATE_11_901_01_first.ipynb": notebook(),
            "Jose\u0301 Li_12_assignsubmission_file_/01_first.ipynb": notebook(),
        }
    ).submissions
    assert (late.owner.name, late.notes) == ("liann", ("late",))
    assert (moodle.owner.name, moodle.notes) == ("José Li", ())


def test_content_decides_the_lesson_and_clutter_is_listed(take):
    intake = take(
        {
            f"ann/x/{FIRST} (1).ipynb": notebook(SECOND, bare=True),
            "ann/.ipynb_checkpoints/a-checkpoint.ipynb": notebook(),
            "__MACOSX/ann/._a.ipynb": b"\0\5",
            "ann/.DS_Store": b"\0",
            "ann/plot.png": b"png",
            "index.html": b"<html>",
        }
    )
    assert rows(intake) == [("ann", SECOND)]
    assert intake.submissions[0].notes == (f"handed in as {FIRST} (1).ipynb",)
    assert len(intake.ignored) == 5 and all(item.why for item in intake.ignored)


@pytest.mark.parametrize("name", ["a.IPYNB", "a.ipynb.json", "a.ipynb.txt", "a"])
def test_a_changed_extension_loses_nothing(take, name):
    [found] = take({f"ann/{name}": notebook()}).submissions
    assert answer(found) == "return 1"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_byte_order_marks_and_line_ends_change_nothing(encoding):
    clean = notebook(body="return 'é'")
    saved = clean.decode().replace("\n", "\r\n").replace("\\n", "\\r\\n").encode(encoding)
    assert read_notebook(saved) == read_notebook(clean)


def test_only_text_is_kept():
    document = json.loads(notebook())
    document["cells"][2]["metadata"]["tags"] = ["skip-execution"]
    document["cells"][2]["outputs"] = [{"text": "<script>"}]
    assert read_notebook(json.dumps(document).encode()) == read_notebook(notebook())


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.ipynb", notebook()[:-60], "cut short"),
        ("a.ipynb", b"", "empty"),
        ("a.ipynb", b"%PDF-1.7", "a PDF"),
        ("a.pdf", b"%PDF-1.7", "PDF"),
        ("a.ipynb", b"[1]", "no cells"),
        ("a.ipynb", b'{"cells": [{"source": 3}]}', "cell 1"),
        ("a.ipynb", notebook(body="'é'").decode().encode("cp1252"), "not UTF-8"),
        ("a.ipynb", b'{"cells": []}', "none of this course's lessons"),
        ("a.ipynb", b"[" * 10**6, "nested"),
        ("a.ipynb", b'{"cells": [], "a": ' + b"[" * 100 + b"]" * 100 + b"}", "nested"),
        ("a.ipynb", json.dumps({"cells": [{}] * 2001}).encode(), "2,000 cells"),
        ("a.ipynb", json.dumps({"cells": [{"source": "x" * 5_000_001}]}).encode(), "5 MB of text"),
        ("a.zip", b"PK\3\4 broken", "not a zip"),
        ("a.zip", zipped({}), "no notebook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_gets_a_row_that_says_why(take, name, data, cause):
    ann, bob = take({f"ann/{name}": data, "bob/a.ipynb": notebook()}).submissions
    assert cause in ann.problem and ann.lesson == FIRST
    assert not bob.problem


def test_a_truncated_notebook_is_known_by_what_is_left(take):
    intake = take({"ann/a.ipynb": notebook(SECOND)[:-60], "ann/b.ipynb": notebook()})
    assert rows(intake) == [("ann", FIRST), ("ann", SECOND)]
    assert [bool(found.problem) for found in intake.submissions] == [False, True]


def test_the_later_upload_counts(take):
    intake = take(
        {"a_11_99_x.ipynb": notebook(body="return 2"), "a_11_100_x-1.ipynb": notebook(body="3")}
    )
    [found] = intake.submissions
    assert answer(found) == "3" and found.questions
    assert [item.path for item in intake.ignored] == ["a_11_99_x.ipynb"]


def test_an_untouched_copy_never_displaces_the_work(take):
    untouched = notebook(body="raise Unfinished()")
    [found] = take({"a_11_1_x.ipynb": notebook(), "a_11_2_x (1).ipynb": untouched}).submissions
    assert answer(found) == "return 1" and not found.questions


def test_a_corrupt_resubmission_is_reported_and_the_earlier_kept(take):
    [found] = take({"a_11_1_x.ipynb": notebook(), "a_11_2_x-1.ipynb": b""}).submissions
    assert found.in_order()[-1].problem and answer(found) == "return 1"
    assert "x-1.ipynb was left out: the file is empty" in found.notes


@pytest.mark.parametrize(("path", "student"), [("a_11_1_w.zip", "11"), ("ann/w.zip", "ann")])
def test_a_students_zip_of_several_lessons_is_opened(take, path, student):
    hand_in = zipped({f"{name}/{name}.ipynb": notebook(name) for name in (FIRST, SECOND)})
    assert rows(take({path: hand_in})) == [(student, FIRST), (student, SECOND)]


def test_zips_are_opened_three_deep_and_no_deeper(take_zip):
    twice = zipped({"b.zip": zipped({"a.ipynb": notebook()})})
    ann, bob = take_zip({"ann/a.zip": twice, "bob/a.zip": zipped({"c.zip": twice})}).submissions
    assert not ann.problem and "more than 3 deep" in bob.problem


def test_too_many_entries_are_refused(take_zip):
    with pytest.raises(CourseError, match="20,001 entries, over the limit of 20,000"):
        take_zip({str(number): b"" for number in range(20_001)})


def declaring(sizes):
    """A zip whose directory claims these sizes, so that nothing large has to be written."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, size in sizes.items():
            archive.writestr(name, notebook())
            archive.getinfo(name).file_size = size or len(notebook())
    return buffer.getvalue()


def test_sizes_are_refused_before_anything_is_unpacked(take_zip):
    largest = limits.FILE_BYTES
    with pytest.raises(CourseError, match="over the limit of 10,000 MB"):
        take_zip(declaring({f"{number}/a.ipynb": largest for number in range(101)}))
    ann, bob = take_zip(declaring({"ann/a.ipynb": 2 * largest, "bob/a.ipynb": 0})).submissions
    assert "over the limit of 100 MB" in ann.problem and not bob.problem
    bomb = declaring({f"{number}.ipynb": largest for number in range(6)})
    ann, bob = take_zip({"ann/a.zip": bomb, "bob/a.ipynb": notebook()}).submissions
    assert "over the limit of 500 MB" in ann.problem and not bob.problem


def test_no_entry_lands_outside_the_work_folder(take_zip, tmp_path):
    names = ["../../a.ipynb", f"{tmp_path}/b.ipynb", "..\\c.ipynb", "ann/../../d.ipynb"]
    intake = take_zip(dict.fromkeys(names, notebook()))
    assert not intake.submissions and len(intake.ignored) == 4
    assert {path.name for path in tmp_path.iterdir()} == {"course", "download.zip"}


def test_a_broken_download_is_refused(take_zip):
    with pytest.raises(CourseError, match="not a zip, or is cut short"):
        take_zip(zipped({"ann/a.ipynb": notebook()})[:-30])


def test_links_are_not_followed_and_originals_not_changed(tmp_path, course):
    source = write(tmp_path / "in", {"bob/a.ipynb": notebook(), "ann/notes.md": b""})
    (source / "ann" / "a.ipynb").symlink_to(course[0].path)
    for _ in range(2):
        ann, bob = collect(source, source / "graded" / "work", course).submissions
        assert "link" in ann.problem and bob.owner.student == "bob"
    assert (source / "bob" / "a.ipynb").read_bytes() == notebook()
