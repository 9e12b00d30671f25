"""Holds each number and ranking in the prose of lesson 9."""

from functools import partial

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize
from scipy.special import entr, softmax

from bandit_utils.deep import chain
from bandit_utils.deep.bonuses import SimHashStub
from bandit_utils.deep.learner import DISCOUNT, explore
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

LESSON = running.lesson_beside(__file__)
cell = partial(running.solved, LESSON.name)
says = partial(running.says, LESSON.name)
answer = partial(solution, LESSON.path)
COUNTS = "Counts", "Pseudo-counts", "SimHash"


def test_the_worked_case_and_the_chains_optimal_values():
    update = answer("q_update")
    assert says("moves from 0 to 0.225") and says("moves from 0.5 to 0.75")
    assert chain.walk_chain(update, 0.5, 3, 2) == approx(np.array([[0, 0, 0.5], [0, 0.225, 0.75]]))
    assert chain.walk_chain(update, 0.5, 3, 60)[-1] == approx([0.81, 0.9, 1])
    for state in range(3):
        reward, _, done = chain.step(state, chain.STOP, 3)
        assert (reward, done) == (0.1, True)


def test_values_spread_back_by_one_state_an_episode():
    whole, half = cell("chain-run").spreading.values()
    assert says("After six, with either step size") and says(r"0.9^5 \approx 0.59")
    for values in whole, half:
        assert list((values > 0).argmax(axis=0) + 1) == [6, 5, 4, 3, 2, 1]
    assert whole[5] == approx(0.9 ** np.arange(5, -1, -1)) and round(whole[5, 0], 2) == 0.59
    assert half[5, 0] < 0.1 * whole[5, 0] and (np.diff(half[5:], axis=0) > 0).all()


def test_the_more_an_agent_explores_the_sooner_its_table_is_right():
    greedy, between, random = (
        runs.mean(axis=1) for runs in cell("improvement-run").learnt.values()
    )
    assert says("The greedy agent almost never learns the best policy")
    assert greedy.max() < 0.1 and random[-1] == 1
    assert (greedy[20:] < between[20:]).all() and (between[20:] < random[20:]).all()


def test_a_coin_gets_to_the_end_of_the_chain_once_in_eight_episodes():
    rewards = []
    chain.learn_chain(lambda q, s, a, reward, *_: rewards.append(reward) or 0, 1, episodes=40)
    assert says("once in $2^3 = 8$ episodes")
    assert rewards.count(chain.END_REWARD) / (40 * 100) == approx(1 / 8, abs=0.02)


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
    play = partial(explore, DeepSea(14), dither=answer("ParameterNoise"), steps=14, n_runs=800)
    assert says("1 in 15, not 1 in 16,384") and says("by symmetry")
    assert np.mean([arrived(play(seed=seed)) for seed in range(8)]) == approx(1 / 15, abs=0.01)


def test_strehl_and_littmans_bonus_is_far_larger_than_ours():
    maze = Maze()
    pairs = len(maze.distances()) * maze.n_actions
    # Their β only grows as m rises from 1, and as δ falls from 1.
    assert says(r"their $\beta$ is over 30")
    assert np.sqrt(np.log(2 * pairs) / 2) / (1 - DISCOUNT) > 30


def test_the_pseudo_count_of_a_model_that_counts_is_the_count():
    rater, chances = answer("PseudoCountBonus")(1, 1, 1, 0), iter([2 / 7, 3 / 8])
    rater.model.log_probability = lambda _: np.log([next(chances)])
    assert says("it must get back 2")
    assert rater.bonus(None, None, np.ones((1, 1))) == approx([(2 + 1) ** -0.5])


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
    few, some, many = (
        explore(WORLDS["noisy camera"], bonus=partial(answer("SimHashBonus"), n_bits=n), n_runs=10)
        for n in (1, 32, 512)
    )
    assert says("With 32 bits, nearly all runs") and arrived(some) >= 0.9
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


def test_problem_1_a_sweep_contracts_the_error():
    tables = Maze().tables
    sweeps = [np.zeros(tables.rewards.shape)]
    for _ in range(600):
        sweeps.append(tables.rewards + 0.95 * sweeps[-1].max(axis=1)[tables.moves])
    errors = np.abs(np.array(sweeps[:150]) - sweeps[-1]).max(axis=(1, 2))
    assert errors[0] == approx(20) and (errors[1:] <= 0.95 * errors[:-1] + 1e-9).all()
    assert says("149 sweeps") and errors[149] <= 0.01 < errors[148]


def test_problem_2_softmax_is_the_best_policy_and_only_a_reward_looks_ahead():
    values, tau = np.array([0.3, -0.2, 0.5]), 0.4
    best = minimize(lambda x: -(softmax(x) @ values + tau * entr(softmax(x)).sum()), np.zeros(3))
    assert softmax(best.x) == approx(softmax(values / tau), abs=1e-3)
    doors = [0.5 * answer("entropy_bonus")(np.zeros((1, m)), tau)[0] for m in (1, 4)]
    assert says("which is 2/3") and softmax(np.array(doors) / tau)[1] == approx(2 / 3)


def test_problem_3_the_bits_that_forgive_noise_and_notice_a_move():
    planes = SimHashStub(2, 1, 100, seed=0, n_bits=1000).planes
    differ = (planes @ [1, 0] > 0) != (planes @ [np.cos(0.3), np.sin(0.3)] > 0)
    assert differ.mean() == approx(0.3 / np.pi, abs=0.004)
    bits = np.arange(1, 100)
    good = bits[((1 - 0.01 / np.pi) ** bits >= 0.9) & ((1 - 0.3 / np.pi) ** bits <= 0.1)]
    assert says(f"from {good.min()} to {good.max()}")


def test_one_unfinished_exercise_hides_no_other_result():
    said = running.said_without(LESSON, "generalising-run", "pseudo_count_bonus")
    assert "Pseudo-counts is left out. Not finished yet" in said
