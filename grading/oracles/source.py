"""Loads a lesson's secrets: its `oracles.py`, and the answers in its solution."""

import hashlib
import inspect
import io
import runpy
import tomllib
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from bandit_utils.checks import Oracle
from bandit_utils.checks.layers.contest import Contest
from bandit_utils.checks.layers.regret_bound import RegretBound
from bandit_utils.checks.layers.score_band import ScoreBand
from bandit_utils.notebook.outline import Exercise, Outline
from grading.course import Lesson
from grading.course.short_form import examples_in
from grading.errors import Refusal
from grading.oracles.derived import Derived
from grading.oracles.ranges import Range, widened
from grading.oracles.solutions import Solution

OracleMaker = Callable[[np.random.Generator], Oracle]
_OF_OUTCOMES = ScoreBand, RegretBound, Contest
_lesson = cache(Lesson)


@cache
def _declared(folder: Path) -> Mapping[str, Any]:
    """What the `oracles.py` of the lesson in `folder` defines."""
    path = folder / "oracles.py"
    return runpy.run_path(str(path)) if path.is_file() else {}


def oracle_makers(folder: Path) -> Mapping[str, Any]:
    return _declared(folder).get("ORACLES", {})


def ranges_of(folder: Path, exercise: str) -> Sequence[Range]:
    return _declared(folder).get("RANGES", {}).get(exercise, ())


def _maker(folder: Path, exercise: str) -> OracleMaker | Derived:
    """A function without arguments gives a `Derived`. It is not called for a deleted exercise."""
    maker = oracle_makers(folder).get(exercise, Derived())
    return maker() if callable(maker) and not inspect.signature(maker).parameters else maker


def is_derived(folder: Path, exercise: str) -> bool:
    return isinstance(_maker(folder, exercise), Derived)


def _answer_name(folder: Path, exercise: str) -> str:
    exercises = Outline.of(_lesson(folder).written_cells).exercises
    return next(each.name for each in exercises if each.id == exercise)


def solution_of(folder: Path, exercise: str) -> Solution:
    lesson, variables = _lesson(folder), dict(definitions(folder))
    name = _answer_name(folder, exercise)
    answers = [cell for cell in lesson.written_cells if cell.is_answer and cell.kind == "code"]
    place = max((i for i, cell in enumerate(answers) if cell.defines(name)), default=None)
    if place is None:
        raise Refusal(f'{lesson.name}: no "Autograded answer" cell defines {name}.')
    *earlier, source = (cell.python[0] for cell in answers[: place + 1])
    try:
        examples = [eval(code, variables) for code in examples_in(lesson.written_cells, exercise)]
    except Exception as error:  # Whatever the lecturer's code raises.
        raise Refusal(
            f"{lesson.name}: the example of {exercise} does not run ({error!r}). "
            "It may use only what the setup and the answers define."
        ) from error
    return Solution(name, source, earlier, variables, examples)


def forget_sources() -> None:
    """Read the lessons' files again when they are next needed."""
    _lesson.cache_clear()
    _declared.cache_clear()
    definitions.cache_clear()


def unjudged_decisions(lesson: Lesson, exercise: Exercise, oracle: Oracle) -> str:
    """What to tell an author whose solver is judged only by how well it does. Else empty."""
    calls = (call for test in exercise.tests for call in test.check_calls)
    layers = [oracle.layers[name] for call in calls for name in call.layers or oracle.layers]
    if not all(isinstance(layer, _OF_OUTCOMES) for layer in layers):
        return ""
    reasons = _declared(lesson.folder).get("WITHOUT_DECISIONS", {})
    if str(reasons.get(exercise.id, "")).strip():
        return ""
    return (
        f"{exercise.id} is a solver, and no test cell checks its decisions, so wrong solvers would "
        "pass. Add a layer from record_decisions, or say in oracles.py why it needs none: "
        f'WITHOUT_DECISIONS = {{"{exercise.id}": "the reason"}}'
    )


def make_oracle(folder: Path, exercise: str, seed: str) -> Oracle:
    """The oracle of `exercise` for `seed`. The seed is hashed, so no stream gives it away."""
    digest = hashlib.sha256(f"{seed}/{exercise}".encode()).digest()
    rng = np.random.default_rng(int.from_bytes(digest))
    maker = _maker(folder, exercise)
    with np.errstate(all="ignore"), redirect_stdout(io.StringIO()):
        if isinstance(maker, Derived):
            with warnings.catch_warnings(action="ignore"):
                oracle = maker.oracle(rng, solution_of(folder, exercise))
        else:
            oracle = maker(rng)
        if ranges := ranges_of(folder, exercise):
            right = definitions(folder)[_answer_name(folder, exercise)]
            oracle = widened(rng, oracle, right, ranges)
    known = wording(folder)
    ids = (id for layer in oracle.layers.values() for id in getattr(layer, "mistakes", ()))
    return replace(oracle, wording={id: known[id] for id in ids if id in known})


def wording(folder: Path) -> Mapping[str, str]:
    """What to say of each of the lesson's mistakes. One that is not listed speaks for itself."""
    path = folder / "mistakes.toml"
    return tomllib.loads(path.read_text("utf-8")) if path.is_file() else {}


def solution(beside: str | Path, name: str) -> Any:
    """The answer `name` from the solution notebook beside a file: `solution(__file__, "UCB1")`."""
    return definitions(Path(beside).resolve().parent)[name]


@cache
def definitions(folder: Path) -> Mapping[str, Any]:
    """What a solution's setup and answers define. Its checks may have no oracles yet."""
    lesson = _lesson(folder)
    # Without a cell that is tagged as setup, any cell may have the imports.
    has_setup = any(cell.is_setup for cell in lesson.written_cells)
    variables = {"__name__": "__main__"}
    with redirect_stdout(io.StringIO()):
        for cell in lesson.written_cells:
            is_wanted = cell.is_setup or cell.grade_id or not has_setup
            if cell.kind == "code" and is_wanted and not cell.is_test:
                exec(compile(cell.python[0], f"<{lesson.name}: {cell.id}>", "exec"), variables)
    return variables
