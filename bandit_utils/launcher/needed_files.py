"""Decides which of the files beside a notebook are handed in: those that an answer needs."""

import ast
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

from bandit_utils.launcher.work import Work
from bandit_utils.notebook.cells import Cell
from bandit_utils.notebook.dependencies import Dependencies
from bandit_utils.notebook.loading import SavedNotebook
from bandit_utils.notebook.revisions import key_of
from bandit_utils.notebook.side_files import (
    FileChoice,
    Files,
    files_for_running,
    is_for_reading,
    mentions,
    sizes_in,
)

# The target of a Markdown link, of a reference to a link, or of an HTML attribute.
_LINK = re.compile(
    r"""\]\( *<?((?:[^()<>"\n]|\([^()\n]*\))+?)>?(?: +"[^"\n]*")? *\)"""
    r"""|^\[[^\]\n]+\]: +(\S+)$"""
    r"""|\b(?:src|href) *= *["']([^"'\n]+)""",
    re.MULTILINE,
)
_ADDRESS_OR_ANCHOR = re.compile(r"[a-zA-Z][\w+.-]+:|#|//|www\.")
_DISPLAYS_A_FILE = re.compile(r"\b(Image|imread|SVG|HTML|Markdown|IFrame)\b")


@dataclass(frozen=True)
class NeededFiles:
    """The files to hand in with a notebook.

    Attributes:
        refused: the reason for each file that the notebook uses, but that cannot be handed in.
        unneeded: the other files beside the notebook.
    """

    files: Files
    refused: dict[str, str]
    unneeded: list[str]


def needed_files(work: Work) -> NeededFiles:
    """A written answer needs what it shows. A code answer needs what it names, or fails without."""
    folder = work.path.parent
    sizes = sizes_in(folder)
    choice = FileChoice(sizes, lambda name: (folder / name).read_bytes())
    course = {key_of(cell.source) for cell in work.lesson.cells}
    own = [cell for cell in work.cells if key_of(cell.source) not in course]

    statements = _statements_of_answers(work)
    choice.add_named(statements, whole_folders=False)
    links = sorted(set(_links_in(own)) - set(_links_in(work.lesson.cells)))
    shown = "\n".join(
        unquote(c.source) for c in own if c.kind != "code" or _DISPLAYS_A_FILE.search(c.source)
    )
    for name in sorted(sizes):
        if name in links or (is_for_reading(name) and mentions(shown, name)):
            choice.add(name)
    if work.lesson.outline.asserts:
        # Tests made of asserts are not run here, so any file that code names may be needed.
        choice.add_named([cell for cell in work.cells if cell.kind == "code"])
    certain = set(choice.files)
    choice.add_named(work.cells)
    files = _without_unneeded(work, choice.files, certain)

    opened = [text for text in _strings_in(statements) if os.path.isfile(folder / text)]
    unreachable = (name for name in [*links, *opened] if name not in sizes)
    refused = choice.refused | {name: _why_unreachable(folder, name) for name in unreachable}
    # A notebook that was moved may lie among files that have nothing to do with it.
    beside = sizes if folder.name == work.lesson.name else choice.files
    return NeededFiles(files, refused, sorted(beside.keys() - {*files, *refused, work.path.name}))


def _statements_of_answers(work: Work) -> list[Cell]:
    """The statements that define an answer or something that it uses, each as a cell."""
    statements = [Cell(ast.unparse(node)) for cell in work.cells for node in cell.statements]
    dependencies = Dependencies(work.lesson.outline, statements)
    names = [exercise.name for exercise in work.lesson.outline.exercises]
    return [statements[index] for index in sorted(dependencies.definitions_of(names))]


def _without_unneeded(work: Work, files: Files, certain: set[str]) -> Files:
    """Run the notebook without the files that only its other code names, and see what fails.

    Reading the code cannot tell, for example, that an answer needs `%run mine.py` in another cell.
    """
    needed = {name: data for name, data in files.items() if name in certain}
    if len(needed) == len(files):
        return files
    notebook = SavedNotebook.at(work.path)

    def ranks(given: Files) -> list[tuple[bool, int, bool]]:
        trial = replace(notebook, files=tuple(files_for_running(given).items())).trial()
        return [finding.rank for finding in trial.findings]

    with_all = ranks(files)

    def is_enough(given: Files) -> bool:
        return all(now >= before for now, before in zip(ranks(given), with_all, strict=True))

    if is_enough(needed):
        return needed
    # A folder is tried as a whole, since it may hold many files.
    for top in sorted({name.partition("/")[0] for name in files.keys() - certain}):
        fewer = {n: data for n, data in files.items() if n in certain or n.partition("/")[0] != top}
        if fewer != needed and is_enough(fewer):
            files = fewer
    return files


def _links_in(cells: Sequence[Cell]) -> Iterator[str]:
    """The paths of the files that the text cells link or show."""
    for cell in (cell for cell in cells if cell.kind != "code"):
        for target in map("".join, _LINK.findall(cell.source)):
            path = unquote(re.split("[?#]", target)[0])
            if re.search(r"\.[a-zA-Z]\w*$", path) and not _ADDRESS_OR_ANCHOR.match(target):
                yield Path(os.path.normpath(path)).as_posix()


def _strings_in(statements: Sequence[Cell]) -> Iterator[str]:
    nodes = (node for cell in statements for top in cell.statements for node in ast.walk(top))
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield Path(os.path.normpath(node.value)).as_posix()


def _why_unreachable(folder: Path, name: str) -> str:
    if not os.path.isfile(folder / name):
        return "an answer links it, but there is no such file. Check the name, or upload the file"
    return (
        "it is hidden, is a shortcut, or is named by a path outside the lesson's folder. "
        "Copy it beside the notebook, and call it by its name alone"
    )
