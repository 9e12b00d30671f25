"""Checks a notebook's answers, and remembers the result for as long as nothing changes."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import bandit_utils
from bandit_utils.errors import AnswerError, CourseError, Unfinished
from bandit_utils.guards.crashes import CRASHED
from bandit_utils.guards.files import write_atomically
from bandit_utils.guards.stamps import files_stamp, packages_stamp
from bandit_utils.launcher.work import Work
from bandit_utils.notebook.answers import Finding
from bandit_utils.notebook.loading import SavedNotebook

FOLDER = Path(".progress")  # It may be deleted at any time.


class Status(NamedTuple):
    """How an exercise stands. `problem` is empty if it passes, or is not finished."""

    id: str
    name: str
    passes: bool
    problem: str


def course_stamp() -> str:
    return files_stamp(Path(bandit_utils.__file__).parent) + packages_stamp()


def recalled(work: Work, course: str) -> list[Status] | None:
    """The result of the last `checked`, if it still holds. `course` is the `course_stamp`."""
    key = _key(work, SavedNotebook.at(work.path), course)
    with suppress(OSError, ValueError, LookupError, TypeError):
        return [Status(*each) for each in json.loads(_path(work).read_bytes())[key]]
    return None


def checked(work: Work, course: str) -> list[Status]:
    """Run the checks. The result is remembered only if it depends on nothing but the key."""
    notebook = SavedNotebook.at(work.path)
    trial = notebook.trial()
    statuses = [_status(finding) for finding in trial.findings]
    if not trial.has_read_other_files and not any(map(_may_be_bad_luck, trial.findings)):
        with suppress(OSError):
            write_atomically(_path(work), json.dumps({_key(work, notebook, course): statuses}))
    return statuses


def _path(work: Work) -> Path:
    return FOLDER / f"{work.lesson.name}.json"


def _key(work: Work, notebook: SavedNotebook, course: str) -> str:
    inputs = course, work.lesson.text, notebook.cells, notebook.files
    return hashlib.sha256(ascii(inputs).encode()).hexdigest()


def _may_be_bad_luck(finding: Finding) -> bool:
    """A busy computer can make an answer too slow, and a missing file can come back."""
    errors = (x for x in finding.outcomes if isinstance(x, CourseError))
    is_cut_short = any(isinstance(x, AnswerError) or x.mistake == "too_slow" for x in errors)
    return is_cut_short or bool(finding.troubles and not finding.passes and not finding.stub)


def _status(finding: Finding) -> Status:
    name, problem = finding.exercise.name, ""
    match next(filter(None, finding.outcomes), None):
        case Unfinished():
            pass
        case AnswerError(summary=summary, detail=detail) if summary == CRASHED:
            problem = " ".join([f"{name}: {summary}", *detail.splitlines()[:2]])[:400]
        case CourseError(summary=summary):
            problem = f"{name}: {summary}"
        case Exception() as fault:
            raise fault
    return Status(finding.exercise.id, name, finding.passes, problem)
