"""The start page's two commands: see which exercises pass, and pack the work for handing in."""

import io
import time
import zipfile
from collections.abc import Sequence
from html import escape
from pathlib import Path

from IPython.display import HTML, DisplayHandle, display

from bandit_utils.errors import BadArgument, CourseError, Unfinished
from bandit_utils.guards.files import write_atomically
from bandit_utils.launcher.saving import save_open_notebooks
from bandit_utils.launcher.work import Work, find_work
from bandit_utils.notebook.answers import Finding
from bandit_utils.notebook.catalog import installed_lessons, lesson_called
from bandit_utils.notebook.loading import SavedNotebook
from bandit_utils.notebook.side_files import files_beside

ARCHIVE = "hand-in.zip"
_UNSAVED = (
    "<p><b>Your open notebooks could not be saved from here.</b> This goes by what is on disk. "
    "If you have typed anything since, save each notebook and run this cell again.</p>"
)


def show_progress(*lessons: int | str) -> None:
    """Run the visible checks on your answers: in the given lessons, or else in all of them."""
    _review(lessons)


def hand_in(*lessons: int | str) -> None:
    """Check the given lessons, or else all that you have begun, and pack them into one zip."""
    begun = _review(lessons)
    if not begun:
        raise BadArgument("Nothing was packed: there is no saved work on these lessons yet.")
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for work in begun:
            _pack(work, archive)
    write_atomically(Path(ARCHIVE), data.getvalue())
    names = escape(", ".join(work.lesson.name for work in begun))
    link = f'<a href="{ARCHIVE}" download="{ARCHIVE}">Download {ARCHIVE}</a>'
    display(HTML(f"<p>Packed {names}. <b>{link}</b>, and upload it where your course asks.</p>"))


def _pack(work: Work, archive: zipfile.ZipFile) -> None:
    """A lesson with files of its own gets a folder, since two may each have a helpers.py."""
    files = files_beside(work.path, work.cells)
    archive.write(work.path, work.lesson.place if files else f"{work.lesson.name}.ipynb")
    for name in files:
        archive.write(work.path.parent / name, f"{work.lesson.name}/{name}")


def _review(wanted: Sequence[int | str]) -> list[Work]:
    """Show the table of progress, a row at a time. Return the notebooks that it is about."""
    lessons = installed_lessons()
    names = {lesson_called(word, [lesson.name for lesson in lessons]) for word in wanted}
    notes = "" if save_open_notebooks() else _UNSAVED
    found, unreadable = find_work(lessons, Path())
    for path in unreadable:
        notes += f"<p><b>{escape(str(path))} is damaged</b>, and cannot be checked or packed.</p>"

    begun, rows = [], [_row("th", "Lesson", "Passing", "Written", "Still to do")]
    view = DisplayHandle()
    view.display(HTML(notes))
    for lesson in lessons:
        if names and lesson.name not in names:
            continue
        if copies := found.get(lesson.name):
            view.update(_table(notes, [*rows, _row("td", lesson.name, "", "", "Checking…")]))
            rows.append(_lesson_row(copies, SavedNotebook.at(copies[0].path).findings()))
            begun.append(copies[0])
        else:
            rows.append(_row("td", lesson.name, "", "", "Not begun."))
    view.update(_table(notes, rows))
    return begun


def _lesson_row(copies: Sequence[Work], findings: Sequence[Finding]) -> str:
    work, lines, unfinished = copies[0], [], []
    for finding in findings:
        match next(filter(None, finding.outcomes), None):
            case Unfinished():
                unfinished.append(finding.exercise.name)
            case CourseError(summary=summary):
                lines.append(f"{finding.exercise.name}: {summary}")
            case Exception() as fault:
                raise fault
    if unfinished:
        lines.append(f"Not finished: {', '.join(unfinished)}.")
    if work.written < len(work.lesson.questions):
        lines.append("A written question has no answer.")
    lines = lines or ["Nothing."]
    if len(copies) > 1:
        others = ", ".join(str(copy.path) for copy in copies[1:])
        lines.append(f"This is {work.path}, the latest with the most answers. Left out: {others}.")
    if work.path != Path(work.lesson.place):
        lines.append(f"Later lessons look for {work.lesson.place}, but your work is {work.path}.")
    saved = time.strftime("%d %b, %H:%M %Z", time.localtime(work.path.stat().st_mtime))
    return _row(
        "td",
        f"{work.lesson.name}\nsaved {saved}",
        f"{sum(finding.passes for finding in findings)} of {len(findings)}",
        f"{work.written} of {len(work.lesson.questions)}",
        "\n".join(lines),
    )


def _row(tag: str, *texts: str) -> str:
    """All but the last column stay as narrow as their text."""
    wraps = ["pre"] * (len(texts) - 1) + ["pre-line"]
    cells = (
        f'<{tag} style="text-align: left; white-space: {wrap}">{escape(text)}</{tag}>'
        for wrap, text in zip(wraps, texts, strict=True)
    )
    return f"<tr>{''.join(cells)}</tr>"


def _table(notes: str, rows: Sequence[str]) -> HTML:
    return HTML(f'{notes}<table class="tex2jax_ignore">{"".join(rows)}</table>')
