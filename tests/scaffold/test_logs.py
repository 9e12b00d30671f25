"""Lesson 14's designs, its digits, and the calls of a student's estimators."""

import hashlib

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

from bandit_utils import BernoulliBandit, simulate
from bandit_utils.errors import AnswerError, BadArgument
from bandit_utils.logs.calls import estimate
from bandit_utils.logs.designs import TwoArmedThompson
from bandit_utils.logs.digits import RECORD, digit_bandit
from bandit_utils.plots.logs import histograms, strips
from tests.lessons.running import lesson_named

lesson_named("14_experiments_and_logs")  # The digits are its data.


def test_thompson_keeps_the_exact_posterior_probability():
    rng = np.random.default_rng(0)
    solver = TwoArmedThompson(2, 4, rng)
    for _ in range(150):
        solver.update(rng.integers(2, size=4), (rng.random(4) < 0.3).astype(float))
    x = np.linspace(0, 1, 4001)[:, None, None]
    belief = stats.beta(1 + solver.totals, 1 + solver.counts - solver.totals)
    exact = integrate.simpson(belief.pdf(x)[..., 1] * belief.cdf(x)[..., 0], dx=1 / 4000, axis=0)
    assert solver.b_is_better == approx(exact, abs=1e-8)


def test_a_hopeless_arm_keeps_its_floor():
    solver = TwoArmedThompson(2, 10_000, np.random.default_rng(0), floor=0.2)
    solver.b_is_better[:] = 1
    assert np.mean(solver.select() == 0) == approx(0.2, abs=0.02)


def test_thompson_refuses_what_it_cannot_play():
    with pytest.raises(Exception, match="needs two arms"):
        simulate(TwoArmedThompson, BernoulliBandit([0.1, 0.2, 0.3]))
    with pytest.raises(BadArgument, match="rewards of 0 or 1"):
        TwoArmedThompson(2, 1, np.random.default_rng(0)).update(np.array([0]), np.array([0.5]))


def test_the_digits_are_ucis_test_set():
    with np.load(RECORD) as record:
        pictures, labels = record["pictures"], record["labels"]
    assert pictures.shape == (1797, 8, 8) and pictures.max() == 16
    assert np.bincount(labels).tolist() == [178, 182, 177, 183, 181, 182, 181, 179, 174, 180]
    # UCI's optdigits.tes has a line for each picture, with its pixels and then its label.
    rows = np.column_stack([pictures.reshape(-1, 64), labels]).tolist()
    text = "".join(",".join(map(str, row)) + "\n" for row in rows)
    assert hashlib.sha256(text.encode()).hexdigest().startswith("6ebb3d2fee246a4e")


def test_the_logged_propensities_are_the_true_ones():
    log = digit_bandit().log(0.3, n_rows=50_000)
    assert np.unique(log.propensities) == approx([0.03, 0.73])
    assert np.mean(log.propensities > 0.5) == approx(0.73, abs=0.01)
    for action in range(10):
        assert np.mean((log.actions == action) / log.propensities) == approx(1, abs=0.1)


@pytest.mark.parametrize("arguments", [(1.5,), (0.3, 1), (0.3, 10**7), (0.3, 100, -1)])
def test_a_log_of_digits_refuses_bad_arguments(arguments):
    with pytest.raises(BadArgument):
        digit_bandit().log(*arguments)


@pytest.mark.parametrize(
    ("estimator", "mistake"),
    [
        (lambda *_: None, "no_return"),
        (lambda *_: 0.5, "wrong_shape"),
        (lambda actions, *_: (0.5, actions), "not_numbers"),
        (lambda *_: (0.5, np.nan), "nan"),
        (lambda actions, *_: actions[10**6], "IndexError"),
    ],
)
def test_a_faulty_estimator_is_explained(estimator, mistake):
    with pytest.raises(AnswerError) as raised:
        estimate("ips", estimator, digit_bandit().log(0.3, 10))
    assert raised.value.mistake == mistake


def test_an_estimator_cannot_change_the_log():
    log = digit_bandit().log(0.3, 10)
    estimate("ips", lambda actions, rewards, *_: rewards.fill(7) or (0, 0), log)
    assert log.rewards.max() == 1


@pytest.mark.parametrize("values", [[], [1, np.nan], None, [[1, 2]]])
def test_the_figures_refuse_what_is_not_one_number_each(values):
    with pytest.raises(BadArgument, match="Mine needs one finite number"):
        strips({"Mine": values}, 0.5)
    with pytest.raises(BadArgument, match="Mine needs one finite number"):
        histograms({"Mine": values}, "x", {})
