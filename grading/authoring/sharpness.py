"""Tells an author how sharp a derived check is."""

import io
import tomllib
import warnings
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Any

from bandit_utils.checks import Oracle, storage
from bandit_utils.errors import CourseError
from bandit_utils.guards.crashes import student_code
from bandit_utils.guards.limits import cpu_limit
from grading.authoring.guards import is_idle, random_cases
from grading.course import Lesson
from grading.oracles.corpus import samples
from grading.oracles.slips import Slip, guards, slips
from grading.oracles.solutions import Solution
from grading.oracles.source import is_derived, ranges_of, solution_of


def sharpness_of(lesson: Lesson) -> Iterator[str]:
    """How many slips pass each derived check, which they are, and which samples it misjudges."""
    harmless = harmless_of(lesson)
    for id in (e.id for e in lesson.outline.exercises if is_derived(lesson.folder, e.id)):
        oracle = storage.loads((lesson.records / f"{id}.json").read_bytes())
        solution = solution_of(lesson.folder, id)
        every = list(slips(solution.source))
        passing = [slip for slip in every if passes(oracle, solution, slip.source)]
        unread = [slip for slip in passing if slip.after not in harmless.get(id, {})]
        advice = " If one of these is a wrong answer, add a `check` line that exposes it:"
        yield f"{id}: {len(passing)} of {len(every)} slips pass.{advice if unread else ''}"
        yield from (f"    {slip.after}" for slip in unread)
        verdicts = judged_guards(lesson, id, oracle) if "values" in oracle.layers else ()
        if doubtful := [guard for guard, verdict in verdicts if verdict == "open"]:
            example = next((x for x in doubtful if "1e-" in x.after), doubtful[0])
            yield (
                f"{id}: {len(doubtful)} guards pass, such as `{example.after}`. If your text "
                "allows inputs that a guard changes, state them in RANGES (docs/authors.md)."
            )
        for sample in samples(lesson, id):
            if passes(oracle, solution, sample.source) != sample.right:
                verdict = "right answer fails" if sample.right else "wrong answer passes"
                yield f"{id}: a {verdict} in the corpus: {sample.title}"


def harmless_of(lesson: Lesson) -> dict[str, Any]:
    """The author's reasons why some slips and guards are right answers."""
    path = lesson.folder / "corpus" / "harmless.toml"
    return tomllib.loads(path.read_text("utf-8")) if path.is_file() else {}


def judged_guards(lesson: Lesson, id: str, oracle: Oracle) -> Iterator[tuple[Slip, str]]:
    """Each guard on the solution, with a verdict.

    A guard "fails", or else it is "idle" if it changes no result on random calls from the
    exercise's ranges, "excused" if harmless.toml gives a reason, and otherwise "open".
    """
    solution = solution_of(lesson.folder, id)
    cases = random_cases(oracle, solution.variables[solution.name], ranges_of(lesson.folder, id))
    excuses = harmless_of(lesson).get("guards", {}).get(id, {})
    for guard in guards(solution.source):
        if not passes(oracle, solution, guard.source):
            yield guard, "fails"
        elif is_idle(solution.made_from(guard.source), cases):
            yield guard, "idle"
        else:
            yield guard, "excused" if any(part in guard.after for part in excuses) else "open"


def passes(oracle: Oracle, solution: Solution, source: str) -> bool:
    """Whether the answer cell `source` passes."""
    try:
        with (
            cpu_limit(oracle.cpu_budget),
            redirect_stdout(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
        ):
            with student_code():
                answer = solution.made_from(source)
            replace(oracle, probes={}).judge(answer)
    except CourseError:
        return False
    return True
