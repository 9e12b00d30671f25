"""Records what a function and its known wrong versions return."""

import copy
from collections.abc import Callable, Sequence
from typing import Any

from bandit_utils.checks.layers.values import Values


def record_values(
    right: Callable[..., Any],
    calls: Sequence[dict[str, Any]],
    mistakes: Sequence[tuple[str, Callable[..., Any]]],
    tolerance: tuple[float, float] = (1e-5, 1e-12),
) -> Values:
    """`calls` go from the simplest up, and each gives its arguments by name, in order.

    A mistake is its id and a function that makes it. Several may share an id.
    """

    def results(function: Callable[..., Any]) -> list[Any]:
        return [function(*copy.deepcopy(list(call.values()))) for call in calls]

    ids, mistaken = [id for id, _ in mistakes], [results(function) for _, function in mistakes]
    return Values(calls, results(right), ids, mistaken, tolerance)
