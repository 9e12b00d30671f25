"""`bandit-grade explain`: selects the grades that its options name, and prints their accounts."""

import argparse
from collections.abc import Sequence

from grading.assessment.explain.account import Account, term_lines
from grading.assessment.explain.missing_cases import missing_cases
from grading.assessment.lookup import student_named
from grading.course import lessons_called
from grading.errors import Refusal
from grading.grades.term import Term
from grading.nbgrader_bridge.gradebook import keep_in_step
from grading.records.names import printable
from grading.term import TermFolder, term_in
from grading.workspace import Workspace


def explain(args: argparse.Namespace) -> None:
    with term_in(workspace := Workspace(args.out)) as folder:
        term = folder.read()
        student = student_named(args.student, term)
        lessons, part = _selected(args, folder, term, student)
        # A mark that was given in nbgrader's formgrader counts, as it would for any other command.
        term = keep_in_step(folder, only=[(x, y) for y in lessons for x in term.team(student, y)])
        works = [term.work(student, lesson) for lesson in lessons]
        cases = missing_cases(folder, works, part, not args.unconfined)
    accounts = (Account(workspace, term, student, x, cases.get(x, {})) for x in lessons)
    sections = [list(account.lines(part)) for account in accounts]
    if args.lesson is None and part is None:
        sections.append(list(term_lines(term, student)))
    print("\n\n".join("\n".join(map(printable, lines)) for lines in sections))


def _selected(
    args: argparse.Namespace, folder: TermFolder, term: Term, student: str
) -> tuple[Sequence[str], str | None]:
    """The lessons to explain, and the id of the one exercise or question if one is named."""
    # A lesson may have been deleted since. A file that cannot be read may be for no lesson ("").
    known = sorted({*term.plans, *(upload.lesson for upload in term.facts.uploads.values())})
    if args.lesson is None:
        owed = term.owed_by(student, term.lessons)
        lessons = [x for x in known if x in owed or term.work(student, x).uploads]
    else:
        named = lessons_called([args.lesson], folder.lessons, [x for x in known if x])
        if not (lessons := [x for x in named if x in known]):
            which = " or ".join(named)
            raise Refusal(f"Nobody has handed in {which} yet, so there is no grade for it.")
        if len(lessons) > 1:  # Of the projects, those that this student has handed in.
            lessons = [x for x in lessons if term.work(student, x).uploads] or lessons
    if args.exercise is None:
        return lessons, None
    parts = {(x, id): names for x in lessons for id, names in _parts(folder, term, student, x)}
    found = [key for key in parts if key[1] == args.exercise]
    found = found or [key for key, names in parts.items() if args.exercise in names]
    if not found:
        ids = ", ".join(id for _, id in parts) or "none"
        raise Refusal(f"There is no exercise or question {args.exercise!r}. There are: {ids}.")
    if found[1:]:
        choices = " or ".join(f"--lesson {lesson} --exercise {id}" for lesson, id in found)
        raise Refusal(f"{args.exercise!r} has more than one meaning. Give {choices}.")
    return [found[0][0]], found[0][1]


def _parts(
    folder: TermFolder, term: Term, student: str, name: str
) -> Sequence[tuple[str, Sequence[str]]]:
    """Each exercise and question, with its other names: that of its answer, and its tests' ids."""
    sheet, lesson = term.work(student, name).counting.sheet, folder.lessons.get(name)
    parts: list[tuple[str, Sequence[str]]] = []
    if sheet:
        parts += [(x.id, [x.name, *x.cells]) for x in sheet.answers]
        parts += [(x.id, []) for x in sheet.written]
    if lesson:
        parts += [(x.id, [x.name, *x.test_ids]) for x in lesson.exercises]
        parts += [(id, []) for id in lesson.question_ids]
    return parts
