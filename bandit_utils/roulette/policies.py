"""The bookkeeping that every roulette policy needs, and the stubs of lesson 7.

>>> policy = Policy(n_runs=1, rng=np.random.default_rng(0))
>>> counts, payoffs = policy.table(0), policy.table(0)
>>> counts[0, 5], payoffs[0, 5] = 100, -4  # A game of 100 bets on 5 has lost 4 dollars.
>>> policy.update(counts, payoffs)
>>> policy.wins[:, 5], policy.estimates[:, 5]
(array([48.]), array([-0.04]))
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from bandit_utils.errors import BadArgument, Unfinished
from bandit_utils.guards.arguments import generator, number_between, whole_number
from bandit_utils.guards.arrays import Floats, Ints
from bandit_utils.guards.own_work import refuse_in_own_work
from bandit_utils.guards.score_recorder import EVEN_SCORE, record_score
from bandit_utils.roulette.wheel import LEAVE, N_ACTIONS, PRIZES


class Gambler(Protocol):
    """All that the table and the checks ask of a policy."""

    def probabilities(self) -> Floats:
        """The chance of each action in the next game, shape (n_runs, 38)."""

    def update(self, counts: Ints, payoffs: Floats) -> None:
        """Learn from one game in each run. Both arrays have shape (n_runs, 38)."""


# A policy's class, or a functools.partial of one: called with n_runs and rng.
PolicyFactory = Callable[..., Gambler]


def evenly_among_best(scores: ArrayLike) -> Floats:
    """Probabilities that the highest scores of each row share equally. Shape (n_runs, 38).

    Scores may be infinite, but not NaN.
    """
    refuse_in_own_work("evenly_among_best")
    scores = np.asarray(scores)
    if scores.ndim != 2 or scores.shape[1] != N_ACTIONS:
        raise BadArgument(
            "evenly_among_best needs a score for every action, leaving included: "
            f"shape (n_runs, 38). It got shape {scores.shape}."
        )
    record_score(EVEN_SCORE, scores)
    highest = scores.max(axis=1, keepdims=True)
    if np.isnan(highest).any():
        raise BadArgument(
            "A score is NaN (not a number), so there is no best action. NaN comes from 0/0, "
            "0 * inf, or the root of a negative number. Look at untried bets, and at leaving."
        )
    shares = (scores == highest).astype(float)
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


def all_on(actions: ArrayLike) -> Floats:
    """Probability 1 for one action in each run. From shape (n_runs,) to (n_runs, 38)."""
    actions = np.asarray(actions)
    if actions.ndim != 1 or actions.dtype.kind not in "iu":
        raise BadArgument(
            "all_on needs one action for each run: integers of shape (n_runs,). "
            f"It got {actions.dtype} of shape {actions.shape}."
        )
    if ((actions < 0) | (actions > LEAVE)).any():
        raise BadArgument("all_on got an action that does not exist. They are numbered 0 to 37.")
    return np.eye(N_ACTIONS).take(actions, axis=0)


class Policy:
    """Plays `n_runs` independent runs at once. Row `r` of each array belongs to run `r`.

    Every array has shape (n_runs, 38), with leaving in the last column.

    Attributes:
        t: how many games have been played, so 0 before the first.
        counts: N(a), the rounds in which each action was taken.
        totals: the sum of each action's payoffs.
        estimates: Q̂(a), each action's mean payoff in a round, 0 while untried.
        rng: the generator for the policy's own random draws.
    """

    def __init__(self, n_runs: int, rng: np.random.Generator) -> None:
        self.n_runs = whole_number("n_runs", n_runs)
        self.rng = generator(rng)
        self.t = 0
        self.counts = self.table(0)
        self.totals = self.table(0)
        self.estimates = self.table(0)

    def table(self, value: float) -> Floats:
        """A new array of shape (n_runs, 38), filled with `value`."""
        return np.full((self.n_runs, N_ACTIONS), value, dtype=float)

    @property
    def wins(self) -> Floats:
        """How many times each bet has won. Leaving neither wins nor loses."""
        wins = self.totals + self.counts  # A win gives back the stake and the prize.
        wins /= PRIZES + 1
        wins[:, LEAVE] = 0
        return wins

    @property
    def losses(self) -> Floats:
        """How many times each bet has lost."""
        losses = self.counts - self.wins
        losses[:, LEAVE] = 0
        return losses

    def probabilities(self) -> Floats:
        """The chance of each action in every round of the next game. Each row sums to 1."""
        raise Unfinished(
            "Not finished yet: your class has no probabilities method.",
            "Is `def probabilities(self):` spelt right, and indented inside the class?",
        )

    def update(self, counts: Ints, payoffs: Floats) -> None:
        """Learn from one game: how often each action was taken, and what it paid in all.

        The actions need not be the ones that `probabilities` proposed.
        """
        if not np.shape(counts) == np.shape(payoffs) == self.counts.shape:
            raise BadArgument(
                f"update needs counts and payoffs of shape {self.counts.shape}, "
                f"but got shapes {np.shape(counts)} and {np.shape(payoffs)}."
            )
        self.counts += counts
        self.totals += payoffs
        self.estimates = self.totals / np.maximum(self.counts, 1)
        self.t += 1


class ExploreFirstStub(Policy):
    """`probabilities` must play at random in the first `explore_games` games, then greedily."""

    def __init__(self, n_runs: int, rng: np.random.Generator, explore_games: int = 1000) -> None:
        super().__init__(n_runs, rng)
        self.explore_games = whole_number("explore_games", explore_games, least=0)


class DecayingEpsilonStub(Policy):
    """`probabilities` must mix random play, with weight ε = min(1, k / games), and greedy play."""

    def __init__(self, n_runs: int, rng: np.random.Generator, k: float = 500) -> None:
        super().__init__(n_runs, rng)
        self.k = number_between("k", k, low=1)


class OptimisticStub(Policy):
    """`probabilities` must be greedy, with `start` in place of an untried action's estimate."""

    def __init__(self, n_runs: int, rng: np.random.Generator, start: float = 100) -> None:
        super().__init__(n_runs, rng)
        self.start = number_between("start", start, low=0)


class HoeffdingStub(Policy):
    """`probabilities` must be greedy in Q̂(a) + U(a), with Hoeffding's bonus for the error `p`."""

    def __init__(self, n_runs: int, rng: np.random.Generator, p: float = 0.05) -> None:
        super().__init__(n_runs, rng)
        self.p = number_between("p", p, low=1e-300, high=1)
