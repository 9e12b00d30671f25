"""Locks a worker in: Landlock or a user of its own for files, seccomp for everything else."""

import ctypes
import errno
import os
import signal
import site
import sys
import sysconfig
from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import bandit_utils
from grading.errors import Refusal
from grading.worker.own_user import become, lent_user

WAYS_OUT = (
    "Grade on Linux 5.13 or later with libseccomp (on Windows, in WSL2), or in the Dockerfile's "
    "container, or pass --unconfined to run the students' code with all of your own rights."
)
LIBRARIES = ("numpy", "scipy", "matplotlib", "IPython")
_SYSTEM_FOLDERS = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share/fonts")
_SYSTEM_FILES = ("/etc/ld.so.cache", "/dev/urandom")

# Every other system call fails, so the list need not foresee what a new kernel adds, and root's
# privileges have nothing to act on. Landlock, or the user, decides which paths they may touch.
_HARMLESS_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 fsync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect madvise futex set_robust_list rseq exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall setitimer
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    poll ppoll select pselect6 pause sched_yield sched_getaffinity getrandom uname sysinfo
    getpid gettid getuid geteuid getgid getegid
"""
_PR_SET_PDEATHSIG = 1
_CLONE_THREAD = 0x10000


def readable_folders() -> list[Path]:
    """Python's libraries, the shared libraries that they load, and `bandit_utils`."""
    folders: list[str | Path] = [
        *_SYSTEM_FOLDERS,
        *(sysconfig.get_path(kind) for kind in ("stdlib", "platstdlib")),
        *site.getsitepackages(),
        *(Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)),
        *(Path(str(spec.origin)).parents[1] for spec in map(find_spec, LIBRARIES) if spec),
        bandit_utils.__path__[0],
    ]
    return sorted({Path(folder).resolve() for folder in folders if Path(folder).is_dir()})


def require_support() -> None:
    """Refuse unless this system says that it has what confinement needs."""
    if sys.platform != "linux":
        raise Refusal(f"Students' code cannot be confined on this system. {WAYS_OUT}")
    try:
        import pyseccomp  # noqa: F401 (the import fails without libseccomp)
    except (ImportError, OSError, RuntimeError) as error:
        raise Refusal(f"Students' code cannot be confined here ({error}). {WAYS_OUT}") from error
    if not has_landlock() and os.geteuid() != 0:
        cause = f"Linux {os.uname().release} has no Landlock, and you are not root"
        raise Refusal(f"Students' code cannot be confined here ({cause}). {WAYS_OUT}")


def has_landlock() -> bool:
    import landlock

    try:
        ctypes.set_errno(0)  # The landlock package takes any earlier error for its own.
        landlock.landlock_abi_version()
    except (OSError, ValueError):  # It words errors by the kernel's name, and trips over "6.1.12+".
        return False
    return True


class Confinement:
    """Prepared once in the fork server, and entered by each worker."""

    def __init__(self) -> None:
        require_support()
        self._folders = readable_folders()
        self._calls = _system_call_filter()
        self._has_landlock = has_landlock()

    def user(self) -> AbstractContextManager[int | None]:
        """The user that the next worker needs, if any."""
        return nullcontext() if self._has_landlock else lent_user()

    def enter(self, scratch: str, user: int | None) -> None:
        """There is no way back. From here on, the process also dies with its parent."""
        if user is None:
            self._restrict_files(scratch)
        else:
            os.chown(scratch, user, user)
            become(user)
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)  # A change of user undoes it.
        self._calls.load()

    def _restrict_files(self, scratch: str) -> None:
        from landlock import FSAccess, Ruleset

        ctypes.set_errno(0)
        read = FSAccess.READ_FILE | FSAccess.READ_DIR
        make = FSAccess.MAKE_REG | FSAccess.MAKE_DIR | FSAccess.REMOVE_FILE | FSAccess.REMOVE_DIR
        make |= FSAccess.REFER & FSAccess.all()  # To move a file from one folder to another.
        write = FSAccess.WRITE_FILE | (FSAccess.TRUNCATE & FSAccess.all())
        files = Ruleset()
        files.allow(*self._folders, rules=read)
        files.allow(*filter(os.path.exists, _SYSTEM_FILES), rules=FSAccess.READ_FILE)
        files.allow(os.devnull, rules=FSAccess.READ_FILE | write)
        files.allow(scratch, rules=read | write | make)
        files.apply()


def _system_call_filter() -> Any:
    import fcntl

    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    calls = SyscallFilter(ERRNO(errno.EPERM))
    for name in _HARMLESS_CALLS.split():
        calls.add_rule(ALLOW, name)
    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated on the way.
    for name, flags in (("open", 1), ("openat", 2)):
        calls.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            calls.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    # Other commands of fcntl can signal a process or lock a file.
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        calls.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    calls.add_rule(ERRNO(errno.ENOTTY), "ioctl")
    # It may read its own limits, and start threads. The flags of clone3 cannot be inspected.
    calls.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    calls.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    calls.add_rule(ERRNO(errno.ENOSYS), "clone3")
    return calls
