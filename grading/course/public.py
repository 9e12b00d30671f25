"""Keeps what is only for the staff out of the folders that go to students."""

import os
from pathlib import Path

from grading.errors import Refusal

MANIFEST = ".edition.json"  # Each student edition has this file.
_SHIPPED = ("bandit_utils", "grading", "notebooks")
_MARKS_OF_AN_OUTPUT_FOLDER = ("secret-seed", "gradebook.db", "facts.db", "nbgrader_config.py")


def refuse_public(path: Path, course: Path) -> None:
    """Call this before writing answers, exams, notes or grades to `path`."""
    shipped = {(course / name).resolve() for name in _SHIPPED}
    # A link may lead into a public folder, and a public folder may itself be a link.
    for form in (path.resolve(), Path(os.path.abspath(path))):
        for folder in (form, *form.parents):
            if folder in shipped or (folder / MANIFEST).exists() or _is_feedback(folder):
                raise Refusal(f"Students get the files in {folder}. Choose a place outside it.")


def _is_feedback(folder: Path) -> bool:
    """The default output folder, `graded`, counts even before the first run has made it."""
    out = folder.parent
    is_out = out.name == "graded" or any((out / x).exists() for x in _MARKS_OF_AN_OUTPUT_FOLDER)
    return is_out and folder.name.lower() == "feedback"
