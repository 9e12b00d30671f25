"""A server is deleted with its files, or tabs overwrite each other. The browser has the work."""

import base64
import json
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from tests.shipping.binder import (
    SLOW_LOADING,
    command,
    finished,
    hand_in_by_link,
    save,
    shown,
    type_into,
    visit,
    wait_for_notebook,
)
from tests.shipping.coursework import LESSON, PLACE, fill_in
from tests.shipping.lab import (
    cell_with,
    listed_text,
    notice,
    offers_work,
    open_list,
    press,
    run,
    wait_for_kernel,
)

expect.set_options(timeout=90_000)

WRITE = """([path, content, format]) =>
    jupyterapp.serviceManager.contents.save(`notebooks/${path}`, {type: "file", format, content})"""
# What version 2 of the extension stored, in the database that it made.
STORE_AS_VERSION_2 = """(copies) => new Promise((resolve) => {
    const opening = indexedDB.open("bandit-course/", 1);
    opening.onupgradeneeded = () =>
        opening.result.createObjectStore("copies", { keyPath: ["disk", "tab", "name"] });
    opening.onsuccess = () => {
        const transaction = opening.result.transaction("copies", "readwrite");
        for (const { text, ...copy } of copies) {
            const bytes = new TextEncoder().encode(text);
            transaction.objectStore("copies").put({ ...copy, bytes });
        }
        transaction.oncomplete = resolve;
    };
})"""


@pytest.fixture(autouse=True)
def accept_dialogs(page):
    page.context.on("dialog", lambda dialog: dialog.accept())


@pytest.mark.audit
def test_work_outlives_its_server_by_the_browsers_storage_or_by_the_zip(binder, page, tmp_path):
    with binder.server() as server:
        visit(page, server.address())
        assert binder.version in (None, page.evaluate("jupyterapp.version"))
        page.evaluate(WRITE, [f"{LESSON}/helpers.py", "größe = 1\r\n", "text"])
        type_into(page, "upper_bounds", "before_the_end = 1")
        expect(page.locator("#bandit-copy")).to_contain_text("A copy of your work")
    expect(notice(page)).to_contain_text("The server has gone")
    page.evaluate(
        """() => jupyterapp.shell.currentWidget.model.sharedModel.cells
            .find((cell) => cell.id === "ucb1").setSource("after_the_end = 1")"""
    )
    with page.expect_download() as download:
        press(page, "Download everything")
    download.value.save_as(archive := tmp_path / download.value.suggested_filename)
    assert zipfile.ZipFile(archive).read(f"{LESSON}/helpers.py").decode() == "größe = 1\r\n"

    with binder.server() as server:
        assert offers_work(visit(page, server.address()))
        press(page, "Not now")
        type_into(page, "auer_bound", "typed_first = 1")
        assert "typed_first" in listed_text(page)
        page.reload()  # Before it is saved.
        press(page, "Restore my work")
        assert f"Restored {LESSON}" in finished(page)
        for words in ("before_the_end", "after_the_end", "typed_first"):
            assert words in shown(page) and words in server.saved()
        assert (server.folder / LESSON / "helpers.py").exists()
        assert not list(server.folder.glob("*.tmp"))
        page.reload()
        assert not offers_work(page)

    with binder.server() as server:
        assert offers_work(visit(page, server.address()))
        assert "helpers.py" in notice(page).inner_text()
        press(page, "Not now")
        page.click("#bandit-copy")
        press(page, "Forget it on this computer")
        expect(notice(page)).to_have_count(0)
        page.reload()
        assert not offers_work(page) and not page.locator("#bandit-earlier").count()
        wait_for_notebook(page)
        upload = base64.b64encode(archive.read_bytes()).decode()
        page.evaluate(WRITE, [archive.name, upload, "base64"])
        assert f"Restored {LESSON}" in finished(page)
        assert "after_the_end" in shown(page) and "typed_first" not in server.saved()


@pytest.mark.audit
def test_overwritten_typing_is_named_by_the_hand_in_and_can_be_got_back(binder, page):
    with binder.server() as server:
        visit(page, server.address())
        type_into(page, "ucb1", "first_tab = 0")
        type_into(page, "ucb1", "first_tab = 1")
        said, packed = hand_in_by_link(page)
        assert "first_tab = 1" in packed and "Another version" not in said
        assert "could not be saved" not in said

        second = visit(page.context.new_page(), server.address(workspace="second"))
        type_into(second, "ucb1", "second_tab = 2")
        assert not save(second)
        second.close()
        type_into(page, "auer_bound", "first_tab = 3")
        assert save(page, "Overwrite")
        start = visit(page.context.new_page(), server.address("start.ipynb", "third"))
        assert offers_work(start)
        press(start, "Not now")
        wait_for_kernel(start)
        assert f"Another version of {PLACE} exists" in run(start, cell_with(start, "hand_in()"))
        start.close()
        said, packed = hand_in_by_link(page)
        assert "second_tab" not in packed and f"Another version of {PLACE} exists" in said

        row = open_list(page).filter(has_text="Typed: second_tab = 2")
        expect(row).to_contain_text("Has changes that are not in the saved file")
        assert row.locator("time").inner_text()
        row.get_by_role("button", name="Get this version back").click()
        finished(page)
        assert "second_tab" in server.saved() and "second_tab" in shown(page)
        assert "first_tab" not in shown(page) and "first_tab = 3" in listed_text(page)

        # Overwrite and Revert keep what another editor saved, and what was never saved.
        fill_in(server.folder / PLACE, {"auer_bound": "another_editor = 4"})
        type_into(page, "ucb1", "first_tab = 5")
        assert save(page, "Overwrite")
        type_into(page, "ucb1", "reverted = 6")
        command(page, "docmanager:reload", "Reload")
        listed = listed_text(page)
        assert "another_editor = 4" in listed and "reverted = 6" in listed
        assert "reverted" not in shown(page)


@pytest.mark.audit
def test_version_2s_copies_come_back_even_into_a_notebook_that_is_still_loading(binder, page):
    with binder.server() as server:
        texts = []
        for number in range(2):
            fill_in(server.folder / PLACE, {["ucb1", "auer_bound"][number]: f"old_{number} = 1"})
            texts.append(server.saved())
            shutil.copy(
                server.folder.parent / "bandit_utils/lessons" / PLACE, server.folder / PLACE
            )
        copy = {"disk": "1-2-3", "name": PLACE, "isSaved": True, "base": "2026-12-01T10:00:00Z"}
        copies = [
            copy | {"tab": "a", "time": 1.79e12, "text": texts[0]},
            copy | {"tab": "b overwritten", "time": 1.78e12, "text": texts[1], "isSaved": False},
            copy | {"tab": "a", "time": 1.78e12, "text": "k = 2", "name": f"{LESSON}/helpers.py"},
            copy | {"tab": "a", "time": 1.78e12, "text": "k = 1", "name": "backups/helpers-1.py"},
        ]
        (server.folder / "backups").mkdir()
        (server.folder / "backups/helpers-1.py").write_text("k = 0")
        # The tab of version 2 stays open, and keeps its connection to the database.
        visit(old := page.context.new_page(), server.address("start.ipynb", "old"))
        old.evaluate(STORE_AS_VERSION_2, copies)

        assert offers_work(visit(page, server.address("start.ipynb")))
        page.evaluate(SLOW_LOADING, 6000)
        page.evaluate(
            """(path) => {
                [...document.querySelectorAll("#bandit-notice button")][0].click();
                setTimeout(() => jupyterapp.commands.execute("docmanager:open", {path}), 500);
            }""",
            f"notebooks/{PLACE}",
        )
        assert f"Restored {LESSON}" in finished(page)
        # Notebook 7 has opened the lesson in a tab of its own.
        lesson = page.context.pages[-1] if binder.front_end == "notebook" else page
        # Firefox sends no focus event to a tab behind another, so a click would not do.
        lesson.get_by_role("heading", name="Optimism and UCB1").dispatch_event("focus")
        wait_for_notebook(lesson)
        lesson.wait_for_function(
            "jupyterapp.shell.currentWidget.model.toString().includes('old_0')"
        )
        assert not save(lesson)
        assert "old_0" in server.saved() and "old_1" in server.saved()
        assert (server.folder / LESSON / "helpers.py").read_text() == "k = 2"

        lesson.reload()
        assert not offers_work(lesson)
        rows = open_list(lesson).filter(has_text="Kept by an earlier release")
        assert rows.count() == 2
        with lesson.expect_download() as download:
            rows.last.get_by_role("button", name="Download it").click()
        assert json.loads(download.value.path().read_bytes()) == json.loads(texts[1])


@pytest.mark.audit
def test_a_full_browser_thins_old_versions_and_one_that_stores_nothing_says_so(binder, page):
    refuse = """(times) => {
        const put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = function (value) {
            if (this.name !== "pieces" || times-- <= 0) return put.call(this, value);
            throw new DOMException("", "QuotaExceededError");
        };
    }"""
    with binder.server() as server:
        visit(page, server.address())
        type_into(page, "auer_bound", "never_typed_over = 1")
        command(page, "docmanager:reload", "Reload")
        for number in range(6):
            type_into(page, "ucb1", f"draft_{number} = 1")
        assert "draft_0" in listed_text(page)
        page.evaluate(refuse, 1)
        type_into(page, "ucb1", "draft_6 = 1")
        listed = listed_text(page)
        assert "draft_0" not in listed
        assert all(words in listed for words in ("never_typed_over", "draft_4", "draft_6"))

        page.evaluate(refuse, 1000)
        type_into(page, "ucb1", "only_in_memory = 1")
        expect(notice(page)).to_contain_text("This browser keeps no copy of your work")
        with page.expect_download() as download:
            press(page, "Download everything")
        assert b"only_in_memory" in zipfile.ZipFile(download.value.path()).read(PLACE)
