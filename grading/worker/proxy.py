"""Lets a check call an answer that lives in a worker, as if it were in the same process."""

import builtins
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NoReturn, Self, TypeVar, get_args

import numpy as np

from bandit_utils.checks.elsewhere import Elsewhere
from bandit_utils.errors import AnswerError, CheckFailed, CourseError, Unavailable, Unfinished
from bandit_utils.guards.crashes import CRASHED, crash_called, explain
from bandit_utils.guards.own_work import OWN_WORK
from bandit_utils.notebook.kernel import CellResult, Ended, ErrorKind, Exhausted, OnCheck, Stalled
from bandit_utils.notebook.side_files import Files, files_for_running
from grading.worker import limits
from grading.worker.connection import Connection, TooIdle, TooSlow
from grading.worker.fork_client import ForkServer
from grading.worker.turns import Turns
from grading.worker.wire import Codec, Handle, flat

T = TypeVar("T")
_DETAIL_CHARACTERS = 2000
_CELL_ERRORS: dict[str | None, ErrorKind] = {kind: kind for kind in get_args(ErrorKind)}
_EXITED = "Your code ended the Python process, by an exit or a crash."
_GARBLED = "Your code sent the grader something that it cannot read."

# A worker only picks among these. Text of its own could carry a hidden input into the feedback.
_ERRORS: dict[str, Callable[[str], CourseError]] = {
    "crash": partial(AnswerError, CRASHED, mistake="crash"),
    **{
        f"crash {name}": partial(AnswerError, CRASHED, mistake=name, brief=crash_called(name)[1])
        for name in (*vars(builtins), "AxisError", "LinAlgError", "BadArgument")
        if name.endswith(("Error", "Argument"))
    },
    "unavailable": partial(Unavailable, CRASHED, mistake="unavailable"),
    "unfinished": partial(Unfinished, "Not finished yet: your code still raises Unfinished."),
    "own_work": partial(
        CheckFailed,
        "Your answer calls the course's own version. This exercise is to build it yourself.",
        mistake="not_own_work",
    ),
}


class Worker:
    """One confined process with one notebook in it. It is a `Kernel`.

    While it `is_muted`, the error of a call comes without the text that the student's code gave it.
    """

    def __init__(self, forks: ForkServer, files: Files) -> None:
        self.calls, self.is_muted = 0, False
        self._forks, self._files = forks, files
        self._codec = Codec(self.lend, partial(Remote, self))
        self._callbacks: list[Callable[..., Any]] = []
        self._callback_error: Exception | None = None
        self._dropped: list[int] = []
        self._fault: Exception | None = None
        self._unavailable: CourseError | None = None
        self._too_slow = "Your code kept the grader waiting."
        self._variable_bytes = 0
        self._running = True
        self._connection = Connection(*forks.start())

    def __enter__(self) -> Self:
        try:
            self._connection.exchange(b"")  # The worker speaks first, once it is confined.
            # A name that is no valid path here only leaves the notebook without that file.
            with suppress(AnswerError):
                self._ask(["files", files_for_running(self._files)])
            self._ask(["seed"])
        except (EOFError, TooIdle, TooSlow, CourseError):
            self.__exit__()
            raise RuntimeError("the worker could not be started") from None
        return self

    def __exit__(self, *error: object) -> None:
        if self._running:
            self._stop()

    def run(self, source: str, seconds: float, on_check: OnCheck) -> CellResult:
        request: list[Any] = ["run", source]
        with self._connection.metered(seconds) as meter:
            while True:
                self._too_slow = f"It used more than {seconds:g} seconds of CPU time."
                before = self._connection.memory
                reply = self._exchange(request)
                self._count_variables(self._connection.memory - before)
                match reply:
                    case ["check", str(exercise), answer]:
                        on_check(exercise, answer if isinstance(answer, Remote) else None)
                        request = ["resume"]
                    case ["return", [kind, str(detail)]] if isinstance(kind, str | None):
                        break
                    case _:
                        self._fail(Ended(_EXITED))
        self._count_files()
        error = _CELL_ERRORS.get(kind)
        return CellResult(meter.cpu + meter.idle, error, detail[:_DETAIL_CHARACTERS])

    def value(self, name: str) -> Any:
        match self._exchange(["value", name]):
            case ["return", None | Remote() as answer]:
                return answer
        self._fail(Ended(_GARBLED))

    @contextmanager
    def testing(self, cpu_budget: float) -> Iterator[None]:
        """A block that calls an answer, for half of a test cell.

        Checks reword whatever an answer raises. So leaving the block raises again what the judge
        must know: that the worker has `Ended`, that something is `Unavailable`, or its own fault.
        """
        self.calls, self._callbacks, self._unavailable = 0, [], None
        self._too_slow = (
            f"Your code used more than its {cpu_budget:g} seconds of CPU time. "
            "Look for a loop that never ends."
        )
        with self._connection.metered(limits.CPU_SHARE * cpu_budget):
            self._ask(["seed"])
            try:
                yield
            except Exception as error:
                with suppress(CourseError):
                    self._ask(["sync"])  # Or the next test would meet an `update`'s failure.
                    self._count_files()
                raise self._fault or self._unavailable or error from None
            try:
                self._ask(["sync"])
            except CourseError as late:  # From the last `update`, whose input may be a hidden one.
                late.detail = ""
                raise
        self._count_files()

    @contextmanager
    def asserting(self, seconds: float) -> Iterator[None]:
        """A block that runs a plain test cell, which may catch any exception, `Ended` too."""
        self._too_slow = f"Your code used more than {seconds:g} seconds of CPU time."
        try:
            with self._connection.metered(seconds):
                yield
                self._count_files()
        finally:
            if self._fault:
                raise self._fault

    def operate(self, data: bytes, random_state: Any) -> Any:
        return self._ask(["operate", data, random_state])

    def _count_files(self) -> None:
        """The fork server's own rounds come a moment later, when the blame would fall elsewhere."""
        if self._forks.is_greedy():
            self._fail(None)

    def _count_variables(self, growth: int) -> None:
        self._variable_bytes += growth
        if self._variable_bytes > limits.VARIABLE_BYTES:
            most = limits.VARIABLE_BYTES // limits.MB
            self._fail(Ended(f"With it, the notebook's variables take more than {most} MB."))

    def call(self, number: int, method: str | None, args: tuple[Any, ...], kwargs: Any) -> Any:
        self._begin_call()
        # Most calls are updates, which return nothing. Not waiting for them halves the round
        # trips, and an error in one is raised by the next call. But a callback needs a listener.
        can_wait = method == "update" and not (self._callbacks or kwargs)
        is_told = can_wait and all(isinstance(x, np.ndarray) for x in args)
        call = "tell" if is_told else "call", number, method, OWN_WORK.get(), kwargs or None
        request = flat(call, args) or [*call, *args]
        return self._transmit(self._connection.post, request) if is_told else self._ask(request)

    def in_turns(self, number: int, n_runs: int) -> Turns:
        self._transmit(self._connection.post, ["turns", number, n_runs])
        return Turns(
            self._connection, n_runs, lambda x: self._outcome(self._decoded(x)), self._lose
        )

    def run_beside(self, number: int, function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
        self._begin_call()
        name = f"{function.__module__}:{function.__name__}"
        return self._ask(["beside", name, number, OWN_WORK.get(), *args])

    def _begin_call(self) -> None:
        self.calls += 1
        if self._dropped:
            dropped, self._dropped = self._dropped, []
            self._transmit(self._connection.post, ["drop", dropped])

    def drop(self, number: int) -> None:
        self._dropped.append(number)

    def _ask(self, request: list[Any] | bytes) -> Any:
        return self._outcome(self._exchange(request))

    def _outcome(self, reply: Any) -> Any:
        while True:
            match reply:
                case ["return", value]:
                    return value
                case ["raise", "callback", _] if self._callback_error:
                    raise explain(self._callback_error.with_traceback(None))
                case ["raise", "memory", _]:
                    most = limits.MEMORY_BYTES // limits.MB
                    self._fail(Exhausted(f"Your code asked for more than {most} MB of memory."))
                case ["raise", str(kind), str(detail)] if kind.partition(" ")[0] in _ERRORS:
                    detail = "" if self.is_muted else detail[:_DETAIL_CHARACTERS]
                    error = partial(_ERRORS.get(kind, _ERRORS["crash"]), detail)
                    if kind == "unavailable":
                        self._unavailable = error()  # One that no check has added to.
                    raise error()
                case ["callback", int(number), list(args), dict(kwargs)]:
                    reply = self._exchange(self._call_back(number, args, kwargs))
                case _:
                    self._fail(Ended(_GARBLED))

    def _exchange(self, request: list[Any] | bytes) -> Any:
        return self._decoded(self._transmit(self._connection.exchange, request))

    def _decoded(self, reply: bytearray) -> Any:
        """None if it is garbled."""
        try:
            return self._codec.decode(reply)
        except Exception:
            return None

    def _transmit(self, send: Callable[[bytes], T], request: list[Any] | bytes) -> T:
        if self._fault:
            raise self._fault
        try:
            return send(request if isinstance(request, bytes) else self._codec.encode(request))
        except Exception as error:
            self._lose(error)

    def _lose(self, error: Exception) -> NoReturn:
        match error:
            case EOFError():
                self._fail(None)
            case TooSlow():
                self._fail(Ended(self._too_slow))
            case TooIdle():
                self._fail(Stalled("Your code waited without computing, in a sleep or a deadlock."))
        self._fail(error)

    def _call_back(self, number: int, args: list[Any], kwargs: dict[str, Any]) -> list[Any]:
        try:
            return ["return", self._callbacks[number](*args, **kwargs)]
        except Exception as error:
            self._callback_error = error
            names = (kind.__name__ for kind in type(error).__mro__)
            return ["raise", next(name for name in names if hasattr(builtins, name)), str(error)]

    def lend(self, value: Any) -> Handle:
        if not callable(value):
            raise TypeError(f"a check passed a {type(value).__name__}, which is not plain data")
        self._callbacks.append(value)
        return Handle(len(self._callbacks) - 1)

    def _fail(self, fault: Exception | None) -> NoReturn:
        # Until the fork server has answered, any failure is the grader's.
        self._fault = RuntimeError("the process that starts the workers is gone")
        ending = self._stop()
        self._fault = fault or self._cause(ending)
        raise self._fault

    def _cause(self, ending: str) -> Exception:
        return {
            "exited": Ended(_EXITED),
            "greedy": Exhausted("Your code wrote too much to disk, or started too many threads."),
            "killed": RuntimeError("something outside the grader killed the worker"),
        }[ending]

    def _stop(self) -> str:
        self._running = False
        try:
            return self._forks.stop()
        finally:
            self._connection.close()


class Remote(Elsewhere):
    """An object in a worker. It can be called, and so can its public methods.

    Whatever a method named `update` returns is dropped.
    """

    def __init__(self, worker: Worker, number: int) -> None:
        self._worker, self._number = worker, int(number)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._worker.call(self._number, None, args, kwargs)

    def _run_beside(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        return self._worker.run_beside(self._number, function, arguments)

    def _for_simulation(self, **keywords: Any) -> Any:
        solver = self(**keywords)
        if "n_features" in keywords or not isinstance(solver, Remote):
            return solver
        return self._worker.in_turns(solver._number, keywords["n_runs"])

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        # The closure holds `self`, so that the object outlives a method that a check keeps.
        return lambda *args, **kwargs: self._worker.call(self._number, name, args, kwargs)

    def __del__(self) -> None:
        if "_number" in vars(self):
            self._worker.drop(self._number)

    def __repr__(self) -> str:
        return "<an object that is no number or array, or a very large one>"
