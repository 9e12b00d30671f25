"""Lesson 1's figure of the central limit theorem, and of the interval that rests on it."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from bandit_utils.errors import BadArgument
from bandit_utils.guards.arguments import whole_number
from bandit_utils.guards.arrays import Floats
from bandit_utils.intervals import margin
from bandit_utils.plots.style import BLACK, SKY, caption, legend_below, new_axes

EXPERIMENTS, BINS, MOST_RUNS = 10_000, 21, 1000


def means_of_runs(outcomes: ArrayLike, sizes: Sequence[int]) -> None:
    """For each size, how the mean of that many runs varies, beside the normal curve.

    `outcomes` holds the regrets of many runs, shape (n_runs,), and stands for all possible runs.
    Each experiment draws from it with replacement.
    """
    outcomes = np.asarray(outcomes, dtype=float)
    if outcomes.ndim != 1 or len(np.unique(outcomes)) < 2 or not np.isfinite(outcomes).all():
        raise BadArgument(
            "means_of_runs needs one finite regret for each run, shape (n_runs,), "
            "and they must not all be equal."
        )
    if np.ndim(sizes) != 1 or len(sizes) == 0:
        raise BadArgument("sizes must be a list of numbers of runs, such as [3, 10, 50].")
    sizes = [whole_number("each size", size, least=2, most=MOST_RUNS) for size in sizes]
    rng = np.random.default_rng(0)
    panels = new_axes(len(sizes))
    for ax, size in zip(panels, sizes, strict=True):
        _draw_means(ax, outcomes, rng.choice(outcomes, (size, EXPERIMENTS)))
    panels[0].set_ylabel("Probability density")
    legend_below(panels[0], columns=2)


def _draw_means(ax: Axes, outcomes: Floats, experiments: Floats) -> None:
    """`experiments` has a column for each experiment, and a row for each of its runs."""
    size, truth = len(experiments), outcomes.mean()
    means, reach = experiments.mean(axis=0), margin(experiments)
    # The end bins are centred on the extremes, where many means can pile up.
    centres, width = np.linspace(outcomes.min(), outcomes.max(), BINS, retstep=True)
    edges = [*(centres - width / 2), centres[-1] + width / 2]
    ax.hist(means, edges, density=True, color=SKY, label=f"{EXPERIMENTS:,} experiments")

    x, error = np.linspace(edges[0], edges[-1], 200), outcomes.std() / np.sqrt(size)
    normal = np.exp(-(((x - truth) / error) ** 2) / 2) / (error * np.sqrt(2 * np.pi))
    ax.plot(x, normal, color=BLACK, label="The normal curve of the central limit theorem")
    ax.set_xlabel(f"Mean regret of {size} runs")
    held = (means - reach <= truth) & (truth <= means + reach)
    caption(ax, f"{held.mean():.0%} of intervals contain the true mean")
