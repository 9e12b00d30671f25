"""A lecturer's own edition: their title and points, week by week, with answers and a site."""

import json
import re
import shutil

import pytest

from bandit_utils.notebook.reference_outputs import read_outputs
from bandit_utils.notebook.revisions import key_of
from grading.cli import main
from grading.course import Lesson, lessons
from grading.edition.demonstrations import outputs_folder
from tests.corpus.answers import IN_OUR_STYLE
from tests.shipping.coursework import (
    LESSON,
    PLACE,
    ROOT,
    copy_checkout,
    editing,
    files_in,
    graded_cell,
)

EARLIER = "03_hoeffding"
RULES = f"""
title = "Odds & <b>ends</b>: $1 | *2*"
staff = ["Ada <ada@example.org>", "Wei Li"]
[lessons.{LESSON}]
due = 2099-04-27T23:59:00+02:00
points = {{ ucb1 = 10, upper_bounds = 1, ucb1_tuning = 4.5 }}
optional = ["kl_upper_bounds"]
"""


@pytest.fixture
def course(tmp_path):
    copy_checkout(tmp_path / "course")
    shutil.copytree(ROOT / "solutions" / EARLIER, tmp_path / "course" / "solutions" / EARLIER)
    return tmp_path / "course"


def release(course, *options):
    return main(["release", str(course.parent / "edition"), "--course", str(course), *options])


def out(course):
    edition = course.parent / "edition"
    names = [*edition.glob("notebooks/*/*.ipynb"), *edition.glob("answers/*")]
    assert {x.stem for x in edition.glob("docs/0*.html")} == {x.parent.name for x in names} - {
        "answers"
    }
    return sorted(path.stem for path in names)


def text_of(path):
    return "\n".join("".join(cell["source"]) for cell in json.loads(path.read_text())["cells"])


def test_the_text_the_start_page_and_the_site_follow_course_toml(course, page):
    (course / "course.toml").write_text(RULES)
    assert release(course, "--lesson", "4", "--repo", "uni/bandits") == 0
    edition = course.parent / "edition"
    text = text_of(edition / "notebooks" / PLACE)
    stated = re.findall(r"^\*.*minutes, (.*)\.\*$", text, re.MULTILINE)
    assert stated == [
        "1 point",
        "10 points",
        "4.5 points, marked by a person",
        "3 points",
        "2 points",
        "2 points",
        "optional, with no points",
    ]
    points = Lesson(course / "solutions" / LESSON).points
    assert (points["ucb1_test_1"], points["ucb1_test_2"]) == (6.6667, 3.3333)
    start = text_of(edition / "notebooks" / "start.ipynb")
    for each in (start, (edition / "README.md").read_text()):
        assert each.startswith("# Odds") and "Wei Li" in each and "lesson 3" not in each
        assert "Mon 27 April 2099, 23:59 (UTC+02:00)" in each and "27 April" in text

    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 375, "height": 667})
    page.goto((edition / "docs" / "index.html").as_uri())
    assert page.inner_text("h1").startswith("Odds & <b>ends</b>: $1 | *2*")
    assert "Ada <ada@example.org>" in page.inner_text("article")
    page.click("article table a")
    page.wait_for_url(f"**/{LESSON}.html")  # Until the whole page has loaded.
    shown = page.inner_text("article")
    assert "raise Unfinished()" in shown and "$" not in shown and "10 points" in shown
    assert page.locator("article a[href*='mybinder.org'], article a[href*='colab']").count() == 2
    assert page.locator("details:not([open])").count() >= 6 and page.locator("math").count() > 50
    widths = page.eval_on_selector_all("article img", "all => all.map(x => x.naturalWidth)")
    assert len(widths) >= 6 and all(widths)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert all(url.startswith(("file:", "data:")) for url in requests)


def test_every_lesson_states_the_points_of_each_part_where_they_can_be_changed(tmp_path):
    shutil.copytree(ROOT / "solutions", tmp_path / "solutions")
    tables = (
        f"[lessons.{x.name}.points]\n"
        + "".join(f"{id} = {100 + i}\n" for i, id in enumerate(x.part_ids))
        for x in lessons(ROOT)
    )
    (tmp_path / "course.toml").write_text("".join(tables))
    for lesson in lessons(tmp_path):
        prose = " ".join(c.source for c in lesson.cells if c.kind != "code" and not c.grade_id)
        stated = re.findall(r"\d+(?=(?:(?:, | and )\d+)* points?\b(?:[.,]| each))", prose)
        assert sorted(map(int, stated)) == [100 + i for i in range(len(lesson.part_ids))]


@pytest.mark.audit
def test_week_by_week_nothing_is_withdrawn_or_published_by_accident(course, capsys):
    assert release(course, "--lesson", "3") == release(course) == 0
    assert release(course, "--solutions", "4") == 2
    assert out(course) == [EARLIER]
    assert release(course, "--lesson", "ucb1", "--solutions", "3") == release(course) == 0
    assert out(course) == [EARLIER, f"{EARLIER}-answers", LESSON]
    assert "lesson 3" in text_of(course.parent / "edition" / "notebooks" / "start.ipynb")

    shutil.rmtree(course / "solutions" / EARLIER)
    assert release(course) == 2 and f"--withdraw {EARLIER}" in capsys.readouterr().err
    assert release(course, "--withdraw", "3") == 0 and out(course) == [LESSON]


def test_answers_wait_for_the_deadline(course, capsys):
    (course / "course.toml").write_text(RULES)
    assert release(course, "--solutions", "4") == 2 and "2099-04-27" in capsys.readouterr().err
    assert not (course.parent / "edition").exists()
    (course / "course.toml").write_text(RULES.replace("2099", "2020"))
    assert release(course, "--solutions", "4") == 0
    with_answers = {
        n for n, data in files_in(course.parent / "edition").items() if b"One point each" in data
    }
    assert with_answers == {f"answers/{LESSON}-answers.ipynb"}


def without(*ids):
    def change(notebook):
        notebook.cells = [cell for cell in notebook.cells if cell.id not in ids]

    return change


def rewritten(id, old, new):
    return lambda nb: graded_cell(nb, id).update(
        source=graded_cell(nb, id).source.replace(old, new)
    )


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (without("auer_bound", "auer_bound_test"), "uses auer_bound, which no cell above"),
        (without("upper_bounds"), "uses upper_bounds"),
        (rewritten("ucb1", "np.log(", "np.log10("), "solution of ucb1 fails its check"),
        (rewritten("ucb1", "return", "return return"), "is not Python"),
        (rewritten("auer_bound_test", '"auer_bound"', '"auer"'), "auer has not been recorded"),
        (without("ucb1_test_1"), "no test cell checks its decisions"),
    ],
)
def test_a_release_that_would_be_broken_is_refused(course, capsys, change, words):
    with editing(course / "solutions" / PLACE) as notebook:
        change(notebook)
    assert release(course, "--lesson", "4") == 2
    assert re.search(words, capsys.readouterr().err) and not (course.parent / "edition").exists()


@pytest.mark.parametrize("lesson", IN_OUR_STYLE, ids=lambda lesson: lesson.name)
def test_each_lesson_has_teaching_notes_and_its_demonstrations_are_recorded(lesson):
    notes = (lesson.folder / "teaching.md").read_text()
    assert len(re.findall("^## ", notes, re.MULTILINE)) == 6
    keys = {key_of(cell.source) for cell in lesson.outline.demonstrations}
    assert read_outputs(outputs_folder(lesson), keys).keys() == keys, "Run `make reference`."


@pytest.mark.audit
def test_an_edited_demonstration_is_drawn_anew_for_the_site(course):
    with editing(course / "solutions" / PLACE) as notebook:
        next(c for c in notebook.cells if c.id == "opening-answer").source = "print(6 * 7001)"
    assert release(course, "--lesson", "4") == 0
    assert "42006" in (course.parent / "edition" / "docs" / f"{LESSON}.html").read_text()
