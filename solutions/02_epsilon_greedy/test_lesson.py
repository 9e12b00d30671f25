"""Holds each number and ranking in the prose of lesson 2, and the published figures."""

import re
from functools import partial

import numpy as np
import pytest
from matplotlib import pyplot
from pytest import approx
from scipy.signal import lfilter

from bandit_utils import BernoulliBandit, simulate
from bandit_utils.diagrams.epsilon_greedy import epsilon_coin
from bandit_utils.drifting import DriftingBandit
from bandit_utils.intervals import margin
from grading.oracles import solution
from tests.lessons import running

LESSON = running.lesson_beside(__file__)
cell = partial(running.solved, LESSON.name)
says = partial(running.says, LESSON.name)


def widget(cell_id):
    return running.run_cell(LESSON.notebook.cells, cell_id, LESSON.folder).value


def mean_regrets(results):
    return [result.final_regret.mean() for result in results.values()]


def lately(result, curve, steps=100):
    """The mean over runs of what a step adds to `curve`, in the last `steps` steps."""
    return (curve[-1] - curve[result.steps == result.steps[-1] - steps]).mean() / steps


def slider_results(name, parameter, values):
    solver, bandit = solution(LESSON.path, name), BernoulliBandit([0.3, 0.5, 0.7])
    return {v: simulate(partial(solver, **{parameter: v}), bandit, 1000, 400) for v in values}


def test_the_best_fixed_epsilon():
    results = slider_results("EpsilonGreedy", "epsilon", cell("epsilon-widget").epsilons)
    regret = dict(zip(results, mean_regrets(results), strict=True))
    assert says("0.05 or 0.1") and min(regret, key=regret.get) in (0.05, 0.1)
    assert says("near 30. Greedy's is near 150")
    assert min(regret.values()) == approx(30, abs=4) and regret[0] == approx(150, abs=25)
    assert says("still very bad") and results[0.01].final_regret.max() > 300
    assert says("all are poor") and results[0.5].final_regret.min() > 2.5 * min(regret.values())
    assert (results[0.5].counts.argmax(axis=1) == 2).all()
    assert says("even worse than never exploring") and regret[1] > regret[0]


def test_the_slope_is_as_derived_and_the_best_epsilon_depends_on_the_horizon():
    made = cell("slope-run")
    for epsilon in 0.1, 0.2:
        derived, measured = made.slopes[epsilon]
        assert measured == approx(derived, rel=0.04)
    small, middle, large = (result.regret.mean(axis=1) for result in made.by_epsilon.values())
    assert says("lies above its floor") and (middle > made.steps * made.slopes[0.1][0]).all()
    assert says("The regret falls much less than that") and small[-1] > middle[-1] / 2
    early = made.steps == 200
    assert says("starts out the highest") and small[early] > max(middle[early], large[early])
    assert says(r"equal to that of $\varepsilon = 0.1$, or lower")
    assert small[-1] < middle[-1] < large[-1]
    derived, measured = made.slopes[0.02]
    assert says("can lift the measured slope") and measured > 0.9 * derived
    assert says("still the smallest") and measured < made.slopes[0.1][1] / 2


def test_the_testbed_reproduces_sutton_and_barto():
    """Second edition, section 2.3 and figure 2.2: greedy earns about 1 of a possible 1.54, and
    finds the best arm in about a third of the runs."""
    greedy, tenth, hundredth = cell("testbed-run").on_testbed.values()
    assert says("1.54 on average") and greedy.means.max(axis=1).mean() == approx(1.54, abs=0.04)
    assert says("rising at about 1.") and lately(greedy, greedy.reward) == approx(1, abs=0.07)
    assert says("about a third") and lately(greedy, greedy.best_pulls) == approx(1 / 3, abs=0.05)
    assert says("about 80%") and lately(tenth, tenth.best_pulls) == approx(0.8, abs=0.03)
    assert says("still far below") and 0.5 < lately(hundredth, hundredth.best_pulls) < 0.7
    rewards = [lately(result, result.reward) for result in (greedy, hundredth, tenth)]
    assert rewards == sorted(rewards)


def test_the_coin_diagram_shows_the_chances_of_the_solver():
    epsilon_coin(0.3)
    drawn = [text.get_text() for text in pyplot.gca().texts]
    pyplot.close("all")
    solver = solution(LESSON.path, "EpsilonGreedy")(3, 20_000, np.random.default_rng(0), 0.3)
    solver.update(np.zeros(20_000, dtype=int), np.ones(20_000))
    assert "0.7 + 0.1 = 0.8" in drawn
    assert np.bincount(solver.select()) / 20_000 == approx([0.8, 0.1, 0.1], abs=0.01)


def test_how_many_steps_annealing_explores():
    def exploring(k, horizon):
        return np.minimum(1, k / np.arange(1, horizon + 1)).sum()

    assert says("about 9 exploring steps") and round(exploring(1, 4000)) == 9
    assert exploring(20, 4000) == approx(20 + 20 * np.log(4000 / 20), rel=0.01)


@pytest.mark.audit
def test_annealing_wins_with_a_good_k_and_loses_with_a_bad_one():
    results = cell("annealed-run").annealing
    fixed, good, bad = mean_regrets(results)
    assert says("less than half the height") and good < fixed / 2
    assert says("the worst of the three") and bad > fixed
    bending = results["Annealed, k = 20"]
    assert lately(bending, bending.regret, 1000) < good / 4000 / 4


@pytest.mark.audit
def test_the_best_k_depends_on_the_gap():
    made = cell("k-run")
    wide, narrow = (
        dict(zip(ks, np.mean(regrets, axis=1), strict=True)) for ks, regrets in made.by_gap.values()
    )
    assert says("$k = 3$ for the wide gap, and $k = 30$ for the narrow gap")
    assert min(wide, key=wide.get) == 3 and min(narrow, key=narrow.get) == 30
    assert says("about double") and narrow[3] / narrow[30] == approx(2, abs=0.4)
    gap = min(float(label.split()[1]) for label in made.by_gap)
    assert says("$k$ above 1,000") and round(5 * 2 / gap**2) == 1000
    assert says("about five") and wide[30] / wide[3] == approx(5, abs=1.3)


def test_the_optimistic_start():
    results = slider_results("OptimisticGreedy", "start", cell("start-widget").starts)
    regret = dict(zip(results, mean_regrets(results), strict=True))
    assert says("one run in eight")
    assert np.mean(results[1].best_pulls[-1] < 100) == approx(1 / 8, abs=0.05)
    assert says("keeps climbing") and lately(results[1], results[1].regret) > 0.015
    assert says("the regret is about 10")
    assert [regret[start] for start in (2, 3, 5)] == approx([10, 10, 10], abs=4)
    assert regret[5] < regret[10] < regret[20] < regret[50]


def test_optimism_can_lose_to_greedy():
    results = cell("many-arms").in_a_hurry
    greedy, optimist = mean_regrets(results)
    assert says("about three times the regret") and optimist / greedy == approx(3, abs=1)
    assert says("usually finds a good arm") and np.median(results["Greedy"].final_regret) < 2
    assert says("every bad arm several times")
    assert results["Optimistic, Q₀ = 5"].counts[:, 1::2].mean() >= 3


def test_optimism_wins_the_same_game_when_it_is_longer():
    made = cell("many-arms")
    greedy, optimist = (
        simulate(solver, made.twenty_arms, 1000, 1000).final_regret
        for solver in made.solvers.values()
    )
    assert says("would win a game of 1,000 steps")
    assert optimist.mean() + margin(optimist) < greedy.mean() - margin(greedy)


def test_where_the_exponential_overflows():
    assert cell("overflow").printed.split()[1:] == ["inf", "nan"]


def test_a_temperature_has_the_units_of_the_reward():
    dial = widget("temperature-widget")

    def chances(temperature, cents):
        dial.controls["temperature"].value, dial.controls["cents"].value = temperature, cents
        return [bar.get_height() for bar in dial.panels[0].patches]

    leaders = chances(0.1, False)[2:]
    assert says("97% of the pulls") and sum(leaders) == approx(0.97, abs=0.005)
    assert says("less than 40%") and min(leaders) > 0.4
    assert chances(0.1, True) == approx([0, 0, 0, 1], abs=1e-6)
    assert chances(10, True)[2:] == approx(leaders)
    assert chances(100, False) == approx([0.25] * 4, abs=0.01)


def test_boltzmann_needs_the_right_temperature():
    made = cell("boltzmann-run")
    tuned, cold, hot = mean_regrets(made.by_temperature)
    fixed = simulate(made.EpsilonGreedy, made.three_arms, 1000, 400).final_regret.mean()
    assert says("comes close to ε-greedy") and 0.9 < tuned / fixed < 1.5
    assert says("more than twice the regret") and min(cold, hot) > 2 * tuned
    assert np.mean(made.by_temperature["Boltzmann, τ = 0.03"].best_pulls[-1] < 100) > 0.4


def test_the_tuned_temperature_loses_to_greedy_on_another_bandit():
    made = cell("boltzmann-run")
    boltzmann, greedy = (result.final_regret for result in made.on_adverts.values())
    assert says("loses to plain greedy")
    assert boltzmann.mean() - margin(boltzmann) > greedy.mean() + margin(greedy)
    means = np.array(made.adverts.means)
    assert says("ten times more rarely") and 10 * means == approx(made.three_arms.means)
    assert says("only 40% of the pulls")
    assert made.boltzmann_probabilities(means[None], 0.1)[0, -1] == approx(0.4, abs=0.005)
    settled = made.on_adverts["Greedy"].counts.argmax(axis=1)
    assert says("in 47% of the runs") and np.mean(settled == 2) == approx(0.47, abs=0.04)


def test_the_best_step_size_for_one_arm():
    tracker, errors = widget("tracking-widget"), {}
    for _, alpha in tracker.controls["alpha"].options:
        tracker.controls["alpha"].value = alpha
        errors[alpha], plain = map(float, re.findall(r"(\d\.\d\d) with", tracker.message.value))
    assert says(r"least at about $\alpha = 0.05$") and min(errors, key=errors.get) == 0.05
    assert errors[0.05] < plain / 2
    # The estimate starts at 0 and the mean has variance 1. That error shrinks by 0.95 a step.
    from_the_start = np.mean(0.95 ** (2 * np.arange(1, 1001)))
    assert says("The widget's error is 0.24") and errors[0.05] == 0.24
    assert np.sqrt(0.05 + from_the_start) == approx(0.24, abs=0.005)


@pytest.mark.audit
def test_forgetting_wins_on_a_drifting_bandit():
    results = cell("drift-run").adrift
    annealed, plain, forgetful = mean_regrets(results)
    assert says("hardly better") and 0.9 < annealed / plain < 1.35
    assert says("about half the regret") and forgetful / plain == approx(0.5, abs=0.08)
    assert says("bend upwards")
    for result in results.values():
        assert lately(result, result.regret, 300) > result.final_regret.mean() / 3000


def test_the_examples_in_the_hints():
    slope, step = (solution(LESSON.path, name) for name in ("exploration_slope", "constant_step"))
    assert says("the slope is 0.15") and slope(np.array([0.2, 0.8]), 0.5) == approx(0.15)
    assert says("a reward of 6 give 3")
    assert step(np.array([[2.0]]), np.array([0]), np.array([6.0]), 0.25) == 3
    assert says("5, 1 and 0, whose mean is 2")
    optimist = solution(LESSON.path, "OptimisticGreedy")(2, 2, np.random.default_rng(0), start=5)
    # In the two runs, the rival's mean is just below 2 and just above.
    for arm, rewards in (0, [1.0, 1.0]), (0, [0.0, 0.0]), (1, [-1.1, -0.9]):
        optimist.update(np.full(2, arm), np.array(rewards))
    assert optimist.select().tolist() == [0, 1]


def test_problem_1_annealing_too_fast():
    steps = np.arange(2, 201)
    assert np.cumprod(1 - 1 / steps**2) == approx((steps + 1) / (2 * steps))
    assert np.cumprod(1 - 1 / steps) == approx(1 / steps)

    class TooFast(solution(LESSON.path, "EpsilonGreedy")):
        def select(self):
            self.epsilon = 1 / (self.t + 1) ** 2
            return super().select()

    result = simulate(TooFast, BernoulliBandit([0.5, 0.7]), 200, 2000)
    assert np.mean(result.best_pulls[-1] == 0) > 1 / 8
    assert says(r"\ge 0.025\, T") and (result.regret.mean(axis=1) > 0.025 * result.steps).all()


@pytest.mark.parametrize("tau", [0.1, 3])
def test_problem_2_the_worst_gap_for_a_temperature(tau):
    gaps = tau * np.linspace(0, 20, 20_001)
    chances = solution(LESSON.path, "boltzmann_probabilities")(np.c_[0 * gaps, gaps], tau)
    cost = gaps * chances[:, 0]
    assert cost == approx(gaps / (1 + np.exp(gaps / tau))) and cost[-1] < 1e-6
    assert says(r"about $1.28\,\tau$") and gaps[cost.argmax()] / tau == approx(1.28, abs=0.005)
    assert says(r"about $0.28\,\tau$") and cost.max() / tau == approx(0.28, abs=0.005)


def test_problem_3_the_best_step_size():
    def squared_error(alpha, noise, drift):
        return (alpha * noise**2 + (1 - alpha) ** 2 * drift**2 / alpha) / (2 - alpha)

    rng = np.random.default_rng(0)
    means = rng.normal(0, 0.5, 200_000).cumsum()
    rewards = means + rng.normal(0, 2, len(means))
    for alpha in 0.1, 0.5, 1:
        errors = lfilter([alpha], [1, alpha - 1], rewards) - means
        assert np.mean(errors**2) == approx(squared_error(alpha, 2, 0.5), rel=0.04)
    bandit, alphas = DriftingBandit(), np.linspace(0.001, 1, 1000)
    assert says(r"$\sigma = 1$ and $s = 0.05$") and (bandit.noise, bandit.drift) == (1, 0.05)
    errors = squared_error(alphas, bandit.noise, bandit.drift)
    assert alphas[errors.argmin()] == approx(0.05, abs=0.002)
    assert says("error of about 0.22") and errors.min() ** 0.5 == approx(0.22, abs=0.005)
