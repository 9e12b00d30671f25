"""Holds each number and ranking in the prose of lesson 5, and the published figure."""

import math
from functools import partial

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from bandit_utils import BernoulliBandit, simulate
from grading.oracles import solution
from grading.oracles.source import oracle_makers
from tests.lessons import running

LESSON = running.lesson_named("05_bayesian_ucb")
cell = partial(running.solved, LESSON.name)
says = partial(running.says, LESSON.name)
answer = partial(solution, LESSON.path)


def widget(cell_id):
    return running.run_cell(LESSON.notebook.cells, cell_id, LESSON.folder).value


def test_the_lectures_example_ends_at_beta_3_3():
    rewards = np.array([1.0, 1, 0, 0])
    posterior = answer("beta_posterior")
    story = list(cell("lecture-example").story.values())
    assert story == [posterior(rewards[:n], 1, 1) for n in range(5)]
    assert says("We end at $\\mathrm{Beta}(3, 3)$") and story[-1] == (3, 3)
    assert says("13 wins and 5 losses") and posterior(np.repeat([1, 0], [13, 5]), 1, 1) == (14, 6)


def test_three_believers_come_to_agree():
    shown = widget("believers-widget")

    def curves(n):
        shown.controls["n"].value = n
        _, flat, _, wrong = shown.panels[0].lines
        return flat.get_xdata(), flat.get_ydata(), wrong.get_ydata()

    x, _, wrong = curves(20)
    assert says("After 20 pulls the wrong prior") and np.mean(wrong * (x < 0.7)) > 0.97
    assert says("After 200 the curves overlap") and np.minimum(*curves(200)[1:]).mean() > 0.4
    assert says("after 1,000 they nearly coincide") and np.minimum(*curves(1000)[1:]).mean() > 0.7


def test_an_arm_that_nearly_always_wins_has_a_narrow_posterior():
    moments = answer("beta_moments")
    assert moments(96, 6) == approx((stats.beta.mean(96, 6), stats.beta.std(96, 6)))
    assert says("less than half the deviation") and moments(96, 6)[1] < moments(51, 51)[1] / 2


def test_the_three_panels():
    result = cell("panels").on_ten_arms
    assert says("under 40, less than a fifth") and result.final_regret.mean() < 40
    assert says("about 90% of the pulls")
    assert result.counts[:, -1].mean() / 2000 == approx(0.9, abs=0.03)
    assert result.counts[:, :5].mean() < 10 and result.estimates[:, 1:5].std(axis=0).min() > 0.1


def test_two_deviations_are_a_97_7_percent_upper_bound():
    made = cell("coverage")
    assert np.mean((made.low < made.truth) & (made.truth < made.high)) == approx(0.954, abs=0.002)
    assert says("**97.7%**") and np.mean(made.truth < made.high) == approx(0.977, abs=0.002)
    assert says("99.87%") and round(stats.norm.cdf(3), 4) == 0.9987


def test_a_confident_prior_gains_little_and_can_lose_much():
    shown = widget("priors-widget")
    shown.controls["strength"].value = 50
    flat, good, wrong = (
        partial(np.interp, xp=c.get_xdata(), fp=c.get_ydata()) for c in shown.panels[0].lines
    )
    assert says("regret is about 10") and flat(1000) == approx(10, abs=1.5)
    assert says("gains nearly all of it") and good(1000) < 0.5
    assert says("a regret of over 200") and wrong(1000) > 200
    # 0.2 is the gap of the middle arm: the overrated worst arm has been corrected.
    assert (wrong(1000) - wrong(500)) / 500 == approx(0.2, abs=0.01)


def test_every_fixed_c_has_a_shelf():
    one, two, three = (result.final_regret for result in cell("tail").by_c.values())
    assert says("they are about 7%, and with $c = 3$ a few in a thousand")
    assert np.mean(one > 190) == approx(0.25, abs=0.04)
    assert np.mean(two > 190) == approx(0.07, abs=0.012)
    assert 0.0005 < np.mean(three > 190) < 0.006
    assert says("a regret of about 8") and np.median(three) == approx(8, abs=0.7)
    mean, deviation = answer("beta_moments")(1, 4)
    assert says("is 0.69") and round(mean + 3 * deviation, 2) == 0.69


@pytest.mark.parametrize(("direction", "share"), [(1, 1 / 6), (-1, 2 / 5)])
def test_the_shelf_of_c_1_depends_on_how_ties_are_broken(direction, share):
    in_order = oracle_makers(LESSON.folder)["bayesian_ucb"].__globals__["InOrder"]
    solver, bandit = partial(in_order, direction, c=1), BernoulliBandit([0.9, 0.8])
    regrets = simulate(solver, bandit, 2000, 2000, progress=False).final_regret
    assert says("from about a sixth to two fifths")
    assert np.mean(regrets > 190) == approx(share, abs=0.03)


def test_the_quantile_rescues_the_unlucky_runs():
    fixed, quantile = cell("rescue").rescue.values()
    assert says("pays 0.1 at nearly every step") and fixed.final_regret.mean() > 0.095 * 4000
    first_pull = quantile.steps[(quantile.best_pulls > 0).argmax(axis=0)]
    assert says("after 1,000 to 2,000 steps") and np.mean(abs(first_pull - 1500) < 500) > 0.8
    later = quantile.final_regret - quantile.regret[quantile.steps == 2000][0]
    assert np.median(later) < 2 < later.mean() < 50


def test_the_opening_question():
    values = answer("pull_values")
    assert says("\\frac{13}{12}") and values(1, 1, 1, 1, 2) == approx((13 / 12, 13 / 12))
    assert says("three pulls left or fewer") and says("with five or more")
    assert [np.argmax(values(6, 4, 1, 1, n)) for n in (1, 2, 3)] == [0, 0, 0]
    known, untried = values(6, 4, 1, 1, 4)
    assert says("With four they are worth exactly") and known == approx(untried, rel=1e-12)
    assert all(np.argmax(values(6, 4, 1, 1, n)) == 1 for n in range(5, 21))


def test_the_yardstick():
    made = cell("yardstick")
    regret = {c: runs.mean() for c, runs in made.regrets.items()}
    assert says("least possible regret is 1.08") and round(made.least, 2) == 1.08
    assert says("within 5%") and made.least - 0.02 < regret[1] < 1.05 * made.least
    assert says("about a third more") and regret[3] / made.least == approx(4 / 3, abs=0.05)


def test_the_number_of_beliefs():
    values = answer("pull_values")
    values.cache_clear()
    values(1, 1, 1, 1, 30)
    assert says("46,376") and values.cache_info().currsize == math.comb(34, 4) == 46_376
    assert says("5 \\times 10^{41}") and math.comb(1020, 20) == approx(5e41, rel=0.1)


@pytest.mark.parametrize(
    ("n_runs", "tolerance"), [(1500, 0.08), pytest.param(8000, 0.05, marks=pytest.mark.audit)]
)
def test_the_quantile_form_reproduces_the_published_figure(n_runs, tolerance):
    # Kaufmann, Cappé and Garivier, AISTATS 2012, figure 1: the regret of Bayes-UCB.
    solver, bandit = cell("rescue").QuantileUCB, BernoulliBandit([0.1, 0.2])
    result = simulate(solver, bandit, 500, n_runs, progress=False)
    assert result.final_regret.mean() == approx(6.22, rel=tolerance)
