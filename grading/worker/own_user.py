"""Where there is no Landlock, root gives each worker a user of its own, who may read no secret."""

import os
import shutil
import socket
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_IDS = range(60578, 61184)  # Neither Debian nor systemd hands these out.
_PUBLIC_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock", "/var/crash")


@contextmanager
def lent_user() -> Iterator[int]:
    """An id that nobody else has meanwhile. What it has left in public folders is then removed."""
    import pwd

    taken = {user.pw_uid for user in pwd.getpwall()} | {owner for _, owner in _public_entries()}
    with socket.socket(socket.AF_UNIX) as claim:
        user = next(id for id in _IDS if id not in taken and _claims(claim, id))
        try:
            yield user
        finally:
            for path in belongings(user):
                shutil.rmtree(path) if stat.S_ISDIR(os.lstat(path).st_mode) else os.unlink(path)


def become(user: int) -> None:
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
    os.umask(0o077)


def belongings(user: int) -> list[str]:
    """What the user has in the folders where anyone may write."""
    return [path for path, owner in _public_entries() if owner == user]


def close_to_others(paths: Iterable[Path]) -> None:
    """Their owner and their group keep their rights. The self-test finds where this has failed."""
    for path in paths:
        with suppress(OSError):
            path.chmod(stat.S_IMODE(path.stat().st_mode) & ~stat.S_IRWXO)


def _claims(claim: socket.socket, user: int) -> bool:
    """An abstract socket's name is a lock that leaves no file, and ends with its holder."""
    try:
        claim.bind(f"\0bandit-worker-{user}")
    except OSError:
        return False
    return True


def _public_entries() -> Iterator[tuple[str, int]]:
    for folder in {*map(os.path.realpath, [*_PUBLIC_FOLDERS, tempfile.gettempdir()])}:
        for entry in list(os.scandir(folder)) if os.path.isdir(folder) else ():
            with suppress(FileNotFoundError):
                yield entry.path, entry.stat(follow_symlinks=False).st_uid
