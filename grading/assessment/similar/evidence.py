"""Weighs what two hand-ins share by how rare it is in the class.

For each exercise we estimate a likelihood ratio: how much more probable the two answers' closeness
is if one is a copy than if both are honest. If a share p of the class is as close, it is 1 / p.
The ratios of all exercises are multiplied, and the strength of a match is the log2 of the product.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grading.assessment.similar.answers import Part
from grading.marking.similar import incidence
from grading.progress import Progress

Array = NDArray[np.floating]
Mask = NDArray[np.bool_]

# Two answers reach level 1, 2 or 3 if this share of the shorter one is also in the other. They
# reach level 4 if they are the same.
_SHARES = (0.35, 0.65, 0.9)
_COPIES_AT_LEVEL = (0.15, 0.15, 0.15, 0.55)  # A guess at how much copiers change.
_COPIED_SHARES = (0.2, 0.6, 0.95)  # A copier may take a few of the answers, many, or all.
# A match is listed if its strength exceeds the log2 of the number of comparisons by this much. The
# lesson leads everybody towards our own answers, so those need more.
_PAIR_MARGIN, _SOLUTIONS_MARGIN = 2.5, 5
_RING_SHARE = 0.75  # Hand-ins are in one ring if this share of their answers reach level 3.
_MOST_LENGTH_BITS = 60.0
# An honest student writes up to this many fragments of our own code quite often. Each further
# _HALVING_FRAGMENTS halve that chance. This guess matters only where the class cannot tell us.
_OBVIOUS_FRAGMENTS, _HALVING_FRAGMENTS = 8, 10


@dataclass(frozen=True)
class _Kind:
    """A class of 30 cannot show that something is rarer than 1 in 30, but its length can.

    Attributes:
        fewest: an answer with fewer fragments counts as empty.
        rare: a fragment has its full weight if at most one in so many hand-ins has it.
        free, bits: each rare shared fragment after the first `free` adds `bits` to the strength.
    """

    fewest: int
    rare: int
    free: int
    bits: float

    def length_ratio(self, shared: Array) -> Array:
        return np.exp2(np.clip((shared - self.free) * self.bits, 0, _MOST_LENGTH_BITS))


_CODE = _Kind(fewest=2, rare=1000, free=12, bits=0.15)
_PROSE = _Kind(fewest=8, rare=20, free=10, bits=1.5)


@dataclass(frozen=True)
class Rarity:
    """Of the `others` who answered this exercise, `as_close` are as close to the answer."""

    as_close: int
    others: int


@dataclass(frozen=True)
class Match:
    """Two hand-ins by their index. `second` is None for the course's own solutions."""

    first: int
    second: int | None
    strength: float
    parts: Mapping[str, Rarity]


def find_matches(parts: Sequence[Part]) -> list[Match]:
    """The strongest first. Two copies of the solutions are a pair only if they share more."""
    if not parts or not (n := len(parts[0].answers)):
        return []
    ours = [_WithSolution(part) for part in Progress(parts, "Reading the answers", unit="part")]
    copiers = _is_ring([x.level for x in ours], [x.answered for x in ours])
    strengths = _strength(x.ratio(copiers) for x in ours)
    is_listed = strengths >= np.log2(n) + _SOLUTIONS_MARGIN
    found = [
        Match(i, None, strengths[i], {x.id: x.rarity(i) for x in ours if x.level[i]})
        for i in np.flatnonzero(is_listed).tolist()
    ]
    explained = (is_listed & (x.level > 1) for x in ours)
    steps = zip(Progress(parts, "Comparing the answers", unit="part"), explained, strict=True)
    found += _pairs([_WithEachOther(*each) for each in steps], n)
    return sorted(found, key=lambda match: -match.strength)


def _pairs(compared: Sequence["_WithEachOther"], n: int) -> Iterator[Match]:
    rings = _is_ring([x.level for x in compared], [x.both for x in compared])
    # What more than half of the class writes is the usual answer, and not the mark of a ring.
    rings &= (rings.sum(axis=1) < max(3, n / 2))[:, None]
    strengths = _strength(x.ratio(rings) for x in compared)
    is_listed = strengths >= np.log2(max(1, n * (n - 1) / 2)) + _PAIR_MARGIN
    for i, j in np.argwhere(np.triu(is_listed, 1)).tolist():
        parts = {x.id: x.rarity(i, j) for x in compared if x.level[i, j]}
        yield Match(i, j, strengths[i, j], parts)


def _strength(ratios: Iterable[Array]) -> Array:
    """An answer that does not match has the ratio 0, and one that is empty has the ratio 1."""
    totals = [np.zeros(())] * len(_COPIED_SHARES)
    for ratio in ratios:
        pairs = zip(totals, _COPIED_SHARES, strict=True)
        totals = [total + np.log2(1 - share + share * ratio) for total, share in pairs]
    return np.logaddexp2.reduce(totals) - np.log2(len(totals))


def _is_ring(levels: Sequence[NDArray], answered: Sequence[Mask]) -> Mask:
    """Who is so close in nearly every exercise that they must not make a shared answer common."""
    same = np.sum([level >= 3 for level in levels], axis=0)
    return same >= np.maximum(2, _RING_SHARE * np.sum(answered, axis=0))


def _level(shared: Array, shorter: Array, same: Mask) -> NDArray[np.int8]:
    return np.sum([same, *(shared > x * shorter for x in _SHARES)], axis=0, dtype=np.int8)


class _WithSolution:
    """One exercise, compared with the course's answer. Each array has the shape (n,)."""

    def __init__(self, part: Part) -> None:
        self.id, self._kind = part.id, _PROSE if part.is_prose else _CODE
        solution = part.fragments_of(part.solution)
        self._shared = np.array([len(x & solution) for x in part.fragments], float)
        sizes = np.minimum([len(x) for x in part.fragments], len(solution))
        self.answered = sizes >= self._kind.fewest
        # Part of our code is no copy of it, but one point of a mark scheme is.
        whole = sizes if part.is_prose else np.full(len(sizes), len(solution))
        same = np.array([x == solution for x in part.fragments])
        self.level = _level(self._shared, whole, same) * self.answered

    def ratio(self, copiers: Mask) -> Array:
        """The guess from the answer's length counts as much as two more students."""
        unusual = np.maximum(0, self._shared - _OBVIOUS_FRAGMENTS)
        guess = np.exp2(-np.minimum(unusual / _HALVING_FRAGMENTS, _MOST_LENGTH_BITS))
        counted, ratio = self.answered & ~copiers, np.zeros(len(copiers))
        for level, weight in enumerate(_COPIES_AT_LEVEL, 1):
            close = self.level >= level
            others = (close & counted).sum() - (close & counted)
            chance = (others + 2 * guess) / (counted.sum() - counted + 2)
            ratio += weight / chance * close
        by_length = (self.level > 0) * self._kind.length_ratio(self._shared)
        return np.where(self.answered, np.maximum(ratio, by_length), 1)

    def rarity(self, i: int) -> Rarity:
        return Rarity(int((self.level >= self.level[i]).sum()) - 1, int(self.answered.sum()) - 1)


class _WithEachOther:
    """One exercise, compared between all hand-ins. The arrays have the shape (n, n)."""

    def __init__(self, part: Part, left_out: Mask) -> None:
        self.id, self._kind = part.id, _PROSE if part.is_prose else _CODE
        self._answered = ~left_out & [len(x) >= self._kind.fewest for x in part.fragments]
        self.both = np.outer(self._answered, self._answered) & ~np.eye(len(left_out), dtype=bool)
        # Equal answers are compared once.
        rows = {x: i for i, x in enumerate(dict.fromkeys(part.fragments))}
        row, has = np.array([rows[x] for x in part.fragments]), incidence(list(rows))
        holders = np.bincount(row, self._answered) @ has
        # A fragment weighs 1 if only the two have it, and nearly 0 if the whole class has it.
        most = self._answered.sum() + 2
        one_in = most / np.maximum(1, holders - 1)
        weights = np.minimum(1, np.log(one_in) / np.log(min(most, self._kind.rare)))
        shared = (has.multiply(weights) @ has.T).toarray().astype(np.float32)
        shorter = np.minimum.outer(shared.diagonal(), shared.diagonal())
        same = np.eye(len(rows), dtype=bool)
        self.level = _level(shared, shorter, same)[np.ix_(row, row)] * self.both
        self._by_length = self._kind.length_ratio(shared)[np.ix_(row, row)]

    def ratio(self, rings: Mask) -> Array:
        """The chance is estimated from each of the two answers, and the higher estimate counts."""
        counted, ratio = self.both & ~rings, np.zeros(rings.shape, np.float32)
        others = np.maximum(1, counted.sum(axis=1, dtype=np.float32)[:, None] + rings)
        for level, weight in enumerate(_COPIES_AT_LEVEL, 1):
            close = self.level >= level
            as_close = (close & counted).sum(axis=1, dtype=np.float32)[:, None] + rings
            chance = np.where(as_close > 1, as_close, self._lone_matches(close)) / others
            ratio += weight / np.maximum(chance, chance.T) * close
        return np.where(self.both, ratio * self._by_length, 1)

    def _lone_matches(self, close: Mask) -> np.float32:
        """How many matches to expect for an answer that nobody else in the class is close to.

        This is the Good-Turing estimate. If 28 of 30 answers are like no other, then a match is
        much less probable than if every unusual answer was written by two or three students.
        """
        none, one = np.bincount(close.sum(axis=1)[self._answered], minlength=2)[:2]
        return np.float32(min(1, max(2, one) / max(1, none)))

    def rarity(self, i: int, j: int) -> Rarity:
        as_close = (self.level[[i, j]] >= self.level[i, j]).sum(axis=1).max()
        return Rarity(int(as_close) - 1, int(self._answered.sum()) - 2)
