"""The tables that this grader keeps beside nbgrader's own, in the same database."""

from typing import Any

import sqlalchemy as sql
from sqlalchemy import JSON, Boolean, Float, Integer, Text

OWN = sql.MetaData()


def _table(name: str, key: dict[str, Any], /, **columns: tuple[Any, Any]) -> sql.Table:
    """Each of the `columns` has its type and its default."""
    keys = (sql.Column(title, kind, primary_key=True) for title, kind in key.items())
    rest = (sql.Column(title, kind, default=value) for title, (kind, value) in columns.items())
    return sql.Table(name, OWN, *keys, *rest)


_TEXT, _FLAG = (Text, ""), (Boolean, False)
_LIST: tuple[Any, list] = (JSON, [])
_STUDENT_AND_LESSON = {"student": Text, "lesson": Text}  # The lesson is empty if it is not known.

# The work that counts, and why it scored as it did. This table is all that version 1 had.
RECORDS = _table(
    "bandit_record",
    _STUDENT_AND_LESSON,
    name=_TEXT,
    problem=_TEXT,
    notes=_LIST,
    kept_previous=_FLAG,
    key=_TEXT,  # Stands for the upload, the tests and the points. Empty after plain nbgrader.
    submission_id=(Text, None),
    sheet=(JSON, None),
    recheck=_LIST,  # Cells that changed after a person marked them.
)
# What the marking of an answer adds to nbgrader's score and comment. See `marks.Marking`.
MARKINGS = _table(
    "bandit_marking",
    {"submission": Text, "part": Text},
    points=_LIST,
    score=(Float, None),  # What those points came to.
    earlier=_LIST,
    stale_comment=_TEXT,
)
# Every mark that has come back from a pack, under the id that the TA's browser gave it.
RETURNED = _table(
    "bandit_returned",
    {"id": Text},
    submission=_TEXT,
    part=_TEXT,
    source=_TEXT,  # The file's name.
    work=_TEXT,  # A hash of the answer as the marker saw it.
    mark=(JSON, None),  # None once its marker has replaced it.
    version=_TEXT,  # The item's `mark_version`, if this mark was ever the one that stood.
    is_open=_FLAG,
)
# What the term adds to a record.
STANDINGS = _table(
    "bandit_standing",
    _STUDENT_AND_LESSON,
    upload=(Integer, None),
    exported=_FLAG,
    held_key=_TEXT,  # The record's next key, which waits for `accept`.
    cause=_TEXT,  # Of a change that is not in the log yet.
    logged=(JSON, None),  # The grade as the log last has it.
    adjustments=_LIST,
    excused=_FLAG,
)
CHANGES = _table(
    "bandit_change",
    {"id": Integer},
    time=_TEXT,
    student=_TEXT,
    lesson=_TEXT,
    before=(JSON, None),
    after=(JSON, None),
    cause=_TEXT,
    reported=_FLAG,
)
DOWNLOADS = _table(
    "bandit_download", {"id": Integer}, digest=_TEXT, name=_TEXT, time=_TEXT, lessons=_LIST
)
# Rows are only ever added. `term.uploads.Upload` explains the columns.
UPLOADS = _table(
    "bandit_upload",
    {"id": Integer},
    download=(Integer, 0),
    owner=_TEXT,
    lesson=_TEXT,
    origin=_TEXT,
    content=_TEXT,
    work=_TEXT,
    problem=_TEXT,
    notes=_LIST,
    answered=(Integer, 0),
    covers=_LIST,
    order=(Integer, 0),
    lms_file=_TEXT,
    time=_TEXT,
    late=_FLAG,
    rides_along=_FLAG,
    passed_over=_FLAG,
    accepted=(Integer, 0),
)
# The judge's findings on each stored notebook. `tests` has a key for what each exercise met.
SHEETS = _table(
    "bandit_sheet", {"content": Text, "lesson": Text}, tests=(JSON, {}), sheet=(JSON, None)
)
# Each name and id under which an LMS or a folder has presented someone, and who that is.
OWNERS = _table(
    "bandit_owner",
    {"key": Text},
    system=_TEXT,
    id=_TEXT,
    name=_TEXT,
    login=_TEXT,
    email=_TEXT,
    number=_TEXT,
    student=_TEXT,
    lists=_LIST,  # The downloads and rosters that it was in. Two in one list are two people.
    settled=_FLAG,
)
# A member gets the holder's grade in that lesson, or in every lesson if it is empty.
MEMBERS = _table("bandit_member", {"holder": Text, "lesson": Text, "member": Text})
