"""Which lessons and answers an edition has. A release only adds to them, unless told otherwise."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from bandit_utils.notebook.catalog import lesson_called
from grading.course import Lesson, lessons_called
from grading.course.rules import Rules
from grading.errors import Refusal


@dataclass(frozen=True)
class Request:
    """The options of `release`, with lessons as the lecturer has named them."""

    lessons: Sequence[str] = ()
    solutions: Sequence[str] = ()
    withdrawn: Sequence[str] = ()
    everything: bool = False
    practice: Sequence[str] = ()


@dataclass(frozen=True)
class Selection:
    """An edition that `is_whole` also gets each lesson that is written later.

    `practice` has the ids of exam questions, such as "04_ucb1/trace_ucb1".
    """

    lessons: Sequence[str] = ()
    solutions: Sequence[str] = ()
    is_whole: bool = True
    practice: Sequence[str] = ()


def worked_place(lesson: str) -> str:
    """Outside notebooks/, so that it is never taken for the student's own work."""
    return f"answers/{lesson}-answers.ipynb"


def practice_place(question: str) -> str:
    """In the site, since a repository's host shows an HTML file as source code."""
    return f"docs/practice/{question}.html"


def select(
    earlier: Selection, request: Request, known: Mapping[str, Lesson], rules: Rules
) -> Selection:
    withdrawn = set(lessons_called(request.withdrawn, known, earlier.lessons))
    added = set(lessons_called(request.lessons, known))
    solved = set(lessons_called(request.solutions, known))
    practised = {id for word in request.practice for id in _questions_called(word, known)}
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
    for name in sorted((solved | _lessons_of(practised)) - lessons):
        raise Refusal(f"{name} itself has not been released. Add --lesson {name}.")
    # The key of a practice question shows how to solve some of the exercises.
    revealed = (solved - set(earlier.solutions)) | _lessons_of(practised - set(earlier.practice))
    _refuse_early(revealed, rules.due, rules.late.grace_minutes)
    solutions = (set(earlier.solutions) - withdrawn) | solved
    practice = {id for id in earlier.practice if not _lessons_of([id]) & withdrawn} | practised
    is_whole = is_whole and lessons == set(known)
    return Selection(sorted(lessons), sorted(solutions), is_whole, sorted(practice))


def _questions_called(word: str, known: Mapping[str, Lesson]) -> list[str]:
    """The id of the question "4/trace_ucb1", or the ids of all the questions of the lesson "4"."""
    from grading.exam.bank import questions_of  # Seconds of imports.

    lesson, has_name, name = word.partition("/")
    questions = questions_of(known[lesson_called(lesson, known)])
    if has_name and name not in questions:
        raise Refusal(f"There is no question {word!r:.60}. There are: {', '.join(questions)}.")
    return [each.id for each in questions.values() if each.name == name or not has_name]


def _lessons_of(questions: Collection[str]) -> set[str]:
    return {id.partition("/")[0] for id in questions}


def _refuse_early(lessons: Collection[str], due: Mapping[str, datetime], grace: float) -> None:
    for name in sorted(lessons):
        if name in due and datetime.now().astimezone() < due[name] + timedelta(minutes=grace):
            raise Refusal(
                f"{name} is due on {due[name]:%Y-%m-%d at %H:%M}, by course.toml. "
                "Its answers and practice questions can be released after that."
            )
