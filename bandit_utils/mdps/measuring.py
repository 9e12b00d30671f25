"""Applies the student's functions to an MDP or to what an agent did."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bandit_utils.errors import BadArgument
from bandit_utils.guards.arrays import Floats, Ints
from bandit_utils.guards.returns import finite_numbers, returning
from bandit_utils.mdps.lifetimes import Lifetimes
from bandit_utils.mdps.model import MDP

Planner = Callable[[Floats, Floats, int], Floats]


def _call(function: Callable[..., Any], shape: tuple[int, ...], *arguments: Any) -> Floats:
    name = getattr(function, "__name__", "Your function")
    returned = returning(function, name)(*arguments)
    return finite_numbers(name, returned, shape, wanted=f"an array of shape {shape}")


def planned(plan: Planner, mdp: MDP) -> Floats:
    """The action values that `plan` finds, shape (horizon, n_states, n_actions)."""
    shape = mdp.horizon, *mdp.rewards.shape
    return _call(plan, shape, mdp.transitions, mdp.rewards, mdp.horizon)


def regret_by_episode(
    lifetimes: Lifetimes, plan: Planner, add_up: Callable[[Floats, Ints], Floats]
) -> tuple[Ints, Floats]:
    """The episodes played, shape (n,), and each run's regret by then, shape (n, n_runs).

    `plan` finds the optimal action values, and `add_up` turns them and the visits into regret.
    """
    q = planned(plan, _checked(lifetimes).mdp)
    regrets = [_call(add_up, visits.shape[:1], q, visits) for visits in lifetimes.visits[1:]]
    return lifetimes.episodes[1:], np.array(regrets)


def belief_by_episode(
    lifetimes: Lifetimes,
    posterior: Callable[[Floats, Floats, Ints], Floats],
    prior: Floats,
    models: Floats,
) -> tuple[Ints, Floats]:
    """The episodes played, shape (n,), and each run's belief in `models[0]`, shape (n, n_runs)."""
    beliefs = [
        [_call(posterior, (len(models),), prior, models, run)[0] for run in counts]
        for counts in _checked(lifetimes).counts
    ]
    return lifetimes.episodes, np.array(beliefs)


def _checked(lifetimes: object) -> Lifetimes:
    if not isinstance(lifetimes, Lifetimes):
        raise BadArgument(f"Pass what play_episodes returned, and not {lifetimes!r:.60}.")
    return lifetimes
