"""Binder deletes a server with its files. The browser still has the work."""

import shutil
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bandit_utils.launcher.cli import JUPYTER_SETTINGS
from grading.edition.command import release
from grading.edition.selection import Request
from tests.shipping.coursework import LESSON, PLACE, ROOT
from tests.shipping.lab import PANEL, cell_with, free_port, retype, serving

expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def binder(tmp_path_factory):
    """Starts a new server each time, at one origin, and deletes its files afterwards."""
    top, port = tmp_path_factory.mktemp("binder"), free_port()
    release(ROOT, top / "edition", request=Request([LESSON]))

    @contextmanager
    def session(user):
        home = shutil.copytree(top / "edition", top / user)
        command = [Path(sys.executable).with_name("jupyter-lab"), "--no-browser", "--allow-root"]
        command += [f"--port={port}", f"--ServerApp.base_url=/user/{user}/"]
        command += [f"--LabApp.extra_labextensions_path={JUPYTER_SETTINGS / 'labextensions'}"]
        with serving(command, home, home, kill=True) as address:
            yield home / "notebooks", address.replace("/lab?", f"/lab/tree/notebooks/{PLACE}?")
        shutil.rmtree(home)

    return session


def press(page, name):
    page.locator("#bandit-notice").get_by_role("button", name=name).click()


def test_work_outlives_its_server_by_the_browsers_storage_or_by_the_zip(binder, page, tmp_path):
    page.on("dialog", lambda dialog: dialog.accept())
    notice = page.locator("#bandit-notice")
    with binder("first") as (_, address):
        page.goto(address)
        page.wait_for_function("window.banditCourse")
        page.evaluate(
            """() => jupyterapp.serviceManager.contents.save("notebooks/04_ucb1/helpers.py",
                {type: "file", format: "text", content: "größe = 1"})"""
        )
        retype(page, cell_with(page, "def upper_bounds("), "before_the_end = 1")
        expect(page.locator("#bandit-copy")).to_contain_text("A copy of your work")
    expect(notice).to_contain_text("The server has gone")
    page.evaluate(
        """() => jupyterapp.shell.currentWidget.model.sharedModel.cells
            .find((cell) => cell.id === "ucb1").setSource("after_the_end = 1")"""
    )
    with page.expect_download() as download:
        press(page, "Download everything")
    download.value.save_as(archive := tmp_path / "hand-in.zip")
    assert zipfile.ZipFile(archive).read(f"{LESSON}/helpers.py").decode() == "größe = 1"

    with binder("second") as (folder, address):
        page.goto(address)
        expect(notice).to_contain_text("This browser has work from")
        press(page, "Not now")
        retype(page, cell_with(page, "def auer_bound("), "typed_first = 1")
        expect(page.locator("#bandit-copy")).to_be_visible()
        page.reload()  # Before it is saved.
        press(page, "Restore my work")
        expect(notice).to_contain_text(f"Restored {LESSON}")
        for words in ("before_the_end", "after_the_end", "typed_first"):
            expect(page.locator(PANEL)).to_contain_text(words)
        assert (folder / LESSON / "helpers.py").exists() and not list(folder.glob("*.tmp"))

    with binder("third") as (folder, address):
        page.goto(address)
        expect(notice).to_contain_text(f"{LESSON}.ipynb")
        assert "helpers.py" in notice.inner_text()
        press(page, "Forget it")
        expect(notice).to_have_count(0)
        page.reload()
        page.wait_for_function("window.banditCourse")
        with page.expect_file_chooser() as chooser:
            page.locator(
                "[data-command='filebrowser:upload'], [title='Upload Files']"
            ).first.click()
        assert not notice.count()
        chooser.value.set_files(archive)
        expect(notice).to_contain_text(f"Restored {LESSON}")
        expect(page.locator(PANEL)).to_contain_text("after_the_end")
        assert "typed_first" not in (folder / PLACE).read_text()
