"""Holds each number and ranking in the prose of lesson 9."""

from functools import partial

import numpy as np
import pytest
from pytest import approx

from bandit_utils.deep.learner import explore
from bandit_utils.deep.race import WORLDS, recorded
from bandit_utils.deep.worlds import DeepSea, Maze
from grading.oracles import solution
from tests.lessons import running
from tests.lessons.exploring import (
    arrived,
    assert_record_is_current,
    beats_optimism,
    median,
    sooner,
)

LESSON = running.lesson_named("09_count_based")
cell = partial(running.solved, LESSON.name)
says = partial(running.says, LESSON.name)
answer = partial(solution, LESSON.path)
COUNTS = "Counts", "Pseudo-counts", "SimHash"


def test_the_goal_is_thirty_steps_away():
    maze = Maze()
    assert says("30 steps away")
    assert [d for state, d in maze.distances().items() if maze.tables.goal[state]] == [30]


def test_epsilon_greedy_finds_nothing_and_keeps_left():
    run = cell("dither-run")
    assert says("None, and none in the deep sea")
    assert arrived(run.wandering) == arrived(run.sinking) == 0
    assert np.mean(run.sinking.states % 15 <= 1) > 0.9


@pytest.mark.audit
def test_the_entropy_bonus_spreads_the_diver_but_gets_no_further():
    run = cell("entropy-run")
    assert arrived(run.in_maze) <= 0.1 and arrived(run.in_sea) <= 0.1
    assert run.in_maze.coverage.mean() == approx(cell("dither-run").wandering.coverage.mean(), 0.2)
    assert np.mean(run.in_sea.states % 15 <= 1) < 0.7


def test_parameter_noise_succeeds_once_in_fifteen_episodes():
    first = explore(DeepSea(14), dither=answer("ParameterNoise"), steps=14, n_runs=800)
    assert says("1 in 15, not 1 in 16,384")
    assert arrived(first) == approx(1 / 15, abs=0.03)


@pytest.mark.audit
def test_parameter_noise_needs_a_sea_that_is_not_shuffled():
    run = cell("noise-run")
    assert arrived(run.plain) == 1 and arrived(run.shuffled) <= 0.1


def test_counts_arrive_a_quarter_sooner_than_plain_optimism():
    run = cell("count-run")
    assert says("about a quarter sooner")
    assert arrived(run.counting) >= 0.9 and arrived(run.optimism) >= 0.9
    assert median(run.counting) / median(run.optimism) == approx(0.75, abs=0.1)
    assert sooner(run.counting, run.optimism)


@pytest.mark.audit
def test_only_counts_that_generalise_see_through_the_camera():
    exact, *others = cell("generalising-run").through_noise.values()
    assert (exact.bonuses == 1).all() and arrived(exact) == 0
    assert exact.share_in(np.arange(110) >= 55).mean() < 0.05
    assert all(arrived(result) >= 0.9 for result in others)


@pytest.mark.audit
def test_one_bit_is_a_constant_bonus_and_512_are_exact_counts():
    few, many = (
        explore(WORLDS["noisy camera"], bonus=partial(answer("SimHashBonus"), n_bits=n), n_runs=10)
        for n in (1, 512)
    )
    assert few.bonuses.mean() < 0.1 and arrived(few) >= 0.8
    assert many.bonuses.mean() > 0.85 and arrived(many) <= 0.3


def test_the_recorded_comparison():
    for world in WORLDS:
        noises = recorded(world, "ε-greedy", "Entropy bonus", "Parameter noise")
        assert all(arrived(steps) <= 0.1 for steps in noises.values())
    assert all(arrived(steps) >= 0.8 for steps in recorded("maze", *COUNTS).values())
    assert all(beats_optimism("maze", name) for name in COUNTS)
    assert [arrived(steps) for steps in recorded("noisy camera", *COUNTS).values()] == [0, 1, 1]


@pytest.mark.audit
def test_the_record_is_current():
    assert_record_is_current(LESSON.name, "Counts", "maze")


def test_the_frozen_lake_grows_duller():
    assert cell("gymnasium-run").value == [1, 0.71, 0.58, 0.5]
