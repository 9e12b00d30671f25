"""The stub of lesson 4."""

import math

import numpy as np

from bandit_utils.guards.arguments import number_between
from bandit_utils.solvers.base import Solver


class UCB1Stub(Solver):
    """UCB1 without its `select`.

    `select` must try every arm once. After that it pulls the arm with the highest upper
    confidence bound, Q̂(a) + c √(ln t / N(a)). Ties may be broken in any way.
    """

    def __init__(
        self, n_arms: int, n_runs: int, rng: np.random.Generator, c: float = math.sqrt(2)
    ) -> None:
        super().__init__(n_arms, n_runs, rng)
        self.c = number_between("c", c, low=0)
