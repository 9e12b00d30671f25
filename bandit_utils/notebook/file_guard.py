"""Keeps a notebook that is run behind the student's back from changing their files.

It is a guard against accidents, such as a scratch cell that saves its results. The grader does not
rely on it.
"""

import errno
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any
from unittest import mock
from weakref import WeakKeyDictionary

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

_ALLOWED: WeakKeyDictionary[threading.Thread, Path] = WeakKeyDictionary()


@contextmanager
def writing_only_in(folder: Path) -> Iterator[None]:
    """This block and the threads that it starts can start no program, and change no other file.

    The process's other threads go on as before.
    """
    _install()
    start = threading.Thread.start

    def start_guarded(thread: threading.Thread) -> None:
        if allowed := _ALLOWED.get(threading.current_thread()):
            _ALLOWED[thread] = allowed
        start(thread)

    _ALLOWED[threading.current_thread()] = folder.resolve()
    try:
        with mock.patch.object(threading.Thread, "start", start_guarded):
            yield
    finally:
        del _ALLOWED[threading.current_thread()]


@cache
def _install() -> None:
    sys.addaudithook(_audit)  # Python offers no way to remove it.


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _CHANGES and event not in _PROGRAMS:
        return
    if (folder := _ALLOWED.get(threading.current_thread())) is None:
        return
    if event in _PROGRAMS:
        raise PermissionError("a notebook cannot start or stop a program from here")
    if event == "open" and not arguments[2] & _WRITING:
        return
    for path in (arguments[place] for place in _CHANGES[event]):
        if isinstance(path, int) or path == os.devnull:
            continue
        if not Path(os.fsdecode(path)).resolve().is_relative_to(folder):
            raise PermissionError(errno.EACCES, "a notebook cannot change it from here", path)
