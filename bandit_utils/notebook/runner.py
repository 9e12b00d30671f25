"""Takes a kernel through a notebook's steps, and starts another whenever one is lost."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from bandit_utils.notebook.kernel import CellResult, Ended, Kernel
from bandit_utils.notebook.steps import Code, Look, Step

CELL_SECONDS = 10.0
NOTEBOOK_SECONDS = 60.0
LATE_CELL_SECONDS = 1.0  # For each cell after the notebook's time is up: enough for a definition.
MOST_RESTARTS = 20


class Spot(NamedTuple):
    """A moment at which a check receives an answer: the `call`th such call in step `step`."""

    exercise: str
    step: int
    call: int = 0


# Gets each spot with its answer, and says whether it has seen all that it needs.
Visitor = Callable[[Any, Spot, Any], bool]


class _Finished(BaseException):
    """Not an Exception, since it may have to pass through the student's cell."""


class _LostInVisit(BaseException):
    """The kernel ended while an answer was tested, so no cell is to blame."""


class Runner:
    """Runs one notebook, as often as it is asked to, and keeps each cell's latest result."""

    def __init__(self, start: Callable[[], AbstractContextManager[Kernel]]) -> None:
        self._start = start
        self._spent, self._restarts = 0.0, 0
        self.results: dict[Code, CellResult] = {}

    def run(self, steps: Sequence[Step], visit: Visitor) -> None:
        """After a restart, `visit` meets the same spots again. It must remember what it did."""
        while True:
            with self._start() as kernel:
                try:
                    if all(self._take(kernel, i, step, visit) for i, step in enumerate(steps)):
                        return
                except _LostInVisit:
                    continue
                except _Finished:
                    return

    def _take(self, kernel: Kernel, index: int, step: Step, visit: Visitor) -> bool:
        """Take one step, and say whether the kernel has survived it."""
        calls: Counter[str] = Counter()

        def on_check(exercise: str, answer: Any) -> None:
            spot = Spot(exercise, index, calls[exercise])
            calls[exercise] += 1
            try:
                is_finished = visit(kernel, spot, answer)
            except Ended:
                raise _LostInVisit from None
            if is_finished:
                raise _Finished

        if isinstance(step, Look):
            on_check(step.exercise.id, kernel.value(step.exercise.name))
        elif seconds := self._budget(step):
            try:
                result = kernel.run(step.source, seconds, on_check)
            except Ended as ending:
                result = CellResult(seconds, detail=ending.summary, is_left_out=True)
                self._restarts += 1
            self._spent += 0 if step in self.results else result.seconds
            self.results[step] = result
            return not result.is_left_out
        return True

    def _budget(self, step: Code) -> float:
        if earlier := self.results.get(step):
            # What has only just fitted once must fit the next time too.
            return 0 if earlier.is_left_out else 2 * CELL_SECONDS
        if self._spent > 2 * NOTEBOOK_SECONDS or self._restarts >= MOST_RESTARTS:
            reason = "Too many other cells are slow, or end Python."
            self.results[step] = CellResult(0, detail=reason, is_left_out=True)
            return 0
        return CELL_SECONDS if self._spent < NOTEBOOK_SECONDS else LATE_CELL_SECONDS
