"""Asks the browser to save or reload its open notebooks, and learns what was typed there.

The course works on the files. The other side is the extension in jupyter/labextensions/.
"""

import json
import time
import uuid
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from IPython.core.getipython import get_ipython
from IPython.display import HTML, DisplayHandle, Javascript

from bandit_utils.launcher.copying import MALFORMED
from bandit_utils.notebook.cells import cells_of

SECONDS_TO_WAIT = 15


@dataclass(frozen=True)
class BrowserReply:
    """What the browser answers.

    Attributes:
        is_done: whether every tab has done what was asked. Other editors cannot be asked.
        typing: for each file, what was typed and not typed over since, the newest first.
            Each item is the digest of a cell, or of a whole other file, and its time in words.
    """

    is_done: bool = False
    typing: Mapping[str, Sequence[Sequence[str]]] = field(default_factory=dict)


def save_open_notebooks() -> BrowserReply:
    return _ask("save")


def reload_open_notebooks(written: Sequence[str], discarded: Sequence[str] = ()) -> bool:
    """Show the files that we have `written`. Old work on the `discarded` is not offered back."""
    return _ask("reload", written, discarded).is_done


def digest(text: str | bytes) -> str:
    """The same as `partOf` in the extension's content.js."""
    data = (text.encode(errors="replace") if isinstance(text, str) else text).replace(b"\r", b"")
    return f"{zlib.crc32(data):x}-{zlib.adler32(data):x}-{len(data):x}"


def digests_in(name: str, data: bytes) -> set[str]:
    """One for each cell of a notebook that is not blank, or one for any other file."""
    if name.endswith(".ipynb"):
        with suppress(*MALFORMED):
            return {digest(c.source) for c in cells_of(json.loads(data)) if c.source.strip()}
    return {digest(data)}


def _ask(act: str, written: Sequence[str] = (), discarded: Sequence[str] = ()) -> BrowserReply:
    """A busy kernel hears nothing from the browser, so the extension answers by writing a file."""
    if get_ipython() is None:
        return BrowserReply()
    receipt = Path(f"saved-{uuid.uuid4().hex}.tmp")
    request = {"act": act, "receipt": receipt.name, "written": written, "discarded": discarded}
    message, output = DisplayHandle(), DisplayHandle()
    message.display(HTML(f"<p>Asking the browser to {act} your open notebooks…</p>"))
    output.display(Javascript(f"window.banditCourse?.answer({json.dumps(request)}, element);"))
    reply, deadline = None, time.monotonic() + SECONDS_TO_WAIT
    while reply is None and time.monotonic() < deadline:
        time.sleep(0.1)
        with suppress(OSError, ValueError):  # The file is not there yet, or is half written.
            reply = BrowserReply(**json.loads(receipt.read_bytes()))
    message.update(HTML(""))
    output.update(HTML(""))  # Otherwise the script would run again whenever the page is opened.
    for path in Path().glob("saved-" + "[0-9a-f]" * 32 + ".tmp"):  # Late receipts too.
        path.unlink(missing_ok=True)
    return reply or BrowserReply()
