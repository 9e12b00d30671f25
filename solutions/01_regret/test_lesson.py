"""Holds each number and ranking in the prose of lesson 1."""

import re
from functools import partial
from itertools import product

import numpy as np
from matplotlib import pyplot
from pytest import approx
from scipy.stats import binom, norm

from bandit_utils import Solver, simulate
from bandit_utils.intervals import margin
from bandit_utils.notebook.parts import main_path
from grading.authoring.main_path import minutes_to_own_solver
from tests.lessons import running

LESSON = running.lesson_beside(__file__)
cell = partial(running.solved, LESSON.name)
says = partial(running.says, LESSON.name)
MEANS = np.array([0.3, 0.5, 0.7])


def test_the_simple_player_moves_on_after_each_loss():
    made = cell("one-run")
    assert says("The arm changes after each reward of 0")
    assert ((np.diff(made.actions) != 0) == (np.array(made.rewards[:-1]) == 0)).all()


def test_the_two_regrets_of_a_lucky_run():
    made = cell("curves-run")
    assert says("Pseudo-regret never falls") and (np.diff(made.pseudo) >= 0).all()
    assert says("drops with every win")
    assert ((np.diff(made.realised) < 0) == np.array(made.rewards[1:], dtype=bool)).all()
    assert says("realised regret lies lower") and np.mean(made.realised < made.pseudo) > 0.8
    assert says("negative for a while") and np.sum(made.realised < 0) > 10
    assert says("close to a straight line") and np.corrcoef(made.steps, made.pseudo)[0, 1] > 0.99


def test_the_two_regrets_have_the_same_expectation():
    made = cell("by-arm")
    differences = []
    for seed in range(400):
        history = made.play_one_run(made.stay_or_shift, made.slot_machines(seed), 50)
        pseudo, realised = made.regret_curves(made.means, *map(np.array, history))
        differences.append(realised[-1] - pseudo[-1])
    assert np.mean(differences) == approx(0, abs=4 * np.std(differences) / 20)


def test_the_decomposition_adds_up():
    made = cell("by-arm")
    pseudo, _ = made.regret_curves(made.means, np.array(made.actions), np.array(made.rewards))
    assert made.terms.sum() == approx(pseudo[-1]) and made.terms[2] == 0


def test_the_worked_examples_of_regret():
    made = cell("curves-run")
    assert says("the gaps 0.4, 0.2 and 0") and made.three_arms.gaps == approx([0.4, 0.2, 0])
    assert says("$0.7 - 0.3 = 0.4$") and says("$0.7 - 1 = -0.3$")
    one_win = made.regret_curves(made.means, np.array([0]), np.array([1]))
    assert np.ravel(one_win) == approx([0.4, -0.3])


def test_the_first_runs_of_greedy_often_stay_with_a_worse_arm():
    counts = cell("own-solver").result.counts
    assert says("almost all of its pulls to one arm") and counts.max(axis=1).min() > 90
    assert says("often not the best one") and 0.3 < np.mean(counts.argmax(axis=1) != 2) < 1


def test_one_band_shrinks_and_the_other_does_not():
    widget = running.run_cell(LESSON.notebook.cells, "runs-widget", LESSON.folder).value

    def width(band, n_runs):
        widget.controls["band"].value, widget.controls["n_runs"].value = band, n_runs
        corners = widget.panels[0].collections[0].get_paths()[0].vertices
        return np.ptp(corners[corners[:, 0] == 1000, 1])

    assert says("can show one of two things")
    assert [band for _, band in widget.controls["band"].options] == ["mean", "runs"]
    assert width("mean", 100) / width("mean", 1000) == approx(10**0.5, rel=0.15)
    assert width("runs", 100) == approx(width("runs", 1000), rel=0.02)


def test_the_band_reaches_the_normal_quantile_of_standard_errors():
    assert says("$-1.96$ and $1.96$ with probability 0.95")
    assert norm.cdf(1.96) - norm.cdf(-1.96) == approx(0.95, abs=1e-4)
    outcomes = cell("bands-run").outcomes
    assert margin(outcomes) == approx(1.96 * outcomes.std(ddof=1) / np.sqrt(len(outcomes)))


def test_the_interval_needs_enough_runs():
    made = cell("bands-run")
    made.means_of_runs(made.outcomes, [3, 10, 50])
    panels = pyplot.gcf().axes
    pyplot.close("all")
    few, some, many = (int(re.match(r"\d+", ax.get_title("left"))[0]) / 100 for ax in panels)
    assert says("four experiments in five") and few == approx(0.8, abs=0.03)
    assert says("nine times in ten") and some == approx(0.9, abs=0.02)
    assert says("close to 95%") and many == approx(0.95, abs=0.015)
    same_bundle = np.sum((made.means / made.means.sum()) ** 3)
    assert says("Most of the misses") and same_bundle > (1 - few) / 2

    def misfit(ax):
        """The area between the bars and the normal curve."""
        curve = ax.lines[0].get_data()
        return sum(
            abs(bar.get_height() - np.interp(bar.get_center()[0], *curve)) * bar.get_width()
            for bar in ax.patches
        )

    assert says("has the shape of a bell") and misfit(panels[1]) < 0.15 < 1 < misfit(panels[0])


def test_shared_tie_breaks_spoil_the_band_but_many_runs_still_beat_one():
    class SharingTies(Solver):
        def select(self):
            leading = self.estimates == self.estimates.max(axis=1, keepdims=True)
            return (leading * (1 + self.rng.random(self.n_arms))).argmax(axis=1)

    made = cell("lock-in-run")

    def regrets(solver):
        """A row for each run, and a column for each experiment."""
        results = (simulate(solver, made.three_arms, 30, 100, seed) for seed in range(100))
        return np.transpose([result.final_regret for result in results])

    def share_held(runs):
        return np.mean(abs(runs.mean(axis=0) - runs.mean()) < margin(runs))

    shared = regrets(SharingTies)
    assert says("right only for independent runs")
    assert share_held(shared) < 0.5 < 0.88 < share_held(regrets(made.Greedy))
    assert shared.mean(axis=0).std() < 0.8 * shared.std()


def test_greedy_stays_with_the_first_arm_that_pays():
    made = cell("lock-in-run")
    regret = made.greedy.final_regret
    assert ((made.greedy.totals > 0).sum(axis=1) == 1).all()
    assert says("end near 0, 200 and 400") and np.abs(regret - regret.round(-2)).max() < 6
    assert set(regret.round(-2)) == {0, 200, 400}
    chances = MEANS / MEANS.sum()
    assert says("20%, 33% and 47%") and chances.round(2).tolist() == [0.2, 0.33, 0.47]
    assert made.shares == approx(chances, abs=0.035)
    assert says("about 0.147 per step") and chances @ made.three_arms.gaps == approx(
        0.147, abs=5e-4
    )
    assert says("The mean, near 150") and regret.mean() == approx(147, abs=11)
    assert made.three_arms.gaps.mean() == approx(0.2)
    assert says("more than half of the runs stay with a worse arm") and made.shares[2] < 0.5


def test_the_best_m_and_the_two_straight_parts():
    made = cell("m-widget")
    results = {
        m: simulate(partial(made.ExploreFirst, m=m), made.three_arms, 1000, 1000) for m in made.ms
    }
    regret = {m: result.final_regret.mean() for m, result in results.items()}
    assert says("$m = 20$ or $40$") and min(regret, key=regret.get) in (20, 40)
    assert says("near 30, which is a fifth") and min(regret.values()) == approx(147 / 5, abs=4)
    later = {m: (regret[m] - 0.6 * m) / (1000 - 3 * m) for m in regret}
    assert 0.2 > later[1] > later[3] > later[10] > later[40] > later[200] == approx(0, abs=1e-3)


def test_the_bound_holds_and_is_cautious():
    made = cell("bound-run")
    measured, bounds = np.mean(made.measured, axis=1), np.array(made.bounds)
    # At the last m nothing is left to chance but one pull, so allow for rounding alone.
    assert says("holds at every $m$") and (measured <= bounds + 1e-9).all()
    lowest = min(range(1, 334), key=lambda m: made.explore_first_bound(made.means, m, 1000))
    assert says("between $m = 100$ and $150$") and 100 <= lowest <= 150
    ratios = [measured[made.ms.index(m)] / measured.min() for m in (100, 150)]
    assert says("two to three times the best") and ratios == approx([2, 3], rel=0.2)
    assert says("the two meet") and bounds[-1] == approx(measured[-1], rel=1e-3)


def test_the_step_of_the_proof_against_the_exact_chance():
    for m in 1, 10, 100:
        for worse, best in (0.3, 0.7), (0.5, 0.7), (0.49, 0.5):
            wins = np.arange(m + 1)
            misled = binom.pmf(wins, m, worse) @ binom.cdf(wins, m, best)
            assert misled <= np.exp(-m * (best - worse) ** 2 / 4)


def test_the_friend_of_the_written_question_had_almost_no_pseudo_regret():
    greedy = cell("lock-in-run").greedy
    assert says("wins 712 times")
    alike = np.abs(greedy.reward[-1] - 712) <= 5
    assert alike.sum() > 50 and greedy.final_regret[alike].max() < 6


def test_the_last_hints_lead_to_the_answers():
    made = cell("bound-run")
    assert says(r"$(n + 1)\,\hat Q + (r - \hat Q)$")
    assert made.running_mean(0.4, 5, 3) == approx((6 * 0.4 + (3 - 0.4)) / 6)
    assert says(r"$E[N_T(a)] = m + (T - mK)\,q$")
    gaps = made.three_arms.gaps
    pulls = 20 + (1000 - 20 * 3) * np.exp(-20 * gaps**2 / 4)
    assert made.explore_first_bound(made.means, 20, 1000) == approx(pulls @ gaps)


def test_problem_1_where_greedy_settles():
    made = cell("lock-in-run")
    for means in MEANS, np.array([0, 0.05, 0.1, 0.9]):
        series = np.sum((1 - means.mean()) ** np.arange(200)) * means / len(means)
        assert series == approx(means / means.sum())
        assert series @ means == approx(means.mean() + means.var() / means.mean())
    limit = MEANS.mean() + MEANS.var() / MEANS.mean()
    assert says("earns 0.553 per step, and pulling at random earns 0.5") and limit == approx(
        0.553, abs=5e-4
    )
    assert made.greedy.reward[-1].mean() / 1000 == approx(limit, abs=0.012)


def test_problem_2_linear_or_sublinear():
    made = cell("by-arm")
    for actions in map(np.array, product(range(3), repeat=4)):
        worse, regret = np.sum(actions != 2), made.regret_by_arm(made.means, actions).sum()
        assert 0.2 * worse - 1e-9 <= regret <= 0.4 * worse + 1e-9
    steps = np.arange(1, 1_100_001)
    ann, ben = np.cumsum(0.5 / np.sqrt(steps)), 0.001 * steps
    assert (ann <= np.sqrt(steps)).all()
    assert says("a million steps") and steps[np.argmax(ann < ben)] == approx(1e6, rel=0.01)


def test_problem_3_how_many_runs():
    runs = np.array([10] * 99 + [400])
    assert says("= 13.9$") and runs.mean() == approx(13.9)
    assert says(r"\approx 38.8") and runs.std() == approx(38.8, abs=0.05)
    assert says("5,785 runs") and np.ceil((1.96 * runs.std()) ** 2) == 5785
    assert says(r"\approx 0.605") and binom.pmf(0, 50, 0.01) == approx(0.605, abs=5e-4)


def test_the_students_own_solver_runs_within_twenty_minutes():
    assert minutes_to_own_solver(main_path(LESSON.written_cells)) <= 20
