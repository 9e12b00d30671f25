"""Lays sheets out so that each prints on one page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from grading.assessment.oral.ideas import Idea
from grading.assessment.oral.interview import Interview
from grading.progress import Progress
from grading.reports.pages.rendering import render

# A page cannot run a script to measure itself, so the size of its type follows from a count of
# rows. The height fits both A4 and Letter.
_PAGE_POINTS, _LINE_HEIGHT, _LARGEST_TYPE = 700, 1.3, 11
_ROW_CHARACTERS = 85
_FIXED_ROWS = 21  # Headings, margins, and the sheet's own sentences.
_MOST_CODE_ROWS = 45
_LONGEST_OUTPUT = 400


@dataclass(frozen=True)
class Sheet:
    """`remark` says why there is no `interview`. The sheet then shows the `stored_code`."""

    student: str
    lesson: str
    upload: int
    idea: Idea
    interview: Interview | None
    remark: str = ""
    stored_code: str = ""

    @property
    def code(self) -> str:
        """Without blank lines, and cut off with a note if it is too long for the page."""
        text = self.interview.code if self.interview else self.stored_code
        lines = [line for line in text.expandtabs().split("\n") if line.strip()]
        kept, rows = [], 0
        for line in lines:
            if (rows := rows + _rows(line)) > _MOST_CODE_ROWS:
                break
            kept.append(line)
        if len(kept) < len(lines):
            kept.append(f"# Lines left out for lack of room: {len(lines) - len(kept)}.")
        return "\n".join(kept)

    @property
    def type_size(self) -> float:
        texts = [self.code, self.idea.question, self.idea.answer, self.student]
        if found := self.interview:
            outputs = [found.output, found.expected]
            texts += [found.question, found.given]
            if found.change:
                outputs.append(found.change.output)
                texts += [found.change.before, found.change.after]
            texts += [output[:_LONGEST_OUTPUT] for output in outputs]
        rows = _FIXED_ROWS + sum(map(_rows, texts))
        return round(min(_LARGEST_TYPE, _PAGE_POINTS / (_LINE_HEIGHT * rows)), 1)


def _rows(text: str) -> int:
    return sum(math.ceil(len(line) / _ROW_CHARACTERS) or 1 for line in text.splitlines())


def page(title: str, sheets: Sequence[Sheet]) -> str:
    steps = Progress(sheets, "Laying out the sheets", unit="sheet")
    return render("oral.html", title=title, sheets=steps, longest_output=_LONGEST_OUTPUT)
