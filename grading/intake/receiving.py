"""Turns what intake has found into facts. It stores each notebook, and chooses nothing."""

import hashlib
import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from bandit_utils.guards.files import write_atomically
from bandit_utils.notebook.cells import cells_of
from grading.course import Lesson
from grading.intake.contents import Contents
from grading.intake.submissions import Intake, Submission
from grading.progress import Progress
from grading.records.dates import find_moment
from grading.records.facts import Download, Upload, now
from grading.records.store import Store
from grading.workspace import Workspace


def receive(
    store: Store,
    workspace: Workspace,
    lessons: Mapping[str, Lesson],
    intake: Intake,
    source: Path,
    wanted: Sequence[str],
) -> Download:
    """`wanted` are the lessons that the TA says the download is for."""
    uploads = [
        _upload(submission, each, workspace, lessons)
        for submission in Progress(intake.submissions, "Storing the uploads", unit="upload")
        for each in submission.in_order()
    ]
    files = [(s.origin, s.problem, s.text and s.text.name) for s in intake.submissions]
    digest = hashlib.sha256(json.dumps(files).encode()).hexdigest()
    saved = max(path.lstat().st_mtime for path in (source.resolve(), *source.rglob("*")))
    taken = min(now(), datetime.fromtimestamp(saved).astimezone())
    name = source.name.encode(errors="replace").decode()
    return add_download(store, Download(digest, name, taken, [*wanted], []), uploads)


def add_download(store: Store, download: Download, uploads: Sequence[Upload]) -> Download:
    """Number and store the uploads that are new. A download that is run again adds nothing."""

    def identity(x: Upload) -> object:
        return x.owner.key, x.lesson, x.work, x.problem, x.order, x.passed_over

    with store.alone():
        facts = store.read()
        known = {identity(x): x.id for x in facts.uploads.values()}
        last = max(facts.uploads, default=0)
        for upload in uploads:
            if identity(upload) not in known:
                known[identity(upload)] = last = last + 1
                store.add(replace(upload, id=last))
        download = replace(download, uploads=sorted({known[identity(x)] for x in uploads}))
        same = (x for x in facts.downloads if x.digest == download.digest)
        if not any(x.taken >= download.taken and {*x.lessons} >= {*download.lessons} for x in same):
            store.add(download)
    return download


def with_notebook(
    upload: Upload, notebook: Mapping[str, Any], lesson: Lesson, workspace: Workspace
) -> Upload:
    """Put the notebook into uploads/, and fill in what the upload says about it."""
    contents = Contents.of(notebook, cells_of(notebook), lesson)
    return _stored(upload, json.dumps(notebook).encode(), contents, lesson, workspace)


def _stored(
    upload: Upload, text: bytes, contents: Contents, lesson: Lesson, workspace: Workspace
) -> Upload:
    content = hashlib.sha256(text).hexdigest()
    if not workspace.upload(content).exists():
        write_atomically(workspace.upload(content), text)
    return replace(
        upload,
        content=content,
        work=contents.work,
        answered=contents.answered,
        covers=lesson.part_ids,
        lacks=contents.lacks,
    )


def new_tag() -> str:
    return secrets.token_hex(16)


def _upload(
    chosen: Submission, each: Submission, workspace: Workspace, lessons: Mapping[str, Lesson]
) -> Upload:
    upload = Upload(
        0,
        new_tag(),
        chosen.owner.alias,
        each.lesson or "",
        each.origin,
        problem=each.problem,
        notes=each.notes,
        questions=each.questions,
        order=each.owner.upload,
        lms_file=each.owner.file_name,
        time=find_moment(each.timestamp),
        is_late=each.is_late,
        team=each.owner.team,
        teammates=[owner.alias for owner in chosen.teammates],
        passed_over=each is not chosen and not (each.owner.upload or each.is_later),
    )
    if each.text and each.contents and each.lesson:
        text, lesson = each.text.read_bytes(), lessons[each.lesson]
        return _stored(upload, text, each.contents, lesson, workspace)
    return upload
