"""axe-core finds no serious fault on the site or in the feedback, in a light or a dark theme."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from grading.cli import main
from grading.course import lessons
from grading.edition.demonstrations import alt_texts
from tests.grading.tiny_course import LESSON, Classroom, pasted, photo
from tests.shipping.coursework import ROOT

pytestmark = [pytest.mark.audit, pytest.mark.parametrize("browser", ["chromium"], indirect=True)]


def faults(page, path):
    """With every fold open. Only the contrast of colours can differ in the dark theme."""
    found = []
    for theme, only in ("light", {}), ("dark", {"runOnly": ["color-contrast"]}):
        page.emulate_media(color_scheme=theme)
        page.goto(path.as_uri())
        page.eval_on_selector_all("details", "all => all.forEach(x => x.open = true)")
        report = Axe().run(page, options={"resultTypes": ["violations"], **only}).response
        found += [
            (path.name, theme, rule["id"], node["html"][:200], node["failureSummary"])
            for rule in report["violations"]
            if rule["impact"] in ("serious", "critical")
            for node in rule["nodes"]
        ]
    return found


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    edition = tmp_path_factory.mktemp("edition")
    assert main(["release", str(edition), "--course", str(ROOT)]) == 0
    return edition / "docs"


def test_the_site_has_no_serious_fault(site, page):
    names = "index", "01_regret", "07_roulette", "14_experiments_and_logs", "glossary", "library"
    deleted = {"14_experiments_and_logs"} - {lesson.name for lesson in lessons(ROOT)}
    pages = [site / f"{name}.html" for name in names if name not in deleted]
    assert [fault for path in pages for fault in faults(page, path)] == []


def test_each_figure_on_the_site_has_its_text(site, page):
    for lesson in lessons(ROOT):
        page.goto((site / f"{lesson.name}.html").as_uri())
        shown = page.eval_on_selector_all("article img", "all => all.map(x => x.alt)")
        assert shown == [x for cell in lesson.notebook.cells for x in alt_texts(lesson, cell)]


def test_the_feedback_and_the_class_report_have_no_serious_fault(tmp_path, page):
    room = Classroom(tmp_path)
    code = 'def double(x):\n    """Twice."""\n    return x**2  # Or f"{x!r}\\n", or None.'
    room.hand_in("ada", room.solved(double=code, why=r"Since $\frac{a}{b} > 1$, and `x` is *big*."))
    room.hand_in("bob", pasted(room.solved(), photo()))
    room.grade()
    room.mark("ada", "why", 1.5)
    room.grade()
    pages = [room.out / "feedback" / x / LESSON / f"{LESSON}.html" for x in ("ada", "bob")]
    assert [x for path in [*pages, room.out / "report.html"] for x in faults(page, path)] == []
