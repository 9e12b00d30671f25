"""The figures of the projects: a comparison of methods, and a picture of each simulator."""

from collections.abc import Mapping

import numpy as np

from bandit_utils.plots.curves import curves, require_results
from bandit_utils.plots.style import caption, legend_beside, line_styles, new_axes
from bandit_utils.projects.changing_arms import SwitchingBandit
from bandit_utils.projects.regrets import Regrets
from bandit_utils.projects.tuning import SIDE, Landscape


def compare(results: Mapping[str, Regrets], title: str = "") -> None:
    """Each method's mean regret. The legend has its final value, with a 95% interval.

    If one result has the label "Baseline", the legend also has each method's difference from it.
    """
    require_results(results, Regrets, "play", "MySolver")
    found = list(results.values())
    [ax] = new_axes()
    baseline, series = results.get("Baseline"), {}
    for label, result in results.items():
        text = f"{label}: {result}"
        if baseline and label != "Baseline" and result.is_like(baseline):
            text += f"\nminus baseline: {result - baseline}"
        series[text] = result.steps, result.values
    curves(series, found[0].step_name, found[0].name, ax=ax)
    ax.set_ylim(bottom=min(0, *(result.values.mean(axis=1).min() for result in found)))
    if title:
        ax.figure.suptitle(title, fontsize=11)


def changing_means(horizon: int = 1500, seed: int = 0) -> None:
    """The true means of the arms in one run of project 1."""
    machines, means = SwitchingBandit().start(1, np.random.default_rng(seed)), []
    for _ in range(horizon):
        means.append(machines.means[0])
        machines.pull(np.array([0]))
    [ax] = new_axes()
    styles = line_styles(f"Arm {arm}" for arm in range(len(means[0])))
    for mean, (label, style) in zip(np.transpose(means), styles.items(), strict=True):
        ax.plot(mean, label=label, **style)
    ax.set(xlabel="Step", ylabel="True mean", ylim=(0, 1))
    caption(ax, "A single run")
    legend_beside(ax)


def landscapes(lengths: tuple[float, ...] = (0.2, 0.07), seed: int = 0) -> None:
    """The true scores in one run of project 3, for each length scale."""
    for ax, length in zip(new_axes(len(lengths)), lengths, strict=True):
        scores = Landscape(length).start(1, np.random.default_rng(seed)).means.reshape(SIDE, SIDE)
        grid = np.linspace(0, 1, SIDE)
        ax.figure.colorbar(ax.pcolormesh(grid, grid, scores.T), ax=ax, label="True score")
        best = grid[list(np.unravel_index(scores.argmax(), scores.shape))]
        ax.plot(*best, "k*", markersize=12)
        ax.set(xlabel="First parameter", ylabel="Second parameter")
        caption(ax, f"Length scale {length:g}. The star is the best setting.")
