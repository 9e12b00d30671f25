"""nbgrader's gradebook, submitted/ and autograded/ are a view of the facts.

Our table `bandit_shown` remembers what was last written there. A score or a comment that differs
from it was given with nbgrader's tools, and becomes a mark like any other.
"""

import json
import shutil
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

import msgspec

from bandit_utils.guards.files import write_atomically
from grading.grades.term import Term
from grading.grades.work import Scored
from grading.nbgrader_bridge.autograded import autograded_notebook
from grading.nbgrader_bridge.tables import LessonRows, create, put, remove_submission
from grading.progress import Progress
from grading.records.facts import Key, Mark, Marked, Version, digest
from grading.records.store import transaction
from grading.term import TermFolder

_TABLE = "CREATE TABLE IF NOT EXISTS bandit_shown (id PRIMARY KEY, student, lesson, json)"
_INDEXES = {"grade": "notebook_id", "comment": "notebook_id", "bandit_shown": "student, lesson"}
_CELLS = (
    "SELECT x.*, name FROM {} x JOIN base_cell ON base_cell.id = cell_id WHERE x.notebook_id = ?"
)


@dataclass(frozen=True)
class _Shown:
    """Each answer's mark as it stands, with the ids that a change to it would replace.

    Attributes:
        master: a digest of the lesson, from which the notebook in autograded/ is made.
        flagged: the cells that need a person.
        earlier: by answer, the work that a stale score was given for.
    """

    version: Version
    master: str
    marks: list[Marked]
    flagged: list[str]
    earlier: dict[str, str]


def keep_in_step(
    folder: TermFolder, only: Collection[Key] | None = None, entered: Collection[str] = ()
) -> Term:
    """Take in nbgrader's changes, and write the view for everybody, or `only` for these.

    The `entered` lessons are put into the gradebook even if nobody has handed them in.
    """
    workspace = folder.workspace
    with transaction(workspace.gradebook) as database:
        if not database.execute("SELECT name FROM sqlite_master").fetchall():
            create(database)
        database.execute(_TABLE)
        for table, columns in _INDEXES.items():
            database.execute(f"CREATE INDEX IF NOT EXISTS bandit_{table} ON {table} ({columns})")
        rows = database.execute("SELECT id, student, lesson, json FROM bandit_shown")
        ids, texts = {}, {}
        for id, student, lesson, text in rows:
            if not only or (student, lesson) in only:
                ids[student, lesson], texts[student, lesson] = id, text
        shown = {key: msgspec.json.decode(text, type=_Shown) for key, text in texts.items()}
        edits = [x for key, id in ids.items() for x in _edits(database, id, shown[key])]
        # A command that was killed may have taken an edit in already.
        known = {mark.id for mark in folder.store.read().marks}
        folder.store.add(*(edit for edit in edits if edit.id not in known))
        term = folder.read()
        keys = term.results if only is None else only
        wanted = {
            key: x
            for key in keys
            if key[1] in folder.lessons and (x := term.work(*key).counting).sheet
        }
        names = {*entered, *(lesson for _, lesson in wanted)} & folder.lessons.keys()
        lessons = {name: LessonRows(database, folder.lessons[name]) for name in sorted(names)}
        masters = {name: digest(folder.lessons[name].notebook) for name in names}
        for key, scored in Progress(wanted.items(), "Updating the gradebook", unit="grade"):
            new = _view(scored, masters[key[1]])
            _write_files(folder, key, scored, new, shown.get(key))
            if (text := msgspec.json.encode(new).decode()) != texts.get(key):
                id = lessons[key[1]].submission(key[0], term.people.everyone[key[0]].name)
                _write(database, id, lessons[key[1]], new)
                whose = {"student": key[0], "lesson": key[1]}
                put(database, "bandit_shown", whose, id=id, json=text)
        for key in shown.keys() - wanted.keys() if only is None else ():
            remove_submission(database, ids[key])
            database.execute("DELETE FROM bandit_shown WHERE id = ?", [ids[key]])
            for path in (workspace.submitted(*key), workspace.autograded(*key)):
                shutil.rmtree(path.parent, ignore_errors=True)
    return term


def _view(scored: Scored, master: str) -> _Shown:
    assert scored.sheet
    marks, flagged, earlier = [], [], dict[str, str]()
    for part in scored.sheet.parts:
        marking = scored.markings[part.id]
        marks.append(scored.marked(part, "", marking.mark))
        flagged += [x for x in part.cells if scored.scores[x] is None or x in marking.stale_cells]
        earlier |= {part.id: marking.earlier} if marking.stale_cells and marking.earlier else {}
    return _Shown(scored.version, master, marks, flagged, earlier)


def _edits(database: sqlite3.Connection, id: str, shown: _Shown) -> Iterator[Marked]:
    grades: Mapping[str, sqlite3.Row] = {
        x["name"]: x for x in database.execute(_CELLS.format("grade"), [id])
    }
    comments = {
        x["name"]: x["manual_comment"] or ""
        for x in database.execute(_CELLS.format("comment"), [id])
    }
    for old in shown.marks:
        own = {cell: grades[cell] for cell in old.mark.scores if cell in grades}
        scores = {**old.mark.scores, **{cell: row["manual_score"] for cell, row in own.items()}}
        extra = {cell: row["extra_credit"] for cell, row in own.items() if row["extra_credit"]}
        # To save a flagged score again, unchanged, confirms it.
        is_confirmed = any(x in shown.flagged and not own[x]["needs_manual_grade"] for x in own)
        is_scored = bool(own) and (
            is_confirmed or (scores, extra) != (old.mark.scores, old.extra_credit)
        )
        comment = comments.get(old.part, old.mark.comment)
        if is_scored or comment != old.mark.comment:
            mark = Mark(scores, comment, old.mark.points if scores == old.mark.scores else ())
            seen = old.seen if is_scored else shown.earlier.get(old.part, old.seen)
            name = digest([id, old.part, old.seen, old.replaces, scores, extra, comment])
            yield replace(old, id=name, seen=seen, mark=mark, extra_credit=extra, source="nbgrader")


def _write(database: sqlite3.Connection, id: str, lesson: LessonRows, shown: _Shown) -> None:
    for each in shown.marks:
        for cell in each.mark.scores.keys() & lesson.graded.keys():
            put(
                database,
                "grade",
                {"cell_id": lesson.graded[cell], "notebook_id": id},
                auto_score=each.tested[cell],
                manual_score=each.mark.scores[cell],
                extra_credit=each.extra_credit.get(cell),
                needs_manual_grade=cell in shown.flagged,
            )
    comments = {each.part: each.mark.comment for each in shown.marks}
    for part, cell in lesson.commented.items():
        where = {"cell_id": cell, "notebook_id": id}
        put(database, "comment", where, manual_comment=comments.get(part) or None)


def _write_files(
    folder: TermFolder, key: Key, scored: Scored, new: _Shown, old: _Shown | None
) -> None:
    assert scored.upload and scored.sheet
    workspace, upload = folder.workspace, scored.upload
    source, submitted = workspace.upload(upload.content), workspace.submitted(*key)
    # What nbgrader has collected there is an original, and stays as it is.
    is_outdated = (
        not old or old.version.upload != upload.id
    ) and workspace.out / upload.origin != submitted
    if source.exists() and (is_outdated or not submitted.exists()):
        write_atomically(submitted, source.read_bytes())
    is_same = old and (old.version, old.master) == (new.version, new.master)
    if not is_same or not workspace.autograded(*key).exists():
        notebook = autograded_notebook(folder.lessons[key[1]], scored.sheet)
        write_atomically(workspace.autograded(*key), json.dumps(notebook, indent=1))
