"""What each student has earned in the lessons that make up one of the LMS's assignments."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grading.gradebook.results import full_marks, total_points
from grading.term.grades import Term


@dataclass(frozen=True)
class Total:
    """A student's points. While they are not final, `points` is None and `remark` says why."""

    points: float | None
    maximum: float
    remark: str = ""
    has_work: bool = True
    is_excused: bool = False


def lesson_total(term: Term, student: str, maxima: Mapping[str, float]) -> Total:
    """The sum over the lessons in `maxima`, which says what each is worth today."""
    lessons = [lesson for lesson in maxima if (student, lesson) not in term.excused]
    if not lessons:
        return Total(None, 0, "is excused", is_excused=True)
    results = [term.results[student, x] for x in lessons if (student, x) in term.results]
    missing = [lesson for lesson in lessons if (student, lesson) not in term.results]
    maximum = sum(map(full_marks, results)) + sum(maxima[lesson] for lesson in missing)
    if obstacle := _obstacle(term, student, lessons):
        return Total(None, maximum, obstacle)
    remarks = [f"no {lesson} was handed in, which counts as 0" for lesson in missing]
    remarks += [
        f"{result.lesson} {result.status} ({'; '.join(result.notes)})"
        for result in results
        if result.status != "graded" or term.uploads[student, result.lesson].late
    ]
    points = sum(total_points(result) or 0 for result in results)
    return Total(points, maximum, "; ".join(remarks), has_work=bool(results))


def term_total(term: Term, student: str) -> Total:
    lessons = [lesson for lesson in term.lessons if (student, lesson) not in term.excused]
    if not lessons:
        return Total(None, 0, "is excused", is_excused=True)
    if obstacle := _obstacle(term, student, lessons):
        return Total(None, 100, obstacle)
    has_work = any((student, lesson) in term.results for lesson in lessons)
    return Total(term.total(student)[0], 100, "", has_work)


def _obstacle(term: Term, student: str, lessons: Sequence[str]) -> str:
    """Why the student's grade in these lessons is not final."""
    is_short = any((student, lesson) not in term.results for lesson in lessons)
    if is_short and student in term.doubtful:
        return "lacks a lesson, and may have handed it in under another id"
    # A file of no known lesson may be the missing one.
    for lesson in [*lessons, *[""] * is_short]:
        result = term.results.get((student, lesson))
        if result and result.status == "held":
            return f"{lesson} is held: see uploads.csv, and `accept` it if it should count"
        if result and (total_points(result) is None or result.is_provisional):
            return f"{result.lesson} {result.status} ({'; '.join(result.notes)})".strip()
    return ""
