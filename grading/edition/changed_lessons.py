"""Copies and checks the lessons that have changed since the last release, and no others."""

import json
from collections.abc import Collection, Sequence
from functools import partial

from nbformat import NotebookNode, from_dict

from bandit_utils.guards.files import write_atomically
from bandit_utils.guards.stamps import files_stamp
from bandit_utils.notebook.catalog import StudentCopy
from grading.course import Lesson
from grading.course.rules import read_rules
from grading.edition.cache import Cache
from grading.edition.student_copy import is_prose, student_copy, without_answers
from grading.progress import Progress


def student_copies(
    lessons: Collection[Lesson], repository: Sequence[str], cache: Cache
) -> list[StudentCopy]:
    copies = []
    for lesson in Progress(lessons, "Removing the answers", unit="lesson"):
        files = files_stamp(lesson.path, lesson.course / "course.toml")
        due = read_rules(lesson.course).due.get(lesson.name)  # It depends on the time zone too.
        place = cache.place(f"copies/{lesson.name}", files, due, repository)
        if not place.exists():
            clear = partial(_without_answers, cache, lesson.name)
            write_atomically(place, student_copy(lesson.path, repository, clear))
        copies.append(StudentCopy.parse(place.read_bytes().decode()))
    return copies


def _without_answers(cache: Cache, name: str, notebook: NotebookNode) -> NotebookNode:
    """Remembered, because importing nbgrader takes as long as the rest of a small release."""
    place = cache.place(f"cleared/{name}", notebook.cells, notebook.metadata.get("kernelspec"))
    if not place.exists():
        write_atomically(place, json.dumps(without_answers(notebook)))
    return from_dict(json.loads(place.read_bytes()))


def refuse_new_faults(lessons: Collection[Lesson], cache: Cache) -> None:
    """A lesson that has passed is checked again when anything but its prose has changed."""
    places = {x: cache.place(f"passed/{x.name}", *_all_but_prose(x)) for x in lessons}
    if changed := [lesson for lesson in lessons if not places[lesson].exists()]:
        from grading.edition.soundness import refuse_faults  # Seconds of imports.

        refuse_faults(changed)
        for lesson in changed:
            write_atomically(places[lesson], "")


def _all_but_prose(lesson: Lesson) -> tuple[object, ...]:
    # Jupyter writes a hidden folder of checkpoints whenever the notebook is saved.
    beside = {*lesson.folder.glob("[!.]*")} - {lesson.path, lesson.folder / "__pycache__"}
    cells = [
        (node.cell_type, node.metadata, node.cell_type != "markdown" and node.source)
        for node in lesson.notebook.cells
        if not is_prose(node)
    ]
    written = [cell.source for cell in lesson.written_cells if cell.kind == "code"]
    return files_stamp(lesson.records, *beside), cells, written
