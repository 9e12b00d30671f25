"""An exercise's solution as source code, from which right and wrong versions of it are made."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np

from bandit_utils import random_argmax
from grading.errors import Refusal
from grading.oracles.histories import any_best
from grading.oracles.slips import guards, name_called, near_misses, slips

Edit = tuple[str, str]  # A piece of the solution's text, and what takes its place.
_MOST_ROUNDS = 100_000  # Of a slip's while loops. Unlike a limit on time, it is the same anywhere.


@dataclass
class Ties:
    """Breaks the ties of a solution's argmax: for the arm `first`, or at random if that is None."""

    first: int | None = 0
    rng: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def pick(self, name: str, scores: Any, *args: Any, **keywords: Any) -> Any:
        """Stands for `random_argmax`, `argmax` or `argmin`, whichever `name` says."""
        function = random_argmax if name == "random_argmax" else getattr(np, name)
        chosen, scores = function(scores, *args, **keywords), np.asarray(scores)
        over_arms = name == "random_argmax" or {*args[:1], keywords.get("axis")} & {1, -1}
        # The argmax of booleans finds the first True, which is not a tie.
        if not over_arms or scores.ndim != 2 or scores.dtype == bool:
            return chosen
        best = any_best(-1.0 * scores if name == "argmin" else 1.0 * scores)
        if self.first is None:
            rank = 1 + self.rng.random(best.shape)
        else:
            rank = np.roll(np.arange(best.shape[1], 0, -1), self.first)
        return (best * rank).argmax(axis=1).reshape(np.shape(chosen))


@dataclass(frozen=True)
class Solution:
    """The answer `name`, which the cell `source` defines.

    Attributes:
        earlier: the answer cells above it.
        variables: all that the lesson's setup and answers define.
        examples: the keywords of its checks.
    """

    name: str
    source: str
    earlier: Sequence[str]
    variables: Mapping[str, Any]
    examples: Sequence[dict[str, Any]]

    def edited(self, edit: Edit) -> str:
        if edit[0] not in self.source:
            raise Refusal(f"oracles.py replaces {edit[0]!r}, which {self.name} does not contain.")
        return self.source.replace(*edit)

    def made_from(self, source: str, ties: Ties | None = None) -> Callable[..., Any]:
        """The answer that `source` defines. With `ties`, that object decides each of its ties."""
        variables = {**self.variables, "_pick": ties and ties.pick, "_next_round": _round_counter()}
        parents = [text for text in self.earlier if ties and "class " in text]
        for text in (*parents, source):
            tree = ast.fix_missing_locations(_Instrument(bool(ties)).visit(ast.parse(text)))
            exec(compile(tree, f"<{self.name}>", "exec"), variables)
        return variables[self.name]

    def wrong_versions(self, ties: Ties | None = None) -> Iterator[Callable[..., Any]]:
        """Only a solver, which has `ties`, gets guards. A function's need its stated ranges."""
        changed = [*slips(self.source), *(guards(self.source) if ties else ())]
        for source in [*(slip.source for slip in changed), *near_misses(self.source)]:
            with suppress(Exception):  # Such a slip fails before any test.
                yield self.made_from(source, ties)


def _round_counter() -> Callable[[bool], None]:
    rounds = count()

    def next_round(is_first: bool) -> None:
        nonlocal rounds
        rounds = count() if is_first else rounds
        if next(rounds) > _MOST_ROUNDS:
            raise TimeoutError("a while loop does not end")

    return next_round


class _Instrument(ast.NodeTransformer):
    """Ends endless loops, and hands each argmax to `_pick`."""

    def __init__(self, picks: bool) -> None:
        self._picks, self._is_in_loop = picks, False

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        is_outermost, self._is_in_loop = not self._is_in_loop, True
        self.generic_visit(node)
        self._is_in_loop = not is_outermost
        node.body[:0] = ast.parse("_next_round(False)").body
        return [*ast.parse(f"_next_round({is_outermost})").body, node]

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        name = name_called(node)
        if not self._picks or name not in ("random_argmax", "argmax", "argmin"):
            return node
        owner = getattr(node.func, "value", None)
        is_method = owner and getattr(owner, "id", "") not in ("np", "numpy", "bandit_utils")
        arguments = [owner, *node.args] if owner and is_method else node.args
        function = ast.Name("_pick", ast.Load())
        return ast.Call(function, [ast.Constant(name), *arguments], node.keywords)
