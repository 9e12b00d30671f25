"""The feedback pages as one zip, named as each system's bulk upload wants them."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from grading.feedback.writing import page_path
from grading.lms.rosters import Member
from grading.term.grades import Term
from grading.term.people import People, plain_id
from grading.workspace import Workspace

Pages = Mapping[str, bytes]  # By file name.


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def feedback_files(
    workspace: Workspace,
    term: Term,
    people: People,
    system: str,
    recipients: Sequence[tuple[Member, str]],
    lessons: Sequence[str],
) -> tuple[dict[str, bytes], list[str]]:
    """The zip's files, and the students whose feedback has no place in it."""
    files: dict[str, bytes] = {}
    left_out = []
    for member, student in recipients:
        own = [lesson for lesson in lessons if (student, lesson) in term.uploads]
        paths = {lesson: page_path(workspace, student, lesson) for lesson in own}
        if system == "Canvas":
            placed = _for_canvas(term, people, student, paths)
        elif folder := _folder(people, system, member, student):
            placed = {f"{folder}/{path.name}": path.read_bytes() for path in paths.values()}
        else:
            placed = {}
        files |= placed
        left_out += [student] * (bool(own) and not placed)
    return files, left_out


def _folder(people: People, system: str, member: Member, student: str) -> str | None:
    """Moodle finds the id after the first underscore, and ILIAS after the last."""
    name = re.sub(r"[\W_]+", " ", member.name).strip() or "student"
    if system == "Moodle":
        return f"{name}_{member.id}_assignsubmission_file"
    ids = [owner.id for owner in people.owners_of(student) if owner.id.isdigit()]
    return f"multi_feedback/{name}_{plain_id(ids[0])}" if ids else None


def _for_canvas(
    term: Term, people: People, student: str, paths: Mapping[str, Path]
) -> dict[str, bytes]:
    """Canvas takes the first two numbers for the ids, and gives the file the upload's name."""
    by_upload: dict[str, dict[str, bytes]] = defaultdict(dict)
    for lesson, path in paths.items():
        upload = term.uploads[student, lesson]
        owner = people.owner(upload.owner)
        if upload.order and owner.id.isdigit():
            name = re.sub(r"[\W\d_]", "", owner.name).lower() or "student"
            by_upload[f"{name}_{owner.id}_{upload.order}_{upload.lms_file}"][path.name] = (
                path.read_bytes()
            )
    forms = {".zip": zipped, ".ipynb": _as_notebook}
    return {
        name: form(pages)
        for name, pages in by_upload.items()
        if (form := forms.get(PurePosixPath(name).suffix.lower()))
    }


def _as_notebook(pages: Pages) -> bytes:
    """Without its styles, which JupyterLab would drop or apply to all of its own window."""
    bodies = (
        page.decode().partition("<body>")[2].rpartition("</body>")[0] for page in pages.values()
    )
    outputs = [new_output("display_data", {"text/html": body}) for body in bodies]
    cells = [
        new_markdown_cell("Your feedback is below. There is nothing to run.", id="about"),
        new_code_cell(outputs=outputs, id="feedback"),
    ]
    return nbformat.writes(new_notebook(cells=cells)).encode()
