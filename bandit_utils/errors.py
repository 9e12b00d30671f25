"""What the course raises, worded for the student who has to act on it."""

import sysconfig
import traceback
from pathlib import Path
from types import TracebackType

CRASHED = "Your code stopped with an error."
_LIBRARY_FOLDERS = (
    str(Path(__file__).parent),
    *(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")),
)


class CourseError(Exception):
    """A problem that a notebook shows as a few lines, with no traceback.

    `summary` says what is wrong and quotes no inputs or outputs, so that it may be shown after a
    hidden test too. `detail` holds the example, and whatever text the student's code produced.
    """

    def __init__(self, summary: str, detail: str = "") -> None:
        super().__init__(summary, detail)
        self.summary = summary
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.summary}\n{self.detail}".strip()

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of the traceback."""
        return str(self).splitlines()


class BadArgument(CourseError, ValueError):
    """A function of the course was given something that it cannot work with."""


class AnswerError(CourseError):
    """The student's code crashed, or returned something malformed."""


class Unavailable(AnswerError):
    """The student's code wants a module or a file that is not there. Elsewhere it may be."""


class CheckFailed(CourseError, AssertionError):
    """The student's code ran, and did the wrong thing."""


class Unfinished(CourseError, NotImplementedError):
    """An exercise has no answer yet."""

    def __init__(self, summary: str = "", detail: str = "") -> None:
        super().__init__(summary, detail)

    def __str__(self) -> str:
        if self.summary:
            return super().__str__()
        frames = [frame for frame, _ in traceback.walk_tb(self.__traceback__)]
        return unfinished_message(frames[-1].f_code.co_qualname if frames else "this exercise")


def unfinished_message(name: str) -> str:
    """The one line that an exercise without an answer shows."""
    return f"Not finished yet: in {name}, replace `raise Unfinished()` with your code and run it."


def explain(error: BaseException) -> CourseError:
    """Reword an exception from the student's code, pointing at the last line that is theirs."""
    if isinstance(error, AnswerError | CheckFailed | Unfinished):
        return error
    if isinstance(error, NotImplementedError):
        return Unfinished("Not finished yet: your code still raises NotImplementedError.")
    lines = [str(error) if isinstance(error, CourseError) else f"{type(error).__name__}: {error}"]
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if f.line and not f.filename.startswith(_LIBRARY_FOLDERS)]
    if own:
        lines.append(f"In {own[-1].name}, line {own[-1].lineno}:  {own[-1].line}")
    if isinstance(error, NameError):
        lines.append("Is the name spelt right, and has the cell that defines it been run?")
    causes = (error, error.__cause__)
    is_missing = any(isinstance(cause, ImportError | FileNotFoundError) for cause in causes)
    return (Unavailable if is_missing else AnswerError)(CRASHED, "\n".join(lines))


class student_code:  # Named like a function, as it is used like one: `with student_code():`.
    """A block that calls the student's code. Whatever that raises comes out explained."""

    def __enter__(self) -> None:
        return None

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if isinstance(error, Exception | SystemExit) and (better := explain(error)) is not error:
            raise better from error
