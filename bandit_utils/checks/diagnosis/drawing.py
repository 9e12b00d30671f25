"""Draws the expected beside the student's, where that says it faster than words."""

import io

from IPython.display import Image, display
from matplotlib.figure import Figure

from bandit_utils.checks.diagnosis.findings import Picture
from bandit_utils.plots.style import BLACK, RED, legend_beside, new_axes


def figure_of(picture: Picture) -> Figure:
    figure = Figure(figsize=(5.5, 2.6), dpi=96, facecolor="white", layout="constrained")
    [ax] = new_axes(1, figure)
    ax.plot(picture.xs, picture.expected, "o-", color=BLACK, label="Expected")
    ax.plot(picture.xs, picture.yours, "s--", color=RED, label="Yours")
    ax.set(xlabel=picture.xlabel, ylabel=picture.ylabel)
    legend_beside(ax)
    return figure


def draw(picture: Picture) -> None:
    figure_of(picture).savefig(png := io.BytesIO(), format="png")
    display(Image(png.getvalue(), format="png"))
