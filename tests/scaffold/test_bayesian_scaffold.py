"""The stubs, the bandit and the delayed feedback of lessons 5 and 6."""

import numpy as np
import pytest
from pytest import approx

from bandit_utils import Solver, simulate
from bandit_utils.checks.layers.independent_draws import IndependentDraws
from bandit_utils.drawn_bandit import DrawnBandit
from bandit_utils.errors import BadArgument
from bandit_utils.solvers.batched import Batched
from bandit_utils.solvers.bayesian import (
    BayesianUCBStub,
    GaussianThompsonStub,
    ThompsonSamplingStub,
)
from tests.mistakes import fails_with

RNG = np.random.default_rng(0)


class AtRandom(Solver):
    def select(self):
        return self.rng.integers(self.n_arms, size=self.n_runs)


def test_the_posterior_follows_the_books_from_a_prior_for_each_arm():
    solver = BayesianUCBStub(2, 2, RNG, prior_alpha=[2, 0.5], prior_beta=3)
    solver.update(np.array([0, 1]), np.array([1.0, 0.0]))
    assert solver.alpha.tolist() == [[3, 0.5], [2, 0.5]]
    assert solver.beta.tolist() == [[3, 3], [3, 4]]


def test_thompsons_tables_start_at_the_prior_and_are_stored_arm_by_arm():
    solver = ThompsonSamplingStub(2, 3, RNG, prior_alpha=[2, 5])
    assert solver.alpha.tolist() == [[2, 5]] * 3 and solver.beta.tolist() == [[1, 1]] * 3
    assert solver.alpha.flags.f_contiguous and solver.beta.flags.f_contiguous


@pytest.mark.parametrize("stub", [BayesianUCBStub, ThompsonSamplingStub])
@pytest.mark.parametrize("prior", [0, -1, np.nan, "1", None, [1, 0], [1, 2, 3], [[1, 1]]])
def test_a_bad_prior_is_refused_by_name(stub, prior):
    with pytest.raises(BadArgument, match="prior_beta"):
        stub(2, 2, RNG, prior_beta=prior)


def test_a_noise_of_zero_is_refused():
    with pytest.raises(BadArgument, match="noise must be greater than 0"):
        GaussianThompsonStub(2, 2, RNG, noise=0)


def test_a_batched_solver_hears_nothing_until_the_batch_is_full():
    batched = Batched(AtRandom, 3, 2, 1, RNG)
    heard = []
    for reward in range(7):
        batched.update(batched.select(), np.array([float(reward)]))
        heard.append(batched.solver.totals.sum())
    assert heard == [0, 0, 3, 3, 3, 15, 15]


def test_each_run_of_a_drawn_bandit_has_uniform_means_of_its_own():
    result = simulate(AtRandom, DrawnBandit(2), horizon=60, n_runs=4000)
    gaps = result.means.max(axis=1, keepdims=True) - result.means
    assert result.final_regret == approx((gaps * result.counts).sum(axis=1))
    assert result.means.max(axis=1).mean() == approx(2 / 3, abs=0.015)
    assert np.abs(result.estimates - result.means).mean() < 0.07


def test_fresh_draws_tells_new_draws_from_kept_ones():
    class Stale(AtRandom):
        def select(self):
            self.rng = np.random.default_rng(1)
            return super().select()

    layer = IndependentDraws(n_arms=4, n_runs=400, most=150, seed=0)
    layer.judge(AtRandom)
    with fails_with("draws_reused"):
        layer.judge(Stale)
