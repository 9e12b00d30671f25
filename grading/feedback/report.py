"""The class report: how each exercise went, the commonest mistakes, and the leaderboard."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from grading.feedback.rendering import render
from grading.gradebook.results import LessonResult

CAPSTONE = "capstone"
_MOST_BARS = 12


@dataclass
class Tally:
    """The scores of one exercise, written question or lesson."""

    maximum: float = 0
    scores: Counter[float] = field(default_factory=Counter)
    mistakes: Counter[str] = field(default_factory=Counter)

    def add(self, score: float | None, maximum: float | None, mistake: str = "") -> None:
        self.maximum = maximum or self.maximum
        if score is not None:
            self.scores[score] += 1
        if mistake:
            self.mistakes[mistake] += 1

    @property
    def mean(self) -> float:
        return sum(self.scores.elements()) / self.scores.total()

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
        self.total.add(result.auto_score, result.auto_max)
        for exercise in result.exercises:
            self.exercises[exercise.id].add(exercise.score, exercise.max_score, exercise.brief)
            figures = exercise.figures
            if exercise.id == CAPSTONE and "regret" in figures:
                self.entries.append(
                    Place(figures["regret"], result.student, result.name, figures["standard_error"])
                )
        for answer in result.written:
            self.written[answer.id].add(answer.score, answer.max_score)

    @property
    def leaderboard(self) -> list[tuple[int, Place]]:
        """Lowest regret first. Equal regrets share a rank."""
        ranks: dict[float, int] = {}
        return [
            (ranks.setdefault(entry.regret, place), entry)
            for place, entry in enumerate(sorted(self.entries), 1)
        ]


def class_report(results: Iterable[LessonResult], title: str = "") -> str:
    lessons: dict[str, LessonSummary] = defaultdict(LessonSummary)
    for result in results:
        lessons[result.lesson].add(result)
    unplaced = lessons.pop("", LessonSummary()).statuses.total()
    return render("report.html", lessons=sorted(lessons.items()), unplaced=unplaced, title=title)
