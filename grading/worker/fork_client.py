"""The judge's hold on its fork server."""

import os
import site
import socket
import subprocess
import sys
import tempfile
import weakref
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from multiprocessing.reduction import send_handle
from pathlib import Path

import grading
from grading.worker import limits

_SHARED: dict[bool, "ForkServer"] = {}
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_SHARED.clear)


class ForkServer:
    """Starts workers, one at a time. It ends when its `control` connection is closed."""

    def __init__(self, control: Connection, process: subprocess.Popen[bytes] | None = None) -> None:
        self._control = control
        self.close = weakref.finalize(self, _dismiss, control, process)

    @classmethod
    def shared(cls, confined: bool = True) -> "ForkServer":
        """This process's own, since one takes seconds to start. A dead one is replaced."""
        if confined not in _SHARED or not _SHARED[confined].alive:
            _SHARED[confined] = cls(*_launch(confined))
        return _SHARED[confined]

    @classmethod
    def share(cls, control: Connection, confined: bool) -> None:
        """Make a `twin` this process's own."""
        _SHARED[confined] = cls(control)

    @property
    def alive(self) -> bool:
        """It never speaks unasked, so anything to read is the end of its connection."""
        return not (self._control.closed or self._control.poll())

    def twin(self) -> Connection:
        """The control of a fork of this server, which is ready at once and shares its memory."""
        ours, theirs = Pipe()
        with theirs:
            self._send("twin", theirs.fileno())
        return ours

    def _send(self, request: str, handle: int) -> None:
        self._control.send(request)
        send_handle(self._control, handle, 0)  # Only Windows asks for the receiver's id.

    def start(self) -> tuple[socket.socket, int]:
        """A socket to a fresh worker, and its process id."""
        ours, theirs = socket.socketpair()
        with theirs:
            self._send("start", theirs.fileno())
            return ours, self._control.recv()

    def is_greedy(self) -> bool:
        """Whether the worker has too many files or threads now. If so, it has been ended."""
        self._control.send("count")
        return self._control.recv()

    def stop(self) -> str:
        """End the worker, and say how it went: "greedy", "exited" or "killed"."""
        self._control.send("stop")
        return self._control.recv()


def _launch(confined: bool) -> tuple[Connection, subprocess.Popen[bytes]]:
    """The fork server starts by exec, so it inherits no secrets."""
    control, theirs = Pipe()
    with theirs:
        arguments = [str(theirs.fileno()), "confined" if confined else "unconfined"]
        return control, subprocess.Popen(
            [sys.executable, "-P", "-m", "grading.worker.fork_server", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            env=_clean_environment(),
            start_new_session=True,  # Ctrl-C must not look like an answer that exits.
        )


def _dismiss(control: Connection, process: subprocess.Popen[bytes] | None) -> None:
    control.close()
    if process:
        process.wait()


def _clean_environment() -> dict[str, str]:
    """Enough for Python to find the same libraries as the judge, and no more."""
    path = [str(Path(grading.__path__[0]).parent), os.environ.get("PYTHONPATH", "")]
    return {
        "PYTHONPATH": os.pathsep.join(filter(None, path)),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "TMPDIR": tempfile.gettempdir(),
        "MPLBACKEND": "agg",
        "MALLOC_ARENA_MAX": "1",  # Each thread's own arena would count against the memory cap.
        # Keep freed memory for the next array. To get it from the system again is slow.
        **dict.fromkeys(["MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"], str(32 * limits.MB)),
        **dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
        **{name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ},
    }
