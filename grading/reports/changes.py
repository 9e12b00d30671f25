"""The log of changes: each grade is compared with the one that was logged last."""

from collections.abc import Iterator

from grading.grades.results import FIGURES, NO_GRADE
from grading.grades.term import Term
from grading.grades.totals import term_total
from grading.records.facts import TERM, Key, Logged, Scores, Version, now
from grading.reports.tables import Row


def new_changes(term: Term) -> Iterator[tuple[Scores, Logged]]:
    """Each with the grade before it. A term's total is logged once `lms` has written it."""
    last = {(x.student, x.lesson): x for x in term.facts.log}
    totals = ((term.people.student[x.key], TERM) for x in term.facts.sent if x.lesson == TERM)
    for key in sorted({*last, *term.results, *totals}):
        before, (grade, version) = last.get(key), _today(term, key)
        if grade != (old := before.grade if before else NO_GRADE):
            cause = _cause(term, key, before, grade, version)
            yield old, Logged(now(), *key, grade, version, cause)


def in_words(before: Scores, change: Logged) -> str:
    parts = (x for x in FIGURES if before[x] != change.grade[x])
    steps = ", ".join(f"{x} {shown(before[x])} to {shown(change.grade[x])}" for x in parts)
    return f"{change.student} {change.lesson}: {steps} ({change.cause})"


def shown(value: float | None) -> str:
    return "blank" if value is None else f"{value:g}"


def change_rows(log: list[Logged]) -> Iterator[Row]:
    """A line without a cause is where the log stood when the folder was migrated."""
    figures = (f"{part}_{when}" for part in FIGURES for when in ("before", "after"))
    yield ["time", "student", "lesson", *figures, "cause"]
    last: dict[Key, Scores] = {}
    for each in log:
        before = last.get(key := (each.student, each.lesson), NO_GRADE)
        last[key] = each.grade
        if each.cause:
            scores = (grade[part] for part in FIGURES for grade in (before, each.grade))
            yield [each.time.isoformat(), *key, *scores, each.cause]


def _today(term: Term, key: Key) -> tuple[Scores, Version]:
    if key[1] == TERM and key[0] in term.students:
        return NO_GRADE | {"total": term_total(term, key[0]).points, "maximum": 100}, Version()
    if key not in term.results:
        return NO_GRADE, Version()
    return term.results[key].figures, term.work(*key).counting.version


def _cause(term: Term, key: Key, before: Logged | None, grade: Scores, version: Version) -> str:
    if key[1] == TERM:
        return "the lessons' grades, the excuses and course.toml"
    if not version.upload:
        return "the work now stands under another id, or another group"
    if not before or before.version.upload != version.upload:
        return f"upload {version.upload}, {term.facts.uploads[version.upload].origin}"
    if all(before.grade[part] == grade[part] for part in ("auto", "manual", "maximum")):
        texts = [text for text, _ in term.results[key].adjustments]
        return "; ".join(texts) or "an adjustment or a penalty no longer applies"
    return "a TA's mark" if before.version == version else "graded again"
