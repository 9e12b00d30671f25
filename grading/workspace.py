"""The output folder. It is an nbgrader course root, so nbgrader's own commands work in it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock, Timeout

from bandit_utils.guards.files import write_atomically
from grading.errors import Refusal

PATIENCE_SECONDS = 15  # Enough for the export that follows a mark.


@dataclass(frozen=True)
class Workspace:
    out: Path

    def __post_init__(self) -> None:
        object.__setattr__(self, "out", self.out.resolve())

    @property
    def db_url(self) -> str:
        return f"sqlite:///{quote(str(self.gradebook))}"

    @property
    def gradebook(self) -> Path:
        return self.out / "gradebook.db"

    @property
    def facts(self) -> Path:
        return self.out / "facts.db"

    @property
    def cache(self) -> Path:
        return self.out / ".cache"

    @property
    def error_log(self) -> Path:
        return self.out / "grader-errors.log"

    @property
    def course(self) -> Path:
        """The checkout that was last given to `run`."""
        try:
            return Path((self.out / "course-path").read_text("utf-8"))
        except FileNotFoundError:
            raise Refusal(f"Nothing has been graded into {self.out} yet.") from None

    def remember_course(self, course: Path) -> None:
        write_atomically(self.out / "course-path", str(course.resolve()))

    @property
    def adjustments(self) -> Path:
        return self.out / "adjustments.csv"

    def upload(self, content: str) -> Path:
        return self.out / "uploads" / f"{content}.ipynb"

    def submitted(self, student: str, lesson: str) -> Path:
        return self.out / "submitted" / student / lesson / f"{lesson}.ipynb"

    def autograded(self, student: str, lesson: str) -> Path:
        return self.out / "autograded" / student / lesson / f"{lesson}.ipynb"

    def secret(self) -> str:
        """The seed of the hidden tests. It is made on first use, and only its owner can read it."""
        path = self.out / "secret-seed"
        if not path.exists():
            write_atomically(path, secrets.token_hex(16), mode=0o600)
        if not (secret := path.read_text("utf-8").strip()):
            raise Refusal(f"{path} is empty. Restore it, or delete it to grade with a new seed.")
        return secret

    @contextmanager
    def locked(self, wait: bool = True) -> Iterator[None]:
        """The system lets go of the lock when its holder dies, so none is ever left behind."""
        self.cache.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.cache / "lock", timeout=PATIENCE_SECONDS * wait).acquire()
        except Timeout:
            raise Refusal(
                f"Another bandit-grade is at work in {self.out}. Wait until it has finished."
            ) from None
        with held:
            yield
