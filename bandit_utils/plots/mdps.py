"""Lesson 15's figures: the river, where agents go in it, and what is best to do there."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm

from bandit_utils.guards.arrays import Floats
from bandit_utils.mdps.lifetimes import Lifetimes
from bandit_utils.mdps.model import MDP, START
from bandit_utils.mdps.river import LEFT, RIGHT
from bandit_utils.plots.curves import BANDS, draw_bands, require_results
from bandit_utils.plots.style import (
    BLACK,
    GREY,
    INDIGO,
    RED,
    caption,
    legend_beside,
    log_colour_bar,
    new_axes,
)

_ROWS = {RIGHT: (1.5, "Swim right", INDIGO), LEFT: (0.0, "Swim left", RED)}
_RAREST = 1e-3


def show_river(river: MDP) -> None:
    """A row of states for each action, with an arrow for each move that it can make."""
    [ax] = new_axes()
    for action, (y, label, colour) in _ROWS.items():
        ax.text(-0.45, y, label, color=colour, ha="right", va="center")
        for state in range(river.n_states):
            ax.plot(state, y, "o", markersize=24, color=BLACK, markerfacecolor="white")
            ax.text(state, y, str(state), ha="center", va="center")
            if reward := river.rewards[state, action]:
                ax.text(state, y - 0.45, f"pays {reward:g}", ha="center", weight="bold")
            for target in np.flatnonzero(river.transitions[state, action]).tolist():
                _move(ax, state, target, y, river.transitions[state, action, target], colour)
    ax.set(xlim=(-1.3, river.n_states - 0.5), ylim=(-0.6, 2.4))
    ax.set_axis_off()
    caption(ax, f"Each arrow is a possible move, with its chance. Episodes start in state {START}.")


def _move(ax: Axes, state: int, target: int, y: float, chance: float, colour: str) -> None:
    """An arc to a neighbour, above the row if it goes right, or a loop back to the same state."""
    side = target - state
    if side:
        start, end = (state + 0.18 * side, y + 0.06 * side), (target - 0.18 * side, y + 0.06 * side)
        bend, height = -0.25, 0.27 * side
    else:
        start, end, bend, height = (state - 0.1, y + 0.16), (state + 0.1, y + 0.16), -2.0, 0.56
    arrow = {"arrowstyle": "->", "color": colour, "connectionstyle": f"arc3,rad={bend}"}
    ax.annotate("", end, start, arrowprops=arrow)
    middle = (state + target) / 2
    ax.text(middle, y + height, f"{chance:g}", color=colour, ha="center", va="center", size=9)


def whereabouts(results: Mapping[str, Lifetimes]) -> None:
    """For each label, the share of all episodes that were in each state at each step."""
    require_results(results, Lifetimes, "play_episodes", "QLearning, river")
    panels = new_axes(len(results))
    for ax, (label, lifetimes) in zip(panels, results.items(), strict=True):
        present = lifetimes.visits[-1].sum(axis=(0, 3))
        total = present[0].sum()
        norm = LogNorm(_RAREST, 1)
        image = ax.imshow(present.T / total, "Blues", norm, origin="lower", aspect="auto")
        ax.set(xlabel="Step h", ylabel="State")
        ax.locator_params(integer=True)
        ax.grid(False)
        caption(ax, f"{label}: {total:,} episodes")
    log_colour_bar(image, panels, "Share of the episodes")


def tries(results: Mapping[str, Lifetimes]) -> None:
    """How often each label's agent swam right in each state, on average over its runs."""
    require_results(results, Lifetimes, "play_episodes", "QLearning, river")
    [ax] = new_axes()
    series = {
        label: (range(lifetimes.mdp.n_states), lifetimes.visits[-1, ..., RIGHT].sum(axis=1).T)
        for label, lifetimes in results.items()
    }
    draw_bands(ax, series, marker="o")
    ax.set_yscale("symlog", linthresh=0.1)
    ax.yaxis.set_major_formatter("{x:,g}")
    ax.set(xlabel="State", ylabel="Tries of right in a lifetime")
    ax.set_ylim(bottom=0)
    ax.locator_params(axis="x", integer=True)
    caption(ax, f"Band: {BANDS['mean']}. Logarithmic above 0.1.")
    legend_beside(ax)


def best_actions(q: Floats, ax: Axes) -> None:
    """An arrow for the better action, from values of shape (horizon, n_states, 2)."""
    lead = q[..., RIGHT] - q[..., LEFT]
    is_tie = np.abs(lead) < 1e-12
    for chosen, marker, colour, label in (
        (~is_tie & (lead > 0), "^", INDIGO, "Right, upstream"),
        (~is_tie & (lead < 0), "v", RED, "Left, downstream"),
        (is_tie, ".", GREY, "Both are as good"),
    ):
        ax.plot(*np.nonzero(chosen), marker, color=colour, markersize=8, label=label)
    ax.set(xlabel="Step h", ylabel="State")
    ax.locator_params(integer=True)
    caption(ax, "The better action at each step, in each state")
    legend_beside(ax)
