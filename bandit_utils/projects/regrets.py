"""What a project's `play` returns, and how two such results are compared.

>>> first = Regrets(np.array([10]), np.array([[4.0, 6.0, 8.0]]), "Step", "Regret")
>>> second = Regrets(np.array([10]), np.array([[3.0, 4.0, 5.0]]), "Step", "Regret")
>>> first
6.0 ± 2.3
>>> first - second  # Run by run, so the luck that both had in a run cancels.
2.0 ± 1.1
"""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bandit_utils.errors import BadArgument
from bandit_utils.guards.arrays import Floats, Ints
from bandit_utils.intervals import margin, with_margin

DATA = Path(__file__).parents[1] / "data"
MOST_RUNS = 2000


@dataclass(frozen=True, repr=False)
class Regrets:
    """One method's regret in each run. Lower is better. It prints as `mean ± margin`.

    Attributes:
        steps: the steps at which the regret was measured, shape (n_checkpoints,).
        values: the regret at those steps, shape (n_checkpoints, n_runs).
        step_name, name: what the steps and the values are, for the axes of a figure.
    """

    steps: Ints
    values: Floats
    step_name: str
    name: str

    @property
    def final(self) -> Floats:
        """Each run's regret at the last step, shape (n_runs,)."""
        return self.values[-1]

    @property
    def mean(self) -> float:
        """The mean of `final`. This is the score of a method."""
        return float(self.final.mean())

    @property
    def margin(self) -> float:
        """Half the 95% confidence interval of `mean`, by the normal approximation."""
        return float(margin(self.final))

    def is_like(self, other: "Regrets") -> bool:
        """Whether both have the same steps and number of runs, so that they can be subtracted."""
        return self.values.shape == other.values.shape and np.array_equal(self.steps, other.steps)

    def __sub__(self, other: "Regrets") -> "Regrets":
        if not self.is_like(other):
            raise BadArgument("To subtract two results, play both with the same steps and n_runs.")
        return replace(self, values=self.values - other.values)

    def __repr__(self) -> str:
        return with_margin(self.mean, self.margin)

    def save(self, path: Path) -> None:
        """Write a file that `load` reads, so that a long experiment need not be run again."""
        np.savez_compressed(path, **vars(self))

    @classmethod
    def load(cls, path: Path) -> "Regrets":
        """Read what `save` wrote."""
        with np.load(path) as file:
            return cls(file["steps"], file["values"], str(file["step_name"]), str(file["name"]))
