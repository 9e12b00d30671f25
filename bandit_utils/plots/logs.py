"""Lesson 14's figures: how estimates and their intervals vary, and the digits."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from bandit_utils.errors import BadArgument
from bandit_utils.guards.arrays import Bools, Floats, as_numeric
from bandit_utils.logs.digits import DigitBandit
from bandit_utils.plots.style import BLACK, BLUE, RED, caption, legend_beside, line_styles, new_axes

INTERVALS_SHOWN = 40
_BINS = 50


def histograms(
    samples: Mapping[str, ArrayLike],
    xlabel: str,
    marks: Mapping[str, ArrayLike],
    *,
    edges: ArrayLike | None = None,
) -> None:
    """A histogram of each label's numbers, of which every run gave one.

    `marks` are vertical lines, one or more for each label. `edges` are those of the bins.
    """
    (ax,) = new_axes()
    columns = {label: _one_each(label, values) for label, values in samples.items()}
    if edges is None:
        edges = np.histogram_bin_edges(np.concatenate(list(columns.values())), _BINS)
    for label, style in line_styles(columns).items():
        draw_histogram(ax, columns[label], np.asarray(edges), label=label, **style)
    for i, (label, places) in enumerate(marks.items()):
        draw_marks(ax, places, ("--", ":")[i % 2], label)
    ax.set(xlabel=xlabel, ylabel="Share of runs")
    caption(ax, f"Histograms of {max(map(len, columns.values())):,} runs each")
    legend_beside(ax)


def draw_histogram(ax: Axes, values: Floats, edges: Floats, color: str, **line: Any) -> None:
    """Values beyond the edges are counted in the outermost bins."""
    shares = np.histogram(values.clip(edges[0], edges[-1]), edges)[0] / len(values)
    ax.stairs(shares, edges, fill=True, color=color, alpha=0.2)
    ax.stairs(shares, edges, color=color, linewidth=1.5, **line)


def draw_marks(ax: Axes, places: ArrayLike, dashes: str, label: str = "") -> None:
    for i, place in enumerate(np.ravel(places)):
        ax.axvline(place, color=BLACK, linestyle=dashes, linewidth=1, label="" if i else label)


def strips(estimates: Mapping[str, ArrayLike], truth: float) -> None:
    """A row of dots for each label, with one dot for each log's estimate."""
    (ax,) = new_axes()
    rng = np.random.default_rng(0)
    rows = [_one_each(label, values) for label, values in estimates.items()]
    heights = [i + rng.uniform(-0.25, 0.25, len(values)) for i, values in enumerate(rows)]
    dots = np.concatenate(rows), np.concatenate(heights)
    ax.plot(*dots, ".", color=BLUE, alpha=0.4, markeredgewidth=0, label="One log")
    means = [values.mean() for values in rows]
    ax.plot(means, range(len(rows)), "D", color=RED, markeredgecolor="white", label="Their mean")
    draw_marks(ax, truth, "--", "True value")
    ax.set_yticks(range(len(rows)), list(estimates))
    ax.set(xlabel="Estimated value of the new policy", ylim=(len(rows) - 0.5, -0.5))
    caption(ax, f"{len(rows[0]):,} logs in each row. Heights within a row mean nothing.")
    legend_beside(ax)


def _one_each(label: str, values: ArrayLike) -> Floats:
    array = as_numeric(values)
    if array is None or array.ndim != 1 or not array.size or not np.isfinite(array).all():
        raise BadArgument(
            f"{label} needs one finite number for each run or log. "
            "If these come from an answer of yours, run its check."
        )
    return array.astype(float)


def holds(results: Floats, truth: float) -> Bools:
    """Whether each interval holds the truth. A row of `results` begins (estimate, margin)."""
    return np.abs(results[:, 0] - truth) <= results[:, 1]


def draw_intervals(ax: Axes, results: Floats, truth: float) -> None:
    """The first few intervals, one above the other. Those that miss are red, with a cross.

    An estimate beyond the right end of the axis is shown by an arrowhead there.
    """
    shown = results[:INTERVALS_SHOWN]
    logs, hit = np.arange(1, len(shown) + 1), holds(shown, truth)
    for chosen, colour, marker in (hit, BLUE, "."), (~hit, RED, "x"):
        values, margins = shown[chosen, :2].T
        ax.hlines(logs[chosen], values - margins, values + margins, colour, linewidth=1)
        ax.plot(values, logs[chosen], marker, color=colour, markersize=4)
    left, right = ax.get_xlim()
    beyond = logs[shown[:, 0] > right]
    edge = np.full(len(beyond), right - 0.02 * (right - left))
    ax.plot(edge, beyond, ">", color=BLACK, markersize=4)
    draw_marks(ax, truth, "--")


def show_digits(bandit: DigitBandit, n: int = 10) -> None:
    """Some of the pictures, each with its label and the two classifiers' guesses."""
    # With this seed, each classifier is right on ten pictures about as often as on all of them.
    chosen = np.random.default_rng(9).choice(len(bandit.labels), n, replace=False)
    for ax, i in zip(new_axes(n, height=1.7), chosen, strict=True):
        ax.imshow(bandit.pictures[i], cmap="gray_r")
        ax.set(xticks=[], yticks=[])
        ax.spines[:].set_visible(True)
        ax.set_title(f"Label {bandit.labels[i]}", fontsize=9)
        ax.set_xlabel(f"Old: {bandit.old_guesses[i]}\nNew: {bandit.new_guesses[i]}", fontsize=9)
