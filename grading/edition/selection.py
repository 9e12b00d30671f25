"""Which lessons and answers an edition has. A release only adds to them, unless told otherwise."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from bandit_utils.notebook.catalog import lesson_called
from grading.course.rules import Rules
from grading.errors import Refusal


@dataclass(frozen=True)
class Request:
    """The options of `release`, with lessons as the lecturer has named them."""

    lessons: Sequence[str] = ()
    solutions: Sequence[str] = ()
    withdrawn: Sequence[str] = ()
    everything: bool = False


@dataclass(frozen=True)
class Selection:
    """An edition that `is_whole` also gets each lesson that is written later."""

    lessons: Sequence[str] = ()
    solutions: Sequence[str] = ()
    is_whole: bool = True


def worked_place(lesson: str) -> str:
    """Outside notebooks/, so that it is never taken for the student's own work."""
    return f"answers/{lesson}-answers.ipynb"


def select(earlier: Selection, request: Request, known: Collection[str], rules: Rules) -> Selection:
    withdrawn = {lesson_called(name, [*known, *earlier.lessons]) for name in request.withdrawn}
    added = {lesson_called(name, known) for name in request.lessons}
    solved = {lesson_called(name, known) for name in request.solutions}
    for name in sorted(set(earlier.lessons) - withdrawn - set(known)):
        raise Refusal(
            f"{name} has been released, and is no longer in solutions/. "
            f"Restore it, or take it from the students with --withdraw {name}."
        )
    is_narrowed = bool(added or withdrawn & set(known))
    is_whole = request.everything or (earlier.is_whole and not is_narrowed)
    kept = known if is_whole or not (earlier.lessons or added) else earlier.lessons
    lessons = (set(kept) - withdrawn) | added
    if not lessons:
        raise Refusal("That would leave the edition without a lesson.")
    for name in sorted(solved - lessons):
        raise Refusal(f"{name} itself has not been released. Add --lesson {name}.")
    _refuse_early(solved - set(earlier.solutions), rules.due, rules.late.grace_minutes)
    solutions = (set(earlier.solutions) - withdrawn) | solved
    return Selection(sorted(lessons), sorted(solutions), is_whole and lessons == set(known))


def _refuse_early(lessons: Collection[str], due: Mapping[str, datetime], grace: float) -> None:
    for name in sorted(lessons):
        if name in due and datetime.now().astimezone() < due[name] + timedelta(minutes=grace):
            raise Refusal(
                f"{name} is due on {due[name]:%Y-%m-%d at %H:%M}, by course.toml. "
                "Its answers can be released after that."
            )
