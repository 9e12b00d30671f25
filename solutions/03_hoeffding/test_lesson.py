"""Holds each number and ranking in the prose of lesson 3."""

from functools import partial
from math import comb

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binom, norm

from bandit_utils import bernoulli_kl
from grading.oracles import solution
from tests.lessons import running

LESSON = running.lesson_beside(__file__)
cell = partial(running.solved, LESSON.name)
says = partial(running.says, LESSON.name)
hoeffding_bound, sum_tail, half_width, anytime_half_width = (
    solution(LESSON.path, name)
    for name in ("hoeffding_bound", "sum_tail", "half_width", "anytime_half_width")
)


def widget(cell_id):
    return running.run_cell(LESSON.notebook.cells, cell_id, LESSON.folder).value


def exact_miss(n, mean, width):
    return binom.pmf(k := np.arange(n + 1), n, mean)[abs(k / n - mean) > width].sum()


def exact_ever_missed(widths):
    """For a fair coin, by following the chance of each number of wins among runs yet to miss."""
    inside, missed = np.ones(1), []
    for n, width in enumerate(widths, 1):
        inside = np.convolve(inside, [0.5, 0.5])
        inside[abs(np.arange(n + 1) / n - 0.5) > width] = 0
        missed.append(1 - inside.sum())
    return np.array(missed)


def test_no_simulated_sum_comes_close():
    assert says("none reaches even 450") and cell("dice").sums.max() < 450


def test_the_worked_example_of_the_theorem():
    assert says(r"e^{-2} \approx 0.14") and round(hoeffding_bound(100, 0.1, 0, 1), 2) == 0.14
    assert says(r"e^{-8} \approx 0.0003") and round(hoeffding_bound(400, 0.1, 0, 1), 4) == 0.0003


def test_the_bound_for_the_dice():
    assert says("1.523 \\times 10^{-8}") and "1.523e-08" in cell("dice-bound").printed
    assert hoeffding_bound(100, 1.5, 1, 6) == approx(np.exp(-18))
    assert says("once in 65 million") and 65e6 < np.exp(18) < 66e6


def test_the_bound_for_any_range_is_the_theorem_on_a_new_scale():
    assert says(r"put $u/(h - \ell)$ where the theorem has $u$")
    assert hoeffding_bound(30, 2, -3, 7) == approx(np.exp(-2 * 30 * (2 / 10) ** 2))


@pytest.mark.parametrize("mean", [0.02, 0.3, 0.5, 0.9])
def test_each_step_of_the_lemma(mean):
    lam, step = np.linspace(-8, 8, 16_001, retstep=True)
    x = np.linspace(0, 1, 11)[:, None]
    assert (np.exp(lam * x) <= 1 - x + x * np.exp(lam) + 1e-9).all()
    psi = -lam * mean + np.log(1 - mean + mean * np.exp(lam))
    q = mean * np.exp(lam) / (1 - mean + mean * np.exp(lam))
    assert says(r"\psi'(\lambda) = q - Q, \qquad \psi''(\lambda) = q\,(1 - q)")
    assert np.allclose(np.gradient(psi, step)[1:-1], (q - mean)[1:-1], atol=1e-6)
    assert np.allclose(np.diff(psi, 2) / step**2, (q * (1 - q))[1:-1], atol=1e-6)
    assert says(r"\le e^{\lambda^2 / 8}") and (psi <= lam**2 / 8 + 1e-12).all()


def test_the_best_lambda_gives_the_theorem():
    lam, n, u = np.linspace(0, 5, 5001), 40, 0.15
    bounds = np.exp(-lam * n * u + n * lam**2 / 8)
    assert says(r"lowest at $\lambda = 4u$") and lam[bounds.argmin()] == approx(4 * u)
    assert bounds.min() == approx(hoeffding_bound(n, u, 0, 1))


@pytest.mark.parametrize("sigma", [0.5, 1, 2])
def test_chernoffs_method_gives_the_exponential_of_lesson_1(sigma):
    lam, m, gap = np.linspace(0, 1, 2001), 50, 0.4
    bounds = np.exp(-lam * m * gap + m * lam**2 * sigma**2)
    assert says(r"$\lambda = \Delta / (2\sigma^2)$")
    assert lam[bounds.argmin()] == approx(gap / (2 * sigma**2))
    assert says(r"\exp\Big(-\frac{m \Delta^2}{4 \sigma^2}\Big)")
    assert bounds.min() == approx(np.exp(-m * gap**2 / (4 * sigma**2)))
    assert norm.sf(gap, scale=sigma * np.sqrt(2 / m)) < bounds.min()
    assert says("For a normal reward with standard deviation")
    moment = norm(scale=sigma).expect(lambda x: np.exp(0.7 * x), lb=-30, ub=30)
    assert moment == approx(np.exp(0.7**2 * sigma**2 / 2))


def test_the_sharper_exponential_for_bounded_rewards():
    for m in 1, 10, 300, 3000:
        for worse, best in (0.1, 0.9), (0.3, 0.7), (0.45, 0.55), (0.01, 0.11):
            wins = np.arange(m + 1)
            misled = binom.pmf(wins, m, worse) @ binom.cdf(wins, m, best)
            assert misled <= np.exp(-m * (best - worse) ** 2)
    assert says("below 0.05 at $m = 300$") and np.exp(-300 * 0.1**2) < 0.05 < np.exp(-299 * 0.1**2)


def test_the_exact_chance_agrees_with_counting_in_integers():
    # Inclusion and exclusion counts the ways to a sum of at most 200, which mirror 500 or more.
    ways = sum((-1) ** k * comb(100, k) * comb(200 - 6 * k, 100) for k in range(17))
    made = cell("loose")
    assert made.exact[-1] == approx(ways / 6**100, rel=1e-9, abs=0)
    assert says("2.52 \\times 10^{-20}") and "2.52e-20" in made.printed
    assert says("600 billion") and made.bound[-1] / made.exact[-1] == approx(6e11, rel=0.01)
    assert (np.array(made.exact) < made.bound).all()


def test_a_die_of_ones_and_sixes_comes_much_closer_to_the_bound():
    assert np.exp(-18) / 50 < sum_tail(np.array([0.5, 0, 0, 0, 0, 0.5]), 100, 500) < np.exp(-18)


def test_the_bound_is_closest_for_coins_that_are_nearly_fair():
    live, ratios = widget("coin-widget"), {}
    for _, mean in live.controls["mean"].options:
        live.controls["mean"].value = mean
        bound, exact = (line.get_ydata() for line in live.panels[0].lines)
        assert (exact <= bound).all()
        ratios[mean] = bound[-1] / exact[-1]
    assert says("means of 0.4 or 0.5") and set(sorted(ratios, key=ratios.get)[:2]) == {0.4, 0.5}
    assert ratios[0.5] < 10 and min(ratios[0.02], ratios[0.8]) > 1e6


def test_a_narrow_interval_costs_more_pulls_than_high_confidence():
    assert says("four times the pulls") and says(r"$U$ falls as $1/\sqrt N$")
    assert half_width(400, 0.1, 0, 1) == approx(half_width(100, 0.1, 0, 1) / 2)
    assert says("less than twice as many")
    assert half_width(200, 0.01, 0, 1) < half_width(100, 0.1, 0, 1)


def test_coverage_is_above_the_promise():
    live = widget("intervals-widget")
    assert len(live.panels[0].collections[1].get_segments()) > 0, "some misses to see"
    assert says("it is about 99%")
    for _, n in live.controls["n"].options:
        assert exact_miss(n, 0.5, half_width(n, 0.05, 0, 1)) < 0.011
        for _, p in live.controls["p"].options:
            assert exact_miss(n, 0.5, half_width(n, p, 0, 1)) < p / 2


def test_separating_two_arms():
    made = cell("apart")
    assert says("3,506 pulls") and made.enough == 3506
    assert 4 * half_width(3506, 0.025, 0, 1) < 0.1 < 4 * half_width(3505, 0.025, 0, 1)
    assert made.pulls_to_separate(0.01, 0.05) == approx(100 * 3506, rel=0.001)
    ahead, apart = (made.pulls[(share >= 0.95).argmax()] for share in made.outcomes.values())
    assert says("about half as many") and apart == approx(3506 / 2, rel=0.15)
    assert says("after about 150 pulls") and ahead == approx(150, rel=0.2)


def test_a_few_of_the_drawn_runs_leave_the_funnel():
    made = cell("peek")
    assert 2 <= 60 * made.ever_missed(made.fair_flips(60, 2000), 0.5, made.widths)[-1] <= 10


def test_peeking_breaks_the_promise():
    made = cell("peek")
    exact = exact_ever_missed(made.widths)
    assert says("about 1% of the time or less")
    assert max(made.once) < 0.013
    assert max(exact_miss(n, 0.5, made.widths[n - 1]) for n in range(1, 300)) < 0.013
    assert says("passes 5% within about 100 pulls, is above 10% at the end")
    for curve in made.peeking, exact:
        assert curve[30] < 0.05 < curve[99] and curve[-1] > max(0.1, curve[999] + 0.01)
    assert made.peeking == approx(exact, abs=0.02)


def test_the_union_bound_repairs_it():
    made = cell("repaired")
    assert says("one four-millionth") and approx(4e6, rel=0.001) == 2000 * 2001
    assert says("2.3 times as wide") and made.anytime[-1] / made.plain[-1] == approx(2.3, abs=0.05)
    assert says("hardly any run misses") and made.missed["Anytime intervals"][-1] < 0.002
    assert exact_ever_missed(made.anytime)[-1] < 0.002
    spent = 2 * hoeffding_bound(made.pulls, made.anytime, 0, 1).sum()
    assert spent == approx(0.05 * (1 - 1 / 2001))


def test_a_wrong_range():
    assert says("two runs in three") and approx(2 / 3, abs=0.01) == 0.98**20
    live, covered = widget("range-widget"), {}
    for high in 1, 20, 50, 200:
        live.controls["high"].value = high
        covered[high] = np.array(live.panels[0].lines[0].get_ydata())
    assert says("never reaches even 50%") and covered[1].max() < 0.5
    assert says("no run's interval contains the true mean") and half_width(20, 0.05, 0, 1) < 1
    assert covered[1][list(live.panels[0].lines[0].get_xdata()).index(20)] == 0
    assert says("a highest reward of 20 happens to work")
    assert min(covered[high].min() for high in (20, 50, 200)) > 0.95
    assert says("16 times the pulls")
    assert half_width(16, 0.05, 0, 200) == approx(half_width(1, 0.05, 0, 50))


def test_the_mark_scheme():
    plain = half_width(312, 0.05, 0, 1)
    assert says("One large purchase is enough") and 200 / 312 - plain > 0.4
    assert says("about twofold here") and anytime_half_width(312, 0.05) / plain == approx(
        2, abs=0.1
    )


def test_problem_1_chebyshev_against_hoeffding():
    chebyshev = {n: 1 / (4 * n * 0.1**2) for n in (100, 1000)}
    assert says("Chebyshev gives 0.25") and list(chebyshev.values()) == approx([0.25, 0.025])
    assert all(exact_miss(n, 0.5, 0.0999) < bound for n, bound in chebyshev.items())
    assert says(r"\approx 0.27") and 2 * hoeffding_bound(100, 0.1, 0, 1) == approx(0.27, abs=0.005)
    assert says(r"4 \times 10^{-9}")
    assert 2 * hoeffding_bound(1000, 0.1, 0, 1) == approx(4e-9, rel=0.05)


def test_problem_2_chernoffs_method_without_the_lemma():
    lam = np.linspace(0, 6, 60_001)
    for mean, x in (0.5, 0.6), (0.3, 0.9), (0.02, 0.1):
        exponent = -lam * x + np.log(1 - mean + mean * np.exp(lam))
        assert np.exp(lam[exponent.argmin()]) == approx(x * (1 - mean) / (mean * (1 - x)), rel=1e-3)
        assert -exponent.min() == approx(bernoulli_kl(x, mean))
        assert -exponent.min() > 2 * (x - mean) ** 2
    divergence = bernoulli_kl(0.1, 0.02)
    assert says(r"\approx 0.0843") and divergence == approx(0.0843, abs=5e-5)
    assert says(r"2.2 \times 10^{-4}") and np.exp(-100 * divergence) == approx(2.2e-4, abs=5e-6)
    assert says(r"\approx 0.28") and hoeffding_bound(100, 0.08, 0, 1) == approx(0.28, abs=0.005)
    assert says(r"3.4 \times 10^{-5}") and binom.sf(9, 100, 0.02) == approx(3.4e-5, abs=5e-7)


def test_problem_3_the_luckiest_of_many_arms():
    def best_share(k, n):
        return np.sum(1 - binom.cdf(np.arange(n), n, 0.5) ** k) / n

    lam = np.linspace(0.1, 200, 20_000)
    for k, n in (2, 1), (10, 400), (100, 50):
        bound = np.sqrt(np.log(k) / (2 * n))
        assert np.min(np.log(k) / lam + lam / (8 * n)) == approx(bound, rel=1e-4)
        assert best_share(k, n) - 0.5 < bound
    assert says(r"\le 0.215") and bound == approx(0.215, abs=5e-4)
    assert says("expected share is 67.6%") and best_share(100, 50) == approx(0.676, abs=5e-4)
