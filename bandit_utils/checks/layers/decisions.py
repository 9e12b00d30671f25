"""Judges a solver by what it chooses after given histories."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bandit_utils.checks.situations import Situation
from bandit_utils.checks.wording import known_mistake
from bandit_utils.errors import CheckFailed
from bandit_utils.guards.arrays import Bools, Ints
from bandit_utils.solvers import SolverFactory

CHANGES_STATE = (
    "`select` changes the solver's attributes, and only `update` may do that. For example, "
    "`scores = self.estimates` followed by `scores += bonus` changes self.estimates too."
)
SHARES_DRAWS = (
    "all runs use the same random number. Each run needs its own, so draw an array with an entry "
    "or a row for each run."
)


@dataclass(frozen=True)
class Decisions:
    """An answer passes if one accepted form fits its choices in every situation.

    Attributes:
        situations: shortest first.
        mistakes: the id of each mistake that the situations record.
    """

    situations: Sequence[Situation]
    mistakes: Sequence[str]
    seed: int

    def judge(self, answer: SolverFactory) -> None:
        rng = np.random.default_rng(self.seed)
        tallies = [situation.tally(answer, rng) for situation in self.situations]
        passed = self._accepts(tallies)
        # For a rule without chance in it, being asked along the way must make no difference.
        if all(x.copies == 1 and not x.ALWAYS_ASKS for x in self.situations):
            asked = [situation.tally(answer, rng, ask=True) for situation in self.situations]
            if passed != self._accepts(asked):
                i, history, form = self._example(failed := asked if passed else tallies)
                case = self.situations[i].describe(history, form, failed[i])
                calls = "before every pull, and not only" if passed else "only"
                case += f"\nThis happens if `select` is called {calls} at the end."
                raise known_mistake("select_changes_state", CHANGES_STATE, case)
        if passed:
            return
        i, history, form = self._example(tallies)
        example = self.situations[i].describe(history, form, tallies[i])
        if mistake := self._mistake(tallies):
            raise known_mistake(mistake, detail=example)
        if _shares_draws(self.situations[i], answer, rng):
            raise known_mistake("runs_share_draws", SHARES_DRAWS, example)
        raise CheckFailed(
            f"Your {self.situations[i].PLAYER} does not choose as the algorithm does. Compare "
            "your code with the exercise's rule, step by step.",
            example,
        )

    def fits(self, rules: str, tallies: Sequence[Ints]) -> list[Bools]:
        """For each situation, which "forms" or "mistakes" fit which history."""
        bounds = [getattr(situation, rules) for situation in self.situations]
        return [
            ((b[:, 0] <= tally) & (tally <= b[:, 1])).all(axis=2)
            for b, tally in zip(bounds, tallies, strict=True)
        ]

    def closest_form(self, tallies: Sequence[Ints]) -> int:
        return int(np.hstack(self.fits("forms", tallies)).sum(axis=1).argmax())

    def _accepts(self, tallies: Sequence[Ints]) -> bool:
        return bool(np.hstack(self.fits("forms", tallies)).all(axis=1).any())

    def _mistake(self, tallies: Sequence[Ints]) -> str | None:
        if not any(tally[:, 1:].any() for tally in tallies):
            return None  # Always the first arm, which any fault gives that makes all scores equal.
        fitting = np.hstack(self.fits("mistakes", tallies)).all(axis=1)
        return self.mistakes[int(fitting.argmax())] if fitting.any() else None

    def _example(self, tallies: Sequence[Ints]) -> tuple[int, int, int]:
        """The situation and history to show, and the form to compare with.

        That is the shortest history that no form accepts, else the shortest on which the answer
        leaves the form that it is closest to.
        """
        fits = self.fits("forms", tallies)
        for i, fit in enumerate(fits):
            if not fit.any(axis=0).all():
                return i, int(fit.any(axis=0).argmin()), 0
        form = self.closest_form(tallies)
        i = next(i for i, fit in enumerate(fits) if not fit[form].all())
        return i, int(fits[i][form].argmin()), form


def _shares_draws(situation: Situation, answer: SolverFactory, rng: np.random.Generator) -> bool:
    """Whether the tallies vary between tries far more than independent runs could make them."""
    if situation.copies == 1:
        return False
    tries = [situation.tally(answer, rng) for _ in range(8)]
    # A tally of independent runs has a deviation of at most half the root of their number.
    return bool(np.ptp(tries, axis=0).max() > 5 * np.sqrt(situation.copies))
