"""Adds to a running notebook what was recorded with the reference answers.

Each figure gets its alternative text, for screen readers. A demonstration of an unfinished answer
shows the reference's result, so that a student who is stuck can read on. Both are found by the code
of the cell. So a cell that the student has edited gets neither: it may show something else.
"""

import base64
from collections.abc import Iterator
from html import escape
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import HTML, display

from bandit_utils.errors import Unfinished
from bandit_utils.notebook.reference_outputs import recorded_for

LABEL = "Recorded with the reference answers, not with yours. Yours will replace it."


def install_hooks() -> None:
    ipython: Any = get_ipython()
    if not hasattr(ipython, "kernel"):
        return
    if hasattr(ipython.display_pub, "register_hook"):
        describer = _Describer(ipython)
        ipython.display_pub.register_hook(describer.on_display)
        ipython.events.register("post_run_cell", describer.after_cell)
    ipython.events.register("post_run_cell", _show_reference_if_unfinished)


def _show_reference_if_unfinished(result: Any) -> None:
    # A widget shows its error, and does not raise it.
    is_widget = hasattr(type(result.result), "redraw")
    errors = result.error_in_exec, is_widget and result.result.error
    if not any(isinstance(error, Unfinished) for error in errors):
        return
    if outputs := recorded_for(result.info.raw_cell):
        display(HTML(f"<p><b>{LABEL}</b></p>"))
        for output in outputs:
            if output.kind == "image/png":
                display(_described(output.data, output.alt), raw=True)
            else:
                display({output.kind: output.data.decode().rstrip()}, raw=True)


def _described(png: bytes | str, alt: str) -> dict[str, str]:
    """An output for a picture, which is given as bytes or in base64.

    JupyterLab has no alternative text for "image/png", so the picture is also given as HTML.
    """
    data = base64.b64encode(png).decode() if isinstance(png, bytes) else png.strip()
    html = f'<img alt="{escape(alt)}" src="data:image/png;base64,{data}">'
    return {"image/png": data, "text/html": html} if alt else {"image/png": data}


class _Describer:
    def __init__(self, ipython: Any) -> None:
        self._ipython = ipython
        self._request: object = None
        self._texts: Iterator[str] = iter(())

    def on_display(self, message: dict[str, Any]) -> dict[str, Any]:
        data = message["content"].get("data", {})
        if "image/png" in data and "text/html" not in data and (alt := self._next_text()):
            data.update(_described(data["image/png"], alt))
        return message

    def after_cell(self, result: Any) -> None:
        if hasattr(type(result.result), "describe_picture") and (alt := self._next_text()):
            result.result.describe_picture(alt)

    def _next_text(self) -> str:
        """The text for the next picture of the cell that is running."""
        request = self._ipython.get_parent()
        if (id := request.get("header", {}).get("msg_id")) != self._request:
            outputs = recorded_for(request.get("content", {}).get("code", ""))
            self._request, self._texts = id, (x.alt for x in outputs if x.kind == "image/png")
        return next(self._texts, "")
