"""Lesson 12's figures, most of which set the student's results beside a recorded UCB1's."""

from collections.abc import Mapping

import numpy as np
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from bandit_utils.errors import BadArgument
from bandit_utils.guards.arrays import Floats
from bandit_utils.guards.returns import finite_numbers
from bandit_utils.intervals import Curve, Z
from bandit_utils.plots.curves import draw_bands, draw_guides
from bandit_utils.plots.style import caption, legend_beside, line_styles, log_scale, new_axes
from bandit_utils.simulation import Result
from bandit_utils.worst_case import records
from bandit_utils.worst_case.identification import Identification

BAND = "Band: 95% confidence interval."


def ucb1_by_gap(horizon: int, gaps: ArrayLike, guides: Mapping[str, ArrayLike]) -> None:
    """UCB1's regret against the gap, and in grey each guide's value at each of the `gaps`."""
    (ax,) = new_axes()
    runs = draw_bands(ax, {"UCB1": records.regret_by_gap(horizon)})
    draw_guides(ax, {label: (gaps, values_at(gaps, values)) for label, values in guides.items()})
    ax.set(xlabel="Gap Δ", ylabel=f"Regret after {horizon:,} steps")
    log_scale(ax, "xy")
    caption(ax, f"Mean of {runs} recorded runs at each gap. {BAND}")
    legend_beside(ax)


def peaks_by_horizon(computed: Mapping[str, ArrayLike]) -> None:
    """The peak of UCB1's regret over the gaps, and `computed` values, at each of `HORIZONS`."""
    (ax,) = new_axes()
    horizons = records.HORIZONS
    curves = [records.regret_by_gap(horizon) for horizon in horizons]
    peaks, errors = np.array([(c.mean.max(), c.se[c.mean.argmax()]) for c in curves]).T
    styles = line_styles(["UCB1", *computed])
    label = "UCB1, recorded"
    ax.errorbar(horizons, peaks, Z * errors, capsize=3, label=label, **styles["UCB1"])
    for label, values in computed.items():
        ax.plot(horizons, values_at(horizons, values), marker=".", label=label, **styles[label])
    ax.set(xlabel="Horizon T", ylabel="Regret at the worst gap")
    log_scale(ax, "xy")
    caption(ax, "Two arms. Bars: 95% confidence interval. The other curves are computed.")
    legend_beside(ax)


def floors_by_gap(gaps: ArrayLike, floors: Mapping[str, ArrayLike]) -> None:
    """Lower bounds on regret, each with a value at each of the `gaps`."""
    (ax,) = new_axes()
    for label, style in line_styles(floors).items():
        ax.plot(gaps, values_at(gaps, floors[label]), label=label, **style)
    ax.set(xlabel="Gap Δ", ylabel="Floor under the larger regret")
    ax.set_ylim(bottom=0)
    caption(ax, "Computed, not simulated. A floor below 0 says nothing, and is not shown.")
    legend_beside(ax)


def budget_race(results: Mapping[str, Mapping[int, Identification]]) -> None:
    """Errors and regret against the budget. Each result is what `spend_budgets` returned."""
    bandits = {end.bandit for by_budget in results.values() for end in by_budget.values()}
    if bandits not in ({records.TWO_ARMS}, {records.SIXTEEN_ARMS}):
        raise BadArgument("UCB1 is recorded on TWO_ARMS and on SIXTEEN_ARMS. Race on one of those.")
    n_arms = bandits.pop().n_arms
    wrong, regret = (records.recorded(f"{what} of {n_arms}") for what in ("Wrong", "Regret"))
    for label, by_budget in results.items():
        wrong[label] = Curve.of(list(by_budget), [end.wrong for end in by_budget.values()])
        regret[label] = Curve.of(list(by_budget), [end.regret for end in by_budget.values()])
    left, right = new_axes(2)
    draw_bands(left, wrong, "share")
    left.set_yscale("symlog", linthresh=0.01, linscale=0.6)
    left.set(xlabel="Budget T", ylabel="Runs that name a wrong arm", ylim=(0, 1))
    log_scale(left, "x")
    left.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    caption(left, f"{n_arms} arms. The scale is linear below 1%.")
    runs = draw_bands(right, regret)
    right.set(xlabel="Budget T", ylabel="Pseudo-regret")
    log_scale(right, "xy")
    caption(right, f"{runs} runs. {BAND}")
    legend_beside(right)


def click_race(results: Mapping[str, Result]) -> None:
    """Regret against time, in a panel for each of `VARIANCE_BANDITS`, by its name."""
    if not results:
        raise BadArgument("click_race needs a result for at least one of the VARIANCE_BANDITS.")
    panels = new_axes(len(results))
    for ax, (name, result) in zip(panels, results.items(), strict=True):
        own = Curve.of(result.steps, result.regret)
        runs = draw_bands(ax, records.recorded(name) | {"Bernstein": own})
        ax.set(xlabel="Step t", ylabel="Pseudo-regret")
        caption(ax, f"{name}.\n{runs} runs. Band: 95% interval.")
    for ax in panels[1:]:
        ax.sharey(panels[0])
    panels[0].autoscale()
    legend_beside(panels[-1])


def values_at(xs: ArrayLike, returned: object) -> Floats:
    """What a student's function gave for the points `xs`, as finite numbers of the same shape."""
    wanted = "one number for each point of this figure"
    return finite_numbers("Your function", returned, np.shape(xs), wanted=wanted)
