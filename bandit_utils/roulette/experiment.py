"""The case study's experiment: many games in a row, replicated in many runs at once.

>>> from bandit_utils.roulette import Policy, all_on
>>> class LuckySeven(Policy):
...     def probabilities(self):
...         return all_on([7] * self.n_runs)
>>> replicate(LuckySeven, Wheel(p_zero=1), n_games=10, n_runs=3)
<3 runs of 10 games: -100.00 dollars a game, 0 found the cheat>
"""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from tqdm import trange

from bandit_utils.errors import BadArgument
from bandit_utils.guards.arguments import seeded, whole_number
from bandit_utils.guards.arrays import Bools, Floats, Ints
from bandit_utils.guards.own_work import own_work_only
from bandit_utils.roulette.guarded_policy import GuardedPolicy
from bandit_utils.roulette.policies import PolicyFactory
from bandit_utils.roulette.table import Game, Table
from bandit_utils.roulette.wheel import N_ACTIONS, ROUNDS, Wheel

MOST_RUNS = 20_000
MOST_GAMES_TIMES_RUNS = 100_000_000
_MOST_REMEMBERED = 300_000  # Games of all runs together. Their spins take 10 MB.


@dataclass(frozen=True, repr=False)
class Experiment:
    """What happened in each run. A run is one replication of the whole experiment.

    Attributes:
        profits: the dollars won in each game, shape (n_games, n_runs).
        counts: how often each action was taken, shape (n_runs, 38).
        first_counts, last_counts: the same for the first and the last tenth of the games.
        found_zero: whether most games of the last tenth had over 50 bets on 0, shape (n_runs,).
    """

    wheel: Wheel
    profits: NDArray[np.int16]
    counts: Ints
    first_counts: Ints
    last_counts: Ints
    found_zero: Bools

    @property
    def n_games(self) -> int:
        return len(self.profits)

    @property
    def mean_profits(self) -> Floats:
        """Each run's dollars a game, shape (n_runs,)."""
        return self.profits.mean(axis=0)

    @property
    def regret(self) -> Floats:
        """Each run's pseudo-regret against its wheel's best action, in dollars a game."""
        with own_work_only(False):
            values = self.wheel.values
        return ROUNDS * values.max(axis=-1) - (self.counts * values).sum(axis=1) / self.n_games

    def __repr__(self) -> str:
        return (
            f"<{len(self.counts):,} runs of {self.n_games:,} games: "
            f"{self.mean_profits.mean():.2f} dollars a game, "
            f"{self.found_zero.sum()} found the cheat>"
        )


def replicate(
    make_policy: PolicyFactory,
    wheel: Wheel,
    n_games: int = 10_000,
    n_runs: int = 20,
    seed: int = 0,
    *,
    common_spins: bool = False,
    progress: bool = True,
) -> Experiment:
    """Let a policy play `n_runs` independent runs of `n_games` games each.

    `make_policy` is a policy's class, or a `functools.partial` of one. The same seed gives the
    same result. With `common_spins` it also gives every policy the same spins, which makes
    comparisons sharper and the simulation slower.
    """
    if not isinstance(wheel, Wheel):
        raise BadArgument(
            "replicate takes a policy's class and then a wheel, "
            "as in replicate(GreedyPolicy, Wheel(0.033))."
        )
    n_runs = whole_number("n_runs", n_runs, most=MOST_RUNS)
    n_games = whole_number("n_games", n_games, most=MOST_GAMES_TIMES_RUNS // n_runs)
    rng = seeded(seed)
    table = Table(wheel, n_runs, rng)
    # Not spawned: a spawned generator remembers its parent's seed, and with it the spins.
    policy = GuardedPolicy(make_policy, n_runs, np.random.default_rng(rng.integers(2**62)))
    play = table.play_common_spins if common_spins else table.play
    if common_spins and n_games * n_runs <= _MOST_REMEMBERED:
        p_zeros = tuple(np.broadcast_to(wheel.p_zero, n_runs).tolist())
        table.spins = iter(_remembered_spins(p_zeros, n_games, int(seed)))

    def next_game() -> Game:
        game = play(policy.probabilities())
        policy.update(*game)
        return game

    return keep_books(next_game, table, n_games, progress)


@lru_cache(maxsize=2)
def _remembered_spins(p_zeros: tuple[float, ...], n_games: int, seed: int) -> list[np.ndarray]:
    """Spinning takes longer than playing, and the capstone plays on the same spins many times."""
    table = Table(Wheel(np.array(p_zeros)), len(p_zeros), seeded(seed))
    return [table.game_spins() for _ in range(n_games)]


def tenth(n_games: int) -> int:
    """How many games count as the first ones, or the last."""
    return math.ceil(n_games / 10)


def keep_books(
    next_game: Callable[[], Game], table: Table, n_games: int, progress: bool = True
) -> Experiment:
    """Call `next_game` for each game at `table`, and sum up what it returns."""
    profits = np.empty((n_games, table.n_runs), dtype=np.int16)
    total, first, last = np.zeros((3, table.n_runs, N_ACTIONS), dtype=np.int64)
    on_zero = np.zeros(table.n_runs)
    window = tenth(n_games)
    games = trange(
        n_games, desc="Playing", unit="game", delay=2, leave=False, file=sys.stdout,
        mininterval=0.5, disable=not progress,
    )  # fmt: skip
    # A policy may compute 0/0 for untried bets and then discard it. NaN that matters is caught.
    with np.errstate(divide="ignore", invalid="ignore"):
        for game in games:
            counts, payoffs = next_game()
            profits[game] = np.einsum("ra->r", payoffs)
            total += counts
            if game < window:
                first += counts
            if game >= n_games - window:
                last += counts
                on_zero += counts[:, 0] > ROUNDS / 2
    return Experiment(table.wheel, profits, total, first, last, on_zero > window / 2)
