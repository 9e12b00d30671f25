"""Limits that a right answer oversteps with a known, tiny probability."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.stats import beta, binom

from bandit_utils import bernoulli_kl
from bandit_utils.guards.arrays import Floats, Ints

# The chance that one layer fails a right answer. A test cell runs each of its layers twice,
# visibly and hidden, so up to four layers keep it below one in a million.
FALSE_FAILURE = 1e-7


def count_limits(n: int, low: ArrayLike, high: ArrayLike, risk: float) -> tuple[Ints, Ints]:
    """The fewest and most successes in `n` independent trials with a chance from `low` to `high`.

    The exact binomial puts the count outside with probability at most `risk`.
    """
    low, high = np.clip(low, 0, 1), np.clip(high, 0, 1)
    fewest = binom.ppf(risk / 2, n, low)
    most = n - binom.ppf(risk / 2, n, 1 - high)
    return fewest.astype(np.int64), most.astype(np.int64)


def chance_limits(successes: Ints, n: int, risk: float) -> tuple[Floats, Floats]:
    """Clopper and Pearson's interval: it misses the true chance with probability at most `risk`."""
    low = beta.ppf(risk / 2, np.maximum(successes, 1), n - successes + 1)
    high = beta.isf(risk / 2, successes + 1, np.maximum(n - successes, 1))
    return np.where(successes > 0, low, 0), np.where(successes < n, high, 1)


def mean_limit(expected: float, n: int, risk: float) -> float:
    """A level that the mean of `n` independent values in [0, 1] exceeds with probability at most
    `risk`, if their expectation is at most `expected` (Hoeffding 1963, Theorem 1)."""

    def excess(level: float) -> float:
        return float(n * bernoulli_kl(level, expected) + np.log(risk))

    return brentq(excess, expected, 1) if expected < 1 and excess(1) > 0 else 1.0
