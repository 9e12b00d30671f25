"""The autograder's results, and Gradescope's export as a download."""

import re
import zipfile

import pytest

from grading.cli import main
from grading.course import Lesson
from grading.gradescope.autograder import grade
from grading.judging.judge import Judge
from grading.lms.roster import zipped
from grading.workspace import Workspace
from tests.grading.terms import ONE, TWO, WRONG
from tests.shipping.coursework import ROOT

METADATA = """---
submission_501:
  :submitters:
  - :name: Ada Okafor
    :sid: '0102'
    :email: ada@example.org
  :created_at: 2027-04-28 10:00:00.123456000 Z
  :results: !ruby/hash:Results {score: 7}
submission_502:
  :submitters:
  - :name: Wei Li
    :sid:
    :email: wei@example.org
  - :name: "Jos\\u00e9 N\\u00fa\\u00f1ez"
    :sid: '77'
    :email: jose@example.org
  :created_at: 2027-04-27 10:00:00.000000000 Z
"""


def results(term, files):
    root = term.root / "autograder"
    for name, data in files.items():
        (root / "submission" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "submission" / name).write_bytes(data)
    (root / "source").symlink_to(term.course)
    return grade(root, Judge(Lesson(term.master.parent), Workspace(term.out)), "after_due_date")


def test_students_see_their_own_checks_at_once_and_nothing_of_the_hidden_ones(term):
    seen = Judge(Lesson(term.master.parent), Workspace(term.out))._oracles["halve"]
    inputs = [float(call["x"][0]) for call in seen.layers["small"].calls]
    by_heart = f"def halve(x):\n    return x / 2 if x[0] in {inputs} else x"
    work = term.work(double="def double(x):\n    return x**2", halve=by_heart)
    upload = zipped({f"{ONE}/a.ipynb": work, f"{TWO}/b.ipynb": term.work(TWO)})
    tests = results(term, {"hand-in.zip": upload})["tests"]
    visible = [test for test in tests if test["visibility"] == "visible"]
    hidden = [test for test in tests if test["visibility"] == "after_due_date"]
    assert [(test["status"], test["max_score"]) for test in visible] == [("failed", 0)] * 2 + [
        ("passed", 0)
    ]
    assert "it squares" in visible[0]["output"] and visible[2]["output"] == "Passed."
    assert [(test["score"], test["max_score"]) for test in hidden] == [(0, 2), (0, 1), (0, 4)]


@pytest.mark.parametrize("name", ["essay.pdf", "other.ipynb"])
def test_an_upload_without_the_lesson_is_told_what_to_upload(term, name):
    found = results(term, {name: term.work(TWO) if "ipynb" in name else b"%PDF"})
    assert found["score"] == 0 and "Upload hand-in.zip" in found["output"]


def test_the_zip_has_its_scripts_at_the_root_and_the_terms_seed(tmp_path):
    def write(path):
        options = ["--lesson", "4", "--course", str(ROOT), "--out", str(tmp_path / "graded")]
        return main(["gradescope", str(path), *options])

    assert write(tmp_path / "a.zip") == write(tmp_path / "a.zip") == 0
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o100
        assert archive.read("graded/secret-seed") == (tmp_path / "graded/secret-seed").read_bytes()
        script = archive.read("setup.sh").decode()
        own = {name.rpartition("/")[2] for name in archive.namelist() if "04_ucb1/" in name}
        assert (ROOT / "solutions/04_ucb1/test_lesson.py").exists()
        assert "04_ucb1.ipynb" in own and "test_lesson.py" not in own
    (tmp_path / "class.zip").write_bytes(zipped({"ada/x.ipynb": b"{}"}))
    assert write(tmp_path / "class.zip") == write(ROOT / "bandit_utils" / "a.zip") == 2

    [version] = re.findall(r"^version=(\S+)", script, re.MULTILINE)
    assert f"FROM python:{version}-" in (ROOT / "Dockerfile").read_text()
    assert version == max(re.findall(r"python(3\.\d\d)", (ROOT / "Makefile").read_text()))


@pytest.mark.parametrize("top", ["assignment_9_export/", "week 4/", ""])
def test_the_export_is_a_download_with_groups_times_and_the_lmss_people(term, top):
    rules = f"[late]\nper_day = 0.1\n[lessons.{ONE}]\ndue = 2027-04-27T23:59:00Z"
    (term.course / "course.toml").write_text(rules)
    forged = METADATA.replace("Wei Li", "Mallory").encode()
    files = {
        "submission_metadata.yml": METADATA.encode(),
        "submission_501/a.ipynb": term.work(),
        "submission_502/01_tiny/a.ipynb": term.work(halve=WRONG),
        "submission_502/submission_metadata.yml": forged,
    }
    term.run({top + name: data for name, data in files.items()})
    totals = {student: total for (student, _), total in term.scores("total").items()}
    assert totals == {"0102": "6.1", "77": "3", "wei@example.org": "3"}

    # Canvas's user 102 is not the student whose number that is.
    roster = (
        f"Student,ID,SIS User ID,SIS Login ID,{ONE} (1)\n"
        '"Okafor, Ada",1,102,ada,\n"Li, Wei",2,5,wei@example.org,\n"Other, An",102,6,an,\n'
        '"Núñez, José",3,77,jose,\n'
    )
    status, filled = term.export(roster)
    grades = [line.rpartition(",")[2] for line in filled.splitlines()[1:]]
    assert (status, grades) == (0, ["6.1", "3", "", "3"])


def test_an_export_without_its_names_or_with_damaged_ones_says_so(term, capsys):
    files = {f"submission_{n}/a.ipynb": term.work() for n in (501, 502)}
    term.inbox = term.download(files | {"submission_metadata.yml": METADATA[:40].encode()})
    assert main(term.arguments()) == 2 and "Export the submissions" in capsys.readouterr().err
    term.run(files)
    assert "submission_metadata.yml is missing" in capsys.readouterr().out
