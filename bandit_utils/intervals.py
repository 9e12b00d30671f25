"""Confidence intervals: how wide they are, and how to write an estimate with one.

>>> margin(np.array([9.0, 10.0, 11.0])).round(2).item()
1.13
>>> with_margin(0.031459, 0.0027)
'0.0315 ± 0.0027'
"""

import csv
import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from bandit_utils.errors import BadArgument
from bandit_utils.guards.arrays import Floats

Z = 1.96  # A 95% interval reaches this many standard errors to each side of the mean.
_FLOAT_DIGITS = 13  # Later digits of a computed float are mostly rounding error.


def standard_error(samples: Floats) -> Floats:
    """The standard error of the mean along axis 0. It is 0 for a single sample."""
    return samples.std(axis=0) / np.sqrt(max(len(samples) - 1, 1))


def margin(samples: Floats) -> Floats:
    """Half the 95% confidence interval of the mean along axis 0, by the normal approximation."""
    return Z * standard_error(samples)


def wilson_interval(share: Floats, n: int) -> tuple[Floats, Floats]:
    """A 95% interval for a chance. Unlike the usual one, it has a width at 0 and at 1 too."""
    pull = Z**2 / n
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return (share + pull / 2 - reach) / (1 + pull), (share + pull / 2 + reach) / (1 + pull)


@dataclass(frozen=True)
class Curve:
    """A mean over `n_runs` runs at each `x`, and its standard error. Each has shape (n_points,)."""

    x: Floats
    mean: Floats
    se: Floats
    n_runs: int

    @classmethod
    def of(cls, x: ArrayLike, samples: ArrayLike) -> "Curve":
        """`samples` has shape (n_points, n_runs)."""
        runs = np.asarray(samples, dtype=float).T
        return cls(np.asarray(x, dtype=float), runs.mean(axis=0), standard_error(runs), len(runs))


def read_curves(path: Path, experiment: str) -> dict[str, Curve]:
    """One experiment's curves by label, from CSV rows of experiment, label, x, mean, se, runs."""
    rows = defaultdict(list)
    with path.open(encoding="utf-8", newline="") as file:
        for name, label, *numbers in csv.reader(file):
            if name == experiment:
                rows[label].append(numbers)
    if not rows:
        raise BadArgument(f"No experiment called {experiment!r:.80} has been recorded.")
    columns = {label: np.array(own, dtype=float).T for label, own in rows.items()}
    return {label: Curve(x, mean, se, int(n[0])) for label, (x, mean, se, n) in columns.items()}


def with_margin(value: float, margin: float) -> str:
    """The margin to two significant digits, and the value to the same decimal place.

    Digits before the decimal point are always kept.

    >>> with_margin(120.4637, 0.05)
    '120.464 ± 0.050'
    >>> with_margin(15204.7, 310.2)
    '15,205 ± 310'
    """
    shown_margin = "0" if _is_exact(value, margin) else rounded(margin, margin)
    return f"{rounded(value, margin)} ± {shown_margin}"


def rounded(value: float, margin: float) -> str:
    """The value as `with_margin` writes it, for a place where the margin is not shown."""
    if _is_exact(value, margin) or not math.isfinite(margin):
        return f"{value:z,.{_FLOAT_DIGITS}g}"
    exponent = int(f"{margin:.1e}".partition("e")[2])  # After rounding, so 0.0999 counts as 0.10.
    return f"{value:z,.{max(0, 1 - exponent)}f}"


def _is_exact(value: float, margin: float) -> bool:
    """Whether the margin is 0 apart from rounding error, as when all runs end the same."""
    return abs(margin) <= abs(value) * 10**-_FLOAT_DIGITS
