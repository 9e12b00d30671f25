"""What goes into hand-in.zip: all that an answer needs, and nothing else."""

import csv
import io
import json
import os
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest
from IPython import display
from nbformat.v4 import new_code_cell
from PIL import Image

from bandit_utils.launcher import extension, progress
from bandit_utils.launcher.browser import digest
from bandit_utils.launcher.cli import main
from bandit_utils.launcher.needed_files import needed_files
from bandit_utils.launcher.work import find_work
from bandit_utils.notebook.catalog import installed_lessons
from bandit_utils.notebook.side_files import MOST_BYTES, MOST_FILES, MOST_RUN_BYTES
from grading.cli import main as grade
from tests.shipping.coursework import LESSON, PLACE, ROOT, editing, fill_in, right_answers

WRITTEN, BOUNDS = "ucb1_tuning", right_answers()["upper_bounds"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main([".", "--copy-only"])


def prepare(answers, files, scratch=()):
    """`files` has the content of each, or its size. The `scratch` cells stand at the top."""
    fill_in(PLACE, answers)
    with editing(PLACE) as notebook:
        notebook.cells[:0] = map(new_code_cell, scratch)
    for name, content in files.items():
        (path := Path(LESSON, name)).parent.mkdir(exist_ok=True)
        path.write_bytes(bytes(content) if isinstance(content, int) else content)


def needed():
    return needed_files(find_work(installed_lessons(), Path())[0][LESSON][0])


def photo(seed):
    """Noise, so that it is as large as a telephone's photo."""
    pixels = np.random.default_rng(seed).integers(256, size=(1000, 1500, 3), dtype=np.uint8)
    Image.fromarray(pixels).save(data := io.BytesIO(), "PNG", compress_level=0)
    return data.getvalue()


def test_large_photos_reach_the_marker_and_a_firms_file_stays_at_home(monkeypatch):
    tables = []
    monkeypatch.setattr(display.DisplayHandle, "update", lambda _, html: tables.append(html.data))
    photos = {f"page {number}.png": photo(number) for number in range(4)}
    assert all(len(data) > 4.5e6 for data in photos.values())
    links = " ".join(f"![]({name.replace(' ', '%20')})" for name in photos)
    answers = {
        WRITTEN: f"{links} I also tried customers.csv.",
        "upper_bounds": "from helpers import upper_bounds\nprint(open('customers.csv').read())",
    }
    helpers = f"import numpy as np\n{BOUNDS}".encode()
    files = photos | {"customers.csv": b"secret", "helpers.py": helpers}
    prepare(answers, files, ["rows = open('customers.csv').read()"])
    progress.hand_in(4)
    names = [f"{LESSON}.ipynb", "helpers.py", *photos]
    assert sorted(zipfile.ZipFile("hand-in.zip").namelist()) == [f"{LESSON}/{x}" for x in names]
    assert f"Also packed: {', '.join(names[1:])}." in tables[-1]
    assert "Left out, because no answer needs it: customers.csv." in tables[-1]

    os.renames("hand-in.zip", "in/ada_11_901_hand-in.zip")
    out = Path("out").resolve()
    inbox = Path("in").resolve()
    monkeypatch.chdir(ROOT)
    assert grade(["run", str(inbox), "--out", str(out)]) == 0
    [row] = csv.DictReader((out / "grades.csv").read_text(encoding="utf-8-sig").splitlines())
    assert float(row["auto_score"]) > 0
    assert grade(["mark", "--out", str(out), "--packs", "1"]) == 0
    [pack] = out.glob("packs/*.html")
    assert len(set(re.findall(r"[A-Za-z0-9+/]{100000,}", pack.read_text()))) >= len(photos)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("![](a.jpg)", "a.jpg"),
        ('![my page](<./code/a (1).JPG> "title")', "code/a (1).JPG"),
        ("<img src='größe.png' width=300>", "größe.png"),
        ("![][1]\n\n[1]: proof.tex", "proof.tex"),
        ("见a.heic", "a.heic"),
        ("See proof.pdf.", "proof.pdf"),
        ("[My table](table.csv), not a.com or [this](https://a.org/b.png)", "table.csv"),
    ],
)
def test_what_a_written_answer_shows_is_packed(text, name):
    prepare({WRITTEN: text}, {name: b"x", "other.jpg": b"x", "jpg": b"x"})
    found = needed()
    assert (list(found.files), found.refused, found.unneeded) == ([name], {}, ["jpg", "other.jpg"])


def test_each_file_that_cannot_be_packed_is_named_with_the_reason():
    links = ["absent.png", "../above.png", "huge.png", "old.zip", ".hidden.png"]
    links += [f"z{number:02}.png" for number in range(MOST_FILES + 1)]
    files = dict.fromkeys(links[1:], 1) | {
        "huge.png": MOST_BYTES + 1,
        "big.npy": MOST_RUN_BYTES + 1,
    }
    code = "def upper_bounds():\n    return np.load('big.npy'), np.load('../k.npy')"
    text = " ".join(f"![]({link})" for link in links)
    prepare({WRITTEN: text, "upper_bounds": code}, files | {"../k.npy": 1})
    found = needed()
    reasons = {
        "absent.png": "no such file",
        "../above.png": "outside the lesson's folder",
        "../k.npy": "outside the lesson's folder",
        ".hidden.png": "hidden",
        "huge.png": "may have 40 MB",
        "big.npy": "may have 8 MB",
        "old.zip": "a zip",
        links[-1]: "at most 50 files",
    }
    assert found.refused.keys() == reasons.keys() and len(found.files) == MOST_FILES
    assert all(words in found.refused[name] for name, words in reasons.items())


@pytest.mark.parametrize(
    ("scratch", "name", "content"),
    [
        ("import sys\nsys.path.append('src')\nfrom mine import K", "src/mine.py", b"K = 2"),
        ("%run mine.py", "mine.py", b"K = 2"),
        ("import glob\nK = np.loadtxt(glob.glob('data/*')[0])", "data/k.txt", b"2"),
    ],
)
@pytest.mark.audit
def test_a_file_that_an_answer_fails_without_is_packed(scratch, name, content):
    tries = "def helper(x): return x\nlog = helper(open('customers.csv'))"
    answer = f"assert helper(K) == 2\n{BOUNDS}"
    prepare({"upper_bounds": answer}, {name: content, "customers.csv": b"x"}, [scratch, tries])
    found = needed()
    assert (list(found.files), found.unneeded) == ([name], ["customers.csv"])


def test_the_hand_in_names_typing_that_it_lacks(capsys):
    prepare({WRITTEN: "First."}, {})

    def packed(typing, is_done=True):
        browser = {"is_done": is_done, "typing": typing}
        capsys.readouterr()
        extension.answer(json.dumps({"act": "pack", "folder": "", "browser": browser}))
        return json.loads(capsys.readouterr().out)

    whole = packed({PLACE: [[digest("First."), "Monday"]], "notes.txt": [[digest("x"), "Friday"]]})
    assert len(whole["lines"]) == 1 and not whole["lacking"]
    unbegun = installed_lessons()[0].place
    typing = [[digest("First."), "Friday"], [digest("Second."), "Tuesday"]]
    reply = packed({PLACE: typing, unbegun: typing[1:]}, is_done=False)
    assert reply["lacking"] == [unbegun, PLACE]
    assert "on Tuesday is not in this zip" in reply["lines"][2]
    assert "could not be saved" in reply["lines"][3]


def test_a_zip_with_another_programs_comment_is_packed_anew():
    fill_in(PLACE, {WRITTEN: "Because."})
    with zipfile.ZipFile("hand-in.zip", "w") as archive:
        archive.comment = b"Made by a file manager."
    extension.answer(json.dumps({"act": "pack", "folder": ".", "browser": {}}))
    assert zipfile.ZipFile("hand-in.zip").namelist() == [f"{LESSON}.ipynb"]
