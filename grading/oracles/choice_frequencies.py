"""Records how often a random function and its known wrong versions may pick each arm."""

from collections.abc import Callable, Sequence

import numpy as np

from bandit_utils.checks.layers.choice_frequencies import ChoiceFrequencies, ScoreRows
from bandit_utils.guards.arrays import Floats
from grading.oracles.chance import FALSE_FAILURE, count_limits
from grading.oracles.decisions import chance_ranges

# From scores of shape (n_rows, n_arms) to each arm's probability. NaN accepts any pick.
Chances = Callable[[Floats], Floats]


def record_frequencies(
    rng: np.random.Generator,
    tables: Sequence[tuple[Floats, int]],
    right: Chances,
    mistakes: Sequence[tuple[str, Chances]],
    batched: bool,
) -> ChoiceFrequencies:
    """`tables` go from the simplest up. Each is some rows of scores, and how often to ask each."""
    risk = FALSE_FAILURE / sum(scores.size for scores, _ in tables)
    recorded = []
    for scores, copies in tables:
        low, high = chance_ranges(np.array([right(scores), *(x(scores) for _, x in mistakes)]))
        limits = np.stack(count_limits(copies, low, high, risk), axis=1)
        recorded.append(ScoreRows(scores, copies, limits))
    return ChoiceFrequencies(
        recorded, [id for id, _ in mistakes], batched, int(rng.integers(2**62))
    )
