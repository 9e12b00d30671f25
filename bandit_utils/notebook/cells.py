"""A notebook's cells, and what can be told about each without running it."""

import ast
import json
import re
import textwrap
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from bandit_utils.errors import BadArgument

# Magics that only wrap ordinary code, which must still run, and those that do something else.
_WRAPPER = re.compile(r"\A\s*%%(?:time|capture|prun)\b.*|(?<![^\n])%time +")
_MAGIC = re.compile(r"^([ \t]*)(?:(?:\w+ *= *)?(?:%[a-zA-Z]|![^=]|\?).*|[\w.]+\?\??[ \t]*)$", re.M)
_CHECK = re.compile(r"""^check\(\s*["'](\w+)["']\s*,\s*(\w+)([^()]*)""", re.M)
_SHOWS_A_FILE = re.compile(r"\b(Image|imread)\b")
# The delimiters are nbgrader's, which also lets a region run on to the end of the cell.
_HIDDEN_TESTS = re.compile(r"^.*BEGIN HIDDEN TESTS(?s:.*?)(?:END HIDDEN TESTS.*|\Z)", re.M)
STUB_LINE = re.compile(r"^ *raise (Unfinished|NotImplementedError)\(\) *$", re.M)


class CheckCall(NamedTuple):
    """`check("ucb1", UCB1, "regret")` has the exercise "ucb1", the name "UCB1" and one layer."""

    exercise: str
    name: str
    layers: tuple[str, ...]


@dataclass(frozen=True)
class Cell:
    """One cell of a notebook. `kind` is "code", "markdown" or "raw".

    Attributes:
        points: what it is worth, if nbgrader's metadata says that it is graded.
        is_answer, is_locked: whether nbgrader's metadata says that students write it, or may not.
        printed: the text among its saved outputs.
        attachments: each picture in base64, by name: pasted in, or shown from a file.
    """

    source: str
    kind: str = "code"
    id: str | None = None
    grade_id: str | None = None
    is_setup: bool = False
    points: float | None = None
    printed: str = ""
    attachments: Mapping[str, str] = field(default_factory=dict, hash=False)
    is_answer: bool = False
    is_locked: bool = False

    @property
    def is_question(self) -> bool:
        """Whether a person marks it: a written answer, a task, or manually graded code."""
        return self.points is not None and (self.kind != "code" or self.is_answer)

    @property
    def is_test(self) -> bool:
        return self.points is not None and not self.is_question

    @property
    def has_stub(self) -> bool:
        """Whether a line still raises the error that stands for a missing answer."""
        return bool(STUB_LINE.search(self.source))

    @property
    def visible_source(self) -> str:
        """The source as students get it. Only a solution has hidden tests."""
        return _HIDDEN_TESTS.sub("", self.source)

    @cached_property
    def check_calls(self) -> list[CheckCall]:
        """The calls of `check` that begin a line."""
        calls = _CHECK.findall(self.source) if self.kind == "code" else []
        return [CheckCall(id, name, tuple(re.findall(r"\w+", rest))) for id, name, rest in calls]

    @cached_property
    def python(self) -> tuple[str, ast.Module | SyntaxError]:
        """The source without IPython's magics, line for line, and what it parses to.

        This is for reading the cell. What runs is the source itself.
        """
        text = textwrap.dedent(self.source)
        if isinstance(tree := _parse(text), SyntaxError):
            text = _MAGIC.sub(r"\1pass", _WRAPPER.sub("", text))
            tree = _parse(text)
        return text, tree

    @property
    def statements(self) -> list[ast.stmt]:
        """The top-level statements. There are none in prose, or in code that does not parse."""
        tree = self.python[1] if self.kind == "code" else None
        return tree.body if isinstance(tree, ast.Module) else []

    def defines(self, name: str) -> bool:
        """Whether the cell defines `name`. This goes by the text, to find broken answers too."""
        pattern = rf"^(?:(?:def|class)\s+{re.escape(name)}\b|{re.escape(name)}\s*=(?!=))"
        if self.kind != "code" or name not in self.source:
            return False
        found = re.search(pattern, self.python[0], re.M)
        return bool(found) or any(_holds(node, name) for node in self.statements)

    def finishes(self, name: str) -> bool:
        """Whether the cell has an answer called `name`, right or wrong, that is not the stub."""
        return self.defines(name) and not self.stub(name)

    def stub(self, name: str) -> str | None:
        """The function or method of `name` that is sure to raise Unfinished, if there is one."""
        for node in self.statements:
            if isinstance(node, ast.FunctionDef) and node.name == name and _gives_up(node):
                return name
            if isinstance(node, ast.ClassDef) and node.name == name:
                methods = {m.name: m for m in node.body if isinstance(m, ast.FunctionDef)}
                for method in methods.values():
                    if _gives_up(method):
                        return f"{name}.{method.name}"
        return None


def read_cells(path: str | Path) -> list[Cell]:
    """The cells of the notebook saved at `path`."""
    try:
        return cells_of(json.loads(Path(path).expanduser().read_bytes()))
    except OSError as error:
        raise BadArgument(
            f"Cannot open {path} ({error.strerror}). Paths are taken from {Path.cwd()}."
        ) from error
    except (ValueError, RecursionError) as error:
        raise BadArgument(f"{path} is not a notebook, or it is damaged ({error}).") from error


def cells_of(notebook: Mapping[str, Any]) -> list[Cell]:
    """The cells of a notebook's parsed JSON. Whatever in them has the wrong form is left out."""
    if not isinstance(_field(notebook, "cells"), list):
        raise BadArgument("This file has no list of cells, so it is not a notebook.")
    return [_cell(cell) for cell in notebook["cells"]]


def _cell(cell: object) -> Cell:
    labels = (
        _field(cell, "cell_type") or "code",
        _field(cell, "id"),
        _field(cell, "metadata", "nbgrader", "grade_id"),
    )
    kind, cell_id, grade_id = (x if isinstance(x, str) else None for x in labels)
    marks = _field(cell, "metadata", "nbgrader")
    points = _field(marks, "points") if _field(marks, "grade") or _field(marks, "task") else None
    source, outputs = _text(_field(cell, "source")), _list(_field(cell, "outputs"))
    # A marker sees the figures of manually graded code. A stored upload keeps only a cell's id.
    is_marked = grade_id and marks.get("solution", True) and marks.get("grade", True)
    return Cell(
        source,
        kind or "raw",
        cell_id,
        grade_id,
        is_setup="setup" in _list(_field(cell, "metadata", "tags")),
        points=points if isinstance(points, int | float) else None,
        printed="".join(_text(_field(output, "text")) for output in outputs),
        attachments=_pictures(cell, outputs if is_marked or _SHOWS_A_FILE.search(source) else []),
        is_answer=(is_answer := _field(marks, "solution") is True),
        is_locked=not is_answer and bool(_field(marks, "locked") or _field(marks, "grade")),
    )


def _pictures(cell: object, outputs: list[Any]) -> dict[str, str]:
    pasted = _field(cell, "attachments")
    bundles = dict(pasted) if isinstance(pasted, dict) else {}
    bundles |= {f"output {i}": _field(output, "data") for i, output in enumerate(outputs, 1)}
    return {
        name: _text(data)
        for name, bundle in bundles.items()
        for kind, data in (bundle.items() if isinstance(bundle, dict) else ())
        if kind.startswith("image/")
    }


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _text(lines: object) -> str:
    return "".join(line for line in _list(lines) if isinstance(line, str)).replace("\r\n", "\n")


def _field(node: object, *keys: str) -> Any:
    for key in keys:
        node = node.get(key) if isinstance(node, dict) else None
    return node


def _holds(node: ast.AST, name: str) -> bool:
    """Whether `node` is the definition of `name`, or a block such as `try:` around it."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return node.name == name
    return isinstance(node, ast.If | ast.Try | ast.With) and any(_holds(n, name) for n in node.body)


def _parse(text: str) -> ast.Module | SyntaxError:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("the cell is nested too deeply, or holds a null byte")


def _gives_up(function: ast.FunctionDef) -> bool:
    for statement in function.body:
        if isinstance(statement, ast.Raise):
            names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
            return bool(names & {"Unfinished", "NotImplementedError"})
        if any(isinstance(node, ast.Return) for node in ast.walk(statement)):
            return False
    return False
