"""Lesson 8's maps of the visitors: which ad is best for whom, and which was shown to whom."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from numpy.typing import ArrayLike

from bandit_utils.ads import AD_NAMES, AdBandit, Log
from bandit_utils.errors import BadArgument
from bandit_utils.guards.arrays import Floats, Ints
from bandit_utils.plots.style import (
    BLACK,
    BLUE,
    GREEN,
    ORANGE,
    PINK,
    RED,
    caption,
    legend_beside,
    new_axes,
)

AD_COLOURS = to_rgba_array([BLUE, ORANGE, GREEN, PINK])
AD_MARKERS = ("o", "s", "^", "X")
SQUARE = (-1.0, 1.0, -1.0, 1.0)
AGES, INCOMES = np.meshgrid(np.linspace(-1, 1, 201), np.linspace(-1, 1, 201))
CELLS = 16


def best_ads(bandit: AdBandit) -> None:
    """The best ad for each visitor."""
    (ax,) = new_axes()
    _borders(ax, bandit)
    best = bandit.chances(AGES, INCOMES).argmax(axis=-1)
    ax.imshow(AD_COLOURS[best], extent=SQUARE, origin="lower")
    for ad in np.unique(best):
        middle = AGES[best == ad].mean(), INCOMES[best == ad].mean()
        ax.text(*middle, AD_NAMES[ad], ha="center", bbox={"fc": "white", "ec": "none", "pad": 2})
    caption(ax, "The ad that each visitor is likeliest to click on")


def shown_ads(logs: Mapping[str, Log], bandit: AdBandit) -> None:
    """For each labelled log, a heat map of the ad that was shown most."""
    panels = new_axes(len(logs))
    for ax, (label, log) in zip(panels, logs.items(), strict=True):
        draw_heat_map(ax, log, bandit)
        caption(ax, f"{label}. Paler: the runs agree less.")
    ad_legend(panels[-1], bandit)


def draw_heat_map(ax: Axes, log: Log, bandit: AdBandit) -> None:
    """Each cell has the colour and the marker of its commonest ad. An even split is white."""
    _borders(ax, bandit)
    counts = visit_counts(log, bandit.n_arms)
    share, even = counts.max(axis=-1) / counts.sum(axis=-1).clip(1), 1 / max(bandit.n_arms, 2)
    image = AD_COLOURS[counts.argmax(axis=-1)]
    image[..., 3] = ((share - even) / (1 - even)).clip(0, 1)
    ax.imshow(image, extent=SQUARE, origin="lower", interpolation="nearest")
    centres = (2 * np.arange(CELLS) + 1) / CELLS - 1
    for ad, marker in enumerate(AD_MARKERS):
        rows, columns = np.nonzero((counts.argmax(axis=-1) == ad) & counts.any(axis=-1))
        ax.plot(centres[columns], centres[rows], marker, ms=5, color="white", mec=BLACK, mew=0.4)


def draw_visitors(ax: Axes, log: Log, bandit: AdBandit) -> None:
    """A mark for each visit, in the colour and the shape of its ad."""
    _borders(ax, bandit)
    for ad, marker in enumerate(AD_MARKERS):
        shown = log.ads == ad
        ax.plot(log.ages[shown], log.incomes[shown], marker, ms=5, mew=0, color=AD_COLOURS[ad])


def visit_counts(log: Log, n_arms: int) -> Ints:
    """The visits by cell of income, cell of age and ad, shape (CELLS, CELLS, n_arms)."""
    edges = np.linspace(-1, 1, CELLS + 1)
    visits = [values.ravel() for values in (log.incomes, log.ages, log.ads)]
    return np.histogramdd(visits, [edges, edges, np.arange(n_arms + 1)])[0].astype(np.int64)


def visitor_axes(ax: Axes) -> None:
    ticks = [-1, 0, 1]
    ax.set(xlabel="Age", ylabel="Income", xticks=ticks, yticks=ticks, xlim=(-1, 1), ylim=(-1, 1))
    ax.set_aspect("equal")
    ax.grid(False)


def ad_legend(ax: Axes, bandit: AdBandit) -> None:
    for ad, name in enumerate(AD_NAMES[: bandit.n_arms]):
        ax.plot([], [], AD_MARKERS[ad], ms=8, color=AD_COLOURS[ad], label=name)
    ax.plot([], [], color=BLACK, linewidth=1, label="True borders")
    legend_beside(ax)


def _borders(ax: Axes, bandit: AdBandit) -> None:
    """Lines where the best ad changes."""
    if bandit.n_arms > len(AD_NAMES):
        raise BadArgument(f"The maps have colours for {len(AD_NAMES)} ads, not {bandit.n_arms}.")
    chances = bandit.chances(AGES, INCOMES)
    for ad in range(bandit.n_arms):
        lead = chances[..., ad] - np.delete(chances, ad, axis=-1).max(axis=-1, initial=0)
        if lead.min() < 0 < lead.max():
            ax.contour(AGES, INCOMES, lead, [0], colors=BLACK, linewidths=1)
    visitor_axes(ax)


def plausible_lines(draws: ArrayLike, ages: Floats, clicks: Floats, truth: ArrayLike) -> None:
    """Lines of click chance against age. `truth` and each row of `draws` are (constant, slope)."""
    (ax,) = new_axes()
    ends = np.array([[1, -1], [1, 1]])
    lines = ax.plot(ends[:, 1], ends @ np.transpose(draws), color=RED, alpha=0.35, linewidth=1)
    lines[0].set_label("Drawn weights")
    ax.plot(ends[:, 1], ends @ np.asarray(truth), "--", color=BLACK, label="True weights")
    ax.plot(ages, clicks, "|", color=BLUE, markersize=9, label="Click (1) or none (0)")
    ax.set(xlabel="Age", ylabel="Chance of a click")
    caption(ax, f"{len(lines)} draws from the posterior after {len(ages)} visitors")
    legend_beside(ax)
