"""Lesson 12's widgets: regret against the gap, and a replay of successive elimination."""

from collections.abc import Callable
from functools import cache

import numpy as np
from matplotlib.axes import Axes

from bandit_utils.gaussian import GaussianBandit
from bandit_utils.guards.arrays import Floats
from bandit_utils.guards.returns import returning
from bandit_utils.plots.curves import draw_bands
from bandit_utils.plots.style import BLACK, COLOURS, GREY, caption, legend_beside, log_scale
from bandit_utils.plots.worst_case import BAND, values_at
from bandit_utils.widgets.live import Live, slider
from bandit_utils.worst_case.identification import EliminationRule, Round, elimination_rounds
from bandit_utils.worst_case.records import HORIZONS, SIGMA, regret_by_gap

GAPS = np.geomspace(0.002, 1, 200)
EXPLORING_PULLS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000]
ROUNDS = [5, 10, 20, 30, 40, 60, 80, 100, 150, 200, 250, 300, 400, 600, 800, 1000, 1500, 2000]


def gap_explorer(explore_first_regret: Callable[[Floats, int, int, float], Floats]) -> Live:
    """Explore-first's exact regret on two arms against the gap, beside UCB1's."""

    def draw(ax: Axes, horizon: int, m: int) -> str:
        used = min(m, horizon // 2)
        returned = returning(explore_first_regret)(GAPS, used, horizon, SIGMA)
        regret, ucb1 = values_at(GAPS, returned), regret_by_gap(horizon)
        ax.plot(GAPS, regret, "--", color=COLOURS["explore"], label="Explore-first")
        draw_bands(ax, {"UCB1, recorded": ucb1})
        ax.plot(GAPS[regret.argmax()], regret.max(), "o", color=BLACK, label="Worst gap")
        ax.set(xlabel="Gap Δ", ylabel="Expected regret")
        log_scale(ax, "x")
        ax.set_ylim(bottom=0)
        caption(ax, f"UCB1: mean of {ucb1.n_runs} runs at each gap. {BAND}")
        legend_beside(ax)
        cut = f"The horizon allows only m = {used}. " if used < m else ""
        return (
            f"{cut}Explore-first's worst regret is {regret.max():.0f}, at a gap of "
            f"{GAPS[regret.argmax()]:.2g}. UCB1's is {ucb1.mean.max():.0f}."
        )

    controls = {
        "horizon": slider("Horizon T", HORIZONS, 10_000),
        "m": slider("Exploring pulls m", EXPLORING_PULLS, 20),
    }
    return Live(draw, controls)


def elimination_replay(
    rule: EliminationRule, bandit: GaussianBandit, p: float = 0.05, seed: int = 0
) -> Live:
    """One run of successive elimination. A dropped arm keeps its last interval."""

    @cache
    def run() -> list[Round]:
        return list(elimination_rounds(rule, bandit, p, 1, seed))

    def draw(ax: Axes, n: int) -> str:
        rounds = run()[:n]
        active, estimates, counts = (
            table[0] for table in (rounds[-1].active, rounds[-1].estimates, rounds[-1].counts)
        )
        arms, widths = np.arange(len(counts)), np.array([rounds[k - 1].width for k in counts])
        for these, colour, thickness, label in (
            (active, COLOURS["successive elimination"], 8, "Active"),
            (~active, GREY, 2, "Dropped"),
        ):
            low, high = (estimates - widths)[these], (estimates + widths)[these]
            ax.vlines(arms[these], low, high, colour, linewidth=thickness, alpha=0.7, label=label)
        ax.plot(arms, estimates, "o", color=BLACK, markersize=4, label="Estimate")
        ax.hlines(bandit.means, arms - 0.2, arms + 0.2, BLACK, "dashed", label="True mean")
        bar = (estimates - widths)[active].max()
        ax.axhline(bar, color=BLACK, linestyle=":", linewidth=1, label="Highest lower end")
        ax.set_xticks(arms, [f"{arm}\nN = {k}" for arm, k in zip(arms, counts, strict=True)])
        limits = min(bandit.means) - 2 * bandit.noise, max(bandit.means) + 2 * bandit.noise
        ax.set(xlabel="Arm, and its pulls so far", ylabel="Mean reward", ylim=limits)
        caption(ax, f"One run, with p = {p:g}. A dropped arm keeps its last interval.")
        legend_beside(ax)
        if active.sum() == 1:
            return f"The solver stopped after round {len(rounds)}, and named arm {active.argmax()}."
        return f"After round {n}, U = {rounds[-1].width:.3f} and {active.sum()} arms are active."

    return Live(draw, {"n": slider("Round n", ROUNDS, 100)})
