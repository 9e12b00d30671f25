"""A team's work on one lesson: the upload that counts, with its verdicts and its marks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from grading.grades.choice import Arrival, Choice, Held, choose
from grading.grades.groups import Team
from grading.grades.marks import Marking, marking_of, scores_of
from grading.records.answer_sheet import Answer, AnswerSheet, Written
from grading.records.facts import Accepted, Judged, Mark, Marked, Sent, Upload, Version, digest


@dataclass(frozen=True)
class Plan:
    """A lesson as it is today: the cells of each exercise and question, and their points."""

    parts: Mapping[str, Sequence[str]]
    points: Mapping[str, float]
    questions: Sequence[str] = ()
    is_project: bool = False


@dataclass(frozen=True)
class Scored:
    """One version of the work. Without a `sheet`, there is no upload, or it is not judged yet."""

    version: Version
    upload: Upload | None
    sheet: AnswerSheet | None
    markings: Mapping[str, Marking]

    @cached_property
    def scores(self) -> dict[str, float | None]:
        return scores_of(self.sheet, self.markings) if self.sheet else {}

    @property
    def auto_score(self) -> float:
        """What the tests give it, as far as that is known."""
        return sum(self.scores[test] or 0 for test in self.sheet.verdicts) if self.sheet else 0

    @property
    def in_words(self) -> str:
        points = f"{self.auto_score:g} point{'s' * (self.auto_score != 1)}"
        state = f"with {points} from the tests" if self.sheet else "which is not graded yet"
        return f"upload {self.version.upload}, {state}"

    def marked(self, part: Answer | Written, id: str, mark: Mark) -> Marked:
        """The fact that a person, who has seen this answer and its marks, gives it this mark."""
        assert self.sheet
        marking, tested = self.markings[part.id], self.sheet.scores
        return Marked(
            id,
            self.version.upload,
            part.id,
            digest(part.work),
            mark,
            maxima={cell: self.sheet.points[cell] for cell in part.cells},
            tested={cell: tested[cell] for cell in part.cells},
            extra_credit=marking.extra_credit,
            replaces=marking.open_ids,
        )

    def grades_as(self, other: "Scored") -> bool:
        def outcome(each: Scored) -> object:
            doubts = {id for id, marking in each.markings.items() if marking.is_provisional}
            return bool(each.upload), each.sheet and each.sheet.points, each.scores, doubts

        return self is other or outcome(self) == outcome(other)


def findings(judged: Sequence[Judged]) -> tuple[dict[str, str], AnswerSheet | None]:
    """The tests that a notebook has met, and its sheet, after these runs of the judge."""
    tests: dict[str, str] = {}
    sheet = None
    for each in judged:
        if each.is_whole or not sheet:
            tests, sheet = dict(each.tests), each.sheet
        else:
            answers = {x.id: x for x in (*sheet.answers, *each.sheet.answers)}
            written = [*sheet.written, *each.sheet.written]
            tests |= each.tests
            sheet = replace(sheet, answers=list(answers.values()), written=written)
    return tests, sheet


@dataclass(frozen=True)
class Work:
    """All the facts about one team and one lesson. `plan` is None if the lesson is gone."""

    team: Team
    lesson: str
    plan: Plan | None
    arrivals: Sequence[Arrival]
    judged: Mapping[str, Sequence[Judged]]
    marks: Sequence[Marked]
    decisions: Sequence[Sent | Accepted]

    @cached_property
    def uploads(self) -> dict[int, Upload]:
        return {u.id: u for u in sorted((u for u, _ in self.arrivals), key=lambda u: u.id)}

    @property
    def tag(self) -> str:
        return next(iter(self.uploads.values())).tag

    @property
    def is_handed_in(self) -> bool:
        """Whether there is more than what came along with other lessons."""
        return bool(self.choice.counting or self.choice.unreadable)

    @cached_property
    def accepted(self) -> Accepted | None:
        return next((x for x in reversed(self._decisions) if isinstance(x, Accepted)), None)

    @cached_property
    def kept(self) -> int:
        """When a TA last said that the grade stands as it is, or 0."""
        return max(
            (x.seq for x in self._decisions if isinstance(x, Accepted) and x.keeps), default=0
        )

    @cached_property
    def choice(self) -> Choice:
        return choose(self.arrivals, self.accepted)

    @cached_property
    def latest(self) -> Scored:
        """What would count if no grade had been exported."""
        return self.today(self.choice.counting)

    @cached_property
    def counting(self) -> Scored:
        """Once `lms` has written a grade, its version counts until a TA accepts another."""
        if not any(isinstance(fact, Sent) for fact in self._decisions):
            return self.latest
        with_work = [fact for fact in self._decisions if fact.version.upload]
        version = (with_work or self._decisions)[-1].version
        fixed = self.latest if version == self.latest.version else self._scored(version)
        is_same = fixed.upload == self.latest.upload and fixed.grades_as(self.latest)
        return self.latest if is_same else fixed

    @cached_property
    def held(self) -> list[Held]:
        """What waits for `accept`, the latest last."""
        upload, is_same = self.latest.upload, self.latest.grades_as(self.counting)
        is_declined = self.accepted and self.accepted.declined == self.latest.version
        if not upload or is_same or is_declined:
            return self.choice.held
        what = "a regrade" if upload == self.counting.upload else "it"
        return [Held(upload, f"{what} would change a grade that was exported"), *self.choice.held]

    def today(self, upload: Upload | None) -> Scored:
        if not upload or not (judged := self.judged.get(upload.content)):
            return self._scored(Version(upload.id if upload else 0))
        points = self.plan.points if self.plan else judged[-1].sheet.points
        return self._scored(Version(upload.id, judged[-1].seq, points))

    def marks_for(self, part: str) -> list[Marked]:
        return [each for each in self.marks if each.part == part]

    @cached_property
    def _decisions(self) -> list[Sent | Accepted]:
        """Not those about an upload that has turned out to be someone else's."""
        return [x for x in self.decisions if x.version.upload in (0, *self.uploads)]

    def _scored(self, version: Version) -> Scored:
        upload = self.uploads.get(version.upload)
        judged = self.judged.get(upload.content, ()) if upload else ()
        _, sheet = findings([each for each in judged if each.seq <= version.judged])
        if not upload or not sheet:
            return Scored(version, upload, None, {})
        # Work that came before an exercise was added keeps its maximum.
        answers = [x for x in sheet.answers if x.id in upload.covers]
        written = [x for x in sheet.written if x.id in upload.covers]
        sheet = replace(sheet, answers=answers, written=written).worth(version.points)
        sheet = replace(sheet, answers=[x for x in sheet.answers if x.verdicts])
        markings = {x.id: marking_of(x, sheet, self.marks_for(x.id)) for x in sheet.parts}
        return Scored(version, upload, sheet, markings)
