"""Grades nbgrader's plain test cells: those that have asserts, and no call of `check`.

The notebook runs in a confined worker, and the master's test cells run here, on stand-ins for its
objects. The first run meets the whole tests, and gives the points. If a test fails, a second run in
a new worker meets only the visible parts, and only that run's messages are shown.
"""

import ast
import io
import pickle
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from typing import Any

from bandit_utils.errors import CheckFailed, CourseError, Unavailable
from bandit_utils.guards.limits import cpu_limit
from bandit_utils.notebook.answers import Finding
from bandit_utils.notebook.cells import Cell
from bandit_utils.notebook.dependencies import Dependencies, names_in
from bandit_utils.notebook.installing import INSTALL_ID
from bandit_utils.notebook.kernel import Ended, Stalled
from bandit_utils.notebook.outline import Exercise
from bandit_utils.notebook.runner import Runner, Spot
from bandit_utils.notebook.steps import SETUP, Code, Look, Step
from grading.course import Lesson
from grading.intake.hand_in import HandIn
from grading.judging.assert_scope import AssertScope
from grading.judging.cases import NONE_FOR_ASSERTS
from grading.judging.doubts import STALLED, doubt_about
from grading.judging.notes import notes_on_run, shown_code
from grading.judging.origins import origins_of
from grading.records.answer_sheet import Answer, Verdict
from grading.worker.fork_client import ForkServer
from grading.worker.proxy import Worker
from grading.worker.stand_ins import Link

TEST_SECONDS = 30  # nbgrader's own limit for a cell.
_FILE = "<test>"
_HIDDEN_FAILED = "Your answer fails only the hidden part of this test."
_MOST_DETAIL = 2000


class AssertRun:
    """One student's notebook, and the plain tests of its lesson."""

    def __init__(self, lesson: Lesson, work: HandIn, confined: bool) -> None:
        self._lesson, self._work, self._confined = lesson, work, confined
        self._tests = {exercise.id: exercise.tests[0] for exercise in lesson.outline.asserts}
        self._needs = Dependencies(lesson.outline, work.cells)
        self._steps = list(self._plan())

    def answers(
        self, notes: list[str], logged: Callable[[str, Exception], Verdict]
    ) -> list[Answer]:
        """One for each test cell. `logged` takes a fault that lies with the test or the grader."""
        whole, _ = self.outcomes(hidden=True)
        is_failed = any(isinstance(outcome, Exception) for outcome in whole.values())
        visible, runner = self.outcomes(hidden=False) if is_failed else ({}, None)
        notes += [x for x in notes_on_run(runner.results if runner else {}) if x not in notes]
        answers = []
        for exercise in self._lesson.outline.asserts:
            id, finding = exercise.id, self._finding(exercise, runner)
            if not isinstance(failure := whole[id], Exception):
                verdict = self._earned(id, failure)
            elif _is_our_fault(failure):
                verdict = logged(id, failure)
            else:
                verdict = self._failed(finding, failure, visible[id])
            answers.append(Answer(id, id, shown_code(finding, self._work), {id: verdict}))
        return answers

    def new_runner(self) -> Runner:
        return Runner(lambda: Worker(ForkServer.shared(self._confined), self._work.files))

    def finding_of(self, exercise: Exercise) -> Finding:
        """The cells behind one test, and its spot in the run. Nothing is run for this."""
        looks = ((i, step) for i, step in enumerate(self._steps) if isinstance(step, Look))
        spots = (Spot(exercise.id, i) for i, look in looks if look.exercise.id == exercise.id)
        return replace(self._finding(exercise, None), spot=next(spots))

    def outcomes(self, hidden: bool) -> tuple[dict[str, Any], Runner]:
        """What each test cell raised, or else the value of its last line."""
        runner = self.new_runner()
        outcomes: dict[str, Any] = {}
        scopes: dict[Worker, AssertScope] = {}

        def visit(worker: Worker, spot: Spot, _: Any) -> bool:
            is_test = isinstance(self._steps[spot.step], Look)
            if not is_test or isinstance(outcomes.get(spot.exercise), Ended):
                return False
            test = self._tests[spot.exercise]
            value: Exception | float | None
            try:
                with worker.asserting(TEST_SECONDS), cpu_limit(TEST_SECONDS):
                    if worker not in scopes:
                        scopes[worker] = AssertScope(self._lesson.cells, Link(worker))
                    scopes[worker].advance_to(test)
                    value = _run(test.source if hidden else test.visible_source, scopes[worker])
            except Exception as error:
                value = error
            if isinstance(value, CheckFailed) and value.mistake == "too_slow":
                value = Ended(value.summary)  # It may have been stopped in the middle of a message.
            if isinstance(value, Ended):
                outcomes[spot.exercise] = value
                raise value  # The runner starts a new worker, and the other tests go on.
            outcomes.setdefault(spot.exercise, value)
            return len(outcomes) == len(self._tests)

        runner.run(self._steps, visit)
        return outcomes, runner

    def _plan(self) -> Iterator[Step]:
        """The student's cells in their order. Locked cells are the master's, as in nbgrader."""
        master, cells, outline = self._lesson.cells, self._work.cells, self._lesson.outline
        origins = origins_of(master, cells)
        restored = [i for i, c in enumerate(master) if c.kind == "code" and c.is_locked]
        lost = [i for i in restored if i not in origins]
        # In a lesson with a setup cell, a demonstration is slow and the tests rarely need it.
        has_setup = any(cell.id != INSTALL_ID for cell in outline.setup)
        needed = set().union(*map(self._cells_behind, self._tests.values()))
        yield from (Code(SETUP, cell.source) for cell in outline.setup)
        for i, (cell, origin) in enumerate(zip(cells, origins, strict=True)):
            while lost and origin is not None and lost[0] < origin:
                yield from self._locked_steps(SETUP, master[lost.pop(0)])
            if origin in restored and origins.index(origin) == i:
                yield from self._locked_steps(i, master[origin])
            elif cell.kind == "code" and (
                i in needed or not (has_setup and outline.is_demonstration(cell))
            ):
                yield Code(i, cell.source)
        for origin in lost:
            yield from self._locked_steps(SETUP, master[origin])

    def _locked_steps(self, place: int, cell: Cell) -> Iterator[Step]:
        if cell.grade_id in self._tests:
            yield Look(place, Exercise(str(cell.grade_id), str(cell.grade_id)))
            # An answer below may rely on what the visible part imports.
            statements = Cell(cell.visible_source).statements
            imports = [x for x in statements if isinstance(x, ast.Import | ast.ImportFrom)]
            yield from (Code(place, ast.unparse(statement)) for statement in imports)
        elif not cell.is_test:
            yield Code(place, cell.source)

    def _cells_behind(self, test: Cell) -> set[int]:
        return set().union(*map(self._needs.of, names_in(test).read))

    def _finding(self, exercise: Exercise, runner: Runner | None) -> Finding:
        """The student's own cells that the test could depend on, and the errors that they met."""
        master, cells = self._lesson.cells, self._work.cells
        given = {cell.visible_source.strip() for cell in master if not cell.is_answer}
        above = [c.grade_id for c in master[: master.index(exercise.tests[0])] if c.is_answer]
        behind = self._cells_behind(exercise.tests[0])
        behind |= {i for i, cell in enumerate(cells) if cell.grade_id in above[-1:]}
        own = {i: cells[i] for i in sorted(behind) if cells[i].source.strip() not in given}
        results = runner.results.items() if runner else ()
        troubles = {s: r for s, r in results if s.cell in behind and (r.error or r.is_left_out)}
        return Finding(exercise, self._steps, None, False, (), own, troubles)

    def _earned(self, id: str, value: float | None) -> Verdict:
        """As in nbgrader, a number on the last line of a test is the points that it gives."""
        most = next(c.points or 0 for c in self._lesson.written_cells if c.grade_id == id)
        if value is None or value == most or not value >= 0:
            return Verdict("passed", passed_visibly=True)
        if value > most:
            doubt = f"the test's last line gives more than its {most:g} points. Give it a mark"
            return Verdict("doubtful", "This test could not give a score.", doubt=doubt)
        summary = "Your answer earns only a part of this test's points."
        return Verdict("failed", summary, brief=summary, share=value / most)

    def _failed(self, finding: Finding, failure: Exception, visible: Any) -> Verdict:
        if isinstance(failure, Stalled):
            return STALLED
        if any(cell.has_stub for cell in finding.cells.values()) and (
            isinstance(failure, NotImplementedError | NameError)
        ):
            summary = "Not finished yet: your code still has the line that raises an error."
            verdict = Verdict("failed", summary, mistake="unfinished", brief="not finished.")
        elif isinstance(visible, Exception):
            summary = "Your answer fails this test."
            detail = _explained(visible, finding.exercise.tests[0].visible_source)
            verdict = Verdict("failed", summary, detail, brief="it fails a visible assert.")
        else:
            brief = "it fails a hidden assert."
            verdict = Verdict(
                "failed", _HIDDEN_FAILED, NONE_FOR_ASSERTS, brief=brief, passed_visibly=True
            )
        if isinstance(failure, ImportError | FileNotFoundError):
            failure = Unavailable("", str(visible) if isinstance(visible, Exception) else "")
        doubt = doubt_about(finding, failure)
        return replace(verdict, outcome="doubtful", doubt=doubt) if doubt else verdict


def faults_in_asserts(lesson: Lesson) -> Iterator[str]:
    """Where the lesson's own solution does not pass, when it is graded as a student's would be."""
    work = HandIn.of(lesson.notebook)
    for id, outcome in AssertRun(lesson, work, confined=False).outcomes(hidden=True)[0].items():
        if isinstance(outcome, Exception):
            source = next(cell.source for cell in lesson.cells if cell.grade_id == id)
            why = " ".join(_explained(outcome, source).split())
            yield f"the solution fails the test {id}: {why} (see docs/asserts.md)"


def _run(source: str, scope: AssertScope) -> float | None:
    """Run a test cell, and return the number that a notebook would show below it, if any."""
    text, tree = Cell(source).python
    if isinstance(tree, SyntaxError):
        raise tree
    match tree.body:
        case [*body, ast.Expr(last)] if not text.rstrip().endswith(";"):
            pass
        case _:
            body, last = tree.body, ast.Constant(None, lineno=1, col_offset=0)
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        # Under `python -O`, compile would leave the asserts out.
        exec(compile(ast.Module(body, []), _FILE, "exec", optimize=0), scope)
        value = eval(compile(ast.Expression(last), _FILE, "eval"), scope)
    with suppress(ValueError):
        return float(repr(value))
    return None


def _is_our_fault(failure: Exception) -> bool:
    """Whether the test or the grader has failed, whatever the student's answer may be."""
    kinds = ImportError, SyntaxError, pickle.PicklingError, OSError, RuntimeError
    return isinstance(failure, kinds) and not (
        isinstance(failure, CourseError) or "from_notebook" in vars(failure)
    )


def _explained(error: Exception, source: str) -> str:
    frames: Sequence[Any] = traceback.extract_tb(error.__traceback__)
    lines, numbers = source.split("\n"), [f.lineno for f in frames if f.filename == _FILE]
    said = f"{type(error).__name__}: {' '.join(map(str, error.args))}".strip(": ")
    place = [line.strip() for number in numbers[:1] for line in lines[number - 1 : number]]
    return "\n".join([*place, error.summary if isinstance(error, Ended) else said])[:_MOST_DETAIL]
