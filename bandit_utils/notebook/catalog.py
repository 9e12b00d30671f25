"""Which lessons there are, and what their student copies say about themselves."""

import hashlib
import json
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from bandit_utils.errors import BadArgument
from bandit_utils.notebook.cells import Cell, cells_of
from bandit_utils.notebook.outline import Outline
from bandit_utils.notebook.recognition import Recogniser

METADATA_KEY = "bandit_course"
TEXT_STUB = "YOUR ANSWER HERE"


@dataclass(frozen=True, eq=False)
class StudentCopy:
    """A lesson as it is handed out.

    Attributes:
        questions: the ids of the written answers' cells.
        course, staff, due: in words, if the lecturer has given them.
        route: the name of the route through the course that the lesson is on, if any.
        opens_route: what that route is about, if this is its first lesson.
        data: the files of bandit_utils/data/ that the lesson reads.
        is_project: whether it is one of the projects, of which a student chooses one.
    """

    name: str
    text: str
    title: str
    minutes: int
    requires: tuple[str, ...]
    cells: Sequence[Cell]
    outline: Outline
    questions: tuple[str, ...]
    course: str = ""
    staff: tuple[str, ...] = ()
    due: str = ""
    route: str = ""
    opens_route: str = ""
    data: tuple[str, ...] = ()
    is_project: bool = False

    @property
    def place(self) -> str:
        """Where the notebook belongs in a course folder. Later lessons look for it there."""
        return f"{self.name}/{self.name}.ipynb"

    @classmethod
    @lru_cache(maxsize=64)
    def parse(cls, text: str) -> "StudentCopy":
        notebook = json.loads(text)
        about = notebook["metadata"][METADATA_KEY]
        cells = cells_of(notebook)
        return cls(
            name=about["lesson"],
            text=text,
            title=about["title"],
            minutes=about["minutes"],
            requires=tuple(about["requires"]),
            cells=cells,
            outline=Outline.of(cells),
            questions=tuple(
                c.grade_id for c in cells if c.grade_id and c.is_question and c.is_answer
            ),
            course=about.get("course", ""),
            staff=tuple(about.get("staff", ())),
            due=about.get("due", ""),
            route=about.get("route", ""),
            opens_route=about.get("opens_route", ""),
            data=tuple(about.get("data", ())),
            is_project=about.get("project", False),
        )


def installed_lessons() -> list[StudentCopy]:
    """The lessons that came with this package: inside it in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    paths = lesson_notebooks(package / "lessons") or lesson_notebooks(package.parent / "notebooks")
    return [StudentCopy.parse(path.read_text(encoding="utf-8")) for path in paths.values()]


def lesson_notebooks(folder: Path) -> dict[str, Path]:
    """Each `<lesson>/<lesson>.ipynb` in a folder, by lesson, in the order of the course."""
    paths = sorted(folder.glob("*/*.ipynb"))
    return {path.stem: path for path in paths if path.stem == path.parent.name}


def escaped(text: str) -> str:
    """Markdown that shows the text as it is."""
    return re.sub(r"([\\`*\[\]<>|$&#~]|\b_|_\b)", lambda match: f"&#{ord(match[1])};", text)


def number_of(lesson: str) -> str:
    """The "4" of "04_ucb1"."""
    return lesson.partition("_")[0].lstrip("0")


def lesson_called(word: int | str, lessons: Collection[str]) -> str:
    """The lesson that someone means by its number, its name or its file."""
    if word in lessons:  # Two lessons may have the same number, or "01_a" and "a" the same word.
        return str(word)
    stem = Path(str(word).strip().lower()).stem.lstrip("0")
    for name in lessons:
        if stem in (number_of(name), name.lower().lstrip("0"), name.lower().partition("_")[2]):
            return name
    raise BadArgument(f"There is no lesson {word!r:.60}. There are: {', '.join(lessons)}.")


def lesson_of(cells: Sequence[Cell], lessons: Sequence[StudentCopy]) -> StudentCopy | None:
    name = _recogniser(*lessons).by_content(cells)
    return next((lesson for lesson in lessons if lesson.name == name), None)


@lru_cache(maxsize=1)
def _recogniser(*lessons: StudentCopy) -> Recogniser:
    return Recogniser({lesson.name: lesson.cells for lesson in lessons})


def version_of(cells: Iterable[Cell]) -> str:
    """A digest of the cells' text. Running or saving a notebook leaves it as it is."""
    sources = [cell.source for cell in cells if cell.source]
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:12]


def handed_out_as(text: str | bytes) -> str | None:
    """The version of the lesson that a notebook began as, if it still says so."""
    try:
        return json.loads(text)["metadata"][METADATA_KEY]["version"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None


def is_untouched(path: Path) -> bool:
    """Whether the notebook's text is, to the letter, what was handed out."""
    version = handed_out_as(data := path.read_bytes())
    try:
        return version is not None and version == version_of(cells_of(json.loads(data)))
    except ValueError:
        return False
