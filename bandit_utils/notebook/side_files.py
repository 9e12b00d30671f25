"""The files beside a notebook that go wherever it goes: helper modules, data and pictures."""

import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from bandit_utils.notebook.cells import Cell

MOST_FILES = 50
MOST_BYTES = 8 * 10**6  # For all of a notebook's files together.
_MOST_FOLDERS = 200  # A notebook may lie in a home folder, which is not to be searched whole.
# A file of one of these names does not take the module's place in a notebook either.
_NOT_HELPERS = {*sys.stdlib_module_names, "bandit_utils"}

Files = Mapping[str, bytes]  # By their paths from the notebook's folder, written with "/".


def used_files(
    cells: Sequence[Cell], sizes: Mapping[str, int], read: Callable[[str], bytes]
) -> dict[str, bytes]:
    """Of the files in `sizes`, those that the cells name, or a module among them does."""
    used: dict[str, bytes] = {}
    everything, room = unquote("\n".join(cell.source for cell in cells)), MOST_BYTES
    texts = [("\n".join(cell.source for cell in cells if cell.kind == "code"), everything)]
    while texts:
        code, text = texts.pop()
        words = set(re.findall(r"\w+", code))
        quoted = set(re.findall(r"""(?<=["'/])[^"'/\n]+(?=["'/])""", code))
        for name in sorted(sizes.keys() - used.keys()):
            fits = sizes[name] <= room and len(used) < MOST_FILES
            if fits and _is_named(PurePosixPath(name), words, quoted, text):
                used[name] = read(name)
                room -= sizes[name]
                if name.endswith(".py"):
                    texts.append((module := used[name].decode(errors="replace"), module))
    return used


def files_beside(notebook: Path, cells: Sequence[Cell]) -> dict[str, bytes]:
    """The files that the notebook uses, from its folder and those beneath it."""
    folder = notebook.parent
    return used_files(cells, sizes_in(folder), lambda name: (folder / name).read_bytes())


def sizes_in(folder: Path) -> dict[str, int]:
    """The size of each file beneath the folder that is neither hidden nor a link."""
    sizes = {}
    for parent, children, names in islice(os.walk(folder), _MOST_FOLDERS):
        children[:] = sorted(name for name in children if name[0] != "." and name != "__pycache__")
        for path in (Path(parent, name) for name in names if name[0] != "."):
            if path.is_file() and not path.is_symlink():
                sizes[path.relative_to(folder).as_posix()] = path.stat().st_size
    return sizes


def write_files(files: Files, folder: Path) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def _is_named(path: PurePosixPath, words: set[str], quoted: set[str], text: str) -> bool:
    """Whether an import, a link or a string names the file, or the folder that it is in."""
    if path.is_absolute() or not path.parts or ".." in path.parts:
        return False
    top = path.parts[0].removesuffix(".py")
    if top in _NOT_HELPERS or path.suffix in (".ipynb", ".zip"):
        return False
    return (
        (path.suffix == ".py" and top in words)
        or (bool(path.suffix) and path.name in text)
        or not quoted.isdisjoint([top, path.stem])
    )
