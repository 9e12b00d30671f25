"""Finds histories that tell an algorithm from its mistakes, and records what each chooses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from typing import Any

import numpy as np

from bandit_utils.checks.layers.decisions import Decisions
from bandit_utils.guards.arrays import Bools, Floats, Ints
from grading.oracles.chance import FALSE_FAILURE, count_limits
from grading.oracles.histories import Histories

# A rule takes histories and the solver's keyword parameters, and returns an array of shape
# (n_histories, n_arms): either booleans (any of these arms may be chosen), or each arm's
# probability. A row of NaN accepts any choice.
Rule = Callable[..., Bools | Floats]


@dataclass(frozen=True)
class Setting:
    """A pool of histories, of which `keep` will be put to a solver made with `parameters`.

    A rule with chance in it needs several hundred `copies` of each. `slack` is the error that
    its probabilities may have, if they come from numerical integration.
    """

    histories: Histories
    parameters: dict[str, Any] = field(default_factory=dict)
    keep: int = 16
    copies: int = 1
    slack: float = 0


def record_decisions(
    rng: np.random.Generator,
    settings: Sequence[Setting],
    forms: Sequence[Rule],
    mistakes: Sequence[tuple[str, Rule]],
    near: Sequence[Rule] = (),
) -> Decisions:
    """`forms` are the accepted forms, the lesson's own first.

    A mistake is its id and a rule that makes it. Several may share an id, and
    the first that fits is named. `near` are rules that are only just wrong. They pull the choice
    of histories towards the decision boundaries, where unforeseen mistakes show.
    """
    ids = [id for id, _ in mistakes]
    rules = [*forms, *(rule for _, rule in mistakes), *near]
    named = range(len(forms), len(forms) + len(mistakes))
    # Catching a mistake matters more than telling it from another.
    weights = dict.fromkeys(product(range(len(forms)), range(len(forms), len(rules))), 10)
    for (a, first), (b, second) in combinations(zip(named, ids, strict=True), 2):
        if first != second:
            weights[a, b] = 1
    risk = FALSE_FAILURE / sum(s.keep * s.histories.n_arms for s in settings)

    situations = []
    for setting in sorted(settings, key=lambda s: s.histories.t):
        pool = setting.histories
        chances = np.array([chance_ranges(rule(pool, **setting.parameters)) for rule in rules])
        kept = most_telling(chances, weights, setting.keep)
        low, high = chances[:, :, kept].swapaxes(0, 1)
        limits = count_limits(setting.copies, low - setting.slack, high + setting.slack, risk)
        bounds = np.stack(limits, axis=1)
        situations.append(
            pool.situation(
                kept,
                parameters=setting.parameters,
                copies=setting.copies,
                forms=bounds[: len(forms)],
                mistakes=bounds[named],
            )
        )
    return Decisions(situations, ids, int(rng.integers(2**62)))


def chance_ranges(verdict: Bools | Floats) -> Floats:
    """Each arm's lowest and highest probability, shape (2, n_histories, n_arms)."""
    if verdict.dtype == bool:
        return np.array([verdict & (verdict.sum(axis=1, keepdims=True) == 1), verdict], dtype=float)
    return np.array([np.nan_to_num(verdict, nan=0), np.nan_to_num(verdict, nan=1)])


def most_telling(chances: Floats, weights: dict[tuple[int, int], int], keep: int) -> Ints:
    """`keep` histories, picked one by one, that set each weighted pair of rules far apart.

    Of histories that are equally good but for rounding, the first is picked. So every processor
    picks the same ones.
    """
    highs = chances[:, 1].swapaxes(1, 2).astype(float, order="C")
    # The share of choices on which two rules cannot agree.
    apart = np.array([1 - np.minimum(highs[a], highs[b]).sum(axis=0) for a, b in weights])
    apart = apart.clip(0) ** 2
    apart /= np.maximum(apart.max(axis=1, keepdims=True), 1e-3)
    need = np.array(list(weights.values()), dtype=float)
    kept: list[int] = []
    for _ in range(min(keep, apart.shape[1])):
        worth = need @ apart
        worth[kept] = -1
        kept.append(int(np.isclose(worth, worth.max(), rtol=1e-9, atol=1e-20).argmax()))
        need *= 1 - 0.9 * apart[:, kept[-1]]
    return np.array(kept)
