"""Writes hand-in.zip, and says what is in it and what is not."""

import io
import json
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bandit_utils.guards.files import write_atomically
from bandit_utils.launcher.browser import BrowserReply, digests_in
from bandit_utils.launcher.needed_files import NeededFiles, needed_files
from bandit_utils.launcher.work import Work
from bandit_utils.notebook.catalog import StudentCopy
from bandit_utils.notebook.child import importing_once

ARCHIVE = "hand-in.zip"
MOST_BYTES = 100 * 10**6  # The grader takes no larger zip from one student.
UNSAVED = (
    "Your open notebooks could not be saved from here. So the saved files are used. "
    "If you have typed anything since, in any tab, save each notebook and try again."
)
_MOST_LISTED = 20


@dataclass(frozen=True)
class Packed:
    """What went into the zip.

    Attributes:
        files: by lesson, lines on the files that went with its notebook and those that did not.
        lacking: the files of which the browser has typing that is not in the zip.
        warnings: what the student should read before handing the zip in.
    """

    files: dict[str, list[str]]
    lacking: list[str]
    warnings: list[str]


def pack(
    begun: Sequence[Work],
    folder: Path,
    lessons: Sequence[StudentCopy],
    wanted: Sequence[str],
    browser: BrowserReply,
) -> Packed:
    """The zip remembers the lessons that were `wanted`, if not all, so that it can be made anew."""
    lines = {}
    # By the name of a file in the course: the digests of what the zip holds in its place.
    digests = {x.place: set[str]() for x in lessons if not wanted or x.name in wanted}
    data = io.BytesIO()
    with (
        importing_once(),  # `needed_files` may run a notebook several times.
        zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        archive.comment = json.dumps(sorted(wanted)).encode()
        for work in begun:
            lesson, needed = work.lesson, needed_files(work)
            lines[lesson.name] = _described(needed)
            # A lesson with files of its own gets a folder, since two may each have a helpers.py.
            notebook = lesson.place if needed.files else f"{lesson.name}.ipynb"
            members = {work.path: notebook}
            members |= {work.path.parent / name: f"{lesson.name}/{name}" for name in needed.files}
            for path, member in members.items():
                archive.write(path, member)
                name = path.relative_to(folder).as_posix()
                digests[name] = digests_in(name, archive.read(member))
            digests[lesson.place] = digests_in(notebook, archive.read(notebook))
    write_atomically(folder / ARCHIVE, data.getvalue())

    lacking, warnings = [], []
    for name, packed in digests.items():
        if times := [time for part, time in browser.typing.get(name, ()) if part not in packed]:
            lacking.append(name)
            warnings.append(
                f"Another version of {name} exists. What you typed in it on {times[0]} is not in "
                'this zip. To read it or get it back, press "Earlier versions" at the top right.'
            )
    if len(data.getvalue()) > MOST_BYTES:
        warnings.append(
            f"The zip is over the limit of {MOST_BYTES // 10**6} MB, so it cannot be graded. "
            "Pack fewer lessons at once, as in hand_in(4)."
        )
    return Packed(lines, lacking, warnings)


def wanted_in(folder: Path) -> list[str]:
    """The lessons that the last zip was asked to hold. The list is empty for all lessons."""
    with (
        suppress(OSError, zipfile.BadZipFile, ValueError),
        zipfile.ZipFile(folder / ARCHIVE) as old,
    ):
        return json.loads(old.comment)
    return []


def _described(needed: NeededFiles) -> list[str]:
    lines = [f"Also packed: {', '.join(sorted(needed.files))}."] if needed.files else []
    lines += [f"NOT PACKED: {name}, because {why}." for name, why in needed.refused.items()]
    if others := needed.unneeded:
        more = f" and {len(others) - _MOST_LISTED} more" if others[_MOST_LISTED:] else ""
        names = ", ".join(others[:_MOST_LISTED])
        lines.append(f"Left out, because no answer needs it: {names}{more}.")
    return lines
