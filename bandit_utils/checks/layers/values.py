"""Judges a function, or a fixed series of calls to a class, by what it returns."""

import copy
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import numpy as np

from bandit_utils.checks.wording import known_mistake, show, show_arguments
from bandit_utils.errors import AnswerError, CheckFailed, failing_case
from bandit_utils.guards.arrays import as_numeric
from bandit_utils.guards.crashes import student_code
from bandit_utils.guards.returns import returned_none

_ORDINALS = ("first", "second", "third", "fourth")
_SYMPTOMS = ("nan", "infinite", "wrong_shape", "wrong_sign", "digits_lost")  # Of one case.
_SMALL_CASE = 120  # Characters of arguments and result that are quick to read.


class ClassCalls(Protocol):
    """Makes a function of a class: it calls an object's methods, and gathers the results."""

    @property
    def legend(self) -> str:
        """How to read the arguments and the result."""

    def __call__(self, answer: Any, /, *arguments: Any, **keywords: Any) -> Any: ...


@dataclass(frozen=True)
class Values:
    """Calls, simplest first, and their results: numbers, arrays, or tuples of those.

    Attributes:
        calls: each call's arguments, by name and in order.
        expected: the right result of each call.
        mistakes, mistaken: each known mistake's id, and its result for each call.
        tolerance: the relative error allowed, and the absolute error.
        through: how to call the answer, if it is a class.
    """

    calls: Sequence[dict[str, Any]]
    expected: Sequence[Any]
    mistakes: Sequence[str]
    mistaken: Sequence[Sequence[Any]]
    tolerance: tuple[float, float]
    through: ClassCalls | None = None

    def judge(self, answer: Any) -> None:
        function = partial(self.through, answer) if self.through else answer
        results: dict[int, Any] = {}
        wrong: list[int] = []
        changed: set[str] = set()
        for i, call in enumerate(self.calls):
            arguments = copy.deepcopy(call)
            try:
                with student_code():
                    results[i] = function(*arguments.values())
            except AnswerError as error:
                if wrong:
                    continue
                error.add_given(self._given(i))
                raise
            if not self.same(results[i], self.expected[i]):
                wrong.append(i)
            changed |= {k for k, v in call.items() if _overwritten(v, arguments[k])}
        for name in sorted(changed):
            print(
                f"Your function changes its argument `{name}`, which would upset its caller. "
                f"Work on {name}.copy(), or write x = x + y in place of x += y."
            )
        if wrong:
            i = self.smallest(wrong)
            if mistake := self._mistake(results, wrong):
                raise known_mistake(mistake, detail=self._case(i, results[i]))
            mistake, summary = self._fault(results[i], self.expected[i])
            kind: Any = "located" if mistake in _SYMPTOMS else None
            faults = {self._fault(results[j], self.expected[j])[0] for j in wrong}
            if mistake == "wrong_sign" and len(faults) > 1:  # Then one case has it by luck.
                kind = "unexplained"
            raise CheckFailed(summary, self._case(i, results[i]), mistake, kind=kind)

    def result(self, answer: Any, call: dict[str, Any]) -> Any:
        function = partial(self.through, answer) if self.through else answer
        return function(*copy.deepcopy(call).values())

    def same(self, result: Any, expected: Any) -> bool:
        if isinstance(expected, tuple):
            parts = result if isinstance(result, tuple | list) or _shape(result) else ()
            return len(parts) == len(expected) and all(map(self.same, parts, expected))
        yours, right = as_numeric(result), as_numeric(expected)
        if yours is None or right is None or yours.shape != right.shape:
            return False
        is_exact = yours.tolist() == right.tolist()  # Often so, and much quicker to see.
        return is_exact or np.allclose(result, expected, *self.tolerance, equal_nan=True)

    def smallest(self, wrong: Sequence[int]) -> int:
        """The call to show: the first of these that is small, or else the smallest."""
        sizes = {i: _size(self._given(i) + show(self.expected[i])) for i in wrong}
        return min(wrong, key=lambda i: max(sizes[i], _SMALL_CASE))

    def wrong_part(self, result: Any, expected: Any) -> int | None:
        """Which of several returned values is the first wrong one. None if there is only one."""
        if not isinstance(expected, tuple) or not _has_parts(result, len(expected)):
            return None
        return list(map(self.same, result, expected)).index(False)

    def _given(self, i: int) -> str:
        arguments = [show_arguments((), {name: x}) for name, x in self.calls[i].items()]
        return (", " if len(", ".join(arguments)) <= 70 else "\n").join(arguments) or "no arguments"

    def _case(self, i: int, result: Any) -> str:
        expected, yours, note = self._side_by_side(result, self.expected[i])
        legend = self.through.legend if self.through else ""
        return "\n".join(
            filter(None, [failing_case(self._given(i), expected, yours), note, legend])
        )

    def _side_by_side(self, result: Any, expected: Any) -> tuple[str, str, str]:
        """The expected result and the student's, and a note that points at the difference."""
        whole, where = (show(expected), show(result)), ""
        if (part := self.wrong_part(result, expected)) is not None:
            result, expected = result[part], expected[part]
            where = f" of the {ordinal(part)} value"
        yours, right = as_numeric(result), as_numeric(expected)
        if yours is None or right is None:
            return *whole, ""
        if yours.shape != right.shape:
            shapes = [f"shape {x.shape}" if x.ndim else "a single number" for x in (right, yours)]
            return *whole, f"We expected {shapes[0]}, and got {shapes[1]}."
        wrong = ~np.isclose(yours, right, *self.tolerance, equal_nan=True)
        if not wrong.any() or (right.size <= 4 and show(yours) != show(right)):
            return *whole, ""
        at = np.argwhere(wrong)[0].tolist()
        if right.ndim > 1 and _size(whole[0]) > _SMALL_CASE:
            rows = show(right[*at[:-1]]), show(yours[*at[:-1]])
            return *rows, f"We show only the first wrong row, at index {at[:-1]}{where}."
        pair = right[*at].item(), yours[*at].item()
        texts = list(map(repr if show(pair[0]) == show(pair[1]) else show, pair))
        place = f" is at index {at}{where}" if at else ""
        return *whole, f"The first difference{place}: expected {texts[0]}, yours {texts[1]}."

    def _fault(self, result: Any, expected: Any) -> tuple[str, str]:
        """What can be said of a wrong result that matches no known mistake: an id, and words."""
        if result is None:
            return "no_return", returned_none("Your function")
        if (part := self.wrong_part(result, expected)) is not None:
            result, expected = result[part], expected[part]
        elif isinstance(expected, tuple):
            wanted = f"{len(expected)} values, separated by commas"
            return "wrong_count", f"Your function must return {wanted}."
        subject = name_of_part(part)
        if isinstance(expected, tuple):
            return "", f"{subject} is wrong."
        if _shape(result) is None:
            return "not_numbers", f"{subject} must be a number or an array of numbers."
        if _shape(result) != _shape(expected):
            advice = "Print the shape after each step of your code. Check each `axis` and slice."
            return "wrong_shape", f"{subject} has the wrong shape. {advice}"
        if (np.isnan(result) & ~np.isnan(expected)).any():
            return "nan", (
                f"{subject} contains NaN (not a number). Look for 0 / 0, inf - inf, or a value "
                "that a function cannot take, such as a negative number in np.sqrt or np.log."
            )
        if np.isinf(result).any() and not np.isinf(expected).any():
            advice = "Look for a division by 0, or for np.exp of a very large number."
            return "infinite", f"{subject} contains infinity (inf). {advice}"
        if np.allclose(np.negative(result, dtype=float), expected, atol=0):
            advice = "Check each minus sign, and the order in each subtraction."
            return "wrong_sign", f"{subject} has the wrong sign. {advice}"
        if np.allclose(result, expected, rtol=0, atol=1e-12):
            return "digits_lost", (
                f"{subject} is not accurate when the right value is very small. Do not round "
                "it, and do not subtract two numbers that are nearly equal."
            )
        return "", f"{subject} is wrong."

    def _mistake(self, results: dict[int, Any], wrong: Sequence[int]) -> str | None:
        """The mistake that explains the result of every call that returned, if one does."""
        if 2 * len(results) < len(self.calls) or not is_telling(results, wrong):
            return None
        for id, theirs in zip(self.mistakes, self.mistaken, strict=True):
            if all(self.same(result, theirs[i]) for i, result in results.items()):
                return id
        return None


def is_telling(results: dict[int, Any], wrong: Sequence[int]) -> bool:
    """Many faults lead to the same constant, or to NaN throughout, so those name none of them."""

    def finite(values: Any) -> Iterator[float]:
        for value in values:
            if isinstance(value, tuple | list):
                yield from finite(value)
            elif (array := as_numeric(value)) is not None:
                yield from filter(math.isfinite, array.ravel().tolist())

    is_mostly_right = 2 * len(wrong) <= len(results)
    return len(set(finite(results.values()))) > 1 and (
        is_mostly_right or bool(list(finite(results[i] for i in wrong)))
    )


def _overwritten(given: Any, left: Any) -> bool:
    return isinstance(given, np.ndarray) and given.tobytes() != left.tobytes()


def _shape(value: Any) -> tuple[int, ...] | None:
    """The shape of a number or an array of numbers, and None for anything else."""
    return None if (array := as_numeric(value)) is None else array.shape


def name_of_part(part: int | None) -> str:
    """What a message calls the result, or one of several values that a function returns."""
    return "Your result" if part is None else f"The {ordinal(part)} value that you return"


def _size(text: str) -> int:
    """An array that is too large to show counts as long."""
    return len(text) + 1000 * text.count("<array")


def ordinal(index: int) -> str:
    return _ORDINALS[index] if index < len(_ORDINALS) else f"{index + 1}th"


def _has_parts(result: Any, count: int) -> bool:
    return bool(isinstance(result, tuple | list) or _shape(result)) and len(result) == count
