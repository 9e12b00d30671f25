"""The kinds of check that lessons 1 and 2 add. The corpus tries them on whole exercises."""

import numpy as np
import pytest
from scipy.stats import binom

from bandit_utils import BernoulliBandit, Solver
from bandit_utils.checks.layers.explore_then_commit import ExploreThenCommit, FixedRewards
from bandit_utils.checks.layers.play_loop import PlayLoop
from bandit_utils.errors import CheckFailed
from grading.oracles import new_trial
from grading.oracles.chance import FALSE_FAILURE
from grading.oracles.choice_frequencies import record_frequencies
from grading.oracles.regret import record_lower_bound
from tests.mistakes import fails_with

RNG = np.random.default_rng


def scripted(*arms):
    """A solver that goes round these arms, whatever they pay."""
    return type(
        "Scripted", (Solver,), {"select": lambda s: np.full(s.n_runs, arms[s.t % len(arms)])}
    )


def test_a_lower_bound_fails_too_little_exploring_and_passes_just_enough():
    layer = record_lower_bound(new_trial(RNG(0), BernoulliBandit([1, 0]), 40, 200), bound=10)
    layer.judge(scripted(0, 0, 0, 1))
    with fails_with("below_the_bound"):
        layer.judge(scripted(*[0] * 39, 1))
    # The most variable regret with that expectation: all of it in a quarter of the runs.
    assert binom.cdf(layer.limit / 40 * 200, 200, 0.25) < FALSE_FAILURE


def test_a_lower_bound_that_nothing_can_fail_is_refused():
    with pytest.raises(ValueError, match="more runs"):
        record_lower_bound(new_trial(RNG(0), BernoulliBandit([1, 0]), 40, 5), bound=10)


@pytest.mark.parametrize("batched", [False, True])
def test_frequencies_count_each_arm_and_name_a_known_bias(batched):
    def picker(*chances):
        return lambda scores, rng: rng.choice(3, len(scores) if batched else None, p=chances)

    def rule(*chances):
        return lambda scores: np.array([chances])

    mistakes = [("leans_left", rule(0.9, 0.1, 0))]
    layer = record_frequencies(
        RNG(0), [(np.zeros((1, 3)), 300)], rule(0.5, 0.5, 0), mistakes, batched
    )
    layer.judge(picker(0.5, 0.5, 0))
    for chances, mistake in [
        ((0.9, 0.1, 0), "leans_left"),
        ((0.1, 0.9, 0), "unequal_chances"),
        ((0, 1, 0), "same_each_time"),
        ((0.45, 0.45, 0.1), "not_highest"),
    ]:
        with fails_with(mistake):
            layer.judge(picker(*chances))
    with fails_with("not_one_integer", "no_return", detail=r"\[0, 0, 0\]"):
        layer.judge(lambda scores, rng: None)


def test_the_play_loop_shows_the_calls_in_the_detail_and_never_in_the_summary():
    with pytest.raises(CheckFailed) as failure:
        PlayLoop([([7], [0.25])]).judge(lambda choose, pull, horizon: pull(choose([], [])))
    assert "pull(7), which gave 0.25" in failure.value.detail
    assert failure.value.mistake == "not_two_lists" and "7" not in failure.value.summary


def test_the_play_loop_survives_arguments_that_are_no_numbers():
    with fails_with("wrong_arm_pulled"):
        PlayLoop([([1], [0.5])]).judge(lambda choose, pull, horizon: pull([choose("a", {}), pull]))


def test_a_commitment_may_follow_any_order_of_exploring_but_must_last():
    rewards = np.array([[[0.0, 1.0], [1.0, 1.0]]])
    layer = ExploreThenCommit([FixedRewards({}, rewards, np.array([[False, True]]))], seed=0)
    layer.judge(scripted(0, 1, 0, 1, 1, 1, 1, 1))
    layer.judge(scripted(1, 1, 0, 0, 1, 1, 1, 1))
    with fails_with("does_not_commit", detail=r"\[1, 1, 1, 0\]"):
        layer.judge(scripted(0, 1, 0, 1, 1, 1, 1, 0))
