"""Holds each number and ranking in the prose of lesson 8."""

import re
from functools import cache, partial

import numpy as np
import pytest
from pytest import approx
from scipy.stats import multivariate_normal, norm

from bandit_utils import simulate
from bandit_utils.ads import AD_NAMES, FOUR_ADS, AdBandit, simulate_with_log
from bandit_utils.blind_race import BLIND, HEAT
from bandit_utils.diagrams.contextual_bandits import VISITORS, prediction_and_width
from bandit_utils.plots.ads import AGES, INCOMES
from bandit_utils.solvers.linear import LinearSolver
from bandit_utils.solvers.linear_steps import example_solver
from grading.oracles import solution
from tests.lessons import running

LESSON = running.lesson_beside(__file__)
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
    return longest + 0.5 * np.sqrt(2 * np.log(4 / 0.05) + 3 * np.log(1 + t))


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
    assert says("nearly ten million groups") and 9e6 < 5**10 < 1e7
    assert says("within about 0.02")
    assert made.ridge_fit(made.visitors, made.clicks, 1) == approx(WEIGHTS[0], abs=0.02)


def test_greedy_on_the_fit_has_linear_regret():
    greedy = cell("greedy").greedy
    assert says("about 0.16 a step") and greedy.final_regret.mean() == approx(160, rel=0.1)
    assert late_slope(greedy) == approx(0.16, abs=0.02)


def test_most_of_greedys_regret_comes_from_its_start():
    before, after = cell("greedy").greedy, cell("forced").forced
    assert says("from about 160 to about 35") and after.final_regret.mean() == approx(35, abs=3)
    assert says("More than three quarters")
    assert after.final_regret.mean() < before.final_regret.mean() / 4
    late = after.regret[-1] - after.regret[np.searchsorted(after.steps, 750)]
    assert says("one run in five") and np.mean(late / 250 > 0.03) == approx(0.2, abs=0.05)
    assert says("gains only a little") and 1 < after.final_regret.mean() / regret_with(1) < 1.6
    assert says("The gain grows with time")
    assert late_slope(after) > 3 * late_slope(cell("race").race["LinUCB"])


def test_the_warm_ups_lead_to_a_choice_that_is_not_greedy():
    solver, contexts = example_solver()
    table = np.array(re.findall(r"\d\.\d\d", cell("one-run").printed), float).reshape(4, 3)
    assert says("Greedy would show ad 0. LinUCB shows ad 3")
    assert table.argmax(axis=0).tolist() == [0, 3, 3]
    optimist = LinUCB(4, 5, solver.rng, 3)
    optimist.weights, optimist.inverses = solver.weights, solver.inverses
    assert optimist.select(contexts)[0] == 3
    assert all("Replace the ..." in cell(name).printed for name in ("all-ads", "all-runs"))


def test_a_few_visitors_of_all_ages_say_more_than_many_young_ones():
    live = running.run_cell(LESSON.notebook.cells, "width-widget", LESSON.folder).value

    def oldest(n, audience):
        live.controls["n"].value, live.controls["audience"].value = n, audience
        widths = live.panels[0].images[0].get_array()
        return widths[len(widths) // 2, -1]

    assert says("less than half as large")
    assert oldest(30, "Everyone") < oldest(300, "The young") / 2


def test_in_the_diagram_only_its_width_gets_ad_b_shown():
    ages = np.array(list(VISITORS.values()))
    (a, width_a), (b, width_b) = (prediction_and_width(ad, ages) for ad in "AB")
    assert says("Ad B has the lower prediction for both visitors") and (b < a).all()
    assert list(b + width_b > a + width_a) == [False, True]


def test_linucb_beats_the_blind_solvers():
    result = cell("linucb-run").optimist
    assert says("LinUCB ends near 30, and its curve keeps getting flatter")
    assert result.final_regret.mean() == approx(30, abs=4)
    curve = np.interp([500, 1000, 1500, 2000], result.steps, result.regret.mean(axis=1))
    assert (np.diff(curve, 2) < 0).all()


def test_late_mistakes_are_few_and_cheap_and_lie_along_the_borders():
    _, log = simulate_with_log(LinUCB, FOUR_ADS)
    chances = FOUR_ADS.chances(log.ages, log.incomes)
    gaps = chances.max(axis=-1) - np.take_along_axis(chances, log.ads[..., None], -1)[..., 0]
    lead = np.diff(np.sort(chances)[..., -2:])[..., 0]
    early, late = gaps[:20], gaps[300:]
    assert np.bincount(log.ads[:20].ravel()).min() > 0.15 * early.size
    assert says("almost disappear") and np.mean(log.ads[300:] == 3) < 0.02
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
    assert says("\\alpha \\approx 3.3") and theorems_alpha(1000) == approx(3.3, abs=0.05)


def test_the_steps_of_the_regret_bound():
    made = cell("width-sums")
    assert says("S \\approx 0.57") and np.linalg.norm(WEIGHTS, axis=1).max() == approx(
        0.57, abs=0.005
    )
    assert says("Step 2 is an equality") and made.growth == approx(made.log_determinants)
    assert made.log_determinants <= made.allowed / 2
    u = np.linspace(0, 10, 1001)
    assert (np.minimum(1, u) <= 2 * np.log1p(u)).all()
    assert says("less than half of their bounds") and np.sum(made.capped**2) < made.allowed / 2
    assert made.capped.sum() < np.sqrt(1000 * made.allowed) / 2
    bound = 2 * theorems_alpha(1000) * np.sqrt(1000 * made.allowed)
    assert says("about 2,700") and bound == approx(2700, abs=50)


def test_a_mistake_needs_a_large_width():
    alpha, books = theorems_alpha(300), LinearSolver(4, 20, np.random.default_rng(0), 3)
    shares = []

    def inspect(actions, rewards, contexts):
        chances = contexts @ WEIGHTS.T
        regret = chances.max(axis=1) - chances[books.runs, actions]
        squares = np.einsum("ri,rij,rj->r", contexts, books.inverses[books.runs, actions], contexts)
        shares.append(regret / (2 * alpha * np.sqrt(squares)))
        books.update(actions, rewards, contexts)

    simulate(partial(LinUCB, alpha=alpha), FOUR_ADS, 300, 20, progress=False, watch=inspect)
    assert 0 < np.max(shares) <= 1


def test_the_posterior_is_prior_times_likelihood():
    rng, sigma, ridge = np.random.default_rng(0), 0.5, 2
    seen, rewards, points = rng.normal(size=(6, 3)), rng.random(6), rng.normal(size=(9, 3))
    fit = solution(LESSON.path, "ridge_fit")(seen, rewards, ridge)
    posterior = multivariate_normal(
        fit, sigma**2 * np.linalg.inv(ridge * np.eye(3) + seen.T @ seen)
    )
    prior = norm.logpdf(points, 0, sigma / ridge**0.5).sum(axis=1)
    likelihood = norm.logpdf(rewards, points @ seen.T, sigma).sum(axis=1)
    assert np.ptp(posterior.logpdf(points) - prior - likelihood) == approx(0, abs=1e-9)


def test_tuning_alpha():
    options = [alpha for _, alpha in cell("alpha-widget").value.controls["value"].options]
    assert says("0.5 and 1, with a regret of about 25")
    assert set(sorted(options, key=regret_with)[:2]) == {0.5, 1}
    assert [regret_with(0.5), regret_with(1)] == approx([25, 25], abs=3)
    assert says("about three times") and regret_with(3.3) / regret_with(1) == approx(3, abs=0.4)
    assert regret_with(0) > 1.5 * regret_with(3.3)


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
    assert says("the order is reversed") and regret_with(3.3) > thompson


def test_problem_1_a_misplaced_border():
    ages = np.linspace(-1, 1, 200_001)
    first, second = 0.5 - 0.3 * ages, 0.4 + 0.3 * ages

    def regret(border):
        return np.mean(np.maximum(first, second) - np.where(ages <= border, first, second))

    assert says("5/48") and regret(1) == approx(5 / 48, rel=1e-3)
    assert says("0.15e^2")
    for e in -0.2, 0, 0.05:
        assert regret(1 / 6 + e) == approx(0.15 * e**2, rel=1e-3)


def test_problem_2_one_visitor_and_the_widths():
    rng = np.random.default_rng(0)
    seen, x, others = rng.normal(size=(5, 3)), rng.normal(size=3), rng.normal(size=(50, 3))
    gram = np.eye(3) + seen.T @ seen
    widths, before = solution(LESSON.path, "prediction_widths"), np.linalg.inv(gram)
    square, after = x @ before @ x, np.linalg.inv(gram + np.outer(x, x))
    assert after == approx(before - before @ np.outer(x, x) @ before / (1 + square))
    fall = widths(before, others) ** 2 - widths(after, others) ** 2
    assert fall == approx((others @ before @ x) ** 2 / (1 + square))
    assert says("1 / (1/w^2 + n)")
    for n in 1, 7:
        assert x @ np.linalg.solve(gram + n * np.outer(x, x), x) == approx(1 / (1 / square + n))


@pytest.mark.parametrize("ridge", [0.1, 1, 30])
def test_problem_3_the_bias_of_ridge_regression(ridge):
    rng = np.random.default_rng(0)
    seen, theta, others = rng.normal(size=(2, 3)), rng.normal(size=3), rng.normal(size=(500, 3))
    inverse = np.linalg.inv(ridge * np.eye(3) + seen.T @ seen)
    # The fit is linear in the rewards, so its mean is the fit to their means.
    bias = solution(LESSON.path, "ridge_fit")(seen, seen @ theta, ridge) - theta
    assert bias == approx(-ridge * inverse @ theta)
    widths = solution(LESSON.path, "prediction_widths")(inverse, others)
    assert (np.abs(others @ bias) <= ridge**0.5 * np.linalg.norm(theta) * widths).all()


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


def test_one_unfinished_exercise_hides_no_other_result():
    said = running.said_without(LESSON, "race", "linear_thompson")
    assert "Linear Thompson is left out. Not finished yet" in said
