"""Records what right and wrong explorers do, and makes up mazes to try them in."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.stats import betabinom

from bandit_utils.checks.layers.score_band import ScoreBand
from bandit_utils.checks.layers.values import ClassCalls, Values
from bandit_utils.deep.blocks import Blocks
from bandit_utils.deep.bonus_checks import N_ACTIONS
from bandit_utils.deep.world_trials import WorldTrial
from bandit_utils.deep.worlds import Maze, World
from bandit_utils.guards.arrays import Floats
from grading.oracles.chance import FALSE_FAILURE
from grading.oracles.values import record_values

N_RUNS, REFERENCE_RUNS, RANK = 24, 48, 3


def record_calls(
    through: ClassCalls,
    right: type,
    calls: Sequence[dict[str, Any]],
    mistakes: Sequence[tuple[str, type]],
) -> Values:
    """Like `record_values`, for classes. A call holds the arguments of `through`."""
    return record_values(right, calls, mistakes, (1e-4, 1e-9), through)


def with_method(stub: type, name: str, body: Callable[..., Any], **keywords: Any) -> type:
    """A subclass of `stub` whose method `name` is `body`, with these keywords filled in."""
    return type(stub.__name__, (stub,), {name: lambda *args: body(*args, **keywords)})


def walk(
    rng: np.random.Generator, choices: Floats, steps: int, n_runs: int, **options: Any
) -> dict[str, Any]:
    """A call for `BonusSteps`, whose pictures are drawn from the rows of `choices`."""
    return {
        "pictures": choices[rng.integers(len(choices), size=(steps + 1, n_runs))],
        "actions": rng.integers(N_ACTIONS, size=(steps, n_runs)),
        "options": {"seed": int(rng.integers(1000)), **options},
    }


def random_maze(rng: np.random.Generator, noise: float = 0) -> Maze:
    """Three rooms in a row: the start's, the key's, and behind the door the goal's."""
    grid = np.full((4, 8), ".")
    grid[:, [2, 5]] = "#"
    rows = rng.integers(4, size=5)
    grid[rows, [0, 2, int(rng.integers(3, 5)), 5, 7]] = list("S.KDG")
    rows_of_text = ["".join(row) for row in np.rot90(grid, int(rng.integers(4)))]
    return Maze(" ".join(rows_of_text), episode_length=40, noise=noise)


def record_behaviour(
    rng: np.random.Generator,
    role: str,
    right: Any,
    world: World | Blocks,
    steps: int = 300,
    **options: Any,
) -> ScoreBand:
    """Limits from the third lowest and third highest score of the solution's own runs.

    A right answer's runs and these are exchangeable. So the number of its runs beyond either limit
    is beta-binomial whatever the scores' distribution, and ties only make it smaller.
    """
    trial = WorldTrial(role, world, options, steps, N_RUNS, int(rng.integers(2**62)))
    scores = np.sort(replace(trial, n_runs=REFERENCE_RUNS, seed=trial.seed + 1).scores(right))
    tail = betabinom.pmf(
        np.arange(N_RUNS, -1, -1), N_RUNS, RANK, REFERENCE_RUNS + 1 - RANK
    ).cumsum()
    most = N_RUNS - int(np.sum(tail <= FALSE_FAILURE / 2))
    # Scores are whole numbers, so "not below the low limit" is "above one less".
    levels = np.array([scores[RANK - 1] - 1, scores[-RANK]], dtype=float)
    return ScoreBand(trial, levels, np.array([N_RUNS - most, 0]), np.array([N_RUNS, most]))
