"""A whole term, worked out from its facts. Each part is computed when it is first asked for."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, cached_property
from typing import TypeVar

from grading.course.rules import Rules
from grading.grades.assignments import assignments
from grading.grades.choice import Arrival
from grading.grades.downloads import deliveries, lessons_in_play
from grading.grades.finality import open_reasons
from grading.grades.groups import Team, may_be_group, teams
from grading.grades.lateness import Listing, Timing
from grading.grades.people import People
from grading.grades.results import GROUP, LessonResult, lesson_result
from grading.grades.work import Plan, Work
from grading.records.adjustments import Adjustment
from grading.records.facts import Accepted, Facts, Key, Logged, Marked, Sent

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


class Term:
    """`plans` has the course's lessons, in order, as far as the term has any fact about them."""

    def __init__(
        self, facts: Facts, rules: Rules, plans: Mapping[str, Plan], rows: Sequence[Adjustment] = ()
    ) -> None:
        self.facts, self.rules, self.plans, self.rows = facts, rules, plans, rows
        self.deliveries = deliveries(facts)
        self.people = People(facts, self.deliveries)
        self._arrivals = _by(
            ((upload, each) for each in self.deliveries for upload in each.uploads),
            lambda arrival: self.people.student[arrival[0].owner.key],
        )
        self._uploads = _by(facts.uploads.values(), lambda upload: upload.lesson)
        self._judged = _by(facts.judged, lambda fact: (fact.content, fact.lesson))
        decisions: list[Sent | Accepted] = [*facts.sent, *facts.accepted]
        self._decisions = _by(decisions, lambda x: (self.people.student[x.key], x.lesson))
        self.teams, self.strangers = cache(self._teams), cache(self._strangers)
        self._take_marks()

    def _take_marks(self) -> None:
        self._marks = _by(self.facts.marks, lambda fact: fact.upload)
        self._work_of, self.result = cache(self._work), cache(self._result)

    def with_marks(self, facts: Facts) -> "Term | None":
        """The term after more marks, without finding its people again. None after other news."""
        known = len(self.facts.all)
        is_continued = known and facts.all and facts.all[0] is self.facts.all[0]
        if not is_continued or {type(x) for x in facts.all[known:]} - {Marked, Logged}:
            return None
        term = copy(self)
        term.facts = facts
        term._take_marks()
        for name in ("works", "results"):
            vars(term).pop(name, None)
        return term

    @cached_property
    def lessons(self) -> list[str]:
        """Those that count towards the total so far."""
        in_play = lessons_in_play(self.deliveries)
        if not in_play.isdisjoint(self.projects):
            in_play.update(self.projects)
        return [lesson for lesson in self.plans if lesson in in_play]

    @cached_property
    def projects(self) -> list[str]:
        return [lesson for lesson, plan in self.plans.items() if plan.is_project]

    @cached_property
    def weighted(self) -> list[str]:
        """The lessons that have both a weight in the total and points."""
        return [x for x in self.lessons if self.weight(x) and any(self.plans[x].points.values())]

    def weight(self, lesson: str) -> float:
        is_project = lesson in self.projects
        return self.rules.project_weight if is_project else self.rules.weights.get(lesson, 1)

    def owed_by(self, student: str, lessons: Iterable[str]) -> list[str]:
        """The lessons, without the other projects if one is handed in, or else is excused."""
        excused = [x for x in self.projects if self.result(student, x).excused]
        handed_in = (x for x in self.projects if self.work(student, x).is_handed_in)
        chosen = [x for x in handed_in if x not in excused] or excused or self.projects
        return [x for x in lessons if x in chosen or x not in self.projects]

    @cached_property
    def students(self) -> dict[str, str]:
        """Each person's name. A Moodle group is no person, though it has results."""
        groups = {x for lesson in self._uploads for x, own in self.teams(lesson).items() if own[1:]}
        everyone = sorted(self.people.everyone.items())
        return {
            x: p.name for x, p in everyone if not (x in groups and may_be_group(self.people, x))
        }

    @cached_property
    def works(self) -> list[Work]:
        """Each team's work on each lesson, once."""
        owners = ((self.people.student[u.owner.key], u.lesson) for u in self.facts.uploads.values())
        keys = sorted({(self.team(*key), key[1]) for key in owners})
        return [work for key in keys if not self._is_outdated(work := self._work_of(*key))]

    @cached_property
    def results(self) -> dict[Key, LessonResult]:
        """For everyone who has handed something in, or whose group has."""
        keys = sorted((student, work.lesson) for work in self.works for student in work.team)
        return {key: self.result(*key) for key in keys}

    @property
    def distinct_results(self) -> list[LessonResult]:
        """One for each piece of work, so that a group counts once."""
        return [self.result(work.team[0], work.lesson) for work in self.works]

    @property
    def n_unmarked(self) -> int:
        """How many written answers wait for a mark."""
        return sum(x.score is None for result in self.distinct_results for x in result.written)

    def team(self, student: str, lesson: str) -> Team:
        return self.teams(lesson).get(student, (student,))

    def work(self, student: str, lesson: str) -> Work:
        return self._work_of(self.team(student, lesson), lesson)

    def timing(self, student: str, lesson: str) -> Timing:
        listings = self._listings.get((student, lesson), [])
        own = self.adjustments.get((student, lesson), ())
        if student not in self.students:  # A Moodle group has no row. Its members' have its time.
            rows = (self._listings.get((x, lesson), []) for x in self.team(student, lesson))
            listings = [
                (x, replace(row, due=None, extension=None)) for x, row in max(rows, key=len)
            ]
        return Timing(self.work(student, lesson), listings, own, self.rules.due.get(lesson))

    @cached_property
    def adjustments(self) -> dict[Key, list[Adjustment]]:
        """A person's row is theirs alone. A row for "group-102" is for all in 102's group."""
        found = defaultdict(list)
        for row in self.rows:
            for student in self.meant_by(row):
                found[student, row.lesson].append(row)
        return dict(found)

    @cached_property
    def unclear_rows(self) -> list[Adjustment]:
        return [row for row in self.rows if not self.meant_by(row)]

    def named_by(self, row: Adjustment) -> list[str]:
        member = re.sub(f"(?i)^{GROUP}", "", row.student)
        if row.student in self.people.everyone and row.student not in self.students:
            # A Moodle group's id can be a stranger's participant id too.
            return list(dict.fromkeys([row.student, *self.people.with_id(row.student)]))
        return self.people.candidates(row.student) or self.people.candidates(member)

    def meant_by(self, row: Adjustment) -> Sequence[str]:
        if len(found := self.named_by(row)) != 1:
            return ()
        is_person = found[0] in self.students and self.people.candidates(row.student)
        return found if is_person else self.team(found[0], row.lesson)

    @cached_property
    def doubts(self) -> dict[str, list[tuple[str, str]]]:
        """For each student, the pairs with them that may be one person."""
        found = defaultdict(list)
        for pair in dict.fromkeys(self.people.doubts()):
            for student in pair:
                found[student].append(pair)
        return dict(found)

    def misplaced(self, work: Work) -> Iterator[Arrival]:
        """What the team put into a download that may be for this lesson, in place of any work."""
        own = [arrival for student in work.team for arrival in self._arrivals.get(student, ())]
        for upload, delivery in own if work.lesson else ():
            brought = (u.lesson for u, each in own if each is delivery)
            is_for_it = work.lesson in delivery.lessons and delivery.lessons.isdisjoint(brought)
            if is_for_it or not (delivery.lessons or upload.lesson or any(brought)):
                yield upload, delivery

    @cached_property
    def assignments(self) -> dict[int, set[str]]:
        return assignments(self.facts.exports, self.deliveries)

    @cached_property
    def _listings(self) -> dict[Key, list[Listing]]:
        found = defaultdict(list)
        for export in self.facts.exports:
            for entry in export.entries:
                for lesson in self.assignments[export.seq]:
                    for alias in entry.people:
                        found[self.people.student[alias.key], lesson].append((export, entry))
        return dict(found)

    def _teams(self, lesson: str) -> dict[str, Team]:
        uploads = self._uploads.get(lesson, [])
        return teams(lesson, uploads, self.facts, self.people, self.assignments) if lesson else {}

    def _strangers(self, lesson: str) -> list[str]:
        """Those with work on the lesson whom we cannot tell from the people in the exports."""
        owners = (self.people.student[u.owner.key] for u in self._uploads.get(lesson, ()))
        alone = {x: self.people.everyone[x] for x in owners if not self.team(x, lesson)[1:]}
        has_exports = bool(self.facts.exports)
        return [
            id
            for id, x in alone.items()
            if not x.label and self.work(id, lesson).is_handed_in
            if x.is_anonymous or (has_exports and not x.exports and not x.has_lasting_id)
        ]

    def _work(self, team: Team, lesson: str) -> Work:
        arrivals = [x for id in team for x in self._arrivals.get(id, ()) if x[0].lesson == lesson]
        arrivals.sort(key=lambda arrival: arrival[1].runs[0].seq)
        judged = {u.content: self._judged.get((u.content, lesson), ()) for u, _ in arrivals}
        marks = (x for id in {u.id for u, _ in arrivals} for x in self._marks.get(id, ()))
        decisions = (x for id in team for x in self._decisions.get((id, lesson), ()))
        in_order = sorted(marks, key=lambda x: x.seq), sorted(decisions, key=lambda x: x.seq)
        return Work(team, lesson, self.plans.get(lesson), arrivals, judged, *in_order)

    def _is_outdated(self, work: Work) -> bool:
        """A file of no known lesson is listed until the student hands in something readable."""
        if work.lesson:
            return False
        readable = (u.seq for x in work.team for u, _ in self._arrivals.get(x, ()) if u.content)
        return max(u.seq for u in work.uploads.values()) < max(readable, default=0)

    def _result(self, student: str, lesson: str) -> LessonResult:
        name, timing = self.people.everyone[student].name, self.timing(student, lesson)
        reasons = tuple(dict.fromkeys(open_reasons(self, student, lesson)))
        return lesson_result(student, name, timing, self.rules.late, reasons)


def _by(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    found = defaultdict(list)
    for item in items:
        found[key(item)].append(item)
    return dict(found)
