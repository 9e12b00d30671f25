"""IPython as a notebook's kernel has it, but with no screen, keyboard, history or shell escapes."""

import builtins
import errno
import gc
import getpass
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, NoReturn
from unittest import mock

import numpy as np
from IPython.core.builtin_trap import BuiltinTrap
from IPython.core.error import StdinNotImplementedError
from IPython.core.history import HistoryManager
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.profiledir import ProfileDir
from IPython.display import display
from IPython.utils.text import SList

from bandit_utils.checks.visible import diverted_to
from bandit_utils.guards.crashes import explain
from bandit_utils.notebook.kernel import CellResult, ErrorKind, OnCheck

# What ipykernel adds to IPython's own magics. They concern the screen, or another session.
_KERNEL_MAGICS = "autosave clear connect_info edit less man more qtconsole store"


class Shell:
    """A `Kernel` in this process, so nothing stops a cell that takes too long."""

    def __init__(self) -> None:
        # IPython insists on a profile, and needs none of its files afterwards.
        with tempfile.TemporaryDirectory() as folder:
            self._ipython = _Headless(
                ipython_dir=folder,
                profile_dir=ProfileDir(location=folder),
            )
        self._ipython.db = {}
        for name in _KERNEL_MAGICS.split():
            self._ipython.register_magic_function(_nothing, magic_name=name)
        self.variables: dict[str, Any] = self._ipython.user_ns

    def run(self, source: str, seconds: float, on_check: OnCheck) -> CellResult:
        raised: list[BaseException] = []  # IPython would take these for the cell's own errors.
        start = time.process_time()

        def listen(exercise: str, answer: Any) -> None:
            nonlocal start
            start -= time.process_time()
            try:
                on_check(exercise, answer)
            except BaseException as error:
                raised.append(error)
                raise
            start += time.process_time()

        with self.in_charge(), diverted_to(listen):
            result = self._ipython.run_cell(source)
        error = result.error_before_exec or result.error_in_exec
        if raised or isinstance(error, KeyboardInterrupt):
            raise [*raised, error][0]
        seconds = time.process_time() - start
        return CellResult(seconds) if error is None else CellResult(seconds, *_described(error))

    def value(self, name: str) -> Any:
        return self.variables.get(name)

    @contextmanager
    def in_charge(self) -> Iterator[None]:
        """Within this block the notebook is the main module, and this is the only IPython."""
        main, sys.modules["__main__"] = sys.modules["__main__"], self._ipython.user_module
        with ExitStack() as stack:
            stack.callback(sys.modules.update, __main__=main)
            stack.enter_context(mock.patch.object(InteractiveShell, "_instance", self._ipython))
            stack.enter_context(mock.patch.object(builtins, "input", _no_keyboard))
            stack.enter_context(mock.patch.object(builtins, "display", display, create=True))
            stack.enter_context(mock.patch.object(getpass, "getpass", _no_keyboard))
            yield


def import_what_lessons_do() -> None:
    """For a process that is going to fork many times, so that no fork has to import these."""
    packages = (import_module(f"bandit_utils.{x}") for x in ("plots", "solvers", "widgets"))
    ours = (x.name for p in packages for x in iter_modules(p.__path__, f"{p.__name__}."))
    for name in ["numpy.random", "scipy.special", "scipy.stats", *ours]:
        import_module(name)
    gc.freeze()  # A collection in a fork would otherwise copy every page that it inherited.


def seed_global_generators() -> None:
    """So that an answer which does not use the generator that it is given still repeats itself."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002 (for answers that use it)
    # Where `default_rng()` gets its seed.
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits


def _described(error: BaseException) -> tuple[ErrorKind, str]:
    if isinstance(error, SyntaxError):
        return "syntax", f"{error.msg}, line {error.lineno}:  {(error.text or '').strip()}"
    explained = explain(error)
    detail = explained.detail or str(explained)
    if isinstance(error, StdinNotImplementedError):
        return "input", "It asks for input, and nobody is there to type."
    if isinstance(error, ImportError):
        return "import", detail
    if cause := next((e for e in (error, error.__cause__) if isinstance(e, OSError)), None):
        return "forbidden" if cause.errno == errno.EACCES else "system", detail
    return "name" if isinstance(error, NameError) else "other", detail


def _nothing(*args: object, **options: object) -> None:
    return None


def _no_keyboard(*args: object, **options: object) -> NoReturn:
    raise StdinNotImplementedError("nobody is there to type")


class _Headless(InteractiveShell):
    # It leaves the process as it finds it.
    init_prompts = init_sys_modules = init_virtualenv = atexit_operations = _nothing
    # It shows nothing, and starts nothing.
    showtraceback = showsyntaxerror = showindentationerror = _nothing
    system = enable_gui = _nothing

    def init_builtins(self) -> None:
        self.builtin_trap = BuiltinTrap(shell=self)

    def init_history(self) -> None:
        self.history_manager = HistoryManager(shell=self, enabled=False, hist_file=":memory:")

    def init_user_ns(self) -> None:
        super().init_user_ns()
        self.user_ns.update(display=display, input=_no_keyboard, exit=sys.exit, quit=sys.exit)

    def getoutput(self, *args: object, **options: object) -> SList:
        return SList()

    def enable_matplotlib(self, gui: str | None = None) -> tuple[str | None, str]:
        return gui, "agg"

    def _tee(self, channel: str) -> Any:
        """IPython would keep all that a cell prints."""
        return nullcontext()
