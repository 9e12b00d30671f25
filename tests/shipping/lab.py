"""Starts JupyterLab as a student does, and works it through a browser page."""

import os
import re
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil

# The notebook in front. JupyterLab has two ways of hiding the others.
PANEL = ".jp-NotebookPanel:not(.lm-mod-hidden, [style*='visibility: hidden'])"


@contextmanager
def serving(command, home, cwd, kill=False, settings=()):
    """Run a command that starts JupyterLab, for a user whose home is `home`. Yields its address."""
    home.mkdir(exist_ok=True)
    env = {k: v for k, v in os.environ.items() if not k.startswith(("JUPYTER", "XDG_", "MAKE"))}
    env |= {"HOME": str(home), "JUPYTER_PORT": "0", **dict(settings)}
    log = home / "lab.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            command,
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        deadline = time.monotonic() + 180
        while not (
            address := re.search(r"http://127.0.0.1:[1-9]\d*/\S*token=\w+", log.read_text())
        ):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield address[0]
    finally:
        with suppress(psutil.NoSuchProcess, ProcessLookupError):
            for kernel in psutil.Process(server.pid).children(recursive=True) if kill else ():
                kernel.kill()
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL if kill else signal.SIGTERM)
        server.wait(60)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for_kernel(page):
    """The toolbar's circle looks idle before there is a kernel, and a cell run then is dropped."""
    page.wait_for_function(
        """() => {
            const session = window.jupyterapp?.shell.currentWidget?.sessionContext;
            return session?.isReady && session.kernelDisplayStatus === "idle";
        }""",
        polling=200,
    )


def cell_with(page, text):
    """The first code cell of the open notebook whose source holds `text`."""
    editor = page.locator(".jp-InputArea-editor", has_text=text)
    return page.locator(f"{PANEL} .jp-CodeCell", has=editor).first


def run(page, cell, reply=None):
    """Run the cell, type the `reply` to its question, and return the text of its output."""
    prompt = cell.locator(".jp-InputPrompt:visible").first
    before = prompt.text_content()
    prompt.click(position={"x": 20, "y": 8})
    page.keyboard.press("Control+Enter")
    if reply is not None:
        cell.locator(".jp-Stdin-input").fill(reply)
        cell.locator(".jp-Stdin-input").press("Enter")
        cell.locator(".jp-Stdin-input").wait_for(state="detached")  # It lingers for a moment.
    prompt.filter(has_text=re.compile(r"\[\d+\]"), has_not_text=before).wait_for()
    return cell.locator(".jp-OutputArea").inner_text().strip()


def retype(page, cell, source):
    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.insert_text(source)


def hand_in(page):
    """Run the start page's last cell. Returns what it shows, and the file that its link gives."""
    cell = cell_with(page, "hand_in()")
    shown = run(page, cell)
    assert "Download hand-in.zip" in shown, shown
    with page.expect_download() as download:
        cell.locator("a[download]").click()
    page.locator("#bandit-notice").get_by_role("button", name="Close").click()
    return shown, download.value.path()


def notice(page):
    """The box in which the course's extension speaks."""
    return page.locator("#bandit-notice")


def press(page, label):
    notice(page).get_by_role("button", name=label).click()


def wait_until_started(page):
    """Until the extension has compared the browser's versions with the server's files."""
    page.wait_for_function("window.banditCourse")
    page.evaluate("banditCourse.started")


def offers_work(page):
    wait_until_started(page)
    return bool(notice(page).get_by_role("button", name="Restore my work").count())


def open_list(page):
    """Open the list of earlier versions, and each version in it. Returns the versions."""
    page.locator("#bandit-earlier").dispatch_event("click")
    page.locator("#bandit-versions").wait_for()
    rows = page.locator("#bandit-versions details")
    rows.evaluate_all("rows => rows.forEach((row) => (row.open = true))")
    page.wait_for_function("!document.querySelector('#bandit-versions details:not(:has(button))')")
    return rows


def listed_text(page):
    """The cells of all earlier versions, except those that the saved file has too."""
    text = "\n".join(open_list(page).locator("pre").all_text_contents())
    press(page, "Close")
    return text
