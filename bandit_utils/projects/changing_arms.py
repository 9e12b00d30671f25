"""Project 1: a Bernoulli bandit whose arms change at moments that the solver is not told.

>>> from bandit_utils.solvers.baselines import RandomSolver
>>> play(RandomSolver, horizon=50, n_runs=20).final.shape
(20,)
"""

from dataclasses import dataclass

import numpy as np

from bandit_utils.drawn_bandit import CoinArms
from bandit_utils.guards.arguments import number_between, whole_number
from bandit_utils.guards.arrays import Floats, Ints
from bandit_utils.projects.regrets import DATA, MOST_RUNS, Regrets
from bandit_utils.simulation import simulate
from bandit_utils.solvers import SolverFactory

RECORD = DATA / "changing_arms_baseline.npz"


@dataclass(frozen=True)
class SwitchingBandit:
    """After each pull, with probability `rate`, all the means are drawn anew from 0 to 1."""

    n_arms: int = 5
    rate: float = 0.004

    def __post_init__(self) -> None:
        object.__setattr__(self, "n_arms", whole_number("n_arms", self.n_arms, 2, most=1000))
        number_between("rate", self.rate, 0, 1)

    def start(self, n_runs: int, rng: np.random.Generator) -> "_Switching":
        """Each run has its own means, and its own moments of change."""
        return _Switching(rng.random((n_runs, self.n_arms)), self.rate, rng)


@dataclass
class _Switching:
    means: Floats
    rate: float
    rng: np.random.Generator

    def pull(self, actions: Ints) -> tuple[Floats, Floats]:
        outcome = CoinArms(self.means, self.rng).pull(actions)
        changes = self.rng.random((len(actions), 1)) < self.rate
        self.means = np.where(changes, self.rng.random(self.means.shape), self.means)
        return outcome


def play(
    make_solver: SolverFactory,
    *,
    rate: float = 0.004,
    n_arms: int = 5,
    horizon: int = 1500,
    n_runs: int = 50,
    seed: int = 0,
) -> Regrets:
    """The regret so far, where each pull is measured against the best arm of that moment."""
    n_runs = whole_number("n_runs", n_runs, 2, MOST_RUNS)
    result = simulate(make_solver, SwitchingBandit(n_arms, rate), horizon, n_runs, seed)
    return Regrets(result.steps, result.regret, "Step", "Regret")


def baseline() -> Regrets:
    """What `play` gave for Thompson sampling, which assumes that the arms never change."""
    return Regrets.load(RECORD)
