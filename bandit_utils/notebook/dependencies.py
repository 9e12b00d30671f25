"""Which cells could have a bearing on an answer, going by the names in them.

This errs on the side of too many, and never decides a grade. It picks the cells that are shown to
a marker, and those that are worth a second try or a question to a person after a failure.
"""

import ast
import builtins
import re
import symtable
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from bandit_utils.notebook.cells import Cell
from bandit_utils.notebook.outline import Outline

_DYNAMIC = {"eval", "exec", "globals", "locals", "vars"}
_DEFINES_ANYTHING = re.compile(r"^ *%(run|store +-r)\b", re.MULTILINE)
_STAR = "*"


class Names(NamedTuple):
    """`defined` holds the functions and classes, which may do anything that their cell can."""

    read: frozenset[str] = frozenset()
    assigned: frozenset[str] = frozenset()
    imported: frozenset[str] = frozenset()
    defined: frozenset[str] = frozenset()


class Dependencies:
    def __init__(self, outline: Outline, cells: Sequence[Cell]) -> None:
        setup = [names_in(cell) for cell in outline.setup]
        given = set(vars(builtins)).union(*(names.assigned | names.imported for names in setup))
        self._names = [names_in(cell, given) for cell in cells]
        # To use a variable may change it, but to use a module or try an answer out does not.
        unchanged = given.union(*(names.imported for names in self._names))
        unchanged |= {exercise.name for exercise in outline.exercises}
        self._touching: dict[str, list[int]] = defaultdict(list)
        for i, names in enumerate(self._names):
            for name in names.assigned | (names.imported - given) | (names.read - unchanged):
                self._touching[name].append(i)

    def of(self, name: str) -> set[int]:
        """The indices of the cells that the value of `name` could depend on."""
        found: set[int] = set()
        waiting, seen = {name, _STAR}, set()
        while waiting:
            seen.add(name := waiting.pop())
            for i in set(self._touching[name]) - found:
                found.add(i)
                waiting |= (self._names[i].read | self._names[i].defined) - seen
        return found

    def definitions_of(self, names: Iterable[str]) -> set[int]:
        """Fewer than `of`: the cells that assign the names, or assign what those cells read."""
        found: set[int] = set()
        wanted = {*names, _STAR}
        while new := [
            i
            for i, own in enumerate(self._names)
            if i not in found and wanted & (own.assigned | own.imported)
        ]:
            found.update(new)
            wanted.update(*(self._names[i].read for i in new))
        return found


def names_in(cell: Cell, given: Iterable[str] = ()) -> Names:
    """The global names that one cell reads and defines.

    If its code does not tell, it may read and assign each of its words, except the `given` names.
    """
    names = _parsed_names(cell.source) if cell.kind == "code" else Names()
    if names is None or names.read & _DYNAMIC:
        words = frozenset(re.findall(r"[^\W\d]\w*", cell.source)).difference(given)
        return Names(read=words, assigned=words)
    return names


@lru_cache(maxsize=512)  # Most cells are the same in every student's notebook.
def _parsed_names(source: str) -> Names | None:
    text, tree = Cell(source).python
    try:
        with warnings.catch_warnings(action="ignore"):
            module = symtable.symtable(text, "<cell>", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    symbols = list(_globals(module))
    read = frozenset(symbol.get_name() for symbol in symbols if symbol.is_referenced())
    assigned = {symbol.get_name() for symbol in symbols if symbol.is_assigned()}
    imported = frozenset(symbol.get_name() for symbol in symbols if symbol.is_imported())
    defined = frozenset(scope.get_name() for scope in module.get_children())
    if _DEFINES_ANYTHING.search(source):
        assigned.add(_STAR)
    for node in ast.walk(tree) if isinstance(tree, ast.AST) else ():
        match node:
            case ast.Attribute(ast.Name(name), ctx=ast.Store()) if name in read:
                assigned.add(name)
            case ast.alias(name) if name == _STAR:
                assigned.add(_STAR)
    return Names(read, frozenset(assigned), imported, defined)


def _globals(module: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from module.get_symbols()
    scopes = list(module.get_children())
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        yield from (symbol for symbol in scope.get_symbols() if symbol.is_global())
