"""Lesson 8's contextual bandit: a visitor arrives, is shown one ad, and clicks or does not.

>>> bandit = AdBandit([[0.4, 0.2, 0], [0.4, -0.2, 0]])
>>> bandit.chances(age=np.array(1.0), income=np.array(0.0))  # The oldest prefer the first ad.
array([0.6, 0.2])
>>> bandit.start(n_runs=5, rng=np.random.default_rng(0)).contexts.shape
(5, 3)
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bandit_utils.bandits import Machines
from bandit_utils.drawn_bandit import CoinArms
from bandit_utils.errors import BadArgument
from bandit_utils.guards.arguments import number_between, whole_number
from bandit_utils.guards.arrays import Floats, Ints
from bandit_utils.simulation import Result, simulate
from bandit_utils.solvers import SolverFactory

MOST_VISITS = 5_000_000


@dataclass(frozen=True)
class AdBandit:
    """A visitor with features x clicks on ad `a` with probability x · weights[a].

    Each visitor's age and income are drawn evenly from -1 to 1. With three weights for each ad,
    the features are (1, age, income). A fourth weight belongs to age². The solver sees the first
    `shown` features, by default all.
    """

    weights: Sequence[Sequence[float]] | Floats
    shown: int | None = None

    def __post_init__(self) -> None:
        table = np.array(self.weights, dtype=object)
        if table.ndim != 2 or len(table) == 0 or table.shape[1] not in (3, 4):
            raise BadArgument(
                "weights must have a row of 3 or 4 numbers for each ad, such as "
                f"[[0.4, 0.2, 0], [0.4, -0.2, 0]], but it is {self.weights!r:.60}."
            )
        rows = tuple(tuple(number_between("Each weight", w, -2, 2) for w in row) for row in table)
        shown = table.shape[1] if self.shown is None else self.shown
        object.__setattr__(self, "weights", rows)
        object.__setattr__(self, "shown", whole_number("shown", shown, 0, table.shape[1]))
        chances = self.chances(*np.meshgrid(np.linspace(-1, 1, 201), [-1, 1]))
        if chances.min() < -1e-9 or chances.max() > 1 + 1e-9:
            raise BadArgument(
                f"These weights give chances of a click from {chances.min():.3g} to "
                f"{chances.max():.3g}. They must be from 0 to 1 for every visitor."
            )

    @property
    def n_arms(self) -> int:
        return len(self.weights)

    def features(self, age: Floats, income: Floats) -> Floats:
        """All the features of these visitors, along a new last axis."""
        columns = [np.ones_like(age), age, income, age**2]
        return np.stack(columns[: len(self.weights[0])], axis=-1)

    def chances(self, age: Floats, income: Floats) -> Floats:
        """Each ad's chance of a click from these visitors, along a new last axis."""
        return self.features(age, income) @ np.transpose(self.weights)

    def visitors(self, n: int, rng: np.random.Generator) -> Floats:
        """The features of `n` random visitors, shape (n, n_features)."""
        return self.features(*rng.uniform(-1, 1, (2, n)))

    def blind(self) -> "AdBandit":
        """The same visitors and ads, for a solver that takes no contexts."""
        return replace(self, shown=0)

    def start(self, n_runs: int, rng: np.random.Generator) -> Machines:
        return (_SeenVisitors if self.shown else _Visitors)(self, n_runs, rng)


class _Visitors:
    """One visitor in each run. A gap is measured against the best ad for that visitor."""

    def __init__(self, bandit: AdBandit, n_runs: int, rng: np.random.Generator) -> None:
        self.bandit, self.rng = bandit, rng
        self.weights = np.array(bandit.weights)
        self.features = bandit.visitors(n_runs, rng)

    @property
    def means(self) -> Floats:
        return (self.weights @ self.features.T).T

    def pull(self, actions: Ints) -> tuple[Floats, Floats]:
        outcome = CoinArms(self.means, self.rng).pull(actions)
        self.features = self.bandit.visitors(len(actions), self.rng)
        return outcome


class _SeenVisitors(_Visitors):
    @property
    def contexts(self) -> Floats:
        return self.features[:, : self.bandit.shown]


AD_NAMES = ("Games", "Cruises", "Watches", "Sofas")
FOUR_ADS = AdBandit([[0.45, -0.35, -0.05], [0.4, 0.3, -0.1], [0.4, 0.0, 0.35], [0.25, 0.0, 0.0]])


@dataclass(frozen=True)
class Log:
    """Who saw which ad. Each array has shape (n_steps, n_runs)."""

    ages: Floats
    incomes: Floats
    ads: Ints

    def __getitem__(self, index: slice | tuple[slice, slice]) -> "Log":
        return Log(self.ages[index], self.incomes[index], self.ads[index])


def simulate_with_log(
    make_solver: SolverFactory, bandit: AdBandit, horizon: int = 1000, n_runs: int = 100
) -> tuple[Result, Log]:
    """What `simulate` returns, and a log of every visit."""
    if not isinstance(bandit, AdBandit) or (bandit.shown or 0) < 3:
        raise BadArgument("A log needs an AdBandit that shows both age and income.")
    whole_number("horizon", horizon, most=MOST_VISITS // whole_number("n_runs", n_runs))
    visits = []

    def note(actions: Ints, _rewards: Floats, contexts: Floats) -> None:
        visits.append((contexts[:, 1], contexts[:, 2], actions))

    result = simulate(make_solver, bandit, horizon, n_runs, progress=False, watch=note)
    return result, Log(*map(np.array, zip(*visits, strict=True)))
