"""The examples in the library's docstrings and on its page run, and print what they show."""

import doctest
import re
from importlib import import_module

import matplotlib
import pytest
from matplotlib import pyplot

from grading.edition.api_reference import imported_by, public_modules
from tests.corpus.answers import EVERY
from tests.lessons.running import lesson_named
from tests.shipping.coursework import ROOT

matplotlib.use("agg")

# These make one lesson's figure or widget, or do their work only with a student's answers.
NOT_FOR_OTHER_PROGRAMS = re.compile(
    r"bandit_utils\.((plots|widgets|diagrams)\..*|(.*[._])?races?|guards\.returns"
    r"|mdps\.measuring"
    r"|adversarial\.study|worst_case\.records|solvers\.linear_steps|logs\.(calls|example|report))"
)


@pytest.fixture(autouse=True)
def closed_figures():
    yield
    pyplot.close("all")


@pytest.mark.parametrize("name", public_modules())
def test_a_modules_example(name):
    if name.endswith(".digits"):
        lesson_named("14_experiments_and_logs")  # The digits are its data.
    failed, attempted = doctest.testmod(import_module(name), verbose=False)
    assert attempted and not failed


def test_each_module_that_students_import_has_an_example():
    code = "\n".join(c.source for lesson in EVERY for c in lesson.cells if c.kind == "code")
    package = import_module("bandit_utils")
    used = {*imported_by(code), *(getattr(package, name).__module__ for name in package.__all__)}
    modules = {name for name in used if not hasattr(import_module(name), "__path__")}
    assert len(modules) > min(50, 2.5 * len(EVERY))  # A lecturer may delete lessons.
    assert not [
        x for x in modules - set(public_modules()) if not NOT_FOR_OTHER_PROGRAMS.fullmatch(x)
    ]


def test_the_page_on_your_own_bandit_and_solver(capsys, tmp_path, monkeypatch):
    (tmp_path / "my-course").symlink_to(ROOT / "solutions")
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), {})
    assert capsys.readouterr().out == "".join(re.findall(r"```text\n(.*?)```", page, re.S))
    assert len(pyplot.gca().lines) == 3
