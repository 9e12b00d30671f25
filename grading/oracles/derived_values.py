"""Derives the calls that test a function from examples of its arguments."""

import copy
import inspect
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from bandit_utils.checks import storage
from bandit_utils.checks.layers.values import Values
from bandit_utils.guards.arrays import as_numeric
from grading.errors import Refusal
from grading.oracles.solutions import Solution
from grading.oracles.values import CRASH, numbers_in, record_values, result_or_crash
from grading.oracles.variation import nudged, varied

_CANDIDATES, _ALWAYS_KEPT = 60, 6


def derive_values(
    rng: np.random.Generator,
    solution: Solution,
    mistakes: Sequence[tuple[str, Callable[..., Any]]],
    tolerance: tuple[float, float],
    legal: Callable[..., Any] | None,
) -> Values:
    """The examples, a few variations of them, and any others that expose one more wrong version."""
    right, same = solution.made_from(solution.source), Values((), (), (), (), tolerance).same
    examples = [_as_call(solution, example, same) for example in solution.examples or [{}]]
    usual = set().union(*(_troubles(right, call) for call in examples))
    variations = (varied(rng, examples[i % len(examples)]) for i in range(_CANDIDATES))
    calls = [*examples, *(x for x in variations if not legal or np.all(legal(**x)))]
    texts = [storage.dumps(call) for call in calls]
    expected = [result_or_crash(right, call) for call in calls]
    named = [function for _, function in mistakes]

    @cache
    def is_usable(i: int) -> bool:
        # On the edge of a comparison, two right answers may round to different sides.
        nearby = (result_or_crash(right, nudged(rng, calls[i])) for _ in range(6))
        return (
            _troubles(right, calls[i]) <= usual
            and all(same(result, expected[i]) for result in nearby)
            and all(result_or_crash(wrong, calls[i]) is not CRASH for wrong in named)
        )

    def exposes(i: int, wrong: Callable[..., Any]) -> bool:
        return not same(result_or_crash(wrong, calls[i]), expected[i])

    # A small example has few variations, and a repeated call would test nothing new.
    others = [i for i in range(len(examples), len(calls)) if texts.index(texts[i]) == i]
    kept = [*range(len(examples))]
    kept += islice(filter(is_usable, others), max(_ALWAYS_KEPT, len(examples)))
    for wrong in [*named, *solution.wrong_versions()]:
        if not any(exposes(i, wrong) for i in kept):
            kept += islice((i for i in others if exposes(i, wrong) and is_usable(i)), 1)
    return record_values(right, [calls[i] for i in kept], mistakes, tolerance)


def _as_call(
    solution: Solution, example: dict[str, Any], same: Callable[[Any, Any], bool]
) -> dict[str, Any]:
    """The example's arguments in the function's order. Refuses one that cannot make a test."""
    name, right = solution.name, solution.variables[solution.name]
    signature = inspect.signature(right)
    try:
        bound = signature.bind(**example)
        bound.apply_defaults()
        last = max(map([*bound.arguments].index, example), default=-1)
    except (TypeError, ValueError):
        keywords = "".join(f", {parameter}=..." for parameter in signature.parameters)
        raise Refusal(
            f"{name} needs an example that names each argument, as in check(..., {name}{keywords})."
            f" Its test cell names {', '.join(example) or 'none'}."
        ) from None
    call = dict([*bound.arguments.items()][: last + 1])
    try:
        result = right(*copy.deepcopy(call).values())
    except Exception as error:
        advice = " Import or define it in the cell with the tag `setup`."
        raise Refusal(
            f"Your solution of {name} fails on the example in its test cell: {error!r}."
            f"{advice if isinstance(error, NameError) else ''}"
        ) from error
    others = [k for k, x in call.items() if as_numeric(x) is None and not isinstance(x, str | None)]
    if (
        others
        or np.isnan(numbers_in(result)).any()
        or not same(result_or_crash(right, call), result)
    ):
        raise Refusal(
            f"No check can be derived for {name}. It must take numbers, arrays or strings, and "
            "return numbers or arrays, without NaN and without chance. Test it with asserts."
        )
    return call


def _troubles(function: Callable[..., Any], call: dict[str, Any]) -> set[str]:
    """Signs that a call may not be legal: warnings, and a result that is NaN or infinite."""
    with warnings.catch_warnings(record=True, action="always") as raised, np.errstate(all="warn"):
        numbers = numbers_in(result_or_crash(function, call))
    odd = {str(x) for x in numbers[~np.isfinite(numbers)]}
    return odd | {
        str(each.message) for each in raised or () if "underflow" not in str(each.message)
    }
