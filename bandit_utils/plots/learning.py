"""How well a solver plays at each moment, where regret shows the sum so far.

>>> from bandit_utils import BernoulliBandit, simulate
>>> from bandit_utils.solvers.baselines import RandomSolver
>>> learning_curves({"Random": simulate(RandomSolver, BernoulliBandit([0.9, 0.5]), horizon=100)})
"""

from collections.abc import Mapping

import numpy as np

from bandit_utils.plots.curves import draw_bands, labelled
from bandit_utils.plots.style import caption, legend_below, new_axes
from bandit_utils.simulation import Result

POINTS = 50


def learning_curves(results: Result | Mapping[str, Result]) -> None:
    """The reward of a step, and the share of pulls that go to a best arm, against time."""
    rewards, best_pulls = {}, {}
    for label, result in labelled(results).items():
        # Stretches of even length, so that the curve is equally noisy all along.
        ends = np.unique(result.steps.searchsorted(np.linspace(1, result.steps[-1], POINTS + 1)))
        steps = result.steps[ends]
        lengths = np.diff(steps, prepend=0)[:, None]
        rewards[label] = steps, np.diff(result.reward[ends], axis=0, prepend=0) / lengths
        pulls = np.diff(result.best_pulls[ends], axis=0, prepend=0)
        best_pulls[label] = steps, 100 * pulls / lengths
    reward, share = new_axes(2)
    reward.set(xlabel="Step t", ylabel="Reward per step")
    share.set(xlabel="Step t", ylabel="Pulls of the best arm (%)", ylim=(0, 100))
    for ax, series in (reward, rewards), (share, best_pulls):
        draw_bands(ax, series)
        caption(ax, "Mean over the runs, with its 95% interval")
    legend_below(reward, columns=4)
