"""The unlucky runs, which a mean curve hides.

>>> from bandit_utils import BernoulliBandit, simulate
>>> from bandit_utils.solvers.baselines import RandomSolver
>>> tails({"Random": simulate(RandomSolver, BernoulliBandit([0.9, 0.5]), horizon=100)})
"""

from collections.abc import Mapping

import numpy as np

from bandit_utils.plots.curves import labelled
from bandit_utils.plots.style import caption, legend_beside, line_styles, log_scale, new_axes
from bandit_utils.simulation import Result


def tails(results: Result | Mapping[str, Result]) -> None:
    """For each level of final regret, the share of runs that reach it, on a logarithmic axis."""
    results = labelled(results)
    ax = new_axes()[0]
    for label, style in line_styles(results).items():
        ax.ecdf(results[label].final_regret, complementary=True, label=label, **style)
    most_runs = np.max([len(result.final_regret) for result in results.values()])
    ax.set(xlabel="Pseudo-regret at the end", ylabel="Share of runs with more regret")
    log_scale(ax, "y")
    ax.set_ylim(0.5 / most_runs, 1.3)
    caption(ax, "Each step down is one run, so the smallest shares are not precise.")
    legend_beside(ax)
