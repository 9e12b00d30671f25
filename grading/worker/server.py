"""The worker's side: runs cells and does the judge's calls. The judge trusts none of it."""

import builtins
import os
import pkgutil
import sys
from collections.abc import Callable
from functools import partial
from io import BufferedReader, FileIO
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from bandit_utils.errors import CheckFailed, Unavailable, Unfinished
from bandit_utils.guards.crashes import explain
from bandit_utils.guards.own_work import OWN_WORK, own_work_only
from bandit_utils.notebook.shell import Shell, seed_global_generators
from bandit_utils.notebook.side_files import Files, write_files
from grading.worker import limits
from grading.worker.operations import VARIABLES, Operations
from grading.worker.wire import HEADER, SELECT, UNANSWERED, UPDATE, Codec, Handle, flat, usual_reply

_BUFFER_BYTES = 2**16
_OWN_FOLDER = str(Path(__file__).parent)
_MOST_TEXT = limits.REPLY_BYTES // 8


class WorkerServer:
    def __init__(self, channel: int, shell: Shell) -> None:
        self._channel, self._shell = channel, shell
        self._reader = BufferedReader(FileIO(channel), _BUFFER_BYTES)
        self._header = b""  # That of a request which has not been dealt with yet.
        self._numbers = count()
        self._lent: dict[int, Any] = {VARIABLES: shell.variables}
        self._operations = Operations(self._lent.__getitem__, self._lend, self._call_back)
        self._codec = Codec(self._lend, lambda number: partial(self._call_back, number))

    def serve(self) -> None:
        """Answer until the judge hangs up. A SystemExit from the student's code ends it too."""
        self._send(self._codec.encode(["return", None]))
        with self._shell.in_charge():
            self._answer()

    def _answer(self) -> None:
        """Until the judge resumes the cell that has called `check`."""
        acts: dict[str, Callable[..., Any]] = {
            "files": _receive_files,
            "run": self._run,
            "value": lambda name: self._lend_if_any(self._shell.value(name)),
            "seed": seed_global_generators,
            "call": self._do,
            "tell": self._do,
            "turns": self._take_turns,
            "beside": self._run_beside,
            "drop": self._drop,
            "operate": self._operations.perform,
            "sync": lambda: None,
        }
        failure = None
        while (request := self._receive()) != ["resume"]:
            (kind, *fields), result = request, None
            try:
                if failure is None:
                    result = acts[kind](*fields)
            except SystemExit:
                raise
            except BaseException as error:
                failure = self._codec.encode(_report(error))
            # If the judge is not waiting, a failure is kept for its next question.
            if kind not in UNANSWERED:
                self._send(failure or self._returning(result))
                failure = None

    def _run(self, source: str) -> list[str | None]:
        OWN_WORK.set(False)
        result = self._shell.run(source, 0, self._on_check)
        return [result.error, result.detail[:_MOST_TEXT]]

    def _on_check(self, exercise: str, answer: Any) -> None:
        self._send(self._codec.encode(["check", exercise, self._lend_if_any(answer)]))
        with own_work_only(False):
            self._answer()

    def _drop(self, numbers: list[int]) -> None:
        for unused in numbers:
            self._lent.pop(unused, None)

    @np.errstate(all="ignore")  # As in every check, whatever the notebook has set.
    def _do(
        self, number: int, method: str | None, is_own_work: bool, kwargs: Any, *args: Any
    ) -> Any:
        target, kwargs = self._lent[number], kwargs or {}
        OWN_WORK.set(is_own_work)
        result = (target if method is None else getattr(target, method))(*args, **kwargs)
        if method == "update":
            return None
        # An object is wanted for its methods, even if it is a dict.
        return self._lend(result) if method is None and isinstance(target, type) else result

    @np.errstate(all="ignore")
    def _take_turns(self, number: int, n_runs: int) -> None:
        """Call a solver's `select` and `update` in turn, until another request comes."""
        solver, reader = self._lent[number], self._reader
        read_into: Callable[[Any], int] = reader.readinto
        opening, usual = usual_reply(n_runs), (np.dtype(np.int64), (n_runs,))
        while (header := reader.read(HEADER.size)) == SELECT:
            try:
                arms = solver.select()
            except BaseException:
                self._header = header  # It is still to be answered, with the error.
                raise
            is_usual = type(arms) is np.ndarray and (arms.dtype, arms.shape) == usual
            self._send(opening + arms.tobytes() if is_usual else self._returning(arms))
            if (header := reader.read(HEADER.size)) != UPDATE:
                break
            actions, rewards = np.empty(n_runs, np.int64), np.empty(n_runs)
            read_into(actions)
            read_into(rewards)
            solver.update(actions, rewards)
        self._header = header

    @np.errstate(all="ignore")
    def _run_beside(self, name: str, number: int, is_own_work: bool, *args: Any) -> Any:
        OWN_WORK.set(is_own_work)
        return pkgutil.resolve_name(name)(self._lent[number], *args)

    def _returning(self, result: Any) -> bytes:
        """What is circular or too large to send stays here, like any other object."""
        try:
            reply = flat(("return",), [result]) or self._codec.encode(["return", result])
            if len(reply) <= limits.REPLY_BYTES:
                return reply
        except Exception:
            pass
        return self._codec.encode(["return", self._lend(result)])

    def _lend(self, value: Any) -> Handle:
        number = next(self._numbers)
        self._lent[number] = value
        return Handle(number)

    def _lend_if_any(self, value: Any) -> Handle | None:
        return None if value is None else self._lend(value)

    def _call_back(self, number: int, /, *args: Any, **kwargs: Any) -> Any:
        self._send(self._codec.encode(["callback", number, list(args), kwargs]))
        kind, *fields = self._receive()
        while kind == "operate":  # The test's function is using an object that it was given.
            self._send(self._returning(self._operations.perform(*fields)))
            kind, *fields = self._receive()
        if kind == "return":
            return fields[0]
        name, text = fields
        # The answer may catch it as it would in the notebook. If not, the judge has the original.
        error = getattr(builtins, name)(text)
        error.from_judge = True
        raise error

    def _receive(self) -> Any:
        header, self._header = self._header or self._reader.read(HEADER.size), b""
        if not header:
            os._exit(0)
        if header == SELECT:  # The solver has failed, and the judge is waiting to hear that.
            return ["sync"]
        self._reader.readinto(body := bytearray(*HEADER.unpack(header)))
        return self._codec.decode(body)

    def _send(self, data: bytes) -> None:
        while data:
            data = data[os.write(self._channel, data) :]


def _receive_files(files: Files) -> None:
    write_files(files, Path.cwd())
    sys.path.insert(0, "")
    sys.dont_write_bytecode = True  # It would count against the scratch folder.


def _report(error: BaseException) -> list[str]:
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code.co_filename.startswith(_OWN_FOLDER):
        trace = trace.tb_next
    explained = explain(error.with_traceback(trace))
    if hasattr(error, "from_judge"):
        kind = "callback"
    elif isinstance(error, MemoryError):
        kind = "memory"
    elif isinstance(explained, Unfinished):
        kind = "unfinished"
    elif isinstance(explained, Unavailable):
        kind = "unavailable"
    else:
        kind = "own_work" if isinstance(explained, CheckFailed) and OWN_WORK.get() else "crash"
    kind = f"crash {explained.mistake}" if kind == "crash" else kind
    return ["raise", kind, (explained.detail or str(explained))[:_MOST_TEXT]]
