"""ILIAS, and its branch StudOn. Its download is `[Team_<id>/]<last>_<first>_<login>_<id>/`."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Self

from grading.lms.owner import Names, Owner
from grading.lms.roster import Column, Files, Member, Page, Roster, joined, table, words
from grading.records.facts import Alias, Entry
from grading.records.names import plain_id, plain_student
from grading.records.spreadsheet import Spreadsheet

TEAM = re.compile(r"Team[_ ]\d+", re.IGNORECASE)
_FOLDER = re.compile(r"(?P<last>[^_]+)_(?P<first>.+)_(?P<login>[^_]+)_(?P<id>\d+)")
# ILIAS translates this prefix, and then spells it in ASCII.
_LATE = re.compile(
    r"(late submission|versp(ä|ae)tete abgabe|soumission tardive) - ",
    re.IGNORECASE,
)


def owners(names: Names, known: Collection[str]) -> dict[str, Owner]:
    """An ordinary folder may have this shape by chance, so most must, each with its own id."""
    folders = [name for name, is_folder in names.items() if is_folder]
    matches = {name: match for name in folders if (match := _FOLDER.fullmatch(name))}
    ids = {match["id"] for match in matches.values()}
    if 2 * len(matches) <= len(folders) or len(ids) < len(matches):
        return {}
    return {
        name: Owner(
            match["id"],
            f"{match['first']} {match['last']}".replace("_", " "),
            system="ILIAS",
            login=match["login"],
        )
        for name, match in matches.items()
    }


def flag_late(found: Mapping[tuple[str, ...], Owner]) -> dict[tuple[str, ...], Owner]:
    """StudOn flags no file. So only where one has the prefix are the others known to be on time."""
    own = {parts: owner for parts, owner in found.items() if owner.system == "ILIAS"}
    late = {parts for parts in own if any(map(_LATE.match, parts))}
    return {**found, **{x: replace(own[x], is_late=x in late) for x in own if late}}


class StatusFile(Roster):
    SYSTEM = "StudOn"
    STEPS = (
        "In the assignment's submissions, upload {archive} as the zip with the status file.",
        "ILIAS 9 takes the feedback from that zip. On StudOn, upload {feedback} as multi-feedback.",
    )

    @classmethod
    def read(cls, sheet: Spreadsheet) -> Self | None:
        members = []
        if found := table(sheet, "update", "usr_id", "mark"):
            for row, cells in (each for each in found[1] if each[1]["usr_id"]):
                name, login = joined(cells, "firstname", "lastname"), joined(cells, "login")
                members.append(Member.of(row, "ILIAS", cells["usr_id"], name, login=login))
        elif found := table(sheet, "update", "team_id", "logins", "mark"):
            for row, cells in found[1]:
                if logins := cells["logins"].replace(",", " ").split():
                    entry = Entry([Alias(plain_student(login)) for login in logins])
                    members.append(Member(cells["team_id"], cells["logins"], row, entry))
        return cls(sheet, found[0], members) if found else None

    def column(self, lessons: Sequence[str], course: Collection[str], named: int | None) -> Column:
        index = self.titles.index("mark") if named is None else named
        return Column(index, self.header[index])

    def put(self, member: Member, column: Column, points: float, mark: str) -> str:
        self.sheet.put(member.row, self.titles.index("update"), "1")  # Or the row is not imported.
        return super().put(member, column, points, mark)

    def feedback(self, page: Page) -> str | None:
        alias = next((x for x in page.aliases if x.system == "ILIAS"), None)
        return f"multi_feedback/{_folder(alias)}" if alias else None

    def archive(self, pages: Sequence[Page]) -> Files:
        """ILIAS 9 refuses a zip without its own folders, and gives a team's files to all in it."""
        files = {"status.csv": self.sheet.to_bytes()}
        if "team_id" in self.titles:
            for page in pages:
                team, person = words(page.member.id), _folder(page.upload.owner)
                files[f"multi_feedback/Team_{team}/{person}/{page.name}"] = page.shared
            return files
        empty = {f"multi_feedback/{_folder(x.entry.people[0])}/": b"" for x in self.members[:1]}
        return files | (self.feedback_files(pages) or empty)


def _folder(alias: Alias) -> str:
    first, _, last = alias.name.rpartition(" ")
    login = re.sub(r"[_/\\]", "-", alias.login or "login")
    return f"{words(last)}_{words(first)}_{login}_{plain_id(alias.id)}"
