"""Keeps JupyterLab's open notebooks and the files in step, since the course works on the files."""

import time
import uuid
from pathlib import Path

from IPython.core.getipython import get_ipython
from IPython.display import HTML, DisplayHandle, Javascript

SECONDS_TO_WAIT = 15

# A busy kernel hears nothing from the browser, so the extension answers by making a file.
_SCRIPT = 'window.banditCourse?.answer("{act}", "{receipt}", element);'


def save_open_notebooks() -> bool:
    """Whether every tab of the browser has saved. Other editors cannot be asked."""
    return _ask("save")


def reload_open_notebooks() -> bool:
    return _ask("reload")


def _ask(act: str) -> bool:
    if get_ipython() is None:
        return False
    receipt = Path(f"saved-{uuid.uuid4().hex}.tmp")
    request = DisplayHandle()
    request.display(Javascript(_SCRIPT.format(act=act, receipt=receipt.name)))
    deadline = time.monotonic() + SECONDS_TO_WAIT
    while not receipt.exists() and time.monotonic() < deadline:
        time.sleep(0.1)
    request.update(HTML(""))  # Otherwise the script would run again whenever the page is opened.
    is_done = receipt.exists()
    for path in Path().glob("saved-" + "[0-9a-f]" * 32 + ".tmp"):  # Late receipts too.
        path.unlink(missing_ok=True)
    return is_done
