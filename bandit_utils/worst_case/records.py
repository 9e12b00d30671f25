"""Lesson 12's experiments, and what the reference UCB1 and KL-UCB did in them."""

from pathlib import Path

import numpy as np

from bandit_utils.bandits import BernoulliBandit
from bandit_utils.errors import BadArgument
from bandit_utils.gaussian import GaussianBandit
from bandit_utils.intervals import Curve, read_curves

RECORD = Path(__file__).parents[1] / "data" / "worst_case.csv"

SIGMA = 0.5
HORIZONS = (100, 1000, 10_000, 100_000)
TWO_ARMS = GaussianBandit([0.75, 0.8], SIGMA)
SIXTEEN_ARMS = GaussianBandit(np.linspace(0.05, 0.8, 16), SIGMA)
BUDGETS = (500, 1000, 2000, 4000, 8000, 16_000)
CLICK_BANDITS = {
    "Means 0.01 and 0.05": BernoulliBandit([0.01, 0.05]),
    "Means 0.48 and 0.52": BernoulliBandit([0.48, 0.52]),
}
# The added rewards are over nine standard deviations from 0 and 1, so they count as bounded.
VARIANCE_BANDITS: dict[str, BernoulliBandit | GaussianBandit] = {
    **CLICK_BANDITS,
    "Means 0.48 and 0.52, σ = 0.05": GaussianBandit([0.48, 0.52], noise=0.05),
}
CLICK_HORIZON = 20_000


def recorded(experiment: str) -> dict[str, Curve]:
    """The curve of each solver in one experiment, by its label."""
    return read_curves(RECORD, experiment)


def regret_by_gap(horizon: int) -> Curve:
    """UCB1's regret against the gap, on two normal arms with standard deviation `SIGMA`."""
    if horizon not in HORIZONS:
        raise BadArgument(f"The recorded horizons are {HORIZONS}, and {horizon!r} is not one.")
    return recorded(f"Horizon {horizon:.0f}")["UCB1"]
