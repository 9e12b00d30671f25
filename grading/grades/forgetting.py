"""The facts of a term without one person. Work that they did in a group passes to the group."""

import re
from dataclasses import replace

from grading.grades.results import GROUP
from grading.grades.term import Term
from grading.records import facts as kinds
from grading.records.facts import Alias, Fact, Facts, Upload

_GONE = "from a member who has left"


def without(term: Term, student: str) -> list[Fact]:
    person = term.people.everyone[student]
    keys = {alias.key for alias in person.aliases}
    heirs = {
        lesson: term.people.everyone[others[0]].aliases[0]
        for lesson in {upload.lesson for upload in term.facts.uploads.values()}
        if (others := [x for x in term.team(student, lesson) if x != student])
    }
    uploads = {
        upload.id: _passed_on(upload, keys, heirs.get(upload.lesson))
        for upload in term.facts.uploads.values()
        if upload.owner.key not in keys or upload.lesson in heirs
    }
    contents = {(upload.content, upload.lesson) for upload in uploads.values()}
    words = {x for alias in person.aliases for x in (alias.id, alias.name, alias.login) if x}
    mention = re.compile("|".join(rf"(?<![^\W_]){re.escape(x)}(?![^\W_])" for x in words), re.I)
    ids = ids_of(term, student)

    def kept(fact: Fact) -> Fact | None:
        match fact:
            case kinds.Upload():
                return uploads.get(fact.id)
            case kinds.Download() if left := [id for id in fact.uploads if id in uploads]:
                name = "download" if mention.search(fact.name) else fact.name
                return replace(fact, name=name, uploads=left)
            case kinds.Judged() if (fact.content, fact.lesson) in contents:
                return fact
            case kinds.Marked() if fact.upload in uploads:
                return fact
            case kinds.Export():
                rows = (
                    replace(x, people=[y for y in x.people if y.key not in keys])
                    for x in fact.entries
                )
                return replace(fact, entries=[row for row in rows if row.people])
            case kinds.Accepted() | kinds.Sent() if fact.key not in keys:
                return fact
            case kinds.Accepted() if fact.lesson in heirs:
                return replace(fact, key=heirs[fact.lesson].key)
            case kinds.Identified() | kinds.Grouped() if not keys.issuperset(fact.keys):
                return replace(fact, keys=[key for key in fact.keys if key not in keys])
            case kinds.Logged() if fact.student not in ids:
                cause = "the group's work" if mention.search(fact.cause) else fact.cause
                return replace(fact, cause=cause)
        return None

    facts = [each for fact in term.facts.all if (each := kept(fact))]
    # With one id free again, a namesake's id or a join by name could change. Each stays as it is.
    after = Term(Facts(facts), term.rules, term.plans).people.student
    before = term.people.student
    moved = sorted({before[key] for key, id in after.items() if before[key] != id})
    for seq, id in enumerate(moved, term.facts.all[-1].seq + 1):
        own = [alias.key for alias in term.people.everyone[id].aliases]
        facts.append(kinds.Identified(id, own, seq=seq))
    return facts


def ids_of(term: Term, student: str) -> set[str]:
    """Their id, and those that they had before two ids were joined."""
    own = {alias.id for alias in term.people.everyone[student].aliases}
    former = {x.student for x in term.facts.log} - term.people.everyone.keys()
    return {student, *(x for x in former if x in own or x.rpartition("-")[0] in own)}


def _passed_on(upload: Upload, keys: set[str], heir: Alias | None) -> Upload:
    teammates = [alias for alias in upload.teammates if alias.key not in keys]
    if heir and (upload.owner.key in keys or len(teammates) < len(upload.teammates)):
        owner = heir if upload.owner.key in keys else upload.owner
        problem = upload.problem and "the file could not be read"
        return replace(
            upload,
            owner=owner,
            origin=_GONE,
            problem=problem,
            notes=[],
            questions=[],
            lms_file="",
            teammates=teammates,
        )
    return upload


def rows_about(term: Term, student: str) -> dict[int, str]:
    """The rows of adjustments.csv that name them. A group's row gets another member's id."""
    found = {}
    for row in term.rows:
        if term.named_by(row) == [student]:
            others = [x for x in term.meant_by(row) if x != student]
            found[row.row] = f"{GROUP}{others[0]}" if others else ""
    return found
