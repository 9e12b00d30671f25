"""Lesson 13's views of a learning rate, and of every solver's parameter."""

from collections.abc import Callable

import ipywidgets
import numpy as np
from matplotlib.axes import Axes

from bandit_utils.adversarial.study import STUDY_HORIZONS, recorded_study
from bandit_utils.adversarial.tables import steady, zigzag
from bandit_utils.guards.arrays import Floats
from bandit_utils.guards.returns import returning
from bandit_utils.plots.adversarial import draw_study
from bandit_utils.plots.style import COLOURS, RED, caption, legend_beside
from bandit_utils.widgets.live import Live, slider

LEARNING_RATES = [0.005, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28]
DIAL_STEPS = 1000
ALL_SOLVERS = "All the solvers"


def learning_rate_dial(
    weights: Callable[[Floats, float], Floats], regret: Callable[[Floats, Floats], Floats]
) -> Live:
    """`regret(table, weights(losses, eta))` on the steady table and on the zigzag."""
    tables = {
        "Steady": (steady, COLOURS["exponential weights"], "-"),
        "Zigzag": (zigzag, RED, "--"),
    }

    def draw(ax: Axes, eta: float) -> str:
        ends = []
        for label, (make, colour, dashes) in tables.items():
            table = make(DIAL_STEPS)
            curve = returning(regret)(table, returning(weights)(1 - table, eta))
            ax.plot(
                np.arange(1, DIAL_STEPS + 1), curve, dashes, color=colour, label=f"{label} table"
            )
            ends.append(f"{curve[-1]:.1f} on the {label.lower()} table")
        ax.set(xlabel="Step t", ylabel="Expected regret", ylim=(-5, 165))
        caption(ax, "Exponential weights with full feedback. The curves are exact.")
        legend_beside(ax)
        return f"With η = {eta:g}, the regret ends at {' and '.join(ends)}."

    return Live(draw, {"eta": slider("Learning rate η", LEARNING_RATES, 0.005)}, steady=True)


def course_study() -> Live:
    """Every solver's recorded regret against its parameter, at a horizon of your choice."""

    def draw(ax: Axes, horizon: int, picked: str) -> str:
        sweeps = recorded_study("bernoulli", horizon)
        ax.set(ylabel="Pseudo-regret", yscale="log", ylim=(5, 1000))
        ax.set_yticks([10, 30, 100, 300, 1000], ["10", "30", "100", "300", "1,000"])
        draw_study(ax, sweeps)
        for line in ax.lines:
            line.set_alpha(1 if picked in (ALL_SOLVERS, line.get_label()) else 0.2)
        ranked = sorted((sweep.mean.min(), label) for label, sweep in sweeps.items())
        least = (f"{label.partition(',')[0]} {regret:.0f}" for regret, label in ranked)
        return f"The least regret of each: {', '.join(least)}."

    labels = [ALL_SOLVERS, *recorded_study("bernoulli", STUDY_HORIZONS[0])]
    picked = ipywidgets.Dropdown(description="Pick out", options=labels)
    return Live(draw, {"horizon": slider("Horizon T", STUDY_HORIZONS, 1000), "picked": picked})
