"""Each fast version gives, to the last bit, what the definition that it replaces gives."""

from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from bandit_utils import Solver
from bandit_utils.bandits import _uniform_rows
from bandit_utils.choice import _best_arms
from bandit_utils.deep.networks import _outer
from bandit_utils.errors import BadArgument
from bandit_utils.roulette import LEAVE, all_on
from bandit_utils.roulette.table import _draw_bets
from bandit_utils.simulation import _add_up, _checkpoints

TABLES = "counts", "totals", "estimates"


@pytest.mark.parametrize("n_arms", range(1, 14))
def test_the_choice_for_every_pattern_of_ties(n_arms):
    patterns = np.arange(1, 2**n_arms)[:, None] & 2 ** np.arange(n_arms) > 0
    scores = np.where(patterns, 0.5, -np.inf).repeat(5, axis=0)
    uniforms = np.random.default_rng(n_arms).random(len(scores))
    uniforms[::5], uniforms[1::5] = 0, np.nextafter(1, 0)
    rng = SimpleNamespace(random=lambda size: uniforms.copy())
    assert_array_equal(_best_arms(scores, rng), _best_arms.__wrapped__(scores, rng), strict=True)


@pytest.mark.parametrize("choose", [_best_arms, _best_arms.__wrapped__])
def test_the_refusal_of_nan(choose):
    with pytest.raises(BadArgument, match="NaN"):
        choose(np.array([[np.inf, 0], [1, np.nan], [2, 3]]), np.random.default_rng(0))


@pytest.mark.parametrize("replaced", [None, *TABLES])
def test_the_update_even_if_a_table_is_replaced(replaced):
    rng = np.random.default_rng(0)
    fast, plain = Solver(4, 7, rng), Solver(4, 7, rng)
    if replaced:
        setattr(fast, replaced, fast.table(0))
    for _ in range(30):
        pulls = rng.integers(4, size=7), rng.normal(size=7)
        fast.update(*pulls)
        Solver._add_pulls.__wrapped__(plain, *pulls)
    for table in TABLES:
        assert_array_equal(getattr(fast, table), getattr(plain, table))


@pytest.mark.parametrize("n_runs", [1, 170, 17_000])
def test_the_draws(n_runs):
    fast, plain = (
        np.array(list(islice(rows(n_runs, np.random.default_rng(0)), 105)))
        for rows in (_uniform_rows, _uniform_rows.__wrapped__)
    )
    assert_array_equal(fast, plain)


@pytest.mark.parametrize(("horizon", "n_runs"), [(1, 1), (100, 3), (777, 5), (9, 17_000)])
def test_the_totals_of_a_simulation(horizon, n_runs):
    rng, gaps = np.random.default_rng(0), np.array([0.6, 0, 0.1])
    actions = rng.integers(3, size=(horizon, n_runs))
    pulls = list(zip(actions, rng.normal(size=actions.shape), gaps[actions], strict=True))
    arguments = pulls, _checkpoints(horizon), n_runs, 3
    for fast, plain in zip(_add_up(*arguments), _add_up.__wrapped__(*arguments), strict=True):
        assert_array_equal(fast, plain, strict=True)


@pytest.mark.parametrize("n_runs, n_inputs, n_outputs", [(20, 660, 8), (1, 165, 16), (3, 1, 1)])
def test_outer_products_are_the_same_to_the_last_bit(n_runs, n_inputs, n_outputs):
    rng = np.random.default_rng(0)
    columns, rows = rng.normal(size=(n_runs, n_inputs)), rng.normal(size=(n_runs, n_outputs))
    assert_array_equal(_outer(columns, rows), _outer.__wrapped__(columns, rows), strict=True)


@pytest.mark.parametrize("actions", [[0], [LEAVE], [36, LEAVE, 0, 0, 5, LEAVE] * 9])
def test_the_bets_of_a_game_and_the_random_numbers_that_are_left_after_it(actions):
    rngs = np.random.default_rng(0), np.random.default_rng(0)
    fast = _draw_bets(all_on(actions), rngs[0])
    plain = _draw_bets.__wrapped__(all_on(actions), rngs[1])
    for ours, theirs in zip(fast, plain, strict=True):
        assert_array_equal(ours, theirs, strict=True)
    assert rngs[0].random() == rngs[1].random()
