"""`bandit-grade lms` and `roster`: from an LMS's export to the files that go back to it."""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from bandit_utils.guards.files import write_atomically
from grading.course import lessons_called
from grading.errors import Refusal
from grading.grades.assignments import by_other_download, has_other_ids
from grading.grades.results import LessonResult
from grading.grades.term import Term
from grading.grades.totals import Total, changed_since_sent, lesson_total, term_total, total_of
from grading.lms.filling import Outcome, fill, read_roster
from grading.lms.roster import Column, Member, Page, Roster, zipped
from grading.nbgrader_bridge.gradebook import keep_in_step
from grading.outputs import write_outputs
from grading.progress import Progress
from grading.records.facts import TERM, Entry, Export, Sent, now
from grading.records.names import printable
from grading.records.spreadsheet import read_limited
from grading.records.store import as_stored
from grading.reports import summary
from grading.reports.pages.page import shared_page
from grading.reports.pages.writing import page_path
from grading.term import TermFolder, term_in
from grading.workspace import Workspace


def take_roster(args: argparse.Namespace) -> None:
    with term_in(workspace := Workspace(args.out)) as folder:
        lessons = sorted(lessons_called(args.lesson, folder.lessons))
        with _about(args.export):
            roster = read_roster(read_limited(args.export))
            _add_export(folder, roster.entries(None), lessons, insists=True)
        term = write_outputs(folder)
    students = sorted({x for member in roster.members for x in _students(term, member)})
    print(f"The roster has {len(students)} people. Each has a row in {workspace.out / 'term.csv'}.")
    idle = set(students) - {student for student, _ in term.results}
    lines = [f"{x} ({term.students[x]})" for x in sorted(idle)]
    summary.print_list("Have handed in nothing", lines, "term.csv")
    summary.print_questions(workspace, term)


def write_back(args: argparse.Namespace) -> int:
    workspace = Workspace(args.out)
    target = workspace.out / "upload" / args.export.name
    if target == args.export.resolve():
        raise Refusal(f"{target} is a filled copy. Name the file that the LMS exported.")
    with term_in(workspace) as folder:
        named = _lessons(folder, args)
        with _about(args.export):
            roster = read_roster(read_limited(args.export))
            chosen = roster.titled(args.column) if args.column else None
            column = roster.column(named, folder.lessons, chosen)
            column = replace(column, maximum=column.maximum or args.maximum or "")
            _add_export(folder, roster.entries(column), named)
            term = keep_in_step(folder)
            totals = _totals(term, roster, named, args.missing_as_zero)
            outcome = fill(roster, column, totals, args.missing_as_zero)
        # Grades count as sent before their file exists, which is safe if this is killed.
        folder.store.add(*_sent(term, outcome, named))
        term = write_outputs(folder, in_step=term)
        files, unplaced = _write(workspace, term, roster, outcome, target)
    lessons = named or term.lessons
    listed = {x for member in roster.members for x in _students(term, member)}
    left_out = [
        f"{_who(member)}: {why or _reasons(workspace, total)}"
        for member, total, why in outcome.left_out
    ]
    left_out += [
        f"{x} ({name}): matches no row"
        for x, name in term.students.items()
        if x not in listed and any(term.work(x, lesson).is_handed_in for lesson in lessons)
    ]
    _tell(term, column, outcome, named)
    summary.print_list("Left out", left_out)
    remarks = [f"{_who(member)}: {remark}" for member, remark in outcome.remarks]
    remarks += [
        f"{x}: the zip has no place for their feedback. Send feedback/{x}/" for x in unplaced
    ]
    summary.print_list("Worth a look", [*remarks, *_remarks(term, outcome)])
    summary.print_list(
        "Rows with missing work, left as they were", [*map(_who, outcome.without_work)]
    )
    summary.print_questions(workspace, term)
    for number, step in enumerate(roster.STEPS[: 1 + ("feedback" in files)], 1):
        print(f"{number}. {step.format(**files)}")
    if not roster.STEPS[1:]:
        print(f"{roster.SYSTEM} takes no zip of feedback. The pages are in feedback/.")
    return int(bool(left_out))


@contextmanager
def _about(export: Path) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(printable(f"Cannot use {export}: {refusal}")) from None


def _lessons(folder: TermFolder, args: argparse.Namespace) -> list[str]:
    """None for the term's total. With no lesson named, the term must have just one."""
    term = folder.read()
    lessons = sorted(lessons_called(args.lesson, folder.lessons)) or term.lessons
    if set(lessons) & set(term.projects):  # Nobody has chosen the projects that it lacks.
        lessons = [x for x in lessons if x in term.plans or not folder.lessons[x].is_project]
    if lessons - term.plans.keys() or not (args.lesson or args.term or len(lessons) == 1):
        raise Refusal(
            f"Choose with --lesson from the graded ones: {', '.join(term.plans) or 'none'}."
        )
    if args.term and not term.weighted:
        raise Refusal(
            "No lesson counts towards the term's total. Give one a weight in course.toml "
            "(for the projects, project_weight), or export it by itself with --lesson."
        )
    return [] if args.term else lessons


def _add_export(
    folder: TermFolder, entries: Sequence[Entry], lessons: Sequence[str], insists: bool = False
) -> None:
    export, term = Export(now(), lessons, entries), folder.read()
    named = " and ".join(lessons)
    advice = "Export the worksheet from the assignment that you took the download from."
    if others := " and ".join(sorted(by_other_download(export, term.deliveries))):
        raise Refusal(
            f"its participant ids belong to the assignment of {others}, "
            f"and not to that of {named}. {advice}"
        )
    if not insists and has_other_ids(export, term.facts.exports, term.deliveries):
        raise Refusal(
            f"its participant ids belong to another assignment than that of {named}. {advice} If "
            f"this is the right one after all, first give it to `roster --lesson {named}`."
        )
    last = max([*term.facts.exports, *term.facts.downloads], key=lambda x: x.seq, default=None)
    if not isinstance(last, Export) or as_stored(replace(export, time=last.time)) != last:
        folder.store.add(export)


def _students(term: Term, member: Member) -> list[str]:
    return [term.people.student[alias.key] for alias in member.entry.people]


def _totals(
    term: Term, roster: Roster, lessons: Sequence[str], missing_as_zero: bool
) -> list[tuple[Total, str]]:
    """Each row's total, and what else keeps it from being written."""
    rows, found = Counter(x for member in roster.members for x in _students(term, member)), []
    changed = {
        x for x, sent, _ in changed_since_sent(term) if sent.lesson in lessons and sent.total
    }
    for member in roster.members:
        students = _students(term, member)
        totals = [
            lesson_total(term, x, lessons) if lessons else term_total(term, x) for x in students
        ]
        why = f"matches {rows[students[0]]} rows" if rows[students[0]] > 1 else ""
        if all(x.is_final for x in totals) and len({x.points for x in totals}) > 1:
            why = "its members' grades differ, and the team has one row. Enter them by hand"
        if (
            students[0] in changed
            and totals[0].results
            and not (totals[0].has_work or missing_as_zero)
        ):
            why = "was sent a grade, and has no work now. To write 0, give --missing-as-zero"
        results = [result for total in totals for result in total.results]
        found.append((replace(totals[0], results=results), why))
    return found


def _sent(term: Term, outcome: Outcome, named: Sequence[str]) -> Iterator[Sent]:
    """A term's total also fixes the lessons that it is made of."""
    latest = {(x.key, x.lesson): x for x in term.facts.sent}
    for member in [*(member for member, _ in outcome.written), *outcome.excused]:
        for student in _students(term, member):
            counted = [] if named else [x.lesson for x in term_total(term, student).results]
            for lesson in named or [*counted, TERM]:
                key = term.people.key_of(student)
                version = term.work(student, lesson).counting.version
                fact = Sent(key, lesson, total_of(term, student, lesson).points, version)
                if fact != latest.get((key, lesson)):
                    yield fact


def _write(
    workspace: Workspace, term: Term, roster: Roster, outcome: Outcome, target: Path
) -> tuple[dict[str, Path], list[str]]:
    """The files by their names in the steps, and those whose feedback has no place in the zip."""
    pages, unplaced = [], []
    for member, total in Progress(outcome.written, "Collecting the feedback", unit="student"):
        for result in total.results:
            if page := _page(workspace, term, member, result):
                pages.append(page)
                if roster.STEPS[1:] and not roster.feedback(page):
                    unplaced.append(result.student)
    files = {"grades": target}
    write_atomically(target, roster.sheet.to_bytes())
    for kind, name, contents in (
        ("archive", "status.zip", roster.archive(pages)),
        ("feedback", f"{target.stem}-feedback.zip", roster.feedback_files(pages)),
    ):
        (path := target.with_name(name)).unlink(missing_ok=True)
        if contents:
            write_atomically(path, zipped(contents))
            files[kind] = path
    return files, list(dict.fromkeys(unplaced))


def _page(workspace: Workspace, term: Term, member: Member, result: LessonResult) -> Page | None:
    if not (upload := term.work(result.student, result.lesson).counting.upload):
        return None
    own = page_path(workspace, result.student, result.lesson).read_bytes()
    shared = shared_page(result, term.rules.show_mark_schemes).encode() if result.group else own
    return Page(member, term.people.everyone[result.student].aliases, upload, own, shared)


def _tell(term: Term, column: Column, outcome: Outcome, lessons: Sequence[str]) -> None:
    print(printable(f"Grades written to the column '{column.title}': {len(outcome.written)}."))
    worth = {x: sum(term.plans[x].points.values()) for x in lessons}
    project = max((worth.pop(x) for x in lessons if x in term.projects), default=0)
    full = sum(worth.values()) + project if lessons else 100
    if outcome.maximum not in (None, full):
        print(f"They are scaled from {full:g} points to {outcome.maximum:g}.")
    elif not outcome.maximum:
        print(f"The assignment must allow {full:g} points. If it does not, give its --maximum.")


def _remarks(term: Term, outcome: Outcome) -> Iterator[str]:
    for member, total in outcome.written:
        for result in total.results:
            upload = term.work(result.student, result.lesson).counting.upload
            if not upload and total.has_work:
                yield f"{_who(member)}: no {result.lesson} was handed in, which counts as 0"
            elif upload and upload.is_late and not term.rules.late.per_day:
                yield f"{_who(member)}: {result.lesson} was late, and course.toml has no late rule"


def _reasons(workspace: Workspace, total: Total) -> str:
    own = (x for x in total.results if x.reasons)
    return ". ".join(
        dict.fromkeys(f"{x.lesson} ({x.status}): {summary.reasons_of(workspace, x)}" for x in own)
    )


def _who(member: Member) -> str:
    return f"{member.id} ({member.name})"
