"""Holds each number and ranking in the prose of lesson 6, and the accuracy of its oracles."""

from functools import partial

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

from bandit_utils import simulate
from bandit_utils.drawn_bandit import DrawnBandit
from bandit_utils.race import BAYESIANS, CROWDED, DELAYED, LONG, LONG_ENTRANTS
from bandit_utils.solvers import Solver
from grading.oracles import solution
from grading.oracles.source import oracle_makers
from tests.lessons import running

LESSON = running.lesson_beside(__file__)
cell = partial(running.solved, LESSON.name)
says = partial(running.says, LESSON.name)
answer = partial(solution, LESSON.path)
SECRETS = oracle_makers(LESSON.folder)["chance_best"].__globals__

# A student sees live results or recorded ones, and the prose must be true of both.
both = pytest.mark.parametrize(
    "live", [False, pytest.param(True, marks=pytest.mark.audit)], ids=["recorded", "live"]
)


def mean_at(result, step):
    return np.interp(step, result.steps, result.regret.mean(axis=1))


def long_race(live):
    return list(cell("race").results.values() if live else map(LONG.recorded, LONG_ENTRANTS))


def test_the_opening_question():
    assert says("a chance of 19%") and cell("opening-answer").value.tolist() == [0.81, 0.19]
    assert says("nearly a fifth of its area") and 0.17 < stats.beta.sf(0.6, 2, 3) < 0.2


def test_sampling_matches_the_integral_at_every_step():
    shown = running.run_cell(LESSON.notebook.cells, "matching-widget", LESSON.folder).value
    assert says("by a few hundredths at most")
    for _, t in shown.controls["t"].options:
        shown.controls["t"].value = t
        chances, shares = np.reshape([bar.get_height() for bar in shown.panels[1].patches], (2, 3))
        assert shares == approx(chances, abs=0.04)
    *worse, best = (line.get_ydata().max() for line in shown.panels[0].lines)
    assert best > 1.5 * max(worse)


def test_russo_and_van_roys_bound():
    made = cell("bound")
    assert says("the bound is 26, and the regret about 6") and round(made.bound[-1]) == 26
    assert made.drawn.final_regret.mean() == approx(6, abs=1)
    assert (made.drawn.regret.mean(axis=1) < made.bound).all()


def parts_of_the_regret(make_solver, n_arms, horizon, n_runs):
    """The proof's three parts, each summed over a run. Shape (3, n_runs)."""
    rng = np.random.default_rng(0)
    machines, solver = DrawnBandit(n_arms).start(n_runs, rng), make_solver(n_arms, n_runs, rng)
    best, parts = (solver.runs, machines.means.argmax(axis=1)), np.zeros((3, n_runs))
    for _ in range(horizon):
        bonus = np.sqrt(np.log(horizon) / solver.counts.clip(1))
        bounds = np.where(solver.counts == 0, 1, (solver.estimates + bonus).clip(max=1))
        actions = solver.select()
        pulled = solver.runs, actions
        parts += -np.diff(
            [machines.means[best], bounds[best], bounds[pulled], machines.means[pulled]], axis=0
        )
        solver.update(actions, machines.pull(actions)[0])
    return parts


def test_the_steps_of_the_proof_of_bayesian_regret():
    class Greedy(Solver):
        def select(self):
            return ((self.totals + 1) / (self.counts + 2)).argmax(axis=1)

    n_arms, horizon = 3, 200
    limit = 4 * np.sqrt(n_arms * horizon * np.log(horizon)) + n_arms
    for solver, matches in (answer("ThompsonSampling"), True), (Greedy, False):
        first, second, third = parts_of_the_regret(solver, n_arms, horizon, 2000)
        assert first.max() <= 0 and third.max() < limit
        assert (abs(second.mean()) < 4 * stats.sem(second)) == matches
    pulls = np.arange(1, 1000)
    assert (np.cumsum(pulls**-0.5) <= 2 * pulls**0.5).all()
    assert says(r"4 \sqrt{K\,T \ln T} + 5K") and says("about 480 there")
    assert 4 * np.sqrt(2 * 1000 * np.log(1000)) + 10 == approx(480, abs=1)


def test_misjudging_the_noise():
    under, true, over = cell("misjudged").by_noise.values()
    assert says("by far the most regret")
    assert mean_at(over, 1000) > 1.5 * max(mean_at(under, 1000), mean_at(true, 1000))
    assert says("does well at first") and mean_at(under, 50) < mean_at(true, 50)
    early, late = np.diff([mean_at(under, t) for t in (200, 600, 1000)])
    assert says("nearly straight line") and late > 0.85 * early
    assert late > 3 * (mean_at(true, 1000) - mean_at(true, 600))


@both
def test_the_race(live):
    results = long_race(live)
    greedy, annealed, ucb1, tuned, bayesian, thompson = (mean_at(r, 10_000) for r in results)
    assert says("is next, at about 350, then the annealed solver") and greedy > ucb1 > annealed
    assert ucb1 == approx(350, abs=10)
    assert says("ends at 50 to 60") and 50 < tuned < 60
    assert says("Thompson sampling at about 30") and thompson == approx(30, abs=4)
    assert says("about nine tenths") and (ucb1 - tuned) / (ucb1 - thompson) == approx(0.9, abs=0.04)
    assert greedy / mean_at(results[0], 5000) > 1.8
    assert says("less than a third") and max(bayesian, thompson) < annealed / 3
    errors = [np.nanmean(abs(r.estimates - r.means)[:, :4]) for r in results]
    assert says("ε-greedy has the best estimates") and np.argmin(errors) == 0
    assert min(errors[3:]) > max(errors[:3])
    assert all(r.counts[:, -1].mean() > 5000 for r in results)

    compare = answer("compare_means")
    leads = [compare(r.final_regret, results[-1].final_regret) for r in results[:-1]]
    *clear, (over_tuned, its_margin), (small, _) = leads
    assert says("is clear too") and over_tuned > 3 * its_margin
    assert says("many times the margin") and all(lead > 10 * margin for lead, margin in clear)
    assert abs(small) < min(lead for lead, _ in clear) / 5
    assert says("one run in 200") and (1 - 1 / 200) ** 100 > 0.5


@both
def test_rankings_reverse_with_the_horizon(live):
    greedy, annealed, ucb1, *_ = (partial(mean_at, result) for result in long_race(live))
    assert says("After 500 steps UCB1 is behind") and says("by about step 7,000")
    assert [ucb1(t) < greedy(t) for t in (500, 2000, 7000, 10_000)] == [False, False, True, True]
    assert annealed(500) > greedy(500) and annealed(5000) < greedy(5000) < ucb1(5000)


@both
def test_both_solvers_have_long_tails(live):
    results = cell("tails").crowd.values() if live else map(CROWDED.recorded, BAYESIANS)
    bayesian, thompson = (result.final_regret for result in results)
    assert says("the better typical run") and np.median(thompson) < np.median(bayesian)
    for regrets in bayesian, thompson:
        assert answer("tail_regret")(regrets, 5) > 8 * np.median(regrets)


@both
def test_delay_hurts_bayesian_ucb_more(live):
    if live:
        regrets = [regret for _, regret in cell("delay").by_batch.values()]
    else:
        regrets = [[heat.recorded(e).final_regret for heat in DELAYED] for e in BAYESIANS]
    sizes = [heat.batch for heat in DELAYED]
    bayesian, thompson = (dict(zip(sizes, np.mean(r, axis=1), strict=True)) for r in regrets)
    assert says("is a little ahead") and thompson[1] < bayesian[1] < 1.6 * thompson[1]
    assert says("With batches of 30") and thompson[30] < 1.5 * thompson[1]
    assert says("more than twice as large") and bayesian[30] > 2 * thompson[30]


@pytest.mark.audit
def test_the_record_agrees_with_the_solutions():
    assert list(cell("race").results) == [entrant.label for entrant in LONG_ENTRANTS]
    for live, recorded in zip(long_race(True), long_race(False), strict=True):
        assert stats.ks_2samp(live.final_regret, recorded.final_regret).pvalue > 1e-4


def exact_chance_of_first(beliefs):
    def beats_the_rest(u):
        return np.prod([rival.cdf(beliefs[0].ppf(u)) for rival in beliefs[1:]])

    return integrate.quad(beats_the_rest, 0, 1, epsabs=1e-4, epsrel=0)[0]


def test_the_oracles_integrals_are_within_their_slack():
    """The derived false failure rate rests on this. No history of theirs is longer than 30."""
    rng = np.random.default_rng(0)
    corners = [([0.5, 0.5], [0.5, 30]), ([0.5, 12.5], [0.5, 0.5]), ([16, 30], [16, 1])]
    for a, b in [*np.array(corners, dtype=float), *(0.5 + rng.integers(0, 9, (3, 2, 4)))]:
        exact = exact_chance_of_first(list(map(stats.beta, a, b)))
        assert SECRETS["beta_chances"](a, b)[0] == approx(exact, abs=SECRETS["SLACK"] / 2)
    for mean, deviation in zip(rng.normal(size=(4, 3)), rng.uniform(0.1, 1, (4, 3)), strict=True):
        exact = exact_chance_of_first(list(map(stats.norm, mean, deviation)))
        found = SECRETS["normal_chances"](mean[None], deviation[None])[0, 0]
        assert found == approx(exact, abs=SECRETS["SLACK"])


def test_the_theorem_layer_fails_random_play():
    class AtRandom(Solver):
        def select(self):
            return self.rng.integers(self.n_arms, size=self.n_runs)

    theorem = SECRETS["russo_and_van_roy"](np.random.default_rng(0))
    trial = theorem.trial
    result = simulate(AtRandom, trial.bandit, trial.horizon, trial.n_runs, progress=False)
    assert theorem.bound < theorem.limit < result.final_regret.mean()


def test_problem_1_two_pulls():
    chance = answer("chance_best")(np.array([3.0, 1]), np.array([5.0, 1]))[0]
    assert says(r"with probability $\mu$") and chance == approx(3 / 8, abs=1e-4)
    regrets = simulate(answer("ThompsonSampling"), DrawnBandit(2), 2, 100_000).final_regret
    assert says(r"= \frac{11}{36}") and regrets.mean() == approx(11 / 36, abs=0.004)
    assert says(r"= \frac{9}{36}")
    best = solution(BAYESIANS[0].notebook(LESSON.folder.parent), "pull_values")(1, 1, 1, 1, 2)
    assert 4 / 3 - max(best) == approx(9 / 36)


def test_problem_2_small_on_average_and_large_on_one_bandit():
    def regrets(p, horizon):
        """On the bad and on the good bandit, by the step of the first pull of the unknown arm."""
        first = np.arange(1, 100_000)
        chances = stats.geom.pmf(first, p)
        return chances @ (first <= horizon) / 2, chances @ np.minimum(first - 1, horizon) / 2

    assert says(r"\mathrm{BR}_T = (1 - p)\, \big(1 - (1 - p)^T\big) < 1")
    for p, horizon in (0.3, 1), (0.3, 4), (0.01, 250):
        bad, good = regrets(p, horizon)
        tried = 1 - (1 - p) ** horizon
        assert (bad, good) == approx((tried / 2, (1 - p) / (2 * p) * tried))
        assert (1 - p) * bad + p * good == approx((1 - p) * tried)
    assert says("499.5 for $p = 0.001$") and regrets(0.001, 50_000)[1] == approx(499.5)


def test_problem_3_where_the_logarithm_comes_from():
    z = np.linspace(0, 8, 81)
    assert (stats.norm.sf(z) <= np.exp(-(z**2) / 2)).all()
    gap, noise, horizon = 0.3, 1.7, 1000
    worse, best = stats.norm(-gap, noise), stats.norm(0, noise)
    divergence = worse.expect(lambda x: worse.logpdf(x) - best.logpdf(x))
    assert says(r"d = \Delta^2 / (2 s^2)") and divergence == approx(gap**2 / (2 * noise**2))
    pulls = np.log(horizon) / divergence
    assert says(r"N \ge \frac{2 s^2 \ln T}{\Delta^2}")
    assert np.exp(-pulls * gap**2 / (2 * noise**2)) == approx(1 / horizon)
    assert stats.norm.sf(0, -gap, noise / pulls**0.5) < 1 / horizon
