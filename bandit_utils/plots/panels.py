"""A summary of an experiment, in three panels.

>>> from bandit_utils import BernoulliBandit, simulate
>>> from bandit_utils.solvers.baselines import RandomSolver
>>> three_panels({"Random": simulate(RandomSolver, BernoulliBandit([0.9, 0.5]), horizon=100)})
"""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from bandit_utils.errors import BadArgument
from bandit_utils.guards.arrays import Floats
from bandit_utils.intervals import margin
from bandit_utils.plots.curves import draw_bands, labelled
from bandit_utils.plots.style import BLACK, HEIGHT, caption, legend_below, line_styles, new_axes
from bandit_utils.simulation import Result


def three_panels(results: Result | Mapping[str, Result]) -> None:
    """Regret, the final estimates against the true means, and each arm's share of the pulls.

    In the last two panels, each solver has its own group of marks, with its name below them.
    """
    results = labelled(results)
    if len({result.counts.shape[1] for result in results.values()}) > 1:
        raise BadArgument("three_panels compares results on one bandit, but these differ in arms.")
    is_comparison = len(results) > 1
    regret, estimates, shares = new_axes(3, height=4.3 if is_comparison else HEIGHT)
    draw_bands(regret, {label: (r.steps, r.regret) for label, r in results.items()})
    regret.set(xlabel="Step t", ylabel="Pseudo-regret")
    # Long labels, such as those of recorded results, would run off both sides of a single row.
    legend_below(regret, columns=6 if sum(map(len, results)) <= 60 else 3)

    truth = next(iter(results.values())).means.mean(axis=0)
    order = truth.argsort(kind="stable")
    # A row of x values for each solver. Its arms fill 0.8 of the room between two solvers.
    places = np.arange(len(results))[:, None] + np.linspace(-0.4, 0.4, 2 * len(order) + 1)[1::2]
    width = 0.7 / len(order)
    for x, (label, style) in zip(places, line_styles(results).items(), strict=True):
        result, colour = results[label], style["color"]
        _draw_estimates(estimates, x, result.estimates[:, order], colour)
        estimates.hlines(truth[order], x - 0.6 * width, x + 0.6 * width, color=BLACK, zorder=3)
        share = result.counts[:, order] / result.steps[-1]
        shares.bar(x, share.mean(axis=0), width, yerr=margin(share), color=colour, ecolor=BLACK)

    caption(regret, "Mean, with its 95% interval")
    caption(estimates, "Median and middle 80% of runs.\nBlack: the true mean.")
    caption(shares, "Mean, with its 95% interval")
    for ax, ylabel in (estimates, "Final estimate"), (shares, "Share of pulls"):
        if is_comparison:
            ax.set_xticks(range(len(results)), list(results), rotation=35, ha="right", size=9)
            ax.grid(False, axis="x")
            for group in range(0, len(results), 2):
                ax.axvspan(group - 0.5, group + 0.5, color="#F2F2F2", zorder=0)
            ax.set(xlabel="Each solver's arms, from worst to best", ylabel=ylabel)
            ax.margins(x=0)
        else:
            ax.set_xticks(places[0], list(map(str, order)))
            ax.set(xlabel="Arm, from worst to best", ylabel=ylabel)


def _draw_estimates(ax: Axes, x: Floats, estimates: Floats, colour: str) -> None:
    """`estimates` has shape (n_runs, n_arms). It is NaN where a run never tried the arm."""
    tried = ~np.isnan(estimates).all(axis=0)
    low, middle, high = np.nanquantile(estimates[:, tried], [0.1, 0.5, 0.9], axis=0)
    ax.vlines(x[tried], low, high, colour, linewidth=1)
    ax.plot(x[tried], middle, "o", color=colour, markersize=3)
