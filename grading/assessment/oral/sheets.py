"""Makes the sheets of one lesson, and keeps them in the output folder."""

import random
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from markdown_it import MarkdownIt

from bandit_utils.guards.files import write_atomically
from grading.assessment.lookup import person
from grading.assessment.oral.ideas import ideas_of
from grading.assessment.oral.interview import Interview, interview
from grading.assessment.oral.page import Sheet, page
from grading.grades.term import Term
from grading.intake.hand_in import HandIn
from grading.judging.jobs import Task, judged
from grading.judging.judge import Judge
from grading.records.answer_sheet import AnswerSheet
from grading.records.facts import digest
from grading.workspace import Workspace

_NO_CODE = "This hand-in has no finished answer that can be run on a small input."
FAILED = "The grader failed on this hand-in, so no output was computed."


def sheets_for(
    students: Sequence[str], term: Term, judge: Judge, only: str | None, jobs: int
) -> Iterator[tuple[str, Sheet]]:
    """Each student with their sheet, as they are finished. All of them have work that counts.

    The choices follow from the class's secret and the student, so a second run repeats them, and
    the members of a group get their own.
    """
    lesson, secret, ideas = judge.lesson.name, judge.workspace.secret(), ideas_of(judge.lesson)
    tasks, begun = [], {}
    for student in students:
        counting = term.work(student, lesson).counting
        assert counting.upload and counting.sheet
        rng = random.Random(seed := digest([secret, lesson, student]))
        sheet = Sheet(person(student, term), lesson, counting.upload.id, rng.choice(ideas), None)
        exercises = [x for x in _best_first(counting.sheet, rng) if only in (None, x)]
        sheet = replace(sheet, stored_code=_stored_code(counting.sheet, exercises, only))
        if judge.workspace.upload(counting.upload.content).exists():
            tasks.append(Task(counting.upload.content, judge, partial(_tried, exercises, seed)))
            begun[id(tasks[-1])] = student, sheet
        else:
            yield student, replace(sheet, remark="The stored upload has been deleted.")
    with closing(judged(tasks, jobs, "Writing sheets")) as finished:
        for task, (found, remark) in finished:
            student, sheet = begun[id(task)]
            yield student, replace(sheet, interview=found, remark=remark)


def _best_first(sheet: AnswerSheet, rng: random.Random) -> list[str]:
    """The finished answers. Those that earned points come first, since the talk is about those."""
    ranked = []
    for answer in sheet.answers:
        verdicts = answer.verdicts.values()
        if not all(verdict.mistake == "unfinished" for verdict in verdicts):
            has_points = any(sheet.scores[test] for test in answer.verdicts)
            has_passed = any(verdict.outcome == "passed" for verdict in verdicts)
            ranked.append((not has_points, not has_passed, rng.random(), answer.id))
    return [id for *_, id in sorted(ranked)]


def _stored_code(sheet: AnswerSheet, exercises: Sequence[str], only: str | None) -> str:
    """The first of these answers, or else the code that a person marks, as in a project."""
    texts = {answer.id: answer.text for answer in sheet.answers}
    if exercises or only:
        return texts[exercises[0]] if exercises else ""
    tokens = (token for answer in sheet.written for token in MarkdownIt().parse(answer.text))
    return next((x.content for x in tokens if x.type == "fence" and x.info == "python"), "")


def _tried(
    exercises: Sequence[str], seed: str, judge: Judge, work: HandIn
) -> tuple[Interview | None, str]:
    """One notebook's fault must not cost the others their sheets."""
    try:
        found = interview(exercises, seed, judge, work)
    except Exception as fault:
        judge.logged("writing an oral sheet", fault)
        return None, FAILED
    return found, "" if found else _NO_CODE


def write_sheet(workspace: Workspace, student: str, sheet: Sheet) -> Path:
    path = workspace.out / "oral" / sheet.lesson / f"{student}.html"
    write_atomically(path, page(f"Oral on {sheet.lesson}: {sheet.student}", [sheet]))
    return path


def write_class(workspace: Workspace, lesson: str, sheets: dict[str, Sheet]) -> Path:
    """All the sheets in one file, to print at once. Older sheets of anyone else are deleted."""
    for old in (workspace.out / "oral" / lesson).glob("*.html"):
        if old.stem not in sheets:
            old.unlink()
    path = workspace.out / f"oral-{lesson}.html"
    write_atomically(path, page(f"Orals on {lesson}", [sheets[x] for x in sorted(sheets)]))
    return path
