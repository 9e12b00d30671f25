"""Derives a solver's checks from its solution: its decisions after histories, and its regret."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from bandit_utils import BernoulliBandit
from bandit_utils.checks import Layer
from bandit_utils.checks.layers.decisions import Decisions
from bandit_utils.checks.situations import Situation
from bandit_utils.checks.trials import Trial
from bandit_utils.errors import CourseError
from bandit_utils.guards.arrays import Floats, Ints
from grading.errors import Refusal
from grading.oracles.chance import FALSE_FAILURE, chance_limits, count_limits
from grading.oracles.decisions import most_telling
from grading.oracles.histories import random_histories
from grading.oracles.regret import record_band
from grading.oracles.solutions import Solution, Ties
from grading.oracles.variation import varied

_HORIZONS = ("horizon", "n_steps", "T")  # A parameter of this name limits a history's length.
_TRIAL_STEPS = 300


@dataclass(frozen=True)
class _Plan:
    """How hard to look.

    Attributes:
        sizes: the arms and the steps of each pool of histories.
        pool, keep: how many histories a pool has, and how many of them the check has.
        search, reference, copies: the runs of each history that choose among the pool, that
            measure the solution, and that test an answer.
    """

    sizes: Sequence[tuple[int, int]]
    pool: int
    keep: int
    search: int
    reference: int
    copies: int


_ARMS = 3, 3, 4, 2, 3, 2, 3, 4, 2, 3, 5, 3
_STEPS = 0, 1, 3, 4, 7, 10, 14, 25, 40, 70, 110, 200
_SIZES = [*zip(_ARMS, _STEPS, strict=True)]
_WITHOUT_CHANCE = _Plan(_SIZES, pool=1000, keep=14, search=1, reference=1, copies=1)
_FEW_SIZES = (3, 0), (3, 2), (2, 3), (2, 4), (2, 7), (3, 12), (2, 20), (3, 40)
_WITH_CHANCE = _Plan(_FEW_SIZES, pool=60, keep=4, search=120, reference=12000, copies=2000)


def derive_solver(
    rng: np.random.Generator,
    solution: Solution,
    forms: Sequence[str],
    mistakes: Sequence[tuple[str, str]],
) -> dict[str, Layer]:
    """`forms` and `mistakes` are sources. The first form is the solution's own."""
    try:
        return {
            "decisions": _decisions(rng, solution, forms, mistakes),
            "regret": _regret(rng, solution, forms),
        }
    except CourseError as error:
        raise Refusal(
            f"{solution.name} does not run as a solver: {error}\nIts constructor must take n_arms, "
            "n_runs and rng, and its check must give each other parameter that has no default. "
            "`update` must work without a `select` before it."
        ) from error


def _regret(rng: np.random.Generator, solution: Solution, forms: Sequence[str]) -> Layer:
    """The band covers ties that are broken at random, for the first arm and for the last."""
    parameters = _parameters(rng, solution, 0, vary=False)
    parameters |= {name: _TRIAL_STEPS for name in _HORIZONS if name in parameters}
    means = rng.permutation([0.25, 0.5, 0.75] + rng.uniform(-0.05, 0.05, 3)).round(2)
    trial = Trial(BernoulliBandit(means), _TRIAL_STEPS, 150, parameters, int(rng.integers(2**62)))
    solvers = [solution.made_from(x, Ties(first)) for x in forms for first in (None, 0, 1, 2)]
    return record_band(trial, solvers)


def _decisions(
    rng: np.random.Generator,
    solution: Solution,
    forms: Sequence[str],
    mistakes: Sequence[tuple[str, str]],
) -> Decisions:
    ties, seed = Ties(), int(rng.integers(2**62))
    sources = [*forms, *(source for _, source in mistakes)]
    known = [solution.made_from(source, ties) for source in sources]
    wrong = list(solution.wrong_versions(ties))
    shares = partial(_shares, seed=seed)

    plan = _WITHOUT_CHANCE
    pools = list(_pools(rng, solution, plan, partial(shares, known[0])))
    trials = (replace(_some(pool, np.arange(100)), copies=20) for pool in pools[:-2])
    if any((shares(known[0], trial) % 1).any() for trial in trials):
        plan = _WITH_CHANCE
        pools = list(_pools(rng, solution, plan, partial(shares, known[0])))
    risk = FALSE_FAILURE / sum(2 * plan.keep * pool.forms.shape[3] for pool in pools)

    def chances(solver: Any, pool: Situation) -> Floats:
        """Each arm's lowest and highest chance, whichever way the ties are broken."""
        found = []
        for ties.first in range(pool.forms.shape[3]):
            found.append(shares(solver, pool))
        ties.first = 0
        return np.array([np.min(found, axis=0), np.max(found, axis=0)])

    situations = []
    for pool in pools:
        seen = [_any_untried(chances(solver, pool), pool) for solver in known[: len(forms)]]
        for solver in [*known[len(forms) :], *wrong]:
            with suppress(CourseError):
                seen.append(np.array([shares(solver, pool)] * 2))
        pairs = dict.fromkeys(product(range(len(forms)), range(len(forms), len(seen))), 1)
        kept = most_telling(np.array(seen), pairs or {(0, 0): 1}, plan.keep)
        chosen = replace(_some(pool, kept), copies=plan.reference)
        limits = np.array([_limits(chances(x, chosen), chosen, plan.copies, risk) for x in known])
        right, named = limits[: len(forms)], limits[len(forms) :]
        situations.append(replace(chosen, copies=plan.copies, forms=right, mistakes=named))
    return Decisions(situations, [id for id, _ in mistakes], int(rng.integers(2**62)))


def _limits(chances: Floats, measured: Situation, copies: int, risk: float) -> Ints:
    """The fewest and the most of the copies that may choose each arm."""
    if copies == 1:
        return _any_untried(chances, measured).astype(np.int64)
    low, high = np.rint(chances * measured.copies).astype(np.int64)
    low, high = (chance_limits(x, measured.copies, risk)[i] for i, x in enumerate((low, high)))
    low, high = _any_untried(np.array([low, high]), measured)
    return np.array(count_limits(copies, low, high, risk))


def _any_untried(chances: Floats, pool: Situation) -> Floats:
    """Nothing tells two untried arms apart, so what one of them may get, the other may too."""
    untried = pool.books()[0] == 0
    untried &= untried.sum(axis=1, keepdims=True) > 1
    together = (chances[1] * untried).sum(axis=1, keepdims=True).clip(max=1)
    return np.array([np.where(untried, 0, chances[0]), np.where(untried, together, chances[1])])


def _shares(solver: Any, pool: Situation, seed: int) -> Floats:
    return pool.tally(solver, np.random.default_rng(seed)) / pool.copies


def _some(pool: Situation, kept: Ints) -> Situation:
    histories = {"actions": pool.actions[:, kept], "rewards": pool.rewards[:, kept]}
    return replace(pool, forms=pool.forms[:, :, kept], **histories)  # type: ignore[arg-type]


def _pools(
    rng: np.random.Generator, solution: Solution, plan: _Plan, shares: Callable[[Situation], Floats]
) -> Iterator[Situation]:
    """Shortest first. In most, the arms were first tried in turn, as many right answers do it."""
    payoffs = next((x["rewards"] for x in solution.examples if "rewards" in x), (0, 1))
    for i, (n_arms, length) in enumerate(plan.sizes):
        histories = random_histories(
            rng, n_arms, length, all_tried=False, payoffs=payoffs, size=plan.pool
        )
        parameters = _parameters(rng, solution, i // 3, vary=i % 3 != 1)
        for name in (name for name in _HORIZONS if name in parameters):
            parameters[name] = round((length + 1) * rng.uniform(1, (1.3, 4, 20, 1.3)[i % 4]))
        empty = np.zeros((0, 2, plan.pool, n_arms), dtype=np.int64)
        actions, rewards = histories.actions, histories.rewards
        pool = Situation(parameters, actions, rewards, plan.search, empty, empty)
        untried = histories.counts == 0
        if n_arms < length < 20 and (shares(pool) * ~untried)[untried.any(axis=1)].any():
            yield pool  # This solver may leave an arm untried, so it can meet such histories.
        in_turn = actions.copy()
        in_turn[:n_arms] = np.arange(n_arms)[:length, None]
        yield replace(pool, actions=in_turn)


def _parameters(rng: np.random.Generator, solution: Solution, n: int, vary: bool) -> dict[str, Any]:
    """The `n`th example. With `vary`, it and the defaults get other values."""
    examples = solution.examples or [{}]
    given = {name: x for name, x in examples[n % len(examples)].items() if name != "rewards"}
    declared = inspect.signature(solution.variables[solution.name]).parameters.values()
    defaults = {x.name: x.default for x in declared if type(x.default) in (int, float)}
    if not vary:
        return {name: x for name, x in defaults.items() if name in _HORIZONS} | given
    # A factor of 1 would hide its own absence. Below 1, it is also a legal probability.
    values = {k: 0.6 if x == 1 and type(x) is float else x for k, x in (defaults | given).items()}
    counts = {name: x for name, x in values.items() if type(x) is int and x > 0}
    # A window or a number of pulls shows its effect only in a history that is longer than it.
    shorter = {
        k: round(np.exp(rng.uniform(np.log(min(x, 3)), np.log(x + 2)))) for k, x in counts.items()
    }
    return varied(rng, {k: x for k, x in values.items() if k not in counts}) | shorter
