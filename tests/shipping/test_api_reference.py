"""The site's API reference covers what the released lessons use, and nothing of the others."""

import html
import re

import pytest

from grading.edition.api_reference import public_modules, reference_pages
from grading.edition.command import release
from grading.edition.selection import Request
from tests.corpus.answers import EVERY, LESSONS
from tests.shipping.coursework import ROOT


def source_for(lessons):
    texts = [cell.source for lesson in lessons for cell in lesson.cells if cell.kind == "code"]
    texts.append((ROOT / "docs" / "library.md").read_text(encoding="utf-8"))
    return b"".join(reference_pages(texts).values()).decode()


@pytest.mark.skipif(len(EVERY) < 20, reason="The modules of a deleted lesson are still there.")
def test_the_whole_course_reaches_every_public_module():
    assert sorted(re.findall(r"automodule:: (\S+)", source_for(EVERY))) == public_modules()


def test_a_later_lessons_modules_and_stubs_are_left_out():
    source = source_for(LESSONS[:5])
    assert "bandit_utils.solvers.bayesian" in source
    assert not re.search(r"bandit_utils\.(deep|mdps|roulette|logs|solvers\.linear)", source)
    assert set(re.findall(r"\w+Stub", source)) == {"ThompsonSamplingStub", "GaussianThompsonStub"}
    assert ":exclude-members: ThompsonSamplingStub, GaussianThompsonStub" in source


@pytest.mark.audit
def test_a_site_describes_the_simulator_and_its_own_lessons_stub_but_no_other(tmp_path):
    release(ROOT, tmp_path, request=Request(["05_bayesian_ucb"]))
    pages = "".join(page.read_text("utf-8") for page in tmp_path.glob("docs/api*.html"))
    text = html.unescape(re.sub("<[^>]*>", "", pages))
    assert "simulate(make_solver, bandit, horizon=1000, n_runs=200" in text
    assert "Let a solver play n_runs independent runs" in text and ">>> random_argmax(" in text
    assert set(re.findall(r"\w+Stub", text)) == {"BayesianUCBStub"}
    assert not re.search(r"bandit_utils\.(deep|mdps|roulette|logs|adversarial)", text)
    assert 'href="api.html"' in (tmp_path / "docs" / "index.html").read_text("utf-8")
