"""Where each system's export keeps the students' ids, their grades and the highest grade."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from grading.errors import Refusal
from grading.intake.names import letters
from grading.lms.export import SEPARATORS, Export, Row, number

_PARTICIPANT = re.compile(r"\D*[^\d\s]\s*(\d+)")
_CANVAS_ASSIGNMENT = re.compile(r".*\(\d+\)")
_CANVAS_OWN = re.compile(
    r"student|lastname|firstname|id|sis (user|login) id|integration id|root account|section|notes"
    r"|.*(current|final|override) (points|score|grade|status)|"
)


@dataclass(frozen=True)
class Member:
    """A student's row."""

    id: str
    login: str
    name: str
    row: Row


@dataclass(frozen=True)
class Layout:
    system: str
    sheet: Export
    members: list[Member]
    column: int
    title: str
    maximum: str = ""  # As the export spells it.
    update_column: int | None = None  # StudOn imports only the rows that have a 1 here.


def recognise(data: bytes, lessons: Sequence[str], column: str | None) -> Layout:
    """The layout of an export. `column` is part of the title of the column to fill."""
    for separator in SEPARATORS:
        sheet = Export.parse(data, separator)
        layout = _canvas(sheet, lessons, column) or _studon(sheet, column) or _moodle(sheet, column)
        if layout:
            return layout
    raise Refusal(
        "it is not a Canvas gradebook (columns ID and SIS Login ID or Section), a StudOn status "
        "file (update, usr_id, mark) or a Moodle grading worksheet (first column like "
        "'Participant 123'). Export it afresh, and keep its columns and their titles."
    )


def _table(sheet: Export, *required: str) -> tuple[Row, dict[str, int], list[Row]] | None:
    """The first row with these titles, the column of each of its titles, and the rows below."""
    for index, row in enumerate(sheet.rows):
        columns = {_plain(title): column for column, title in enumerate(row.cells)}
        if all(title in columns for title in required):
            return row, columns, sheet.rows[index + 1 :]
    return None


def _cell(row: Row, columns: dict[str, int], *titles: str) -> str:
    return " ".join(row[columns[title]] for title in titles if title in columns)


def _canvas(sheet: Export, lessons: Sequence[str], wanted: str | None) -> Layout | None:
    table = _table(sheet, "id", "sis login id") or _table(sheet, "id", "section")
    if table is None:
        return None
    header, columns, rows = table
    members = [
        Member(
            _cell(row, columns, "id"),
            _cell(row, columns, "sis login id"),
            _cell(row, columns, "student", "firstname", "lastname"),
            row,
        )
        for row in rows
        if _cell(row, columns, "id")
    ]
    column = _named(header, wanted) if wanted else _canvas_column(header, members, lessons)
    # The title of the row "Points Possible" may be translated. It is the one with no student's id.
    above = (row[column] for row in rows if not _cell(row, columns, "id"))
    maximum = next((cell for cell in above if re.match(r"\d", cell)), "")
    return Layout("Canvas", sheet, members, column, header[column], maximum)


def _canvas_column(header: Row, members: list[Member], lessons: Sequence[str]) -> int:
    """The column that is named after the lesson, or else the only assignment, if it is empty."""
    titles = {column: header[column] for column in range(len(header.cells))}
    choices = [c for c, title in titles.items() if _CANVAS_ASSIGNMENT.fullmatch(title)] or [
        c for c, title in titles.items() if not _CANVAS_OWN.fullmatch(_plain(title))
    ]
    topics = [letters(lesson.lstrip("0123456789")) for lesson in lessons]
    named = [c for c in choices if all(topic in letters(titles[c]) for topic in topics)]
    if not named and not any(member.row[c] for member in members for c in choices):
        named = choices
    if len(named) != 1:
        listed = "; ".join(titles[column] for column in choices) or "it has no assignments"
        raise Refusal(f"say with --column which column to fill ({listed}).")
    return named[0]


def _studon(sheet: Export, wanted: str | None) -> Layout | None:
    table = _table(sheet, "update", "usr_id", "mark")
    if table is None:
        return None
    header, columns, rows = table
    members = [
        Member(
            _cell(row, columns, "usr_id"),
            _cell(row, columns, "login"),
            _cell(row, columns, "firstname", "lastname"),
            row,
        )
        for row in rows
        if _cell(row, columns, "usr_id")
    ]
    column = _named(header, wanted) if wanted else columns["mark"]
    return Layout("StudOn", sheet, members, column, header[column], "", columns["update"])


def _moodle(sheet: Export, wanted: str | None) -> Layout | None:
    """Moodle translates every title, so its columns are found by what they hold."""
    rows = [row for row in sheet.rows if sum(bool(cell.strip()) for cell in row.cells) >= 3]
    first = 0 if not rows else next(c for c, cell in enumerate(rows[-1].cells) if cell.strip())
    matches = [_PARTICIPANT.fullmatch(row[first]) for row in rows]
    start = next((index for index, match in enumerate(matches) if match), 0)
    if not start:
        return None
    header = rows[start - 1]
    members = [
        Member(match[1], "", row[first + 1], row)
        for row, match in zip(rows, matches, strict=True)
        if match
    ]
    column = _named(header, wanted) if wanted else _moodle_column(header, members)
    maximum = members[0].row[column + 1] if _precedes_maximum(members, column) else ""
    return Layout("Moodle", sheet, members, column, header[column], maximum)


def _moodle_column(header: Row, members: list[Member]) -> int:
    for column in reversed(range(1, len(header.cells))):
        if _precedes_maximum(members, column):
            return column
    raise Refusal(
        "it looks like Moodle's grading worksheet, but no column of grades stands before one of "
        "equal maximum grades, both in numbers. Grade the assignment in points and export it "
        "afresh, or name the column with --column."
    )


def _precedes_maximum(members: list[Member], column: int) -> bool:
    maxima = {number(member.row[column + 1]) for member in members}
    grades = {member.row[column] for member in members} - {"", "-"}
    return len(maxima) == 1 and None not in maxima and None not in map(number, grades)


def _named(header: Row, wanted: str) -> int:
    titles = [_plain(title) for title in header.cells]
    exact = [column for column, title in enumerate(titles) if title == _plain(wanted)]
    found = exact or [column for column, title in enumerate(titles) if _plain(wanted) in title]
    if len(found) != 1:
        listed = "; ".join(header[column] for column in found or range(len(titles)))
        raise Refusal(f"--column {wanted!r} matches {len(found)} columns. Choose from: {listed}.")
    return found[0]


def _plain(title: str) -> str:
    return " ".join(title.casefold().split())
