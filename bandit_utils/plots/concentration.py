"""Lesson 3's figures: how far a sample mean strays, beside what Hoeffding's inequality allows."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from bandit_utils.errors import BadArgument
from bandit_utils.intervals import Curve
from bandit_utils.plots.curves import draw_bands
from bandit_utils.plots.style import (
    BLACK,
    GREY,
    RED,
    TEAL,
    caption,
    legend_beside,
    log_scale,
    new_axes,
)


def dice_sums(sums: ArrayLike, mark: int) -> None:
    """A histogram of the sums of many trials, with a line at the sum in question."""
    sums = np.asarray(sums)
    (ax,) = new_axes()
    ax.hist(sums, list(np.arange(sums.min() - 0.5, sums.max() + 1)), color=GREY, label="Simulated")
    ax.axvline(mark, color=RED, label=f"A sum of {mark}")
    ax.set(xlabel="Sum of the rolls", ylabel="Number of trials")
    caption(ax, f"{sums.size:,} trials. The largest sum is {sums.max()}.")
    legend_beside(ax)


def tails(
    x: ArrayLike, bound: ArrayLike, exact: ArrayLike, xlabel: str, ax: Axes | None = None
) -> None:
    """The chance of reaching each `x`, and a bound on it, on a logarithmic axis."""
    ax = ax or new_axes()[0]
    ax.semilogy(x, bound, color=TEAL, linestyle="--", label="Hoeffding's bound")
    ax.semilogy(x, exact, color=BLACK, label="Exact")
    ax.set(xlabel=xlabel, ylabel="Chance of this much or more")
    caption(ax, "Both curves are computed, not simulated.")
    legend_beside(ax)


def funnel(rewards: ArrayLike, mean: float, widths: ArrayLike) -> None:
    """Each run's estimate as it goes, inside or outside `mean` ± `widths`.

    `rewards` has shape (n_runs, n_pulls), and `widths` has shape (n_pulls,).
    """
    rewards, widths = np.asarray(rewards), np.asarray(widths)
    if rewards.ndim != 2 or widths.shape != rewards.shape[1:]:
        raise BadArgument(
            "funnel needs rewards of shape (n_runs, n_pulls) and widths of shape (n_pulls,), "
            f"but got shapes {rewards.shape} and {widths.shape}."
        )
    pulls = np.arange(1, len(widths) + 1)
    paths = rewards.cumsum(axis=1) / pulls
    low, high = mean - widths, mean + widths
    outside = (paths < low) | (paths > high)
    left = outside.any(axis=1)
    first = outside[left].argmax(axis=1)

    (ax,) = new_axes()
    ax.fill_between(pulls, low, high, color=TEAL, alpha=0.25, linewidth=0, label="True mean ± U")
    for these, colour, alpha, label in (
        (~left, GREY, 0.3, "Stays inside"),
        (left, RED, 1, "Leaves at some point"),
    ):
        ax.plot(pulls, paths[these].T, color=colour, alpha=alpha, linewidth=0.7)
        ax.plot([], [], color=colour, label=label)
    ax.plot(pulls[first], paths[left, first], "o", color=BLACK, markersize=4, label="First miss")
    ax.set(xlabel="Pulls N", ylabel="Estimate", ylim=(-0.03, 1.03))
    log_scale(ax, "x")
    caption(ax, f"{len(paths)} runs, of which {left.sum()} leave the funnel at some point.")
    legend_beside(ax)


def shares(
    pulls: ArrayLike,
    series: dict[str, ArrayLike],
    n_runs: int,
    ylabel: str,
    promise: float,
    ax: Axes | None = None,
) -> None:
    """Shares of `n_runs` runs against the number of pulls, with a line at the `promise`d share."""
    ax = ax or new_axes()[0]
    by_label = {}
    for label, values in series.items():
        share = np.asarray(values, dtype=float)
        error = np.sqrt(share * (1 - share) / n_runs)
        by_label[label] = Curve(np.asarray(pulls), share, error, n_runs)
    draw_bands(ax, by_label, "share")
    ax.axhline(promise, color=GREY, linestyle=(0, (12, 4)), linewidth=1, label=f"{promise:.0%}")
    ax.set(xlabel="Pulls N", ylabel=ylabel)
    log_scale(ax, "x")
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    caption(ax, f"{n_runs:,} runs. Band: 95% confidence interval of the share.")
    legend_beside(ax)
