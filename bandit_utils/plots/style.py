"""The course's look: one colour for each algorithm, quiet axes, and legends beside the data."""

from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any

from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.ticker import LogLocator, NullLocator

HEIGHT = 3.5  # Of a figure, in inches.

# From the palettes that Okabe and Ito, and Paul Tol, made for colour-blind readers.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PINK, SKY, INDIGO, WINE = "#CC79A7", "#56B4E9", "#332288", "#882255"
OLIVE, TEAL, GREY, BLACK = "#999933", "#44AA99", "#777777", "#222222"

# A label takes the colour of the longest name that it starts with, in any letter case.
COLOURS = {
    "random": GREY,
    "baseline": GREY,
    "greedy": BLACK,
    "explore": OLIVE,
    "ε-greedy": ORANGE,
    "annealed": RED,
    "optimistic": SKY,
    "boltzmann": WINE,
    "hoeffding": TEAL,
    "ucb1": BLUE,
    "kl-ucb": INDIGO,
    "bayesian ucb": PINK,
    "thompson": GREEN,
    "entropy bonus": WINE,
    "parameter noise": OLIVE,
    "constant bonus": GREY,
    "counts": BLUE,
    "pseudo-counts": SKY,
    "simhash": TEAL,
    "curiosity": RED,
    "distillation": INDIGO,
    "episodic": PINK,
    "go-explore": GREEN,
    "linucb": INDIGO,
    "linear thompson": RED,
    "successive elimination": WINE,
    "sequential halving": PINK,
    "bernstein": TEAL,
    "exponential weights": SKY,
    "exp3": BLACK,
    "gradient": TEAL,
    "a/b": WINE,
    "ucbvi": BLUE,
    "psrl": GREEN,
}
_SPARE = (RED, TEAL, WINE, OLIVE, SKY, ORANGE, INDIGO, GREEN, PINK, BLUE)
# After the four named patterns come lengths of dashes and of the spaces between them.
_DASHES = (
    *("-", "--", ":", "-."),
    *((0, lengths) for lengths in [(5, 1, 1, 1, 1, 1), (2, 3), (4, 1, 4, 4), (1, 1, 1, 4)]),
)
_LEGEND: dict[str, Any] = {"frameon": False, "fontsize": 9, "handlelength": 3}


def line_styles(labels: Iterable[str]) -> dict[str, dict[str, Any]]:
    """A colour for each label, and a dash pattern that tells it apart without the colour."""
    known = {label: _known_colour(str(label)) for label in labels}
    spare = cycle([colour for colour in _SPARE if colour not in known.values()] or _SPARE)
    return {
        label: {"color": colour or next(spare), "linestyle": dashes}
        for (label, colour), dashes in zip(known.items(), cycle(_DASHES))
    }


def _known_colour(label: str) -> str | None:
    names = [name for name in COLOURS if label.lower().startswith(name)]
    return COLOURS[max(names, key=len)] if names else None


def figure_options(panels: int, height: float = HEIGHT) -> dict[str, Any]:
    """Sized for a laptop, and white, so that it can be read in a dark theme too."""
    size = (7.5 if panels == 1 else 9.5, height)
    return {"figsize": size, "dpi": 96, "facecolor": "white", "layout": "constrained"}


def new_axes(panels: int = 1, figure: Figure | None = None, height: float = HEIGHT) -> list[Axes]:
    """A row of panels, in a new figure of this `height` unless a `figure` is given."""
    figure = figure or pyplot.figure(**figure_options(panels, height))
    row = list(figure.subplots(1, panels, squeeze=False)[0])
    for ax in row:
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[:].set_in_layout(False)  # The labels lie further out, so this only saves time.
        ax.grid(color="#EAEAEA")
        ax.set_axisbelow(True)
    return row


def log_scale(ax: Axes, which: str) -> None:
    """Make the axes in `which` ("x", "y" or "xy") logarithmic, with plain numbers such as 1,000.

    Matplotlib's own small ticks and typeset powers of ten would double the time to draw a figure.
    """
    for name in which:
        ax.set(**{f"{name}scale": "log"})
        axis = ax.xaxis if name == "x" else ax.yaxis
        axis.set_major_locator(_RoundNumbers())
        axis.set_major_formatter("{x:,.10g}")
        axis.set_minor_locator(NullLocator())


class _RoundNumbers(LogLocator):
    """Ticks at 1, 10, 100 and so on. A short axis has them at 1, 2, 5, 10, 20 and so on."""

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        is_short = max(vmin, vmax) < 200 * min(vmin, vmax)
        self.set_params(subs=(1, 2, 5) if is_short else (1,), numticks=9)
        return super().tick_values(vmin, vmax)


def log_colour_bar(image: AxesImage, panels: Sequence[Axes], label: str, **options: Any) -> None:
    """The key to a logarithmic colour scale, beside the panels. It too has plain numbers."""
    bar = image.figure.colorbar(image, ax=panels, label=label, format="{x:g}", **options)
    bar.minorticks_off()


def legend_beside(ax: Axes) -> None:
    """A widget's next picture keeps its legend if the labels are the same, which saves time."""
    shown = ax.get_legend()
    if shown and [text.get_text() for text in shown.texts] == ax.get_legend_handles_labels()[1]:
        return
    ax.legend(loc="upper left", bbox_to_anchor=(1.01, 1), **_LEGEND)


def legend_below(ax: Axes, columns: int) -> None:
    """One panel's legend, below the whole row of panels that it serves."""
    handles, labels = ax.get_legend_handles_labels()
    ax.figure.legend(handles, labels, loc="outside lower center", ncols=columns, **_LEGEND)


def caption(ax: Axes, text: str) -> None:
    """A line above the panel that says what its marks and bands are."""
    # A fixed height saves matplotlib from measuring the whole panel at each redraw.
    ax.set_title(text, loc="left", fontsize=9, color="#555555", y=1.0)
