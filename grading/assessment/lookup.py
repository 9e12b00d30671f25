"""Finds the student whom a TA has named, and never guesses."""

from collections.abc import Iterable

from grading.errors import Refusal
from grading.grades.results import GROUP
from grading.grades.term import Term
from grading.records.names import printable


def student_named(word: str, term: Term) -> str:
    """A person's id. The name of a group is refused with a list of its members."""
    found = term.people.candidates(word)
    if len(found) == 1 and found[0] in term.students:
        return found[0]
    if len(found) > 1:
        raise Refusal(f"{word!r} may be {_listed(found, term)}. Give one of these ids.")
    for id in found or term.people.candidates(word.removeprefix(GROUP)):
        teams = (team for lesson in term.plans if (team := term.team(id, lesson))[1:])
        if members := sorted({x for team in teams for x in team if x in term.students}):
            raise Refusal(f"{word!r} is a group. Name one member: {_listed(members, term)}.")
    raise Refusal(f"{word!r} is nobody in this term. term.csv lists everyone's id and name.")


def _listed(ids: Iterable[str], term: Term) -> str:
    return printable(" or ".join(person(id, term) for id in ids))


def person(id: str, term: Term) -> str:
    """Such as "1021 (Ada Lovelace)"."""
    name = term.people.everyone[id].name
    return f"{id} ({name})" if name else id
