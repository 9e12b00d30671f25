"""Brings all that is generated from solutions/ up to date."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from bandit_utils.guards.files import write_atomically
from bandit_utils.notebook.catalog import (
    StudentCopy,
    is_untouched,
    lesson_called,
    lesson_notebooks,
)
from bandit_utils.notebook.glossary import GLOSSARY
from grading import reference
from grading.authoring.points import misstated_points
from grading.authoring.sharpness import sharpness_of
from grading.authoring.tables import PAGES, with_tables
from grading.course import DATA, Lesson, checkout_lessons
from grading.edition.demonstrations import outputs_folder, outputs_of, run_demonstrations
from grading.edition.glossary import glossary_of
from grading.edition.soundness import refuse_faults
from grading.edition.student_copy import student_copy


def build(course: Path, names: Sequence[str] = ()) -> Iterator[str]:
    """Build the named lessons, or all of them. Yields a line for each thing that it does."""
    yield from _rename_copied_notebooks(course)
    known = checkout_lessons(course)
    wanted = sorted({lesson_called(name, known) for name in names} or known)
    for number, name in enumerate(wanted, 1):
        yield f"Building {name} ({number} of {len(wanted)})."
        yield from _build_lesson(known[name])
    every = list(known.values())
    yield from _remove_deleted(course, every)
    write_atomically(course / "bandit_utils" / "launcher" / GLOSSARY, glossary_of(every))
    for page in filter(Path.is_file, (course / name for name in PAGES)):
        write_atomically(page, with_tables(page.read_text("utf-8"), every))
    # What the author should look at comes last, where it is not lost among the other lines.
    for name in wanted:
        yield from misstated_points(known[name])
    yield from _loose_ends(course, known)


def _loose_ends(course: Path, known: Mapping[str, Lesson]) -> Iterator[str]:
    for name, lesson in known.items():
        for gone in (other for other in lesson.about["requires"] if other not in known):
            yield f"{name} requires {gone}, which is not in solutions/. Check its text too."
    for path in sorted((course / "solutions").glob("[!.]*.ipynb")):
        yield f"{path.name} is not a lesson until you move it into solutions/{path.stem}/."


def _build_lesson(lesson: Lesson) -> Iterator[str]:
    text = student_copy(lesson.path)  # First, since it refuses a lesson with a misspelt delimiter.
    is_changed = not reference.is_recorded(lesson)
    if is_changed:
        yield f"Recording the checks of {lesson.name}."
        refuse_faults([lesson], before_recording=True)
        reference.record_oracles(lesson)
        refuse_faults([lesson])
        yield from sharpness_of(lesson)
        yield f"Running the demonstrations of {lesson.name}."
    if not all((lesson.course / DATA / name).exists() for name in lesson.about["data"]):
        reference.record_results(lesson)
    outputs = run_demonstrations(lesson) if is_changed else outputs_of(lesson)
    reference.record_outputs(lesson, outputs)
    reference.note_recorded(lesson)
    copy = lesson.course / "notebooks" / lesson.name / lesson.path.name
    if not copy.exists() or copy.read_bytes() != text.encode():
        write_atomically(copy, text.encode())
        yield f"Wrote {copy.relative_to(lesson.course)}."


def _rename_copied_notebooks(course: Path) -> Iterator[str]:
    """In a copy of a lesson's folder, the notebook still has the name of the original."""
    for folder in sorted((course / "solutions").glob("[!.]*/")):
        notebooks = list(folder.glob("*.ipynb"))
        if len(notebooks) != 1 or notebooks[0].stem == folder.name:
            continue
        old, new = notebooks[0], folder / f"{folder.name}.ipynb"
        if folder.name[0].isdigit() or old.stem[0].isdigit():
            old.rename(new)
            yield f"Renamed {old.relative_to(course)} to {new.name}."
        else:
            yield f"{folder.relative_to(course)} is not a lesson, since it has no {new.name}."


def _remove_deleted(course: Path, kept: Sequence[Lesson]) -> Iterator[str]:
    """Remove what was generated from lessons that are gone. A copy with work in it stays."""
    names = {lesson.name for lesson in kept}
    in_use = {name for lesson in kept for name in lesson.about["data"]}
    for name, copy in lesson_notebooks(course / "notebooks").items():
        if name not in names and is_untouched(copy):
            unused = set(StudentCopy.parse(copy.read_text("utf-8")).data) - in_use
            for path in (course / DATA).rglob("*.*"):
                if path.relative_to(course / DATA).as_posix() in unused:
                    path.unlink()
            copy.unlink()
            with suppress(OSError):
                copy.parent.rmdir()
            yield f"Removed {copy.relative_to(course)}, since its lesson is gone."
    for parent in (kept[0].own_records.parent, outputs_folder(kept[0]).parent):
        for folder in parent.glob("*/"):
            if folder.name not in names:
                shutil.rmtree(folder)
