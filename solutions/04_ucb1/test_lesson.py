"""Holds each number and ranking in the prose of lesson 4, and the published figures."""

import copy
from functools import partial

import numpy as np
import pytest
from pytest import approx
from scipy import optimize

from bandit_utils import BernoulliBandit, bernoulli_kl, simulate
from bandit_utils.checks.visible import recorded_oracle
from grading.oracles import solution
from grading.oracles.chance import mean_limit
from grading.oracles.source import oracle_makers
from tests.lessons import running

LESSON = running.lesson_beside(__file__)
cell = partial(running.solved, LESSON.name)
says = partial(running.says, LESSON.name)
answer = partial(solution, LESSON.path)
UCB1 = answer("UCB1")
THREE_ARMS = BernoulliBandit([0.3, 0.5, 0.7])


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


def test_the_mended_solver_has_root_t_regret():
    result = simulate(answer("MendedUCB"), THREE_ARMS, 10_000, 500, progress=False)
    assert says("a little over 50 after 10,000 steps") and 50 < mean_at(result, 10_000) < 56
    assert says("grows like $\\sqrt T$")
    assert mean_at(result, 10_000) / mean_at(result, 2500) == approx(2, abs=0.2)


@pytest.mark.audit
def test_ucb1_overtakes_the_mended_solver():
    mended, ucb1 = (
        simulate(solver, THREE_ARMS, 160_000, 50, progress=False).final_regret.mean()
        for solver in (answer("MendedUCB"), UCB1)
    )
    assert says("about 240 after 160,000, when UCB1's is only about 160")
    assert (mended, ucb1) == approx((240, 160), rel=0.07)


def test_the_derivations_lead_to_the_graded_answers():
    """Each formula is found here as the text asks, by solving its equation numerically."""
    bonus = optimize.brentq(lambda u: np.exp(-2 * 7 * u**2) - 0.05, 0, 9)
    assert answer("upper_bounds")(np.zeros(1), np.array([7]), 0.05) == approx(bonus)
    gaps = np.array([0.4, 0.2])
    pulls = [
        optimize.brentq(lambda n, gap: 2 * np.sqrt(2 * np.log(500) / n) - gap, 1, 1e6, (gap,))
        for gap in gaps
    ]
    rare = np.sum(2 / np.arange(1.0, 1e6) ** 2)
    bound = answer("auer_bound")(np.array([0.3, 0.5, 0.7]), 500)
    assert bound == approx(gaps @ (np.array(pulls) + 1 + rare))


def test_the_steps_of_the_proof():
    made = cell("excuses")
    misled, uncertain, unexplained = made.cases / made.n_runs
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
    rate = made.lai_robbins_rate(made.close)
    assert says("the rate is 2.25") and rate == approx(2.25, abs=0.005)
    assert says("about half the regret of UCB1 with") and kl / narrower == approx(0.5, abs=0.08)
    assert says("about a fifth of the original UCB1's") and kl / original == approx(0.2, abs=0.04)
    assert says("still getting steeper")
    assert (np.diff(mean_at(made.race["UCB1"], [375, 750, 1500, 3000]), 2) > 0).all()
    assert says("All three curves start *below* the line")
    assert all(mean_at(result, 100) < rate * np.log(100) for result in made.race.values())
    curve = made.race["KL-UCB"].regret.mean(axis=1)
    assert (curve[1:] < rate * np.log(made.steps[1:])).all()


def test_the_closing_race_needs_no_lai_robbins_rate():
    cells = copy.deepcopy(LESSON.notebook.cells)
    by_id = {cell.id: cell for cell in cells}
    by_id["lai_robbins_rate"].source = "def lai_robbins_rate(means):\n    raise Unfinished()"
    by_id["race"].source = by_id["race"].source.replace("3000, 100", "30, 5")
    made = running.run_cell(cells, "race", LESSON.folder)
    assert len(made.race) == 3 and not made.guides
    assert "line is left out. Not finished yet: in lai_robbins_rate" in made.printed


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


def noiseless_pulls(scale, gap, horizon):
    """The colleague's formula on two arms that pay their means: the pulls of the worse."""
    better = worse = 1
    for t in range(2, horizon):
        if scale * t**0.25 * (worse**-0.5 - better**-0.5) > gap:
            worse += 1
        else:
            better += 1
    return worse


def test_problem_1_the_price_of_a_fast_growing_bonus():
    assert says(r"N \le s^2 \sqrt T / \Delta^2 + 1")
    ratios = []
    for horizon in 2000, 20_000, 200_000:
        pulls, limit = noiseless_pulls(0.5, 0.4, horizon), 0.25 * horizon**0.5 / 0.16
        assert pulls <= limit + 1
        rest = horizon - pulls - 1
        assert pulls**-0.5 <= 0.4 / (0.5 * rest**0.25) + rest**-0.5
        ratios.append(pulls / limit)
    assert ratios == sorted(ratios) and ratios[-1] > 0.88


def test_problem_2_an_arm_that_has_never_paid():
    pulls = np.arange(1, 400)
    kl = answer("kl_upper_bounds")(np.zeros(399), pulls, 1000)
    assert says(r"q = 1 - e^{-(\ln t)/N}") and kl == approx(1 - 1000 ** (-1 / pulls), abs=1e-4)
    assert says("so 66 pulls") and pulls[kl < 0.1][0] == 66
    hoeffding = answer("upper_bounds")(np.zeros(399), pulls, 1 / 1000)
    assert says("so 346 pulls") and pulls[hoeffding < 0.1][0] == 346


def test_problem_3_two_close_arms():
    assert says(r"16 at $\theta = 0.5$ and about 400 at $\theta = 0.01$")
    gap = 1e-5
    for mean, factor in (0.5, 16), (0.01, 400):
        divergence = bernoulli_kl(mean - gap, mean)
        assert divergence == approx(gap**2 / (2 * mean * (1 - mean)), rel=1e-3, abs=0)
        assert 8 / gap**2 * divergence == approx(factor, rel=0.02)


def test_one_unfinished_exercise_hides_no_other_result():
    said = running.said_without(LESSON, "race", "kl_upper_bounds")
    assert "KL-UCB is left out. Not finished yet" in said
