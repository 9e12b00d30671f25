"""`bandit-grade forget`: deletes everything about one person from the output folder."""

import argparse
import shutil
from contextlib import suppress
from pathlib import Path

from grading.errors import Refusal
from grading.grades.forgetting import ids_of, rows_about, without
from grading.outputs import write_outputs
from grading.records.adjustments import hand_over_rows
from grading.records.facts import Facts
from grading.reports.summary import print_list
from grading.term import term_in
from grading.workspace import Workspace

# These mix everybody's data, and no fact is lost with them.
_MIXED = (
    "upload",
    "packs",
    "ignored.csv",
    "grader-errors.log",
    ".intake",
    "backup-version-*.zip",
    "oral",
    "oral-*.html",
    "similar.csv",
    "similar.html",
)


def forget(args: argparse.Namespace) -> None:
    with term_in(workspace := Workspace(args.out)) as folder:
        term, out = write_outputs(folder), workspace.out
        student = term.people.find(args.student)
        left = Facts(without(term, student))
        paths = [
            out / x / id
            for x in ("feedback", "submitted", "autograded")
            for id in ids_of(term, student)
        ]
        paths = [x for x in [*paths, *(y for name in _MIXED for y in out.glob(name))] if x.exists()]
        gone = (x for x in term.facts.uploads.values() if x.id not in left.uploads)
        lines = [f"upload {upload.id}, {upload.origin}" for upload in gone]
        lines.append(f"marks and comments: {len(term.facts.marks) - len(left.marks)}")
        lines.append("their rows in adjustments.csv, in the other CSV files and in the gradebook")
        title = f"To be deleted permanently, for {student} ({term.people.everyone[student].name})"
        print_list(title, [*lines, *(str(path.relative_to(out)) for path in paths)])
        if not args.yes and not _agrees():
            raise Refusal("Nothing was deleted. Answer yes, or give --yes.")
        # The facts go last, so that the same command can finish the job after a kill.
        term = write_outputs(folder)
        hand_over_rows(workspace.adjustments, rows_about(term, student))
        for path in [*paths, workspace.gradebook, workspace.cache / "last-run.json"]:
            _delete(path)
        with folder.store.alone():
            folder.store.rewrite(facts := without(folder.read(), student))
            kept = {workspace.upload(upload.content) for upload in Facts(facts).uploads.values()}
            for path in set(out.glob("uploads/*")) - kept:
                _delete(path)
        write_outputs(folder)
    print("They are deleted. A download or an export that still has them would bring them back.")


def _agrees() -> bool:
    with suppress(EOFError, OSError):
        return input("Delete all this? [yes/no] ").strip().casefold() in ("y", "yes")
    return False


def _delete(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
