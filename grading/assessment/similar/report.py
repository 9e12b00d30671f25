"""similar.csv and similar.html."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, product

from grading.assessment.similar.answers import Part, Text
from grading.assessment.similar.evidence import Match
from grading.assessment.similar.fragments import placed_fragments
from grading.grades.term import Term
from grading.grades.work import Work
from grading.records.names import with_id
from grading.reports.pages.rendering import render
from grading.reports.tables import Row

SOLUTIONS = "solutions"
MOST_PARTNERS = 5  # A ring of 100 has 4,950 pairs, and no browser could show them all.
MOST_SHOWN = 20_000  # Characters of one answer.


@dataclass(frozen=True)
class Side:
    """One hand-in, or the solutions. `people` has the name for each id."""

    people: dict[str, str]
    notebook: str = ""

    def __str__(self) -> str:
        return " + ".join(with_id(name, id) for id, name in self.people.items())


@dataclass(frozen=True)
class Pair:
    lesson: str
    first: Side
    second: Side
    match: Match
    parts: Sequence[Part]
    may_be_one_person: bool

    @classmethod
    def of(cls, term: Term, works: Sequence[Work], parts: Sequence[Part], match: Match) -> "Pair":
        first, second = _side(term, works[match.first]), Side({SOLUTIONS: ""})
        if match.second is not None:
            second = _side(term, works[match.second])
        doubts = {x for id in first.people for pair in term.doubts.get(id, ()) for x in pair}
        is_doubted = not doubts.isdisjoint(second.people)
        return cls(works[match.first].lesson, first, second, match, parts, is_doubted)

    def answers(self, part: Part) -> tuple[Text, Text]:
        other = part.solution if self.match.second is None else part.answers[self.match.second]
        return part.answers[self.match.first], other


def csv_rows(pairs: Sequence[Pair]) -> Iterator[Row]:
    """Each member of a group has their own rows, so that a search for an id finds them."""
    yield ["student", "other", "lesson", "strength", "exercises", "name", "other_name"]
    for pair in pairs:
        facts = pair.lesson, round(pair.match.strength), " ".join(pair.match.parts)
        for one, other in product(pair.first.people, pair.second.people):
            yield [one, other, *facts, pair.first.people[one], pair.second.people[other]]


def page(pairs: Sequence[Pair], compared: dict[str, int]) -> str:
    """`compared` has the number of hand-ins for each lesson."""
    shown: dict[str, list[Pair]] = {lesson: [] for lesson in compared}
    partners: Counter[tuple[str, int]] = Counter()
    for pair in pairs:
        if pair.match.second is not None:
            keys = (pair.lesson, pair.match.first), (pair.lesson, pair.match.second)
            partners.update(keys)
            if min(partners[key] for key in keys) > MOST_PARTNERS:
                continue
        shown[pair.lesson].append(pair)
    return render(
        "similar.html",
        shown=shown,
        listed=Counter(pair.lesson for pair in pairs),
        compared=compared,
        highlighted=_highlighted,
        most_partners=MOST_PARTNERS,
        most_shown=MOST_SHOWN,
    )


def _side(term: Term, work: Work) -> Side:
    """A Moodle group has an id of its own, which is shown only if its members are unknown."""
    assert work.counting.upload
    members = [id for id in work.team if id in term.students] or work.team
    names = {id: term.people.everyone[id].name for id in members}
    return Side(names, f"uploads/{work.counting.upload.content}.ipynb")


def _highlighted(part: Part, answer: Text, other: Text) -> Iterator[tuple[str, bool]]:
    """The answer's text in pieces, each with whether the other answer has it too."""
    text, theirs = answer.text[:MOST_SHOWN], part.fragments_of(other)
    is_shared = bytearray(len(text))
    for fragment, start, end in placed_fragments(text, part.is_prose, part.given):
        if fragment in theirs:
            is_shared[start:end] = b"\1" * (end - start)
    start = 0
    for flag, run in groupby(is_shared):
        end = start + len(list(run))
        yield text[start:end], bool(flag)
        start = end
