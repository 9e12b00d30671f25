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
MOST_BYTES = 40 * 10**6  # For all of a notebook's files together.
MOST_RUN_BYTES = 8 * 10**6  # For those that its code can open. Photos need not be among them.
_FOR_READING = re.compile(r".*\.(jpe?g|png|gif|webp|bmp|svg|hei[cf]|avif|tiff?|pdf|docx)", re.I)
_MOST_FOLDERS = 200  # A notebook may lie in a home folder, which is not to be searched whole.
# A file of one of these names does not take the module's place in a notebook either.
_NOT_HELPERS = {*sys.stdlib_module_names, "bandit_utils"}

Files = Mapping[str, bytes]  # By their paths from the notebook's folder, written with "/".


class FileChoice:
    """Takes files until a limit is reached.

    Attributes:
        refused: the reason for each file that was asked for and not taken.
    """

    def __init__(self, sizes: Mapping[str, int], read: Callable[[str], bytes]) -> None:
        self._sizes, self._read = sizes, read
        self.files: dict[str, bytes] = {}
        self.refused: dict[str, str] = {}

    def add(self, name: str) -> None:
        if name in self.files or name in self.refused:
            return
        if reason := self._objection_to(name):
            self.refused[name] = reason
        else:
            self.files[name] = self._read(name)

    def add_named(self, cells: Sequence[Cell], whole_folders: bool = True) -> None:
        """Add the files that the cells name, or that a module among those files does."""
        everything = unquote("\n".join(cell.source for cell in cells))
        texts = [("\n".join(cell.source for cell in cells if cell.kind == "code"), everything)]
        waiting = sorted(name for name in self._sizes if _may_go_along(PurePosixPath(name)))
        while texts:
            code, text = texts.pop()
            words = set(re.findall(r"\w+", code))
            quoted = set(re.findall(r"""(?<=["'/])[^"'/\n]+(?=["'/])""", code))
            named = {x for x in waiting if _is_named(x, words, quoted, text, whole_folders)}
            waiting = [name for name in waiting if name not in named]
            for name in sorted(named):
                self.add(name)
                if name.endswith(".py") and name in self.files:
                    texts.append((module := self.files[name].decode(errors="replace"), module))

    def _objection_to(self, name: str) -> str | None:
        sizes = {each: self._sizes[each] for each in [*self.files, name]}
        size = f"it has {sizes[name] / 10**6:.1f} MB"
        if not _may_go_along(PurePosixPath(name)):
            return "it is a notebook or a zip, or has the name of one of Python's own modules"
        if len(sizes) > MOST_FILES:
            return f"at most {MOST_FILES} files go with one notebook"
        if sum(n for each, n in sizes.items() if not is_for_reading(each)) > MOST_RUN_BYTES:
            return f"{size}, and a notebook's code and data may have {MOST_RUN_BYTES // 10**6} MB"
        if sum(sizes.values()) > MOST_BYTES:
            return f"{size}, and all of a notebook's files may have {MOST_BYTES // 10**6} MB"
        return None


def used_files(
    cells: Sequence[Cell], sizes: Mapping[str, int], read: Callable[[str], bytes]
) -> dict[str, bytes]:
    """Of the files in `sizes`, those that the cells name, or a module among them does."""
    choice = FileChoice(sizes, read)
    choice.add_named(cells)
    return choice.files


def files_for_running(files: Files) -> dict[str, bytes]:
    """Those that lie beside the notebook when it runs: code and data, and the pictures that fit."""
    kept, room = {}, MOST_RUN_BYTES
    for name in sorted(files, key=lambda name: (is_for_reading(name), len(files[name]))):
        if (room := room - len(files[name])) >= 0:
            kept[name] = files[name]
    return kept


def is_for_reading(name: str) -> bool:
    """Whether the file is a picture or a document, such as a photo of a handwritten answer."""
    return bool(_FOR_READING.fullmatch(name))


def mentions(text: str, name: str) -> bool:
    """Whether the text has the file's own name. "old_data.csv" does not mention data.csv."""
    own = PurePosixPath(name).name
    alone = rf"(?<![^\W_])(?<!\w[_-]){re.escape(own)}(?![^\W_])"
    return own in text and bool(re.search(alone, text, re.ASCII))


def files_beside(notebook: Path, cells: Sequence[Cell]) -> dict[str, bytes]:
    """The files that the notebook names, from its folder and those beneath it."""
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


def lesson_folder(scratch: Path, files: Files) -> Path:
    """A new folder with the files, one level below `scratch`, so that "../" leads to no others."""
    (folder := scratch / "lesson").mkdir()
    write_files(files, folder)
    return folder


def _may_go_along(path: PurePosixPath) -> bool:
    if path.is_absolute() or not path.parts or ".." in path.parts:
        return False
    is_in_the_way = path.parts[0].removesuffix(".py") in _NOT_HELPERS
    return is_for_reading(path.name) or not (is_in_the_way or path.suffix in (".ipynb", ".zip"))


def _is_named(name: str, words: set[str], quoted: set[str], text: str, by_folder: bool) -> bool:
    """Whether an import, a link or a string names the file, or the folder that it is in."""
    path = PurePosixPath(name)
    top = path.parts[0].removesuffix(".py")
    return (
        (path.suffix == ".py" and top in words)
        or (bool(path.suffix) and mentions(text, name))
        or path.stem in quoted
        or (by_folder and top in quoted)
    )
