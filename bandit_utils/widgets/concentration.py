"""Lesson 3's widgets, which draw the student's own bounds and intervals."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from scipy.special import bdtrc

from bandit_utils.guards.returns import returning
from bandit_utils.plots.concentration import shares, tails
from bandit_utils.plots.style import BLACK, RED, TEAL, caption, legend_beside
from bandit_utils.widgets.live import Live, slider

SHOWN, RUNS = 50, 2000
PRIZE, CHANCE = 50, 0.02


def coin_tails(hoeffding_bound: Callable[..., float]) -> Live:
    """Hoeffding's bound beside the exact chance that a coin's sample mean is too high."""

    def draw(ax: Axes, mean: float, n: int) -> str:
        extra = np.arange(n // 5 + 1)
        bound = [returning(hoeffding_bound)(n, k / n, 0, 1) for k in extra.tolist()]
        exact = bdtrc(round(n * mean) + extra - 1, n, mean)
        tails(extra / n, bound, exact, "Error u of the sample mean", ax)
        return f"At u = 0.2 the bound is {bound[-1]:.2g}, and the exact chance {exact[-1]:.2g}."

    controls = {
        "mean": slider("True mean", [0.02, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8], 0.5),
        "n": slider("Pulls N", [50, 100, 200, 400], 100),
    }
    return Live(draw, controls)


def many_intervals(half_width: Callable[..., float], coverage: Callable[..., float]) -> Live:
    """The confidence intervals of many runs on a fair coin."""

    def draw(ax: Axes, n: int, p: float) -> str:
        rewards = np.random.default_rng(n).integers(2, size=(RUNS, n)).astype(float)
        runs, estimates = np.arange(1, SHOWN + 1), rewards[:SHOWN].mean(axis=1)
        width = returning(half_width)(n, p, 0, 1)
        low, high = estimates - width, estimates + width
        missed = (low > 0.5) | (high < 0.5)
        for these, colour, thickness, label in (
            (~missed, TEAL, 1.5, "Covers"),
            (missed, RED, 3.5, "Misses"),
        ):
            ax.vlines(runs[these], low[these], high[these], colour, lw=thickness, label=label)
        ax.plot(runs, estimates, "o", color=BLACK, markersize=3, label="Estimate")
        ax.axhline(0.5, color=BLACK, linestyle="--", linewidth=1, label="True mean")
        ax.set(xlabel="Run", ylabel="Mean reward", ylim=(0, 1))
        caption(ax, f"The intervals of the first {SHOWN} runs.")
        legend_beside(ax)
        covered = returning(coverage)(rewards, 0.5, width)
        return (
            f"U = {width:.3f}. Of {RUNS:,} intervals, {covered:.1%} cover "
            f"the true mean. Hoeffding promises a chance of at least {1 - p:.0%}."
        )

    controls = {
        "n": slider("Pulls N", [25, 50, 100, 200, 400, 800, 1600], 100),
        "p": slider("Error probability p", [0.01, 0.05, 0.1, 0.2, 0.5], 0.5),
    }
    return Live(draw, controls)


def lottery_coverage(half_width: Callable[..., float], coverage: Callable[..., float]) -> Live:
    """Coverage on an arm with a rare large prize, when the range of its rewards is a guess."""
    pulls = [10, 20, 50, 100, 200, 500, 1000, 2000]

    def draw(ax: Axes, high: int) -> str:
        rewards = PRIZE * (np.random.default_rng(0).random((RUNS, pulls[-1])) < CHANCE)
        widths = [returning(half_width)(n, 0.05, 0, high) for n in pulls]
        covered = [
            returning(coverage)(rewards[:, :n].astype(float), PRIZE * CHANCE, width)
            for n, width in zip(pulls, widths, strict=True)
        ]
        shares(pulls, {"Hoeffding": covered}, RUNS, "Coverage", 0.95, ax)
        ax.set_ylim(-0.03, 1.03)
        return f"After {pulls[-1]:,} pulls, U = {widths[-1]:.3f} and coverage is {covered[-1]:.0%}."

    return Live(draw, {"high": slider("Assumed highest reward", [1, 2, 5, 10, 20, 50, 100, 200])})
