"""Lesson 13's figures: regret on a table of rewards, and parameter studies."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from bandit_utils.adversarial.study import recorded_study
from bandit_utils.adversarial.tables import TableBandit
from bandit_utils.intervals import Curve
from bandit_utils.plots.curves import BANDS, curves, draw_bands, labelled
from bandit_utils.plots.style import BLACK, ORANGE, caption, legend_beside, new_axes
from bandit_utils.simulation import Result

_MARKERS = "os^vDPX<>"  # A study has more curves than there are dash patterns.


def table_and_regret(bandit: TableBandit, results: Result | Mapping[str, Result]) -> None:
    """What each arm pays, beside the regret against the arm with the highest total."""
    series = {label: (r.steps, r.regret) for label, r in labelled(results).items()}
    paid, regret = new_axes(2)
    steps = np.arange(1, bandit.horizon + 1)
    for arm, rewards in enumerate(bandit.table.T):
        colour, dashes = (BLACK, ORANGE)[arm % 2], ("-", "--", ":")[arm % 3]
        paid.plot(steps, rewards, color=colour, linestyle=dashes, label=f"Arm {arm}")
    paid.set(xlabel="Step t", ylabel="Reward")
    caption(paid, "The same in every run")
    legend_beside(paid)
    best = bandit.table.sum(axis=0).argmax()
    curves(series, "Step t", f"Regret against arm {best}", band="runs", ax=regret)


def testbed_study() -> None:
    """The mean reward of four solvers on the ten-armed testbed, against their parameters."""
    [ax] = new_axes()
    draw_study(ax, recorded_study("gaussian", 1000))
    ax.set(ylabel="Mean reward over 1,000 steps")


def draw_study(ax: Axes, sweeps: Mapping[str, Curve]) -> None:
    """Each solver's score against its parameter. One without a parameter is a level line."""
    values = np.concatenate([sweep.x for sweep in sweeps.values()])
    ticks = np.unique(values[~np.isnan(values)])
    levels = {
        label: Curve(ticks[[0, -1]], sweep.mean.repeat(2), sweep.se.repeat(2), sweep.n_runs)
        for label, sweep in sweeps.items()
        if np.isnan(sweep.x[0])
    }
    runs = draw_bands(ax, {**sweeps, **levels}, markersize=4)
    for line, shape in zip(ax.lines, cycle(_MARKERS)):
        line.set_marker("" if line.get_label() in levels else shape)
    ax.set(xscale="log", xlabel="The solver's parameter")
    shown = ticks[:: 1 + len(ticks) // 12]
    ax.set_xticks(shown, [f"{x:g}" if x >= 1 else f"1/{1 / x:g}" for x in shown])
    ax.minorticks_off()
    caption(ax, f"Recorded mean of {runs} runs. Band: {BANDS['mean']}.")
    legend_beside(ax)
