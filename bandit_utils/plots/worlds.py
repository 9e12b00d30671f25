"""Figures for lessons 9 to 11: the worlds, where explorers went, and when they arrived."""

from collections.abc import Mapping

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.image import AxesImage

from bandit_utils.deep.trajectories import STEPS, Trajectories, summary
from bandit_utils.deep.worlds import Maze, World
from bandit_utils.guards.arrays import Floats, Ints
from bandit_utils.plots.curves import curves, require_results
from bandit_utils.plots.style import BLACK, caption, line_styles, log_colour_bar, new_axes

_WALL = "#555555"
_SHARES = LogNorm(1e-4, 0.3, clip=True)


def show_maze(maze: Maze) -> None:
    """The layout, and the first observation."""
    plan, view = new_axes(2)
    _draw_plan(plan, maze.grid)
    television = ", TV" if "T" in maze.grid else ""
    caption(plan, f"The layout: start, key, door, goal{television}")
    first = maze.observe(np.array([maze.tables.start]), np.random.default_rng(0))
    view.imshow(first.reshape(maze.picture_shape))
    view.set(xticks=[], yticks=[])
    row, column = divmod(maze.tables.start, maze.picture_shape[1])
    view.text(column, row, "agent", ha="center", va="center", size=8, color="black")
    caption(view, f"What a bonus sees: {maze.n_pixels} numbers, three for each tile.")


def heat_maps(results: Mapping[str, Trajectories]) -> None:
    """For each explorer, the share of all its runs' steps that ended on each tile."""
    require_results(results, Trajectories, "explore", "Maze()")
    panels = new_axes(len(results))
    for ax, (label, trajectories) in zip(panels, results.items(), strict=True):
        image = draw_visits(ax, trajectories.world, trajectories.states)
        found = np.isfinite(trajectories.first_goal)
        caption(ax, f"{label}\n{found.sum()} of {len(found)} runs reach the goal")
    log_colour_bar(image, panels, "Share of steps (white: never)", shrink=0.85)


def draw_visits(ax: Axes, world: World, states: Ints) -> AxesImage:
    """A heat map of `states`. A maze is drawn twice: without the key, and below it with."""
    shares = np.bincount(states.ravel(), minlength=world.n_states) / states.size
    shares = shares.reshape(-1, world.picture_shape[1])
    if isinstance(world, Maze):
        height = len(world.grid)
        shares = np.insert(shares, height, 0, axis=0)
        gap = np.full_like(world.grid[:1], "#")
        _draw_plan(ax, np.vstack([world.grid, gap, world.grid]))
        ax.set_yticks([height // 2, height + 1 + height // 2], ["No key", "With key"], rotation=90)
        ax.tick_params(left=False, labelsize=9)
        pyplot.setp(ax.get_yticklabels(), va="center")
    else:
        ax.set(xticks=[], yticks=[], xlabel="Column", ylabel="Depth")
        ax.text(shares.shape[1] - 1, len(shares) - 1, "G", ha="center", va="center", size=8)
    # Stopping short of the darkest colour keeps the letters legible.
    colours = ListedColormap(pyplot.get_cmap("YlOrBr")(np.linspace(0.1, 0.75, 64)))
    return ax.imshow(np.ma.masked_equal(shares, 0), cmap=colours, norm=_SHARES)


def draw_trail(ax: Axes, world: World, states: Ints) -> None:
    """A line through one run's latest `states`, on top of `draw_visits`, and a dot at the last."""
    rows, columns = np.divmod(states, world.picture_shape[1])
    if isinstance(world, Maze):
        rows = rows + (rows >= len(world.grid))
    # Picking up the key jumps to the lower drawing, and the line should not follow.
    jumps = np.flatnonzero(np.abs(np.diff(rows)) > 1) + 1
    for xs, ys in zip(np.split(columns, jumps), np.split(rows, jumps), strict=True):
        ax.plot(xs, ys, color=BLACK, linewidth=1.2, alpha=0.6)
    ax.plot(columns[-1], rows[-1], "o", color=BLACK, markersize=9, fillstyle="none")


def _draw_plan(ax: Axes, grid: np.ndarray) -> None:
    walls = np.isin(grid, ["#", "V"])
    ax.imshow(np.ma.masked_equal(walls, 0), cmap=ListedColormap([_WALL]))
    for (row, column), letter in np.ndenumerate(grid):
        if letter not in ".#":
            colour = "white" if letter == "V" else BLACK
            ax.text(column, row, letter, ha="center", va="center", size=9, color=colour)
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(True)
    ax.grid(False)


def arrivals(results: Mapping[str, Trajectories | Floats], ax: Axes | None = None) -> None:
    """The share of runs that have reached the goal, from trajectories or from `recorded` steps.

    In a figure of its own it also prints each explorer's median.
    """
    ends = [len(r.states) if isinstance(r, Trajectories) else STEPS for r in results.values()]
    steps = np.linspace(0, min(ends), 151)
    firsts = {k: r.first_goal if isinstance(r, Trajectories) else r for k, r in results.items()}
    series = {label: (steps, first <= steps[:, None]) for label, first in firsts.items()}
    if ax is None:
        ax = new_axes()[0]
        print(*(f"{label}: {summary(first)}" for label, first in firsts.items()), sep="\n")
    curves(series, "Step", "Share of runs that have found the goal", band="share", ax=ax)
    ax.set_ylim(-0.03, 1.03)


def bonus_curves(results: Mapping[str, Trajectories]) -> None:
    """The mean bonus in each episode."""
    require_results(results, Trajectories, "explore", "Maze()")
    series = {}
    for label, trajectories in results.items():
        starts = np.arange(0, len(trajectories.bonuses), trajectories.world.episode_length)
        means = [part.mean(axis=0) for part in np.split(trajectories.bonuses, starts[1:])]
        series[label] = np.arange(1, len(means) + 1), np.array(means)
    curves(series, "Episode", "Mean bonus")


def race(results: Mapping[str, Mapping[str, Floats]]) -> None:
    """For each world and explorer, the step at which each run first reached the goal."""
    panels = new_axes(len(results), height=1.4 + 0.3 * max(map(len, results.values())))
    never = 1.2 * STEPS
    for ax, (world, firsts) in zip(panels, results.items(), strict=True):
        for row, (label, style) in enumerate(line_styles(firsts).items()):
            steps = firsts[label]
            spread = np.linspace(-0.25, 0.25, len(steps))
            found = np.isfinite(steps)
            ax.plot(steps[found], row + spread[found], ".", color=style["color"], markersize=3)
            ax.plot(np.median(steps), row, "|", color=BLACK, markersize=14, markeredgewidth=2)
            ax.text(never, row, f"{found.mean():.0%}", ha="center", va="center", size=8)
        ax.set(xlim=(0, 1.35 * STEPS), ylim=(len(firsts) - 0.5, -0.5), xlabel="Step")
        ax.set_xticks(np.linspace(0, STEPS, 4))
        ax.tick_params(labelsize=8)
        ax.set_yticks(range(len(firsts)), list(firsts) if ax is panels[0] else [""] * len(firsts))
        caption(ax, world)
    panels[0].figure.suptitle(
        "A dot for each run that reached the goal. Bar: median of all runs. "
        "Right: share that arrived.",
        size=9,
    )
