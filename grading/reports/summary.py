"""What a command tells the TA at its end: what is held, and what needs a person."""

import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from grading.grades.results import LessonResult
from grading.grades.term import Term
from grading.grades.totals import changed_since_sent
from grading.records.names import printable
from grading.reports.changes import shown
from grading.workspace import Workspace

_LISTED = 20


def command(workspace: Workspace, *words: str) -> str:
    out = [] if workspace.out == Path("graded").resolve() else ["--out", str(workspace.out)]
    quoted = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return quoted(["bandit-grade", *words, *out])


def print_list(title: str, lines: Sequence[str], rest: str = "") -> None:
    """Past 20 lines it says where the `rest` are, if they are anywhere."""
    if lines:
        first = lines[:_LISTED] if rest else lines
        print(f"{title} ({len(lines)}):", *map(printable, first), sep="\n  ")
        if len(first) < len(lines):
            print(f"  The rest are in {rest}.")


def reasons_of(workspace: Workspace, result: LessonResult, routine: bool = True) -> str:
    """Why a grade is not final, each reason with the command that settles it."""
    texts = defaultdict(list)
    for reason in (x for x in result.reasons if routine or not x.is_routine):
        texts[reason.command].append(reason.text)
    return ". ".join(f"{'; '.join(own)}: {command(workspace, *x)}" for x, own in texts.items())


def questions(workspace: Workspace, term: Term) -> list[str]:
    """All that needs a person, apart from the marking of written answers."""
    lines, reopened = [], []
    for student, sent, points in changed_since_sent(term):
        was = f"{student} {sent.lesson}: was {shown(sent.total)} when `lms` wrote it"
        if points is None:
            advice = "Settle and mark what is open, and then run `lms` again"
            reopened.append(f"{was}, and is now excused or no longer final. {advice}")
        else:
            lines.append(f"{was}, and is {shown(points)} now. Run `lms` again")
    for row in term.unclear_rows:
        whom = " or ".join(term.named_by(row)) or "nobody in this term"
        lines.append(f"adjustments.csv, row {row.row}, is left out: {row.student!r} is {whom}.")
    for key, rows in term.adjustments.items():
        if key not in term.results and any(row.points for row in rows):
            lines.append(f"{key[0]} has points in adjustments.csv, but no {key[1]}")
    for student, pairs in term.doubts.items():
        if others := [earlier for later, earlier in pairs if later == student]:
            name = term.people.everyone[student].name
            settle = command(workspace, "identify", student, others[0])
            advice = f"Say which: {settle} (or {student} again, if nobody else)"
            lines.append(f"{student} ({name}) may be {' or '.join(others[:3])}. {advice}")
    for upload in term.deliveries[-1].uploads if term.deliveries else ():
        student = term.people.student[upload.owner.key]
        lines += [f"{student} {upload.lesson}: {question}" for question in upload.questions]
        lines += [upload.owner.doubt] if upload.owner.doubt else []
    owed = ((x, lesson) for x in term.students for lesson in term.owed_by(x, term.lessons))
    for key in sorted({*term.results, *owed}):
        result = term.result(*key)
        if why := reasons_of(workspace, result, routine=False):
            problem = f"{result.notes[0]}; " if term.work(*key).choice.unreadable else ""
            lines.append(f"{' '.join(key).strip()} ({result.status}): {problem}{why}")
    return list(dict.fromkeys([*lines, *reopened]))


def print_run(workspace: Workspace, term: Term, brought: Collection[int], n_ignored: int) -> None:
    """What a person must do after a download, which `brought` the uploads with these ids."""
    out, results = workspace.out, term.results.values()
    statuses = Counter(result.status for result in results)
    tally = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    print(f"In the gradebook: {tally}.")
    counted = [lesson for lesson in term.lessons if lesson not in term.projects]
    print(f"Lessons in the term's total: {', '.join(counted) or 'none'}.")
    if counted != term.lessons:
        weight = term.rules.project_weight
        print(f"A student's project has the weight {weight:g} in it, by `project_weight`.")
    if early := sorted({result.lesson for result in results} - {"", *term.lessons}):
        print(f"Not in the total until a download has that --lesson: {', '.join(early)}.")
    if unmarked := term.n_unmarked:
        print(f"Written answers to mark: {unmarked}. Open them with: {command(workspace, 'mark')}")
    _print_held(workspace, term, brought)
    _print_returns(workspace, term, brought)
    print_questions(workspace, term)
    if n_ignored:
        print(f"Files passed over: {n_ignored}, listed in {out / 'ignored.csv'}.")
    beside = "term.csv, feedback/ and report.html"
    print(f"Grades are in {out / 'grades.csv'}, with {beside} beside it.")


def _print_held(workspace: Workspace, term: Term, fresh: Collection[int]) -> None:
    """The held uploads that are not among the `questions`. The `fresh` ones come first."""
    asked = {reason.held_upload for result in term.results.values() for reason in result.reasons}
    held = [(work, x) for work in term.works for x in work.held if x.upload.id not in asked]
    lines = [
        f"{' and '.join(work.team)} {work.lesson}: {work.today(each.upload).in_words}: {each.why}"
        for work, each in sorted(held, key=lambda x: (x[1].is_aside, x[1].upload.id not in fresh))
    ]
    print_list("Held, and not counted", lines, "uploads.csv")
    if lines:
        words = "accept", "--student", "S", "--lesson", "L"
        print(f"To let one count: {command(workspace, *words)}")


def _print_returns(workspace: Workspace, term: Term, brought: Collection[int]) -> None:
    """A download that is run again changes nothing, but its student may have gone back to it."""
    lines = [
        f"{work.team[0]} {work.lesson}: {command(workspace, 'accept', '--upload', str(upload.id))}"
        for work in term.works
        if (counting := work.counting.upload) and counting.id not in brought
        for upload in work.uploads.values()
        if upload.id in brought
        and upload.id < counting.id
        and upload.work not in ("", counting.work)
        if not (upload.order or upload.passed_over)
    ]
    print_list("A later upload counts in place of the one in this download. To go back", lines)


def print_questions(workspace: Workspace, term: Term) -> None:
    print_list("These need a person", questions(workspace, term), "attention.txt")
