"""Made-up histories of roulette games, and what right and wrong policies do after them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc

from bandit_utils.checks.game_situations import PARTS, GameSituation, SampledSituation
from bandit_utils.checks.layers.decisions import Decisions
from bandit_utils.checks.layers.score_band import ScoreBand
from bandit_utils.checks.situations import Situation
from bandit_utils.checks.trials import GameTrial
from bandit_utils.guards.arrays import Bools, Floats, Ints
from bandit_utils.roulette import LEAVE, N_ACTIONS, PRIZES, Policy, Wheel
from bandit_utils.roulette.policies import PolicyFactory
from grading.oracles.decisions import Rule, Setting, record_decisions
from grading.oracles.histories import Histories
from grading.oracles.regret import record_band

# Here a `Rule` takes a `Policy` that has kept the books, and returns probabilities.
Mistakes = Sequence[tuple[str, Rule]]
N_GROUPS = 5
INTEGRATION_ERROR = 0.005  # Of `chances_of_highest`.


@dataclass(frozen=True)
class Games(Histories):
    """`actions` and `rewards` are each game's counts and payoffs, shape (t, n_histories, 38).

    Bets with the same number in `groups`, shape (n_histories, 38), have had the same luck.
    """

    groups: Ints

    @cached_property
    def books(self) -> Policy:
        return _books(self.actions, self.rewards)

    def situation(self, kept: Ints, **fields: Any) -> GameSituation:
        """A policy that draws needs several copies of a history. Payoffs are whole dollars."""
        kind = SampledSituation if fields["copies"] > 1 else GameSituation
        payoffs: Any = self.rewards[:, kept].astype(np.int64)
        return kind(actions=self.actions[:, kept], rewards=payoffs, **fields)


def random_games(
    rng: np.random.Generator,
    length: int,
    *,
    rounds: tuple[int, int] = (1, 30),
    untried: float = 0,
    luck: float = 1,
    size: int = 300,
) -> Games:
    """Histories that are short to tell: the bet on 0, three other bets or pairs, and the rest.

    Each group is untried with probability `untried`, and else has a number of bets in `rounds`.
    `luck` scales every chance of winning, so with less than 1 it is often best to leave.
    """
    groups = rng.permuted(np.tile([1, 2, 3, 3] + [4] * 32, (size, 1)), axis=1)
    groups = np.pad(groups, ((0, 0), (1, 1)))
    low, high = np.log(rounds)
    bets = np.exp(rng.uniform(low, high, (size, N_GROUPS))).round().astype(int)
    bets *= rng.random(bets.shape) >= untried
    counts = np.zeros((length, size, N_GROUPS), dtype=np.int64)
    if length:
        counts += np.moveaxis(rng.multinomial(bets, np.full(length, 1 / length)), 2, 0)
    chances = rng.uniform([0, 0.25, 0.25, 0.25, 0.05], [0.06, 0.65, 0.65, 0.65, 0.45], bets.shape)
    wins = rng.binomial(counts, luck * chances)
    counts, wins = (np.take_along_axis(x, groups[None], axis=2) for x in (counts, wins))
    payoffs = (PRIZES + 1) * wins - counts
    counts[:, :, LEAVE], payoffs[:, :, LEAVE] = rng.random((length, size)) < 0.4, 0
    return Games(N_ACTIONS, counts, payoffs, groups)


def shared(scores: Floats) -> Floats:
    """Equal shares for the highest scores of each row. As in `np.argmax`, NaN is the highest."""
    scores = np.nan_to_num(scores, nan=np.inf)
    ties = scores >= scores.max(axis=1)[:, None]
    return ties / ties.sum(axis=1)[:, None]


def chances_of_highest(
    alpha: Floats,
    beta: Floats,
    leave: float | None,
    scale: ArrayLike = 1,
    shift: float = 0,
    steps: Floats | None = None,
) -> Floats:
    """The chance that each action's `scale * Beta(alpha, beta) + shift` is the highest of its row.

    Leaving has the fixed score `leave`, unless that is None. `steps` is the grid of the integral,
    measured from that score, and must include 0.
    """
    if steps is None:
        # Finest around the score of leaving, where narrow distributions usually compete.
        steps = np.sinh(np.arange(-180, 280) * 0.03) * 0.02
    grid = (leave or 0.0) + np.sort([*steps, 1e-9])
    triples = np.stack(np.broadcast_arrays(alpha, beta, scale), axis=-1).reshape(-1, 3)
    distinct, which = np.unique(triples, axis=0, return_inverse=True)
    a, b, width = distinct.T[:, :, None]
    below = betainc(a, b, ((grid - shift) / width).clip(0, 1))[which.reshape(alpha.shape)]
    if leave is not None:
        below[:, LEAVE] = grid > leave
    below = below.clip(1e-100)
    others = below.prod(axis=1, keepdims=True) / below
    return (np.diff(below) * (others[..., 1:] + others[..., :-1]) / 2).sum(axis=2)


def record_probabilities(
    rng: np.random.Generator,
    settings: Sequence[Setting],
    forms: Sequence[Rule],
    mistakes: Mistakes,
    near: Sequence[Rule] = (),
) -> Decisions:
    """Like `record_decisions`, for a policy that draws nothing: its probabilities must match."""
    settings = [_without_close_calls(setting, forms) for setting in settings]
    picked = _pick(rng, settings, forms, mistakes, near)

    def exact(situation: Situation) -> Situation:
        books = _books(situation.actions, situation.rewards)

        def limits(rules: Sequence[Rule]) -> Ints:
            parts = PARTS * np.array([rule(books, **situation.parameters) for rule in rules])
            return np.stack([np.floor(parts), np.ceil(parts)], axis=1).astype(np.int64)

        wrong = limits([rule for _, rule in mistakes])
        return replace(situation, forms=limits(forms), mistakes=wrong)

    return replace(picked, situations=[exact(situation) for situation in picked.situations])


def record_draws(
    rng: np.random.Generator, pools: Sequence[Games], form: Rule, mistakes: Mistakes
) -> Decisions:
    """For a policy that draws one action for each game. Rules come from `chances_of_highest`."""
    settings = [Setting(pool, keep=4, copies=1000, slack=INTEGRATION_ERROR) for pool in pools]
    return _pick(rng, settings, [form], mistakes, ())


def record_play(
    rng: np.random.Generator, forms: Sequence[PolicyFactory], **parameters: Any
) -> ScoreBand:
    """A band for the regret of short experiments, on a wheel whose cheat is easier to find."""
    wheel = Wheel(round(rng.uniform(0.04, 0.06), 3))
    trial = GameTrial(wheel, 40, 120, parameters, int(rng.integers(2**52)))
    return record_band(trial, forms, reference_runs=600)  # type: ignore[arg-type]


def _books(counts: Ints, payoffs: Floats) -> Policy:
    books = Policy(counts.shape[1], np.random.default_rng(0))
    for game in zip(counts, payoffs, strict=True):
        books.update(*game)
    return books


def _pick(
    rng: np.random.Generator,
    settings: Sequence[Setting],
    forms: Sequence[Rule],
    mistakes: Mistakes,
    near: Sequence[Rule],
) -> Decisions:
    def on_games(rule: Rule) -> Callable[..., Bools | Floats]:
        return lambda games, **parameters: rule(games.books, **parameters)

    wrong = [(id, on_games(rule)) for id, rule in mistakes]
    return record_decisions(rng, settings, [*map(on_games, forms)], wrong, [*map(on_games, near)])


def _without_close_calls(setting: Setting, forms: Sequence[Rule]) -> Setting:
    """Drop the histories on which rounding could decide: those where nudging each group's mean
    by another tiny amount changes what an accepted form does."""
    pool = setting.histories
    assert isinstance(pool, Games)
    nudge = 1e-4 * (pool.groups + 1) * pool.actions * (PRIZES > 0)
    clear = np.ones(len(pool.groups), dtype=bool)
    for form in forms:
        up, down = (
            form(_books(pool.actions, pool.rewards + sign * nudge), **setting.parameters)
            for sign in (1, -1)
        )
        clear &= (up == down).all(axis=1)
    kept = Games(N_ACTIONS, pool.actions[:, clear], pool.rewards[:, clear], pool.groups[clear])
    return replace(setting, histories=kept)
