"""Takes in the files of marks that come back from packs, in any order and any number of times."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from grading.errors import Refusal
from grading.gradebook.book import Book, opened
from grading.gradebook.marks import Mark
from grading.gradebook.schema import RETURNED
from grading.marking.edits import Edit, apply
from grading.marking.items import Item, item_called, items_in
from grading.workspace import Workspace

FORMAT = "bandit-marks-1"
LARGEST_BYTES = 50 * 10**6


def take_in(workspace: Workspace, paths: Sequence[Path]) -> tuple[Counter[str], list[str]]:
    """How many marks met each fate, and a line for each that has no answer to go to."""
    files = [
        f for path in paths for f in (sorted(path.glob("*.json")) if path.is_dir() else [path])
    ]
    if not files:
        raise Refusal(f"There is no file of marks, named *.json, in {paths[0]}.")
    edits = [(file.name, edit) for file in files for edit in _read(file)]
    fates: Counter[str] = Counter()
    strays = []
    with opened(workspace.db_url, alone=True) as book:
        for source, edit in edits:
            if book.rows(RETURNED, id=edit.id):
                fates["known already"] += 1
            elif item := _item_of(book, edit):
                fates[_take(book, item, edit, source)] += 1
            else:
                strays.append(f"{edit.question}: {_in_words(edit.mark)} in {source}")
    return fates, strays


def disputes(workspace: Workspace) -> list[str]:
    """A line for each mark from a pack that waits for a person's choice."""
    lines = []
    with opened(workspace.db_url) as book:
        for row in book.rows(RETURNED, is_open=True):
            if item := item_called(book, f"{row.submission}/{row.part}"):
                other = f"the gradebook has {_in_words(item.marking.mark)}"
                why = other if row.work == item.work else "the answer has changed since"
                mark = _in_words(Mark.from_dict(row.mark))
                lines.append(
                    f"{item.record.student} {item.question} (answer {item.label}): "
                    f"{row.source} gives {mark}, but {why}"
                )
    return lines


def _read(path: Path) -> list[Edit]:
    advice = 'It must be the file that "Download my marks" saves. Nothing was taken in.'
    if path.stat().st_size > LARGEST_BYTES:
        raise Refusal(f"{path} is over the limit of {LARGEST_BYTES // 10**6} MB. {advice}")
    try:
        match json.loads(path.read_bytes()):
            case {"format": format, "marks": list(marks)} if format == FORMAT:
                return [Edit.parse(mark) for mark in marks]
    except (ValueError, RecursionError):
        pass
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal} {advice}") from None
    raise Refusal(f"{path} holds no marks, or is damaged. {advice}")


def _item_of(book: Book, edit: Edit) -> Item | None:
    if item := item_called(book, edit.item):
        return item
    # `identify` has moved the work to another student since.
    lesson, _, part = edit.question.partition("/")
    same = [item for item in items_in(book, part, lesson=lesson) if item.work == edit.work]
    return same[0] if len(same) == 1 else None


def _take(book: Book, item: Item, edit: Edit, source: str) -> str:
    """A marker's later edit replaces their earlier ones, whichever of them comes in first."""
    where = {"submission": item.record.submission_id, "part": item.part.id}
    own = [row.version for id in edit.replaces for row in book.rows(RETURNED, id=id)]
    is_unchanged = item.version == edit.base
    for id in edit.replaces:
        book.put(RETURNED, where | {"is_open": False, "mark": None}, id=id)
    item = _as_it_is(book, item)
    is_own = is_unchanged or item.mark_version in own
    # The marker has not seen what others sent meanwhile, whether it agreed with them or not.
    others = [] if is_unchanged else [row for row in book.rows(RETURNED, **where) if row.mark]
    others = [x for x in others if x.is_open or Mark.from_dict(x.mark) == item.marking.mark]
    try:
        stands = apply(book, item, replace(edit, base=item.version) if is_own else edit)
    except Refusal as refusal:
        raise Refusal(f"{source}, answer {item.label}: {refusal} Nothing was taken in.") from None
    for row in others if is_own else ():
        differs = (row.work, Mark.from_dict(row.mark)) != (edit.work, edit.mark)
        book.put(RETURNED, {"is_open": differs}, id=row.id)
    facts = {"source": source, "work": edit.work, "mark": asdict(edit.mark), "is_open": not stands}
    version = _as_it_is(book, item).mark_version if is_own else ""
    book.put(RETURNED, where | facts | {"version": version}, id=edit.id)
    return "taken in" if stands else "put aside for your choice"


def _as_it_is(book: Book, item: Item) -> Item:
    return item_called(book, item.id) or item


def _in_words(mark: Mark) -> str:
    scores = [f"{score:g}" for score in mark.scores.values() if score is not None]
    comment = f' with "{mark.comment:.60}"' if mark.comment else ""
    return f"{' + '.join(scores) or 'no score'}{comment}"
