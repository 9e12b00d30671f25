"""The start page's commands: see which exercises pass, hand in, restore, and start over."""

import re
import time
from collections.abc import Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote

from IPython.core.error import StdinNotImplementedError
from IPython.core.getipython import get_ipython
from IPython.display import HTML, DisplayHandle, display

from bandit_utils.errors import BadArgument
from bandit_utils.launcher.browser import reload_open_notebooks, save_open_notebooks
from bandit_utils.launcher.copying import start_afresh
from bandit_utils.launcher.packing import ARCHIVE, UNSAVED, pack
from bandit_utils.launcher.progress_cache import Status, checked, course_stamp, recalled
from bandit_utils.launcher.unpacking import Restoration
from bandit_utils.launcher.work import Work, find_work
from bandit_utils.notebook.catalog import StudentCopy, installed_lessons, lesson_called
from bandit_utils.notebook.child import importing_once
from bandit_utils.notebook.parts import deeper_parts, standing


class _Table:
    """The table of progress. It is shown while it grows."""

    def __init__(self, notes: Sequence[str]) -> None:
        self.notes = list(notes)
        self.header = ["Lesson", "Passing", "Written", "Still to do"]
        self.rows: dict[str, list[str]] = {}  # By lesson. The first cell is HTML, the others text.
        self._view = DisplayHandle()
        self._view.display(HTML(""))

    def show(self, *activity: str) -> None:
        """`activity` says what the student is waiting for. The next call removes it."""
        rows = [_row("th", *self.header), *(_row("td", *row) for row in self.rows.values())]
        notes = "".join(f"<p><b>{escape(note)}</b></p>" for note in [*self.notes, *activity])
        self._view.update(
            HTML(f'<div class="tex2jax_ignore"><table>{"".join(rows)}</table>{notes}</div>')
        )


def show_progress(*lessons: int | str) -> None:
    """Run the visible checks on your answers: in the given lessons, or else in all of them."""
    _review(_chosen(lessons), save_open_notebooks().is_done)


def hand_in(*lessons: int | str) -> None:
    """Check the given lessons, or else all that you have begun, and pack them into one zip."""
    chosen, browser = _chosen(lessons), save_open_notebooks()
    begun, table = _review(chosen, browser.is_done)
    if not begun:
        raise BadArgument("Nothing was packed: there is no saved work on these lessons yet.")
    names = [work.lesson.name for work in begun]
    table.show("Packing…")
    packed = pack(begun, Path(), chosen, [x.name for x in chosen] if lessons else [], browser)
    if any(packed.files.values()):
        table.header.append("Files")
        for name, row in table.rows.items():
            row.append("\n".join(packed.files.get(name, [])))
    table.notes += packed.warnings
    table.show()
    link = f'<a href="{ARCHIVE}" download="{ARCHIVE}">Download {ARCHIVE}</a>'
    display(
        HTML(
            f"<p>Packed {escape(', '.join(names))} on {_when(time.time())}. <b>{link}</b>, and "
            "upload it where your course asks. If you have worked since, run this cell again.</p>"
        )
    )


def restore(archive: str | Path | None = None) -> None:
    """Bring back the work in a zip, by default the hand-in.zip that was uploaded last."""
    uploads = (x for x in Path().glob("**/*.zip") if re.search("hand-in|my-work", x.name))
    path = Path(archive) if archive else max(uploads, key=lambda x: x.stat().st_mtime, default=None)
    if not path or not path.is_file():
        raise BadArgument(
            f"There is no {archive or ARCHIVE} here. Upload it, with the arrow above the file list."
        )
    is_saved = save_open_notebooks().is_done
    restoration = Restoration(installed_lessons(), Path())
    restoration.take(path)
    print(f"From {path}:", *restoration.lines, sep="\n")
    _reload(is_saved, restoration.written)


def start_over(lesson: int | str) -> None:
    """Replace a lesson with a fresh copy. Your work on it is kept in backups/."""
    [chosen] = _chosen([lesson])
    if not _agrees(chosen):
        print("Nothing was changed. Put the # back before start_over.")
        return
    is_saved = save_open_notebooks().is_done
    print(start_afresh(chosen, Path()))
    _reload(is_saved, [], discarded=[chosen.place])


def _agrees(lesson: StudentCopy) -> bool:
    """The call stays in its cell, where Run All meets it again after the student has worked on."""
    if get_ipython() is None:
        return True
    try:
        reply = input(f"To replace your work on {lesson.name}, type yes. Then press Enter: ")
    except StdinNotImplementedError:  # A program runs the notebook.
        return True
    return reply.strip().lower() in ("y", "yes")


def _reload(is_saved: bool, written: Sequence[str], discarded: Sequence[str] = ()) -> None:
    if not (is_saved and reload_open_notebooks(written, discarded)):
        print("If such a notebook is open, close it without saving, and open it again.")


def _when(moment: float) -> str:
    return time.strftime("%d %b, %H:%M %Z", time.localtime(moment))


def _chosen(words: Sequence[int | str]) -> list[StudentCopy]:
    """The lessons that the student has named, or else all."""
    lessons = installed_lessons()
    names = {lesson_called(word, [lesson.name for lesson in lessons]) for word in words}
    return [lesson for lesson in lessons if not names or lesson.name in names]


def _review(lessons: Sequence[StudentCopy], is_saved: bool) -> tuple[list[Work], _Table]:
    """Show the table of progress, a row at a time. Also return the notebooks that it is about."""
    found, unreadable = find_work(installed_lessons(), Path())
    notes = [f"{path} is damaged, and cannot be checked or packed." for path in unreadable]
    table = _Table(notes if is_saved else [UNSAVED, *notes])
    course, unchecked = course_stamp(), []
    for lesson in lessons:
        if not (copies := found.get(lesson.name)):
            if not lesson.is_project or len(lessons) == 1:
                table.rows[lesson.name] = [_link(lesson.name, lesson.place), "", "", "Not begun."]
        elif (statuses := recalled(copies[0], course)) is not None:
            table.rows[lesson.name] = _lesson_row(copies, statuses)
        else:
            table.rows[lesson.name] = [escape(lesson.name), "", "", "Not checked yet."]
            unchecked.append(lesson.name)
    with importing_once(len(unchecked)):
        for number, name in enumerate(unchecked, 1):
            table.show(f"Checking {name} ({number} of {len(unchecked)})…")
            table.rows[name] = _lesson_row(found[name], checked(found[name][0], course))
    table.show()
    return [found[lesson.name][0] for lesson in lessons if lesson.name in found], table


def _lesson_row(copies: Sequence[Work], exercises: Sequence[Status]) -> list[str]:
    work = copies[0]
    deeper = deeper_parts(work.lesson.cells)
    every = {*(each.id for each in exercises), *work.lesson.questions}
    lines, below = (_to_do(work, exercises, part) for part in (every - set(deeper), set(deeper)))
    if deeper and (lines or below):
        lines = ["Main path:", *lines] if lines else ["The main path is finished."]
        lines += [f"\nGoing deeper ({standing(deeper)}):", *below] if below else []
    if work.lesson.outline.asserts:
        lines.append("The cells with asserts are not tried here. Run them in the notebook.")
    lines = lines or ["Nothing."]
    if len(copies) > 1:
        others = ", ".join(f"{copy.path} ({copy.answers})" for copy in copies[1:])
        lines.append(f"This is {work.path}, with {work.answers} answered. Left out: {others}.")
    if work.path != Path(work.lesson.place):
        lines.append(f"Later lessons look for {work.lesson.place}, but your work is {work.path}.")
    saved = _when(work.path.stat().st_mtime)
    return [
        f"{_link(work.lesson.name, work.path.as_posix())}\nsaved {saved}",
        f"{sum(each.passes for each in exercises)} of {len(exercises)}" if exercises else "",
        f"{len(work.answered_questions)} of {len(work.lesson.questions)}",
        "\n".join(lines),
    ]


def _to_do(work: Work, exercises: Sequence[Status], part: set[str]) -> list[str]:
    """What is left of the exercises and questions whose ids are in `part`."""
    failing = [each for each in exercises if each.id in part and not each.passes]
    lines = [each.problem for each in failing if each.problem]
    if unfinished := [each.name for each in failing if not each.problem]:
        lines.append(f"Not finished: {', '.join(unfinished)}.")
    if part & set(work.lesson.questions) - work.answered_questions:
        lines.append("A written question has no answer.")
    return lines


def _link(text: str, path: str) -> str:
    return f'<a href="{quote(path)}">{escape(text)}</a>'


def _row(tag: str, first: str, *texts: str) -> str:
    """`first` is HTML. The first three columns stay as narrow as their text."""
    wraps = ["pre"] * 3 + ["pre-line"] * (len(texts) - 2)
    cells = (
        f'<{tag} style="text-align: left; white-space: {wrap}">{html}</{tag}>'
        for wrap, html in zip(wraps, [first, *map(escape, texts)], strict=True)
    )
    return f"<tr>{''.join(cells)}</tr>"
