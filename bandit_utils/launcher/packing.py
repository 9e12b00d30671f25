"""Writes hand-in.zip."""

import io
import json
import zipfile
from collections.abc import Sequence
from pathlib import Path

from bandit_utils.guards.files import write_atomically
from bandit_utils.launcher.work import Work
from bandit_utils.notebook.side_files import files_beside

ARCHIVE = "hand-in.zip"


def pack(begun: Sequence[Work], folder: Path, wanted: Sequence[str]) -> None:
    """The zip remembers the lessons that were `wanted`, if not all, so that it can be made anew."""
    with zipfile.ZipFile(
        data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
    ) as archive:
        archive.comment = json.dumps(sorted(wanted)).encode()
        for work in begun:
            # A lesson with files of its own gets a folder, since two may each have a helpers.py.
            files = files_beside(work.path, work.cells)
            archive.write(work.path, work.lesson.place if files else f"{work.lesson.name}.ipynb")
            for name in files:
                archive.write(work.path.parent / name, f"{work.lesson.name}/{name}")
    write_atomically(folder / ARCHIVE, data.getvalue())


def wanted_in(folder: Path) -> list[str]:
    if not zipfile.is_zipfile(folder / ARCHIVE):
        return []
    with zipfile.ZipFile(folder / ARCHIVE) as archive:
        return json.loads(archive.comment or b"[]")
