"""The experiments and figures of lesson 12, with good and bad input."""

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from pytest import approx

from bandit_utils import BernoulliBandit, Unfinished
from bandit_utils.errors import AnswerError, BadArgument, CourseError
from bandit_utils.gaussian import GaussianBandit
from bandit_utils.intervals import Curve
from bandit_utils.plots import worst_case as figures
from bandit_utils.worst_case import identification
from bandit_utils.worst_case.identification import eliminate, spend_budgets
from bandit_utils.worst_case.records import recorded, regret_by_gap
from tests.lessons.running import lesson_named

matplotlib.use("agg")
BANDIT = GaussianBandit([0.2, 0.9, 0.5], noise=0.01)


@pytest.fixture(autouse=True)
def closed_figures():
    yield
    pyplot.close("all")


def drop_the_lowest_in_even_rounds(active, estimates, n, p, sigma):
    lowest = np.where(active, estimates, np.inf).min(axis=1, keepdims=True)
    return 0.1, (estimates != lowest) | bool(n % 2)


def first_column(rewards, budget):
    return rewards[:, 0].argmax(), [1, 1, 1]


def unfinished(*given):
    raise Unfinished()


def test_a_dropped_arm_is_never_pulled_again():
    end = eliminate(drop_the_lowest_in_even_rounds, BANDIT, 0.1, n_runs=3)
    assert end.counts.tolist() == [[2, 4, 4]] * 3
    assert end.named.tolist() == [1] * 3 and not end.wrong.any()
    assert end.regret == approx([2 * 0.7 + 4 * 0.4] * 3)


def test_a_finished_run_waits_for_the_others():
    def run_r_ends_in_round_r_plus_one(active, estimates, n, p, sigma):
        return 0.1, (np.arange(3) == 0) | (np.arange(2)[:, None] >= n)

    end = eliminate(run_r_ends_in_round_r_plus_one, BANDIT, 0.1, n_runs=2)
    assert end.counts.tolist() == [[1, 1, 1], [2, 2, 2]] and end.wrong.all()


def test_an_elimination_that_drops_nothing_is_stopped(monkeypatch):
    monkeypatch.setattr(identification, "MOST_ROUNDS", 20)
    with pytest.raises(CourseError, match="after 20 rounds"):
        eliminate(lambda active, *rest: (0.1, active), BANDIT, 0.1)


def test_each_budget_gets_its_own_copy_of_the_runs_table():
    seen = []

    def spoiling(rewards, budget):
        seen.append(rewards.copy())
        rewards[:] = 0
        return 1, [0, budget, 0]

    ends = spend_budgets(spoiling, BANDIT, [4, 600], n_runs=2)
    assert [table.shape for table in seen] == [(3, 2), (3, 300)] * 2
    assert (seen[0] == seen[1][:, :2]).all() and (seen[0] != seen[2]).all()
    assert seen[1].mean(axis=1) == approx(BANDIT.means, abs=0.003)
    assert seen[1].std(axis=1) == approx([0.01] * 3, rel=0.2)
    assert ends[600].counts.tolist() == [[0, 600, 0]] * 2


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (lambda *given: None, "`return` missing"),
        (lambda *given: 1 / 0, "ZeroDivisionError"),
        (lambda *given: 1, "two values"),
        (lambda *given: (1, [1, 1]), "must return an array of .* as its second result"),
        (lambda *given: ("1", [1, 1, 1]), "as its first result"),
    ],
)
def test_a_malformed_answer_is_explained(rule, words):
    with pytest.raises(AnswerError, match=words):
        eliminate(rule, BANDIT, 0.1)
    with pytest.raises(AnswerError, match=words):
        spend_budgets(rule, BANDIT, [10])


@pytest.mark.parametrize(
    ("returned", "words"),
    [
        ((3, [1, 1, 1]), "does not exist"),
        ((0.5, [1, 1, 1]), "does not exist"),
        ((0, [4, 4, 4]), "more pulls than its budget"),
        ((np.nan, [1, 1, 1]), "NaN"),
    ],
)
def test_an_impossible_end_of_a_budget_is_explained(returned, words):
    with pytest.raises(AnswerError, match=words):
        spend_budgets(lambda *given: returned, BANDIT, [10])


def test_dropping_every_arm_is_explained_and_a_stub_stays_unfinished():
    with pytest.raises(AnswerError, match="dropped every arm"):
        eliminate(lambda active, *rest: (0.1, ~active), BANDIT, 0.1)
    with pytest.raises(Unfinished):
        spend_budgets(unfinished, BANDIT, [10])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: eliminate(unfinished, BANDIT, 0), "strictly between"),
        (lambda: eliminate(unfinished, GaussianBandit([1, 1]), 0.1), "tie for best"),
        (lambda: eliminate(unfinished, BernoulliBandit([0, 1]), 0.1), "GaussianBandit"),
        (lambda: spend_budgets(unfinished, GaussianBandit([1]), [10]), "two or more"),
        (lambda: spend_budgets(unfinished, BANDIT, 10), "must be a list"),
        (lambda: spend_budgets(unfinished, BANDIT, [2]), "A budget must be"),
        (lambda: regret_by_gap(500), "recorded horizons"),
        (lambda: recorded("nothing"), "No experiment"),
        (lambda: figures.click_race({}), "at least one"),
        (
            lambda: figures.budget_race({"Mine": spend_budgets(first_column, BANDIT, [4], 2)}),
            "TWO_ARMS",
        ),
    ],
)
def test_bad_arguments_are_refused(call, words):
    lesson_named("12_worst_case")
    with pytest.raises(BadArgument, match=words):
        call()


@pytest.mark.parametrize("floor", [None, 1.0, [1.0], [1.0, np.nan]])
def test_a_figure_explains_values_that_it_cannot_draw(floor):
    with pytest.raises(AnswerError):
        figures.floors_by_gap([0.1, 0.2], {"Mine": floor})


def test_a_curve_has_the_mean_and_its_standard_error():
    curve = Curve.of([7], [[1, 2, 6]])
    assert (curve.mean[0], curve.se[0], curve.n_runs) == approx((3, (7 / 3) ** 0.5, 3))
