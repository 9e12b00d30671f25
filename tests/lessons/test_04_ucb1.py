"""Holds each number and ranking in the prose of lesson 4, and the published figures."""

from functools import partial

import numpy as np
import pytest
from pytest import approx

from bandit_utils import BernoulliBandit, simulate
from bandit_utils.checks.visible import recorded_oracle
from grading.oracles import solution
from grading.oracles.chance import mean_limit
from grading.oracles.source import oracle_makers
from tests.lessons import running

LESSON = running.lesson_named("04_ucb1")
cell = partial(running.solved, LESSON.name)
says = partial(running.says, LESSON.name)
UCB1 = solution(LESSON.path, "UCB1")


def mean_at(result, step):
    return np.interp(step, result.steps, result.regret.mean(axis=1))


def second_half_over_first(result):
    """About 1 for linear regret, and far less for a curve that bends over."""
    end = result.steps[-1]
    return mean_at(result, end) / mean_at(result, end / 2) - 1


def lost(result):
    """The share of runs that gave the best arm under a tenth of their pulls."""
    return np.mean(result.best_pulls[-1] < result.steps[-1] / 10)


def test_greedy_loses_the_best_arm_in_a_quarter_of_runs():
    result = cell("believer").believer
    assert says("about a quarter of them")
    assert lost(result) == approx(0.25, abs=0.05)
    assert np.median(result.final_regret) < 5
    assert second_half_over_first(result) > 0.95


def test_the_opening_question():
    assert says("0.87 and 0.72")
    assert cell("opening-answer").value.tolist() == [0.87, 0.72]


def test_a_fixed_p_is_best_early_and_worst_late():
    fixed, slow, fast = cell("schedules-run").by_schedule.values()
    assert says("best after 100 steps and worst after 10,000")
    assert mean_at(fixed, 100) < mean_at(slow, 100) < mean_at(fast, 100)
    assert mean_at(slow, 10_000) < mean_at(fast, 10_000) < mean_at(fixed, 10_000)
    assert says("under a tenth of these runs") and 0 < lost(fixed) < 0.1
    assert second_half_over_first(fixed) > 0.85
    for result in slow, fast:
        assert lost(result) == 0 and second_half_over_first(result) < 0.25


def test_late_in_the_run_the_bars_are_level_and_the_best_is_shortest():
    widget = running.run_cell(LESSON.notebook.cells, "step-widget", LESSON.folder).value
    widget.controls["t"].value = 2000
    bars = sorted(widget.panels[0].patches, key=lambda bar: bar.get_x())
    tops = [bar.get_y() + bar.get_height() for bar in bars]
    assert np.ptp(tops) < 0.03 and 0.7 < min(tops) < 0.85
    assert bars[0].get_height() > bars[1].get_height() > bars[2].get_height()


def test_the_three_panels():
    result = cell("panels").on_ten_arms
    assert says("ends near 200") and result.final_regret.mean() == approx(200, rel=0.03)
    spread = result.estimates.std(axis=0)
    assert spread[:5].min() > 5 * spread[-1]
    assert says("more than half of the pulls") and result.counts[:, -1].mean() > 1000


def test_the_mended_solver_is_better_on_average_and_worse_in_a_typical_run():
    broken, mended = cell("mended-run").mending.values()
    assert second_half_over_first(broken) > 0.85 and lost(broken) > 0.1
    assert second_half_over_first(mended) < 0.6
    assert says("less than half the height")
    assert mended.final_regret.mean() < broken.final_regret.mean() / 2
    assert np.median(broken.final_regret) < np.median(mended.final_regret)


def test_the_steps_of_the_proof():
    made = cell("excuses")
    misled, uncertain, unexplained = made.excuses / made.n_runs
    assert says("about 115 pulls, where Step 2 allows 713")
    assert uncertain == approx(115, rel=0.03) and round(made.allowed[1]) == 713
    assert misled < 0.05 and unexplained == 0


def test_how_loose_the_bound_is():
    made = cell("loose")
    assert says("about 1,740 and the regret about 200")
    assert made.auer_bound(made.means, 2000) == approx(1740, abs=5)
    assert mean_at(made.ucb1, 2000) == approx(200, rel=0.03)
    at_random = made.means.max() - made.means.mean()
    assert says("costs 900") and 2000 * at_random == approx(900)
    assert says("until about step 4,000")
    assert made.auer_bound(made.means, 4000) > 4000 * at_random
    assert made.auer_bound(made.means, 4400) < 4400 * at_random


def test_tuning_c():
    made = cell("tuning-widget")
    regret = {
        c: simulate(partial(UCB1, c=c), made.three_arms, 1000, 100).final_regret
        for _, c in made.value.controls["value"].options
    }
    assert says("lowest at about $c = 0.5$") and min(regret, key=lambda c: regret[c].mean()) == 0.5
    assert says("less than a third") and regret[0.5].mean() < regret[2**0.5].mean() / 3
    assert np.median(regret[0.1]) < np.median(regret[0.3]) < np.median(regret[0.5])
    assert regret[0.1].max() > 350 and regret[0.1].mean() > regret[2**0.5].mean()
    assert says("regret 2 and the second 46")
    assert np.median(regret[0.1]) == approx(2, abs=1)
    assert np.median(regret[2**0.5]) == approx(46, abs=2)


def test_kl_ucb_wins_and_lies_below_the_asymptotic_line():
    made = cell("race")
    original, narrower, kl = (result.final_regret.mean() for result in made.race.values())
    assert says("the rate is 2.25") and made.rate == approx(2.25, abs=0.005)
    assert says("about half the regret of UCB1 with") and kl / narrower == approx(0.5, abs=0.08)
    assert says("about a fifth of the original's") and kl / original == approx(0.2, abs=0.04)
    assert says("still getting steeper")
    assert (np.diff(mean_at(made.race["UCB1"], [375, 750, 1500, 3000]), 2) > 0).all()
    assert says("All three curves start *below* the line")
    assert all(mean_at(result, 100) < made.rate * np.log(100) for result in made.race.values())
    curve = made.race["KL-UCB"].regret.mean(axis=1)
    assert (curve[1:] < made.rate * np.log(made.steps[1:])).all()


def test_the_bonus_of_p_equals_1_over_t_reproduces_the_published_figures():
    solver = partial(UCB1, c=0.5**0.5)
    # Garivier and Cappé, COLT 2011, figure 1: pulls of the worse arm.
    long = simulate(solver, BernoulliBandit([0.9, 0.8]), 20_000, 300, progress=False)
    assert long.counts[:, 1].mean() == approx(362, rel=0.05)
    # Kaufmann, Cappé and Garivier, AISTATS 2012, figure 1: regret.
    short = simulate(solver, BernoulliBandit([0.1, 0.2]), 500, 5000, progress=False)
    assert short.final_regret.mean() == approx(9.21, rel=0.05)


@pytest.mark.audit
def test_kl_ucb_reproduces_the_published_figures():
    solver = cell("race").KLUCB  # The same two figures.
    long = simulate(solver, BernoulliBandit([0.9, 0.8]), 20_000, 400, progress=False)
    assert long.counts[:, 1].mean() == approx(175.5, rel=0.05)
    short = simulate(solver, BernoulliBandit([0.1, 0.2]), 500, 4000, progress=False)
    assert short.final_regret.mean() == approx(6.99, rel=0.05)


def test_the_forms_that_the_theorem_does_not_cover_meet_its_bound_too():
    """The theorem layer's false failure rate needs this, since it accepts those forms."""
    make = oracle_makers(LESSON.folder)["ucb1"]
    theorem = recorded_oracle("ucb1").layers["theorem"]
    bandit, horizon = theorem.trial.bandit, theorem.trial.horizon
    worst = horizon * bandit.gaps.max()
    for form in make.__globals__["UCB1_VARIANTS"]:
        mean = simulate(form, bandit, horizon, 1000, progress=False).final_regret.mean()
        assert worst * mean_limit(mean / worst, 1000, 1e-8) < theorem.bound
