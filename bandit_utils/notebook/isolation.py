"""Lets another notebook's cells run inside the student's own kernel, and leave no trace there."""

import builtins
import io
import logging
import os
import random
import shutil
import sys
import tempfile
import warnings
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest import mock

import matplotlib
import numpy as np
from matplotlib import pyplot

from bandit_utils.guards.crashes import LIBRARY_FOLDERS
from bandit_utils.notebook.file_guard import writing_only_in
from bandit_utils.notebook.shell import Shell
from bandit_utils.notebook.side_files import Files, lesson_folder


@contextmanager
def isolated_shell(files: Files) -> Iterator[Shell]:
    """It works on a copy of the files, and shows nothing. What it defines outlives the block."""
    shell, helpers = Shell(), _Helpers(files)
    if files:  # An answer may import its helper only when it is called.
        shell.variables["__builtins__"] = vars(builtins) | {"__import__": helpers.find}
    with (
        _figures_put_aside(),
        _settings_kept(),
        _course_kept(),
        redirect_stdout(_Nowhere()),
        redirect_stderr(_Nowhere()),
        mock.patch.object(tempfile, "tempdir", str(helpers.folder.parent)),
        chdir(helpers.folder),
        helpers.importable(),
        writing_only_in(helpers.folder.parent),
    ):
        yield shell


class _Helpers:
    """A copy of one notebook's files. Another notebook may have modules of the same names."""

    def __init__(self, files: Files) -> None:
        self.folder = lesson_folder(Path(tempfile.mkdtemp()), files)
        weakref.finalize(self, shutil.rmtree, self.folder.parent, ignore_errors=True)
        self._path = [str(self.folder), "", *sys.path]
        self._modules: dict[str, ModuleType] = {}

    def find(self, name: str, *args: Any, **options: Any) -> ModuleType:
        """Takes the place of `__import__`."""
        if str(self.folder) in sys.path or name.partition(".")[0] not in self._names():
            return __import__(name, *args, **options)
        with self.importable():
            return __import__(name, *args, **options)

    @contextmanager
    def importable(self) -> Iterator[None]:
        others = self._take_modules()
        sys.modules.update(self._modules)
        try:
            with mock.patch.object(sys, "path", self._path[:]):
                try:
                    yield
                finally:  # A cell may have added a folder, as seen from the notebook's.
                    self._path = [str(self.folder / entry) for entry in sys.path]
        finally:
            self._modules = self._take_modules()
            sys.modules.update(others)

    def _names(self) -> set[str]:
        paths = (path.relative_to(self.folder) for path in self.folder.rglob("*.py"))
        names = {part for path in paths for part in path.with_suffix("").parts}
        return names - sys.stdlib_module_names

    def _take_modules(self) -> dict[str, ModuleType]:
        """Those of these names, unless they are a library's."""
        names = self._names()
        found = (name for name in list(sys.modules) if name.partition(".")[0] in names)
        return {name: sys.modules.pop(name) for name in found if not _is_library(name)}


def _is_library(module: str) -> bool:
    return str(getattr(sys.modules[module], "__file__", "")).startswith(LIBRARY_FOLDERS)


class _Nowhere(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


@contextmanager
def _settings_kept() -> Iterator[None]:
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings())
        stack.enter_context(np.errstate())
        stack.enter_context(np.printoptions())
        stack.enter_context(mock.patch.dict(os.environ))
        stack.enter_context(mock.patch.object(logging.root, "handlers", []))
        stack.callback(logging.root.setLevel, logging.root.level)
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state())  # noqa: NPY002
        yield


@contextmanager
def _course_kept() -> Iterator[None]:
    """What a cell replaces in the course's modules and classes is put back. What it adds stays."""
    modules = [m for name, m in sys.modules.copy().items() if name.startswith("bandit_utils")]
    members = [value for module in modules for value in vars(module).values()]
    classes = [
        c for c in members if isinstance(c, type) and c.__module__.startswith("bandit_utils")
    ]
    saved = [(owner, dict(vars(owner))) for owner in {*modules, *classes}]
    try:
        yield
    finally:
        for owner, attributes in saved:
            for name, value in attributes.items():
                if vars(owner).get(name) is not value:
                    setattr(owner, name, value)


@contextmanager
def _figures_put_aside() -> Iterator[None]:
    """The cells draw into figures of their own, which are never shown."""
    earlier = set(pyplot.get_fignums())
    current = pyplot.gcf() if earlier else None
    pyplot.close(pyplot.figure())  # Matplotlib ties itself to the IPython that first makes one.
    close = pyplot.close
    with ExitStack() as stack:
        stack.enter_context(matplotlib.rc_context())
        stack.enter_context(pyplot.ioff())
        for name in ("show", "pause", "close", "switch_backend", "ion"):
            stack.enter_context(mock.patch.object(pyplot, name, lambda *_, **__: None))
        pyplot.figure()
        try:
            yield
        finally:
            for number in set(pyplot.get_fignums()) - earlier:
                close(number)
            if current:
                pyplot.figure(current)
