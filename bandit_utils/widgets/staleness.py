"""Notices that a widget was made with a function or a class that has been defined anew since."""

import re
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from IPython.core.getipython import get_ipython


class Ingredients:
    """The notebook's own functions and classes that the running cell names, or that those do."""

    def __init__(self) -> None:
        self._variables: dict[str, Any] = getattr(get_ipython(), "user_ns", {})
        self._used: dict[str, Any] = {}
        waiting = re.findall(r"\w+", self._variables.get("In", [""])[-1])
        while waiting:
            value = self._variables.get(name := waiting.pop())
            is_own = isinstance(value, type | FunctionType) and value.__module__ == "__main__"
            if is_own and name not in self._used:
                self._used[name] = value
                waiting += _names_in(value)

    def changed(self) -> list[str]:
        return sorted(x for x, value in self._used.items() if self._variables.get(x) is not value)


def _names_in(thing: object) -> Iterator[str]:
    if isinstance(thing, type):
        yield from (base.__name__ for base in thing.__bases__)
        for member in vars(thing).values():
            yield from _names_in(member) if isinstance(member, FunctionType) else ()
    elif isinstance(thing, FunctionType):
        yield from _names_in(thing.__code__)
    elif isinstance(thing, CodeType):
        yield from thing.co_names
        for constant in thing.co_consts:
            yield from _names_in(constant)
