"""Compares how a result and the expected one move as one input is varied."""

import numpy as np

from bandit_utils.guards.arrays import Floats


def direction(values: Floats, noise: float = 0) -> int:
    """1 if they rise throughout, -1 if they fall, and otherwise 0."""
    steps, margin = np.diff(values), noise + 1e-9 * np.abs(values).max()
    total = values[-1] - values[0]
    if abs(total) <= 2 * margin or (np.sign(total) * steps < -margin).any():
        return 0
    return int(np.sign(total))


def verb(sign: float) -> tuple[str, str]:
    return ("grows", "grow") if sign > 0 else ("shrinks", "shrink")


def exponent(xs: Floats, values: Floats) -> float | None:
    """The p for which the values are proportional to xs ** p, if there is one."""
    if (xs <= 0).any() or not (np.all(values > 0) or np.all(values < 0)) or len(xs) < 3:
        return None
    slopes = np.diff(np.log(np.abs(values))) / np.diff(np.log(xs))
    return float(slopes[0]) if np.allclose(slopes, slopes[0], atol=1e-4) else None


def doubling(xs: Floats, yours: Floats, expected: Floats) -> str | None:
    """Words that follow "it", for two results that are unlike powers of xs."""
    own, right = exponent(xs, yours), exponent(xs, expected)
    if own is None or right is None or abs(own - right) < 1e-3:
        return None
    return f"is multiplied by {2**own:.3g} for each doubling, where it should be by {2**right:.3g}"
