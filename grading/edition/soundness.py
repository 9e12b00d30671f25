"""Finds what would make a released lesson fail in a student's hands."""

import ast
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from functools import lru_cache
from pathlib import Path

from pyflakes.checker import Checker
from pyflakes.messages import UndefinedName

from bandit_utils.checks import storage
from bandit_utils.errors import CourseError
from grading.course import Lesson
from grading.edition.student_copy import cell_named
from grading.errors import Refusal
from grading.oracles.source import definitions, forget_sources, unjudged_decisions
from grading.progress import Progress

_OF_IPYTHON = ("display", "get_ipython")


def refuse_faults(lessons: Iterable[Lesson], before_recording: bool = False) -> None:
    faults = []
    for lesson in Progress(lessons, "Checking the solutions", unit="lesson"):
        found = [*_undefined_names(lesson), *_unmarked_checks(lesson)]
        found = found or list(_failing_definitions(lesson))
        if not found and not before_recording:
            records = (path.read_bytes() for path in sorted(lesson.records.glob("*.json")))
            found = _failing_checks(lesson.folder, lesson.path.read_bytes(), *records)
        faults += [f"{lesson.name}: {fault}" for fault in found]
    if faults:
        raise Refusal("\n  ".join(["Students would get a broken lesson:", *faults]))


def _undefined_names(lesson: Lesson) -> Iterator[str]:
    lines: list[str] = []
    cells: list[str] = []
    for cell in lesson.cells:
        if cell.kind == "code":
            text, tree = cell.python
            if isinstance(tree, SyntaxError):
                yield f"{cell_named(text)} is not Python ({tree.msg})."
                return
            lines += (own := text.split("\n"))
            cells += [cell_named(text)] * len(own)
    messages = Checker(ast.parse("\n".join(lines)), builtins=_OF_IPYTHON).messages
    named = set()
    for message in sorted(messages, key=lambda message: message.lineno):
        if isinstance(message, UndefinedName) and (name := message.message_args[0]) not in named:
            named.add(name)
            yield f"{cells[message.lineno - 1]} uses {name}, which no cell above it defines."


def _unmarked_checks(lesson: Lesson) -> Iterator[str]:
    known = {exercise.id for exercise in lesson.outline.exercises}
    for id in sorted({call.exercise for cell in lesson.cells for call in cell.check_calls} - known):
        yield f'the check of {id} needs a cell of its own, of the type "Autograder tests".'


def _failing_definitions(lesson: Lesson) -> Iterator[str]:
    forget_sources()
    try:
        if lesson.outline.exercises:
            definitions(lesson.folder)
    except Exception as error:  # Whatever the lecturer's code raises.
        yield f"its setup and answers do not run ({error!r})."


@lru_cache(maxsize=32)
def _failing_checks(folder: Path, *contents: object) -> list[str]:
    """It takes seconds, so it is repeated only for other `contents`."""
    lesson = Lesson(folder)
    faults: list[str] = []
    if lesson.outline.asserts and hasattr(os, "fork"):
        from grading.judging.asserts import faults_in_asserts  # It needs Linux or a Mac.

        faults += faults_in_asserts(lesson)
    cure = f"Run `bandit-grade build {lesson.name}`."
    for exercise in lesson.outline.exercises:
        if not (path := lesson.records / f"{exercise.id}.json").exists():
            faults.append(f"the check of {exercise.id} has not been recorded. {cure}")
            continue
        oracle = storage.loads(path.read_bytes())
        try:
            for call in (call for test in exercise.tests for call in test.check_calls):
                with redirect_stdout(io.StringIO()):
                    oracle.judge(definitions(folder)[exercise.name], call.layers)
        except CourseError as error:
            faults.append(f"the solution of {exercise.id} fails its check ({error.summary}) {cure}")
        faults += filter(None, [unjudged_decisions(lesson, exercise, oracle)])
    return faults
