"""Holds each number and ranking in the prose of lesson 5, and the published figure."""

import math
from functools import cache, partial

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, special, stats

from bandit_utils import BernoulliBandit, simulate
from bandit_utils.diagrams.bayesian_ucb import OPENING_ARMS
from bandit_utils.race import TEN_ARMS, UCB1
from bandit_utils.solvers.bayesian import BayesianUCBStub
from bandit_utils.ucb1_race import HEAT, RIVALS
from grading.oracles import solution
from tests.lessons import running

LESSON = running.lesson_beside(__file__)
cell = partial(running.solved, LESSON.name)
says = partial(running.says, LESSON.name)
answer = partial(solution, LESSON.path)


def widget(cell_id):
    return running.run_cell(LESSON.notebook.cells, cell_id, LESSON.folder).value


def test_the_worked_example_ends_at_beta_3_3():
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
    assert says("1,000 they are nearly the same") and np.minimum(*curves(1000)[1:]).mean() > 0.7


def test_an_arm_that_nearly_always_wins_has_a_narrow_posterior():
    moments = answer("beta_moments")
    assert moments(96, 6) == approx((stats.beta.mean(96, 6), stats.beta.std(96, 6)))
    assert (
        says("less than half the standard deviation") and moments(96, 6)[1] < moments(51, 51)[1] / 2
    )


def test_the_scores_of_the_opening_arms():
    known, untried = (sum(answer("beta_moments")(*belief)) for belief in OPENING_ARMS.values())
    assert says("0.79 against 0.75") and (round(untried, 2), round(known, 2)) == (0.79, 0.75)


def test_the_three_panels():
    result = cell("panels").on_ten_arms
    assert says("under 40, less than a fifth") and result.final_regret.mean() < 40
    assert says("about 90% of the pulls")
    assert result.counts[:, -1].mean() / 2000 == approx(0.9, abs=0.03)
    assert result.counts[:, :5].mean() < 10 and result.estimates[:, 1:5].std(axis=0).min() > 0.1


def test_a_tuned_ucb1_is_about_as_good():
    *live, bayesian = (r.final_regret.mean() for r in cell("panels").results.values())
    assert list(cell("panels").results) == ["UCB1", "UCB1, c = 0.5", "Bayesian UCB"]
    recorded = [HEAT.recorded(rival).final_regret.mean() for rival in RIVALS]
    assert says("was about 200") and says("ends close to it")
    for plain, tuned in live, recorded:
        assert plain == approx(200, rel=0.03) and bayesian < plain / 5
        assert tuned == approx(bayesian, abs=7)
    ucb1 = solution(UCB1.notebook(LESSON.folder.parent), UCB1.name)
    bolder = simulate(partial(ucb1, c=0.4), TEN_ARMS, 2000, 1000, progress=False)
    assert says("$c = 0.4$ would even beat") and bolder.final_regret.mean() < bayesian - 2


def moments_by_integration(weight, low, high):
    """The mean and the standard deviation of the density that is in proportion to `weight`."""
    x = np.linspace(low, high, 20_001)
    density = weight(x) / integrate.simpson(weight(x), x=x)
    mean = integrate.simpson(x * density, x=x)
    return mean, integrate.simpson((x - mean) ** 2 * density, x=x) ** 0.5


def test_the_beta_derivation():
    a, b = 2.5, 4.2
    assert special.beta(a + 1, b) == approx(a / (a + b) * special.beta(a, b))
    mean, deviation = moments_by_integration(lambda x: x ** (a - 1) * (1 - x) ** (b - 1), 0, 1)
    assert answer("beta_moments")(a, b) == approx((mean, deviation))
    assert says(r"\mu \cdot \dfrac{\alpha + 1}{\alpha + \beta + 1}")
    assert mean**2 + deviation**2 == approx(mean * (a + 1) / (a + b + 1))
    assert says("the variance $1/12$") and answer("beta_moments")(1, 1)[1] ** 2 == approx(1 / 12)


def test_the_gaussian_posterior_is_what_bayes_rule_gives():
    rewards, noise = np.array([1.3, -0.4, 2.9]), 1.7

    def weight(x):
        return stats.norm.pdf(x) * stats.norm.pdf(rewards[:, None], x, noise).prod(axis=0)

    mean, deviation = moments_by_integration(weight, -9, 9)
    for c in 0, 2:
        assert answer("gaussian_bounds")(rewards.sum(), 3, noise, c) == approx(mean + c * deviation)
    assert says("$S / (N + s^2)$") and mean == approx(rewards.sum() / (3 + noise**2))


def test_two_standard_deviations_are_a_97_7_percent_upper_bound():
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
    assert says("removes nearly all of this regret") and good(1000) < 0.5
    assert says("a regret of over 200") and wrong(1000) > 200
    # 0.2 is the gap of the middle arm: the overrated worst arm has been corrected.
    assert (wrong(1000) - wrong(500)) / 500 == approx(0.2, abs=0.01)


def test_every_fixed_c_has_a_long_tail():
    one, two, three = (result.final_regret for result in cell("tail").by_c.values())
    assert says("is about 7%, and with $c = 3$ it is a few in a thousand")
    assert np.mean(one > 190) == approx(0.25, abs=0.04)
    assert np.mean(two > 190) == approx(0.07, abs=0.012)
    assert 0.0005 < np.mean(three > 190) < 0.006
    assert says("a regret of about 8") and np.median(three) == approx(8, abs=0.7)
    mean, deviation = answer("beta_moments")(1, 4)
    assert says("$c = 3$ is 0.69") and round(mean + 3 * deviation, 2) == 0.69


@pytest.mark.parametrize(("direction", "share"), [(1, 1 / 6), (-1, 2 / 5)])
def test_the_tail_of_c_1_depends_on_how_ties_are_broken(direction, share):
    class InOrder(BayesianUCBStub):
        """Ties go to the first arm, or with `direction=-1` to the last."""

        def select(self):
            mean, deviation = moments(self.alpha, self.beta)
            order = np.arange(self.n_arms)[::direction]
            return order[(mean + self.c * deviation)[:, order].argmax(axis=1)]

    moments = answer("beta_moments")
    solver, bandit = partial(InOrder, c=1), BernoulliBandit([0.9, 0.8])
    regrets = simulate(solver, bandit, 2000, 2000, progress=False).final_regret
    assert says("between about a sixth and two fifths")
    assert np.mean(regrets > 190) == approx(share, abs=0.03)


def test_the_quantile_rescues_the_unlucky_runs():
    fixed, quantile = cell("rescue").rescue.values()
    assert says("loses 0.1 at nearly every step") and fixed.final_regret.mean() > 0.095 * 4000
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


def test_problem_1_how_long_a_neglected_arm_waits():
    quantile = answer("quantile_bounds")
    assert says("q = 1 - t^{-1/(n+1)}") and quantile(1, 4, 50) == approx(1 - 50**-0.25)
    assert says("quantile is about 0.835") and says("about 1,350")
    assert quantile(1, 4, 1350) == approx(0.835, abs=1e-4)
    assert quantile(1 + 0.8 * 1350, 1 + 0.2 * 1350, 1350) == approx(0.835, abs=0.003)
    assert says("six times as long") and quantile(1, 5, 6 * 1350) == approx(0.835, abs=1e-3)
    assert says(r"\frac{1}{\theta^* - r}")
    assert sum(0.1**n / 0.165 ** (n + 1) for n in range(99)) == approx(1 / (0.9 - 0.835))


@cache
def against_a_known_arm(pay, alpha, beta, n):
    """The values of starting with the known arm and with the other, by trying every plan."""
    if n == 0:
        return 0, 0
    same, won, lost = (
        max(against_a_known_arm(pay, *belief, n - 1))
        for belief in ((alpha, beta), (alpha + 1, beta), (alpha, beta + 1))
    )
    return pay + same, (alpha * (1 + won) + beta * lost) / (alpha + beta)


@pytest.mark.parametrize(("n", "wins", "pulls"), [(2, 5, 9), (3, 13, 22)])
def test_problem_2_the_value_of_trying(n, wins, pulls):
    limit = wins / pulls
    assert says(rf"\lambda < {wins}/{pulls} \approx {limit:.3f}")
    for pay in *np.linspace(0.501, 0.666, 30), limit - 1e-9, limit + 1e-9:
        known, untried = against_a_known_arm(pay, 1, 1, n)
        assert (untried > known) == (pay < limit)


def test_problem_3_a_conjugate_prior_for_counts():
    def moments(rewards):
        def weight(x):
            return np.exp(-x) * stats.poisson.pmf(np.c_[rewards], x).prod(axis=0)

        return moments_by_integration(weight, 0, 30)

    found = np.array([moments([3, 1, 5, 3, 3, 2, 4, 0, 6, 3]), moments([3])])
    assert says("31/11 = 2.82") and found.round(2).tolist() == [[2.82, 0.51], [2, 1]]
    assert says("3.32 and 3,") and (found @ [1, 1]).round(2).tolist() == [3.32, 3]
    assert says("3.83 and 4,") and (found @ [1, 2]).round(2).tolist() == [3.83, 4]
