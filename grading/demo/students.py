"""Made-up students, whose answers are taken from the checkout: this package holds none."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

from grading.course import Lesson
from grading.edition.student_copy import student_copy
from grading.oracles.corpus import samples

_DELIMITER = re.compile(r"^ *### (BEGIN|END) SOLUTION\n?", re.MULTILINE)
_ESSAY = (
    "This answer is made up, for you to mark. It has *Markdown*, and maths such as "
    r"$\hat Q_t(a)$ and $\sum_a N_T(a)\,\Delta_a$."
)


class Copy:
    """A student's copy of a lesson, which can be filled in."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._blank = student_copy(lesson.path)
        self.solved = {
            marks.grade_id: _ESSAY if marks.get("grade") else _DELIMITER.sub("", cell.source)
            for cell in lesson.notebook.cells
            if (marks := cell.metadata.get("nbgrader", {})).get("solution")
        }

    def filled(self, answers: Mapping[str, str]) -> bytes:
        """The notebook with these answers, by their cells' grade ids."""
        notebook = json.loads(self._blank)
        for cell in notebook["cells"]:
            grade_id = cell["metadata"].get("nbgrader", {}).get("grade_id")
            cell["source"] = answers.get(grade_id, cell["source"])
        return json.dumps(notebook, indent=1).encode()

    def wrong(self, exercise: str) -> list[str]:
        return [sample.source for sample in samples(self.lesson, exercise) if not sample.right]

    def mistaken(self, which: int, every: int) -> dict[str, str]:
        """The solution, with a wrong answer in place of every so many right ones."""
        wrong = {
            exercise.id: sources[which % len(sources)]
            for exercise in self.lesson.exercises[::every]
            if (sources := self.wrong(exercise.id))
        }
        return self.solved | wrong


def made_up_class(
    lesson: Lesson, capstone: tuple[Lesson, str] | None
) -> dict[str, dict[str, bytes]]:
    """The files that each student uploads. `capstone` is a lesson and its ranked exercise."""
    copy, name = Copy(lesson), lesson.path.name
    first = lesson.exercises[0].id
    uploads = {
        "Okafor, Ada": {name: copy.filled(copy.solved)},
        "Núñez, José": {f"{lesson.name} (1).ipynb": copy.filled(copy.mistaken(0, every=1))},
        "Li, Wei": {"hand-in.zip": zipped({name: copy.filled(copy.mistaken(0, every=2))})},
        "Haddad, Samir": {name: b"\xef\xbb\xbf" + copy.filled(copy.mistaken(1, every=1))},
        "Berg, Tove": {name: copy.filled({first: copy.solved[first]}), "runs.npy": b"some data"},
        "Rossi, Marco": {name: copy.filled({})},
        "Novak, Petra": {name: copy.filled(copy.solved)[:-200]},
        "Dubois, Luc": {f"{lesson.name}.pdf": b"%PDF-1.7"},
        "Tanaka, Yui": {},
    }
    if capstone:
        contest, exercise = Copy(capstone[0]), capstone[1]
        entries = [contest.solved[exercise], *contest.wrong(exercise)[:3]]
        for files, entry in zip(uploads.values(), entries, strict=False):
            files[contest.lesson.path.name] = contest.filled({exercise: entry})
    return uploads


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def write_as_canvas(
    uploads: Mapping[str, Mapping[str, bytes]], lesson: str, download: Path, gradebook: Path
) -> None:
    """Write the zip of submissions and the gradebook as Canvas would export them."""
    files: dict[str, bytes] = {}
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{lesson} (1)"],
        ["    Points Possible", "", "", "", "", "100.00"],
    ]
    for id, (student, own) in enumerate(uploads.items(), 101):
        login = student.replace(", ", "").lower()
        rows.append([student, str(id), "", login, "Bandits", ""])
        for name, data in own.items():
            files[f"{login}_{id}_{9000 + len(files)}_{name}"] = data
    download.write_bytes(zipped(files))
    with gradebook.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
