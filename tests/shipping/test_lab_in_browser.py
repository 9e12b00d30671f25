"""A student's first evening, in a real browser: from `make lab` to the zip that they hand in."""

import json
import sys
import zipfile

from bandit_utils.notebook.catalog import installed_lessons
from bandit_utils.notebook.cells import cells_of
from tests.shipping.coursework import EXERCISE, LESSON, PLACE, ROOT, right_answers
from tests.shipping.lab import (
    PANEL,
    cell_with,
    hand_in,
    listed_text,
    offers_work,
    retype,
    run,
    serving,
    wait_for_kernel,
)

SENTENCE = "One run says very little, so try many."
PIXELS = """(image) => {
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
    canvas.getContext("2d").drawImage(image, 0, 0);
    return canvas.toDataURL();
}"""


def test_from_make_lab_to_handing_in(page, browser, tmp_path):
    from playwright.sync_api import expect

    [lesson] = [lesson for lesson in installed_lessons() if lesson.name == LESSON]
    home, folder = tmp_path / "home", tmp_path / "my course"
    # The environment that runs the tests stands in for the one that make would build.
    command = ["make", "lab", f"VENV={sys.prefix}", f"--assume-old={sys.prefix}/installed"]
    with serving([*command, f"DIR={folder}", "ARGS=--no-browser"], home, ROOT) as address:
        page.goto(address)
        page.locator(PANEL).get_by_role("link", name=lesson.title).click()
        setup = cell_with(page, "import numpy")
        setup.wait_for()
        wait_for_kernel(page)
        assert run(page, setup) == ""

        answer, check = cell_with(page, "class UCB1("), cell_with(page, f'check("{EXERCISE}"')
        run(page, answer)
        [line] = run(page, check).splitlines()
        assert line.startswith("Not finished yet")
        widget = cell_with(page, "widgets.tune(")
        for unfinished in (cell_with(page, "schedules = "), widget):
            run(page, cell_with(page, "def upper_bounds("))
            assert "Recorded with the reference answers" in run(page, unfinished)
            expect(unfinished.locator(".jp-RenderedHTML img[alt]")).to_be_visible()

        retype(page, answer, right_answers()[EXERCISE])
        run(page, answer)
        assert run(page, check).startswith(f"Passed: {EXERCISE}")

        assert "Recorded" not in run(page, widget)
        picture = widget.locator("img.widget-image")
        expect(picture).to_be_visible(timeout=60_000)
        picture.evaluate("(image) => image.decode()")
        first = picture.evaluate(PIXELS)
        widget.locator(".noUi-handle").first.drag_to(
            widget.locator(".noUi-base").first, target_position={"x": 2, "y": 2}
        )
        page.wait_for_function(
            f"([image, first]) => image.naturalWidth && ({PIXELS})(image) !== first",
            arg=[picture.element_handle(), first],
        )
        expect(picture).to_be_visible()

        run(page, answer)
        widget.locator(".noUi-handle").first.press("ArrowRight")
        expect(widget).to_contain_text("This was drawn with an earlier UCB1.", timeout=60_000)

        stub = page.locator(PANEL).get_by_text("YOUR ANSWER HERE").last
        if browser.browser_type.name == "firefox":  # Its driver sends two single clicks.
            stub.click()
            stub.dispatch_event("dblclick")
        else:
            stub.dblclick()
        page.keyboard.type(SENTENCE, delay=20)

        menus = page.locator(".lm-MenuBar-itemLabel").all_inner_texts()
        assert "File" in menus and "Nbgrader" not in menus
        assert page.get_by_text("Validate", exact=True).count() == 0
        assert page.locator(".Toastify__toast, .jp-Dialog").count() == 0

        # With autosave off, the last edit reaches the zip only if handing in saves it.
        page.get_by_role("menuitem", name="Settings").click()
        page.get_by_text("Autosave Documents").click()
        retype(page, answer, right_answers()[EXERCISE] + "\n# Typed last.")
        page.locator("#jp-main-dock-panel .lm-TabBar-tab", has_text="start.ipynb").click()
        wait_for_kernel(page)
        shown, archive = hand_in(page)
        assert (
            f"1 of {len(lesson.outline.exercises)}" in shown and "could not be saved" not in shown
        )
        with zipfile.ZipFile(archive) as packed:
            cells = cells_of(json.loads(packed.read(f"{LESSON}.ipynb")))
        assert any(cell.source.rstrip().endswith("# Typed last.") for cell in cells)
        assert [cell.grade_id for cell in cells if cell.source == SENTENCE] == ["ucb1_tuning"]

        # A second tab's typing is in the zip too, even by the link that was there before.
        second = page.context.new_page()
        second.goto(
            address.replace("/lab?", f"/lab/workspaces/b/tree/{PLACE}?").replace(
                "/tree/start.ipynb", f"/workspaces/b/tree/{PLACE}"
            )
        )
        retype(second, cell_with(second, "def auer_bound("), "# In the second tab.")
        expect(second.locator("#bandit-copy")).to_be_visible(timeout=60_000)
        page.reload()
        page.wait_for_function("window.banditCourse")
        with page.expect_download() as download:
            page.locator("a[download]").click()
        assert b"# In the second tab." in zipfile.ZipFile(download.value.path()).read(
            f"{LESSON}.ipynb"
        )
        page.get_by_role("button", name="Close", exact=True).click()

        # Headless Firefox gives the focus only to its newest window, so the first tab is reopened.
        page.close()
        page = second.context.new_page()
        page.goto(address)
        wait_for_kernel(page)
        run(page, cell_with(page, "restore, start_over"))
        retype(page, cell_with(page, "restore, start_over"), "start_over(4)")
        cell = cell_with(page, "start_over(4)")
        assert "Nothing was changed" in run(page, cell, reply="")
        assert "# In the second tab." in (folder / PLACE).read_text()
        assert "is now a fresh copy" in run(page, cell, reply="Yes")
        expect(second.locator(PANEL)).not_to_contain_text("# In the second tab.", timeout=60_000)
        assert "# In the second tab." in listed_text(second)
        second.reload()
        assert not offers_work(second)

    assert (folder / PLACE).exists() and not list(folder.glob("*.tmp"))
    log = (home / "lab.log").read_text()
    assert "exchange" not in log.lower() and "nbgrader" not in log.lower()
    assert not list(home.glob(".jupyter/**/*config*"))
