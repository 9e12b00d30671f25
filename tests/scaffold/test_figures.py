"""The shared plots, and the widget that all others are built on."""

from functools import partial

import numpy as np
import pytest
from matplotlib import pyplot

from bandit_utils import BernoulliBandit, Solver, plots, simulate, widgets
from bandit_utils.deep.learner import explore
from bandit_utils.deep.worlds import Maze
from bandit_utils.errors import AnswerError, BadArgument
from bandit_utils.intervals import Curve
from bandit_utils.plots.style import BLUE, line_styles, log_scale, new_axes
from bandit_utils.plots.worlds import bonus_curves, heat_maps
from bandit_utils.widgets.standings import standings
from tests.lessons import running  # noqa: F401 (chooses a backend without a screen)

BANDIT = BernoulliBandit([0.9, 0.1, 0.5])


class Fixed(Solver):
    def __init__(self, arm=0, **keywords):
        super().__init__(**keywords)
        self.arm = arm

    def select(self):
        if self.arm > 2:
            raise ValueError("<b>no such arm</b>")
        return np.full(self.n_runs, self.arm)


@pytest.fixture(autouse=True)
def no_figures_left():
    yield
    pyplot.close("all")


def test_the_band_is_the_interval_that_the_caption_names():
    y = np.random.default_rng(0).normal(5, 2, (1, 400)).repeat(2, axis=0)
    for band, words, height in ("mean", "95%", 2 * 1.96 * 2 / 20), ("runs", "80%", 2 * 1.28 * 2):
        plots.curves({"a": ([0, 1], y)}, "x", "y", band=band)
        ax = pyplot.gca()
        assert words in ax.get_title("left")
        edge = ax.collections[0].get_paths()[0].vertices[:, 1]
        assert np.ptp(edge) == pytest.approx(height, rel=0.1)
        assert ax.lines[0].get_ydata()[0] == pytest.approx(y.mean())


def test_an_algorithm_keeps_its_colour_and_its_variants_differ():
    styles = line_styles(["Mine", "UCB1", "UCB1, c = 1"])
    assert [style["color"] == BLUE for style in styles.values()] == [False, True, True]
    assert styles["UCB1"]["linestyle"] != styles["UCB1, c = 1"]["linestyle"]


def test_the_curves_of_a_figure_differ_without_their_colours():
    styles = line_styles(["UCB1", "Thompson", "Greedy", *"abcde"])
    assert len({style["linestyle"] for style in styles.values()}) == 8


def test_the_three_panels_order_the_arms_and_bear_untried_ones():
    plots.three_panels(simulate(Fixed, BANDIT, 10, 1))
    shares = pyplot.gcf().axes[2]
    assert [label.get_text() for label in shares.get_xticklabels()] == ["1", "2", "0"]
    assert [bar.get_height() for bar in shares.patches] == [0, 0, 1]


def test_the_three_panels_name_each_solver_below_its_own_marks():
    results = {f"Arm {arm}": simulate(partial(Fixed, arm), BANDIT, 10, 1) for arm in range(3)}
    plots.three_panels(results)
    _, estimates, shares = pyplot.gcf().axes

    def name_below(ax, x):
        return min(ax.get_xticklabels(), key=lambda t: abs(t.get_position()[0] - x)).get_text()

    dots = [name_below(estimates, x) for line in estimates.lines for x in line.get_xdata()]
    assert dots == list(results)
    bars = [bar for group in shares.containers for bar in getattr(group, "patches", [])]
    heights = {name: [] for name in results}
    for bar in bars:
        heights[name_below(shares, bar.get_center()[0])].append(bar.get_height())
    assert heights == {"Arm 0": [0, 0, 1], "Arm 1": [1, 0, 0], "Arm 2": [0, 1, 0]}


def test_a_summary_is_drawn_like_the_runs_that_it_sums_up():
    y = np.random.default_rng(0).random((3, 20))
    plots.curves({"a": ([1, 2, 3], y), "b": Curve.of([1, 2, 3], y)}, "x", "y")
    one, other = (band.get_paths()[0].vertices for band in pyplot.gca().collections)
    assert np.array_equal(one, other)
    with pytest.raises(BadArgument, match="every run"):
        plots.curves({"b": Curve.of([1, 2, 3], y)}, "x", "y", band="runs")


@pytest.mark.parametrize("results", [{}, [1], {"a": np.zeros(3)}, Fixed])
def test_a_plot_of_something_else_says_what_it_needs(results):
    with pytest.raises(BadArgument, match="what simulate returned"):
        plots.regret(results)


@pytest.mark.parametrize("draw", [heat_maps, bonus_curves])
def test_a_figure_of_explorers_says_that_it_needs_their_labels(draw):
    with pytest.raises(BadArgument, match="dictionary of labels and what explore returned"):
        draw(explore(Maze("S.G"), steps=2, n_runs=1))


@pytest.mark.parametrize(
    ("limits", "labels"),
    [
        ((0.009, 20_000), "0.01 0.1 1 10 100 1,000 10,000"),
        ((9, 1100), "10 20 50 100 200 500 1,000"),
        ((31, 36), "31 32 33 34 35 36"),
    ],
)
def test_a_logarithmic_axis_of_any_length_has_plain_numbers(limits, labels):
    ax = new_axes(3)[0]
    log_scale(ax, "x")
    ax.set_xlim(limits)
    shown = [t for t in ax.get_xticklabels() if limits[0] <= t.get_position()[0] <= limits[1]]
    assert " ".join(tick.get_text() for tick in shown) == labels


def test_the_standings_of_a_short_race_are_those_of_its_end():
    widget = standings({"Fixed": simulate(partial(Fixed, 1), BANDIT, 50, 2)})
    assert "Fixed (40)" in widget.message.value


def test_a_widget_runs_the_solver_shows_its_errors_as_text_and_recovers():
    widget = widgets.tune("Fixed", Fixed, BANDIT, "arm", [0, 1, 2, 3], 0, horizon=10, n_runs=4)
    slider, figures = widget.controls["value"], pyplot.get_fignums()
    slider.value = 1
    assert "mean regret is 8.0" in widget.message.value
    artists, picture = len(widget.panels[0].get_children()), widget.picture.value

    slider.value = 3
    assert isinstance(widget.error, AnswerError)
    assert "&lt;b&gt;no such arm" in widget.message.value
    assert widget.picture.layout.display == "none"

    slider.value = 2
    assert widget.error is None and widget.picture.layout.display is None
    assert widget.picture.value != picture
    assert 4 <= widget.panels[0].get_ylim()[1] <= 8
    assert len(widget.panels[0].get_children()) == artists
    assert pyplot.get_fignums() == figures
    assert not slider.continuous_update


def test_painting_on_a_kept_backdrop_gives_the_picture_that_a_full_redraw_would():
    def draw(ax, height):
        ax.plot([0.2, 0.8], [0.2, height], color=BLUE)
        ax.set(xlim=(0, 1), ylim=(0, np.ceil(height)), xlabel="x")

    slider = widgets.slider("height", [0.5, 0.9, 1.5, 0.3])
    kept, full = (widgets.Live(draw, {"height": slider}, steady=flag) for flag in (True, False))
    for slider.index in range(4):  # noqa: B020
        assert kept.picture.value == full.picture.value
