"""What the exports of all systems have in common. Each system's module fills in the rest."""

import io
import re
import zipfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from bandit_utils.notebook.catalog import number_of
from grading.errors import Refusal
from grading.progress import Progress
from grading.records.facts import Alias, Entry, Upload
from grading.records.names import letters, plain_student
from grading.records.spreadsheet import Row, Spreadsheet

Files = dict[str, bytes]
Table = tuple[Row, list[tuple[Row, dict[str, str]]]]


@dataclass(frozen=True)
class Member:
    """A student's row, or in StudOn a team's."""

    id: str
    name: str
    row: Row
    entry: Entry

    @classmethod
    def of(cls, row: Row, system: str, id: str, name: str, **known: str) -> Self:
        return cls(id, name, row, Entry([Alias(plain_student(id), name, system, **known)]))


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    maximum: str = ""  # As the export spells it.


@dataclass(frozen=True)
class Page:
    """One student's feedback on one lesson. `shared` leaves out what their group may not see."""

    member: Member
    aliases: Sequence[Alias]
    upload: Upload
    own: bytes
    shared: bytes

    @property
    def name(self) -> str:
        return f"{self.upload.lesson}.html"


@dataclass(frozen=True)
class Roster:
    SYSTEM: ClassVar[str]
    STEPS: ClassVar[Sequence[str]]  # Of the import. A second one is about the feedback.
    EXCUSED: ClassVar[str] = ""  # The grade that says so, if the system has one.
    TAKES_EXTRA_POINTS: ClassVar[bool] = False
    IDENTIFYING: ClassVar[str] = ""  # If given, only these columns go back beside ours.

    sheet: Spreadsheet
    header: Row
    members: list[Member]

    @classmethod
    def read(cls, sheet: Spreadsheet) -> Self | None:
        """None if the spreadsheet is not this system's."""
        raise NotImplementedError

    def column(self, lessons: Sequence[str], course: Collection[str], named: int | None) -> Column:
        """The one for the grade in these lessons of the course, unless a TA has `named` one."""
        raise NotImplementedError

    def entries(self, column: Column | None) -> list[Entry]:
        return [member.entry for member in self.members]

    def obstacle(self, member: Member, column: Column) -> str:
        """Why the system would not take a grade in this row."""
        return ""

    def put(self, member: Member, column: Column, points: float, mark: str) -> str:
        """Write the grade with this decimal mark. Return what the TA should know about it."""
        self.sheet.put(member.row, column.index, f"{points:g}".replace(".", mark))
        return ""

    def feedback(self, page: Page) -> str | None:
        """The folder of the feedback's zip in which the system looks for the page."""
        return None

    def feedback_files(self, pages: Sequence[Page]) -> Files:
        return {f"{to}/{page.name}": page.own for page in pages if (to := self.feedback(page))}

    def archive(self, pages: Sequence[Page]) -> Files:
        """What goes into status.zip, for a system that wants its grades in a zip."""
        return {}

    def trim(self, column: Column) -> None:
        """An importer takes every column for new grades, so a stale one would revert others."""
        rows = self.sheet.rows
        del rows[: next(i for i, row in enumerate(rows) if row is self.header)]
        if self.IDENTIFYING:
            kept = {i for i, x in enumerate(self.titles) if re.fullmatch(self.IDENTIFYING, x)}
            self.sheet.keep(sorted({*kept, column.index}))

    @property
    def titles(self) -> list[str]:
        return [plain(title) for title in self.header.cells]

    def titled(self, wanted: str) -> int:
        """The column with this title, or with this part of a title."""
        exact = [i for i, title in enumerate(self.titles) if title == plain(wanted)]
        found = exact or [i for i, title in enumerate(self.titles) if plain(wanted) in title]
        if len(found) != 1:
            listed = "; ".join(self.header[i] for i in found or range(len(self.titles)))
            raise Refusal(
                f"--column {wanted!r} matches {len(found)} columns. Choose from: {listed}."
            )
        return found[0]

    def named_after(
        self, choices: Sequence[int], lessons: Sequence[str], course: Collection[str]
    ) -> int:
        """The column named after the lessons, or else the only assignment, if it is empty."""

        def mentioned(column: int) -> set[str]:
            title = letters(self.header[column])
            found = {x for x in course if letters(x.lstrip("0123456789")) in title}
            numbers = re.findall(r"(?i)\blesson\W*0*(\d+)", self.header[column])
            return found | {x for x in course if number_of(x) in numbers}

        named = [c for c in choices if lessons and mentioned(c) == set(lessons)]
        cells = " ".join(member.row[c] for member in self.members for c in choices)
        if not named and len(choices) == 1 and not re.search(r"\d", cells):
            named = [c for c in choices if not mentioned(c)]
        if len(named) != 1:
            listed = "; ".join(self.header[c] for c in choices) or "it has no assignments"
            raise Refusal(f"say with --column which column to fill ({listed}).")
        return named[0]


def table(sheet: Spreadsheet, *required: str) -> Table | None:
    """The first row with these titles, and each row below it with its cells by title."""
    for index, header in enumerate(sheet.rows):
        titles = [plain(title) for title in header.cells]
        if set(required) <= set(titles):
            rows = sheet.rows[index + 1 :]
            return header, [(row, {x: text(row[i]) for i, x in enumerate(titles)}) for row in rows]
    return None


def joined(cells: Mapping[str, str], *titles: str) -> str:
    return " ".join(filter(None, map(cells.get, titles)))


def plain(title: str) -> str:
    return " ".join(title.casefold().split())


def text(cell: str) -> str:
    """A spreadsheet keeps the bytes that are not UTF-8 as they are, and no database takes those."""
    return cell.encode(errors="replace").decode()


def words(name: str) -> str:
    """A name with no underscore or slash, for a folder in which those part the fields."""
    return re.sub(r"[\W_]+", " ", name).strip() or "student"


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in Progress(files.items(), "Writing the zip", unit="file"):
            archive.writestr(name, data)
    return buffer.getvalue()
