"""Nothing that students can get holds an answer, a hidden test, a mark scheme or an exam."""

import json
import re
import subprocess
import sys
import tarfile
import zipfile

import pytest
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from bandit_utils.notebook.catalog import lesson_notebooks
from grading.course import lessons
from grading.edition.command import release
from grading.edition.worked import worked_copy
from tests.corpus.answers import IN_OUR_STYLE
from tests.shipping.coursework import EXERCISE, LESSON, PLACE, ROOT, files_in, right_answers
from tests.shipping.leak_scan import leaks, secrets_of


@pytest.fixture(scope="module")
def secrets():
    return secrets_of(ROOT)


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    """The files of each thing that reaches students. The wheel is built from the sdist."""
    out = tmp_path_factory.mktemp("shipped")
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "-o", out, ROOT], check=True)
    release(ROOT, out / "edition")
    with zipfile.ZipFile(*out.glob("*.whl")) as wheel, tarfile.open(*out.glob("*.tar.gz")) as sdist:
        return {
            "notebooks": files_in(ROOT / "notebooks"),
            "bandit_utils": files_in(ROOT / "bandit_utils"),
            "wheel": {name: wheel.read(name) for name in wheel.namelist()},
            "sdist": {entry.name: sdist.extractfile(entry).read() for entry in sdist},
            "edition": files_in(out / "edition"),
        }


@pytest.mark.parametrize("product", ["notebooks", "bandit_utils", "wheel", "sdist", "edition"])
def test_no_secret_is_shipped(shipped, secrets, product):
    files = shipped[product]
    assert files
    assert not [name for name in files if re.search(r"(^|/)(solutions|tests|\.git)/|\.pyc$", name)]
    assert not [name for name in files if re.search(r"(slides|teaching)\.md$|test_lesson", name)]
    found = leaks(secrets, files)
    assert not found, "\n".join(found)


def test_the_wheel_holds_the_lessons_and_all_of_the_scaffold(shipped):
    expected = {f"bandit_utils/{name}" for name in shipped["bandit_utils"]}
    for lesson in lesson_notebooks(ROOT / "solutions"):
        expected.add(f"bandit_utils/lessons/{lesson}/{lesson}.ipynb")
    assert {name for name in shipped["wheel"] if name.startswith("bandit_utils/")} == expected


@pytest.mark.parametrize("lesson", IN_OUR_STYLE, ids=lambda lesson: lesson.name)
def test_the_scan_knows_each_lessons_secrets_and_finds_them_when_planted(lesson, secrets):
    own = [secret for secret in secrets if secret.origin.startswith(lesson.name)]
    kinds = {"answer", "hidden test", "mark scheme", "oracle"}
    kinds |= {"exam question"} if (lesson.folder / "questions.py").exists() else set()
    assert {secret.kind for secret in own} == kinds
    # A test cell in the short form gets its hidden part when the notebook is read.
    found = leaks(own, files_in(lesson.folder) | {"x.ipynb": json.dumps(lesson.notebook).encode()})
    for secret in own:
        assert any(line.endswith(f"{secret.origin}: {secret.text}") for line in found), secret


@pytest.mark.parametrize("lesson", lessons(ROOT), ids=lambda lesson: lesson.name)
def test_worked_answers_have_their_own_answers_and_scheme_and_no_other_secret(lesson, secrets):
    own = [secret for secret in secrets if secret.origin.startswith(lesson.name)]
    meant = [secret for secret in own if secret.kind in ("answer", "mark scheme")]
    files = {"worked.ipynb": worked_copy(lesson).encode()}
    assert len(leaks(meant, files)) == len(meant)
    # A later lesson's answer may repeat a line of this one's.
    same = {secret.spelling for secret in meant}
    assert not leaks([secret for secret in secrets if secret.spelling not in same], files)


def disguises(code):
    yield "solvers/extra.py", code
    yield "notes.md", "Try this:\n" + " ".join(re.sub("#.*", "", code).split())
    yield "page.html", highlight(code, PythonLexer(), HtmlFormatter())
    yield "renamed.py", re.sub(r"\b(counts|estimates|c|t)\b", r"my_\1", code)
    yield PLACE, json.dumps({"cells": [], "metadata": {"state": code.splitlines(True)}})


@pytest.mark.parametrize("number", range(5))
def test_a_disguised_decision_rule_is_found(secrets, number):
    name, text = list(disguises(right_answers()[EXERCISE]))[number]
    found = leaks(secrets, {name: text.encode()})
    assert any(f"the answer of {LESSON}: {EXERCISE}:" in line for line in found)
