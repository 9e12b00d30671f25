"""Lesson 1's view of how single runs add up to a mean and a band."""

from functools import cache

import ipywidgets
from matplotlib.axes import Axes

from bandit_utils import plots
from bandit_utils.bandits import Bandit
from bandit_utils.intervals import margin, with_margin
from bandit_utils.plots.curves import BANDS, Band
from bandit_utils.plots.style import SKY
from bandit_utils.simulation import Result, simulate
from bandit_utils.solvers import SolverFactory
from bandit_utils.widgets.live import Live, slider

RUNS = [1, 2, 3, 5, 10, 30, 100, 300, 1000]
MOST_LINES = 30


def one_against_many(
    label: str, make_solver: SolverFactory, bandit: Bandit, horizon: int = 1000
) -> Live:
    """The regret of more and more runs: the first of them singly, and all as a mean and a band."""

    @cache
    def play() -> Result:
        return simulate(make_solver, bandit, horizon, RUNS[-1], progress=False)

    def draw(ax: Axes, n_runs: int, band: Band) -> str:
        steps, regret = play().steps, play().regret[:, :n_runs]
        singles = ax.plot(steps, regret[:, :MOST_LINES], "--", color=SKY, linewidth=1)
        singles[0].set_label(f"Single runs (up to {MOST_LINES})")
        plots.curves({label: (steps, regret)}, "Step t", "Pseudo-regret", band=band, ax=ax)
        top = max(1, play().final_regret.max())
        ax.set_ylim(-0.05 * top, 1.05 * top)
        if n_runs == 1:
            return f"This run ends with regret {regret[-1, 0]:.1f}."
        return (
            f"The mean regret is {with_margin(regret[-1].mean(), float(margin(regret[-1])))}. "
            f"Single runs end between {regret[-1].min():.1f} and {regret[-1].max():.1f}."
        )

    options = [(BANDS[band], band) for band in ("mean", "runs")]
    bands = ipywidgets.Dropdown(description="Band", options=options)
    bands.layout.width = "30em"
    return Live(draw, {"n_runs": slider("Runs", RUNS, 3), "band": bands})
