"""A term of the tiny course, with a second lesson, as a TA goes through it."""

import json
from contextlib import contextmanager, suppress
from itertools import count

from sqlalchemy import Engine, event

from bandit_utils.checks import storage
from grading.cli import main
from grading.lms.feedback_zip import zipped
from grading.oracles.source import make_oracle
from tests.grading.tiny_course import DOUBLE, HALVE, LESSON, ORACLES, Classroom

ONE, TWO = LESSON, "02_more"
WRONG = "def halve(x):\n    return x"


def renamed(text):
    for old, new in {"double": "twice", "halve": "bisect", "why": "how", "Doubl": "Twic"}.items():
        text = text.replace(old, new)
    return text


class Killed(BaseException):
    pass


@contextmanager
def killed_after(transactions):
    """The block is stopped when it wants one more. The list says whether that came about."""
    kills, begun = [], count()

    def begin(_):
        if next(begun) >= transactions:
            kills.append(True)
            raise Killed

    event.listen(Engine, "begin", begin)
    try:
        with suppress(Killed):
            yield kills
    finally:
        event.remove(Engine, "begin", begin)


class Course(Classroom):
    """Each lesson has 7 points from tests, and 2 for a written answer that is left blank here."""

    def __init__(self, root):
        super().__init__(root)
        self.root, self._numbers = root, count(1)
        folder = self.course / "solutions" / TWO
        folder.mkdir()
        (folder / f"{TWO}.ipynb").write_text(renamed(self.master.read_text()))
        (folder / "oracles.py").write_text(renamed(ORACLES))
        records = self.course / "bandit_utils" / "data" / "oracles" / TWO
        records.mkdir()
        for exercise in ("twice", "bisect"):
            oracle = make_oracle(folder, exercise, "visible")
            (records / f"{exercise}.json").write_text(storage.dumps(oracle))

    def work(self, lesson=ONE, double=DOUBLE, halve=HALVE, why=""):
        text = json.dumps(self.solved(double, halve, why))
        return (text if lesson == ONE else renamed(text)).encode()

    def download(self, files):
        path = self.root / f"download-{next(self._numbers)}.zip"
        path.write_bytes(zipped(files))
        return path

    def run(self, download, *options):
        self.inbox = self.download(download) if isinstance(download, dict) else download
        assert main(self.arguments("--jobs", "1", *options)) == 0
        return self.inbox

    def do(self, *words):
        return main([*map(str, words), "--out", str(self.out)])

    def export(self, text, *options, command="lms"):
        """The exit status, and the file that goes back if there is one."""
        path, filled = self.root / "export.csv", self.out / "upload" / "export.csv"
        path.write_text(text)
        filled.unlink(missing_ok=True)
        status = self.do(command, path, *options)
        return status, filled.read_text() if filled.exists() else None

    def scores(self, column="auto_score"):
        return {(row["student"], row["lesson"]): row[column] for row in self.table("grades.csv")}

    def states(self):
        return [(row["lesson"], row["state"]) for row in self.table("uploads.csv")]

    def totals(self):
        return {row["student"]: row["total"] for row in self.table("term.csv")}

    def page(self, student, lesson=ONE):
        return (self.out / "feedback" / student / lesson / f"{lesson}.html").read_text()
