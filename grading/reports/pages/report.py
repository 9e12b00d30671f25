"""The class report: what to teach again, how each exercise went, and the leaderboard."""

import math
import textwrap
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from grading.grades.results import LessonResult
from grading.records.names import with_id

CAPSTONE = "capstone"
_MOST_BARS = 12


@dataclass
class Tally:
    """The scores of one exercise, written question or lesson.

    Attributes:
        possible: the sum of the maxima of those `scores`.
        blanks: the student and the maximum of each written answer that is blank.
        mistakes: who made each, by its id. `wording` says what the id stands for.
    """

    maximum: float = 0
    possible: float = 0
    scores: Counter[float] = field(default_factory=Counter)
    unmarked: int = 0
    blanks: list[tuple[str, float]] = field(default_factory=list)
    mistakes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    wording: dict[str, str] = field(default_factory=dict)

    def add(self, score: float | None, maximum: float | None) -> None:
        self.maximum = maximum or self.maximum
        if score is None:
            self.unmarked += 1
        else:
            self.scores[score] += 1
            self.possible += maximum or 0

    def add_mistake(self, id: str, words: str, student: str) -> None:
        self.mistakes[id].append(student)
        self.wording[id] = words

    def count_blanks(self) -> None:
        """While others wait for their marks, the blanks' zeros would drag the mean down."""
        for student, maximum in self.blanks if not self.unmarked else ():
            self.add(0, maximum)
            self.add_mistake("blank", "No answer.", student)

    @property
    def mean(self) -> float:
        return sum(self.scores.elements()) / self.scores.total()

    @property
    def lost(self) -> float:
        """The share of the points."""
        return 1 - sum(self.scores.elements()) / self.possible if self.possible else 0

    @property
    def commonest(self) -> list[tuple[str, list[str]]]:
        ranked = sorted(self.mistakes.items(), key=lambda item: -len(item[1]))
        return [(self.wording[id], students) for id, students in ranked]

    @property
    def bars(self) -> list[tuple[str, int]]:
        """A label and a count for each score or, if there are many, for each range of scores."""
        if len(self.scores) <= _MOST_BARS:
            return [(f"{score:g}", self.scores[score]) for score in sorted(self.scores)]
        width = math.ceil(max(self.scores) / _MOST_BARS)
        counts = Counter(int(score // width) for score in self.scores.elements())
        return [
            (f"{step * width} to <{(step + 1) * width}", counts[step])
            for step in range(max(counts) + 1)
        ]


@dataclass(frozen=True, order=True)
class Place:
    """A line of the leaderboard."""

    regret: float
    student: str
    name: str
    standard_error: float


@dataclass
class LessonSummary:
    statuses: Counter[str] = field(default_factory=Counter)
    total: Tally = field(default_factory=Tally)
    exercises: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    written: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    entries: list[Place] = field(default_factory=list)

    def add(self, result: LessonResult) -> None:
        self.statuses[result.status] += 1
        if result.exercises:
            self.total.add(result.auto_score, result.auto_max)
        who = with_id(result.name, result.student)
        for exercise in result.exercises:
            tally = self.exercises[exercise.id]
            tally.add(exercise.score, exercise.max_score)
            if exercise.brief and exercise.score is not None:
                tally.add_mistake(exercise.mistake or exercise.brief, exercise.brief, who)
            figures = exercise.figures
            if exercise.id == CAPSTONE and "regret" in figures:
                self.entries.append(
                    Place(figures["regret"], result.student, result.name, figures["standard_error"])
                )
        for answer in result.written:
            tally = self.written[answer.id]
            if not answer.answer and not answer.score:
                tally.blanks.append((who, answer.max_score))
                continue
            tally.add(answer.score, answer.max_score)
            for number, (text, is_earned) in enumerate(answer.points, 1):
                if not is_earned and (answer.score or 0) < answer.max_score:
                    words = f"Missed point {number}: {textwrap.shorten(text, 120, placeholder='…')}"
                    tally.add_mistake(str(number), words, who)

    @property
    def leaderboard(self) -> list[tuple[int, Place]]:
        """Lowest regret first. Equal regrets share a rank."""
        ranks: dict[float, int] = {}
        return [
            (ranks.setdefault(entry.regret, place), entry)
            for place, entry in enumerate(sorted(self.entries), 1)
        ]


def class_report(
    results: Iterable[LessonResult], title: str = "", early: Collection[str] = ()
) -> str:
    """Lessons that some have handed in `early` have not been taught yet, and are not ranked."""
    from grading.reports.pages.rendering import render  # Slow, and often no page has changed.

    lessons: dict[str, LessonSummary] = defaultdict(LessonSummary)
    for result in results:
        lessons[result.lesson].add(result)
    unplaced = lessons.pop("", LessonSummary()).statuses.total()
    parts = []
    for name, lesson in sorted(lessons.items()):
        for id, tally in (lesson.exercises | lesson.written).items():
            tally.count_blanks()
            parts.append((name, id, tally))
    return render(
        "report.html",
        lessons=sorted(lessons.items()),
        ranking=sorted(
            (x for x in parts if x[2].lost > 1e-9 and x[0] not in early), key=lambda x: -x[2].lost
        ),
        unmarked=[x for x in parts if x[2].unmarked],
        unplaced=unplaced,
        title=title,
    )
