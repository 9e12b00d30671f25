"""The ad bandit, the linear solvers' bookkeeping, and how the simulator passes contexts on."""

from functools import partial

import numpy as np
import pytest
from pytest import approx

from bandit_utils import BernoulliBandit, Solver, simulate
from bandit_utils.ads import FOUR_ADS, AdBandit, Log, simulate_with_log
from bandit_utils.errors import BadArgument
from bandit_utils.plots.ads import CELLS, visit_counts
from bandit_utils.solvers.linear import LinearSolver
from tests.mistakes import fails_with

WEIGHTS = np.array(FOUR_ADS.weights)


class Knowing(LinearSolver):
    def select(self, contexts):
        return (contexts @ WEIGHTS.T).argmax(axis=1)


class First(Solver):
    def select(self):
        return np.zeros(self.n_runs, dtype=int)


class Scribbler(LinearSolver):
    def select(self, contexts):
        contexts[:] = 0
        return np.zeros(self.n_runs, dtype=int)


def test_the_context_shown_is_the_one_that_is_paid_and_learnt_from():
    solvers = []

    def make(**keywords):
        solvers.append(Knowing(**keywords))
        return solvers[0]

    result = simulate(make, FOUR_ADS, 600, 50)
    assert result.final_regret.max() == 0
    assert result.reward[-1].mean() / 600 == approx(0.6275, abs=0.015)
    assert solvers[0].weights.mean(axis=0)[:3] == approx(WEIGHTS[:3], abs=0.05)


def test_a_blind_solver_meets_the_same_visitors_and_no_solver_can_change_them():
    blind, seeing = simulate(First, FOUR_ADS.blind(), 50, 5), simulate(Scribbler, FOUR_ADS, 50, 5)
    assert blind.final_regret.min() > 0
    assert (blind.regret == seeing.regret).all() and (blind.reward == seeing.reward).all()


def test_the_running_fit_solves_the_normal_equations():
    rng = np.random.default_rng(0)
    solver = LinearSolver(2, 3, rng, n_features=4, ridge=0.5)
    actions, rewards = rng.integers(2, size=(500, 3)), rng.random((500, 3))
    contexts = rng.normal(size=(500, 3, 4))
    for step in zip(actions, rewards, contexts, strict=True):
        solver.update(*step)
    for run, arm in np.ndindex(3, 2):
        x, r = (values[actions[:, run] == arm, run] for values in (contexts, rewards))
        gram = 0.5 * np.eye(4) + x.T @ x
        assert solver.inverses[run, arm] @ gram == approx(np.eye(4), abs=1e-9)
        assert gram @ solver.weights[run, arm] == approx(x.T @ r)


def test_a_solver_and_a_bandit_that_do_not_match_are_explained():
    with fails_with("solver_is_blind"):
        simulate(First, FOUR_ADS)
    with fails_with("bandit_is_blind"):
        simulate(Knowing, BernoulliBandit([0.5, 0.6]))


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (partial(AdBandit, [0.5, 0.1, 0]), "a row of 3 or 4"),
        (partial(AdBandit, [[0.5, 0.1, 0], [0.5]]), "a row of 3 or 4"),
        (partial(AdBandit, [[0.5, "a", 0]]), "Each weight"),
        (partial(AdBandit, [[0.5, 0.4, 0.3]]), "from -0.2 to 1.2"),
        (partial(AdBandit, [[-0.1, 0, 0, 0.5]]), "from -0.1"),
        (partial(AdBandit, WEIGHTS, 4), "shown"),
        (partial(simulate_with_log, First, FOUR_ADS.blind()), "age and income"),
        (partial(simulate_with_log, Knowing, FOUR_ADS, 10**6), "horizon"),
    ],
)
def test_bad_arguments(make, words):
    with pytest.raises(BadArgument, match=words):
        make()


def test_the_heat_map_has_income_in_rows_and_age_in_columns():
    counts = visit_counts(Log(np.array([[-1.0]]), np.array([[1.0]]), np.array([[2]])), 4)
    assert np.argwhere(counts).tolist() == [[CELLS - 1, 0, 2]]
