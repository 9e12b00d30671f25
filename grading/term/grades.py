"""Everyone's grades, with the rules and the adjustments applied, and each group's shared out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from grading.course import Lesson
from grading.course.rules import Rules, read_rules
from grading.errors import Refusal
from grading.gradebook.book import Book
from grading.gradebook.results import LessonResult, full_marks, results_in, total_points
from grading.gradebook.schema import MEMBERS, STANDINGS
from grading.term.adjustments import Adjustment, read_adjustments
from grading.term.people import People
from grading.term.receiving import lessons_in_play
from grading.term.uploads import Key, Upload, uploads_by_student
from grading.workspace import Workspace


@dataclass
class Term:
    """What the gradebook and the TA's files add up to.

    Attributes:
        lessons: those that count so far.
        optional: the lessons in which nothing has points.
        people: each person's name. A group is none, though it has results.
        holders: whose work each result is, which in a group is not the member's own.
        doubtful: the students who may be one person with another.
        questions: for a TA, each with the student whose grade it concerns.
    """

    rules: Rules
    lessons: list[str]
    people: dict[str, str]
    optional: set[str] = field(default_factory=set)
    results: dict[Key, LessonResult] = field(default_factory=dict)
    holders: dict[Key, str] = field(default_factory=dict)
    uploads: dict[Key, Upload] = field(default_factory=dict)
    excused: set[Key] = field(default_factory=set)
    doubtful: set[str] = field(default_factory=set)
    questions: list[tuple[str, str]] = field(default_factory=list)

    def share(self, student: str, lesson: str) -> float | None:
        """The student's part of the lesson's maximum: 0 without work, and None if unknown."""
        result = self.results.get((student, lesson)) or self.results.get((student, ""))
        if result is None:
            return 0
        points = total_points(result)
        return (
            None if points is None or result.is_provisional else points / (full_marks(result) or 1)
        )

    def total(self, student: str) -> tuple[float | None, list[str]]:
        """The weighted mean of the shares in percent, and the lessons that were dropped from it."""
        weights = {x: self.rules.weights.get(x, 1) for x in self.lessons}
        lessons = [
            x
            for x in self.lessons
            if weights[x] and x not in self.optional and (student, x) not in self.excused
        ]
        shares = {x: share for x in lessons if (share := self.share(student, x)) is not None}
        if not lessons or len(shares) < len(lessons):
            return None, []
        lessons.sort(key=lambda lesson: (shares[lesson], -weights[lesson]))
        n_dropped = min(self.rules.drop_lowest, len(lessons) - 1)
        kept = lessons[n_dropped:]
        earned = sum(weights[x] * shares[x] for x in kept)
        return 100 * earned / sum(weights[x] for x in kept), lessons[:n_dropped]


def read_term(book: Book, workspace: Workspace, lessons: Mapping[str, Lesson]) -> Term:
    rules, people = read_rules(workspace.course), People(book)
    names, memberships = people.names, book.rows(MEMBERS)
    groups = {row.holder for row in memberships} - {row.member for row in memberships}
    persons = {student: name for student, name in sorted(names.items()) if student not in groups}
    term = Term(rules, lessons_in_play(book, list(lessons)), persons)
    term.optional = {x for x in rules.points if not any(lessons[x].points.values())}
    term.results = {(result.student, result.lesson): result for result in results_in(book)}
    term.holders = {key: key[0] for key in term.results}
    uploads = {u.id: u for own in uploads_by_student(book).values() for u in own}
    term.uploads = {
        (s.student, s.lesson): uploads[s.upload] for s in book.rows(STANDINGS) if s.upload
    }
    _share_out(term, memberships, names)

    adjustments = defaultdict(list)
    for each in read_adjustments(workspace.adjustments, lessons, rules):
        try:
            adjustments[people.find(each.student), each.lesson].append(each)
        except Refusal as refusal:
            term.questions.append(("", f"adjustments.csv, row {each.row}, is left out: {refusal}"))
    term.excused = {key for key, own in adjustments.items() if any(a.excused for a in own)}
    for key, result in sorted(term.results.items()):
        # What a group was granted holds for each member.
        own = [a for k in dict.fromkeys([(term.holders[key], key[1]), key]) for a in adjustments[k]]
        if any(adjustment.excused for adjustment in own):
            term.excused.add(key)
        applied = tuple(_applied(term, key, result, own))
        term.results[key] = replace(result, adjustments=applied, excused=key in term.excused)
    for (student, lesson), own in adjustments.items():
        if (student, lesson) not in term.results and any(a.points for a in own):
            term.questions.append((student, f"has points in adjustments.csv, but no {lesson}"))
    for student, others in people.doubts():
        term.doubtful.update([student, *others])
        choices = " or ".join(others[:3])
        advice = (
            f"Say which: bandit-grade identify {student} {others[0]} (or {student} again, if not)"
        )
        term.questions.append((student, f"({names[student]}) may be {choices}. {advice}"))
    return term


def _share_out(term: Term, memberships: Sequence, names: Mapping[str, str]) -> None:
    """A member's own work comes first, then a group for that lesson, then one for the term."""
    regrouped = {(row.member, row.lesson) for row in memberships}
    for row in sorted(memberships, key=lambda row: not row.lesson):
        for lesson in [row.lesson] if row.lesson else term.lessons:
            held, key = (row.holder, lesson), (row.member, lesson)
            is_replaced = not row.lesson and not regrouped.isdisjoint([held, key])
            if is_replaced or key == held or not _counts(term, held, row.holder):
                continue
            if key not in term.results or term.results[key].status == "held":
                result, group = term.results[held], names[row.holder] or row.holder
                note = f"the work of the group, handed in as {group}"
                own = {"student": row.member, "name": names[row.member]}
                own |= {"notes": (*result.notes, note), "remarks": (*result.remarks, note)}
                term.results[key], term.holders[key] = replace(result, **own), row.holder
                term.uploads |= {key: term.uploads[held]} if held in term.uploads else {}
            elif term.holders[key] == row.member:
                why = f"has their own {lesson}, which counts in place of {row.holder}'s"
                term.questions.append((row.member, why))


def _counts(term: Term, key: Key, holder: str) -> bool:
    return term.holders.get(key) == holder and term.results[key].status != "held"


def _applied(
    term: Term, key: Key, result: LessonResult, adjustments: Sequence[Adjustment]
) -> Iterator[tuple[str, float]]:
    """Each adjustment in words for the student, with its points."""
    due, upload = term.rules.due.get(key[1]), term.uploads.get(key)
    handed_in = datetime.fromisoformat(upload.time) if upload and upload.time else None
    is_extended = False
    for each in adjustments:
        reason = f": {each.reason}" if each.reason else ""
        due, handed_in = each.due or due, each.handed_in or handed_in
        is_extended |= bool(each.due)
        if each.due:
            yield f"Extension to {each.due:%Y-%m-%d %H:%M}{reason}", 0
        if each.excused:
            yield f"Excused{reason}", 0
        if each.points:
            yield each.reason, each.points
    late = term.rules.late
    if not (late.per_day and upload):
        return
    if due and handed_in and (days := late.days(due, handed_in)):
        when = f"{handed_in.astimezone(due.tzinfo):%Y-%m-%d %H:%M}"
        cost = late.share(days) * full_marks(result)
        yield f"Handed in {when}, {days} day{'s' * (days > 1)} late", -cost
    elif upload.late and not (due and handed_in) and not is_extended:
        lacking = "its time as handed_in in adjustments.csv" if due else "a due date in course.toml"
        term.questions.append((key[0], f"was late with {key[1]}. For a penalty, give {lacking}"))
