"""Lesson 6's ranking of solvers, at a horizon of the student's choice."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from bandit_utils.intervals import margin
from bandit_utils.plots.curves import BANDS, labelled
from bandit_utils.plots.style import BLACK, caption, line_styles
from bandit_utils.simulation import Result
from bandit_utils.widgets.live import Live, slider

HORIZONS = (100, 200, 500, 1000, 2000, 3000, 5000, 7000, 10_000)


def standings(results: Mapping[str, Result]) -> Live:
    """Each solver's mean regret at one of the steps that all the results have kept."""
    results = labelled(results)
    colours = [style["color"] for style in line_styles(results).values()]
    kept = set.intersection(*(set(result.steps.tolist()) for result in results.values()))
    horizons = [t for t in HORIZONS if t in kept] or [max(kept)]

    def draw(ax: Axes, horizon: int) -> str:
        regrets = [result.regret[result.steps == horizon][0] for result in results.values()]
        means = np.array([regret.mean() for regret in regrets])
        places = -np.arange(len(results))
        ax.barh(places, means, 0.6, xerr=list(map(margin, regrets)), color=colours, ecolor=BLACK)
        ax.set_yticks(places, list(results))
        ax.set(xlabel="Pseudo-regret at the horizon")
        caption(ax, f"Mean of the runs. Line: {BANDS['mean']}.")
        ranking = (f"{list(results)[i]} ({means[i]:.0f})" for i in means.argsort())
        return f"Lowest regret first: {'; '.join(ranking)}."

    return Live(draw, {"horizon": slider("Horizon", horizons, horizons[len(horizons) // 2])})
