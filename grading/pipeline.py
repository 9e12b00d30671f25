"""From a download to grades: take in, grade what has changed, report.

Every step may be repeated, so a run that was killed is finished by starting it again.
"""

import shutil
from collections.abc import Collection, Sequence
from dataclasses import astuple, dataclass
from importlib import import_module
from pathlib import Path

from bandit_utils.notebook.catalog import lesson_notebooks
from grading.course import lessons_by_name, lessons_called, secrets_in
from grading.course.rules import read_rules
from grading.errors import Refusal
from grading.grades.term import Term
from grading.intake import Intake, collect
from grading.intake.receiving import receive
from grading.judging.uploads import judge_uploads
from grading.nbgrader_bridge.config_file import write_config
from grading.outputs import write_outputs
from grading.records.adjustments import COLUMNS, read_adjustments
from grading.reports.tables import write_csv
from grading.term import TermFolder
from grading.worker.self_test import require_confinement
from grading.workspace import Workspace


@dataclass(frozen=True)
class Run:
    """What one run did. `graded` leaves out the notebooks that had met their tests already."""

    workspace: Workspace
    intake: Intake
    uploads: Sequence[int]
    graded: int
    term: Term


def grade_class(
    source: Path,
    out: Path,
    course: Path,
    jobs: int = 1,
    confined: bool = True,
    wanted: Sequence[str] = (),
    regrade: bool = False,
) -> Run:
    """Add the folder or zip `source`, a download for the `wanted` lessons, to the term in `out`."""
    workspace, known = Workspace(out), lesson_notebooks(course.resolve() / "solutions")
    _check_paths(source.resolve(), workspace.out, course.resolve(), known)
    wanted = lessons_called(wanted, lessons_by_name(course))
    # A slip in one of these is better told before the grading than after it.
    read_rules(course)
    read_adjustments(workspace.adjustments, known)
    if confined:
        # Making the hidden tests needs these, and the next step waits for the workers anyway.
        for name in ("grading.oracles", "bandit_utils.plots"):
            import_module(name)
        require_confinement(source, out, *secrets_in(course))
    with workspace.locked():
        if confined:
            require_confinement(out)  # It may not have been there before.
        write_config(workspace, course)
        folder = TermFolder(workspace, course)
        intake, uploads = _take_in(source, folder, wanted)
        graded = judge_uploads(folder, jobs, confined, regrade)
        if not workspace.adjustments.exists():
            write_csv(workspace.adjustments, [COLUMNS])
        return Run(workspace, intake, uploads, graded, write_outputs(folder))


def _check_paths(source: Path, out: Path, course: Path, known: Collection[str]) -> None:
    if not known:
        raise Refusal(
            f"There are no lessons in {course / 'solutions'}. "
            "Run this in the course's checkout, or name that with --course."
        )
    if not source.exists():
        raise Refusal(f"There is no folder or zip {source}.")
    written = (out / name for name in (".intake", "uploads", "submitted", "autograded", "feedback"))
    if out in (course, source) or any(map(source.is_relative_to, written)):
        raise Refusal(f"Grading into {out} would change your originals. Choose another --out.")


def _take_in(
    source: Path, folder: TermFolder, wanted: Sequence[str]
) -> tuple[Intake, Sequence[int]]:
    workspace, work = folder.workspace, folder.workspace.out / ".intake"
    students = folder.read().people.everyone
    intake = collect(source, work, list(folder.lessons.values()), wanted, students)
    write_csv(workspace.out / "ignored.csv", [("file", "why"), *map(astuple, intake.ignored)])
    if not intake.submissions:
        raise Refusal(
            f"Found no submissions in {source}. Each student needs a folder with a notebook in "
            f"it. What was passed over is listed in {workspace.out / 'ignored.csv'}."
        )
    download = receive(folder.store, workspace, folder.lessons, intake, source, wanted)
    shutil.rmtree(work, ignore_errors=True)
    return intake, download.uploads
