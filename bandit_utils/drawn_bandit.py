"""A bandit for which the flat prior is the truth.

>>> machines = DrawnBandit(n_arms=3).start(n_runs=10_000, rng=np.random.default_rng(0))
>>> machines.means.mean(axis=0).round(1)
array([0.5, 0.5, 0.5])
"""

from dataclasses import dataclass

import numpy as np

from bandit_utils.bandits import Machines
from bandit_utils.guards.arguments import whole_number
from bandit_utils.guards.arrays import Floats, Ints


@dataclass(frozen=True)
class DrawnBandit:
    """Bernoulli arms whose means are drawn uniformly from [0, 1], anew for each run.

    A solver's mean regret here is its Bayesian regret under the prior Beta(1, 1).
    """

    n_arms: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "n_arms", whole_number("n_arms", self.n_arms))

    def start(self, n_runs: int, rng: np.random.Generator) -> Machines:
        return CoinArms(rng.random((n_runs, self.n_arms)), rng)


class CoinArms:
    """Bernoulli bandits in play, where each run has its own `means`, shape (n_runs, n_arms)."""

    def __init__(self, means: Floats, rng: np.random.Generator) -> None:
        self.means, self.rng = means, rng
        self.best = means.max(axis=1)

    def pull(self, actions: Ints) -> tuple[Floats, Floats]:
        chances = self.means[np.arange(len(actions)), actions]
        return (self.rng.random(len(actions)) < chances).astype(float), self.best - chances
