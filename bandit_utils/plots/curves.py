"""Curves with error bands.

>>> from bandit_utils import BernoulliBandit, plots, simulate
>>> from bandit_utils.solvers.baselines import RandomSolver
>>> result = simulate(RandomSolver, BernoulliBandit([0.9, 0.5]), horizon=100)
>>> plots.regret({"Random": result}, band="runs")
"""

from collections.abc import Mapping
from itertools import cycle
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from bandit_utils.errors import BadArgument
from bandit_utils.intervals import Curve, Z, wilson_interval
from bandit_utils.plots.style import GREY, caption, legend_beside, line_styles, log_scale, new_axes
from bandit_utils.simulation import Result

Band = Literal["mean", "runs", "share"]
# For each label: x of shape (n,) and y of shape (n, n_runs), or a `Curve` that sums them up.
Series = Mapping[str, tuple[ArrayLike, ArrayLike] | Curve]
BANDS = {
    "mean": "95% confidence interval of the mean",
    "runs": "middle 80% of the runs",
    "share": "95% Wilson interval",
}
_LOG_AXES = {"linear": "", "logx": "x", "loglog": "xy"}


def regret(
    results: Result | Mapping[str, Result],
    *,
    band: Band = "mean",
    guides: Mapping[str, tuple[ArrayLike, ArrayLike]] | None = None,
    scale: str = "linear",
    ax: Axes | None = None,
) -> None:
    """Mean pseudo-regret against time. `results` maps a label to what `simulate` returned.

    The other arguments are those of `curves`.
    """
    series = {label: (r.steps, r.regret) for label, r in labelled(results).items()}
    curves(series, "Step t", "Pseudo-regret", band=band, guides=guides, scale=scale, ax=ax)


def curves(
    series: Series,
    xlabel: str,
    ylabel: str,
    *,
    band: Band = "mean",
    guides: Mapping[str, tuple[ArrayLike, ArrayLike]] | None = None,
    scale: str = "linear",
    ax: Axes | None = None,
) -> None:
    """Each label's mean over runs, from its x of shape (n,) and its y of shape (n, n_runs).

    `band` is "mean" for the uncertainty of the mean, "runs" for how single runs vary, or "share"
    for the uncertainty of a mean of 0s and 1s. `guides` are exact curves, such as bounds, drawn in
    grey. `scale` is "linear", "logx" or "loglog".
    """
    if band not in BANDS:
        raise BadArgument(f'band must be "mean", "runs" or "share", but it is {band!r}.')
    if scale not in _LOG_AXES:
        raise BadArgument(f'scale must be "linear", "logx" or "loglog", but it is {scale!r}.')
    ax = ax or new_axes()[0]
    runs = draw_bands(ax, series, band)
    draw_guides(ax, guides or {})
    ax.set(xlabel=xlabel, ylabel=ylabel)
    log_scale(ax, _LOG_AXES[scale])
    caption(ax, "A single run" if runs == "1" else f"Mean of {runs} runs. Band: {BANDS[band]}.")
    legend_beside(ax)


def draw_bands(ax: Axes, series: Series, band: Band = "mean", **style: Any) -> str:
    """Each label's mean curve and its band. Returns the numbers of runs, as in "100 or 1,000"."""
    sizes = set()
    for label, look in line_styles(series).items():
        given = series[label]
        curve = given if isinstance(given, Curve) else Curve.of(*given)
        if band == "mean":
            low, high = curve.mean - Z * curve.se, curve.mean + Z * curve.se
        elif band == "share":
            low, high = wilson_interval(curve.mean, curve.n_runs)
        elif isinstance(given, Curve):
            raise BadArgument('band="runs" needs the values of every run, which a Curve lacks.')
        else:
            low, high = np.quantile(np.asarray(given[1], dtype=float), [0.1, 0.9], axis=1)
        ax.fill_between(curve.x, low, high, color=look["color"], alpha=0.2, linewidth=0)
        ax.plot(curve.x, curve.mean, label=label, **look, **style)
        sizes.add(curve.n_runs)
    return " or ".join(f"{size:,}" for size in sorted(sizes))


def draw_guides(ax: Axes, guides: Mapping[str, tuple[ArrayLike, ArrayLike]]) -> None:
    """Exact curves, thin and grey with long dashes, from each label's x and y."""
    for (label, (x, y)), dashes in zip(guides.items(), cycle([(12, 4), (12, 3, 2, 3), (2, 6)])):
        ax.plot(x, y, color=GREY, linestyle=(0, dashes), linewidth=1, label=label)


def labelled(results: Result | Mapping[str, Result]) -> Mapping[str, Result]:
    """What a student passed as results, as a mapping from labels."""
    if isinstance(results, Result):
        return {"Your solver": results}
    require_results(results, Result, "simulate", "UCB1, bandit")
    return results


def require_results(results: object, kind: type, function: str, arguments: str) -> None:
    """Accept only a dictionary of `kind`. The message shows how `function` makes such a value."""
    values = list(results.values()) if isinstance(results, Mapping) else []
    if not values or not all(isinstance(value, kind) for value in values):
        raise BadArgument(
            f"Pass a dictionary of labels and what {function} returned, "
            f'as in {{"Mine": {function}({arguments})}}.'
        )
