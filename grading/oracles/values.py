"""Records what a function and its known wrong versions return."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bandit_utils.checks.layers.values import ClassCalls, Values
from bandit_utils.guards.arrays import as_numeric

CRASH = object()


def record_values(
    right: Callable[..., Any],
    calls: Sequence[dict[str, Any]],
    mistakes: Sequence[tuple[str, Callable[..., Any]]],
    tolerance: tuple[float, float] = (1e-5, 1e-12),
    through: ClassCalls | None = None,
) -> Values:
    """`calls` go from the simplest up, and each gives its arguments by name, in order.

    A mistake is its id and a function that makes it. Several may share an id. With `through`, the
    answers may be classes, and a call holds the arguments of `through`.
    """
    layer = Values(calls, (), [id for id, _ in mistakes], (), tolerance, through)
    mistaken = [[layer.result(wrong, call) for call in calls] for _, wrong in mistakes]
    return replace(layer, expected=[layer.result(right, call) for call in calls], mistaken=mistaken)


def result_or_crash(function: Callable[..., Any], call: dict[str, Any]) -> Any:
    try:
        return function(*copy.deepcopy(call).values())
    except Exception:
        return CRASH


def numbers_in(result: Any) -> np.ndarray:
    """All the numbers in a result, or NaN if it holds anything else."""
    if isinstance(result, tuple):
        return np.concatenate([[], *map(numbers_in, result)])
    array = as_numeric(result)
    return np.array([np.nan]) if array is None else array.astype(float).ravel()
