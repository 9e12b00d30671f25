"""Finds the answers to the written questions, wherever an editor or a slip has left them."""

import ast
import base64
import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePosixPath
from urllib.parse import unquote

from bandit_utils.notebook.catalog import TEXT_STUB
from bandit_utils.notebook.cells import STUB_LINE, Cell
from bandit_utils.notebook.installing import INSTALL_ID
from bandit_utils.notebook.revisions import key_of
from grading.course import Lesson
from grading.intake.hand_in import HandIn
from grading.judging.images import redrawn
from grading.judging.origins import origins_of, squeezed
from grading.records.answer_sheet import Written

MOST_IMAGES = 10
_FEWEST_WORDS = 6  # For the comments and strings among code to be taken for an answer.
_FEWEST_WORDS_TO_STAND_ALONE = 10
_WORD = re.compile(r"[\u2e80-\u9fff]|[^\s\u2e80-\u9fff]+")  # Chinese and Japanese have no spaces.
_PICTURE_FILES = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".bmp", ".svg", ".heic")
_PASTED = re.compile(r"!\[([^\]\n]{0,200})\]\(attachment:[^)\n]{0,300}\)")
_SECRET = re.compile(r"^.*BEGIN (SOLUTION|MARK SCHEME)(?s:.*?)END \1.*", re.MULTILINE)
_COMMENT = re.compile(r"(?<!\S)#+ ?(.*)")
_DEFINITION = re.compile(r"^ *(def|class|import) +\w", re.MULTILINE)


def written_answers(lesson: Lesson, work: HandIn, notes: list[str]) -> list[Written]:
    """The answer is its own cell, and whatever the student added next to it."""
    master = lesson.cells
    # What an earlier revision of the lesson said is not the student's text.
    outdated = work.handed_out - {key_of(cell.visible_source) for cell in master} - {key_of("")}
    cells = [replace(c, source="") if key_of(c.source) in outdated else c for c in work.cells]
    slots = [i for i, cell in enumerate(master) if cell.is_question]
    origins = origins_of(master, cells)
    places = {slot: _places(slot, master, cells, origins) for slot in slots}
    placed = {i for found in places.values() for i in found}
    answers = []
    for slot, found in places.items():
        id, question = str(master[slot].grade_id), master[slot - 1].source
        if master[slot].kind == "code" or _is_task(lesson, slot):
            answers.append(_whole_cells(lesson, slot, [cells[i] for i in found], cells, work))
            continue
        parts = {i: _beside(cells[i], question, origins[i] == slot) for i in found}
        own = [i for i in found if origins[i] == slot]
        # A 0 for no response is given unseen, so only if there is nothing that could be one. And
        # a few words may only say where the answer is.
        said = " ".join(parts[i] for i in found if i in own or not _is_code(cells[i]))
        if not said.strip():
            parts |= {i: _as_code(cells[i]) for i in found if i not in own and cells[i].statements}
        elsewhere, documents = {}, []
        if not own or len(_WORD.findall(said)) < _FEWEST_WORDS_TO_STAND_ALONE:
            others = (i for i in range(len(cells)) if i not in placed)
            known = _lines_of(*master)
            elsewhere = {i: _elsewhere(cells[i], origins[i] is None, known, work) for i in others}
            documents = [f"*Also handed in:* `{name}`" for name in work.documents]
        if any(elsewhere.values()) or documents:
            notes.append(
                f"{id}: its cell is lost or nearly empty, so other text of the notebook is shown"
            )
        parts = {i: part for i, part in (parts | elsewhere).items() if part}
        images, remarks = _images([cells[i] for i in parts], work)
        texts = [_PASTED.sub(r"*(Picture: \1)*", part) for part in parts.values()]
        text = "\n\n".join(dict.fromkeys([*texts, *documents, *remarks]))
        answers.append(Written(id, question, text, images))
    return answers


def _whole_cells(
    lesson: Lesson, slot: int, near: Sequence[Cell], cells: Sequence[Cell], work: HandIn
) -> Written:
    """The answer to manually graded code, or to one of nbgrader's tasks.

    A task has no cell for its answer, so the marker sees all that the student wrote. The same
    holds for a code cell that is lost.
    """
    own, question = lesson.cells[slot], lesson.cells[slot - 1].source
    handed_out = (c for c in lesson.cells if not c.is_answer or _SECRET.search(c.source))
    given = {squeezed(_without_answer(cell.visible_source)) for cell in handed_out}
    given |= {"", squeezed(TEXT_STUB)}
    shown = [
        cell
        for cell in (near if own.is_answer and near else cells)
        if squeezed(_without_stub(cell.source)) not in given and cell.id != INSTALL_ID
    ]
    images, remarks = _images(shown, work)
    texts = [_fenced(cell.source) if cell.kind == "code" else cell.source for cell in shown]
    question = question if own.is_answer else own.source
    return Written(str(own.grade_id), question, "\n\n".join([*texts, *remarks]), images)


def _is_task(lesson: Lesson, slot: int) -> bool:
    return bool(lesson.notebook.cells[slot].metadata.nbgrader.get("task"))


def _without_answer(source: str) -> str:
    return _SECRET.sub("", source)


def _without_stub(source: str) -> str:
    return STUB_LINE.sub("", source).replace("# YOUR CODE HERE", "")


def _fenced(code: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", code)))
    return f"{fence}python\n{code.strip(chr(10))}\n{fence}"


def _places(
    slot: int, master: Sequence[Cell], cells: Sequence[Cell], origins: Sequence[int | None]
) -> list[int]:
    """The cells of this slot, with the student's own that follow it or follow its question."""
    found, inside = [], False
    question = squeezed(master[slot - 1].source)
    for i, (cell, origin) in enumerate(zip(cells, origins, strict=True)):
        text = squeezed(cell.source)
        was_merged = text != question and text.startswith(question)
        if origin is not None or was_merged:
            inside = was_merged or origin in (slot - 1, slot)
        if origin == slot or was_merged or (inside and origin is None):
            found.append(i)
    return found


def _beside(cell: Cell, question: str, is_own: bool) -> str:
    """What a cell at the question says. Code there is scratch work, but its comments are not."""
    if _is_code(cell) and not (is_own and cell.statements):
        return _tidied("\n".join(_prose_in(cell, True)), cell)
    return _tidied(cell.source.removeprefix(question), cell)


def _elsewhere(cell: Cell, is_added: bool, known: set[str], work: HandIn) -> str:
    """What the student has written in a cell that is far from any question."""
    lines = cell.source.splitlines()
    if cell.kind != "code" and is_added:
        return _tidied(cell.source, cell)
    if cell.kind == "code" and any(_pictures(cell, work)):
        return _as_code(cell)
    is_program = _is_code(cell) or (cell.kind == "code" and _DEFINITION.search(cell.source))
    new = (
        x for x in (_prose_in(cell, is_added) if is_program else lines) if squeezed(x) not in known
    )
    text = _tidied("\n".join(new), cell)
    has_code = any(_string(statement) is None for statement in cell.statements)
    return text if not has_code or len(_WORD.findall(text)) >= _FEWEST_WORDS else ""


def _is_code(cell: Cell) -> bool:
    """Prose that is typed into a code cell is not."""
    return cell.kind == "code" and not isinstance(cell.python[1], SyntaxError)


def _as_code(cell: Cell) -> str:
    return textwrap.indent(cell.source.strip("\n"), "    ")


@lru_cache(maxsize=32)
def _lines_of(*master: Cell) -> set[str]:
    """What the lesson itself says, in text, comments and strings."""
    lines = (x for cell in master for x in (*cell.source.splitlines(), *_prose_in(cell, True)))
    return set(map(squeezed, lines)) - {""}


def _prose_in(cell: Cell, in_definitions: bool) -> Iterator[str]:
    """The lines of a code cell's comments and strings."""
    for statement in cell.statements:
        if (text := _string(statement)) is not None:
            yield from map(str.strip, text.splitlines())
        elif in_definitions or not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            values = (n.value for n in ast.walk(statement) if isinstance(n, ast.Constant))
            yield from (v for v in values if isinstance(v, str) and len(_WORD.findall(v)) > 2)
    if cell.kind == "code":
        yield from (c for c in _COMMENT.findall(cell.source) if c != "YOUR CODE HERE")


def _string(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Expr(ast.Constant(str(text))):
            return text
    return None


def _tidied(text: str, cell: Cell) -> str:
    """A picture is an answer even if the text that showed it has been deleted."""
    return text.replace(TEXT_STUB, "").strip() or "*(Picture)*" * bool(cell.attachments)


def _images(cells: Sequence[Cell], work: HandIn) -> tuple[list[str], list[str]]:
    """The cells' pictures, and a line for each that cannot be shown."""
    pictures = {data: name for cell in cells for name, data in _pictures(cell, work)}
    images, remarks = [], []
    for number, (data, name) in enumerate(pictures.items()):
        if number < MOST_IMAGES and (image := redrawn(data)):
            images.append(image)
        else:
            remarks.append(f"*The picture {name:.80} cannot be shown here. It is in the upload.*")
    return images, remarks


def _pictures(cell: Cell, work: HandIn) -> Iterator[tuple[str, bytes]]:
    """Those pasted into the cell, and the files that it names."""
    for name, text in cell.attachments.items():
        data = text.encode()
        with suppress(ValueError):
            data = base64.b64decode(text)
        yield name, data
    for name, data in work.files.items():
        path = PurePosixPath(name)
        if path.suffix.lower() in _PICTURE_FILES and path.name in unquote(cell.source):
            yield name, data
