"""Which mark stands for an answer. A mark belongs to the answer that its marker saw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from grading.records.answer_sheet import Answer, AnswerSheet, Written
from grading.records.facts import Mark, Marked, Scores, digest


@dataclass(frozen=True)
class Marking:
    """Where the marking of one answer stands, in today's points.

    Attributes:
        stale_cells: those whose score was given before the answer or its tests changed.
        earlier: the digest of the work that a stale score or comment was about.
        rivals: other marks for this answer, which wait for a person to choose.
        open_ids: the marks that a new one would replace.
    """

    mark: Mark
    extra_credit: Mapping[str, float] = field(default_factory=dict)
    stale_cells: Sequence[str] = ()
    earlier: str = ""
    rivals: Sequence[tuple[Marked, Mark]] = ()
    open_ids: Sequence[str] = ()

    @property
    def is_comment_stale(self) -> bool:
        return bool(self.earlier and self.mark.comment)

    @property
    def is_provisional(self) -> bool:
        return bool(self.stale_cells or self.rivals)


def marking_of(part: Answer | Written, sheet: AnswerSheet, marks: Sequence[Marked]) -> Marking:
    """`marks` are all that were ever given for this part of the team's uploads."""
    blank = Mark(dict.fromkeys(part.cells))
    if not marks:
        return Marking(blank)
    replaced = {id for each in marks for id in each.replaces}
    place = {each.id: index for index, each in enumerate(marks)}
    seen, left = digest(part.work), [each for each in marks if each.id not in replaced]
    # Until this very answer is marked, the marks of the answer that was marked last are shown.
    answers = [each.seen for each in left if each.seen]
    about = answers[-1] if answers and seen not in answers else seen
    # Of two markers, the first one's stands meanwhile, even after they have corrected it.
    given = sorted(
        (each for each in left if each.seen == about),
        key=lambda each: min(place[id] for id in (each.id, *each.replaces) if id in place),
    )
    own, strays = given if about == seen else [], [each for each in left if not each.seen]

    def today(fact: Marked) -> Mark:
        return replace(fact.mark, scores=_rescaled(fact.mark.scores, fact, part, sheet))

    standing = next(iter(given), None)
    mark = today(standing) if standing else blank
    rivals = [(x, today(x)) for x in [*given[1:], *strays] if not x.seen or today(x) != mark]
    open_ids = [each.id for each in [*own, *strays]]
    if not standing:
        return Marking(mark, rivals=rivals, open_ids=open_ids)
    extra = {cell: x for cell, x in standing.extra_credit.items() if cell in part.cells}
    was, now = _rescaled(standing.tested, standing, part, sheet), sheet.scores
    stale = [
        cell
        for cell, score in mark.scores.items()
        if (score is not None or cell in extra) and sheet.points[cell]
        if not own or _rounded(was[cell]) != _rounded(now[cell]) or not standing.maxima[cell]
    ]
    return Marking(mark, extra, stale, "" if own else standing.seen, rivals, open_ids)


def _rescaled(scores: Scores, fact: Marked, part: Answer | Written, sheet: AnswerSheet) -> Scores:
    """A mark keeps its share when the points change."""

    def scaled(cell: str) -> float | None:
        score, was, now = scores.get(cell), fact.maxima.get(cell), sheet.points[cell]
        return round(score * now / was, 4) if score and was and now and was != now else score

    return {cell: scaled(cell) for cell in part.cells}


def _rounded(score: float | None) -> float | None:
    return score and round(score, 2)


def scores_of(sheet: AnswerSheet, markings: Mapping[str, Marking]) -> dict[str, float | None]:
    """Each cell's score: a person's in place of the tests', and any extra credit on top."""
    scores = dict(sheet.scores)
    for marking in markings.values():
        for cell, given in marking.mark.scores.items():
            score = scores[cell] if given is None else given
            if sheet.points[cell] and score is not None:
                scores[cell] = score + marking.extra_credit.get(cell, 0)
    return scores
