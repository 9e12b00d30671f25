"""The oracle of an exercise in the short form, which is derived from its solution."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bandit_utils.checks import Oracle
from grading.errors import Refusal
from grading.oracles.derived_solver import derive_solver
from grading.oracles.derived_values import derive_values
from grading.oracles.solutions import Edit, Solution


@dataclass(frozen=True)
class Derived:
    """An entry of `ORACLES` that refines a derived oracle. The default is `Derived()`.

    Attributes:
        mistakes: each one's id, and the edit of the solution that makes it. For a function, a wrong
            function may stand in place of the edit.
        forms: for a solver, the edits that give the other accepted forms.
        tolerance: for a function, the relative and the absolute error that are allowed.
        legal: for a function, it takes the same arguments and says whether they are allowed.
        cpu_budget: in seconds. The default is 10 for a function and 40 for a solver.
        own_work: whether the answer fails if it calls `random_argmax`, `Solver` or `simulate`.
    """

    mistakes: Sequence[tuple[str, Edit | Callable[..., Any]]] = ()
    forms: Sequence[Edit] = ()
    tolerance: tuple[float, float] = (1e-5, 1e-12)
    legal: Callable[..., Any] | None = None
    cpu_budget: float | None = None
    own_work: bool = False

    def oracle(self, rng: np.random.Generator, solution: Solution) -> Oracle:
        answer = solution.variables[solution.name]
        if hasattr(answer, "select"):
            forms = [solution.source, *map(solution.edited, self.forms)]
            edits = [(id, solution.edited(x)) for id, x in self.mistakes if not callable(x)]
            if len(edits) < len(self.mistakes):
                raise Refusal(f"Each mistake of {solution.name} must be an edit: (old, new).")
            layers = derive_solver(rng, solution, forms, edits)
            return Oracle(layers, self.cpu_budget or 40, self.own_work)
        if isinstance(answer, type) or not callable(answer) or self.forms:
            raise Refusal(
                f"No check can be derived for {solution.name}. That needs a solver, or a function "
                "with one right result. Test it with asserts."
            )
        mistakes = [
            (id, x if callable(x) else solution.made_from(solution.edited(x)))
            for id, x in self.mistakes
        ]
        layer = derive_values(rng, solution, mistakes, self.tolerance, self.legal)
        return Oracle({"values": layer}, self.cpu_budget or 10, self.own_work)
