"""Made-up histories of play, and the two ways in which a rule can pick a best arm."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bandit_utils.checks.situations import Situation
from bandit_utils.guards.arrays import Bools, Floats, Ints

# Scores this close count as tied, so that no verdict hangs on rounding, even in single precision.
TIE = 1e-5


@dataclass(frozen=True)
class Histories:
    """Many histories of one length. `actions` and `rewards` have shape (t, n_histories).

    Like a `Solver`, it has `t`, `n_arms`, `counts`, `totals` and `estimates`, so one formula can
    serve both.
    """

    n_arms: int
    actions: Ints
    rewards: Floats

    @property
    def t(self) -> int:
        return len(self.actions)

    @cached_property
    def pulled(self) -> Bools:
        """Shape (t, n_histories, n_arms)."""
        return self.actions[:, :, None] == np.arange(self.n_arms)

    @cached_property
    def counts(self) -> Floats:
        return self.pulled.sum(axis=0, dtype=float)

    @cached_property
    def totals(self) -> Floats:
        return np.einsum("tha,th->ha", self.pulled, self.rewards)

    @cached_property
    def estimates(self) -> Floats:
        return self.totals / np.maximum(self.counts, 1)

    def situation(self, kept: Ints, **fields: Any) -> Situation:
        """The `kept` histories, ready to be put to a solver. `fields` complete the situation."""
        return Situation(actions=self.actions[:, kept], rewards=self.rewards[:, kept], **fields)


def random_histories(
    rng: np.random.Generator,
    n_arms: int,
    length: int,
    *,
    all_tried: bool = True,
    payoffs: Sequence[float] = (0, 1),
    size: int = 600,
) -> Histories:
    """Histories with uneven pulls and uneven means. Rewards are taken from `payoffs`."""
    shares = rng.dirichlet(np.ones(n_arms), size).cumsum(axis=1)[:, :-1]
    actions = (rng.random((length, size, 1)) > shares).sum(axis=2)
    if all_tried:
        actions[:n_arms] = np.arange(n_arms)[:, None]
        actions = rng.permuted(actions, axis=0)
    luck = rng.random((size, n_arms))[np.arange(size), actions]
    rewards = np.array(payoffs, dtype=float)[rng.binomial(len(payoffs) - 1, luck)]
    return Histories(n_arms, actions, rewards)


def any_best(scores: Floats) -> Bools:
    """The rule that picks a highest score, with ties broken in any way.

    As in `np.argmax`, NaN counts as the highest.
    """
    scores = np.where(np.isnan(scores), np.inf, scores)
    return scores >= scores.max(axis=1, keepdims=True) - TIE


def even_among_best(scores: Floats, histories: Histories) -> Floats:
    """The probabilities of the rule that picks a highest score, with ties broken evenly.

    Two ways of computing a mean may round differently, and then break a tie. So a tie counts only
    among arms that each paid one same reward every time, or nothing yet. Other rows with a tie
    are NaN, which accepts any choice.
    """
    best = any_best(scores)
    varied = (histories.pulled & (histories.rewards[:, :, None] != histories.estimates)).any(axis=0)
    spread = np.where(best, scores, np.inf).min(axis=1) != scores.max(axis=1)
    unsure = (best.sum(axis=1) > 1) & ((best & varied).any(axis=1) | spread)
    return np.where(unsure[:, None], np.nan, best / best.sum(axis=1, keepdims=True))
