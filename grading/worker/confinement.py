"""Locks a worker in: Landlock for files, seccomp for everything else, rlimits for amounts."""

import ctypes
import errno
import os
import signal
import site
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import bandit_utils
from grading.errors import Refusal

WAYS_OUT = (
    "Grade on Linux 5.13 or later with libseccomp (on Windows, in WSL2; on a Mac, in a Linux "
    "container), or pass --unconfined to run the students' code with all of your own rights."
)
LIBRARIES = ("numpy", "scipy", "matplotlib", "IPython")
_SYSTEM_FOLDERS = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share/fonts")
_SYSTEM_FILES = ("/etc/ld.so.cache", "/dev/urandom")

# Every other system call fails, so the list need not foresee what a new kernel adds, and root's
# privileges have nothing to act on. Landlock decides which paths these calls may touch.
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
        import landlock
        import pyseccomp  # noqa: F401 (the import fails without libseccomp)

        ctypes.set_errno(0)  # The landlock package takes any earlier error for its own.
        landlock.landlock_abi_version()
    except (ImportError, OSError, RuntimeError, ValueError) as error:
        # ValueError: the package words its errors by the kernel's name, and trips over "6.1.123+".
        is_landlock = isinstance(error, OSError | ValueError)
        cause = f"Linux {os.uname().release} has no Landlock" if is_landlock else error
        raise Refusal(f"Students' code cannot be confined here ({cause}). {WAYS_OUT}") from error


class Confinement:
    """Prepared once in the fork server, and entered by each worker."""

    def __init__(self) -> None:
        require_support()
        self._folders = readable_folders()
        self._calls = _system_call_filter()

    def enter(self, scratch: str) -> None:
        """There is no way back. From here on, the process also dies with its parent."""
        from landlock import FSAccess, Ruleset

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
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
        self._calls.load()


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
