"""Three ways to play a game of up to 100 rounds, from the plainest to the fastest.

Each returns how often each action was taken, and what it paid in all. Leaving counts once.

>>> from bandit_utils.roulette import all_on
>>> counts, payoffs = Table(Wheel(p_zero=1), 2, np.random.default_rng(0)).play(all_on([0, 7]))
>>> payoffs.sum(axis=1)
array([3600., -100.])
"""

import random
from collections.abc import Iterator, Sequence
from itertools import accumulate, count

import numpy as np
from numpy.typing import NDArray

from bandit_utils import speedups
from bandit_utils.errors import BadArgument
from bandit_utils.guards.arrays import Bools, Floats, Ints
from bandit_utils.roulette.wheel import (
    LEAVE,
    N_ACTIONS,
    N_POCKETS,
    PAYOFFS,
    PRIZES,
    ROUNDS,
    Wheel,
    payoff,
)

Game = tuple[Ints, Floats]
Rounds = NDArray[np.uint64]  # Sets of rounds. The last axis has two numbers, with a bit for each.
_TINY = np.finfo(float).tiny


def _as_bits(rounds: Bools) -> Rounds:
    """The last axis of `rounds` has an entry for each of the 100 rounds."""
    padded = np.zeros((*rounds.shape[:-1], 128), dtype=bool)
    padded[..., :ROUNDS] = rounds
    return np.packbits(padded, axis=-1).view(np.uint64)


_FIRST_ROUNDS = _as_bits(np.arange(ROUNDS) < np.arange(ROUNDS + 1)[:, None])  # 0, 1, ... of them.


def plain_game(
    probabilities: Sequence[float], pocket_chances: Sequence[float], rng: random.Random
) -> tuple[list[int], list[int]]:
    """One game of one run, round by round, just as the rules read."""
    counts, payoffs = [0] * N_ACTIONS, [0] * N_ACTIONS
    actions, pockets = list(accumulate(probabilities)), list(accumulate(pocket_chances))
    for _ in range(ROUNDS):
        [action] = rng.choices(range(N_ACTIONS), cum_weights=actions)
        counts[action] += 1
        if action == LEAVE:
            break
        [pocket] = rng.choices(range(N_POCKETS), cum_weights=pockets)
        payoffs[action] += payoff(action, pocket)
    return counts, payoffs


class Table:
    """Plays one game in each of `n_runs` runs at once. Results have shape (n_runs, 38)."""

    def __init__(self, wheel: Wheel, n_runs: int, rng: np.random.Generator) -> None:
        if np.shape(wheel.p_zero) not in ((), (n_runs,)):
            raise BadArgument(f"There are {np.size(wheel.p_zero)} wheels for {n_runs} runs.")
        self.wheel, self.n_runs = wheel, n_runs
        self.player_rng, self.wheel_rng = rng.spawn(2)
        self.win_chances = np.broadcast_to(wheel.win_chances, (n_runs, N_ACTIONS)).ravel()
        self.spans = np.tile(PRIZES + 1, n_runs)
        self.spins: Iterator[Rounds] = (self.game_spins() for _ in count())

    def play_rounds(self, actions: Ints) -> Game:
        """Spin the wheel for each round. `actions` has shape (n_runs, 100), and a run that has
        left has LEAVE from then on.

        The wheel is spun 100 times whatever the actions are, so one seed gives every player the
        same spins.
        """
        pockets = self.wheel.spin(self.n_runs, ROUNDS, self.wheel_rng)
        paid = PAYOFFS.take(actions * N_POCKETS + pockets).ravel()
        cells = (actions + N_ACTIONS * np.arange(self.n_runs)[:, None]).ravel()
        size = self.n_runs * N_ACTIONS
        counts = np.bincount(cells, minlength=size).reshape(-1, N_ACTIONS)
        counts[:, LEAVE] = counts[:, LEAVE] > 0
        return counts, np.bincount(cells, paid, size).astype(float).reshape(-1, N_ACTIONS)

    def play_common_spins(self, probabilities: Floats) -> Game:
        """Like `play`, but on spins that do not depend on the policy.

        Spins are independent, so the order of a game's bets does not matter. They are made in
        rising order: every policy's first bet on 0 meets the same spin, and so on.
        """
        made, stakes, n_bets = _draw_bets(probabilities, self.player_rng)
        runs, bets = np.divmod(made, N_ACTIONS)
        # Each bet has the `stakes` rounds up to `last`, in the game of its own run.
        last = stakes.cumsum() - (n_bets.cumsum() - n_bets)[runs]
        rounds = _FIRST_ROUNDS.take(last, axis=0) ^ _FIRST_ROUNDS.take(last - stakes, axis=0)
        hits = np.bitwise_count(next(self.spins).take(runs, axis=1) & rounds)
        zeros, odds = hits[:, :, 0] + hits[:, :, 1]
        wins = np.where(bets == 0, zeros, np.where(bets % 2, odds, stakes - zeros - odds))
        return self._game(made, stakes, n_bets, wins)

    def game_spins(self) -> Rounds:
        """Spin for one game. Return each run's rounds with a zero, and those with an odd pocket."""
        pockets = self.wheel.spin(self.n_runs, ROUNDS, self.wheel_rng).astype(np.uint8)
        return _as_bits(np.array([pockets == 0, pockets & 1 == 1]))

    def play(self, probabilities: Floats) -> Game:
        """Draw the whole game at once. A policy is fixed within a game, so the number of bets is
        geometric, their split multinomial, and the wins of each binomial."""
        made, stakes, n_bets = _draw_bets(probabilities, self.player_rng)
        wins = self.wheel_rng.binomial(stakes, self.win_chances[made])
        return self._game(made, stakes, n_bets, wins)

    def _game(self, made: Ints, stakes: Ints, n_bets: Ints, wins: Ints) -> Game:
        counts, payoffs = np.zeros(len(self.spans), np.int64), np.zeros(len(self.spans))
        counts[made], payoffs[made] = stakes, self.spans[made] * wins - stakes
        counts[LEAVE::N_ACTIONS] = n_bets < ROUNDS
        return counts.reshape(-1, N_ACTIONS), payoffs.reshape(-1, N_ACTIONS)


@speedups.by_single_actions(ROUNDS)
def _draw_bets(probabilities: Floats, rng: np.random.Generator) -> tuple[Ints, Ints, Ints]:
    """The bets that are made, how often each is made, and each run's number of bets.

    Most policies soon settle on one action, so the bets that are not made are not listed. A bet is
    given as its place in a table of shape (n_runs, 38) that is read row by row.
    """
    bets = probabilities.copy()
    bets[:, LEAVE] = 0
    stay = np.einsum("ra->r", bets)
    leave = probabilities[:, LEAVE] / (stay + probabilities[:, LEAVE])
    # geometric refuses a chance of 0, and multinomial a row of NaN.
    n_bets = np.minimum(rng.geometric(np.maximum(leave, _TINY)) - 1, ROUNDS)
    bets /= np.maximum(stay, _TINY)[:, None]
    counts = rng.multinomial(n_bets, bets)
    made = np.flatnonzero(counts > 0)
    return made, counts.take(made), n_bets
