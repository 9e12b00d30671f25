"""Holds each number and ranking in the prose of lesson 14, and the published figure."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import product

import numpy as np
import pytest
from matplotlib import pyplot
from pytest import approx
from scipy import stats

from bandit_utils import BernoulliBandit, Unfinished, simulate
from bandit_utils.diagrams.experiments_and_logs import KEPT, VISITORS
from bandit_utils.logs import example
from bandit_utils.logs.calls import estimates
from bandit_utils.logs.designs import EvenSplit, TwoArmedThompson
from bandit_utils.logs.digits import digit_bandit
from bandit_utils.plots.logs import holds, show_digits
from bandit_utils.widgets.logs import intervals_by_epsilon
from grading.oracles import solution
from tests.lessons import running

LESSON = running.lesson_beside(__file__)
cell = partial(running.solved, LESSON.name)
says = partial(running.says, LESSON.name)
answer = partial(solution, LESSON.path)
WEIGHTED = "ips", "self_normalised", "doubly_robust"
DIGITS = digit_bandit()
TRUTH = DIGITS.true_value


@cache
def experiment(floor, rates):
    """As in the first widget: each run's z, and the result."""
    solver = partial(TwoArmedThompson, floor=floor)
    result = simulate(solver, BernoulliBandit(rates), 708, 2000, progress=False)
    return answer("z_scores")(result.counts, result.totals), result


def rejected(floor, rates):
    return np.mean(np.abs(experiment(floor, rates)[0]) > 1.96)


def logs(epsilon, n_logs=200):
    return (DIGITS.log(epsilon, seed=seed) for seed in range(n_logs))


@cache
def results(name, epsilon):
    return estimates(name, answer(name), logs(epsilon))


def test_a_test_of_100_each_has_little_power():
    null, real = cell("small-test").differences.values()
    assert 1.96 * np.sqrt((0.21 + 0.24) / 100) == approx(0.13, abs=0.005)
    assert says("about 30% of the tests") and np.mean(real > 0.135) == approx(0.3, abs=0.03)
    assert np.mean(np.abs(null) > 0.135) < 0.05


def test_the_sample_size_reproduces_the_published_example():
    # Chow, Shao and Wang, Sample Size Calculations in Clinical Research, example 4.2.4.
    assert says("whose answer is 70") and answer("sample_size")(0.65, 0.2, 0.05, 0.8) == 70


def test_the_planned_size_has_the_planned_level_and_power():
    assert says("354 visitors for each page, so 708") and " 354 " in cell("sizes").printed
    assert says("over 50,000 for each") and 50_000 < cell("sizes").n < 55_000
    wins = np.arange(355.0)
    totals = np.array(list(product(wins, wins)))
    declared = np.abs(answer("z_scores")(np.full_like(totals, 354), totals)) > 1.96
    for rate, promised in (0.3, 0.05), (0.4, 0.8):
        chances = stats.binom.pmf(totals, 354, [0.3, rate]).prod(axis=1)
        assert chances[declared].sum() == approx(promised, abs=0.005)


def test_the_price_of_the_test():
    even, thompson = cell("regret-run").results.values()
    assert says("loses 35 sales, and Thompson sampling about 10")
    assert [round(result.final_regret.mean()) for result in (even, thompson)] == [35, 10]
    assert says("at least 99% of the runs")
    assert all(np.mean(np.diff(result.estimates) > 0) >= 0.99 for result in (even, thompson))
    assert says("loses 106 sales, and Thompson sampling only about 6")
    assert round(simulate(EvenSplit, BernoulliBandit([0.3, 0.6]), 708, 1).final_regret[0]) == 106
    assert round(experiment(0, (0.3, 0.6))[1].final_regret.mean()) == 6


def test_thompson_sampling_understates_the_worse_arm():
    made = cell("bias-run")
    assert made.of_a["A/B test"].mean() == approx(0.3, abs=0.002)
    a, b = made.means.mean(axis=0)
    assert says("at about 0.265") and a == approx(0.265, abs=0.003)
    assert b == approx(0.4, abs=0.004)
    assert says("advantage by about a third") and (b - a) / 0.1 == approx(4 / 3, abs=0.05)


def test_the_examples_in_the_hints():
    assert says("0.0021 and 0.0048, and the z-score is 1.20")
    z = answer("z_scores")(np.array([[100.0, 50]]), np.array([[30.0, 20]]))
    assert z == approx(0.1 / np.sqrt(0.0021 + 0.0048)) and z.round(2) == 1.2
    assert says("1/2, 1/3 and 3/4")
    assert answer("urn_propensities")([1, 0, 1], [1, 0, 1], 1) == approx([1 / 2, 1 / 3, 3 / 4])
    assert says("(2, 2, 2, 0) you should get 3, and for (8, 1, 1) about 1.52")
    for weights, size in ([2, 2, 2, 0], 3), ([8, 1, 1], 1.52):
        n, policy = len(weights), np.array(weights)[:, None] / 10
        found = answer("self_normalised")(np.zeros(n, int), np.ones(n), np.full(n, 0.1), policy)
        assert found[2] == approx(size, abs=0.005)


def test_what_a_floor_buys():
    alike, unlike = (0.3, 0.3), (0.3, 0.4)
    assert says("about 15% of the runs") and rejected(0, alike) == approx(0.15, abs=0.01)
    assert says("only about 60%") and rejected(0, unlike) == approx(0.6, abs=0.02)
    assert says("down to about 7% and the power up to about 70%, for half the regret")
    assert rejected(0.2, alike) == approx(0.07, abs=0.005)
    assert rejected(0.2, unlike) == approx(0.7, abs=0.02)
    assert experiment(0.2, unlike)[1].final_regret.mean() == approx(35.4 / 2, rel=0.05)
    assert says("as nearly as 2,000 runs can show, and the regret is 35 again")
    assert rejected(0.5, alike) == approx(0.05, abs=0.01)
    assert rejected(0.5, unlike) == approx(0.8, abs=0.018)
    assert round(experiment(0.5, unlike)[1].final_regret.mean()) == 35


def test_false_alarms_come_from_starved_arms():
    z, result = experiment(0, (0.3, 0.3))
    assert says("got very few pulls")
    assert np.mean(result.counts[np.abs(z) > 1.96].min(axis=1) < 708 / 10) > 0.7


def test_a_simulated_threshold_depends_on_the_rate_and_costs_most_of_the_power():
    low, middle, high = (np.abs(experiment(0, (rate, rate))[0]) for rate in (0.03, 0.3, 0.9))
    assert says("threshold is about 2.9") and says("about 4.5 at a rate of 0.03, and about 2.0")
    assert np.quantile([low, middle, high], 0.95, axis=1) == approx([4.5, 2.9, 2.0], abs=0.06)
    assert says("about 9% of the runs raise") and np.mean(low > 2.9) == approx(0.09, abs=0.01)
    assert says("from about 60% to about 20%")
    assert np.mean(np.abs(experiment(0, (0.3, 0.4))[0]) > 2.9) == approx(0.2, abs=0.025)


def test_pooling_the_arms_removes_only_part_of_the_excess():
    result = experiment(0, (0.3, 0.3))[1]
    rate = result.totals.sum(axis=1) / 708
    error = np.sqrt(rate * (1 - rate) * (1 / result.counts).sum(axis=1))
    pooled = np.mean(np.abs(np.diff(result.estimates)[:, 0]) > 1.96 * error)
    assert 0.06 < pooled < rejected(0, (0.3, 0.3)) - 0.02


def test_the_randomisation_test_of_the_ecmo_trial():
    made = cell("urn-run")
    assert made.chances.sum() == approx(1)
    by_urn = np.array([made.chances[happens].sum() for happens in made.events.values()])
    by_coin = np.array([happens.mean() for happens in made.events.values()])
    assert says("is 0.051 if") and says("and 0.038 if") and by_urn == approx([2 / 39, 1 / 26])
    assert by_urn.round(3).tolist() == [0.051, 0.038]
    assert says("1 in 2,048 or less") and by_coin.max() == 1 / 2048
    assert says("over a hundred times too small") and (by_urn / by_coin).min() > 100
    assert stats.fisher_exact([[11, 0], [0, 1]], "greater").pvalue == approx(1 / 12)


def test_the_ecmo_trial_given_its_split():
    made = cell("urn-run")
    assert says("the baby who died is 0.617") and round(made.given_split, 3) == 0.617
    others = made.sequences[made.same_split & ~made.as_observed]
    assert says("two events adds a conventional ball") and len(others) == 11
    assert ((others != made.outcomes).sum(axis=1) == 2).all()


def test_the_estimators_are_credited_to_their_inventors():
    assert says("**self-normalised** estimate (Hájek 1971)")
    assert says("**doubly robust** estimate (Robins, Rotnitzky and Zhao 1994)")


def test_the_digits():
    assert says("599 of the 1,797 pictures to train") and says("the other 1,198")
    assert len(DIGITS.labels) == 1198 == 1797 - 599
    assert says("true value is 0.899") and round(TRUTH, 3) == 0.899


def test_the_pictures_shown_are_typical_of_both_classifiers():
    show_digits(DIGITS)
    shown = [re.findall(r"\d", ax.get_title() + ax.get_xlabel()) for ax in pyplot.gcf().axes]
    pyplot.close()
    labels, old, new = np.array(shown).T
    for some, guesses in (old, DIGITS.old_guesses), (new, DIGITS.new_guesses):
        assert np.mean(some == labels) == approx(np.mean(guesses == DIGITS.labels), abs=0.1)


def test_replay_is_right_only_on_a_random_log():
    (uniform, few), (greedy, many) = results("replay", 1).T, results("replay", 0.3).T
    assert says("only a tenth of their rows") and few.mean() == approx(400, rel=0.02)
    assert uniform.mean() == approx(TRUTH, abs=0.003)
    assert says("more than five times as many") and 5 < many.mean() / few.mean() < 6
    assert says("wrong value, about 0.96") and round(greedy.mean(), 2) == 0.96
    assert greedy.std() < uniform.std() / 2


def test_ips_is_centred_and_noisy():
    values = cell("ips-run").found["IPS"]
    assert abs(values.mean() - TRUTH) < 2 * stats.sem(values)
    assert says("standard deviation of about 0.04") and round(values.std(), 2) == 0.04
    assert says("far more than replay's") and values.std() > 5 * results("replay", 0.3)[:, 0].std()
    assert says("now and then one exceeds 1") and 0 < np.mean(values > 1) < 0.05
    assert says("probability 0.03, and such a row has a weight of 33. A log has about 30")
    heavy = [np.sum((x.actions == x.choices) & (x.propensities == 0.03)) for x in logs(0.3)]
    assert np.mean(heavy) == approx(30, abs=1.5)


def test_the_effective_sample_size_overstates_what_the_rows_are_worth():
    assert says("size is about 400") and cell("one-log").size == approx(400, abs=10)
    worth = TRUTH * (1 - TRUTH) / results("self_normalised", 0.3)[:, 0].var()
    assert says("only about 170 rewards") and worth == approx(170, abs=10)
    is_right, is_heavy = (
        DIGITS.new_guesses == DIGITS.labels,
        DIGITS.new_guesses != DIGITS.old_guesses,
    )
    assert says("vary more than the others")
    assert is_right[is_heavy].var() > 3 * is_right[~is_heavy].var()


def test_the_four_methods():
    errors = [values - TRUTH for values in cell("compare-run").found.values()]
    direct, ips, normalised, robust = (np.sqrt(np.mean(x**2)) for x in errors)
    assert np.argmin([x.std() for x in errors]) == 0
    assert says("about 0.06 too low") and round(errors[0].mean(), 2) == -0.06
    assert all(abs(x.mean()) < 2 * stats.sem(x) for x in errors[1:])
    assert direct > ips > normalised > robust
    assert says("about 40% of the error") and 1 - normalised / ips == approx(0.4, abs=0.04)


def test_a_poor_model_makes_the_doubly_robust_estimate_noisier():
    def spread(change):
        changed = (replace(log, predictions=change(log.predictions)) for log in logs(0.3, 100))
        return estimates("doubly_robust", answer("doubly_robust"), changed)[:, 0].std()

    assert says("with a poor enough model, the estimate is noisier than IPS")
    assert spread(lambda q: q - 2) > results("ips", 0.3)[:, 0].std()
    assert spread(lambda q: q / 3) > results("self_normalised", 0.3)[:, 0].std()


@pytest.mark.parametrize("epsilon", [0.1, 0.3, 0.6, 1])
def test_intervals_hold_while_there_is_enough_exploration(epsilon):
    assert says("Down to ε = 0.1, about 90% or more")
    assert all(holds(results(name, epsilon), TRUTH).mean() > 0.89 for name in WEIGHTED)


def test_the_self_normalised_intervals_fail_first():
    ips, normalised, robust = (holds(results(name, 0.03), TRUTH) for name in WEIGHTED)
    assert says("fewer than 60% hold it") and 0.5 < normalised.mean() < 0.6
    assert min(ips.mean(), robust.mean()) > 0.8
    heavy = [x.rewards[(x.actions == x.choices) & (x.propensities < 0.5)] for x in logs(0.03)]
    assert says("about three heavy rows") and round(np.mean([len(x) for x in heavy])) == 3
    all_paid = np.array([x.all() for x in heavy])
    assert says("Often all three paid 1") and np.mean(all_paid[~normalised]) > 0.9


def test_intervals_fail_with_little_exploration():
    disagree = np.mean(DIGITS.old_guesses != DIGITS.new_guesses)
    assert says("on average one row") and 4000 * disagree * 0.01 / 10 == approx(1, abs=0.05)
    assert says("only about half of its intervals")
    assert holds(results("ips", 0.01), TRUTH).mean() == approx(0.5, abs=0.05)
    assert np.median(results("self_normalised", 0.01)[:, 2]) < 30
    assert says("back at about 3,000")
    for epsilon in 0.003, 0:
        assert np.median(results("self_normalised", epsilon)[:, 2]) == approx(3000, rel=0.02)
        assert all(holds(results(name, epsilon), TRUTH).mean() < 0.5 for name in WEIGHTED)
    assert results("doubly_robust", 0)[:, 0].mean() == approx(TRUTH, abs=0.02)


@pytest.mark.audit
def test_the_self_normalised_margin_has_its_coverage():
    found = estimates("self_normalised", answer("self_normalised"), logs(1, 3000))
    assert holds(found, TRUTH).mean() == approx(0.95, abs=0.015)


def test_the_mean_weight_shows_the_lack_of_overlap():
    made, log = cell("mean-weight"), DIGITS.log(0.3)
    weight, margin = made.ips(log.actions, np.ones(4000), log.propensities, log.policy)
    assert says("the mean weight contains 1") and abs(weight - 1) < margin
    assert says("only about three quarters") and made.weight == approx(0.75, abs=0.03)
    assert np.mean(DIGITS.old_guesses == DIGITS.new_guesses) == approx(0.75, abs=0.01)


def test_the_example_log():
    assert says("true value is 0.45") and says("log of 600 customers")
    chances = example.ORDER_CHANCES
    new = [chances[kind][example.OFFERS.index(offer)] for kind, offer in example.NEW_POLICY.items()]
    assert np.mean(new) == approx(0.45)
    lines = cell("example-log").printed.splitlines()
    old = float(lines[-4].split()[4])
    assert says("All three intervals contain the true value, and lie above")
    for line in lines[-3:]:
        value, margin = float(line.split()[-5]), float(line.split()[-3])
        assert old < value - margin < 0.45 < value + margin


def test_an_unfinished_estimator_hides_no_other_in_the_widget():
    def unfinished(*arguments):
        raise Unfinished()

    widget = intervals_by_epsilon(answer("ips"), answer("self_normalised"), unfinished)
    assert widget.error is None
    assert "Doubly robust is left out. Not finished yet" in widget.message.value
    assert "IPS: 9" in widget.message.value


@pytest.mark.parametrize(
    ("name", "right_propensities", "right_model", "unbiased"),
    [
        ("ips", True, False, True),
        ("ips", False, False, False),
        ("doubly_robust", True, False, True),
        ("doubly_robust", False, True, True),
        ("doubly_robust", False, False, False),
    ],
)
def test_the_theorems_by_enumeration(name, right_propensities, right_model, unbiased):
    rng = np.random.default_rng(0)
    old, new, believed = rng.dirichlet(np.ones(3), (3, 2))
    means, guessed = rng.random((2, 2, 3))
    logged, model = old if right_propensities else believed, means if right_model else guessed
    expectation = 0
    for x, a, r in product(range(2), range(3), range(2)):
        row = [a, r, logged[x, a], new[x], *([model[x]] if name == "doubly_robust" else [])]
        term, _ = answer(name)(*(np.array([entry, entry]) for entry in row))
        expectation += old[x, a] * stats.bernoulli.pmf(r, means[x, a]) * term / 2
    assert (expectation == approx(np.sum(new * means) / 2)) == unbiased


def test_problem_1_a_cautious_split():
    def visitors(f):
        """For the variance that one visitor has under an even split."""
        return (1 / f + 1 / (1 - f)) / 4

    shares = np.geomspace(1e-6, 0.5)
    assert says("2.78 times") and round(visitors(0.1), 2) == 2.78
    assert says("It is 0.56") and round(0.1 * visitors(0.1) / 0.5, 2) == 0.56
    assert (shares * visitors(shares) / 0.5 > 0.5).all()


@pytest.mark.parametrize("rate", [Fraction(1, 2), Fraction(1, 7), Fraction(9, 10)])
def test_problem_2_the_bias_after_three_pulls(rate):
    mean = 0
    for a, b, third, coin in product((0, 1), repeat=4):
        chance = rate ** (a + b + third) * (1 - rate) ** (3 - a - b - third) / 2
        mean += chance * (Fraction(a + third, 2) if (a, coin) > (b, 0) else a)
    assert says(r"-\frac{\theta(1 - \theta)}{4}") and mean - rate == -rate * (1 - rate) / 4


def test_problem_3_the_variance_of_ips():
    # In these 100 rows, each pairing of an action and a reward has exactly its probability.
    actions, rewards = np.arange(100) % 10, (np.arange(100) >= 10).astype(float)
    rest = np.full(100, 0.1), np.eye(10)[np.zeros(100, int)]
    variances = []
    for shift in 0, 1:
        value, margin = answer("ips")(actions, rewards - shift, *rest)
        assert value + shift == approx(0.9)
        variances.append(99 * (margin / 1.96) ** 2)
    assert says(
        "$0.99/n$. Before the subtraction, the variance was $8.19/n$"
    ) and variances == approx([8.19, 0.99])
    assert says("here 9.1") and variances[0] / (10 * 0.9 * 0.1) == approx(9.1)


def test_the_diagram_has_the_rows_that_the_prose_counts():
    assert says("two groups of ten visitors") and VISITORS == 10
    assert says("eight rows from the first group, and only two") and list(KEPT.values()) == [8, 2]
