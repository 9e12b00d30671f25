"""Two shortcuts for an answer that lives in another process, as it does in grading.

A check can call such an answer like any other. But each call then waits for the other process,
which takes longer than most answers do. Neither shortcut changes what the answer is given.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from bandit_utils.errors import CourseError
from bandit_utils.solvers import SolverFactory

T = TypeVar("T")


class Elsewhere(ABC):
    """An answer in another process. The names start with _, so that they hide no method of it."""

    @abstractmethod
    def _run_beside(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any: ...

    @abstractmethod
    def _for_simulation(self, **keywords: Any) -> Any: ...


def beside(answer: Any, function: Callable[..., T], rng: np.random.Generator, *arguments: Any) -> T:
    """`function(answer, rng, *arguments)`, in one message if the answer is elsewhere.

    Students' code can see the arguments and forge the result. So pass only what the answer is
    given anyway, and check the result as if the answer had returned it.
    """
    if not isinstance(answer, Elsewhere):
        return function(answer, rng, *arguments)
    state = rng.bit_generator.state
    try:
        return answer._run_beside(function, (rng, *arguments))
    except CourseError:
        rng.bit_generator.state = state
        function(answer, rng, *arguments)  # It raises the error again, in words that we can trust.
        raise


def for_simulation(answer: SolverFactory) -> SolverFactory:
    """Makes the same solvers as `answer`, for `simulate` and for nothing else."""
    return answer._for_simulation if isinstance(answer, Elsewhere) else answer
