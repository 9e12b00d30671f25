"""Each student's result as it stands in the gradebook now, a person's marks included.

A score of None is unknown, which is never the same as 0.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from grading.gradebook.answer_sheet import Answer, AnswerSheet, Verdict
from grading.gradebook.book import RECORDS, Book, opened


@dataclass(frozen=True)
class ExerciseResult:
    """`summary`, `detail`, `mistake` and `brief` are those of the first test that did not pass."""

    id: str
    name: str
    answer: str
    score: float | None
    max_score: float
    summary: str
    detail: str
    comment: str
    figures: Mapping[str, float]
    mistake: str = ""
    brief: str = ""


@dataclass(frozen=True)
class WrittenResult:
    id: str
    question: str
    answer: str
    score: float | None
    max_score: float
    comment: str
    images: Sequence[str] = ()


@dataclass(frozen=True)
class LessonResult:
    """`status` is graded, needs_manual, unreadable, kept_previous or grader_error."""

    student: str
    name: str
    lesson: str
    status: str
    notes: tuple[str, ...]
    exercises: tuple[ExerciseResult, ...] = ()
    written: tuple[WrittenResult, ...] = ()
    auto_score: float | None = None
    auto_max: float | None = None
    manual_score: float | None = None
    manual_max: float | None = None
    has_stale_mark: bool = False

    @property
    def is_unusual(self) -> bool:
        """Whether it asks more of a person than the marking of written answers."""
        if self.status != "needs_manual":
            return self.status != "graded"
        return self.auto_score is None or self.has_stale_mark


def total_points(result: LessonResult) -> float | None:
    """None until every part has a score, so that half a grade is never taken for the whole."""
    if result.auto_score is None or result.manual_score is None:
        return None
    return result.auto_score + result.manual_score


def full_marks(result: LessonResult) -> float:
    return (result.auto_max or 0) + (result.manual_max or 0)


def read_results(
    db_url: str, lesson: str | None = None, student: str | None = None
) -> Iterator[LessonResult]:
    """Sorted by student and lesson. They are read one by one, with no lock held in between."""
    wanted = {"lesson": lesson, "student": student}
    with opened(db_url) as book:
        keys = book.keys(**{column: v for column, v in wanted.items() if v is not None})
    for who, which in sorted(keys):
        with opened(db_url) as book:
            found = [_result(book, row) for row in book.rows(RECORDS, student=who, lesson=which)]
        yield from found


def _result(book: Book, record: Any) -> LessonResult:
    cells = book.cells(record.lesson, "GradeCell")
    worth = {
        kind: sum(c.max_score for c in cells.values() if c.cell_type == kind) if cells else None
        for kind in ("code", "markdown")
    }
    result = LessonResult(
        *(record.student, record.name, record.lesson, "unreadable"),
        notes=tuple(filter(None, [record.problem, *record.notes])),
        auto_max=worth["code"],
        manual_max=worth["markdown"],
    )
    if not record.sheet and record.problem:
        return result
    sheet = AnswerSheet.from_dict(record.sheet) if record.sheet else None
    grades = book.marks("grade", cells, record.submission_id)
    if sheet is None or not grades.keys() >= sheet.marked.keys():
        notes = (*result.notes, "grading did not finish: run it again")
        return replace(result, status="grader_error", notes=notes)

    solutions = book.cells(record.lesson, "SolutionCell")
    comments = book.marks("comment", solutions, record.submission_id)
    said = {name: row.manual_comment for name, row in comments.items() if row.manual_comment}
    scores = {name: _score(grade) for name, grade in grades.items()}
    points = {name: cell.max_score for name, cell in cells.items()}
    exercises = tuple(_exercise(a, scores, points, said.get(a.id, "")) for a in sheet.answers)
    written = tuple(
        WrittenResult(
            w.id, w.question, w.text, scores[w.id], points[w.id], said.get(w.id, ""), w.images
        )
        for w in sheet.written
    )
    tasks = list(_tasks(record, sheet, grades))
    statuses = {status for status, _ in tasks}
    urgent = (s for s in ("grader_error", "kept_previous", "needs_manual") if s in statuses)
    return replace(
        result,
        status=next(urgent, "graded"),
        notes=tuple(dict.fromkeys([*result.notes, *(note for _, note in tasks), *sheet.notes])),
        has_stale_mark=any(grades[name].needs_manual_grade for name in record.recheck),
        exercises=exercises,
        written=written,
        auto_score=_total(exercise.score for exercise in exercises),
        manual_score=_total(answer.score for answer in written),
    )


def _exercise(
    answer: Answer, scores: Mapping[str, float | None], points: Mapping[str, float], comment: str
) -> ExerciseResult:
    verdicts = answer.verdicts.values()
    failure = next((v for v in verdicts if v.outcome != "passed"), Verdict("passed"))
    return ExerciseResult(
        id=answer.id,
        name=answer.name,
        answer=answer.text,
        score=_total(scores[test] for test in answer.verdicts),
        max_score=sum(points[test] for test in answer.verdicts),
        summary=failure.summary,
        detail=failure.detail,
        comment=comment,
        mistake=failure.mistake,
        brief=failure.brief or failure.summary,
        figures={name: value for v in verdicts for name, value in v.figures.items()},
    )


def _tasks(record: Any, sheet: AnswerSheet, grades: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """What a person should know or do, each with the status that it calls for."""
    if record.problem or record.kept_previous:
        yield "kept_previous", "the latest upload is unreadable, so an earlier one counts"
    for answer in sheet.answers:
        open_tests = (v for test, v in answer.verdicts.items() if _score(grades[test]) is None)
        for verdict in open_tests:
            if verdict.outcome == "stalled":
                yield "needs_manual", f"{answer.id}: sleeps or deadlocks, so give it a mark"
            elif verdict.outcome == "doubtful":
                yield "needs_manual", f"{answer.id}: {verdict.doubt}"
            else:
                yield "grader_error", f"{answer.id}: the grader failed, see grader-errors.log"
    for written in sheet.written:
        if _score(grades[written.id]) is None:
            yield "needs_manual", f"{written.id}: not marked yet"
    for name in record.recheck:
        if grades[name].needs_manual_grade:
            yield "needs_manual", f"{name}: changed since it was marked, so look at it again"


def _score(grade: Any) -> float | None:
    base = grade.auto_score if grade.manual_score is None else grade.manual_score
    return None if base is None else base + (grade.extra_credit or 0)


def _total(scores: Iterable[float | None]) -> float | None:
    total = 0.0
    for score in scores:
        if score is None:
            return None
        total += score
    return total
