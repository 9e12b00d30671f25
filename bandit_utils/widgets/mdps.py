"""Lesson 15's widgets: the best policy for a river, and the size of UCBVI's bonus."""

from collections.abc import Callable, Sequence
from functools import cache

from matplotlib.axes import Axes

from bandit_utils.guards.arrays import Floats, Ints
from bandit_utils.mdps.measuring import Planner, planned
from bandit_utils.mdps.model import START
from bandit_utils.mdps.river import LEFT, RIGHT, river_swim
from bandit_utils.plots.curves import curves
from bandit_utils.plots.mdps import best_actions
from bandit_utils.plots.style import log_scale
from bandit_utils.widgets.live import Live, slider

HORIZONS = range(1, 31)
HEADWAYS = (0.05, 0.1, 0.15, 0.25, 0.35, 0.5, 0.7)


def plan_a_river(plan: Planner) -> Live:
    """The policy that `plan` finds for RiverSwim, as its episodes and its current change."""

    def draw(ax: Axes, horizon: int, headway: float) -> str:
        river = river_swim(horizon=horizon, headway=headway)
        q = planned(plan, river)
        best_actions(q, ax)
        ax.set(xlim=(-1, HORIZONS[-1]), ylim=(-0.5, river.n_states - 0.5))
        left, right = q[0, START, [LEFT, RIGHT]]
        return f"At the start, left is worth {left:.3f} and right is worth {right:.3f}."

    controls = {
        "horizon": slider("Steps in an episode, H", HORIZONS, start=20),
        "headway": slider("Chance of headway", HEADWAYS, start=0.35),
    }
    return Live(draw, controls, steady=True)


def tune_bonus(
    regret_with: Callable[[float], tuple[Ints, Floats]], values: Sequence[float], start: float
) -> Live:
    """UCBVI's regret as c goes through `values`. `regret_with(c)` is like `regret_by_episode`."""
    play = cache(regret_with)

    def draw(ax: Axes, c: float) -> str:
        (episodes, regret), (_, first) = play(c), play(start)
        guides = {f"c = {start:g}": (episodes, first.mean(axis=1))}
        series = {"UCBVI, your c": (episodes, regret)}
        curves(series, "Episode", "Regret", guides=guides, ax=ax)
        log_scale(ax, "y")
        ax.set_ylim(5, 3000)
        return (
            f"With c = {c:g}, mean regret is {regret[-1].mean():,.0f}. "
            f"The best run has {regret[-1].min():,.0f}, and the worst {regret[-1].max():,.0f}."
        )

    return Live(draw, {"c": slider("c", values, start)}, steady=True)
