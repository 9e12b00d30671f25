"""Each student's points go into their row, and whatever does not fit is reported."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from grading.errors import Refusal
from grading.lms.export import number
from grading.lms.layouts import Layout, Member


@dataclass(frozen=True)
class Total:
    """A student's points. While they are not final, `points` is None and `remark` says why."""

    student: str
    points: float | None
    remark: str = ""


@dataclass
class Outcome:
    written: int = 0
    maximum: float = 0.0  # What full marks became.
    left_out: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    without_work: list[str] = field(default_factory=list)


def fill(layout: Layout, totals: Sequence[Total], full_marks: float) -> Outcome:
    """Change the layout's sheet. Points are scaled to the export's maximum, if it states one."""
    outcome = Outcome(maximum=_maximum(layout) or full_marks)
    mark = layout.sheet.decimal_mark([layout.maximum, *_examples(layout)])
    rows = _rows_by_student(layout, totals)
    claims = Counter(id(member) for members in rows.values() for member in members)
    for total in totals:
        members = rows[total.student]
        if len(members) != 1:
            outcome.left_out.append(f"{total.student}: matches {len(members) or 'no'} rows")
            continue
        [member] = members
        who = f"{total.student} ({member.name})"
        before = member.row[layout.column]
        if claims[id(member)] > 1:
            outcome.left_out.append(f"{who}: another student's work matches the same row")
        elif total.points is None:
            outcome.left_out.append(f"{who}: {total.remark}")
        elif before.upper() == "EX":
            outcome.remarks.append(f"{who}: is excused, and stays so")
        else:
            points = round(total.points * outcome.maximum / full_marks, 2)
            _write(layout, member, f"{points:g}".replace(".", mark))
            outcome.written += 1
            if before.strip("-") and number(before) != points:
                outcome.remarks.append(f"{who}: {before} was replaced by {points:g}")
            if total.remark:
                outcome.remarks.append(f"{who}: {total.remark}")
    outcome.without_work = [f"{m.id} ({m.name})" for m in layout.members if id(m) not in claims]
    return outcome


def _write(layout: Layout, member: Member, grade: str) -> None:
    layout.sheet.put(member.row, layout.column, grade)
    if layout.update_column is not None:
        layout.sheet.put(member.row, layout.update_column, "1")


def _maximum(layout: Layout) -> float | None:
    maximum = number(layout.maximum)
    if layout.maximum and (maximum is None or re.search(r"[.,]\d{3}$", layout.maximum)):
        raise Refusal(f"its maximum grade, {layout.maximum}, is ambiguous. Write it like 1000.00.")
    return maximum


def _examples(layout: Layout) -> list[str]:
    """Cells that may show the decimal mark: the column to fill first, then all the others."""
    rows = [member.row for member in layout.members]
    return [row[layout.column] for row in rows] + [cell for row in rows for cell in row.cells]


def _rows_by_student(layout: Layout, totals: Sequence[Total]) -> dict[str, list[Member]]:
    """A number is the LMS's id. A folder's name may be a login, but never a student's name."""
    index = defaultdict(list)
    for member in layout.members:
        index[_key(member.id)].append(member)
        if member.login and not member.login.isdigit():
            index[_key(member.login)].append(member)
    return {total.student: index[_key(total.student)] for total in totals}


def _key(text: str) -> str:
    """A spreadsheet may have added or dropped the zeros around an id."""
    match = re.fullmatch(r"'?0*(\d+)(?:[.,]0{1,2})?", text)
    return match[1] if match else text.casefold()
