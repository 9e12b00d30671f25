"""`bandit-grade oral`: chooses the students, writes their sheets, and tells the TA about them."""

import argparse
import os
from collections.abc import Mapping, Sequence

from grading.assessment.lookup import person, student_named
from grading.assessment.oral import sheets
from grading.assessment.oral.interview import has_small_input
from grading.assessment.oral.page import Sheet
from grading.course import lessons_called, secrets_in
from grading.errors import Refusal
from grading.grades.term import Term
from grading.judging.judge import Judge
from grading.records.names import printable
from grading.reports.summary import print_list
from grading.term import term_in
from grading.worker.self_test import require_confinement
from grading.workspace import Workspace


def oral(args: argparse.Namespace) -> int:
    if os.name != "posix":
        raise Refusal("Students' code does not run on Windows itself. Use WSL2 or a container.")
    written: list[tuple[str, Sheet]] = []
    with term_in(workspace := Workspace(args.out)) as folder:
        term, lessons = folder.read(), lessons_called([args.lesson], folder.lessons)
        if not args.unconfined:
            require_confinement(workspace.out, *secrets_in(folder.course))
        for lesson, students in _students(args.student, term, lessons).items():
            judge = Judge(folder.lessons[lesson], workspace, not args.unconfined)
            only = None if args.exercise is None else _exercise_named(args.exercise, judge)
            own, paths = {}, []
            for student, sheet in sheets.sheets_for(students, term, judge, only, args.jobs):
                own[student] = sheet
                paths.append(sheets.write_sheet(workspace, student, sheet))
            place = paths[0].parent if paths[1:] else paths[0]
            print(printable(f"Sheets written: {len(paths)}, in {place}"))
            if not args.student:
                together = sheets.write_class(workspace, lesson, own)
                print(f"To print them all at once, open {together}")
            written += sorted(own.items())
    if not args.student:
        present = dict(written)
        absent = [x for x in term.students if x not in present and term.owed_by(x, lessons)]
        lines = [person(x, term) for x in absent]
        print_list("No sheet, because no upload of theirs counts", lines, "term.csv")
    remarks = [f"{sheet.student}: {sheet.remark}" for _, sheet in written if sheet.remark]
    print_list("With no computed output", remarks, "the sheets")
    if has_failed := any(sheet.remark == sheets.FAILED for _, sheet in written):
        print(f"The grader's faults are in {workspace.error_log}")
    return int(has_failed)


def _exercise_named(word: str, judge: Judge) -> str:
    usable = [x for x in judge.lesson.exercises if has_small_input(x, judge)]
    found = [x.id for x in usable if x.id == word] or [x.id for x in usable if x.name == word]
    if len(found) != 1:
        raise Refusal(
            f"{word!r} does not name one exercise of {judge.lesson.name} with an input that is "
            f"small enough for an oral. Those are: {', '.join(x.id for x in usable) or 'none'}."
        )
    return found[0]


def _students(words: list[str], term: Term, lessons: Sequence[str]) -> Mapping[str, list[str]]:
    """By lesson, those who get a sheet. A project that none of them has chosen is left out."""
    named = list(dict.fromkeys(student_named(word, term) for word in words))
    found = {
        lesson: own
        for lesson in lessons
        if (own := [x for x in named or term.students if term.work(x, lesson).counting.sheet])
    }
    which = " or ".join(lessons)
    for student in (x for x in named if not any(x in own for own in found.values())):
        who = printable(person(student, term))
        raise Refusal(f"{who} has no graded upload of {which} that counts. `explain` shows why.")
    if not found:
        raise Refusal(f"Nobody has a graded upload of {which} yet. Run its download first.")
    return found
