"""Whether a grade is final. It is not while anything that could change it is open."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from grading.grades.lateness import Timing
from grading.grades.results import Reason
from grading.grades.work import Work
from grading.records.facts import Sent, Upload

if TYPE_CHECKING:
    from grading.grades.term import Term

_MARK, _RUN = ("mark",), ("run", "DOWNLOAD")


def open_reasons(term: "Term", student: str, lesson: str) -> list[Reason]:
    """Why the grade is not final. Every report and `lms` go by this list, and by nothing else."""
    work, timing = term.work(student, lesson), term.timing(student, lesson)
    if any(row.excused for row in timing.adjustments):
        return []
    accept = ("accept", "--student", student, *(("--lesson", lesson) if lesson else ()))
    keep = (*accept, "--keep")
    doubts = (
        Reason(f"{text}. Or let the grade stand without that", keep)
        for text, since in _doubts(term, work, timing)
        if since > work.kept
    )
    return [
        *_uploads(work, accept),
        *_answers(work),
        *doubts,
        *_identity(term, student, work),
        *_other_projects(term, student, work),
    ]


def _other_projects(term: "Term", student: str, work: Work) -> Iterator[Reason]:
    """A TA may give an extension before the student has chosen, and so for the wrong project."""
    if work.lesson not in term.projects or not work.is_handed_in:
        return
    rows = {x: term.adjustments.get((student, x), []) for x in term.projects}
    for other in (x for x in term.projects if not term.work(student, x).is_handed_in):
        for row in rows[other]:
            lacks_due = row.due and not any(x.due for x in rows[work.lesson])
            if lacks_due or (row.points and not any(x.points for x in rows[work.lesson])):
                text = f"row {row.row} of adjustments.csv is for {other}, which they did not choose"
                yield Reason(f"{text}. Write {work.lesson} there, or delete the row", _RUN)


def _uploads(work: Work, accept: tuple[str, ...]) -> Iterator[Reason]:
    counting = work.counting
    if work.choice.unreadable and counting.upload:
        text = "the latest upload is unreadable, so an earlier one counts"
        yield Reason(text, accept, "kept_previous")
    elif work.choice.unreadable:
        text = "no notebook could be read. Get the file again and run it, or count it as missing"
        yield Reason(text, (*accept, "--keep"), "unreadable")
    for held in work.held:
        if not held.is_aside and not (other := work.today(held.upload)).grades_as(counting):
            text = f"{other.in_words}, is held: {held.why}. Accept it, or add --keep to "
            text += f"stay with {counting.in_words}" if counting.upload else "turn it down"
            status = "needs_manual" if counting.upload else "held"
            yield Reason(text, accept, status, held_upload=held.upload.id)


def _answers(work: Work) -> Iterator[Reason]:
    upload, sheet, scores = work.counting.upload, work.counting.sheet, work.counting.scores
    if upload and work.plan:
        cells = {cell for part in upload.covers for cell in work.plan.parts.get(part, ())}
        if not sheet or cells - work.latest.scores.keys() and work.latest.upload == upload:
            yield Reason("it has not been graded with the current tests yet", _RUN)
    for answer in sheet.answers if sheet else ():
        for verdict in (v for test, v in answer.verdicts.items() if scores[test] is None):
            if verdict.outcome == "error":
                text = f"{answer.id}: the grader failed, see grader-errors.log"
                yield Reason(text, _RUN, "grader_error")
            else:
                why = verdict.doubt or "sleeps or deadlocks, so give it a mark"
                yield Reason(f"{answer.id}: {why}", _MARK)
    for written in sheet.written if sheet else ():
        if scores[written.id] is None:
            yield Reason(f"{written.id}: not marked yet", _MARK, is_routine=True)
    for id, marking in work.counting.markings.items():
        for cell in marking.stale_cells:
            yield Reason(f"{cell}: changed since it was marked, so look at it again", _MARK)
        if marking.rivals:
            yield Reason(f"{id}: a second mark waits for your choice", _MARK)


def _doubts(term: "Term", work: Work, timing: Timing) -> Iterator[tuple[str, int]]:
    """What a TA may also overrule with `accept --keep`, each with the fact that raised it."""
    upload, sheet = work.counting.upload, work.counting.sheet
    latest = max((x.runs[0].seq for u, x in work.arrivals if u.id not in x.along), default=0)
    for other, delivery in term.misplaced(work):
        if (seq := delivery.runs[0].seq) > latest and (delivery.lessons or not upload):
            what = other.lesson if other.content else "a file that cannot be read"
            yield f"they handed in {what} in its place. Get the right file and run it", seq
    if timing.has_unseen_submission:
        row = timing.listings[-1][1]
        since = min(e.seq for e, r in timing.listings if r.has_submitted and r.time == row.time)
        yield "the LMS has a submission that we have not seen. Download again and run it", since
    elif upload and timing.days_late(term.rules.late) is None:
        need = "handed_in" if timing.due else "a due date in course.toml, and handed_in"
        text = "the late rule needs dates that we lack. Read Moodle's worksheet, or give"
        yield f"{text} {need} in adjustments.csv", upload.seq
    if upload and upload.id != (work.accepted and work.accepted.version.upload):
        purposes = [x.lessons for u, x in work.arrivals if u.work == upload.work]
        if work.lesson in term.lessons and all(x and work.lesson not in x for x in purposes):
            yield "it came early, with another lesson, and may be a draft", upload.seq
        if work.team[1:] and (rival := next(_rivals(term, work), None)):
            text = f"uploads {rival.id} and {upload.id} differ, and are from different members"
            yield f"{text}. If they worked alone, say so with `group`", max(upload.seq, rival.seq)
    if upload and sheet:
        parts = (x for x in sheet.parts if x.id in upload.lacks)
        worth = (x for x in parts if any(sheet.points[cell] for cell in x.cells))
        given = {id: set(x.mark.scores.values()) for id, x in work.counting.markings.items()}
        if lacking := [x.id for x in worth if None in given[x.id]]:
            text = f"has no {', '.join(lacking):.200}, so it may be an older revision"
            yield f"{text}. Mark it, or make it optional", upload.seq


def _rivals(term: "Term", work: Work) -> Iterator[Upload]:
    """Other members' uploads that were exported as theirs, or that the later one would lower."""
    upload, score = work.counting.upload, work.counting.auto_score
    sent = {term.people.student[x.key]: x.version.upload for x in work.decisions if type(x) is Sent}
    own = (u for u, delivery in work.arrivals if u.content and u.id not in delivery.along)
    for other in {u.owner.key: u for u in own}.values():
        if upload and other.owner.key != upload.owner.key and other.work != upload.work:
            names = other.owner.name, upload.owner.name
            is_lowered = all(names) and len(set(names)) > 1 and work.today(other).auto_score > score
            if is_lowered or {other.id, upload.id} <= {*sent.values()}:
                yield other


def _identity(term: "Term", student: str, work: Work) -> Iterator[Reason]:
    people, lesson = term.people.everyone, work.lesson
    person = people[student]
    for later, earlier in term.doubts.get(student, ()):
        other = earlier if later == student else later
        if term.work(other, lesson).uploads or term.adjustments.get((other, lesson)):
            yield Reason(
                f"{later} ({people[later].name}) may be {earlier}", ("identify", later, earlier)
            )
    for alias in person.aliases if not person.label and work.uploads else ():
        if alias.rival in people:
            yield Reason(alias.doubt, ("identify", student, student))
    strangers = () if work.uploads else term.strangers(lesson)
    if other := next((x for x in strangers if not people[x].is_beside(person)), ""):
        text = (
            f"nothing was handed in, but the work under {other} matches nobody, and may be theirs"
        )
        yield Reason(text, ("identify", other, student))
    if student in term.strangers(lesson):
        named = (x for x, y in term.adjustments if y == lesson and not people[x].is_beside(person))
        if other := next((x for x in named if not term.work(x, lesson).uploads), ""):
            text = f"{other} has a row in adjustments.csv and no work, and this may be theirs"
            yield Reason(text, ("identify", student, other))
    for row in (row for row in term.unclear_rows if row.lesson == lesson):
        if {student, *(x for x in work.team if x not in term.students)} & {*term.named_by(row)}:
            text = (
                f"row {row.row} of adjustments.csv may mean them. Write a name there, or an address"
            )
            yield Reason(text, _RUN)
