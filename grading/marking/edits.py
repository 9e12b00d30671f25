"""An edit is a mark as the page sends it, with the version of the item that its marker saw."""

import json
from typing import Annotated, Any, Self

import msgspec

from grading.errors import Refusal
from grading.marking.items import Item
from grading.records.answer_sheet import Answer
from grading.records.facts import Mark, Marked

LONGEST_COMMENT = 20_000
_Name = Annotated[str, msgspec.Meta(max_length=300)]
_Text = Annotated[str, msgspec.Meta(max_length=LONGEST_COMMENT)]
_Score = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]


class _SentMark(msgspec.Struct):
    """A `Mark`, with the limits that hold for one which comes from outside."""

    scores: dict[str, _Score | None]
    comment: _Text
    points: tuple[tuple[_Text, bool], ...]


class Edit(msgspec.Struct, frozen=True):
    """`item`, `question`, `work` and `base` are the item's id, question, work and version.

    Attributes:
        replaces: the ids of the same marker's earlier edits of the item, in a pack.
    """

    id: _Name
    item: _Name
    question: _Name
    work: _Name
    base: _Name
    replaces: list[_Name]
    sent: _SentMark = msgspec.field(name="mark")

    @classmethod
    def parse(cls, data: Any) -> Self:
        # Half an emoji, which a browser allows, cannot be stored.
        text = json.dumps(data, ensure_ascii=False).encode(errors="replace")
        try:
            return msgspec.json.decode(text, type=cls)
        except msgspec.DecodeError as error:
            raise Refusal(f"A mark is not as the page writes it: {error!s:.200}.") from None

    @property
    def mark(self) -> Mark:
        return Mark(self.sent.scores, self.sent.comment, self.sent.points)


def as_fact(item: Item, id: str, mark: Mark) -> Marked:
    """The mark for the answer as it is now, in place of the marks that the item shows."""
    if mark.scores.keys() != set(item.part.cells):
        raise Refusal("The mark is for other tests than this answer has.")
    old = item.marking.mark
    for cell, score in mark.scores.items():
        maximum = item.sheet.points[cell]
        # nbgrader's own tools allow any score, and one from there may stay.
        if score not in (None, old.scores[cell]) and not 0 <= (score or 0) <= maximum:
            raise Refusal(f"The score must be from 0 to {maximum:g}.")
    overrules = isinstance(item.part, Answer) and set(mark.scores.values()) != {None}
    if overrules and not mark.comment.strip():
        raise Refusal("To overrule a test, give the reason as a comment.")
    return item.of.counting.marked(item.part, id, mark)
