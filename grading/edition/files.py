"""A folder's files as a dictionary of their contents, by relative path."""

from collections.abc import Mapping
from pathlib import Path

from bandit_utils.guards.files import write_atomically


def files_under(folder: Path, part: str = ".") -> dict[str, bytes]:
    """All but hidden files and Python's caches. `part` names one file or folder within `folder`."""
    files = {}
    for path in filter(Path.is_file, [folder / part, *sorted((folder / part).rglob("*"))]):
        name = path.relative_to(folder)
        if not any(x.startswith(".") or x == "__pycache__" for x in name.parts):
            files[name.as_posix()] = path.read_bytes()
    return files


def replace_files(folder: Path, files: Mapping[str, bytes]) -> set[str]:
    """Make `folder` hold exactly these files, and return the names of those that changed."""
    before = files_under(folder)
    changed = {name for name in {*before, *files} if before.get(name) != files.get(name)}
    for name in sorted(changed):
        if name in files:
            write_atomically(folder / name, files[name])
        else:
            (folder / name).unlink()
    return changed
