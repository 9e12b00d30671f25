"""Opens an output folder of format 1 or 2, which kept everything in nbgrader's gradebook."""

import sqlite3
import zipfile
from collections.abc import Mapping
from contextlib import closing

from filelock import FileLock

from bandit_utils.guards.files import write_atomically
from grading.course import Lesson
from grading.errors import Refusal
from grading.progress import Progress
from grading.records.store import Store, transaction
from grading.workspace import Workspace

FORMAT = "3"
_SAVED = ("*.csv", "secret-seed", "course-path", "format-version", "*.py", "submitted/**/*.ipynb")


def upgrade(workspace: Workspace, lessons: Mapping[str, Lesson]) -> None:
    """Until the new format is noted, the old tables stay, and a stopped migration starts again."""
    marker = workspace.out / "format-version"
    workspace.cache.mkdir(parents=True, exist_ok=True)
    with FileLock(workspace.cache / "migration"):
        version = marker.read_text("utf-8").strip() if marker.exists() else "1"
        if version not in ("1", "2", FORMAT):
            raise Refusal(f"{workspace.out} was written by a later release. Update this checkout.")
        if version == FORMAT:
            if not workspace.facts.exists():
                raise Refusal(f"{workspace.facts} is missing. Restore it from your backup.")
            return
        tables = _tables(workspace) if workspace.gradebook.exists() else {}
        store = Store(workspace.facts)
        if "bandit_record" in tables:
            from grading.migration.conversion import converted  # Few commands ever need it.

            _back_up(workspace, f"backup-version-{version}.zip")
            store.rewrite(converted(tables, workspace, lessons))
        store.read()  # This makes the file, for a new term.
        write_atomically(marker, f"{FORMAT}\n")
        for table in (name for name in tables if name.startswith("bandit_")):
            with transaction(workspace.gradebook) as database:
                database.execute(f'DROP TABLE "{table}"')


def _tables(workspace: Workspace) -> dict[str, list[sqlite3.Row]]:
    with transaction(workspace.gradebook) as database:
        names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            x: database.execute(f'SELECT * FROM "{x}" ORDER BY rowid').fetchall() for [x] in names
        }


def _back_up(workspace: Workspace, name: str) -> None:
    partial = workspace.cache / name
    partial.touch(0o600)  # It holds the seed.
    with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        with closing(sqlite3.connect(workspace.gradebook)) as database:
            archive.writestr("gradebook.db", database.serialize())
        paths = [path for pattern in _SAVED for path in workspace.out.glob(pattern)]
        for path in Progress(paths, "Backing up the folder", unit="file"):
            archive.write(path, path.relative_to(workspace.out))
    partial.replace(workspace.out / name)
