"""A figure that redraws when a control changes, and shows errors in place of swallowing them.

>>> def draw(ax, power):
...     ax.plot(np.arange(10) ** power)
>>> widget = Live(draw, {"power": slider("Power", [1, 2, 3])})
>>> widget.controls["power"].value = 2  # Moving the slider does the same.
>>> print(widget.error)
None
"""

import html
import io
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from bandit_utils.errors import BadArgument, CourseError
from bandit_utils.guards.crashes import explain
from bandit_utils.guards.limits import cpu_limit, few_lines_of_output
from bandit_utils.plots.style import figure_options, new_axes
from bandit_utils.widgets.staleness import Ingredients

CPU_SECONDS = 60
_ADVICE = "After changing your answer, run its cell and then this one."


def slider(label: str, values: Sequence[Any], start: Any = None) -> ipywidgets.SelectionSlider:
    """A slider over `values`. It reports when it is let go, so dragging piles up no redraws."""
    values = [v.item() if isinstance(v, np.generic) else v for v in values]
    if not values or (start is not None and start not in values):
        raise BadArgument(f"The slider {label!r} needs a list of values that includes its start.")
    return ipywidgets.SelectionSlider(
        description=label,
        options=[(f"{v:.3g}" if isinstance(v, float) else str(v), v) for v in values],
        value=values[0] if start is None else start,
        continuous_update=False,
        style={"description_width": "initial"},
        layout={"width": "26em", "max_width": "95%"},
    )


class Live(ipywidgets.VBox):
    """Calls `draw(*panels, **values)` now, and whenever one of the `controls` changes.

    `values` holds each control's value under its key. What `draw` returns, if anything, is shown
    as a line of text. Buttons among the controls are only displayed: have them call `redraw`.

    The figure and its axes are kept between calls, which is much faster than making new ones.
    The layout stays as it is for as long as every label fits.
    `steady` promises that labels and legends never change. They are then painted once for each
    range of the axes, which saves most of the drawing time.
    """

    children: tuple[ipywidgets.Widget, ...]

    def __init__(
        self,
        draw: Callable[..., str | None],
        controls: Mapping[str, ipywidgets.Widget],
        panels: int = 1,
        steady: bool = False,
    ) -> None:
        self.draw, self.controls, self.steady = draw, controls, steady
        self._backdrop: tuple[object, Any] = (None, None)
        self.figure = Figure(**figure_options(panels))
        self.canvas = FigureCanvasAgg(self.figure)
        self.panels = new_axes(panels, self.figure)
        self.error: CourseError | None = None
        self._ingredients = Ingredients()
        self.message = ipywidgets.HTML()
        self.picture = ipywidgets.Image(
            layout={"max_width": "100%", "align_self": "flex-start", "margin": "0"}
        )
        row = ipywidgets.Box(list(controls.values()), layout={"flex_flow": "row wrap"})
        super().__init__([row, self.picture, self.message])
        for control in controls.values():
            control.observe(self.redraw, "value")
        self.redraw()

    def __repr__(self) -> str:
        """An editor shows this where it has no running widget."""
        return "Run this cell to draw its widget."

    def describe_picture(self, text: str) -> None:
        """Add text that only a screen reader shows, since an `ipywidgets.Image` has no `alt`."""
        unseen = {"width": "1px", "height": "1px", "margin": "0", "overflow": "hidden"}
        picture = f'<div role="img" aria-label="{html.escape(text)}">&nbsp;</div>'
        self.children = (*self.children, ipywidgets.HTML(picture, layout=unseen))

    def redraw(self, _change: object = None) -> None:
        values = {key: c.value for key, c in self.controls.items() if c.has_trait("value")}
        self._wipe()
        changed = self._ingredients.changed()
        try:
            if changed:
                raise CourseError(f"This was drawn with an earlier {' and '.join(changed)}.")
            with few_lines_of_output(), cpu_limit(CPU_SECONDS), np.errstate(all="ignore"):
                text = self.draw(*self.panels, **values) or ""
            self.picture.value = self._render()
            self.error = None
        except Exception as error:
            self.error = error if isinstance(error, CourseError) else explain(error)
            advice = "Run this cell again." if changed else _ADVICE
            text = f"{self.error}\n{advice}"
        self.picture.layout.display = "none" if self.error else None
        colour = "var(--jp-error-color1)" if self.error else "inherit"
        style = f"white-space: pre-wrap; line-height: 1.4; color: {colour}"
        self.message.value = f'<div style="{style}">{html.escape(text)}</div>' if text else ""

    def _wipe(self) -> None:
        for ax in self.panels:
            for artist in _marks(ax):
                artist.remove()
            ax.containers.clear()
            ax.relim()
            ax.set_autoscale_on(True)

    def _render(self) -> bytes:
        if self.steady:
            self._paint_on_backdrop()
        else:
            self._draw_whole()
        png = io.BytesIO()
        pixels = Image.fromarray(np.asarray(self.canvas.buffer_rgba())).convert("RGB")
        pixels.save(png, "png", compress_level=1)
        return png.getvalue()

    def _draw_whole(self) -> None:
        """The first picture is laid out. A later one is laid out again if a label does not fit."""
        self.canvas.draw()
        if self.picture.value:
            used, room = self.figure.get_tightbbox(), self.figure.bbox_inches
            if not all(room.contains(*corner) for corner in used.corners()):
                self.figure.set_layout_engine("constrained")
                self.canvas.draw()
        self.figure.set_layout_engine("none")

    def _paint_on_backdrop(self) -> None:
        marks = [mark for ax in self.panels for mark in _marks(ax)]
        ranges = [ax.axis() for ax in self.panels]
        if ranges != self._backdrop[0]:
            for mark in marks:
                mark.set_animated(True)  # Which leaves it out of the next drawing.
            self._draw_whole()
            self._backdrop = ranges, self.canvas.copy_from_bbox(self.figure.bbox)
        self.canvas.restore_region(self._backdrop[1])
        for mark in sorted(marks, key=Artist.get_zorder):
            self.figure.draw_artist(mark)


def _marks(ax: Axes) -> list[Artist]:
    """What shows the data, as opposed to the axes, labels and legend."""
    return [*ax.images, *ax.patches, *ax.collections, *ax.lines, *ax.texts]
