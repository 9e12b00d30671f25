"""Keeps an endless loop or a stray print in the student's code from swamping their notebook."""

import io
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

from bandit_utils.errors import CheckFailed

MOST_LINES = 20
MOST_CHARACTERS = 2000


class _OutOfTime(BaseException):
    """Not an Exception, so that the student's own `except Exception` lets it through."""


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Stop the block after `seconds` of CPU time. Windows has no such timer, and so no limit."""
    if not hasattr(signal, "SIGPROF") or threading.current_thread() != threading.main_thread():
        yield
        return

    def stop(*_: object) -> None:
        raise _OutOfTime

    handler = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.1)
    try:
        yield
    except _OutOfTime:
        raise CheckFailed(
            f"Your code was stopped after {seconds:g} s of CPU time. Look for a loop that never "
            "ends, and work on whole arrays in place of looping over the runs.",
            mistake="too_slow",
            kind="unexplained",
        ) from None
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler or signal.SIG_DFL)


class _Head(io.StringIO):
    """Keeps the start of what is written to it."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_CHARACTERS + 1 - self.tell())])
        return len(text)


@contextmanager
def few_lines_of_output() -> Iterator[None]:
    """Show only the first lines that the block prints: a solver is called thousands of times."""
    head = _Head()
    try:
        with redirect_stdout(head):
            yield
    finally:
        printed = head.getvalue()
        shown = "".join(printed[:MOST_CHARACTERS].splitlines(True)[:MOST_LINES])
        if shown:
            print(shown.rstrip("\n"))
        if shown != printed:
            print("(Your code printed more, which is left out here.)")
