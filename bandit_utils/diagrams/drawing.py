"""Boxes, arrows and labels on a white sheet, which is legible in a light and a dark theme.

>>> ax = sheet(height=2)
>>> solver, bandit = box(ax, (2, 1), "Solver"), box(ax, (8, 1), "Bandit")
>>> arrow(ax, solver, bandit, "arm", bend=0.2)
>>> arrow(ax, bandit, solver, "reward", bend=0.2)
>>> pyplot.close()
"""

from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch

from bandit_utils.plots.style import BLACK, BLUE, figure_options

Point = tuple[float, float]
WIDTH = 10
_INCHES_PER_UNIT = 0.75  # That makes a sheet as wide as a figure of one panel.
_TINT = 0.15  # How much of a box's colour is in its pale filling.


def sheet(height: float = 4) -> Axes:
    """A new, empty figure. x runs from 0 to 10 and y from 0 to `height`, on the same scale."""
    figure = pyplot.figure(**figure_options(1, height * _INCHES_PER_UNIT))
    figure.set_layout_engine("none")
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(0, height))
    ax.set_axis_off()
    return ax


def label(ax: Axes, at: Point, text: str, **style: Any) -> None:
    """Text that is centred on a point. `style` is passed on to matplotlib's `text`."""
    style = {"ha": "center", "va": "center", "size": 11, "color": BLACK, **style}
    ax.text(*at, text, **style)


def box(
    ax: Axes, at: Point, text: str, colour: str = BLUE, size: tuple[float, float] = (2.2, 0.9)
) -> FancyBboxPatch:
    """A rounded box that is centred on a point. `size` is its width and its height."""
    corner = (at[0] - size[0] / 2, at[1] - size[1] / 2)
    pale = tuple(1 - _TINT * (1 - np.array(to_rgb(colour))))
    shape = FancyBboxPatch(
        corner, *size, "round,pad=0,rounding_size=0.12", fc=pale, ec=colour, linewidth=1.5
    )
    ax.add_patch(shape)
    label(ax, at, text)
    return shape


def arrow(
    ax: Axes,
    start: FancyBboxPatch | Point,
    end: FancyBboxPatch | Point,
    text: str = "",
    bend: float = 0,
    dashed: bool = False,
) -> None:
    """An arrow between two boxes or points, with `text` on its middle.

    A positive `bend`, such as 0.2, curves the arrow to its own left. So two arrows between the
    same boxes, in opposite directions and with the same `bend`, make a loop.
    """
    (a, from_box), (b, to_box) = _end(start), _end(end)
    shape = FancyArrowPatch(
        tuple(a),
        tuple(b),
        patchA=from_box,
        patchB=to_box,
        arrowstyle="-|>",
        connectionstyle=f"arc3,rad={-bend}",
        mutation_scale=16,
        color=BLACK,
        linewidth=1.3,
        linestyle="--" if dashed else "-",
    )
    ax.add_patch(shape)
    if text:
        left = np.array([a[1] - b[1], b[0] - a[0]])
        middle = (a + b) / 2 + bend / 2 * left
        label(ax, tuple(middle), text, size=10, bbox={"fc": "white", "ec": "none", "pad": 2})


def _end(end: FancyBboxPatch | Point) -> tuple[np.ndarray, FancyBboxPatch | None]:
    if isinstance(end, FancyBboxPatch):
        return end.get_bbox().get_points().mean(axis=0), end
    return np.array(end, dtype=float), None
