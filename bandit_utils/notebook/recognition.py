"""Which lesson a notebook is, whatever it is called and whatever an editor has done to it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from bandit_utils.notebook.cells import Cell

_DEFINITION = re.compile(r"^(?:class|def) +(\w+)", re.MULTILINE)
_LESSON = re.compile(r'^_LESSON = "(.+)"$', re.MULTILINE)
_RAW_ID = re.compile(rb'"(?:grade_)?id": *"([\w-]+)"')

_Sign = tuple[str, str]


class Recogniser:
    """Knows each lesson by the ids, checks and definitions that no other lesson has.

    A lesson that was copied shares those with its copy. Its first code cell still has its name.
    """

    def __init__(self, lessons: Mapping[str, Sequence[Cell]]) -> None:
        signs = {name: _signs(cells) for name, cells in lessons.items()}
        self._checks = {name: {x for kind, x in signs[name] if kind == "check"} for name in signs}
        seen = Counter(sign for found in signs.values() for sign in found)
        self._own = {name: {s for s in found if seen[s] == 1} for name, found in signs.items()}

    def by_content(self, cells: Sequence[Cell]) -> str | None:
        return self._vote(_signs(cells))

    def all_in(self, cells: Sequence[Cell]) -> list[str]:
        """A notebook also holds each other lesson of which it has most of the checks."""
        found = {call.exercise for cell in cells for call in cell.check_calls}
        unique = {n: {x for kind, x in own if kind == "check"} for n, own in self._own.items()}
        whole = {name for name, own in unique.items() if 2 * len(own & found) > len(own)}
        return sorted(whole | {name for name in [self.by_content(cells)] if name})

    def by_remains(self, data: bytes) -> str | None:
        """The lesson of a notebook that no longer parses."""
        return self._vote({("id", found.decode()) for found in _RAW_ID.findall(data)})

    def _vote(self, signs: set[_Sign]) -> str | None:
        checked = {x for kind, x in signs if kind == "check"}
        votes = {
            name: len((own & signs) | {("check", x) for x in checked & self._checks[name]})
            for name, own in self._own.items()
        }
        leaders = [name for name, count in votes.items() if 0 < count == max(votes.values())]
        # A notebook that was handed out before its lesson was copied fits both equally well.
        are_copies = leaders and checked.intersection(*(self._checks[x] for x in leaders))
        return leaders[0] if len(leaders) == 1 or are_copies else None


def lessons_stated(cells: Sequence[Cell]) -> set[str]:
    """The name that a notebook's first code cell gives its lesson, if it still has that cell."""
    return {found for cell in cells for found in _LESSON.findall(cell.source)}


def _signs(cells: Sequence[Cell]) -> set[_Sign]:
    signs = {("lesson", name) for name in lessons_stated(cells)}
    for cell in cells:
        signs |= {("id", found) for found in (cell.id, cell.grade_id) if found}
        signs |= {("check", call.exercise) for call in cell.check_calls}
        signs |= {("definition", found) for found in _DEFINITION.findall(cell.source)}
    return signs
