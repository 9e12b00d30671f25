"""Holds each number and ranking in the prose of lesson 13, and the published results."""

import runpy
from functools import cache, partial
from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy.special import softmax
from scipy.stats import binom

from bandit_utils import simulate
from bandit_utils.adversarial import races
from bandit_utils.adversarial.study import STUDY_HORIZONS, recorded_study
from bandit_utils.adversarial.tables import TableBandit, steady, zigzag
from bandit_utils.adversarial.testbed import RaisedTestbed
from bandit_utils.diagrams import adversarial as diagram
from bandit_utils.intervals import margin
from bandit_utils.race import UCB1 as UCB1_ENTRANT
from bandit_utils.widgets.adversarial import LEARNING_RATES
from grading.oracles import solution
from tests.corpus.answers import answers
from tests.lessons import running

LESSON = running.lesson_beside(__file__)
cell = partial(running.solved, LESSON.name)
says = partial(running.says, LESSON.name)
answer = partial(solution, LESSON.path)

LESSON_4 = running.lesson_named("04_ucb1")
UCB1 = solution(LESSON_4.path, "UCB1")
[UCB1_EXERCISE] = (exercise for exercise in LESSON_4.exercises if exercise.id == "ucb1")
RIGHT_UCB1S = [each for each in answers(LESSON_4, UCB1_EXERCISE) if each.right]


def weights_regret(table, eta):
    return answer("hindsight_regret")(table, answer("exponential_weights")(1 - table, eta))[-1]


def coin_regret(horizon):
    """Half the mean distance between the totals of two arms, of which a coin picks one to pay."""
    wins = np.arange(horizon + 1)
    return binom.pmf(wins, horizon, 0.5) @ np.abs(2 * wins - horizon) / 2


def best_value(sweep):
    return sweep.x[sweep.mean.argmin()]


@pytest.mark.parametrize("form", RIGHT_UCB1S, ids=lambda form: form.title)
def test_both_tables_defeat_every_accepted_ucb1(form):
    solver = form.load()
    late = simulate(solver, races.LATE_STARTER, 5000, n_runs=8, progress=False)
    assert says("its regret ends at 2,100") and late.final_regret == approx(2100, abs=1)
    assert says("first goes below 0") and late.regret[late.steps == 700] == approx(-50, abs=1)
    assert says("pulled each arm 300 times") and late.counts[:, 0] == approx(300, abs=1)

    defeated = races.against(answer("defeating_table")).play(UCB1_ENTRANT, solver)
    assert says("earns the 0.06") and defeated.reward[-1] == approx(0.06)
    assert says("pays about 398") and 600 * defeated.means.max() == approx(398, abs=0.5)


def test_random_choices_alone_do_not_save_thompson_sampling():
    thompson = solution(running.lesson_named("06_thompson_sampling").path, "ThompsonSampling")
    result = simulate(thompson, races.LATE_STARTER, 5000, n_runs=50, progress=False)
    assert says("is about 2,100, the same as UCB1's")
    assert result.final_regret.mean() == approx(2100, abs=5)


def test_how_long_ucb1_would_need():
    assert says("is about 0.2") and np.sqrt(2 * np.log([700, 5000]) / 300) == approx(0.2, abs=0.04)
    assert says(r"$\ln t = 37.5$") and np.sqrt(2 * 37.5 / 300) == 0.5
    assert says("$10^{16}$") and round(37.5 / np.log(10)) == 16


def test_without_the_opening_random_ties_would_save_ucb1(monkeypatch):
    monkeypatch.setattr(races, "OPENING", np.zeros((0, 3)))
    result = races.against(answer("defeating_table")).play(UCB1_ENTRANT, UCB1)
    assert result.reward[-1].mean() > 200


def test_the_recorded_ucb1_is_the_reference():
    for heat in (
        races.ON_LATE_STARTER,
        races.against(answer("defeating_table")),
        races.ON_TWO_ARMS[1],
    ):
        played, recorded = heat.play(UCB1_ENTRANT, UCB1), heat.recorded(UCB1_ENTRANT)
        assert recorded.final_regret.mean() == approx(played.final_regret.mean(), rel=0.05)


def test_the_two_costs_of_a_learning_rate():
    slow, lured = (
        {eta: weights_regret(make(1000), eta) for eta in LEARNING_RATES}
        for make in (steady, zigzag)
    )
    assert says(r"The best is $\eta = 0.08$")
    assert min(LEARNING_RATES, key=lambda eta: max(slow[eta], lured[eta])) == 0.08
    assert says("both regrets are about 10") and [slow[0.08], lured[0.08]] == approx([10, 10], 0.12)
    for eta in 0.02, 0.04, 0.08, 0.16:
        assert slow[eta] == approx(np.log(2) / eta, rel=0.07)
        assert lured[eta] == approx(eta * 1000 / 8, abs=0.3)
    assert says("earns almost nothing on the zigzag") and weights_regret(zigzag(1000), 50) > 499


def test_the_lemma_holds_for_large_losses_and_not_for_negative_ones():
    def slack(losses, eta):
        p = answer("exponential_weights")(losses, eta)
        bound = np.log(losses.shape[1]) / eta + eta / 2 * np.sum(p * losses**2)
        return bound - (np.sum(p * losses) - losses.sum(axis=0).min())

    rng = np.random.default_rng(0)
    for eta, scale in product([0.01, 0.3, 5], [0.1, 1, 30]):
        assert slack(rng.exponential(scale, (200, 4)) * (rng.random((200, 4)) < 0.3), eta) >= 0
    assert slack(np.array([[5.0, 0.0], [-21.0, 0.0]]), 1) < 0
    eta = np.sqrt(2 * np.log(2) / 1000)
    assert np.log(2) / eta + eta * 1000 / 2 == approx(np.sqrt(2 * 1000 * np.log(2)))


def test_every_learning_rate_has_covers_value_as_its_mean_regret():
    @cache
    def value(steps, lead):
        """The least regret that a rule can be sure of, when arm 0 leads by `lead`.

        Regret so far is left out. The best rule makes the adversary's two rows equally good.
        """
        if steps == 0:
            return 0
        up, down = (
            value(steps - 1, lead + 1) + (lead >= 0),
            value(steps - 1, lead - 1) + (lead <= 0),
        )
        p = np.clip((up - down + 1) / 2, 0, 1)
        return max(up - p, down - (1 - p))

    regrets = cell("all-tables").by_rate
    assert says("all 1,024 tables") and len(regrets[50]) == 1024
    assert says("the same mean, 1.2305") and round(coin_regret(10), 4) == 1.2305
    assert [np.mean(each) for each in regrets.values()] == approx([value(10, 0)] * 3)
    assert value(10, 0) == approx(coin_regret(10))
    low, middle, high = map(max, regrets.values())
    assert says("the middle one has by far the lowest regret") and middle < 0.7 * min(low, high)
    # Cover (1967): the least worst-case regret with two experts is √(T / 2π), up to a constant.
    assert value(100, 0) == approx(coin_regret(100)) == approx(np.sqrt(100 / 2 / np.pi), abs=0.02)


@pytest.mark.parametrize("horizon", [100, 400, 1600])
def test_ucb1_has_the_same_root_t_regret_on_tables_of_coin_tosses(horizon):
    rng = np.random.default_rng(0)
    solver, winners = UCB1(2, 1000, rng), rng.integers(2, size=(horizon, 1000))
    with np.errstate(divide="ignore", invalid="ignore"):
        for winner in winners:
            actions = solver.select()
            solver.update(actions, (actions == winner).astype(float))
    best = np.maximum(winners.sum(axis=0), horizon - winners.sum(axis=0))
    assert says(r"UCB1's regret in hindsight grows like $\sqrt T$ on them too")
    regret = np.mean(best - solver.totals.sum(axis=1))
    assert regret == approx(np.sqrt(horizon / 2 / np.pi), rel=0.15)


def test_the_estimates_are_unbiased_and_noisy():
    estimates = cell("estimates-run").repeated
    assert says("close to 0.6") and estimates.mean(axis=0) == approx(0.6, abs=0.03)
    assert says("standard deviation is about 6") and estimates[:, 2].std() == approx(6, abs=0.2)


def test_the_expected_squares_add_up_to_at_most_the_number_of_arms():
    rng = np.random.default_rng(0)
    p, arms = rng.dirichlet(np.ones(5)), np.arange(5)
    for rewards in rng.random(5), np.zeros(5):
        by_pull = answer("loss_estimates")(np.tile(p, (5, 1)), arms, rewards)
        assert p @ by_pull == approx(1 - rewards)
        assert p @ by_pull**2 @ p == approx(np.sum((1 - rewards) ** 2))
    assert says(r"\sqrt{2\,K\,T \ln K}")
    # Lattimore and Szepesvári, Theorem 11.2.
    published = np.sqrt(2 * np.log(5) / (700 * 5)), np.sqrt(2 * 700 * 5 * np.log(5))
    assert answer("exp3_tuning")(5, 700) == approx(published)


def test_exp3_returns_to_the_late_starter():
    result = cell("rematch").rematch["EXP3"]
    assert says("stops growing at about 75") and result.final_regret.mean() == approx(75, abs=3)
    assert (result.final_regret - result.regret[result.steps == 2500]).mean() < 1

    exp3, books = answer("EXP3"), []

    def kept(**keywords):
        books.append(exp3(**keywords))
        return books[0]

    simulate(kept, races.LATE_STARTER, 700, 400)
    behind = -np.diff(books[0].estimated_losses).mean()
    assert says("grows by about 50 more") and behind == approx(50, abs=7)
    assert says("more than a third") and books[0].probabilities()[:, 0].mean() > 1 / 3


def test_exp3_meets_its_bound_on_the_lessons_tables():
    against_ucb1 = races.table_against(UCB1, answer("defeating_table"), 600)
    for table in against_ucb1, steady(600), zigzag(600):
        eta, bound = answer("exp3_tuning")(table.shape[1], 600)
        result = simulate(partial(answer("EXP3"), eta=eta), TableBandit(table), 600, 100)
        assert result.final_regret.mean() < bound


def test_a_falling_learning_rate_meets_its_bound_at_every_step():
    class Anytime(answer("EXP3")):
        def probabilities(self):
            self.eta = np.sqrt(np.log(self.n_arms) / ((self.t + 1) * self.n_arms))
            return super().probabilities()

    assert says(r"\eta_t = \sqrt{(\ln K) / (tK)}") and says(r"at most $2\sqrt{K\,T \ln K}$")
    against_ucb1 = races.table_against(UCB1, answer("defeating_table"), 600)
    for table in races.LATE_STARTER.table, against_ucb1, steady(600), zigzag(600):
        result = simulate(Anytime, TableBandit(table), len(table), 50, progress=False)
        regret = table.cumsum(axis=0).max(axis=1)[result.steps - 1] - result.reward.mean(axis=1)
        n_arms = table.shape[1]
        assert (regret <= 2 * np.sqrt(n_arms * result.steps * np.log(n_arms))).all()


def test_regret_in_hindsight_can_fall_so_the_doubling_argument_does_not_cover_it():
    assert running.says("12_worst_case", "that regret can fall") and not says("doubling")
    assert answer("hindsight_regret")(np.eye(2), np.array([[0.0, 1], [0, 1]])).tolist() == [1, 0]


def test_what_the_safety_costs():
    made = cell("cost")
    exp3, ucb1 = (np.mean(regrets, axis=1) for _, regrets in made.by_horizon.values())
    assert says("250, 1,000, 4,000 and 16,000") and races.HORIZONS == (250, 1000, 4000, 16_000)
    assert says("about doubles each time") and exp3[1:] / exp3[:-1] == approx(2, abs=0.15)
    assert says("a little over half") and exp3 / made.bounds == approx(0.56, abs=0.05)
    assert says("grows by about 10 each time") and np.diff(ucb1) == approx(10, abs=1.5)
    assert says("nearly three times") and 2.6 < exp3[-1] / ucb1[-1] < 3
    assert says("a third more") and exp3[0] / ucb1[0] == approx(4 / 3, abs=0.1)


def test_the_estimate_of_the_gradient_is_unbiased_for_any_baseline():
    preferences, means = np.random.default_rng(0).normal(size=(2, 4))
    nudged = (softmax(preferences + h * np.eye(4), axis=1) @ means for h in (1e-6, -1e-6))
    gradient = np.subtract(*nudged) / 2e-6
    for baseline in 0, -3:
        rows = np.tile(preferences, (4, 1)), np.arange(4), means, np.full(4, baseline)
        estimates = answer("gradient_estimates")(*rows)
        assert softmax(preferences) @ estimates == approx(gradient, abs=1e-7)
        assert estimates.sum(axis=1) == approx(0)


def test_the_baseline_reproduces_figure_2_5():
    """Sutton and Barto: a shift has no effect with the baseline, and does harm without it."""
    made = cell("baseline-run")
    small, large, small_without, large_without = (
        (result.best_pulls[-1] - result.best_pulls[result.steps == 950]).mean() / 50
        for result in made.raised.values()
    )
    assert says("about 85% of the pulls") and small == approx(0.85, abs=0.03)
    assert says("about half without it") and small_without == approx(0.5, abs=0.03)
    assert small > large > small_without > large_without
    plain, raised = (
        simulate(made.GradientBandit, RaisedTestbed(level=level), 200, 20) for level in (0, 4)
    )
    assert np.array_equal(plain.counts, raised.counts)


def test_the_first_study_reproduces_figure_2_6():
    """Sutton and Barto: each curve is an inverted U, and UCB does best."""
    sweeps = recorded_study("gaussian", 1000)
    for sweep in sweeps.values():
        peak, rises = sweep.mean.argmax(), np.diff(sweep.mean) > 0
        assert 0 < peak < len(rises) and rises[:peak].all() and not rises[peak:].any()
    ranked = sorted(sweeps, key=lambda label: -sweeps[label].mean.max())
    assert says("UCB reaches the highest")
    assert ranked == ["UCB1, c", "Optimistic, Q₀", "Gradient, α", "ε-greedy, ε"]
    best_means = np.random.default_rng(0).normal(size=(2000, 10)).max(axis=1)
    assert says("most of a band's width")
    assert margin(best_means) > 0.7 * max(1.96 * sweep.se.max() for sweep in sweeps.values())


def test_the_second_study():
    sweeps = recorded_study("bernoulli", 1000)
    least = {label: sweep.mean.min() for label, sweep in sweeps.items()}
    ranked = sorted(least, key=least.get)
    assert says("Thompson sampling's 28") and round(least["Thompson"]) == 28
    assert ranked[:4] == ["Bayesian UCB, c", "Optimistic, Q₀", "UCB1, c", "Thompson"]
    for label in ranked[:3]:
        sweep = sweeps[label]
        assert says("a regret of about 20") and least[label] == approx(20, abs=2.5)
        [too_large] = sweep.mean[sweep.x == 4 * best_value(sweep)]
        assert says("more than twice Thompson") and too_large > 2 * least["Thompson"]
    assert says("middle of the ranking") and set(ranked[6:8]) == {"EXP3, η", "Gradient, α"}
    assert says(r"does best at $\eta = 1/4$") and best_value(sweeps["EXP3, η"]) == 0.25
    assert says("more than ten times") and 10 * answer("exp3_tuning")(10, 1000)[0] < 0.25
    assert says("its bound promises nothing") and 0.25 * 10 * 1000 / 2 > 1000
    best_m = [
        best_value(recorded_study("bernoulli", t)["Explore-first, m"]) for t in STUDY_HORIZONS
    ]
    assert best_m == sorted(best_m) and best_m[-1] >= 4 * best_m[0]


@pytest.mark.audit
def test_the_recorded_studies_are_those_of_the_reference_solvers():
    script = runpy.run_path(str(LESSON.folder / "record.py"))
    for study in "gaussian", "bernoulli":
        for label, sweep in recorded_study(study, 1000).items():
            middle = len(sweep.x) // 2
            value = list(script[study.upper()][label])[middle]
            rows = script[f"{study}_rows"](label, value)
            [row] = (row for row in rows if row[0].endswith("horizon 1000"))
            assert float(row[3]) == approx(sweep.mean[middle], abs=2 * 1.96 * sweep.se[middle])


def test_problem_1_a_perfect_arm():
    @cache
    def most_loss(left):
        return max((j / left + most_loss(left - j) for j in range(1, left)), default=0)

    for n_arms in 2, 5, 30:
        assert most_loss(n_arms) == approx(np.sum(1 / np.arange(2, n_arms + 1)))
        assert most_loss(n_arms) <= np.log(n_arms)
        one_by_one = np.eye(n_arms)[:-1]
        assert weights_regret(1 - one_by_one, 50) == approx(most_loss(n_arms))


def test_problem_2_the_price_of_a_coin():
    distances = [abs(sum(steps)) for steps in product([-1, 1], repeat=4)]
    assert says("two have $|S| = 4$, eight") and np.bincount(distances).tolist() == [6, 0, 8, 0, 2]
    assert says("regret is $3/4$") and coin_regret(4) == approx(0.75)
    assert says("gives 0.80") and round(np.sqrt(4 / 2 / np.pi), 2) == 0.8
    assert coin_regret(10_000) == approx(np.sqrt(10_000 / 2 / np.pi), rel=1e-4)


def test_problem_3_a_nearly_perfect_arm():
    assert says(r"$(2 \ln K) / \eta + \eta\, C$") and says(r"$R \le 2 \sqrt{2\, C \ln K}$")
    rng = np.random.default_rng(0)
    for n_arms, most in product([2, 6], [4, 40]):
        # The arms take turns to lose until each has lost `most`, and then only arm 0 is spared.
        in_turn = np.tile(np.eye(n_arms), (most, 1))
        spared = np.tile(np.arange(n_arms) > 0, (2000, 1))
        noisy = rng.random((2000, n_arms))
        noisy[:, 0] *= most / noisy[:, 0].sum()
        rates = np.linspace(0.001, 1, 1000)
        bounds = 2 * np.log(n_arms) / rates + rates * most
        for losses in np.vstack([in_turn, spared]), noisy:
            regrets = [weights_regret(1 - losses, eta) for eta in rates[9::99]]
            assert (regrets <= bounds[9::99]).all()
        assert rates[bounds.argmin()] == approx(np.sqrt(2 * np.log(n_arms) / most), abs=0.001)
        assert bounds.min() == approx(2 * np.sqrt(2 * most * np.log(n_arms)), rel=1e-4)
        horizon = 4 * most
        assert says("$C < T / 4$")
        assert bounds.min() == approx(np.sqrt(2 * horizon * np.log(n_arms)), rel=1e-4)


def test_the_diagram_shows_a_real_step_of_exp3():
    solver = answer("EXP3")(3, 1, np.random.default_rng(0), eta=diagram.ETA)
    solver.estimated_losses[0] = diagram.TOTALS_BEFORE
    assert solver.probabilities()[0] == approx(diagram.PROBABILITIES_BEFORE, abs=0.005)
    solver.update(np.array([diagram.PULLED]), np.array([1 - diagram.LOSS]))
    assert solver.estimated_losses[0] == approx(diagram.TOTALS_AFTER, abs=0.005)
    assert solver.probabilities()[0] == approx(diagram.PROBABILITIES_AFTER, abs=0.005)
