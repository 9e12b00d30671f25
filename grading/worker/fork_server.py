"""A process that has imported the libraries and seen nothing else, and forks the workers.

The judge hands it a socket for each worker, which it passes on unread. It outlives a killed judge
just long enough to end the worker and remove the scratch folder.
"""

import gc
import os
import resource
import signal
import sys
import tempfile
from contextlib import nullcontext, suppress
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle
from typing import NoReturn

import psutil

from bandit_utils.notebook.shell import Shell, import_what_lessons_do
from grading.worker import limits
from grading.worker.confinement import Confinement
from grading.worker.own_user import belongings
from grading.worker.server import WorkerServer

_PATROL_SECONDS = 0.05


def main(control: Connection, confined: bool) -> None:
    gc.disable()  # Imports leave hardly any garbage.
    shell = Shell()
    import_module("bandit_utils.checks.game_situations")  # The judge has parts of checks run here.
    import_what_lessons_do()
    gc.enable()
    confinement = Confinement() if confined else None
    with suppress(EOFError, ConnectionError):
        while True:
            request, channel = control.recv(), recv_handle(control)
            if request == "start":
                _host(control, channel, shell, confinement)
            elif os.fork():
                os.close(channel)
            else:
                control.close()
                control = Connection(channel)


def _host(control: Connection, channel: int, shell: Shell, confinement: Confinement | None) -> None:
    """Start a worker, and watch it until the judge asks how it ended."""
    with (
        confinement.user() if confinement else nullcontext() as user,
        tempfile.TemporaryDirectory(prefix="bandit-worker-") as scratch,
    ):
        if (pid := os.fork()) == 0:
            _become_worker(channel, scratch, shell, confinement, user)
        os.close(channel)
        greedy = False
        try:
            control.send(pid)
            while True:
                is_asked = control.poll(_PATROL_SECONDS)
                if is_asked and control.recv() == "stop":
                    break
                if not greedy and (greedy := _takes_too_much(pid, scratch, user)):
                    os.kill(pid, signal.SIGKILL)
                if is_asked:
                    control.send(greedy)
        finally:
            os.kill(pid, signal.SIGKILL)
            _, status = os.waitpid(pid, 0)
    is_killed = os.waitstatus_to_exitcode(status) == -signal.SIGKILL
    control.send("greedy" if greedy else "killed" if is_killed else "exited")


def _become_worker(
    channel: int, scratch: str, shell: Shell, confinement: Confinement | None, user: int | None
) -> NoReturn:
    try:
        os.closerange(3, channel)
        os.closerange(channel + 1, 1024)
        os.chdir(scratch)
        os.environ.update(HOME=scratch, TMPDIR=scratch)
        tempfile.tempdir = scratch
        caps = {
            resource.RLIMIT_FSIZE: limits.SCRATCH_BYTES,
            resource.RLIMIT_NOFILE: limits.OPEN_FILES,
            resource.RLIMIT_CORE: 0,
        }
        if sys.platform == "linux":
            more = limits.MEMORY_BYTES + limits.VARIABLE_BYTES
            caps[resource.RLIMIT_AS] = psutil.Process().memory_info().vms + more
        for kind, cap in caps.items():
            resource.setrlimit(kind, (cap, cap))
        if confinement:
            confinement.enter(scratch, user)
        os.dup2(sys.stdout.fileno(), sys.stderr.fileno())  # Both go nowhere from here on.
        WorkerServer(channel, shell).serve()
    except Exception as error:
        print(f"The worker failed: {error!r}", file=sys.stderr, flush=True)
    finally:
        os._exit(1)


def _takes_too_much(pid: int, scratch: str, user: int | None) -> bool:
    """The amounts that no rlimit caps: the scratch folder as a whole, and threads."""
    if user is not None and set(belongings(user)) - {os.path.realpath(scratch)}:
        return True  # It has written to a public folder, which only Landlock could prevent.
    folders, entries, size = [scratch], 0, 0
    try:
        while folders and entries <= limits.SCRATCH_ENTRIES:
            for entry in list(os.scandir(folders.pop())):
                entries += 1
                size += entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
        threads = psutil.Process(pid).num_threads()
    except (FileNotFoundError, psutil.NoSuchProcess):
        return False
    except OSError:  # A folder that cannot be listed could hide any amount.
        return True
    return (
        entries > limits.SCRATCH_ENTRIES or size > limits.SCRATCH_BYTES or threads > limits.THREADS
    )


if __name__ == "__main__":
    main(Connection(int(sys.argv[1])), confined=sys.argv[2] == "confined")
