"""Holds each number and ranking in the prose of lesson 12, and the published constant."""

import runpy
from functools import partial

import numpy as np
import pytest
from pytest import approx
from scipy.special import ndtr
from scipy.stats import binom

from bandit_utils import bernoulli_kl, simulate
from bandit_utils.diagrams import worst_case as diagram
from bandit_utils.gaussian import GaussianBandit
from bandit_utils.widgets.worst_case import EXPLORING_PULLS
from bandit_utils.worst_case.identification import eliminate
from bandit_utils.worst_case.records import (
    BUDGETS,
    HORIZONS,
    SIXTEEN_ARMS,
    TWO_ARMS,
    VARIANCE_BANDITS,
    recorded,
    regret_by_gap,
)
from grading.oracles import solution
from tests.lessons import running

LESSON = running.lesson_beside(__file__)
cell = partial(running.solved, LESSON.name)
says = partial(running.says, LESSON.name)
answer = partial(solution, LESSON.path)
exact = answer("explore_first_regret")
GAPS = np.geomspace(0.002, 1, 1000)
PEAKS = np.array([regret_by_gap(horizon).mean.max() for horizon in HORIZONS])


def slope(values):
    return np.polyfit(np.log(HORIZONS), np.log(values), 1)[0]


def wrong_shares(by_budget):
    return np.array([end.wrong.mean() for end in by_budget.values()])


def test_ucb1s_regret_peaks_between_the_ends():
    curve = regret_by_gap(10_000)
    assert says("a peak of about 100, near a gap of 0.06")
    assert curve.mean.max() == approx(100, rel=0.04)
    assert np.interp(0.06, curve.x, curve.mean) == approx(curve.mean.max(), rel=0.04)
    assert says("about half of the time")
    assert curve.mean[0] / curve.x[0] == approx(5000, rel=0.04)
    auer, always = cell("peak").guides.values()
    assert (auer > always)[cell("peak").gaps < 0.06].all()
    assert (np.interp(curve.x, cell("peak").gaps, auer) > curve.mean).all()


def test_the_exact_regret_is_that_of_lesson_1s_solver():
    solver = solution(running.lesson_named("01_regret").path, "ExploreFirst")
    regret = simulate(partial(solver, m=6), GaussianBandit([0, 0.3], 0.7), 60, 20_000).final_regret
    assert exact(np.array([0.3]), 6, 60, 0.7) == approx(regret.mean(), rel=0.03)


def test_the_best_m_of_the_widget():
    curves = {m: exact(GAPS, m, 10_000, 0.5) for m in EXPLORING_PULLS}
    assert says("$m = 100$, with a worst case of about 120")
    assert min(curves, key=lambda m: curves[m].max()) == 100
    assert curves[100].max() == approx(120, abs=4)
    assert all((GAPS[curve.argmax()] == 1) == (m > 100) for m, curve in curves.items())
    ucb1 = regret_by_gap(10_000)
    assert ucb1.mean.max() < curves[100].max()
    assert (np.interp(ucb1.x, GAPS, curves[100]) < ucb1.mean - 3 * ucb1.se).any()


@pytest.mark.parametrize("horizon", HORIZONS)
def test_the_steps_towards_the_power_two_thirds(horizon):
    ms = np.geomspace(1, horizon / 2, 3000)
    bound = ms + horizon / np.sqrt(2 * np.e * ms)
    assert ms[bound.argmin()] == approx((horizon**2 / (8 * np.e)) ** (1 / 3), rel=0.01)
    assert says(r"3m \approx 1.07") and bound.min() / horizon ** (2 / 3) == approx(1.07, abs=0.005)
    assert says("about 16% of the time") and says(r"more than $0.11\, T^{2/3}$")
    for m, most in zip(ms[::100], bound[::100], strict=True):
        assert exact(GAPS, m, horizon, 0.5).max() <= most
        gap = 1 / np.sqrt(2 * m)
        regret = exact(gap, m, horizon, 0.5)
        assert (regret / gap - m) / (horizon - 2 * m) == approx(0.16, abs=0.005)
        assert m >= horizon ** (2 / 3) or regret > 0.11 * horizon ** (2 / 3)


def test_the_two_rates():
    explore_first, bound = map(np.array, cell("rates").rates.values())
    assert says("slightly lower at $T = 100$") and 0.8 < explore_first[0] / PEAKS[0] < 0.9
    assert says("about equal at 1,000") and explore_first[1] == approx(PEAKS[1], rel=0.08)
    assert says("about 530 and UCB1's about 340")
    assert (explore_first[-1], PEAKS[-1]) == approx((530, 340), abs=6)
    assert slope(explore_first) == approx(2 / 3, abs=0.02)
    assert says("about 0.56") and slope(PEAKS) == approx(0.56, abs=0.01)
    assert slope(bound) == approx(slope(PEAKS), abs=0.01)
    assert says("about 18 times") and bound / PEAKS == approx(18, abs=1)
    made = cell("peak")
    crossing = made.gaps[np.abs(np.subtract(*made.guides.values())).argmin()]
    assert answer("ucb_worst_case")(2, 10_000, 0.5)[0] == approx(crossing, rel=0.05)


def test_the_decomposition_and_the_change_of_measure():
    mean, divergence, first, reweighted, second = cell("evidence").found.values()
    assert mean == approx(divergence, abs=0.02) and reweighted == approx(second, abs=0.02)
    assert says("from about 0.6 to about 0.4") and (first, second) == approx((0.6, 0.4), abs=0.02)


def test_the_floor_reproduces_the_published_constant():
    """Lattimore and Szepesvári 2020, Theorem 15.2."""
    assert says(r"\frac{1}{27}") and says(r"16\sqrt e \approx 26.4") and says("Pinsker's gives 16")
    assert "/ 16.0," in cell("floors").printed and "/ 26.4," in cell("floors").printed
    for n_arms, horizon, sigma in (2, 1, 1), (10, 10_000, 1), (5, 300, 0.5):
        best = sigma / 2 * np.sqrt((n_arms - 1) / horizon)
        floors = answer("regret_floors")(best * np.linspace(0.5, 1.5, 101), n_arms, horizon, sigma)
        assert np.argmax(floors, axis=1).tolist() == [50, 50]
        pinsker, huber = sigma * np.sqrt((n_arms - 1) * horizon) / np.max(floors, axis=1)
        assert (pinsker, huber) == approx((16, 16 * np.e**0.5)) and np.ceil(huber) == 27


def test_in_the_replay_the_largest_gap_goes_first():
    bandit = answer("four_arms")
    end = eliminate(answer("elimination_round"), bandit, 0.05, n_runs=1)
    assert says("0.4, 0, 0.8 and 0.2") and end.gaps == approx([0.4, 0, 0.8, 0.2])
    middle, best, worst, rival = end.counts[0]
    assert 4 * worst < middle < rival / 4 and rival == best
    widget = running.run_cell(LESSON.notebook.cells, "replay-widget", LESSON.folder).value
    widget.controls["n"].value = 2000
    assert f"stopped after round {best}, and named arm 1" in widget.message.value
    ucb1 = solution(running.lesson_named("04_ucb1").path, "UCB1")
    best_pulls = simulate(ucb1, bandit, end.counts.sum(), 50).counts[:, 1]
    assert says("most of the late pulls") and best_pulls.mean() > 0.7 * end.counts.sum()


def test_confidence_is_cheap_and_small_gaps_are_dear():
    made = cell("confidence")
    loose, strict = made.ends.values()
    assert says("about 30% more pulls")
    assert strict.counts.sum() / loose.counts.sum() == approx(1.3, abs=0.02)
    assert says("by 4 or 5") and says("No run is wrong")
    for p, end in made.ends.items():
        pulls = end.counts.mean(axis=0)[[2, 0, 3]]
        assert pulls[1:] / pulls[:-1] == approx([4.7, 4.7], abs=0.4) and not end.wrong.any()
        for gap, most in zip(end.gaps, end.counts.max(axis=0), strict=True):
            width, _ = made.elimination_round(np.ones((1, 4), bool), 0, most - 1, p, 0.5)
            assert 4 * width >= gap


def test_the_least_regret_goes_with_the_most_errors():
    [equal] = cell("two-goals").on_two_arms.values()
    original, tuned = (curve.mean for curve in recorded("Wrong of 2").values())
    assert says("a gap of 0.05") and np.ptp(TWO_ARMS.means) == approx(0.05)
    excess = tuned - np.maximum(original, wrong_shares(equal))
    assert says("wrong the most often") and (excess > 0).all()
    errors = recorded("Wrong of 2")["UCB1, c = 0.5"].se
    assert says("most clearly at a budget of 2,000") and BUDGETS[(excess / errors).argmax()] == 2000
    assert wrong_shares(equal) == approx(ndtr(-0.05 * np.sqrt(BUDGETS)), abs=0.02)
    assert original == approx(wrong_shares(equal), abs=0.02) and wrong_shares(equal)[-1] == 0
    more, less = (curve.mean for curve in recorded("Regret of 2").values())
    assert (less < more).all() and (more < [end.regret.mean() for end in equal.values()]).all()


def test_halving_beats_equal_shares_and_ucb1_beats_both():
    equal, halving = cell("tournament").on_sixteen_arms.values()
    assert says("0.05 to 0.8 in steps of 0.05")
    assert np.array(SIXTEEN_ARMS.means) == approx(0.05 * np.arange(1, 17))
    assert (wrong_shares(halving) < wrong_shares(equal)).all()
    assert says("about half of the budget")
    assert wrong_shares(halving)[:-1] == approx(wrong_shares(equal)[1:], abs=0.02)
    original, tuned = (curve.mean for curve in recorded("Wrong of 16").values())
    assert says("with either $c$")
    assert (np.maximum(original, tuned) < wrong_shares(halving))[:-1].all()
    assert says("At the two smallest budgets") and (tuned < original - 0.05)[:2].all()
    more, less = (curve.mean for curve in recorded("Regret of 16").values())
    assert (less < np.minimum(more, [end.regret.mean() for end in halving.values()])).all()
    levels = np.unique(halving[16_000].counts)
    assert says("only four decisions") and len(levels) == 4
    assert says("twice as many pulls") and levels[-1] - levels[-2] == 2 * equal[16_000].counts.max()


def test_the_bernstein_bonus_beats_kl_ucb_only_on_rewards_that_are_not_bernoulli():
    rare, even, steady = (
        [*(curve.mean[-1] for curve in recorded(name).values()), result.final_regret.mean()]
        for name, result in cell("clicks").clicks.items()
    )  # Each lists UCB1, KL-UCB and Bernstein.
    assert says("each with a gap of 0.04")
    assert [np.ptp(bandit.means) for bandit in VARIANCE_BANDITS.values()] == approx([0.04] * 3)
    assert says("about 39, and UCB1 about 63") and says("than both, with about 11")
    assert rare == approx([63, 11, 39], abs=1)
    assert says("about 104, and the other two about 60") and even == approx([60, 60, 104], abs=3)
    assert says("end at about 62") and says("its regret is about 37")
    assert steady == approx([62, 62, 37], abs=1)


@pytest.mark.parametrize("mean", [0.01, 0.05, 0.5])
@pytest.mark.parametrize("n", [20, 300, 5000])
def test_the_empirical_bernstein_interval_covers(mean, n):
    wins = np.arange(n + 1.0)
    widths = answer("bernstein_widths")(np.full(n + 1, n), wins, wins, 0.05)
    assert binom.pmf(wins, n, mean) @ (np.abs(wins / n - mean) > widths) <= 0.05


def test_problem_1():
    p, q = np.meshgrid(*[np.linspace(0.01, 0.99, 50)] * 2)
    assert (bernoulli_kl(p, q) >= 2 * (p - q) ** 2 - 1e-12).all()
    ahead, behind = (bernoulli_kl(p, x) - 2 * (p - x) ** 2 for x in (q + 1e-7, q - 1e-7))
    assert (ahead - behind) / 2e-7 == approx((q - p) * (1 / (q * (1 - q)) - 4), abs=1e-5)


def test_problem_2():
    n = np.arange(1, 2000)
    divergence = n * 0.1**2 / (2 * 0.5**2)
    pinsker, huber = 1 - np.sqrt(divergence / 2), np.exp(-divergence) / 2
    assert says(r"n \ge 97") and n[pinsker <= 0.02][0] == 97
    assert says(r"n \ge 161") and n[huber <= 0.02][0] == 161
    assert says("you need 542") and n[ndtr(-0.05 * np.sqrt(n) / 0.5) <= 0.01][0] == 542
    assert says("never exceeds 100 readings") and n[pinsker <= 1e-12][0] == 100
    assert says(r"50 \ln(1/p)") and n[huber <= 2e-12][0] == approx(50 * np.log(1e12), rel=0.06)


def test_problem_3():
    lengths = 2.0 ** np.arange(30)  # The ratio is highest at the first step of a block.
    ratios = np.sqrt(lengths).cumsum() / np.sqrt(lengths)
    assert says("at most 3.42") and ratios.max() < 2 + 2**0.5 < 3.42
    assert ratios[-1] == approx(2 + 2**0.5, abs=1e-3)


@pytest.mark.audit
def test_the_record_is_what_its_script_makes():
    script = runpy.run_path(str(LESSON.folder / "record.py"))
    curves = [
        *script["gap_curves"](HORIZONS[:3]),
        *script["budget_curves"](TWO_ARMS, BUDGETS[:3]),
        *script["budget_curves"](SIXTEEN_ARMS, BUDGETS[:3]),
        *script["click_curves"](),
    ]
    for experiment, label, curve in curves:
        kept = recorded(experiment)[label].mean[: len(curve.x)]
        assert kept == approx(curve.mean, rel=1e-4), (experiment, label)


def test_the_diagrams_medium_gap_costs_the_most():
    tiny, medium, large = exact(np.array(list(diagram.GAPS)), diagram.PULLS, 10_000, diagram.SIGMA)
    assert says("after 100 pulls") and diagram.PULLS == 100
    assert medium > 2 * max(tiny, large)
