"""Lesson 7's widgets: a wheel to play by hand, and sliders for a wheel and a policy."""

from collections.abc import Sequence
from functools import cache, partial

import ipywidgets
import numpy as np
from matplotlib.axes import Axes

from bandit_utils.intervals import standard_error, with_margin
from bandit_utils.plots.roulette import spread
from bandit_utils.plots.style import BLUE, GREY, ORANGE, caption, legend_beside
from bandit_utils.roulette import FAIR, Experiment, Wheel, replicate
from bandit_utils.roulette.policies import PolicyFactory
from bandit_utils.roulette.wheel import N_POCKETS, PAYOFFS
from bandit_utils.widgets.live import Live, slider

MYSTERY_WHEELS = (0.033, 0.021)
BIASES = (0.01, 0.02, FAIR, 0.033, 0.05, 0.1)


class _Casino(Live):
    """The player's bets on one of the mystery wheels."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.wheel = Wheel(float(rng.choice(MYSTERY_WHEELS)))
        self.actions: list[int] = []
        self.payoffs: list[float] = []
        bet = ipywidgets.Button(description="Bet", button_style="primary")
        bet.on_click(self._bet)
        controls = {
            "number": slider("Bet on", range(N_POCKETS)),
            "times": slider("Bets a click", [1, 10, 100, 500], start=100),
            "bet": bet,
            "reveal": ipywidgets.Checkbox(description="Reveal the wheel", indent=False),
        }
        super().__init__(self._draw, controls)

    def _bet(self, _button: object) -> None:
        number, times = self.controls["number"].value, self.controls["times"].value
        self.actions += [number] * times
        self.payoffs += PAYOFFS[number, self.wheel.spin(1, times, self.rng)[0]].tolist()
        self.redraw()

    def _draw(self, ax: Axes, number: int, times: int, reveal: bool) -> str:
        profit = np.cumsum([0, *self.payoffs])
        on_zero = np.equal(self.actions, 0)
        ax.axhline(0, color=GREY, linewidth=1)
        ax.plot(profit, color=BLUE, label="Your profit")
        wins = 1 + np.flatnonzero(on_zero & np.greater(self.payoffs, 0))
        ax.plot(wins, profit[wins], "o", ms=4, color=ORANGE, label="A win on 0")
        reach = 1.1 * max(100, np.abs(profit).max())
        ax.set(xlabel="Bets so far", ylabel="Profit (dollars)")
        ax.set(xlim=(0, max(100, len(profit))), ylim=(-reach, reach))
        caption(ax, "Live: your own play.")
        legend_beside(ax)
        bets = "1 bet" if times == 1 else f"{times} bets"
        secret = f" This wheel has P(0) = {self.wheel.p_zero}." if reveal else ""
        return (
            f"Your profit is {profit[-1]:.0f} dollars. Of {on_zero.sum():,} bets on 0 you have won "
            f"{len(wins)}. The next click makes {bets} on {number}.{secret}"
        )


def play_the_wheel(seed: int | None = None) -> Live:
    """Bet by hand on a wheel that is rigged for 0 or against it. Each call has a new wheel."""
    return _Casino(np.random.default_rng(seed))


def tune_policy(
    label: str,
    make_policy: PolicyFactory,
    parameter: str,
    values: Sequence[float],
    start: float,
    n_games: int = 600,
    n_runs: int = 200,
) -> Live:
    """Each run's profit, as the wheel's bias and the policy's `parameter` change."""

    @cache
    def play(p_zero: float, value: float) -> Experiment:
        policy = partial(make_policy, **{parameter: value})
        return replicate(policy, Wheel(p_zero), n_games, n_runs, progress=False)

    def draw(ax: Axes, p_zero: float, value: float) -> str:
        experiment = play(p_zero, value)
        means = experiment.mean_profits
        error = float(standard_error(means))
        spread(ax, label, experiment)
        # One axis serves every wheel, and is linear where most of the runs are.
        ax.set_xscale("symlog", linthresh=30, linscale=2)
        ax.set_xticks([-100, -30, -20, -10, 0, 10, 20, 30, 100, 300])
        ax.xaxis.set_major_formatter("{x:g}")
        ax.set(xlim=(-100, 350), xlabel="A run's mean profit (dollars a game, log scale past ±30)")
        caption(ax, f"{label}. Live: a dot for each of {n_runs} runs of {n_games} games.")
        return (
            f"Mean profit: {with_margin(means.mean(), error)} dollars a game (standard error). "
            f"{experiment.found_zero.mean():.0%} of the runs end up betting on 0."
        )

    controls = {"p_zero": slider("P(0)", BIASES, 0.033), "value": slider(parameter, values, start)}
    return Live(draw, controls)
