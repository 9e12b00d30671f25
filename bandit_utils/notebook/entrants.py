"""Lets a student's answer into a race, if it passes the quick part of its check."""

from pathlib import Path
from typing import Any

from bandit_utils.checks.visible import recorded_oracle
from bandit_utils.guards.limits import cpu_limit, few_lines_of_output
from bandit_utils.notebook.loading import SavedNotebook

_WHOLE_RUNS = ("regret", "theorem", "behaviour")


def notebook_of(lesson: str, course: Path = Path("..")) -> Path:
    """Where a lesson's notebook is, by default as seen from another lesson."""
    return course / lesson / f"{lesson}.ipynb"


def admitted(source: SavedNotebook | Any, exercise: str, name: str) -> Any:
    """The answer, which is `source` itself or is in it. Raises a `CourseError` if it fails."""
    answer = source.load(name) if isinstance(source, SavedNotebook) else source
    oracle = recorded_oracle(exercise)
    with few_lines_of_output(), cpu_limit(oracle.cpu_budget):
        oracle.judge(answer, [layer for layer in oracle.layers if layer not in _WHOLE_RUNS])
    return answer
