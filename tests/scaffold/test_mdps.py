"""Lesson 15's MDPs, agents, simulator and guards."""

from functools import partial

import numpy as np
import pytest
from pytest import approx

from bandit_utils.checks.visible import recorded_oracle
from bandit_utils.errors import AnswerError, BadArgument, CheckFailed, Unfinished
from bandit_utils.mdps.agents import Agent, FixedPolicy, QLearning
from bandit_utils.mdps.lifetimes import play_episodes
from bandit_utils.mdps.measuring import planned, regret_by_episode
from bandit_utils.mdps.model import MDP, expected_next
from bandit_utils.mdps.policies import always, at_random, greedy
from bandit_utils.mdps.river import LEFT, RIGHT, river_swim
from bandit_utils.plots.mdps import tries, whereabouts
from tests.lessons.running import lesson_named

RIVER = river_swim(n_states=3, horizon=5)
TOSSING = partial(FixedPolicy, follows=at_random(RIVER))


def kept(make_agent, *arguments):
    """The agent after its lifetimes, those, and its episodes."""
    agents, episodes = [], []

    def make(*sizes):
        agent = make_agent(*sizes)
        update = agent.update
        agent.update = lambda episode: (episodes.append(episode), update(episode))
        agents.append(agent)
        return agent

    lifetimes = play_episodes(make, *arguments)
    return agents[0], lifetimes, episodes


def test_moves_and_actions_have_their_chances():
    policy = np.tile([0.25, 0.75], (5, 3, 1))
    lifetimes = play_episodes(partial(FixedPolicy, follows=policy), RIVER, 40, 500)
    counts = lifetimes.counts[-1].sum(axis=0)
    tried = counts.sum(axis=-1)
    assert counts / tried[..., None] == approx(RIVER.transitions, abs=0.02)
    assert not counts[RIVER.transitions == 0].any()
    assert tried[:, RIGHT] / tried.sum(axis=1) == approx(0.75, abs=0.02)


def test_three_actions_are_drawn_with_their_chances():
    mdp = MDP(np.ones((1, 3, 1)), [[0, 0.5, 1]], 4)
    agent = partial(FixedPolicy, follows=np.tile([0.2, 0, 0.8], (4, 1, 1)))
    taken = play_episodes(agent, mdp, 10, 500).visits[-1].sum(axis=(0, 1, 2))
    assert taken / taken.sum() == approx([0.2, 0, 0.8], abs=0.015) and not taken[1]


@pytest.mark.parametrize("n_episodes", [1, 7, 123])
def test_the_books_agree_at_every_checkpoint(n_episodes):
    agent, lifetimes, episodes = kept(TOSSING, RIVER, n_episodes, 4)
    assert lifetimes.episodes[[0, -1]].tolist() == [0, n_episodes]
    assert (lifetimes.visits.sum(axis=(3, 4)) == lifetimes.episodes[:, None, None]).all()
    assert (lifetimes.visits.sum(axis=2) == lifetimes.counts.sum(axis=-1)).all()
    assert (agent.counts == lifetimes.counts[-1]).all()
    assert (agent.rewards == RIVER.rewards * agent.counts.any(axis=-1)).all()
    for episode in episodes:
        assert not episode.states[0].any()
        assert (episode.states[1:] == episode.next_states[:-1]).all()


def test_a_seed_fixes_the_result_and_runs_differ():
    first, again, other = (play_episodes(QLearning, RIVER, 20, 5, s).visits for s in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    assert not np.array_equal(first[:, 0], first[:, 1])


def test_q_learning_matches_updates_made_step_by_step():
    agent, _, episodes = kept(partial(QLearning, epsilon=0.8, step_size=0.3), RIVER, 60, 2)
    table = np.zeros((6, 2, 3, 2))
    for e in episodes:
        for h, run in np.ndindex(5, 2):
            entry = h, run, e.states[h, run], e.actions[h, run]
            target = e.rewards[h, run] + max(table[h + 1, run, e.next_states[h, run]])
            table[entry] += 0.3 * (target - table[entry])
    assert table.max() > 0.5 and agent.tables == approx(table)


def test_greedy_shares_ties_and_spreads_epsilon():
    assert greedy([[1, 3, 3], [2, 0, 1]], 0.3) == approx(np.array([[1, 4.5, 4.5], [8, 1, 1]]) / 10)
    assert greedy([np.inf, 0]).tolist() == [1, 0]


def test_expected_next_treats_each_run_alone():
    models = np.array([RIVER.transitions, river_swim(3, headway=0.95).transitions])
    values = np.array([[1.0, 2, 4], [0, 5, 3]])
    for model, own, found in zip(models, values, expected_next(models, values), strict=True):
        assert found == approx(model @ own) and expected_next(model, own) == approx(found)


def test_a_function_cannot_spoil_the_river():
    def spoiling(transitions, rewards, horizon):
        rewards += 1
        return np.zeros((horizon, *rewards.shape))

    planned(spoiling, RIVER)
    assert RIVER.rewards.max() == 1
    with pytest.raises(ValueError, match="read-only"):
        RIVER.rewards[0, LEFT] = 1


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: river_swim(n_states=1), "n_states"),
        (lambda: river_swim(horizon=0), "horizon"),
        (lambda: river_swim(headway=0.96), "headway"),
        (lambda: river_swim(small_reward=-1), "small_reward"),
        (lambda: MDP(RIVER.transitions / 2, RIVER.rewards, 5), "add up to 1"),
        (lambda: MDP(RIVER.transitions, RIVER.rewards.T, 5), "shape"),
        (lambda: MDP(RIVER.transitions, "much", 5), "rewards must be"),
        (lambda: expected_next(RIVER.transitions, RIVER.rewards), "one value for each state"),
        (lambda: always(RIVER, 2), "action"),
        (lambda: greedy([np.nan, 1]), "NaN"),
        (lambda: play_episodes(RIVER, QLearning), "an agent's class and then an MDP"),
        (lambda: play_episodes(QLearning, RIVER, n_runs=10**6), "n_runs"),
        (lambda: regret_by_episode(QLearning, print, print), "what play_episodes returned"),
        (lambda: tries({}), "dictionary"),
        (lambda: whereabouts({"Mine": RIVER}), "what play_episodes returned"),
    ],
)
def test_bad_arguments_are_explained(call, words):
    with pytest.raises(BadArgument, match=words):
        call()


@pytest.mark.parametrize(
    ("policy", "mistake"),
    [
        (lambda self: None, "no_return"),
        (lambda self: greedy(None), "no_return"),
        (lambda self: at_random(RIVER), "wrong_shape"),
        (lambda self: np.ones((5, 2, 3, 2)), "not_normalised"),
        (lambda self: np.full((5, 2, 3, 2), np.nan), "not_normalised"),
        (lambda self: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_faulty_agent_is_explained(policy, mistake):
    with pytest.raises(AnswerError) as caught:
        play_episodes(type("Mine", (Agent,), {"policy": policy}), RIVER, 1, 2)
    assert caught.value.mistake == mistake


@pytest.mark.parametrize(
    ("returned", "mistake"),
    [(None, "no_return"), (3.0, "wrong_shape"), (np.full((5, 3, 2), np.inf), "nan")],
)
def test_a_faulty_planner_is_explained(returned, mistake):
    with pytest.raises(AnswerError) as caught:
        planned(lambda *_: returned, RIVER)
    assert caught.value.mistake == mistake


def test_an_unfinished_planner_stays_unfinished():
    def plan(*_):
        raise Unfinished()

    with pytest.raises(Unfinished):
        planned(plan, RIVER)


@pytest.mark.parametrize(
    ("weight", "power", "words"), [(3, 1, "Dirichlet posterior"), (1, 2, "not uniform")]
)
def test_a_check_says_which_draw_is_wrong(weight, power, words):
    lesson_named("15_small_mdps")

    def sample(counts, rewards, prior, rng):
        drawn = rng.gamma(weight * counts + prior)
        guesses = ~counts.any(axis=-1) * rng.random(rewards.shape) ** power
        return drawn / drawn.sum(axis=-1)[..., None], rewards + guesses

    with pytest.raises(CheckFailed, match=words):
        recorded_oracle("sample_mdp").judge(sample)
