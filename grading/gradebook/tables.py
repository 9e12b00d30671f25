"""grades.csv and exercises.csv, written afresh from the gradebook."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from bandit_utils.guards.files import write_atomically
from grading.gradebook.results import LessonResult, total_points
from grading.workspace import Workspace

_GRADES = [
    "student",
    "lesson",
    "status",
    "auto_score",
    "auto_max",
    "manual_score",
    "manual_max",
    "notes",
    "total",
]
_EXERCISES = ["student", "lesson", "exercise", "score", "max_score", "message"]

Row = Sequence[str | float | None]


def write_tables(workspace: Workspace, results: Iterable[LessonResult]) -> None:
    grades: list[Row] = [_GRADES]
    exercises: list[Row] = [_EXERCISES]
    for r in results:
        scores = r.auto_score, r.auto_max, r.manual_score, r.manual_max
        grades.append([r.student, r.lesson, r.status, *scores, "; ".join(r.notes), total_points(r)])
        exercises += [
            [r.student, r.lesson, e.id, e.score, e.max_score, e.summary] for e in r.exercises
        ]
    write_csv(workspace.out / "grades.csv", grades)
    write_csv(workspace.out / "exercises.csv", exercises)


def write_csv(path: Path, rows: Iterable[Row]) -> None:
    """Text stays text, and None is blank."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_cell, row) for row in rows)
    write_atomically(path, buffer.getvalue())


def as_text(cell: str) -> str:
    """An apostrophe in front stops a spreadsheet from taking the text for a formula."""
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if is_formula else cell


def _cell(value: str | float | None) -> str:
    if value is None:
        return ""
    return as_text(value) if isinstance(value, str) else f"{value:.10g}"
