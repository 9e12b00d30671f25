"""One submission for each student and lesson, and a reason for every file that is left out."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from bandit_utils.notebook import side_files
from bandit_utils.notebook.cells import cells_of
from bandit_utils.notebook.recognition import Recogniser, lessons_stated
from grading.course import Lesson
from grading.intake.contents import Contents
from grading.intake.drives import refuse_nameless, teams_owners
from grading.intake.files import File, walk
from grading.intake.gradescope import METADATA, is_the_exports, submitters
from grading.intake.hand_in import is_document, with_side_files
from grading.intake.limits import Refused
from grading.intake.notebooks import Notebook, read_notebook
from grading.intake.owners import owners
from grading.lms import blackboard, ilias
from grading.lms.owner import Owner
from grading.progress import Progress
from grading.records.names import lesson_named_by

# Browsers and mail programs add an extension to a notebook, or take it away.
_MAY_BE_NOTEBOOK = re.compile(r".*\.ipynb.*|.*\.json|.*\.txt|[^.]*", re.IGNORECASE)
_MEANT_AS_WORK = re.compile(r".*\.(ipynb|zip)", re.IGNORECASE)
_COPY_NUMBER = re.compile(r"(?:\(|-|-Copy)(\d{1,3})\)?\.\w+$")
_CANVAS_NUMBER = re.compile(r"-\d{1,3}(?=\.\w+$)")


@dataclass(frozen=True)
class Submission:
    """What one student handed in for one lesson. It can be graded unless it has a `problem`.

    Attributes:
        questions: what a person should look at.
        rivals: the student's other files for that lesson.
        is_later: whether this, a rival, seems to be a later version than the one that was chosen.
        timestamp: the text of nbgrader's timestamp.txt.
    """

    owner: Owner
    lesson: str | None
    origin: str
    problem: str = ""
    notes: tuple[str, ...] = ()
    text: Path | None = None
    contents: Contents | None = None
    is_late: bool | None = None
    timestamp: str = ""
    questions: tuple[str, ...] = ()
    rivals: tuple["Submission", ...] = ()
    is_later: bool = False
    teammates: tuple[Owner, ...] = ()

    def in_order(self) -> list["Submission"]:
        return sorted([*self.rivals, self], key=lambda each: (each.owner.upload, each.is_later))

    def notebook(self) -> Notebook:
        if self.text is None:
            raise Refused(self.problem)
        return json.loads(self.text.read_bytes())


@dataclass(frozen=True)
class Ignored:
    path: str
    why: str


@dataclass(frozen=True)
class Intake:
    submissions: tuple[Submission, ...]
    ignored: tuple[Ignored, ...]


@dataclass(frozen=True)
class _File:
    """`text` is where a notebook is kept, and `side_file` any other file that one might use.

    `doubt` says that the notebook names a lesson which the course does not have.
    """

    file: File
    lesson: str | None = None
    problem: str = ""
    text: Path | None = None
    contents: Contents | None = None
    owner: Owner = Owner("")
    side_file: Path | None = None
    doubt: str = ""

    @property
    def answered(self) -> int:
        return self.contents.answered if self.contents else 0

    @property
    def file_name(self) -> str:
        last = self.file.parts[-1]
        own = self.owner.file_name
        return own if own and last.endswith(own) else last

    @property
    def place(self) -> tuple[str, ...]:
        """Where the student had the file. Canvas numbers the files of a resubmission."""
        is_numbered = self.owner.upload and self.file_name != self.file.parts[-1]
        name = _CANVAS_NUMBER.sub("", self.file_name) if is_numbered else self.file_name
        return *self.file.parts[:-1], name

    @property
    def is_side_file(self) -> bool:
        return not self.text and not _MEANT_AS_WORK.fullmatch(self.file_name)

    @property
    def version(self) -> tuple[int, int]:
        """Higher is later: the LMS's count of uploads, then the number that a copy was given."""
        copy = _COPY_NUMBER.search(self.file_name)
        return self.owner.upload, int(copy[1]) if copy else 0


def collect(
    source: Path,
    work: Path,
    lessons: Sequence[Lesson],
    wanted: Sequence[str] = (),
    students: Collection[str] = (),
) -> Intake:
    """Read a folder or a zip, which stays as it is. Each notebook's text is kept in `work`.

    `wanted` are the lessons that it is said to be for, and `students` the ids known so far.
    """
    known = {lesson.name: lesson for lesson in lessons}
    recogniser = Recogniser({lesson.name: lesson.cells for lesson in lessons})
    uploads, ignored, lists = [], [], {}
    try:
        for file, read in Progress(walk(source, work), "Reading the files", unit="file"):
            if file.clutter:
                ignored.append(Ignored(file.path, file.clutter))
            elif file.parts[-1] == METADATA and len(file.parts) <= 2:
                lists[file.parts] = read()
            else:
                uploads += _examine(file, read, known, wanted, recogniser, work)
        tree = {upload.file.parts: upload.lesson for upload in uploads}
        named = {
            (*parts[:-1], folder): owner
            for parts, data in lists.items()
            if is_the_exports(parts, tree)
            for folder, owner in submitters(data).items()
        }
    except Refused as refusal:
        raise Refused(f"Cannot read {source}: {refusal.summary}.") from None

    owner_of = {x: named_one for x in tree if (named_one := named.get(x[:1]) or named.get(x[:2]))}
    rest = {parts: lesson for parts, lesson in tree.items() if parts not in owner_of}
    receipts = (
        u.side_file.read_bytes()
        for u in uploads
        if u.side_file and blackboard.is_receipt(u.file.parts[-1])
    )
    students = {*students, *map(blackboard.username_in, receipts)}
    owner_of |= teams_owners(rest, known, wanted) or ilias.flag_late(owners(rest, known, students))
    refuse_nameless(source, {parts: owner_of.get(parts) for parts in rest}, students)
    by_student = defaultdict(list)
    for upload in uploads:
        if owner := owner_of.get(upload.file.parts):
            name = owner.name if owner.system == "Moodle" else ""
            who = owner.team or (owner.student, name, owner.email)
            by_student[who].append(replace(upload, owner=owner))
        else:
            ignored.append(Ignored(upload.file.path, "it is in no student's folder"))

    handed_in = set(wanted) or {str(upload.lesson) for upload in uploads if upload.text}
    only_lesson = handed_in.pop() if len(handed_in) == 1 else None
    submissions, used = [], set[str]()
    for own in Progress(by_student.values(), "Sorting the files", unit="student"):
        members = {upload.owner.student: upload.owner for upload in own}
        first, *teammates = (members[id] for id in sorted(members))
        for lesson, rivals in _by_lesson(own, only_lesson, ignored):
            build = partial(_submission, lesson, own, known, work, used)
            best = _choose(rivals, build, ignored)
            # A team's work always stands under the same member, whoever has uploaded it.
            owner = first if teammates else best.owner
            submissions.append(replace(best, owner=owner, teammates=(*teammates, *owner.teammates)))
    submissions.sort(key=lambda each: (each.owner.student, each.lesson or ""))
    unused = sorted((item for item in ignored if item.path not in used), key=lambda item: item.path)
    return Intake(tuple(submissions), tuple(unused))


def _examine(
    file: File,
    read: Callable[[], bytes],
    known: Mapping[str, Lesson],
    wanted: Sequence[str],
    recogniser: Recogniser,
    work: Path,
) -> list[_File]:
    """One for each lesson that the file holds."""
    named = lesson_named_by(file.parts, known)
    if file.problem:
        return [_File(file, named, file.problem)]
    data = b""
    try:
        if not _MAY_BE_NOTEBOOK.fullmatch(file.parts[-1]):
            with suppress(Refused):
                data = read()
            kind = file.parts[-1].rpartition(".")[2].upper()
            raise Refused(f"the file is of type {kind}, not a notebook")
        data = read()
        notebook = read_notebook(data)
    except Refused as refusal:
        kept = _keep(data, work) if len(data) <= side_files.MOST_BYTES else None
        remains = _MAY_BE_NOTEBOOK.fullmatch(file.parts[-1]) and recogniser.by_remains(data)
        return [_File(file, remains or named, refusal.summary, side_file=kept)]
    if not (held := recogniser.all_in(cells := cells_of(notebook))):
        return [_File(file, named, "the notebook is none of this course's lessons")]
    # It may be for a copy of that lesson, or the lesson was renamed. Only a person can tell.
    stated, doubt = lessons_stated(cells), ""
    if stated and stated.isdisjoint(known):
        doubt = f"the notebook is for {min(stated):.60}, which is not in solutions/"
        if set(held).isdisjoint(wanted):
            advice = f"If it is now called {held[0]}, run this download with --lesson {held[0]}"
            return [_File(file, named, f"{doubt}. {advice}")]
    text = _keep(json.dumps(notebook).encode(), work)
    contents = {x: Contents.of(notebook, cells, known[x]) for x in held}
    return [_File(file, x, "", text, contents[x], doubt=doubt) for x in held]


def _keep(data: bytes, work: Path) -> Path:
    path = work / hashlib.sha256(data).hexdigest()
    work.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def _with_side_files(
    chosen: _File, notebook: Notebook, uploads: Sequence[_File]
) -> tuple[Notebook, set[str]]:
    """The notebook with those of the student's other files that it uses, and their paths."""
    folder = chosen.place[:-1]
    beside = {
        "/".join(upload.place[len(folder) :]): upload
        for upload in sorted(uploads, key=lambda upload: upload.version)
        if upload.place[: len(folder)] == folder
    }
    paths = {name: upload.side_file for name, upload in beside.items() if upload.side_file}
    sizes = {name: path.stat().st_size for name, path in paths.items()}
    cells = cells_of(notebook) if paths else []  # Most students hand in no other file.
    files = side_files.used_files(cells, sizes, lambda name: paths[name].read_bytes())
    used = {beside[name].file.path for name in files}
    documents = {
        upload.file_name
        for upload in uploads
        if not upload.text and upload.lesson in (None, chosen.lesson)
        if is_document(upload.file_name) and upload.file.path not in used
        if not upload.owner.is_receipt
    }
    return with_side_files(notebook, files, documents), used


def _by_lesson(
    uploads: list[_File], only_lesson: str | None, ignored: list[Ignored]
) -> list[tuple[str | None, list[_File]]]:
    """One student's files by lesson. A stray side file is dropped if there is anything better."""
    has_better = any(upload.lesson or not upload.is_side_file for upload in uploads)
    groups = defaultdict(list)
    for upload in uploads:
        if upload.is_side_file and not upload.lesson and has_better:
            ignored.append(Ignored(upload.file.path, upload.problem))
        else:
            groups[upload.lesson or only_lesson].append(upload)
    return sorted(groups.items(), key=lambda group: group[0] or "")


def _preference(upload: _File) -> tuple[object, ...]:
    """Readable, begun, surely for this lesson, the later upload, more answers, the newer file."""
    return (
        upload.text is not None,
        not upload.is_side_file,
        upload.answered > 0,
        not upload.doubt,
        upload.owner.upload,
        upload.answered,
        upload.version,
        upload.file.modified,
        upload.file.parts,
    )


def _submission(
    lesson: str | None,
    uploads: Sequence[_File],
    known: Mapping[str, Lesson],
    work: Path,
    used: set[str],
    upload: _File,
) -> Submission:
    """One of a student's `uploads`, with the others that it uses. Those are added to `used`."""
    owner, name = upload.owner, upload.file_name
    notes = [*owner.notes, "late"] if owner.is_late else [*owner.notes]
    questions, text, contents = [], upload.text, upload.contents
    if text and contents and lesson:
        notebook, paths = _with_side_files(upload, alone := json.loads(text.read_bytes()), uploads)
        if notebook != alone:
            text = _keep(json.dumps(notebook).encode(), work)
            contents = Contents.of(notebook, cells_of(notebook), known[lesson])
        used |= paths
        if name != f"{lesson}.ipynb":
            notes.append(f"handed in as {name}")
        if upload.doubt:
            questions.append(f"{upload.doubt}. It was graded as {lesson}")
        if missing := contents.missing:
            questions.append(f"has no {', '.join(missing):.200}, so it may be an older revision")
    problem = upload.problem and f"{name}: {upload.problem}"
    timestamp = owner.time or _timestamp(upload, uploads)
    return Submission(
        owner,
        lesson,
        upload.file.path,
        problem,
        tuple(notes),
        text,
        contents,
        owner.is_late,
        timestamp,
        tuple(questions),
    )


def _timestamp(upload: _File, uploads: Sequence[_File]) -> str:
    """nbgrader's exchange writes one. In an LMS or in a zip of their own, a student could."""
    folder = upload.file.parts[:-1]
    if upload.owner.system != "folder" or any(part.lower().endswith(".zip") for part in folder):
        return ""
    place = (*folder, "timestamp.txt")
    found = (u.side_file for u in uploads if u.side_file and u.file.parts == place)
    return next((path.read_text(errors="replace")[:100].strip() for path in found), "")


def _choose(
    rivals: list[_File], build: Callable[[_File], Submission], ignored: list[Ignored]
) -> Submission:
    best, *others = sorted(rivals, key=_preference, reverse=True)
    chosen, kept, different, broken = build(best), [], 0, []
    for other in others:
        ignored.append(Ignored(other.file.path, other.problem or f"{best.file.path} was chosen"))
        if other.is_side_file:
            continue
        rival = build(other)
        kept.append(replace(rival, is_later=bool(other.problem) and other.version > best.version))
        if other.problem:
            broken.append(f"{other.file_name} was left out: {other.problem}")
        elif other.answered and rival.contents and chosen.contents:
            different += rival.contents.work != chosen.contents.work
    note = f"{different + 1} different notebooks, of which {best.file.path} was chosen"
    choice = [note] if different else []
    return replace(
        chosen,
        notes=(*chosen.notes, *choice, *broken[:3]),
        questions=(*chosen.questions, *choice, *(broken[:3] if not best.answered else ())),
        rivals=tuple(reversed(kept)),
    )
