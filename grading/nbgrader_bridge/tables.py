"""nbgrader's own tables. Its API commits after every cell, so this writes them directly."""

import sqlite3
from pathlib import Path
from typing import Any
from uuid import uuid4

from grading.course import Lesson

_COURSE = "default_course"


def create(database: sqlite3.Connection) -> None:
    """As nbgrader would, but without the two seconds that it takes to import."""
    for statement in Path(__file__).with_name("gradebook.sql").read_text("utf-8").split(";"):
        database.execute(statement)


def put(database: sqlite3.Connection, table: str, where: dict[str, Any], **values: Any) -> str:
    """The id of the matching row, which gets these values. It is made if there is none."""
    condition = " AND ".join(f"{name} = :{name}" for name in where)
    if not (row := database.execute(f"SELECT * FROM {table} WHERE {condition}", where).fetchone()):
        new = {"id": uuid4().hex} | where | values
        marks = ", ".join(f":{name}" for name in new)
        database.execute(f"INSERT INTO {table} ({', '.join(new)}) VALUES ({marks})", new)
        return new["id"]
    if any(row[name] != value for name, value in values.items()):
        changes = ", ".join(f"{name} = :{name}" for name in values)
        database.execute(f"UPDATE {table} SET {changes} WHERE {condition}", where | values)
    return row["id"]


class LessonRows:
    """A lesson in the gradebook, which is brought up to date even if it has submissions."""

    def __init__(self, database: sqlite3.Connection, lesson: Lesson) -> None:
        self._db, name = database, {"name": lesson.name}
        course = put(database, "course", {"id": _COURSE})
        self._assignment = put(database, "assignment", name, course_id=course)
        self._notebook = put(database, "notebook", name | {"assignment_id": self._assignment})
        self.graded: dict[str, str] = {}
        self.commented: dict[str, str] = {}
        for cell in lesson.notebook.cells:
            marks = cell.metadata.get("nbgrader", {})
            where = {"name": marks.get("grade_id"), "notebook_id": self._notebook}
            if marks.get("grade"):
                id = self.graded[marks.grade_id] = put(
                    database, "base_cell", where | {"type": "GradeCell"}
                )
                put(
                    database,
                    "grade_cells",
                    {"id": id},
                    max_score=marks.points,
                    cell_type=cell.cell_type,
                )
            if marks.get("solution"):
                id = put(database, "base_cell", where | {"type": "SolutionCell"})
                self.commented[marks.grade_id] = put(database, "solution_cells", {"id": id})
        query = "SELECT id FROM base_cell WHERE notebook_id = ? AND type != 'TaskCell'"
        known = {id for [id] in database.execute(query, [self._notebook])}
        for id in known - {*self.graded.values(), *self.commented.values()}:
            for table in ("grade", "comment"):
                database.execute(f"DELETE FROM {table} WHERE cell_id = ?", [id])
            for table in ("grade_cells", "solution_cells", "base_cell"):
                database.execute(f"DELETE FROM {table} WHERE id = ?", [id])

    def submission(self, student: str, name: str) -> str:
        put(self._db, "student", {"id": student}, **{"last_name": name} if name else {})
        whose = {"assignment_id": self._assignment, "student_id": student}
        assignment = put(self._db, "submitted_assignment", whose)
        where = {"notebook_id": self._notebook, "assignment_id": assignment}
        return put(self._db, "submitted_notebook", where)


def remove_submission(database: sqlite3.Connection, id: str) -> None:
    owner = "SELECT assignment_id FROM submitted_notebook WHERE id = ?"
    database.execute(f"DELETE FROM submitted_assignment WHERE id IN ({owner})", [id])
    for table, column in [
        ("grade", "notebook_id"),
        ("comment", "notebook_id"),
        ("submitted_notebook", "id"),
    ]:
        database.execute(f"DELETE FROM {table} WHERE {column} = ?", [id])
