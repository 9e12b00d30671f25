"""Keeps a notebook that is run behind the student's back from changing their files.

It is a guard against accidents, such as a scratch cell that saves its results. The grader does not
rely on it.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

# Python's audit events, each with the places of the paths that it changes among its arguments.
_CHANGES = {
    **dict.fromkeys(["os.chmod", "os.chown", "os.mkdir", "os.remove", "os.rmdir"], (0,)),
    **dict.fromkeys(["os.truncate", "os.utime", "shutil.rmtree", "sqlite3.connect"], (0,)),
    **dict.fromkeys(["os.link", "os.rename", "os.symlink"], (0, 1)),
    "open": (0,),
}
_PROGRAMS = {
    *("os.exec", "os.fork", "os.forkpty", "os.kill", "os.posix_spawn", "os.spawn"),
    *("os.startfile", "os.system", "subprocess.Popen", "webbrowser.open"),
}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

_ALLOWED: ContextVar[Path | None] = ContextVar("allowed", default=None)


@contextmanager
def writing_only_in(folder: Path) -> Iterator[None]:
    """Within this block, and in this thread, no program starts and no file elsewhere changes."""
    _install()
    token = _ALLOWED.set(folder.resolve())
    try:
        yield
    finally:
        _ALLOWED.reset(token)


@cache
def _install() -> None:
    sys.addaudithook(_audit)  # Python offers no way to remove it.


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if (folder := _ALLOWED.get()) is None:
        return
    if event in _PROGRAMS:
        raise PermissionError("a notebook cannot start or stop a program from here")
    if event not in _CHANGES or (event == "open" and not arguments[2] & _WRITING):
        return
    for path in (arguments[place] for place in _CHANGES[event]):
        if isinstance(path, int) or path == os.devnull:
            continue
        if not Path(os.fsdecode(path)).resolve().is_relative_to(folder):
            raise PermissionError(f"a notebook cannot change {path} from here")
