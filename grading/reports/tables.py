"""The CSV files of the output folder."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from bandit_utils.guards.files import write_atomically
from grading.grades.term import Term
from grading.grades.totals import term_total

Row = Sequence[str | float | None]


def grade_rows(term: Term) -> Iterator[Row]:
    scores = ["auto_score", "auto_max", "manual_score", "manual_max"]
    yield ["student", "lesson", "status", *scores, "notes", "total", "group"]
    for x in term.results.values():
        own = (getattr(x, name) for name in scores)
        yield [x.student, x.lesson, x.status, *own, "; ".join(x.notes), x.total, x.group]


def exercise_rows(term: Term) -> Iterator[Row]:
    yield ["student", "lesson", "exercise", "score", "max_score", "message"]
    for key, result in term.results.items():
        yield from ([*key, x.id, x.score, x.max_score, x.summary] for x in result.exercises)


def term_rows(term: Term) -> Iterator[Row]:
    yield ["student", "name", *term.lessons, "total", "notes"]
    for student, name in term.students.items():
        total, results = term_total(term, student), [term.result(student, x) for x in term.lessons]
        owed = [term.result(student, x) for x in term.owed_by(student, term.lessons)]
        absent = (x.lesson for x in owed if x.status == "missing" and not x.excused)
        missing = ("a project" if lesson in term.projects else lesson for lesson in absent)
        remarks = {
            "excused": [x.lesson for x in results if x.excused],
            "not handed in": [*dict.fromkeys(missing)],
            "not final": [x.lesson for x in owed if x.reasons],
            "dropped": total.dropped,
        }
        notes = "; ".join(f"{what}: {', '.join(which)}" for what, which in remarks.items() if which)
        yield [student, name, *(result.total for result in results), total.points, notes]


def upload_rows(term: Term) -> Iterator[Row]:
    source = ["download", "file", "stored"]
    yield ["upload", "student", "lesson", "state", "why", "auto_score", *source]
    names = {id: each.name for each in reversed(term.facts.downloads) for id in each.uploads}
    owned = sorted(
        (term.people.student[u.owner.key], u.lesson, u.id) for u in term.facts.uploads.values()
    )
    for student, lesson, id in owned:
        upload, work = term.facts.uploads[id], term.work(student, lesson)
        why = next((held.why for held in work.held if held.upload is upload), "")
        if upload is work.counting.upload:
            state = "counts"
        else:
            state = "held" if why else "unreadable" if upload.problem else "replaced"
        score = work.today(upload).auto_score if why else None
        source = [names[id], upload.origin, upload.content and f"uploads/{upload.content}.ipynb"]
        yield [id, student, lesson, state, why or upload.problem, score, *source]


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
