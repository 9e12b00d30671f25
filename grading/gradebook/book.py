"""nbgrader's gradebook, with one table more: what was handed in, and why it scored as it did.

A submission is saved in one transaction, so a killed run leaves it either graded or not. That, and
speed, is why this works on nbgrader's tables: its own API commits after every cell.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from functools import lru_cache
from typing import Any

import sqlalchemy as sql
from alembic.script import ScriptDirectory
from nbgrader import api, dbutil
from nbgrader.utils import is_grade, is_solution

from grading.course import Lesson
from grading.errors import Refusal
from grading.gradebook.answer_sheet import AnswerSheet

TABLES = api.Base.metadata.tables
_OWN = sql.MetaData()
RECORDS = sql.Table(
    "bandit_record",
    _OWN,
    sql.Column("student", sql.Text, primary_key=True),
    sql.Column("lesson", sql.Text, primary_key=True),  # Empty if it could not be told.
    # From intake.
    sql.Column("name", sql.Text, default=""),
    sql.Column("problem", sql.Text, default=""),
    sql.Column("notes", sql.JSON, default=[]),
    sql.Column("kept_previous", sql.Boolean, default=False),
    # From grading. `key` says what was graded and by which tests, and is empty if it must be again.
    sql.Column("key", sql.Text, default=""),
    sql.Column("submission_id", sql.Text),
    sql.Column("sheet", sql.JSON),
    sql.Column("recheck", sql.JSON, default=[]),  # Cells that changed after a person marked them.
)
_VERSION = sql.Table("alembic_version", _OWN, sql.Column("version_num", sql.String(32)))
_COURSE = "default_course"


@contextmanager
def opened(db_url: str) -> Iterator["Book"]:
    """The gradebook, for the length of one transaction."""
    try:
        with _engine(db_url).begin() as connection:
            yield Book(connection)
    except sql.exc.DatabaseError as error:
        raise Refusal(f"Cannot use the gradebook {db_url}: {error.orig}.") from error


@lru_cache(maxsize=4)
def _engine(db_url: str) -> sql.Engine:
    """One engine keeps its compiled statements. It keeps no connection, and so no file, open."""
    patience = {"timeout": 60} if db_url.startswith("sqlite") else {}
    return sql.create_engine(db_url, poolclass=sql.NullPool, connect_args=patience)


class Book:
    def __init__(self, connection: sql.Connection) -> None:
        self._db = connection

    def create(self) -> None:
        """As nbgrader would, but without needing the `alembic` command on the PATH."""
        for tables in (api.Base.metadata, _OWN):
            tables.create_all(self._db)
        if not self.rows(_VERSION):
            self._put(_VERSION, version_num=ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head())

    def rows(self, table: sql.Table, **where: Any) -> list[Any]:
        return list(self._db.execute(table.select().filter_by(**where)))

    def keys(self, **where: Any) -> dict[tuple[str, str], str]:
        """The `key` of each record, by student and lesson, without loading the sheets."""
        query = sql.select(RECORDS.c.student, RECORDS.c.lesson, RECORDS.c.key).filter_by(**where)
        return {(student, lesson): key for student, lesson, key in self._db.execute(query)}

    def cells(self, lesson: str, kind: str) -> dict[str, Any]:
        """The lesson's cells of a kind, "GradeCell" or "SolutionCell", by name."""
        cell, graded = TABLES["base_cell"], TABLES["grade_cells"]
        query = (
            sql.select(cell.c.name, cell.c.id, graded.c.max_score, graded.c.cell_type)
            .select_from(cell.join(TABLES["notebook"]).outerjoin(graded))
            .where(TABLES["notebook"].c.name == lesson, cell.c.type == kind)
        )
        return {row.name: row for row in self._db.execute(query)}

    def marks(self, table: str, cells: Mapping[str, Any], submission_id: str) -> dict[str, Any]:
        """One submission's rows of the table "grade" or "comment", by the name of their cell."""
        names, rows = {cell.id: name for name, cell in cells.items()}, TABLES[table]
        query = rows.select().where(rows.c.cell_id.in_(names), rows.c.notebook_id == submission_id)
        return {names[row.cell_id]: row for row in self._db.execute(query)}

    def enter_lesson(self, lesson: Lesson) -> None:
        """Bring the lesson's cells up to date, even if there are submissions already."""
        self._put(TABLES["course"], id=_COURSE)
        if not self.rows(TABLES["assignment"], name=lesson.name):
            self._put(TABLES["assignment"], name=lesson.name, course_id=_COURSE)
        notebook = self._id("notebook", name=lesson.name, assignment_id=self._assignment(lesson))
        current = set()
        for cell in lesson.notebook.cells:
            if is_grade(cell) or is_solution(cell):
                marks = cell.metadata.nbgrader
                where = {"name": marks.grade_id, "notebook_id": notebook}
            if is_grade(cell):
                current.add(id := self._id("base_cell", type="GradeCell", **where))
                worth = {"max_score": marks.points, "cell_type": cell.cell_type}
                self._put(TABLES["grade_cells"], worth, id=id)
            if is_solution(cell):
                current.add(id := self._id("base_cell", type="SolutionCell", **where))
                self._put(TABLES["solution_cells"], id=id)
        for old in self.rows(TABLES["base_cell"], notebook_id=notebook):
            if old.id not in current:
                self._retire(old.id)

    def receive(self, student: str, lesson: str, **facts: Any) -> None:
        """Note what intake found."""
        self._put(RECORDS, facts, student=student, lesson=lesson)

    def forget_unplaced(self, student: str) -> None:
        """Drop the record of a file whose lesson could not be told."""
        self._delete(RECORDS, student=student, lesson="")

    def save(self, student: str, lesson: Lesson, sheet: AnswerSheet, key: str = "") -> None:
        """Store the scores. A person's marks stay, flagged if what they marked has changed."""
        self._put(RECORDS, student=student, lesson=lesson.name)
        (record,) = self.rows(RECORDS, student=student, lesson=lesson.name)
        submission = self._submission(student, record.name, lesson)
        before = AnswerSheet.from_dict(record.sheet).marked if record.sheet else {}
        cells = self.cells(lesson.name, "GradeCell")
        grades, texts, recheck = self.marks("grade", cells, submission), sheet.marked, []
        for name, score in _scores(sheet, cells).items():
            old = grades.get(name)
            if old and (old.manual_score is not None or old.extra_credit):
                changed = before.get(name, texts[name]) != texts[name] or old.auto_score != score
                if changed or (name in record.recheck and old.needs_manual_grade):
                    recheck.append(name)
            unknown = score is None and (not old or old.manual_score is None)
            values = {"auto_score": score, "needs_manual_grade": unknown or name in recheck}
            self._put(TABLES["grade"], values, cell_id=cells[name].id, notebook_id=submission)
        for cell in self.cells(lesson.name, "SolutionCell").values():
            self._put(TABLES["comment"], cell_id=cell.id, notebook_id=submission)
        failed = any(verdict.outcome == "error" for verdict in sheet.verdicts.values())
        stored = {"key": "" if failed else key, "sheet": asdict(sheet), "recheck": recheck}
        self.receive(student, lesson.name, submission_id=submission, **stored)

    def _submission(self, student: str, name: str, lesson: Lesson) -> str:
        self._put(TABLES["student"], {"last_name": name} if name else None, id=student)
        assignment = self._assignment(lesson)
        return self._id(
            "submitted_notebook",
            notebook_id=self._id("notebook", name=lesson.name, assignment_id=assignment),
            assignment_id=self._id(
                "submitted_assignment", assignment_id=assignment, student_id=student
            ),
        )

    def _assignment(self, lesson: Lesson) -> str:
        return self._id("assignment", name=lesson.name)

    def _retire(self, cell_id: str) -> None:
        """Remove a cell that the lesson has lost. One with a person's mark stays, worth 0."""
        grades, comments = (self.rows(TABLES[t], cell_id=cell_id) for t in ("grade", "comment"))
        marked = any(grade.manual_score is not None or grade.extra_credit for grade in grades)
        if marked:
            self._put(TABLES["grade_cells"], {"max_score": 0}, id=cell_id)
            idle = {"auto_score": 0, "needs_manual_grade": False}
            self._put(TABLES["grade"], idle, cell_id=cell_id)
        elif not any(comment.manual_comment for comment in comments):
            for table in ("grade", "comment"):
                self._delete(TABLES[table], cell_id=cell_id)
            for table in ("grade_cells", "solution_cells", "base_cell"):
                self._delete(TABLES[table], id=cell_id)

    def _id(self, table: str, **where: Any) -> str:
        """The id of the matching row, which is made if there is none."""
        self._put(TABLES[table], **where)
        return self.rows(TABLES[table], **where)[0].id

    def _put(self, table: sql.Table, values: dict[str, Any] | None = None, /, **where: Any) -> None:
        if not self.rows(table, **where):
            self._db.execute(table.insert(), where | (values or {}))
        elif values:
            self._db.execute(table.update().filter_by(**where).values(values))

    def _delete(self, table: sql.Table, **where: Any) -> None:
        self._db.execute(table.delete().filter_by(**where))


def _scores(sheet: AnswerSheet, cells: Mapping[str, Any]) -> dict[str, float | None]:
    """Points need an explicit pass. A written answer is 0 if it is blank, and else unknown."""
    scores: dict[str, float | None] = {w.id: None if w.text else 0.0 for w in sheet.written}
    for test, verdict in sheet.verdicts.items():
        scores[test] = {"passed": cells[test].max_score, "failed": 0.0}.get(verdict.outcome)
    return scores
