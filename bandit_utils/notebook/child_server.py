"""The far side of `child`: runs the cells and the checks that it is asked for."""

import os
import pickle
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import matplotlib.pyplot  # noqa: F401 (now, since it may have to write its list of fonts)

from bandit_utils.checks import check
from bandit_utils.errors import CourseError
from bandit_utils.guards.crashes import LIBRARY_FOLDERS
from bandit_utils.notebook.file_guard import writing_only_in
from bandit_utils.notebook.shell import Shell, import_what_lessons_do, seed_global_generators

_FORKS = sys.platform == "linux"
_ENDED_AS_TOLD = 77


class ChildServer:
    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._requests, self._replies = requests, replies
        self._shell = Shell()
        self._answers: list[Any] = []
        self._has_read_other_files = False

    def start(self) -> None:
        """On Linux this process only forks and waits, and each fork goes on as a fresh kernel."""
        folder, imports_all = pickle.load(self._requests)
        if _FORKS and imports_all:
            import_what_lessons_do()
        while _FORKS and (fork := os.fork()):
            if os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1]) != _ENDED_AS_TOLD:
                return  # The other side learns of it when the pipe closes.
            self._send(None)
            folder, _ = pickle.load(self._requests)
        self._send(os.getpid() if _FORKS else None)
        os.chdir(folder)
        tempfile.tempdir = str(scratch := Path.cwd().parent)
        sys.path.insert(0, "")
        seed_global_generators()
        self._watch_for_files_outside(str(scratch), os.devnull, *LIBRARY_FOLDERS)
        with writing_only_in(scratch), self._shell.in_charge():
            self._serve()

    def _watch_for_files_outside(self, *places: str) -> None:
        zips = [path for path in sys.path if path.endswith(".zip")]  # Python's own library has one.
        places = (*places, *zips)

        def note(event: str, arguments: tuple[Any, ...]) -> None:
            if event == "open" and not isinstance(arguments[0], int):
                path = os.path.abspath(os.fsdecode(arguments[0]))
                self._has_read_other_files |= not path.startswith(places)

        sys.addaudithook(note)

    def _serve(self) -> None:
        """Answer until told to resume the cell that has called `check`."""
        while True:
            match pickle.load(self._requests):
                case ["run", source, seconds]:
                    with _dying_after(seconds):
                        self._send(self._shell.run(source, seconds, self._on_check))
                case ["value", name]:
                    self._send(self._number(self._shell.value(name)))
                case ["check", number, exercise, layers]:
                    self._send(_failure(exercise, self._answers[number], layers))
                case ["resume"]:
                    return
                case ["end"]:
                    os._exit(_ENDED_AS_TOLD)

    def _on_check(self, exercise: str, answer: Any) -> None:
        self._send((exercise, self._number(answer)))
        with _dying_after(0):
            self._serve()

    def _number(self, answer: Any) -> int | None:
        self._answers.append(answer)
        return None if answer is None else len(self._answers) - 1

    def _send(self, reply: object) -> None:
        pickle.dump((reply, self._has_read_other_files), self._replies)
        self._replies.flush()


def _failure(exercise: str, answer: Any, layers: tuple[str, ...]) -> CourseError | None:
    seed_global_generators()
    try:
        check(exercise, answer, *layers)
    except CourseError as error:
        # The student's own subclass could not be read on the other side.
        kind = next(k for k in type(error).__mro__ if k.__module__ == CourseError.__module__)
        copy = kind(error.summary or str(error), error.detail)
        copy.mistake, copy.brief = error.mistake, error.brief
        return copy
    return None


@contextmanager
def _dying_after(seconds: float) -> Iterator[None]:
    """Of CPU time, where 0 is never. Windows has no such timer, and leaves it to the parent."""
    if not hasattr(signal, "setitimer"):
        yield
        return
    left, _ = signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, left)


def main() -> None:
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(nowhere, stream)
        ChildServer(requests, replies).start()


if __name__ == "__main__":
    main()
