"""Takes in the files of marks that come back from packs, in any order and any number of times."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grading.errors import Refusal
from grading.grades.marks import marking_of
from grading.grades.term import Term
from grading.marking.edits import Edit, as_fact
from grading.marking.items import Item, item_called, items_in
from grading.progress import Progress
from grading.records.facts import Mark, Marked
from grading.records.spreadsheet import read_limited
from grading.term import TermFolder

FORMAT = "bandit-marks-1"


def take_in(folder: TermFolder, paths: Sequence[Path]) -> tuple[Counter[str], list[str]]:
    """How many marks were new and known, and a line for each that has no answer to go to."""
    files = [
        f for path in paths for f in (sorted(path.glob("*.json")) if path.is_dir() else [path])
    ]
    if not files:
        raise Refusal(f"There is no file of marks, named *.json, in {paths[0]}.")
    edits = [(file.name, edit) for file in files for edit in _read(file)]
    fates: Counter[str] = Counter()
    strays = []
    with folder.store.alone():
        term = folder.read_for_marking()
        known = {id for fact in term.facts.marks for id in (fact.id, *fact.replaces)}
        for source, edit in Progress(edits, "Taking in the marks", unit="mark"):
            if edit.id in known:
                fates["known already"] += 1
            elif item := item_called(term, edit.item):
                folder.store.add(_returned(item, edit, source))
                known.add(edit.id)
                fates["taken in"] += 1
            else:
                strays.append(f"{edit.question}: {_in_words(edit.mark)} in {source}")
    return fates, strays


def disputes(term: Term) -> list[str]:
    """A line for each mark that waits for a person's choice."""
    return [
        f"{item.of.team[0]} {item.question} (answer {item.label}): "
        f"{fact.source or 'the marking page'} gives {_in_words(mark)}, but "
        + (
            f"the gradebook has {_in_words(item.marking.mark)}"
            if fact.seen
            else "the answer has changed since"
        )
        for item in items_in(term)
        for fact, mark in item.marking.rivals
    ]


def _read(path: Path) -> list[Edit]:
    advice = 'It must be the file that "Download my marks" saves. Nothing was taken in.'
    try:
        match json.loads(read_limited(path)):
            case {"format": format, "marks": list(marks)} if format == FORMAT:
                return [Edit.parse(mark) for mark in marks]
    except (ValueError, RecursionError):
        pass
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal} {advice}") from None
    raise Refusal(f"{path} holds no marks, or is damaged. {advice}")


def _returned(item: Item, edit: Edit, source: str) -> Marked:
    """It replaces its marker's earlier marks, and those that the pack showed. Others are rivals."""
    if edit.work != item.work:
        upload, part = item.of.counting.version.upload, item.part.id
        return Marked(edit.id, upload, part, "", edit.mark, {}, {}, {}, edit.replaces, source)
    marks = item.of.marks_for(item.part.id)
    states = (marking_of(item.part, item.sheet, marks[:n]) for n in range(len(marks), -1, -1))
    packed = (x.open_ids for x in states if replace(item, marking=x).version == edit.base)
    try:
        fact = as_fact(item, edit.id, edit.mark)
    except Refusal as refusal:
        raise Refusal(f"{source}, answer {item.label}: {refusal} Nothing was taken in.") from None
    return replace(fact, replaces=[*next(packed, ()), *edit.replaces], source=source)


def _in_words(mark: Mark) -> str:
    scores = [f"{score:g}" for score in mark.scores.values() if score is not None]
    comment = f' with "{mark.comment:.60}"' if mark.comment else ""
    return f"{' + '.join(scores) or 'no score'}{comment}"
