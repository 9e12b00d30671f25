"""An output folder with its course: where the facts and the rules are read from."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from grading.course import Lesson, lessons_by_name
from grading.course.public import refuse_public
from grading.course.rules import Rules, read_rules
from grading.errors import Refusal
from grading.grades.term import Term
from grading.grades.work import Plan
from grading.migration import upgrade
from grading.records.adjustments import Adjustment, read_adjustments
from grading.records.store import Store
from grading.workspace import Workspace


class TermFolder:
    """A folder of an earlier format is migrated when it is opened."""

    def __init__(self, workspace: Workspace, course: Path) -> None:
        self.workspace, self.course, self.store = workspace, course, Store(workspace.facts)
        self.lessons: Mapping[str, Lesson] = lessons_by_name(course)
        self._last: Term | None = None
        upgrade(workspace, self.lessons)

    def read(self) -> Term:
        rows = read_adjustments(self.workspace.adjustments, self.lessons)
        return self._term(read_rules(self.course), rows)

    def read_for_marking(self) -> Term:
        """Marking needs no rule or adjustment, so a slip in adjustments.csv does not stop it."""
        return self._term(Rules(), [])

    def _term(self, rules: Rules, rows: Sequence[Adjustment]) -> Term:
        facts, last = self.store.read(), self._last
        if last and (last.facts, last.rules, last.rows) == (facts, rules, rows):
            return last  # With all the grades that it has worked out.
        used = {upload.lesson for upload in facts.uploads.values()}
        used |= {lesson for download in facts.downloads for lesson in download.lessons}
        plans = {name: _plan(lesson) for name, lesson in self.lessons.items() if name in used}
        self._last = Term(facts, rules, plans, rows)
        return self._last


def _plan(lesson: Lesson) -> Plan:
    parts = {x.id: x.test_ids for x in lesson.exercises} | {x: [x] for x in lesson.question_ids}
    return Plan(parts, lesson.points, lesson.question_ids, lesson.is_project)


@contextmanager
def term_in(workspace: Workspace) -> Iterator[TermFolder]:
    """Locks a folder that has been graded into."""
    # The same checkout has another path on Windows than in WSL2 or in a container.
    if not lessons_by_name(workspace.course):
        graded = {path.name for path in workspace.out.glob("submitted/*/*") if path.is_dir()}
        if not (here := lessons_by_name(Path.cwd())) or graded - here.keys():
            raise Refusal(
                f"The lessons were in {workspace.course}, which has moved. "
                "Repeat this command in the course's checkout."
            )
        workspace.remember_course(Path.cwd())
    refuse_public(workspace.out, workspace.course)
    with workspace.locked():
        yield TermFolder(workspace, workspace.course)
