"""Records the regret that right solvers have, and the regret that a theorem allows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bandit_utils.bandits import Bandit, BernoulliBandit
from bandit_utils.checks.layers.regret_bound import RegretBound
from bandit_utils.checks.layers.score_band import ScoreBand
from bandit_utils.checks.trials import Trial
from bandit_utils.solvers import SolverFactory
from grading.oracles.chance import FALSE_FAILURE, chance_limits, count_limits, mean_limit

QUANTILES = (0.1, 0.5, 0.9)


def new_trial(
    rng: np.random.Generator, bandit: Bandit, horizon: int, n_runs: int, **parameters: Any
) -> Trial:
    """A trial with a seed of its own. `parameters` go to the solver."""
    return Trial(bandit, horizon, n_runs, parameters, int(rng.integers(2**62)))


def record_band(
    trial: Trial, forms: Sequence[SolverFactory], reference_runs: int = 1000
) -> ScoreBand:
    """A band that covers each accepted form. The first form is the solution.

    The levels come from a pilot. Fresh runs of each form then give an exact interval for its
    chance of ending above each level, and the exact binomial turns that into counts.
    """
    pilot = replace(trial, seed=trial.seed + 1).scores(forms[0])
    # Just above the quantile, so that rounding cannot move a run that ends exactly on it.
    levels = np.quantile(pilot, QUANTILES) + 1e-6
    reference = replace(trial, n_runs=reference_runs, seed=trial.seed + 2)
    above = np.array([(reference.scores(form)[:, None] > levels).sum(axis=0) for form in forms])
    risk = FALSE_FAILURE / (2 * len(levels))
    low, high = chance_limits(above, reference_runs, risk)
    fewest, most = count_limits(trial.n_runs, low.min(axis=0), high.max(axis=0), risk)
    return ScoreBand(trial, levels, fewest, most)


def record_theorem(trial: Trial, name: str, bound: float) -> RegretBound:
    """A test of "expected regret is at most `bound`", on a Bernoulli bandit.

    The trial must be one that pulling at random fails, or the test would show nothing.
    """
    assert isinstance(trial.bandit, BernoulliBandit)
    worst = trial.horizon * trial.bandit.gaps.max()
    limit = worst * mean_limit(bound / worst, trial.n_runs, FALSE_FAILURE)
    if limit >= trial.horizon * trial.bandit.gaps.mean():
        raise ValueError(f"Random play meets {name} in {trial}. Use wider gaps or more steps.")
    return RegretBound(trial, bound, limit, name)


def record_lower_bound(trial: Trial, bound: float) -> RegretBound:
    """A test of "expected regret is at least `bound`", on a Bernoulli bandit."""
    assert isinstance(trial.bandit, BernoulliBandit)
    worst = trial.horizon * trial.bandit.gaps.max()
    # The share of the worst regret that a run avoids lies in [0, 1], and has a ceiling.
    limit = worst * (1 - mean_limit(1 - bound / worst, trial.n_runs, FALSE_FAILURE))
    if limit <= 0:
        raise ValueError(f"No solver can fall below this bound in {trial}. Use more runs.")
    return RegretBound(trial, bound, limit)
