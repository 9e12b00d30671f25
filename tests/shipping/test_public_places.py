"""No command writes what is for the staff into a folder that goes to students."""

import pytest

from grading.cli import main
from grading.course.public import refuse_public
from tests.shipping.coursework import ROOT

COMMANDS = {
    "exam": "exam {} --lesson 4 --variants 1",
    "slides": "slides {} --lesson 4",
    "gradescope": "gradescope {}/a.zip --lesson 4",
    "gradescope's seed": "gradescope a.zip --lesson 4 --out {}",
    "run": "run edition --out {}",
    "demo": "demo {}",
}
PUBLIC = [
    "term/feedback",
    "term/feedback/ada/more",
    "term/oral/../Feedback/ada",
    "graded/feedback/ada",
    "linked/feedback/ada",
    "link/more",
    "edition/docs",
]


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "term/feedback/ada", "linked", "elsewhere", "edition":
        (tmp_path / name).mkdir(parents=True)
    for name in "term/secret-seed", "linked/gradebook.db", "edition/.edition.json":
        (tmp_path / name).write_text("x")
    (tmp_path / "link").symlink_to("term/feedback/ada")
    (tmp_path / "linked/feedback").symlink_to("../elsewhere")


@pytest.mark.parametrize("command", COMMANDS)
def test_a_public_place_is_refused_and_nothing_is_written(command, tmp_path, capsys):
    before = set(tmp_path.rglob("*"))
    for place in PUBLIC:
        assert main([*COMMANDS[command].format(place).split(), "--course", str(ROOT)]) == 2
        assert "Students get the files in" in capsys.readouterr().err, place
        assert set(tmp_path.rglob("*")) == before, place


@pytest.mark.parametrize("place", ["term", "term/exam", "feedback/exam", "term/feedback/../exam"])
def test_a_place_beside_those_is_allowed(place, tmp_path):
    assert refuse_public(tmp_path / place, ROOT) is None


@pytest.mark.parametrize("place", ["term", "."])
def test_an_edition_is_not_written_around_an_exam_or_an_output_folder(place, capsys):
    assert main(["release", place, "--course", str(ROOT)]) == 2
    assert "term is only for the staff" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["mark --packs 1", "similar", "oral --lesson 4", "accept"])
def test_an_output_folder_that_already_lies_in_an_edition_is_refused(command, tmp_path, capsys):
    (out := tmp_path / "edition/graded").mkdir()
    (out / "course-path").write_text(str(ROOT))
    assert main([*command.split(), "--out", str(out)]) == 2
    assert "Students get the files in" in capsys.readouterr().err
    assert [path.name for path in out.iterdir()] == ["course-path"]
