"""Holds each number and ranking in the prose of lesson 8."""

from functools import cache, partial

import numpy as np
import pytest
from pytest import approx

from bandit_utils import simulate
from bandit_utils.ads import AD_NAMES, FOUR_ADS, AdBandit, simulate_with_log
from bandit_utils.blind_race import BLIND, HEAT
from bandit_utils.plots.ads import AGES, INCOMES
from bandit_utils.solvers.linear import LinearSolver
from grading.oracles import solution
from tests.lessons import running

LESSON = running.lesson_named("08_contextual_bandits")
cell = partial(running.solved, LESSON.name)
says = partial(running.says, LESSON.name)
LinUCB = solution(LESSON.path, "LinUCB")
WEIGHTS = np.array(FOUR_ADS.weights)


def late_slope(result):
    """The mean regret of a step in the last quarter."""
    end, curve = result.steps[-1], result.regret.mean(axis=1)
    return (curve[-1] - np.interp(0.75 * end, result.steps, curve)) / (0.25 * end)


def theorems_alpha(t):
    longest = np.linalg.norm(WEIGHTS, axis=1).max()
    return 0.5 * np.sqrt(3 * np.log(4 * (1 + 3 * t) / 0.05)) + longest


@cache
def regret_with(alpha, horizon=1000):
    solver = partial(LinUCB, alpha=alpha)
    return simulate(solver, FOUR_ADS, horizon, 100, progress=False).final_regret.mean()


def test_the_table_and_the_map():
    for name, row in zip(AD_NAMES, WEIGHTS, strict=True):
        entries = [f"{w:.2f}".replace("-", "−") if w else "0" for w in row]
        assert says(f"| {' | '.join([name, *entries])} |")
    chances = FOUR_ADS.chances(np.array([-1.0, 1, 0]), np.array([0.0, 0, 1]))
    assert chances.argmax(axis=1).tolist() == [0, 1, 2] and chances[0, 0] == approx(0.8)
    assert says("best for nobody") and 3 not in FOUR_ADS.chances(AGES, INCOMES).argmax(axis=-1)


def test_blind_solvers_stay_just_above_the_floor():
    made = cell("blind-run")
    chances = made.visitors @ WEIGHTS.T
    assert says("would earn 0.63") and chances.max(axis=1).mean() == approx(0.63, abs=0.005)
    assert says("0.18 a step") and made.slope == approx(0.18, abs=0.005)
    assert chances.mean(axis=0).argmax() == 0
    assert list(made.blind) == ["UCB1", "Thompson"]
    for result in made.blind.values():
        assert made.slope < late_slope(result) < 1.25 * made.slope
        assert says("end near 400") and result.final_regret.mean() == approx(400, rel=0.1)


def test_the_recorded_blind_solvers_are_the_solutions():
    for entrant, live in zip(BLIND, cell("blind-run").blind.values(), strict=True):
        recorded = HEAT.recorded(entrant).final_regret.mean()
        assert recorded == approx(live.final_regret.mean(), rel=0.03)


def test_the_fit_approaches_the_true_weights():
    made = cell("fit")
    assert says("nearly ten million cells") and 9e6 < 5**10 < 1e7
    assert says("within about 0.02")
    assert made.ridge_fit(made.visitors, made.clicks, 1) == approx(WEIGHTS[0], abs=0.02)


def test_greedy_on_the_fit_has_linear_regret():
    greedy = cell("greedy").greedy
    assert says("about 0.16 a step") and greedy.final_regret.mean() == approx(160, rel=0.1)
    assert late_slope(greedy) == approx(0.16, abs=0.02)


def test_a_few_visitors_of_all_ages_say_more_than_many_young_ones():
    live = running.run_cell(LESSON.notebook.cells, "width-widget", LESSON.folder).value

    def oldest(n, audience):
        live.controls["n"].value, live.controls["audience"].value = n, audience
        widths = live.panels[0].images[0].get_array()
        return widths[len(widths) // 2, -1]

    assert says("less than half as large")
    assert oldest(30, "Everyone") < oldest(300, "The young") / 2


def test_late_mistakes_are_few_and_cheap_and_lie_along_the_borders():
    _, log = simulate_with_log(LinUCB, FOUR_ADS)
    chances = FOUR_ADS.chances(log.ages, log.incomes)
    gaps = chances.max(axis=-1) - np.take_along_axis(chances, log.ads[..., None], -1)[..., 0]
    lead = np.diff(np.sort(chances)[..., -2:])[..., 0]
    early, late = gaps[:20], gaps[300:]
    assert np.bincount(log.ads[:20].ravel()).min() > 0.15 * early.size
    assert says("all but vanish") and np.mean(log.ads[300:] == 3) < 0.02
    assert says("nine visitors in ten") and np.mean(late == 0) == approx(0.9, abs=0.03)
    assert np.mean(late[lead[300:] > 0.3] > 0) < 0.01 < 0.3 < np.mean(late[lead[300:] < 0.03] > 0)
    assert says("about 0.08 on average") and late[late > 0].mean() == approx(0.08, abs=0.015)
    assert says("costs about 0.3") and early[early > 0].mean() == approx(0.3, abs=0.05)


def test_the_theorems_bounds_hold_under_adaptive_play():
    books = LinearSolver(4, 100, np.random.default_rng(0), n_features=3)
    broken = np.zeros(100, dtype=bool)

    def inspect(*step):
        books.update(*step)
        # The worst ratio of error to width over all x is the error's length in the norm of A.
        errors = books.weights - WEIGHTS
        scaled = np.linalg.solve(books.inverses, errors[..., None])[..., 0]
        broken[:] |= (np.sqrt((errors * scaled).sum(axis=2)) > theorems_alpha(books.t)).any(axis=1)

    simulate(LinUCB, FOUR_ADS, 300, 100, progress=False, watch=inspect)
    assert broken.mean() <= 0.05
    assert says("\\alpha \\approx 3.6") and theorems_alpha(1000) == approx(3.6, abs=0.05)


def test_tuning_alpha():
    options = [alpha for _, alpha in cell("alpha-widget").value.controls["value"].options]
    assert says("0.5 and 1, with a regret of about 25")
    assert set(sorted(options, key=regret_with)[:2]) == {0.5, 1}
    assert [regret_with(0.5), regret_with(1)] == approx([25, 25], abs=3)
    assert says("about three times") and regret_with(3.6) / regret_with(1) == approx(3, abs=0.4)
    assert regret_with(0) > 1.5 * regret_with(3.6)


def test_the_drawn_lines_fan_out_away_from_the_data():
    draws = cell("lines").draws
    young, old = draws @ [1, -0.8], draws @ [1, 1]
    assert old.std() > 5 * young.std() and old.max() > 1
    assert np.corrcoef(draws.T)[0, 1] > 0.9


def test_the_race():
    race = cell("race").race
    ucb, thompson = (race[name].final_regret.mean() for name in ("LinUCB", "Linear Thompson"))
    assert says("ends near 30, and linear Thompson sampling near 45")
    assert ucb == approx(30, abs=4) and thompson == approx(45, abs=4)
    assert says("the order is reversed") and regret_with(3.6) > thompson


@pytest.mark.audit
def test_a_wrong_model_stays_wrong():
    made = cell("bent")
    three, four = made.results.values()
    assert says("several times as fast") and late_slope(three) > 4 * late_slope(four)
    wrong = [
        np.mean(AdBandit(made.weights).chances(log.ages, log.incomes).argmax(axis=-1) != log.ads)
        for log in made.logs.values()
    ]
    assert wrong[0] > 2 * wrong[1] and wrong[1] < 0.1
    longer = simulate(LinUCB, AdBandit(made.weights, 3), 16_000, 50, progress=False)
    assert late_slope(longer) > 0.7 * late_slope(three)
