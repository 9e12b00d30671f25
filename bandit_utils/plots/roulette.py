"""Lesson 7's figures. Each says whether it is live or recorded."""

import re
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from bandit_utils.errors import BadArgument
from bandit_utils.guards.arguments import whole_number
from bandit_utils.guards.arrays import Floats
from bandit_utils.intervals import standard_error, with_margin
from bandit_utils.plots.curves import BANDS, curves, require_results
from bandit_utils.plots.style import (
    BLACK,
    GREY,
    caption,
    legend_beside,
    line_styles,
    log_scale,
    new_axes,
)
from bandit_utils.roulette import FAIR, LEAVE, N_ACTIONS, ROUNDS, Experiment, Wheel
from bandit_utils.roulette.experiment import tenth
from bandit_utils.roulette.recorded_results import Record, records

# How each recorded policy is labelled. {} takes its parameter.
LABELS = {
    "never_play": "Never play",
    "always_zero": "Always 0",
    "random": "Random",
    "greedy": "Greedy",
    "explore_first": "Explore first, {} games",
    "epsilon_greedy": "ε-greedy, k = {}",
    "optimistic": "Optimistic start",
    "hoeffding": "Hoeffding, p = {}",
    "hoeffding_ties_once": "Hoeffding, p = {}, ties once a game",
    "thompson": "Thompson, a draw each game",
    "thompson_each_round": "Thompson, a draw each round",
    "range_aware_hoeffding": "Hoeffding, range-aware",
    "payoff_thompson": "Thompson, on the chance of winning",
}
# The lesson's six strategies, each with the parameter of its live figure.
STRATEGIES = (
    ("greedy", ""),
    ("explore_first", "1000"),
    ("epsilon_greedy", "500"),
    ("optimistic", "100"),
    ("hoeffding", "0.05"),
    ("thompson", ""),
)
MOST_PEOPLE = 15  # More columns would not leave room for the numbers.


def single_runs(n_people: int = 10) -> None:
    """A table of the first recorded runs of each strategy, with a frame on each column's best."""
    n_people = whole_number("n_people", n_people, most=MOST_PEOPLE)
    runs = {(row.policy, row.parameter): row.runs for row in records()}
    profits = np.array([runs[strategy][:n_people] for strategy in STRATEGIES])
    [ax] = new_axes()
    # The scale ends well above the best profit, so that black numbers stay readable.
    ax.imshow(profits, "Blues", vmin=0, vmax=50, aspect="auto")
    for (row, person), profit in np.ndenumerate(profits):
        number = f"{round(profit, 1) + 0.0:.1f}"
        # Left in the layout, each number would be measured several times over.
        ax.text(person, row, number, ha="center", va="center", fontsize=9, in_layout=False)
    for person, row in enumerate(profits.argmax(axis=0)):
        ax.add_patch(Rectangle((person - 0.46, row - 0.44), 0.92, 0.88, fill=False, color=BLACK))
    labels = [LABELS[policy].format(parameter) for policy, parameter in STRATEGIES]
    ax.set_yticks(range(len(labels)), labels, fontsize=9)
    ax.set_xticks(range(n_people), [str(person + 1) for person in range(n_people)])
    ax.set(xlabel="Person")
    ax.grid(False)
    caption(ax, "Recorded: dollars a game in one run of 10,000 games. Frame: that person's winner.")


def game_profits(label: str, experiment: Experiment) -> None:
    """How often each profit came up, over all games of all runs."""
    profits, counts = np.unique(_checked(experiment).profits, return_counts=True)
    [ax] = new_axes()
    width = 0.7 * np.diff(profits).min(initial=37)
    for these, colour, name in (profits < 0, GREY, "A loss"), (profits >= 0, BLACK, "No loss"):
        ax.bar(profits[these], counts[these] / counts.sum(), width, color=colour, label=name)
    ax.set(xlabel="Profit of one game (dollars)", ylabel="Share of games")
    caption(ax, f"{label}. Live: {counts.sum():,} games.")
    legend_beside(ax)


def case_study(label: str, experiment: Experiment) -> None:
    """The profits and actions of the middle run by profit, beside the mean profit of every run."""
    means = _checked(experiment).mean_profits
    run = int(means.argsort()[len(means) // 2])
    colour = line_styles([label])[label]["color"]
    games, actions, runs = new_axes(3)
    games.figure.suptitle(
        f"{label}. Live: {len(means):,} runs of {experiment.n_games:,} games.", fontsize=11
    )

    games.plot(
        np.arange(1, experiment.n_games + 1), experiment.profits[:, run], ".", ms=2, color=colour
    )
    games.set(xlabel="Game", ylabel="Profit (dollars)")
    caption(games, f"One run: {means[run]:.2f} dollars a game")

    period = f"{tenth(experiment.n_games):,} games"
    first, last = experiment.first_counts[run], experiment.last_counts[run]
    actions.plot(first, "o", color=BLACK, mfc="white", ms=3.5, mew=0.8, label=f"First {period}")
    actions.bar(np.arange(N_ACTIONS), last, color=colour, label=f"Last {period}")
    log_scale(actions, "y")
    actions.set_xticks([0, 10, 20, 30, LEAVE], ["0", "10", "20", "30", "leave"])
    # The room above the tallest possible bar is the legend's.
    top = (ROUNDS * tenth(experiment.n_games)) ** 1.35
    actions.set(xlabel="Action", ylabel="Times taken (log scale)", ylim=(0.7, top))
    actions.legend(loc="upper right", frameon=False, fontsize=8)
    caption(actions, "The same run's actions")

    spread(runs, label, experiment)
    runs.plot(means[run], _jitter(len(means))[run], "o", ms=10, mfc="none", color=BLACK)
    caption(runs, "All runs")
    error, found = float(standard_error(means)), experiment.found_zero.mean()
    lines = [_in_words("Yours", means.mean(), error, found, len(means), experiment.n_games)]
    if record := _record_of(label, experiment):
        runs.plot(
            record.runs, _jitter(len(record.runs)) - 1, "o", ms=3, alpha=0.4, mew=0, color=GREY
        )
        runs.set_yticks([-1, 0], ["Recorded", "Yours"], rotation=90, va="center")
        runs.set_ylim(bottom=-1.45)
        facts = record.mean, record.se, record.found_zero, record.replications
        lines.append(_in_words("Recorded", *facts, n_games=10_000))
    games.figure.supxlabel("\n".join(lines), fontsize=10)


def _record_of(label: str, experiment: Experiment) -> Record | None:
    """The recorded policy that has this label, if the wheel is the same too."""
    if not np.array_equal(experiment.wheel.p_zero, Wheel().p_zero):
        return None
    plain = re.sub(r"(?<=\d),", "", label)
    return next((x for x in records() if LABELS[x.policy].format(x.parameter) == plain), None)


def _in_words(
    whose: str, mean: float, error: float, found: float, n_runs: int, n_games: int
) -> str:
    return (
        f"{whose}: {with_margin(mean, error)} dollars a game (standard error), and {found:.0%} of "
        f"{n_runs:,} runs of {n_games:,} games found the cheat."
    )


def spread(ax: Axes, label: str, experiment: Experiment) -> None:
    """A dot for each run's mean profit, and a line at what the best action earns."""
    means = experiment.mean_profits
    colour = line_styles([label])[label]["color"]
    ax.plot(means, _jitter(len(means)), "o", ms=4, alpha=0.6, mew=0, color=colour)
    ax.axvline(0, color=GREY, linewidth=0.5)
    best = ROUNDS * experiment.wheel.values.max()
    ax.axvline(best, color=GREY, linestyle="--")
    ax.text(best, 0.42, "Best action ", color=GREY, fontsize=8, ha="right")
    ax.set(xlabel="A run's mean profit (dollars a game)", yticks=[], ylim=(-0.45, 0.5))
    ax.spines["left"].set_visible(False)


def recorded(*policies: str) -> None:
    """The recorded replications of these policies, which are keys of `LABELS`. Default: all."""
    if unknown := [name for name in policies if name not in LABELS]:
        raise BadArgument(f"No policy {unknown[0]!r} is recorded, only {', '.join(LABELS)}.")
    every = records()
    rows = [row for name in policies or LABELS for row in every if row.policy == name]
    labels = [LABELS[row.policy].format(row.parameter) for row in rows]
    [ax] = new_axes()
    ax.figure.set_size_inches(9.5, 1.2 + 0.36 * len(rows))  # type: ignore[union-attr]
    for y, (row, style) in enumerate(zip(rows, line_styles(labels).values(), strict=True)):
        heights = y + _jitter(len(row.runs))
        ax.plot(row.runs, heights, "o", ms=3, alpha=0.45, mew=0, color=style["color"])
        ax.plot(row.mean, y, "D", ms=6, color="white", mec=BLACK)
    ax.axvline(ROUNDS * Wheel().values.max(), color=GREY, linestyle="--")
    ax.set_yticks(range(len(rows)), labels, fontsize=9)
    ax.set(xlabel="A run's mean profit (dollars a game)", ylim=(len(rows) - 0.4, -0.6))
    margin_notes = ax.secondary_yaxis("right")
    notes = [f"{with_margin(r.mean, r.se)}, {r.found_zero:.0%} of {r.replications}" for r in rows]
    margin_notes.set_yticks(range(len(rows)), notes, fontsize=9)
    caption(
        ax,
        "Recorded: 10,000 games. Dots: 200 of the runs. Diamond: mean. Dashes: best action.\n"
        "On the right: mean ± standard error, and the share of runs that found the cheat.",
    )


def regret_by_wheel(experiments: Mapping[str, Experiment]) -> None:
    """Mean regret against P(0). Each experiment has several wheels, with as many runs on each."""
    require_results(experiments, Experiment, "replicate", "...")
    series = {}
    for label, experiment in experiments.items():
        p_zero = np.broadcast_to(experiment.wheel.p_zero, len(experiment.counts))
        wheels, sizes = np.unique(p_zero, return_counts=True)
        if np.ptp(sizes):
            raise BadArgument("Give each value of p_zero the same number of runs, with .repeat.")
        series[label] = wheels, experiment.regret[p_zero.argsort()].reshape(len(wheels), -1)
    [ax] = new_axes()
    ax.axvline(FAIR, color=GREY, linestyle=":", label="Fair wheel")
    curves(series, "P(0)", "Regret (dollars a game)", ax=ax)
    caption(ax, f"Live: mean of {sizes[0]:,} runs on each wheel. Band: {BANDS['mean']}.")


def _jitter(n: int) -> Floats:
    """Heights that keep dots apart, and are the same in every picture."""
    return np.random.default_rng(0).uniform(-0.33, 0.33, n)


def _checked(experiment: object) -> Experiment:
    if not isinstance(experiment, Experiment):
        raise BadArgument("This figure needs a label, and with it what replicate returned.")
    return experiment
