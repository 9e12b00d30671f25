"""Inputs that are small enough for a student to work out what their code does with them.

They are taken from an oracle or from visible asserts, so an exercise needs only its test cell.
"""

import ast
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bandit_utils.checks import Oracle
from bandit_utils.checks.game_situations import PARTS, GameSituation
from bandit_utils.checks.layers.decisions import Decisions
from bandit_utils.checks.layers.values import Values
from bandit_utils.checks.layers.wide_values import WideValues
from bandit_utils.checks.situations import ContextSituation, Situation
from bandit_utils.checks.wording import show, show_arguments
from bandit_utils.errors import CourseError
from bandit_utils.guards.arrays import as_numeric
from bandit_utils.notebook.cells import Cell
from grading.judging.cases import result_of, size
from grading.oracles.variation import varied
from grading.worker.proxy import Remote

_MOST_NUMBERS = 40  # In a call and its result together.
_EASY_NUMBERS = 16  # A larger call is used only if there is no smaller one.
_MOST_PULLS = 10
_MOST_LINES = 6  # In the description of a history of games.
_RUNS = 1000  # Of a solver that may choose at random.
_CLEAR_RATIO = 0.05  # By which a number must change.
_CLEAR_SHIFT = 0.2  # In the share of runs that choose an arm. By chance it is about 0.02.


@dataclass(frozen=True)
class Call:
    """One call of a function, or one series of calls to a class."""

    layer: Values
    index: int

    @property
    def question(self) -> str:
        legend = f" {self.layer.through.legend}" if self.layer.through else ""
        return f"What is the result of your code for this input?{legend}"

    @property
    def given(self) -> str:
        return "\n".join(f"{k} = {show(v)}" for k, v in self.layer.calls[self.index].items())

    @property
    def expected(self) -> str:
        """What a right answer gives. Empty if that is not known, or if right answers differ."""
        return "" if (right := self.layer.expected[self.index]) is None else show(right)

    def is_right(self, result: Any) -> bool:
        return self.layer.same(result, self.layer.expected[self.index])

    def run(self, answer: Any) -> Any:
        """What the answer does with the input. It raises a `CourseError` if it crashes."""
        return result_of(self.layer, self.layer.calls[self.index], answer)

    def shown(self, result: Any) -> str:
        return show(result)

    def differ(self, result: Any, other: Any) -> bool:
        """Whether two results are clearly different."""
        roughly = replace(self.layer, tolerance=(_CLEAR_RATIO, 1e-12))
        return self.shown(result) != self.shown(other) and not roughly.same(other, result)

    def is_plain(self, result: Any) -> bool:
        """Whether the result can be reasoned about: it is no error, None or NaN."""
        if isinstance(result, tuple):
            return all(map(self.is_plain, result))
        if (numbers := as_numeric(result)) is not None:
            return not np.isnan(numbers).any()
        return not isinstance(result, CourseError | Remote | None)


@dataclass(frozen=True)
class History:
    """One short history, after which a solver chooses an arm in each of many runs."""

    situation: Situation
    question = "Which arm does your solver choose next? If chance has a part, which is most likely?"
    expected = ""

    @property
    def given(self) -> str:
        situation = self.situation
        counts, means = (each[0] for each in situation.books())
        parameters = show_arguments((), {"n_arms": len(counts), **situation.parameters})
        lines = [f"{parameters}, and the default for any other parameter"]
        if isinstance(situation, ContextSituation):
            lines.append(f"contexts so far = {show(situation.contexts[:-1, 0])}")
        lines.append(f"arms pulled so far = {show(situation.actions[:, 0])}")
        lines.append(f"their rewards = {show(situation.rewards[:, 0])}")
        if isinstance(situation, ContextSituation):
            lines.append(f"the next context = {show(situation.contexts[-1, 0])}")
        else:
            lines.append(f"So the counts are {show(counts)}, and the means {show(means.round(3))}.")
        return "\n".join(lines)

    def run(self, answer: Any) -> Any:
        return self.situation.tally(answer, np.random.default_rng(0))[0] / _RUNS

    def shown(self, result: Any) -> str:
        if result.max() == 1:
            return f"arm {result.argmax()}"
        shares = (f"arm {arm} in {share:.0%}" for arm, share in enumerate(result) if share)
        return f"{', '.join(shares)} of {_RUNS:,} runs"

    def differ(self, result: Any, other: Any) -> bool:
        return bool(np.abs(result - other).max() > _CLEAR_SHIFT)

    def is_plain(self, result: Any) -> bool:
        return not isinstance(result, CourseError)

    def is_right(self, result: Any) -> bool:
        return True  # One history cannot tell which of the accepted forms the student chose.


class Games(History):
    """One short history of roulette, after which a policy gives each action its probability."""

    question = "Which probability does your policy give each action in the next game?"

    @property
    def given(self) -> str:
        situation = self.situation
        counts, means = (each[0] for each in situation.books())
        stories = [f"{n:g} rounds, mean payoff {x:.3g}" for n, x in zip(counts, means, strict=True)]
        lines = _by_action([story if counts[a] else "untried" for a, story in enumerate(stories)])
        start = show_arguments((), {"games so far": len(situation.actions), **situation.parameters})
        return "\n".join([start, *lines])

    def run(self, answer: Any) -> Any:
        return self.situation.tally(answer, np.random.default_rng(0))[0] / PARTS

    def shown(self, result: Any) -> str:
        return "; ".join(_by_action([f"{chance:.3g}" for chance in result]))

    def differ(self, result: Any, other: Any) -> bool:
        return bool(np.abs(result - other).sum() / 2 > _CLEAR_SHIFT)


Sample = Call | History  # Both have the same methods.


def _by_action(texts: list[str]) -> list[str]:
    """A line for each different text, with the actions that have it. The commonest comes last."""
    *rare, commonest = sorted(dict.fromkeys(texts), key=texts.count)
    actions = {text: [str(a) for a, own in enumerate(texts) if own == text] for text in rare}
    lines = [f"action {', '.join(own)}: {text}" for text, own in actions.items()]
    return [*lines, f"each {'other ' if rare else ''}action: {commonest}"]


def small_samples(oracle: Oracle) -> list[Sample]:
    samples: list[Sample] = []
    for layer in oracle.layers.values():
        if type(layer) is Values or isinstance(layer, WideValues):  # Others sum up random draws.
            samples += _calls(layer)
        elif isinstance(layer, Decisions):
            samples += (x for situation in layer.situations for x in _histories(situation))
    return samples


def calls_in_asserts(
    master: Sequence[Cell], test: Cell, rng: random.Random
) -> tuple[str, list[Sample]]:
    """An answer's name, and variations of the first small call of it in a plain test cell.

    Only the cell's visible part is read.
    """
    nodes = (node for cell in master if cell.is_answer for node in cell.statements)
    functions = {x.name: [y.arg for y in x.args.args] for x in nodes if type(x) is ast.FunctionDef}
    statements = Cell(test.visible_source).statements
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.Call) and (name := getattr(node.func, "id", "")) in functions:
            with suppress(Exception):  # An argument may need the test's own variables.
                given = dict(zip(functions[name], node.args, strict=False))
                given |= {str(keyword.arg): keyword.value for keyword in node.keywords}
                names = functions[name][: len(node.args) + len(node.keywords)]
                example = {x: eval(ast.unparse(given[x]), {"np": np}) for x in names}
                if names and size(example) <= _EASY_NUMBERS:
                    generator = np.random.default_rng(rng.getrandbits(64))
                    calls = [varied(generator, example) for _ in range(3)]
                    layer = Values(calls, [None] * len(calls), (), (), (1e-5, 1e-12))
                    return name, [Call(layer, index) for index in range(len(calls))]
    return "", []


def _calls(layer: Values) -> list[Call]:
    pairs = enumerate(zip(layer.calls, layer.expected, strict=True))
    sizes = {index: size(pair) for index, pair in pairs if not _is_zero(pair[1])}
    most = min(max(_EASY_NUMBERS, min(sizes.values(), default=0)), _MOST_NUMBERS)
    return [Call(layer, index) for index, numbers in sizes.items() if numbers <= most]


def _is_zero(result: Any) -> bool:
    """Such a result is usually that of an edge case, which shows little of the idea."""
    return all(map(_is_zero, result)) if isinstance(result, tuple) else not np.any(result)


def _histories(situation: Situation) -> Iterator[History]:
    """An empty history asks nothing, and a long one is too much to work out."""
    length, n_histories = len(situation.actions), situation.forms.shape[2]
    for i in range(n_histories):
        own = replace(
            situation,
            actions=situation.actions[:, [i]],
            rewards=situation.rewards[:, [i]],
            forms=situation.forms[:, :, [i]],
            copies=_RUNS,
        )
        if type(situation) is Situation and 2 < length <= _MOST_PULLS:
            yield History(own)
        elif isinstance(own, ContextSituation) and 0 < length <= 2:
            yield History(replace(own, contexts=own.contexts[:, [i]]))
        elif type(situation) is GameSituation and length:
            games = Games(replace(own, copies=1))
            if len(games.given.splitlines()) <= _MOST_LINES:
                yield games
