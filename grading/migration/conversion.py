"""The facts that the tables of formats 1 and 2 stand for. Format 1 had only `bandit_record`."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import combinations
from types import SimpleNamespace
from typing import Any

import msgspec

from grading.course import Lesson
from grading.course.rules import Rules
from grading.grades.term import Term
from grading.intake import read_notebook
from grading.intake.receiving import new_tag, with_notebook
from grading.migration.marks import marks_of
from grading.progress import Progress
from grading.records import facts as kinds
from grading.records.answer_sheet import AnswerSheet
from grading.records.facts import Alias, Fact, Facts, Key, Upload, Version, now
from grading.records.store import F
from grading.workspace import Workspace

_JSON = "notes sheet recheck points earlier mark logged before after lessons covers tests lists"


def converted(
    tables: Mapping[str, Sequence[sqlite3.Row]], workspace: Workspace, lessons: Mapping[str, Lesson]
) -> list[Fact]:
    old = _Conversion(tables, workspace, lessons)
    old.take_uploads()
    old.take_records()
    old.take_people()
    old.take_decisions()
    return old.facts


class _Conversion:
    def __init__(
        self,
        tables: Mapping[str, Sequence[Any]],
        workspace: Workspace,
        lessons: Mapping[str, Lesson],
    ) -> None:
        self.rows: dict[str, list[Any]] = defaultdict(list)
        self.rows |= {name.removeprefix("bandit_"): [*map(_row, x)] for name, x in tables.items()}
        self.workspace, self.lessons = workspace, lessons
        self.facts: list[Fact] = []
        self.aliases = {row.key: _alias(row) for row in self.rows["owner"]}
        self.keys: dict[str, list[str]] = defaultdict(list)
        for row in self.rows["owner"]:
            self.keys[row.student].append(self.aliases[row.key].key)
        self.standings = {(row.student, row.lesson): row for row in self.rows["standing"]}
        self.uploads: dict[int, Upload] = {}
        self.versions: dict[Key, Version] = {}

    def add(self, fact: F) -> F:
        self.facts.append(fact := replace(fact, seq=len(self.facts) + 1))
        return fact

    def take_uploads(self) -> None:
        """A pack names an answer by nbgrader's id for it, which the first upload now has."""
        students = {row.key: row.student for row in self.rows["owner"]}
        tags = {(row.student, row.lesson): row.submission_id for row in self.rows["record"]}
        brought = defaultdict(list)
        for row in self.rows["upload"]:
            same = "content work problem notes answered covers order lms_file passed_over"
            known = {name: getattr(row, name) for name in same.split()}
            owner = self.aliases[row.owner]
            known["passed_over"] = bool(row.passed_over)
            known["is_late"] = bool(row.late) if row.late or owner.system == "Canvas" else None
            known["time"] = datetime.fromisoformat(row.time) if row.time else None
            tag = tags.pop((students[row.owner], row.lesson), None) or new_tag()
            self.uploads[row.id] = self.add(
                Upload(row.id, tag, owner, row.lesson, row.origin, **known)
            )
            brought[row.download].append(row.id)
        for row in self.rows["download"]:
            taken = datetime.fromisoformat(row.time)
            self.add(kinds.Download(row.digest, row.name, taken, row.lessons, brought[row.id]))

    def take_records(self) -> None:
        """The sheet that counted comes first, and after it a regrade that was held."""
        sheets = {(row.content, row.lesson): row for row in self.rows["sheet"]}
        names = {row.id: row.name for row in self.rows["base_cell"]}
        notebooks = {row.id: row.name for row in self.rows["notebook"]}
        places = {row.id: notebooks[row.notebook_id] for row in self.rows["base_cell"]}
        points: dict[str, dict[str, float]] = defaultdict(dict)
        for row in self.rows["grade_cells"]:
            points[places[row.id]][names[row.id]] = row.max_score
        judged = {
            key: self.add(kinds.Judged(*key, row.tests, msgspec.convert(row.sheet, AnswerSheet)))
            for key, row in sheets.items()
        }
        counted, found = [], defaultdict[str, list[int]](list)
        for record in Progress(self.rows["record"], "Migrating the grades", unit="grade"):
            sheet = record.sheet and msgspec.convert(record.sheet, AnswerSheet)
            sheet = sheet and sheet.worth(sheet.points or points[record.lesson])
            upload = self._counting(record, sheet, found[record.lesson])
            if upload and sheet:
                latest = fact = judged.get((upload.content, record.lesson))
                parts = latest.sheet.worth(sheet.points).parts if latest else []
                if not fact or any(part not in parts for part in sheet.parts):
                    fact = self.add(kinds.Judged(upload.content, record.lesson, {}, sheet))
                    if latest and record.key:
                        judged[upload.content, record.lesson] = self.add(latest)
                self.versions[record.student, record.lesson] = Version(
                    upload.id, fact.seq, sheet.points
                )
                counted.append((record, upload, sheet, latest.sheet if latest else sheet))
        for lesson, ids in ((x, ids) for x, ids in found.items() if ids):
            named = [lesson] if any(self.uploads[id].content for id in ids) else []
            self.add(kinds.Download(f"found in {lesson}", "submitted/", now(), named, ids))
        for mark in marks_of(counted, self.rows, names):
            self.add(mark)

    def _counting(self, record: Any, sheet: AnswerSheet | None, found: list[int]) -> Upload | None:
        """The work of format 1, and what plain nbgrader has graded, is only in submitted/."""
        standing = self.standings.get((record.student, record.lesson))
        upload = self.uploads.get(standing.upload) if standing else None
        if (upload and record.key) or (self.rows["owner"] and not sheet):
            return upload
        path, lesson = self.workspace.submitted(record.student, record.lesson), record.lesson
        owner = upload.owner if upload else Alias(record.student, record.name, "version 1")
        self.keys[record.student].append(owner.key)
        origin, late = str(path.relative_to(self.workspace.out)), "late" in record.notes or None
        new = Upload(0, new_tag(), owner, lesson, origin, notes=record.notes, is_late=late)

        def keep(each: Upload) -> Upload:
            found.append(id := max(self.uploads, default=0) + 1)
            return self.uploads.setdefault(id, self.add(replace(each, id=id)))

        if sheet:
            own = replace(new, tag=new.tag if upload else record.submission_id, content=new_tag())
            if path.is_file() and lesson in self.lessons:
                own = with_notebook(
                    own, read_notebook(path.read_bytes()), self.lessons[lesson], self.workspace
                )
            if not upload or upload.work != own.work:
                upload = keep(replace(own, covers=[part.id for part in sheet.parts], lacks=[]))
        if not self.rows["owner"] and (record.problem or record.kept_previous or not sheet):
            keep(replace(new, problem=record.problem or "a later upload could not be read"))
        return upload

    def take_people(self) -> None:
        """Everyone keeps their id. Only those whom today's rules would not find are settled."""
        rosters = defaultdict(list)
        for row in self.rows["owner"]:
            is_listed = any(name.startswith("roster") for name in row.lists)
            for name in (x for x in row.lists if x.startswith("roster") or not is_listed):
                rosters[name].append(self.aliases[row.key])
        owners = {upload.owner.key for upload in self.uploads.values()}
        for name, own in rosters.items():
            own = [alias for alias in own if name.startswith("roster") or alias.key not in owners]
            if own:
                self.add(kinds.Export(now(), [], [kinds.Entry([alias]) for alias in own]))
        moved = {row.student for row in self.rows["owner"] if row.settled}
        for _ in range(3):  # To settle one student can change the id of another.
            for student in sorted(moved):
                self.add(kinds.Identified(student, self.keys[student]))
            today = self._term().people.student
            moved = {x for x, keys in self.keys.items() if any(today[key] != x for key in keys)}
        groups: dict[Key, set[str]] = defaultdict(set)
        for row in self.rows["member"]:
            groups[row.holder, row.lesson] |= {row.holder, row.member}
        for (_, lesson), members in groups.items():
            self.add(kinds.Grouped([self.keys[x][0] for x in sorted(members)], lesson))
        # A member's own work counted for them. Only a group's draft is now replaced.
        for (_, lesson), members in groups.items():
            for each in [lesson] if lesson else self.lessons:
                counted = {
                    self.versions[x, each].upload: x for x in members if (x, each) in self.versions
                }
                if not all(self._is_draft(*pair) for pair in combinations(sorted(counted), 2)):
                    for student in counted.values():
                        self.add(kinds.Grouped(self.keys[student][:1], each))

    def _is_draft(self, first: int, second: int) -> bool:
        downloads = {row.download for row in self.rows["upload"] if row.id in (first, second)}
        one, other = self.uploads[first], self.uploads[second]
        is_one_name = one.owner.name and one.owner.name == other.owner.name
        return bool(is_one_name or (len(downloads) > 1 and one.answered < other.answered))

    def take_decisions(self) -> None:
        students = {row.key: row.student for row in self.rows["owner"]}
        for row in (row for row in self.rows["upload"] if row.accepted):
            keys = self.keys[students[row.owner]]
            seen = [
                x.id for x in self.uploads.values() if x.id <= row.accepted and x.owner.key in keys
            ]
            self.add(kinds.Accepted(keys[0], row.lesson, Version(row.id), seen))
        term = self._term()
        for (student, lesson), version in self.versions.items():
            # It first came along with another lesson, and counted all the same.
            if all(
                u.id in x.along
                for u, x in term.work(student, lesson).arrivals
                if u.id == version.upload
            ):
                self.add(kinds.Accepted(self.keys[student][0], lesson, version, [version.upload]))
        for row in self.rows["change"]:
            time = datetime.fromisoformat(row.time)
            self.add(kinds.Logged(time, row.student, row.lesson, row.after, Version(), row.cause))
        term, was_exported = self._term(), (self.workspace.out / "upload").is_dir()
        for key in sorted(
            {*self.versions, *self.standings}, key=lambda x: self.versions.get(x, Version()).upload
        ):
            student, lesson = key
            if student not in term.people.everyone:
                continue
            shared = (
                self.versions[x, lesson] for x in term.team(*key) if (x, lesson) in self.versions
            )
            version = self.versions.get(key) or next(shared, Version())
            standing = self.standings.get(key)
            grade = standing.logged if standing and standing.logged else term.result(*key).figures
            self.add(kinds.Logged(now(), student, lesson, grade, version, ""))
            # Format 1 kept no note of which grades `lms` had written, only its files.
            if standing.exported if standing else was_exported and grade["total"] is not None:
                total = grade["total"] and round(grade["total"], 6)
                total = total if version.upload or lesson == kinds.TERM else 0
                self.add(kinds.Sent(self.keys[student][0], lesson, total, version))

    def _term(self) -> Term:
        return Term(Facts(self.facts), Rules(), {})


def _row(row: sqlite3.Row) -> SimpleNamespace:
    cells = dict(row)
    parsed = {x: json.loads(cells[x]) for x in _JSON.split() if isinstance(cells.get(x), str)}
    return SimpleNamespace(**cells | parsed)


def _alias(row: Any) -> Alias:
    system = "version 1" if row.system == "unknown" else row.system
    id = row.key if system in ("folder", "version 1") else row.id
    return Alias(id, row.name, system, row.login, row.email, row.number)
