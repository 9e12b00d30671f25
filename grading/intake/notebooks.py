"""The student's work in a notebook file. Outputs, tags and other metadata stop here."""

import json
import re
from typing import Any

from bandit_utils.checks.visible import PASSED
from bandit_utils.notebook.catalog import METADATA_KEY
from bandit_utils.notebook.cells import Cell, cells_of
from grading.intake import limits
from grading.intake.limits import MB, Refused

Notebook = dict[str, Any]

_TOO_DEEP = f"the notebook is nested more than {limits.JSON_DEPTH} levels deep"
# Colab pastes a picture into the cell's text. Jupyter makes it an attachment.
_INLINE_PICTURE = re.compile(r"data:image/[\w.+-]+;base64,([\w+/=]*)")
_BASE64 = re.compile(r"[A-Za-z0-9+/]*={0,2}")
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a zip or an office document",
    b"<": "a web page",
}


def read_notebook(data: bytes) -> Notebook:
    """Each cell's type, text, ids and pictures, as a notebook. Raises `Refused` with the cause.

    Of the outputs, only such pictures and the lines that say that a check passed are kept. Reading
    the result again changes nothing.
    """
    check_size(len(data))
    document = _parse(data)
    if not isinstance(document, dict) or not isinstance(document.get("cells"), list):
        raise Refused("the file is JSON, but not a Jupyter notebook of format 4: it has no cells")
    if len(document["cells"]) > limits.CELLS:
        raise Refused(f"the notebook has more than {limits.CELLS:,} cells")
    _check_depth(document)
    for number, cell in enumerate(document["cells"], 1):
        _check_text(cell, number)
    cells = [_kept(cell, number) for number, cell in enumerate(cells_of(document), 1)]
    if sum(len(cell["source"]) for cell in cells) > limits.TEXT_BYTES:
        raise Refused(f"the notebook's cells hold more than {limits.TEXT_BYTES // MB} MB of text")
    about = _side_files(document) | _revision(document)
    metadata = {METADATA_KEY: about} if about else {}
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise Refused(
            f"the file has {size // MB:,} MB, over the limit of {limits.FILE_BYTES // MB} MB"
        )


def _parse(data: bytes) -> Any:
    start = data[:1000].lstrip()
    if not start:
        raise Refused("the file is empty")
    for signature, kind in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise Refused(f"the file is {kind}, not a notebook")
    try:
        return json.loads(data, strict=False)
    except RecursionError:
        raise Refused(_TOO_DEEP) from None
    except UnicodeDecodeError as error:
        raise Refused(f"the file is not UTF-8 text (see byte {error.start:,})") from None
    except ValueError as error:
        raise Refused(f"the file is cut short or damaged: not valid JSON ({error})") from None


def _check_depth(document: Any) -> None:
    level = [document]
    for _ in range(limits.JSON_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    if level:
        raise Refused(_TOO_DEEP)


def _check_text(cell: Any, number: int) -> None:
    source = (cell.get("source") or "") if isinstance(cell, dict) else None
    if not all(
        isinstance(line, str) for line in (source if isinstance(source, list) else [source])
    ):
        raise Refused(f"the notebook is damaged: cell {number} holds something other than text")


def _kept(cell: Cell, number: int) -> dict[str, Any]:
    kept: dict[str, Any] = {
        "cell_type": cell.kind if cell.kind in ("code", "markdown") else "raw",
        "id": f"unnamed-{number}" if cell.id is None else _clean(cell.id),
        "metadata": {"nbgrader": {"grade_id": _clean(cell.grade_id)}} if cell.grade_id else {},
        "source": _clean(cell.source),
    }
    pictures = {_clean(name): _clean(text) for name, text in cell.attachments.items()}
    if cell.kind == "code":
        lines = dict.fromkeys(f"{line[0]}\n" for line in PASSED.finditer(cell.printed))
        passed = {"output_type": "stream", "name": "stdout", "text": "".join(lines)}
        shown = [
            {"output_type": "display_data", "data": {"image/png": text}, "metadata": {}}
            for text in pictures.values()
        ]
        return kept | {"outputs": [*shown, passed] if lines else shown, "execution_count": None}

    def attach(picture: re.Match[str]) -> str:
        pictures[name := f"pasted-{len(pictures) + 1}"] = picture[1]
        return f"attachment:{name}"

    kept["source"] = _INLINE_PICTURE.sub(attach, kept["source"])
    # Whatever type a picture claims to have, no viewer is to take it for a page or a drawing.
    attachments = {name: {"image/png": text} for name, text in pictures.items()}
    return kept | {"attachments": attachments} if attachments else kept


def _side_files(document: dict[str, Any]) -> dict[str, Any]:
    """What an earlier intake has put into the notebook, if it still has that form."""
    match document.get("metadata"):
        case {"bandit_course": {"files": dict(files), "documents": list(documents)}}:
            texts = [*files, *files.values(), *documents]
            if all(isinstance(text, str) and text == _clean(text) for text in texts) and all(
                _BASE64.fullmatch(text) and len(text) % 4 == 0 for text in files.values()
            ):
                return {"files": files, "documents": documents}
    return {}


def _revision(document: dict[str, Any]) -> dict[str, Any]:
    match document.get("metadata"):
        case {"bandit_course": {"cells": str(keys)}} if re.fullmatch(r"[0-9a-f ]{0,30000}", keys):
            return {"cells": keys}
    return {}


def _clean(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no file or database would accept later."""
    return text.replace("\r\n", "\n").encode(errors="replace").decode()
