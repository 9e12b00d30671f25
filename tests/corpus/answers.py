"""The corpus, as `grading.oracles.corpus` reads it, with each answer ready to be judged."""

import io
import random
import warnings
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from bandit_utils.errors import CourseError
from bandit_utils.guards.crashes import student_code
from bandit_utils.guards.limits import cpu_limit
from bandit_utils.notebook.outline import Exercise
from grading.course import Lesson, lessons
from grading.oracles.corpus import samples

FOLDER = Path(__file__).parent
EVERY = lessons(FOLDER.parents[1])
LESSONS = [lesson for lesson in EVERY if not lesson.is_project]
PROJECTS = [lesson for lesson in EVERY if lesson.is_project]
EXERCISES = [(lesson, exercise) for lesson in EVERY for exercise in lesson.outline.exercises]
# A lesson with notes for the lecturer is held to the course's own style. Others need only work.
IN_OUR_STYLE = [lesson for lesson in LESSONS if (lesson.folder / "teaching.md").is_file()]


def exercise_named(id):
    """With its lesson. A lecturer may delete a lesson, and a test that needs it is then skipped."""
    for lesson, exercise in EXERCISES:
        if exercise.id == id:
            return lesson, exercise
    pytest.skip(f"No lesson has the exercise {id}.")


@dataclass(frozen=True)
class Answer:
    lesson: Lesson
    exercise: Exercise
    right: bool
    title: str
    mistake: str
    source: str

    def __str__(self):
        return f"{self.exercise.id}: {self.title}"

    @property
    def cells(self):
        return [*(cell.source for cell in self.lesson.outline.setup), self.source]

    def load(self):
        variables = {"__name__": "__main__"}
        with student_code():
            for source in self.cells:
                exec(source, variables)
        return variables[self.exercise.name]

    def failure(self, oracle):
        """What the oracle holds against this answer, or None."""
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002 (as the worker does, for answers that use it)
        try:
            with (
                cpu_limit(oracle.cpu_budget),
                redirect_stdout(io.StringIO()),
                warnings.catch_warnings(action="ignore"),
            ):
                oracle.judge(self.load())
        except CourseError as error:
            return error
        return None

    def is_named_by(self, failure):
        return failure is not None and failure.mistake == self.mistake != ""


def answers(lesson, exercise):
    return [Answer(lesson, exercise, **vars(sample)) for sample in samples(lesson, exercise.id)]
