"""What each student has earned in the lessons that make up one of the LMS's assignments."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from grading.errors import Refusal
from grading.gradebook.book import opened
from grading.gradebook.results import LessonResult, full_marks, read_results, total_points
from grading.lms.filling import Total


@dataclass(frozen=True)
class Assignment:
    lessons: list[str]
    full_marks: float
    totals: list[Total]


def gather(db_url: str, wanted: Sequence[str]) -> Assignment:
    """With no lesson named, the gradebook must hold just one."""
    with opened(db_url) as book:
        records = book.keys()
    graded = sorted({lesson for _, lesson in records if lesson})
    lessons = sorted(set(wanted)) or graded
    if not set(lessons) <= set(graded) or (not wanted and len(graded) != 1):
        raise Refusal(f"Choose with --lesson from the graded ones: {', '.join(graded) or 'none'}.")
    maxima: dict[str, float] = {}
    totals = []
    for student, results in groupby(read_results(db_url), key=lambda result: result.student):
        if own := [result for result in results if result.lesson in ("", *lessons)]:
            maxima |= {result.lesson: full_marks(result) for result in own}
            totals.append(total(student, own, lessons))
    return Assignment(lessons, sum(maxima.values()), totals)


def total(student: str, results: list[LessonResult], lessons: Sequence[str]) -> Total:
    missing = sorted(set(lessons) - {result.lesson for result in results})
    if not missing:  # Otherwise an unreadable file of no known lesson may be the missing one.
        results = [result for result in results if result.lesson]
    points, remarks = 0.0, [f"no {lesson} was handed in, which counts as 0" for lesson in missing]
    for result in results:
        state = f"{result.lesson} {result.status} ({'; '.join(result.notes)})".strip()
        if (earned := total_points(result)) is None:
            return Total(student, None, state)
        points += earned
        if result.status != "graded" or "late" in result.notes:
            remarks.append(state)
    return Total(student, points, "; ".join(remarks))
