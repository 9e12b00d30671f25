"""Lesson 8's widgets: where a linear model is unsure, and where a solver shows which ad."""

from collections.abc import Callable
from functools import cache

import ipywidgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm

from bandit_utils.ads import FOUR_ADS, AdBandit, Log, simulate_with_log
from bandit_utils.guards.arrays import Floats
from bandit_utils.guards.returns import returning
from bandit_utils.plots.ads import (
    AGES,
    INCOMES,
    SQUARE,
    ad_legend,
    draw_heat_map,
    draw_visitors,
    visitor_axes,
)
from bandit_utils.plots.style import BLACK, caption, log_colour_bar
from bandit_utils.solvers import SolverFactory
from bandit_utils.widgets.live import Live, slider

# The lowest and the highest (age, income) of those who have seen the ad.
AUDIENCES = {"The young": ((-1, -1), (-0.7, 1)), "Everyone": ((-1, -1), (1, 1))}
PERIODS = {
    "1 to 20": (0, 20),
    "21 to 100": (20, 100),
    "101 to 300": (100, 300),
    "301 to 1,000": (300, 1000),
}


def width_map(prediction_widths: Callable[[Floats, Floats], Floats]) -> Live:
    """The width of one ad's prediction for every visitor, given who has seen the ad."""
    grid = FOUR_ADS.features(AGES[::4, ::4], INCOMES[::4, ::4])

    def draw(ax: Axes, n: int, audience: str) -> str:
        ages, incomes = np.random.default_rng(0).uniform(*AUDIENCES[audience], (n, 2)).T
        seen = FOUR_ADS.features(ages, incomes)
        inverse = np.linalg.inv(np.eye(3) + seen.T @ seen).astype(float)
        widths = np.reshape(
            returning(prediction_widths)(inverse, grid.reshape(-1, 3)), grid.shape[:2]
        )
        image = ax.imshow(widths, "YlOrBr", LogNorm(0.03, 2), extent=SQUARE, origin="lower")
        if len(ax.figure.axes) == 1:
            log_colour_bar(image, [ax], "Width", ticks=[0.03, 0.1, 0.3, 1])
        ax.plot(ages, incomes, ".", color=BLACK, markersize=3)
        visitor_axes(ax)
        caption(ax, "Dots: visitors who have seen the ad")
        youngest, *_, oldest = widths[len(widths) // 2]
        return (
            f"At a medium income, the width is {youngest:.2f} for the youngest visitor "
            f"and {oldest:.2f} for the oldest."
        )

    audience = ipywidgets.Dropdown(options=list(AUDIENCES), description="Shown to")
    return Live(draw, {"n": slider("Visitors", [0, 3, 10, 30, 100, 300], 30), "audience": audience})


def ad_replay(make_solver: SolverFactory, bandit: AdBandit) -> Live:
    """The ads that a solver shows in each period: in one run, and over a hundred."""

    @cache
    def log() -> Log:
        return simulate_with_log(make_solver, bandit, max(map(max, PERIODS.values())))[1]

    def draw(one: Axes, many: Axes, period: str) -> str:
        visits = log()[slice(*PERIODS[period])]
        draw_visitors(one, visits[:, :1], bandit)
        draw_heat_map(many, visits, bandit)
        caption(one, "One run: each visitor's ad")
        caption(many, "100 runs: the commonest ad. Paler: they agree less.")
        ad_legend(many, bandit)
        best = bandit.chances(visits.ages, visits.incomes).argmax(axis=-1)
        return f"Of visitors {period}, {np.mean(visits.ads == best):.0%} saw their best ad."

    return Live(draw, {"period": slider("Visitors", list(PERIODS), "21 to 100")}, panels=2)
