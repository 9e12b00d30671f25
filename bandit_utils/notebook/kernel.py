"""What runs a notebook's cells: this process, a child of it, or the grader's confined worker."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from bandit_utils.errors import AnswerError

OnCheck = Callable[[str, Any], None]
# "forbidden" is a file that exists and is not the student's. "system" is any other failed call.
ErrorKind = Literal["syntax", "name", "import", "input", "forbidden", "system", "other"]


class Ended(AnswerError):
    """The kernel is gone, through the notebook's own doing."""


class Exhausted(Ended):
    """It ran out of something that an earlier answer may have used up, such as memory."""


class Stalled(Ended):
    """It waited for too long without computing."""


@dataclass(frozen=True)
class CellResult:
    """How a cell went.

    Attributes:
        error: the kind of exception that ended it, if one did.
        is_left_out: whether it took too long or ended the kernel, and so is not run again.
        detail: either of those, in words.
    """

    seconds: float
    error: ErrorKind | None = None
    detail: str = ""
    is_left_out: bool = False


class Kernel(Protocol):
    def run(self, source: str, seconds: float, on_check: OnCheck) -> CellResult:
        """Run a cell, and raise `Ended` if it takes more than `seconds` or ends the process.

        Where the cell calls `check`, it waits for `on_check(exercise, answer)` instead.
        """

    def value(self, name: str) -> Any:
        """The variable or a stand-in for it, and None if there is none."""
