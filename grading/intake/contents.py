"""What a notebook holds, compared with its lesson. This is worked out once for each notebook."""

import hashlib
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from bandit_utils.notebook.catalog import METADATA_KEY
from bandit_utils.notebook.cells import Cell
from bandit_utils.notebook.revisions import handed_out_keys, key_of
from grading.course import Lesson


@dataclass(frozen=True)
class Contents:
    """`work`, `answered` and `lacks` are those of an `Upload`.

    Attributes:
        missing: the exercises and questions of which the notebook has no trace.
    """

    work: str
    answered: int
    missing: Sequence[str]
    lacks: Sequence[str]

    @classmethod
    def of(cls, notebook: Mapping[str, Any], cells: Sequence[Cell], lesson: Lesson) -> Self:
        """`cells` are the notebook's. To run it and save it again makes no other `work` of it."""
        about = notebook["metadata"].get(METADATA_KEY, {})
        typed = [(cell.kind, cell.source, cell.attachments) for cell in cells]
        beside = [about.get("files"), about.get("documents")]
        work = hashlib.sha256(json.dumps([typed, beside]).encode()).hexdigest()
        missing = lesson.missing_from(cells)
        lacks = [x for x in missing if not _was_handed_out(x, lesson, handed_out_keys(about))]
        return cls(work, lesson.answered_in(cells), missing, lacks)


def _was_handed_out(part: str, lesson: Lesson, keys: Collection[str]) -> bool:
    """Then the student has deleted its cells, and their revision is not at fault."""
    texts = [test.visible_source for x in lesson.exercises if x.id == part for test in x.tests]
    texts += [lesson.cells[i - 1].source for i, x in enumerate(lesson.cells) if x.grade_id == part]
    return any(key_of(text) in keys for text in texts)
