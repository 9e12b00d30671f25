"""A kernel in a process of its own, so that no cell or answer can hang or end the student's."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from bandit_utils.checks import cpu_budget
from bandit_utils.errors import CourseError
from bandit_utils.notebook.cells import Cell
from bandit_utils.notebook.kernel import CellResult, Ended, OnCheck
from bandit_utils.notebook.outline import Exercise
from bandit_utils.notebook.side_files import Files, lesson_folder

_SECONDS_TO_START = 300
_SHARED: ContextVar["Child | None"] = ContextVar("shared", default=None)


def patience(seconds: float) -> float:
    """How long to wait by the clock for work that may take `seconds` of CPU time."""
    return 10 + 2 * seconds


@contextmanager
def importing_once(n_notebooks: int = 1) -> Iterator["Child"]:
    """Within this block, all notebooks share one child, and so do the blocks inside it.

    For several notebooks, the child imports all that any lesson needs. That costs a second, and
    then saves one for each notebook.
    """
    if child := _SHARED.get():
        yield child
        return
    token = _SHARED.set(child := Child(imports_all=n_notebooks > 1))
    try:
        yield child
    finally:
        _SHARED.reset(token)
        child.stop()


class Child:
    """A `Kernel`. Its answers stay where they are, and are known here by a number.

    The process starts when it is first needed. On Linux, where it is safe to fork, each fresh
    kernel is a fork of that process. Elsewhere each is a new process.

    Attributes:
        has_read_other_files: whether a kernel has opened a file that is neither one of the
            notebook's `files` nor a library's, such as a helper in the student's home folder.
    """

    def __init__(self, imports_all: bool) -> None:
        self._imports_all = imports_all
        self._process: subprocess.Popen[bytes] | None = None
        self._fork: int | None = None
        self.has_read_other_files = False

    @contextmanager
    def fresh_kernel(self, files: Files) -> Iterator["Child"]:
        """It works on a copy of the files, and can change no others."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
            folder, is_reusable = lesson_folder(Path(name), files), False
            try:
                self._begin(folder)
                yield self
                with suppress(Ended):  # Only a process that has forked survives this.
                    self._ask(patience(0), "end")
                    self._fork, is_reusable = None, True
            finally:
                if not is_reusable:
                    self.stop()

    def _begin(self, folder: Path) -> None:
        paths = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
        settings = {"PYTHONPATH": os.pathsep.join(filter(None, paths)), "MPLBACKEND": "agg"}
        self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", "-m", "bandit_utils.notebook.child_server"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | settings,
        )
        try:
            self._fork = self._ask(_SECONDS_TO_START, folder, self._imports_all)
        except Ended:
            raise CourseError("Python could not be started. Try again, with less open.") from None

    def stop(self) -> None:
        if self._process:
            with suppress(OSError), self._process:
                self._kill(self._process)
        self._process = self._fork = None

    def _kill(self, process: subprocess.Popen[bytes]) -> None:
        if self._fork and process.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self._fork, signal.SIGKILL)
        process.kill()

    def run(self, source: str, seconds: float, on_check: OnCheck) -> CellResult:
        reply = self._ask(patience(seconds), "run", source, seconds)
        while not isinstance(reply, CellResult):
            on_check(*reply)
            reply = self._ask(patience(seconds), "resume")
        return reply

    def value(self, name: str) -> int | None:
        return self._ask(patience(0), "value", name)

    def test(self, exercise: Exercise, test: Cell, answer: int) -> None:
        """Run the visible checks of a test cell."""
        for call in test.check_calls:
            seconds = patience(cpu_budget(exercise.id))
            if failure := self._ask(seconds, "check", answer, exercise.id, call.layers):
                raise failure

    def _ask(self, seconds: float, *request: object) -> Any:
        assert self._process and self._process.stdin and self._process.stdout
        requests, replies = self._process.stdin, self._process.stdout
        watchdog = threading.Timer(seconds, self._kill, [self._process])
        watchdog.start()
        try:
            pickle.dump(request, requests)
            requests.flush()
            reply, has_read_other_files = pickle.load(replies)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            with suppress(OSError):
                requests.close()
            raise Ended(
                "Your code did not finish, or it ended Python. Look for a loop that never ends, "
                "an exit, or a huge array."
            ) from None
        finally:
            watchdog.cancel()
        self.has_read_other_files |= has_read_other_files
        return reply
