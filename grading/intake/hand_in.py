"""What a student handed in for one lesson, as intake has stored it: one notebook file."""

import base64
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from bandit_utils.notebook.catalog import METADATA_KEY
from bandit_utils.notebook.cells import Cell, cells_of
from bandit_utils.notebook.revisions import handed_out_keys
from bandit_utils.notebook.side_files import Files, used_files

_PROGRAM_OR_DATA = re.compile(
    r".*\.(py|pyc|npy|npz|pkl|csv|json|toml|yml)|[^.]*|timestamp\.txt", re.I
)


@dataclass(frozen=True)
class HandIn:
    """The notebook's cells and the files that they use.

    Attributes:
        documents: the names of other files that came with it, and could hold a written answer.
        handed_out: the keys of the cells that the notebook began with.
    """

    cells: Sequence[Cell]
    files: Files
    documents: Sequence[str]
    handed_out: frozenset[str] = frozenset()

    @classmethod
    def of(cls, notebook: Mapping[str, Any]) -> Self:
        """The limits are applied again, since a student can write this metadata too."""
        cells, beside = cells_of(notebook), notebook["metadata"].get(METADATA_KEY, {})
        stored = {name: base64.b64decode(text) for name, text in beside.get("files", {}).items()}
        sizes = {name: len(data) for name, data in stored.items()}
        files = used_files(cells, sizes, stored.__getitem__)
        return cls(cells, files, beside.get("documents", []), handed_out_keys(beside))


def is_document(name: str) -> bool:
    """Whether a file of this name could hold a written answer."""
    return not _PROGRAM_OR_DATA.fullmatch(name)


def with_side_files(notebook: Mapping[str, Any], files: Files, documents: Iterable[str]) -> Any:
    """The notebook with the files inside it, so that no name of a student's becomes a path."""
    encoded = {name: base64.b64encode(data).decode() for name, data in files.items()}
    beside = {"files": encoded, "documents": sorted(documents)}
    about = notebook["metadata"].get(METADATA_KEY, {}) | beside
    return {**notebook, "metadata": {METADATA_KEY: about}} if any(beside.values()) else notebook
