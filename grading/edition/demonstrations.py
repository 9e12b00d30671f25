"""Runs a lesson's demonstrations on its own answers, and keeps what they show."""

import base64
import io
import re
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from nbformat import NotebookNode, v4
from PIL import Image

from bandit_utils.notebook.reference_outputs import (
    REFERENCE_OUTPUTS,
    Output,
    ReferenceOutputs,
    read_outputs,
)
from bandit_utils.notebook.revisions import key_of
from grading.course import DATA, Lesson
from grading.errors import Refusal

_WIDGETS_AS_PICTURES = """
import base64 as _base64
from bandit_utils.widgets import Live as _Live
_Live._repr_mimebundle_ = lambda self, **_: {
    "image/png": _base64.b64encode(self.picture.value).decode()
}
"""
_COLOURS = 128  # That makes a figure a third of the size.


def outputs_folder(lesson: Lesson) -> Path:
    return lesson.course / DATA / REFERENCE_OUTPUTS.name / lesson.name


def outputs_of(lesson: Lesson) -> ReferenceOutputs:
    """The recorded ones, unless a demonstration has been added or edited since."""
    keys = dict.fromkeys(key_of(cell.source) for cell in lesson.outline.demonstrations)
    recorded = read_outputs(outputs_folder(lesson), keys)
    return _with_alt(lesson, recorded) if len(recorded) == len(keys) else run_demonstrations(lesson)


def run_demonstrations(lesson: Lesson) -> ReferenceOutputs:
    if not lesson.outline.demonstrations:
        return {}
    from nbclient import NotebookClient, exceptions  # Most releases need no kernel.

    code = [cell for cell in lesson.cells if cell.kind == "code" and not cell.is_test]
    sources = [_WIDGETS_AS_PICTURES, *(cell.source for cell in code)]
    notebook = v4.new_notebook(cells=[v4.new_code_cell(source) for source in sources])
    try:
        client = NotebookClient(notebook, resources={"metadata": {"path": lesson.folder}})
        client.execute(stderr=subprocess.DEVNULL)  # The kernel's own log.
    except exceptions.CellExecutionError as error:
        raise Refusal(f"{lesson.name} does not run: {error.ename}: {error.evalue}") from error
    outputs = {
        key_of(cell.source): list(_outputs(ran))
        for cell, ran in zip(code, notebook.cells[1:], strict=True)
        if cell in lesson.outline.demonstrations
    }
    return _with_alt(lesson, outputs)


def alt_texts(lesson: Lesson, cell: NotebookNode) -> list[str]:
    """What a cell's metadata says under `alt`: a text for each picture that the cell shows."""
    given = cell.metadata.get("alt", [])
    texts = given if isinstance(given, list) else [given]
    if not all(isinstance(text, str) for text in texts):
        raise Refusal(
            f"{lesson.name}: `alt` of the cell {cell.id} must be a text, or a list of texts."
        )
    return [" ".join(text.split()) for text in texts]


def _with_alt(lesson: Lesson, recorded: ReferenceOutputs) -> ReferenceOutputs:
    texts = {key_of(cell.source): iter(alt_texts(lesson, cell)) for cell in lesson.notebook.cells}
    return {
        key: [replace(x, alt=next(texts[key], "")) if x.kind == "image/png" else x for x in outputs]
        for key, outputs in recorded.items()
    }


def _outputs(cell: NotebookNode) -> Iterator[Output]:
    for is_printed, outputs in groupby(cell.outputs, lambda output: "data" not in output):
        if is_printed:
            text = "".join(output.text for output in outputs if output.get("name") == "stdout")
            if text := re.sub(r".*\r", "", text):  # A progress bar overwrites its line.
                yield Output("text/plain", text.encode())
            continue
        for data in (output.data for output in outputs):
            if "image/png" in data:
                yield Output("image/png", _smaller(base64.b64decode(data["image/png"])))
            elif kind := next((kind for kind in ("text/html", "text/plain") if kind in data), None):
                yield Output(kind, data[kind].encode())


def _smaller(png: bytes) -> bytes:
    with Image.open(io.BytesIO(png)) as picture:
        few = picture.convert("RGB").quantize(
            _COLOURS, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE
        )
    few.save(smaller := io.BytesIO(), "png", optimize=True)
    return smaller.getvalue()
