"""Has the judge grade each stored notebook, and again only where an exercise's tests change."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache, partial

from bandit_utils.guards.stamps import packages_stamp
from grading.grades.work import findings
from grading.intake.hand_in import HandIn
from grading.judging.jobs import Task, judged
from grading.judging.judge import Judge
from grading.progress import Progress
from grading.records.answer_sheet import Answer, AnswerSheet
from grading.records.facts import Judged
from grading.records.store import as_stored
from grading.term import TermFolder

_WRITTEN = "written questions"  # Its key says which there are. No exercise's id has a space.
_installed = cache(packages_stamp)


def judge_uploads(folder: TermFolder, jobs: int, confined: bool, again: bool) -> int:
    """Judge the uploads that count or are held, where they need it. Return how many."""
    folder.workspace.error_log.unlink(missing_ok=True)
    earlier: dict[tuple[str, str], Sequence[Judged]] = {}
    for work in (x for x in folder.read().works if x.lesson in folder.lessons):
        live = [work.choice.counting, *(held.upload for held in work.choice.held)]
        for upload in (u for u in work.uploads.values() if u.content):
            # The others are judged once, so that a TA can choose any of them.
            is_wanted = upload in live or not work.judged[upload.content]
            if is_wanted and folder.workspace.upload(upload.content).exists():
                earlier[upload.content, work.lesson] = work.judged[upload.content]
    judges = {x: Judge(folder.lessons[x], folder.workspace, confined) for _, x in earlier}
    for judge in Progress(judges.values(), "Making the tests", unit="lesson"):
        _keys(judge)  # It makes a lesson's hidden tests, the first time.
    tasks = []
    for (content, lesson), own in earlier.items():
        keys, old = _keys(judges[lesson]), {} if again else findings(own)[0]
        stale = [id for id, key in keys.items() if old.get(id) not in (key, key + _installed())]
        if stale:
            tasks.append(Task(content, judges[lesson], partial(mark_only, tuple(stale))))
    with closing(judged(tasks, jobs, "Grading")) as finished:
        for task, sheet in finished:
            own = earlier[task.content, task.judge.lesson.name]
            fact = as_fact(task.content, task.judge, sheet, findings(own)[1])
            if findings([*own, fact]) != findings(own):
                folder.store.add(fact)
    return len(tasks)


def mark_only(exercises: Sequence[str], judge: Judge, work: HandIn) -> AnswerSheet:
    return judge.mark(work, exercises)


def as_fact(
    content: str, judge: Judge, sheet: AnswerSheet, old: AnswerSheet | None = None
) -> Judged:
    """What was not judged this time stays as it was, whatever else has changed in the lesson."""
    keys = _keys(judge)
    met = {x.id: _key_met(x, keys[x.id]) for x in sheet.answers} | {_WRITTEN: keys[_WRITTEN]}
    is_whole = not old or (bool(sheet.answers) and met.keys() == keys.keys())
    known = {x.id for x in old.written} if old and not is_whole else set()
    sheet = replace(sheet, written=[x for x in sheet.written if x.id not in known])
    return as_stored(Judged(content, judge.lesson.name, met, sheet, is_whole))


def _keys(judge: Judge) -> dict[str, str]:
    return judge.test_keys | {_WRITTEN: " ".join(judge.lesson.question_ids)}


def _key_met(answer: Answer, key: str) -> str:
    """A fault of the grader's is always tried again, and a doubt once its cure may be there."""
    verdicts = answer.verdicts.values()
    if any(verdict.outcome == "error" for verdict in verdicts):
        return ""
    return key + _installed() if any(verdict.doubt for verdict in verdicts) else key
