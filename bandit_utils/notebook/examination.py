"""Puts the answers that a run of the notebook offers to their tests, and keeps the outcomes."""

from collections.abc import Callable
from typing import Any

from bandit_utils.checks.layers.contest import one_answer
from bandit_utils.notebook.cells import Cell
from bandit_utils.notebook.kernel import Ended, Exhausted, Stalled
from bandit_utils.notebook.outline import Exercise
from bandit_utils.notebook.runner import Spot

# Gets the kernel, the exercise, one of its test cells and the answer. It raises unless that passes.
Test = Callable[[Any, Exercise, Cell, Any], None]
Outcome = Exception | None


class Examination:
    """`outcomes` has, for each spot that was tested, what each test cell raised."""

    def __init__(self, test: Test) -> None:
        self._test = test
        self._retried: set[str] = set()
        self.outcomes: dict[Spot, list[Outcome]] = {}

    def examine(self, kernel: Any, spot: Spot, exercise: Exercise, answer: Any) -> None:
        """Run the tests that have no outcome yet. One that ends the kernel fails the rest too."""
        outcomes = self.outcomes.setdefault(spot, [])
        with one_answer():
            for test in exercise.tests[len(outcomes) :]:
                try:
                    self._test(kernel, exercise, test, answer)
                except Ended as ending:
                    if isinstance(ending, Exhausted | Stalled) and exercise.id not in self._retried:
                        self._retried.add(exercise.id)
                    else:
                        outcomes += [ending] * (len(exercise.tests) - len(outcomes))
                    raise
                except Exception as error:
                    outcomes.append(error)
                else:
                    outcomes.append(None)
