"""Random terms: nothing is lost, a repeat changes nothing, and no grade moves unseen."""

import hashlib
import io
import json
import re
from contextlib import redirect_stdout
from itertools import count

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from grading.lms.feedback_zip import zipped
from tests.grading.terms import ONE, TWO, WRONG, Course, killed_after
from tests.grading.tiny_course import HALVE, cell

IDS = ["11", "12", "13"]
ANSWERS = [HALVE, WRONG, "def halve(x):\n    raise Unfinished()", None]  # None is a broken file.
ROSTER = f"Student,ID,Section,{ONE} (1),{TWO} (2)\n" + "".join(f"S{x},{x},A,,\n" for x in IDS)
lessons = st.sampled_from([ONE, TWO])
hand_ins = st.dictionaries(lessons, st.sampled_from(ANSWERS), min_size=1)
classes = st.dictionaries(st.sampled_from(IDS), hand_ins, min_size=1)


class RandomTerm(RuleBasedStateMachine):
    def __init__(self, root):
        super().__init__()
        self.term, self.numbers = Course(root), count(9000)
        self.downloads, self.tags, self.marks = [], set(), {}
        self.said, self.grades, self.exported = "", {}, set()

    def act(self, action, *arguments):
        with redirect_stdout(io.StringIO()) as printed:
            try:
                action(*arguments)
            finally:  # The TA has also seen what a killed run printed.
                self.said += printed.getvalue()

    def made(self, work, by_canvas):
        files = {}
        for student, own in work.items():
            tag = next(self.numbers)
            notebooks = {
                f"{x}.ipynb": self.term.work(x, halve=f"{code}\n# tag {tag}", why="Since.")
                if code
                else b"{"
                for x, code in own.items()
            }
            self.tags |= {(student, x, str(tag)) for x, code in own.items() if code}
            files[f"s_{student}_{tag}_h.zip" if by_canvas else f"{student}/h.zip"] = zipped(
                notebooks
            )
        self.downloads.append(self.term.download(files))
        return self.downloads[-1]

    def run(self, download, kill=None):
        fixed = {key: self.grades[key][0] for key in self.exported}
        if kill:
            with killed_after(kill):
                self.act(self.term.run, download)
        self.act(self.term.run, download)
        assert fixed.items() <= self.term.scores().items()

    @initialize(work=classes)
    def begin(self, work):
        self.run(self.made(work, True))

    @rule(work=classes, by_canvas=st.booleans(), kill=st.none() | st.integers(1, 14))
    def upload(self, work, by_canvas, kill):
        self.run(self.made(work, by_canvas), kill)

    @rule(which=st.integers(0, 20))
    def repeat(self, which):
        def files():
            tables = [*self.term.out.glob("*.csv"), *self.term.out.glob("feedback/**/*.html")]
            return {path: path.read_text() for path in tables if path.name != "ignored.csv"}

        before = files()
        self.run(self.downloads[which % len(self.downloads)])
        assert files() == before

    @precondition(lambda self: any(auto for auto, _ in self.grades.values()))
    @rule(which=st.integers(0, 20), points=st.sampled_from([0.5, 1, 2]))
    def mark(self, which, points):
        keys = [key for key, (auto, _) in self.grades.items() if auto]
        student, lesson = key = keys[which % len(keys)]
        with self.term.gradebook() as book:
            grade = book.find_grade("why" if lesson == ONE else "how", lesson, lesson, student)
            grade.manual_score, grade.needs_manual_grade = points, False
            book.db.commit()
        self.marks[key] = f"{points:g}"
        self.run(self.downloads[-1])

    @rule(lesson=lessons)
    def export(self, lesson):
        def write():
            _, filled = self.term.export(ROSTER, "--lesson", lesson)
            written = re.findall(r"S\d+,(\d+),A,[\d.]+", filled or "")
            self.exported |= {(student, lesson) for student in written}

        self.act(write)

    @rule(student=st.sampled_from(IDS))
    def accept(self, student):
        self.act(self.term.do, "accept", "--student", student)

    @rule(points=st.integers(1, 5), kill=st.none() | st.integers(1, 14))
    def update(self, points, kill):
        self.term.edit_master(
            lambda nb: cell(nb, "halve_test").metadata.nbgrader.update(points=points)
        )
        self.run(self.downloads[-1], kill)

    @invariant()
    def nothing_is_lost(self):
        kept = set()
        for row in (row for row in self.term.table("uploads.csv") if row["stored"]):
            text = (self.term.out / row["stored"]).read_text()
            assert hashlib.sha256(text.encode()).hexdigest() in row["stored"]
            [tag] = re.findall(r"# tag (\d+)", json.dumps(json.loads(text)["cells"]))
            kept.add((row["student"], row["lesson"], tag))
        assert kept == self.tags
        assert self.marks.items() <= self.term.scores("manual_score").items()

    @invariant()
    def every_change_is_logged_and_told(self):
        manual, logged = self.term.scores("manual_score"), {}
        grades = {key: (auto, manual[key]) for key, auto in self.term.scores().items()}
        for row in self.term.table("changes.csv"):
            key = row["student"], row["lesson"]
            assert logged.get(key, ("", "")) == (row["auto_before"], row["manual_before"])
            logged[key] = row["auto_after"], row["manual_after"]
        assert logged == {key: grade for key, grade in grades.items() if grade[0]}
        changed = self.said.partition("Grades that have changed")[2]
        for key, grade in self.grades.items():
            if grade[0] and grade != grades[key]:
                assert re.search(rf"{' '.join(key)}: (auto|manual) ", changed)
        self.said, self.grades = "", grades


@pytest.mark.parametrize("terms", [3, pytest.param(25, marks=pytest.mark.audit)])
def test_random_terms(tmp_path_factory, terms):
    how = settings(
        max_examples=terms,
        stateful_step_count=14,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    make = seed(terms)(lambda: RandomTerm(tmp_path_factory.mktemp("term")))
    run_state_machine_as_test(make, settings=how)
