"""Rewords an exception from the student's code, so that it points at their own line."""

import site
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from bandit_utils.errors import AnswerError, CheckFailed, CourseError, Unavailable, Unfinished

CRASHED = "Your code stopped with an error."
LIBRARY_FOLDERS = (
    str(Path(__file__).parents[1]),
    *(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")),
    site.getusersitepackages(),
)


def explain(error: BaseException) -> CourseError:
    """Reword an exception from the student's code, pointing at the last line that is theirs."""
    if isinstance(error, AnswerError | CheckFailed | Unfinished):
        return error
    if isinstance(error, NotImplementedError):
        return Unfinished("Not finished yet: your code still raises NotImplementedError.")
    lines = [str(error) if isinstance(error, CourseError) else f"{type(error).__name__}: {error}"]
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if f.line and not f.filename.startswith(LIBRARY_FOLDERS)]
    if own:
        lines.append(f"In {own[-1].name}, line {own[-1].lineno}:  {own[-1].line}")
    if isinstance(error, NameError):
        lines.append("Check the spelling of the name, and run the cell that defines it.")
    causes = (error, error.__cause__)
    is_missing = any(isinstance(cause, ImportError | FileNotFoundError) for cause in causes)
    return (Unavailable if is_missing else AnswerError)(
        CRASHED, "\n".join(lines), *crash_called(type(error).__name__)
    )


def crash_called(name: str) -> tuple[str, str]:
    """The `mistake` and the `brief` of an exception of this name."""
    return name, f"it stops with {name}."


def raise_explained(error: BaseException) -> NoReturn:
    if (explained := explain(error)) is error:
        raise error
    raise explained from error


@contextmanager
def student_code() -> Iterator[None]:
    """A block that calls the student's code. Whatever that raises comes out explained."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise_explained(error)
