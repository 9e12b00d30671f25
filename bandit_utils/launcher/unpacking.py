"""Brings work back from a zip. A file that it changes is first copied to backups/."""

import json
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from bandit_utils.errors import BadArgument
from bandit_utils.guards.files import write_atomically
from bandit_utils.launcher.browser import digest, digests_in
from bandit_utils.launcher.copying import BACKUPS, MALFORMED, back_up, revision_note
from bandit_utils.launcher.merging import changes_in
from bandit_utils.notebook.catalog import StudentCopy, handed_out_as, lesson_of
from bandit_utils.notebook.cells import cells_of
from bandit_utils.notebook.start_page import START_PAGE

MOST_BYTES, MOST_FILES = 500 * 10**6, 5000
EARLIER = "earlier-copies"  # The browser's zip has a numbered folder in this for each older copy.


@dataclass
class Restoration:
    """Takes a zip's files into the course's folder.

    Attributes:
        outdated: by file, the digests of what the student has typed over, as the browser knows.
        replaces: whether the zip's files take the place of those in the folder, and are not merged.
        written: the paths, within the folder, of the files that were written.
        lines: what to tell the student. They include the `news`.
    """

    lessons: Sequence[StudentCopy]
    folder: Path
    outdated: Mapping[str, Collection[str]] = field(default_factory=dict)
    replaces: bool = False
    written: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    news: list[str] = field(default_factory=list)

    def take(self, archive: Path) -> None:
        for name, data in list(_entries(archive)):
            parts = name.parts[2:] if name.parts[0] == EARLIER else name.parts
            if parts[0] != BACKUPS and (lesson := self._lesson_of(name, data)):
                self._take_lesson(lesson, data)
            elif parts != (START_PAGE,) or self.replaces:
                self._take_file("/".join(parts), data)
        self.lines = list(dict.fromkeys(self.lines + self.news)) or ["All of it was here already."]

    def _lesson_of(self, name: PurePosixPath, data: bytes) -> StudentCopy | None:
        """Only the notebook of the lesson's own name is its work. A copy stays a copy."""
        try:
            lesson = lesson_of(cells_of(json.loads(data)), self.lessons)
        except MALFORMED:
            return None
        return lesson if lesson and name.name == f"{lesson.name}.ipynb" else None

    def _take_lesson(self, lesson: StudentCopy, data: bytes) -> None:
        target = self.folder / lesson.place
        present = target.read_bytes() if target.exists() else lesson.text.encode()
        try:
            here, there = (changes_in(json.loads(x), lesson) for x in (present, data))
            before, was_empty = here.text(), here.is_empty
            outdated = self.outdated.get(lesson.place, ())
            is_unlike = not self.replaces and here.fill_from(there, lambda x: digest(x) in outdated)
            text = there.text() if self.replaces or was_empty else here.text()
        except MALFORMED:
            return self._take_file(lesson.place, data)
        if handed_out_as(data) not in (handed_out_as(lesson.text), None):
            self.news.append(
                f"{revision_note(there)} The old notebook is {self._keep(target, data)}."
            )
        if text != before:
            if not was_empty:
                self._keep(target, present)
            self._write(lesson.place, text.encode())
            self.lines.append(f"Restored {lesson.name}.")
        if is_unlike:
            self.lines.append(
                f"Some cells of {lesson.name} were not blank here, and stay as they are. "
                f"The other version is {self._keep(target, data)}."
            )

    def _take_file(self, place: str, data: bytes) -> None:
        target = self.folder / place
        present = target.read_bytes() if target.is_file() else None
        is_blocked = target.is_dir() or any(parent.is_file() for parent in target.parents)
        if present == data:
            return
        if is_blocked or (present is not None and not self._is_later(place, data, present)):
            self.lines.append(
                f"{place} stays as it is. The other version is {self._keep(target, data)}."
            )
            return
        if present is not None:
            self._keep(target, present)
        self._write(place, data)
        self.lines.append(f"Restored {place}.")

    def _is_later(self, place: str, data: bytes, present: bytes) -> bool:
        """Whether the student has typed over all that only the present file has."""
        here, there = digests_in(place, present), digests_in(place, data)
        outdated = set(self.outdated.get(place, ()))
        return self.replaces or (here - there <= outdated and not there - here <= outdated)

    def _keep(self, target: Path, data: bytes) -> str:
        self.written.append(place := back_up(target.name, data, self.folder))
        return place

    def _write(self, place: str, data: bytes) -> None:
        write_atomically(self.folder / place, data)
        self.written.append(place)


def _entries(path: Path) -> Iterator[tuple[PurePosixPath, bytes]]:
    """Without hidden files, and so without any path that leads out of the folder."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            if len(members) > MOST_FILES or sum(x.file_size for x in members) > MOST_BYTES:
                limits = f"{MOST_FILES:,} files or {MOST_BYTES // 10**6} MB"
                raise BadArgument(f"{path.name} holds more than {limits}. Nothing was restored.")
            for member in members:
                parts = member.filename.replace("\\", "/").split("/")
                # A Mac unpacks a zip into a folder of its name, which is then zipped whole.
                parts = parts[1:] if parts[0].startswith("hand-in") and parts[1:] else parts
                is_plain = all(
                    x and x[0] != "." and ":" not in x and x != "__MACOSX" for x in parts
                )
                if is_plain and (parts[0] != EARLIER or parts[2:]):
                    yield PurePosixPath(*parts), archive.read(member)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise BadArgument(
            f"{path.name} is damaged, or no zip ({error}). Upload it again."
        ) from None
