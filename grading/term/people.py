"""Who is behind each id and name. Where two readings are possible, both are kept for a TA.

Canvas's and ILIAS's ids last. Moodle gives everyone a new id in each assignment, and a group an id
that can equal a stranger's, so there an id counts only together with its name.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import count
from types import SimpleNamespace
from typing import Any

from grading.errors import Refusal
from grading.gradebook.book import Book
from grading.gradebook.schema import MEMBERS, OWNERS
from grading.intake.owners import Owner

UNKNOWN_SYSTEM = "unknown"  # Version 1 did not note which LMS an id came from.


def plain_name(name: str) -> str:
    """The same for "José Núñez" and "jose_nunez"."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", bare.casefold())))


def _any_order(name: str) -> str:
    """Enough to ask whether "Li Wei" is "Wei Li", and not to decide it."""
    return " ".join(sorted(plain_name(name).split()))


def plain_id(text: str) -> str:
    """A spreadsheet may have added or dropped the zeros around an id."""
    match = re.fullmatch(r"'?0*(\d+)(?:[.,]0{1,2})?", text)
    return match[1] if match else text


def key_of(owner: Owner) -> str:
    if owner.system == "Gradescope":  # Its ids are the university's, and can equal an LMS's.
        return f"Gradescope/{owner.email.casefold() or owner.student}"
    id = owner.student if owner.system in ("folder", UNKNOWN_SYSTEM) else plain_id(owner.student)
    return f"Moodle/{id}/{plain_name(owner.name)}" if owner.system == "Moodle" else id


class People:
    """The owners table, for the length of one transaction. `moved` notes whose work has moved."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._owners = {row.key: SimpleNamespace(**row._mapping) for row in book.rows(OWNERS)}
        self._plain = {key: plain_name(owner.name) for key, owner in self._owners.items()}
        self.moved: list[tuple[str, str]] = []

    @property
    def names(self) -> dict[str, str]:
        """Each student's name. A roster's comes later than a download's, and is fuller."""
        names: dict[str, str] = {}
        for owner in self._owners.values():
            names[owner.student] = owner.name or names.get(owner.student, "")
        return names

    def owner(self, key: str) -> Any:
        return self._owners[key]

    def owners_of(self, student: str) -> list[Any]:
        return [owner for owner in self._owners.values() if owner.student == student]

    def student_of(self, owner: Owner) -> str:
        return self._owners[key_of(owner)].student

    def enter(
        self, owners: Sequence[Owner], list_name: str, taken: Collection[str] = ()
    ) -> list[str]:
        """The student behind each owner of a download or a roster.

        Nobody is matched by name alone with one of the `taken` students.
        """
        distinct = {key_of(owner): owner for owner in owners}
        namesakes = Counter(plain_name(owner.name) for owner in distinct.values())
        taken = {*taken, *(self._owners[key].student for key in distinct if key in self._owners)}
        for key, owner in distinct.items():
            if key not in self._owners:
                is_unique = namesakes[plain_name(owner.name)] == 1
                student = self._by_id(owner, distinct) or (
                    is_unique and self._by_name(owner, taken)
                )
                self._add(key, owner, student or self._free_id(owner.student))
            self._learn(key, owner, list_name)
        for name in {plain_name(o.name) for o in distinct.values() if o.system == "Moodle"}:
            if namesakes[name] > 1:
                self._part_namesakes(name)
        return [self.student_of(owner) for owner in owners]

    def find(self, word: str) -> str:
        """The student whom a TA means by an id, a login, an address or a name."""
        if word in self.names:
            return word
        tests: list[Callable[[Any], bool]] = [
            lambda o: plain_id(word).casefold() in (x.casefold() for x in (o.id, o.login, o.email)),
            lambda o: self._plain[o.key] == plain_name(word),
            lambda o: _any_order(o.name) == _any_order(word),
        ]
        found = next(filter(None, map(self._students, tests)), []) if word.strip() else []
        if len(found) != 1:
            raise Refusal(f"{word!r} is {' or '.join(found) or 'nobody in this term'}.")
        return found[0]

    def identify(self, who: str, same_as: str) -> None:
        """A TA says that two are one person or, with one id twice, that it is nobody else."""
        owners, student = self.owners_of(self.find(who)), self.find(same_as)
        if who == same_as and (joined := [o for o in owners if student != o.id == plain_id(who)]):
            owners, student = joined, self._free_id(who)
        for owner in owners:
            self._move(owner.key, student)
            self._set(owner.key, settled=True)

    def leave(self, members: Collection[str], lesson: str) -> None:
        """They are in no group for that lesson, until they join one."""
        for member in members:
            self._book.delete(MEMBERS, member=member, lesson=lesson)

    def join(self, holder: str, members: Collection[str], lesson: str) -> None:
        """From now on these are the members who get the holder's grade."""
        self._book.delete(MEMBERS, holder=holder, lesson=lesson)
        for member in set(members):
            self._book.put(MEMBERS, holder=holder, lesson=lesson, member=member)

    def groups_named(self, cells: Collection[str]) -> list[str]:
        """Moodle names a group's work after the group, as one of a member's `cells` does."""
        names = set(map(plain_name, cells)) - {""}
        return self._students(lambda o: self._changes_id(o) and self._plain[o.key] in names)

    def doubts(self) -> Iterator[tuple[str, list[str]]]:
        """Each student who may be the same as earlier ones, with those."""
        lists = defaultdict(set)
        lasting = {o.student for o in self._owners.values() if o.system in ("Canvas", "ILIAS")}
        namesakes: dict[str, dict[str, bool]] = defaultdict(dict)
        for owner in self._owners.values():
            lists[owner.student].update(owner.lists)
            if name := _any_order(owner.name or owner.id * (owner.system == "folder")):
                namesakes[name].setdefault(owner.student, owner.settled)
        for students in namesakes.values():
            earlier: list[str] = []
            for student, is_settled in students.items():
                others = [x for x in earlier if lists[x].isdisjoint(lists[student])]
                others = [x for x in others if not {x, student} <= lasting]
                if others and not is_settled:
                    yield student, others
                earlier.append(student)

    def _part_namesakes(self, name: str) -> None:
        """Two people have this name, so ids that were joined by it alone are parted again."""
        parts: dict[str, dict[str, str]] = defaultdict(dict)
        named = [o for o in self._owners.values() if self._plain[o.key] == name]
        for owner in (o for o in named if o.system == "Moodle"):
            own = parts[owner.student]
            student = self._free_id(owner.id) if own and not owner.settled else owner.student
            self._move(owner.key, own.setdefault(owner.email.casefold() or owner.id, student))

    def _by_id(self, owner: Owner, beside: Collection[str]) -> str | None:
        id, name = plain_id(owner.student).casefold(), plain_name(owner.name)
        login, email = owner.login.casefold(), owner.email.casefold()

        def same_id(other: Any) -> bool:
            if other.id.casefold() != id:
                return False
            if owner.system != "Moodle":
                return owner.system == "folder" and other.key not in beside
            # Before Moodle 4.1, a member's folder had the group's name in front of their own.
            is_member = other.name.endswith(f"-{owner.name}")
            return is_member or self._plain[other.key] in ("", name)

        def same_login(other: Any) -> bool:
            # A TA may name a folder by a login. A number there is an id.
            if owner.system == "folder":
                return not id.isdigit() and id in (other.login.casefold(), other.email.casefold())
            is_named = other.system == "folder" and not other.id.isdigit()
            return is_named and other.id.casefold() in (login, email)

        def same_at_university(other: Any) -> bool:
            number, addresses = plain_id(owner.number).casefold(), {login, email} - {""}
            is_same = (number and number == plain_id(other.number).casefold()) or (
                addresses & {other.login.casefold(), other.email.casefold()}
            )
            return bool(is_same) and (owner.system == "Gradescope") != (
                other.system == "Gradescope"
            )

        found = next(
            filter(None, map(self._students, (same_at_university, same_id, same_login))), []
        )
        return found[0] if len(found) == 1 else None

    def _by_name(self, owner: Owner, taken: Collection[str]) -> str | None:
        name = plain_name(owner.name)
        found = self._students(lambda o: self._changes_id(o) and self._plain[o.key] == name)
        is_sure = owner.system == "Moodle" and name and len(found) == 1 and found[0] not in taken
        return found[0] if is_sure else None

    def _learn(self, key: str, owner: Owner, list_name: str) -> None:
        """A roster knows more than a download, and can join two students or part them."""
        known = self._owners[key]
        facts = {x: getattr(owner, x) for x in ("login", "email", "number") if getattr(owner, x)}
        if owner.name and (facts or not known.name):
            facts["name"] = owner.name
        if owner.system != "folder":
            facts["system"] = owner.system
        self._set(key, lists=sorted({*known.lists, list_name}), **facts)
        if email := owner.email.casefold():
            others = [o for o in self._owners.values() if o.email and o.key != key]
            if same := next((o for o in others if o.email.casefold() == email), None):
                self._move(key, same.student)
            elif any(o.student == known.student for o in others) and not known.settled:
                self._move(key, self._free_id(owner.student))
        for word in {owner.login.casefold(), email} - {""}:
            for other in self._owners.values():
                if other.system == "folder" and other.id.casefold() == word and not word.isdigit():
                    self._move(other.key, known.student)

    def _changes_id(self, owner: Any) -> bool:
        return owner.system in ("Moodle", UNKNOWN_SYSTEM)

    def _students(self, fits: Callable[[Any], bool]) -> list[str]:
        return list(dict.fromkeys(o.student for o in self._owners.values() if fits(o)))

    def _free_id(self, id: str) -> str:
        used = {owner.student for owner in self._owners.values()}
        return id if id not in used else next(x for n in count(2) if (x := f"{id}-{n}") not in used)

    def _add(self, key: str, owner: Owner, student: str) -> None:
        facts = {"system": owner.system, "id": plain_id(owner.student), "student": student}
        self._book.put(OWNERS, facts, key=key)
        self._owners[key] = SimpleNamespace(**self._book.rows(OWNERS, key=key)[0]._mapping)
        self._plain[key] = ""

    def _move(self, key: str, student: str) -> None:
        before = self._owners[key].student
        if before == student:
            return
        self._set(key, student=student)
        self.moved.append((before, student))
        if before not in self.names:
            for row in self._book.rows(MEMBERS):
                if before in (row.holder, row.member):
                    holder, member = (
                        student if x == before else x for x in (row.holder, row.member)
                    )
                    self._book.delete(MEMBERS, **row._mapping)
                    self._book.put(MEMBERS, holder=holder, lesson=row.lesson, member=member)

    def _set(self, key: str, **facts: Any) -> None:
        owner = self._owners[key]
        if changed := {name: x for name, x in facts.items() if getattr(owner, name) != x}:
            vars(owner).update(changed)
            self._plain[key] = plain_name(owner.name)
            self._book.put(OWNERS, changed, key=key)
