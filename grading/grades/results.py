"""A grade, as every report gets it. A score of None is unknown, which is never the same as 0."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from grading.course.rules import LateRule
from grading.grades.lateness import Timing
from grading.grades.marks import Marking
from grading.grades.work import Plan
from grading.records.answer_sheet import Answer, Verdict, Written

GROUP = "group-"  # With the id of any member, this names a group.
_URGENCY = ("grader_error", "unreadable", "kept_previous", "held", "needs_manual")
FIGURES = ("auto", "manual", "total", "maximum")
NO_GRADE: dict[str, float | None] = dict.fromkeys(FIGURES)


@dataclass(frozen=True)
class Reason:
    """Why a grade is not final, in words for the TA, and the command that settles it."""

    text: str
    command: tuple[str, ...]
    status: str = "needs_manual"
    is_routine: bool = False  # It only waits to be marked.
    held_upload: int = 0  # The id of the held upload that it is about, if it is about one.


@dataclass(frozen=True)
class ExerciseResult:
    """`summary`, `detail`, `mistake` and `brief` are those of the first test that lost points.

    Attributes:
        comment: empty if it was about code that has changed since.
        by_hand: a person has given the score, or a part of it, in place of the tests.
        is_provisional: the answer changed after that, or has two marks.
    """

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
    by_hand: bool = False
    extra_credit: float = 0
    is_provisional: bool = False


@dataclass(frozen=True)
class WrittenResult:
    """`points` are those of the mark scheme, each with whether it was earned."""

    id: str
    question: str
    answer: str
    score: float | None
    max_score: float
    comment: str
    images: Sequence[str] = ()
    points: Sequence[tuple[str, bool]] = ()
    extra_credit: float = 0
    is_provisional: bool = False


@dataclass(frozen=True)
class LessonResult:
    """One student's grade in one lesson. It is final if it has no `reasons`.

    Attributes:
        status: graded or missing if it is final. Otherwise that of the most urgent reason.
        notes: for the TA. The student reads only the `remarks`.
        adjustments: pairs of words for the student and points. The points may be unknown.
    """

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
    remarks: tuple[str, ...] = ()
    adjustments: Sequence[tuple[str, float | None]] = ()
    excused: bool = False
    group: str = ""
    reasons: Sequence[Reason] = ()

    @property
    def total(self) -> float | None:
        """None until every part is known, so that half a grade is never taken for the whole."""
        total = _sum([self.auto_score, self.manual_score, *(x for _, x in self.adjustments)])
        return total and max(0, round(total, 6))

    @property
    def maximum(self) -> float:
        return (self.auto_max or 0) + (self.manual_max or 0)

    @property
    def figures(self) -> dict[str, float | None]:
        """What the log of changes keeps of it."""
        if not (self.exercises or self.written):
            return NO_GRADE
        figures = self.auto_score, self.manual_score, None if self.excused else self.total
        return dict(zip(FIGURES, (*figures, self.maximum), strict=True))


def lesson_result(
    student: str, name: str, timing: Timing, rule: LateRule, reasons: Sequence[Reason]
) -> LessonResult:
    work, scored = timing.work, timing.work.counting
    sheet, unreadable = scored.sheet, work.choice.unreadable
    statuses = {reason.status for reason in reasons}
    problem = [unreadable.problem] if unreadable else []
    together = ["the work of the group"] if len(work.team) > 1 else []
    remarks = [*problem, *together, *(sheet.notes if sheet else ())]
    shown = scored.upload or unreadable
    notes = [*problem, *(shown.notes if shown else ()), *(x.text for x in reasons), *remarks]
    exercises, written = [], []
    if sheet:
        scores, points, markings = scored.scores, sheet.points, scored.markings
        exercises = [_exercise(x, scores, points, markings[x.id]) for x in sheet.answers]
        written = [_written(x, scores[x.id], points[x.id], markings[x.id]) for x in sheet.written]
    plan = work.plan or Plan({}, {})
    auto_max = sum(x.max_score for x in exercises)
    manual_max = sum(x.max_score for x in written)
    if not sheet:
        manual_max = sum(plan.points.get(part, 0) for part in plan.questions)
        auto_max = sum(plan.points.values()) - manual_max
    return LessonResult(
        student,
        name,
        work.lesson,
        next((x for x in _URGENCY if x in statuses), "graded" if sheet else "missing"),
        tuple(dict.fromkeys(notes)),
        tuple(exercises),
        tuple(written),
        auto_score=_sum(x.score for x in exercises) if sheet else None,
        auto_max=auto_max if sheet or work.plan else None,
        manual_score=_sum(x.score for x in written) if sheet else None,
        manual_max=manual_max if sheet or work.plan else None,
        remarks=tuple(remarks),
        adjustments=tuple(timing.applied(rule, auto_max + manual_max)),
        excused=any(row.excused for row in timing.adjustments),
        group=f"{GROUP}{work.team[0]}" if together else "",
        reasons=reasons,
    )


def _exercise(
    answer: Answer,
    scores: Mapping[str, float | None],
    points: Mapping[str, float],
    marking: Marking,
) -> ExerciseResult:
    verdicts = answer.verdicts.values()
    lost = (v for t, v in answer.verdicts.items() if not 0 < points[t] <= (scores[t] or 0))
    failure = next((v for v in lost if v.outcome != "passed"), Verdict("passed"))
    given = {t: x for t, x in marking.mark.scores.items() if x is not None and points[t]}
    tested = {"passed": points, "failed": dict.fromkeys(points, 0)}
    is_overruled = any(
        x != tested.get(answer.verdicts[t].outcome, {}).get(t) for t, x in given.items()
    )
    return ExerciseResult(
        id=answer.id,
        name=answer.name,
        answer=answer.text,
        score=_sum(scores[test] for test in answer.verdicts),
        max_score=sum(points[test] for test in answer.verdicts),
        summary=failure.summary,
        detail=failure.detail,
        comment=_comment(marking),
        mistake=failure.mistake,
        brief=failure.brief or failure.summary,
        figures={name: value for v in verdicts for name, value in v.figures.items()},
        by_hand=is_overruled,
        extra_credit=sum(marking.extra_credit.values()),
        is_provisional=marking.is_provisional,
    )


def _written(answer: Written, score: float | None, worth: float, marking: Marking) -> WrittenResult:
    return WrittenResult(
        answer.id,
        answer.question,
        answer.text,
        score,
        worth,
        _comment(marking),
        answer.images,
        points=() if marking.is_provisional else marking.mark.points,
        extra_credit=marking.extra_credit.get(answer.id, 0),
        is_provisional=marking.is_provisional,
    )


def _comment(marking: Marking) -> str:
    return "" if marking.is_comment_stale else marking.mark.comment


def _sum(scores: Iterable[float | None]) -> float | None:
    known = list(scores)
    return None if None in known else sum(filter(None, known), 0.0)
