"""The corpus: model-written right and wrong answers to every exercise.

`tests/corpus/<lesson>/<exercise>.py` holds an exercise's answers, each the text of an answer cell
under a heading of one of these forms:

    # %% right: how it is written
    # %% wrong: what the mistake is | words of the message that would name it
"""

import io
import random
import re
import warnings
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bandit_utils.errors import CourseError, student_code
from bandit_utils.restraint import cpu_limit
from grading.course import Exercise, Lesson, lessons

FOLDER = Path(__file__).parent
LESSONS = lessons(FOLDER.parents[1])
EXERCISES = [(lesson, exercise) for lesson in LESSONS for exercise in lesson.exercises]


@dataclass(frozen=True)
class Answer:
    lesson: Lesson
    exercise: Exercise
    right: bool
    title: str
    naming: str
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
        return failure is not None and self.naming.lower() in str(failure).lower()


def answers(lesson, exercise):
    text = (FOLDER / lesson.name / f"{exercise.id}.py").read_text()
    _, *parts = re.split(r"^# %% (right|wrong): (.*)\n", text, flags=re.M)
    found = []
    for kind, heading, source in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        title, _, naming = (part.strip() for part in heading.partition("|"))
        assert naming or kind == "right", f"{exercise.id}: {title} lacks the words that name it"
        found.append(Answer(lesson, exercise, kind == "right", title, naming, source.strip()))
    return found
