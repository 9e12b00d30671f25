"""One submission for each student and lesson, and a reason for every file that is left out."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from bandit_utils.notebook import side_files
from bandit_utils.notebook.cells import cells_of
from bandit_utils.notebook.recognition import Recogniser
from grading.course import Lesson
from grading.intake.files import File, walk
from grading.intake.hand_in import is_document, with_side_files
from grading.intake.limits import Refused
from grading.intake.names import lesson_named_by
from grading.intake.notebooks import Notebook, read_notebook
from grading.intake.owners import Owner, owners

# Browsers and mail programs add an extension to a notebook, or take it away.
_MAY_BE_NOTEBOOK = re.compile(r".*\.ipynb.*|.*\.json|.*\.txt|[^.]*", re.IGNORECASE)
_MEANT_AS_WORK = re.compile(r".*\.(ipynb|zip)", re.IGNORECASE)
_COPY_NUMBER = re.compile(r"(?:\(|-|-Copy)(\d{1,3})\)?\.\w+$")
_CANVAS_NUMBER = re.compile(r"-\d{1,3}(?=\.\w+$)")


@dataclass(frozen=True)
class Submission:
    """What one student handed in for one lesson. It can be graded unless it has a `problem`."""

    student: str
    name: str
    lesson: str | None
    origin: str
    problem: str = ""
    notes: tuple[str, ...] = ()
    kept_previous: bool = False  # A later upload is unreadable, so this is an earlier one.
    needs_person: bool = False  # It was chosen from notebooks that differ.
    text: Path | None = None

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
class _Upload:
    """`text` is where a notebook is kept, and `content` any other file that one might use."""

    file: File
    lesson: str | None = None
    problem: str = ""
    text: Path | None = None
    answered: int = 0
    owner: Owner = Owner("")
    content: Path | None = None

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


def collect(source: Path, work: Path, lessons: Sequence[Lesson]) -> Intake:
    """Read a folder or a zip, which stays as it is. Each notebook's text is kept in `work`."""
    known = {lesson.name: lesson for lesson in lessons}
    recogniser = Recogniser({lesson.name: lesson.cells for lesson in lessons})
    uploads, ignored = [], []
    try:
        for file, read in walk(source, work):
            if file.clutter:
                ignored.append(Ignored(file.path, file.clutter))
            else:
                uploads.append(_examine(file, read, known, recogniser, work))
    except Refused as refusal:
        raise Refused(f"Cannot read {source}: {refusal.summary}.") from None

    owner_of = owners({u.file.parts: u.lesson for u in uploads}, known)
    by_student = defaultdict(list)
    for upload in uploads:
        if owner := owner_of.get(upload.file.parts):
            by_student[owner.student].append(replace(upload, owner=owner))
        else:
            ignored.append(Ignored(upload.file.path, "it is in no student's folder"))

    handed_in = {upload.lesson for upload in uploads if upload.text}
    only_lesson = handed_in.pop() if len(handed_in) == 1 else None
    submissions, used = [], set[str]()
    for student in sorted(by_student):
        for lesson, rivals in _by_lesson(by_student[student], only_lesson, ignored):
            best, submission = _choose(lesson, rivals, ignored)
            if best.text:
                notebook, paths = _with_side_files(best, submission.notebook(), by_student[student])
                submission = replace(submission, text=_keep(json.dumps(notebook).encode(), work))
                used |= paths
            submissions.append(submission)
    unused = sorted((item for item in ignored if item.path not in used), key=lambda item: item.path)
    return Intake(tuple(submissions), tuple(unused))


def _examine(
    file: File,
    read: Callable[[], bytes],
    known: Mapping[str, Lesson],
    recogniser: Recogniser,
    work: Path,
) -> _Upload:
    named = lesson_named_by(file.parts, known)
    if file.problem:
        return _Upload(file, named, file.problem)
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
        content = _keep(data, work) if len(data) <= side_files.MOST_BYTES else None
        remains = _MAY_BE_NOTEBOOK.fullmatch(file.parts[-1]) and recogniser.by_remains(data)
        return _Upload(file, remains or named, refusal.summary, content=content)
    lesson = recogniser.by_content(cells := cells_of(notebook))
    if lesson is None:
        return _Upload(file, named, "the notebook is none of this course's lessons")
    text = _keep(json.dumps(notebook).encode(), work)
    return _Upload(file, lesson, "", text, known[lesson].outline.answered_in(cells))


def _keep(data: bytes, work: Path) -> Path:
    path = work / hashlib.sha256(data).hexdigest()
    work.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def _with_side_files(
    chosen: _Upload, notebook: Notebook, uploads: Sequence[_Upload]
) -> tuple[Notebook, set[str]]:
    """The notebook with those of the student's other files that it uses, and their paths."""
    folder = chosen.place[:-1]
    beside = {
        "/".join(upload.place[len(folder) :]): upload
        for upload in sorted(uploads, key=lambda upload: upload.version)
        if upload.place[: len(folder)] == folder
    }
    contents = {name: upload.content for name, upload in beside.items() if upload.content}
    sizes = {name: path.stat().st_size for name, path in contents.items()}
    files = side_files.used_files(cells_of(notebook), sizes, lambda n: contents[n].read_bytes())
    used = {beside[name].file.path for name in files}
    documents = {
        upload.file_name
        for upload in uploads
        if not upload.text and upload.lesson in (None, chosen.lesson)
        if is_document(upload.file_name) and upload.file.path not in used
    }
    return with_side_files(notebook, files, documents), used


def _by_lesson(
    uploads: list[_Upload], only_lesson: str | None, ignored: list[Ignored]
) -> list[tuple[str | None, list[_Upload]]]:
    """One student's files by lesson. A stray side file is dropped if there is anything better."""
    has_better = any(upload.lesson or not upload.is_side_file for upload in uploads)
    groups = defaultdict(list)
    for upload in uploads:
        if upload.is_side_file and not upload.lesson and has_better:
            ignored.append(Ignored(upload.file.path, upload.problem))
        else:
            groups[upload.lesson or only_lesson].append(upload)
    return sorted(groups.items(), key=lambda group: group[0] or "")


def _preference(upload: _Upload) -> tuple[object, ...]:
    """Readable before not, begun before untouched, the later upload, more answers, the newer."""
    return (
        upload.text is not None,
        not upload.is_side_file,
        upload.answered > 0,
        upload.owner.upload,
        upload.answered,
        upload.version,
        upload.file.modified,
        upload.file.parts,
    )


def _work(upload: _Upload) -> list[tuple[str, object]]:
    """To run a notebook and save it again makes no other notebook of it."""
    cells = cells_of(json.loads(upload.text.read_bytes())) if upload.text else []
    return [(cell.source, cell.attachments) for cell in cells]


def _choose(
    lesson: str | None, rivals: list[_Upload], ignored: list[Ignored]
) -> tuple[_Upload, Submission]:
    best, *others = sorted(rivals, key=_preference, reverse=True)
    notes = list(best.owner.notes)
    if best.text and best.file_name != f"{lesson}.ipynb":
        notes.append(f"handed in as {best.file_name}")
    for other in others:
        why = other.problem or f"{best.file.path} was graded instead"
        ignored.append(Ignored(other.file.path, why))
    different = [other for other in others if other.answered and _work(other) != _work(best)]
    if different:
        notes.append(f"{len(different) + 1} different notebooks, of which {best.file.path} counts")
    broken = [other for other in others if other.problem and not other.is_side_file]
    notes += [f"{other.file_name} was left out: {other.problem}" for other in broken[:3]]
    later_is_broken = any(other.version > best.version for other in broken)
    return best, Submission(
        student=best.owner.student,
        name=best.owner.name,
        lesson=lesson,
        origin=best.file.path,
        problem=best.problem and f"{best.file_name}: {best.problem}",
        notes=tuple(notes),
        kept_previous=bool(best.text) and later_is_broken,
        needs_person=bool(different) or bool(broken and not best.answered),
        text=best.text,
    )
