"""Judges a function on ordinary calls, and then near the ends of the ranges that are stated."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bandit_utils.checks.layers.values import Values
from bandit_utils.errors import CheckFailed
from bandit_utils.guards.arrays import as_numeric

_ROUNDING, _MOST_LEFT_OVER = 1e-14, 1e-4


class _FarCall(Values):
    """Where the right result is exactly 0, a right method may leave a rounding error.

    For example, it may subtract two equal totals of a million rewards. That error grows with the
    arguments, so a fixed tolerance would fail the method.
    """

    def same(self, result: Any, expected: Any) -> bool:
        if super().same(result, expected):
            return True
        yours = None if isinstance(expected, tuple) else as_numeric(result)
        if yours is not None and yours.shape == np.shape(expected):
            given = (x for x in map(as_numeric, self.calls[0].values()) if x is not None)
            size = math.prod(float(np.abs(x[np.isfinite(x)]).max(initial=1)) for x in given)
            is_left_over = np.abs(yours) <= min(_ROUNDING * size, _MOST_LEFT_OVER)
            result = np.where(np.equal(expected, 0) & is_left_over, 0, yours)
        return super().same(result, expected)


@dataclass(frozen=True)
class WideValues(Values):
    """The far calls show a guard, such as `p.clip(1e-6)`, that changes no ordinary result.

    Attributes:
        far: for each far call, words that say what is unusual in it, the call, and its result.
    """

    far: Sequence[tuple[str, dict[str, Any], Any]] = ()

    def judge(self, answer: Any) -> None:
        super().judge(answer)
        for unusual, call, expected in self.far:
            try:
                _FarCall([call], [expected], (), (), self.tolerance, self.through).judge(answer)
            except CheckFailed as error:
                raise CheckFailed(
                    f"Your answer is right on ordinary inputs, but wrong with {unusual}, which "
                    "the exercise allows. Look for a step that changes such values: a clip, a "
                    "small added number, rounding, or an early return.",
                    error.detail,
                    kind="located",
                ) from None
