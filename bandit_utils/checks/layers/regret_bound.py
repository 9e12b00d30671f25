"""Judges a solver by a theorem that bounds its expected regret, from above or from below."""

from dataclasses import dataclass

from bandit_utils.checks.trials import Trial
from bandit_utils.errors import CheckFailed
from bandit_utils.solvers import SolverFactory


@dataclass(frozen=True)
class RegretBound:
    """A mean beyond `limit` contradicts the `bound`, by more than chance can explain.

    An upper bound has its theorem's `name`. One without is the least that exploring must cost.
    """

    trial: Trial
    bound: float
    limit: float
    name: str | None = None

    def judge(self, answer: SolverFactory) -> None:
        mean = self.trial.scores(answer).mean()
        if self.name and mean > self.limit:
            raise CheckFailed(
                f"Your solver's regret breaks {self.name}, by more than chance can explain.",
                f"In {self.trial}, expected regret is at most {self.bound:.0f}. "
                f"Your mean is {mean:.0f}.",
                "above_the_bound",
                kind="unexplained",
            )
        if not self.name and mean < self.limit:
            raise CheckFailed(
                "Your solver has less regret than its exploring alone must cost, by more than "
                "chance can explain. It explores too rarely.",
                f"In {self.trial}, expected regret is at least {self.bound:.1f}. "
                f"Your mean is {mean:.1f}.",
                "below_the_bound",
                kind="unexplained",
            )
