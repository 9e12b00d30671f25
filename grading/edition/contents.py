"""What the student edition holds. Everything in it is named here, so nothing else can leak."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from bandit_utils.notebook.catalog import StudentCopy
from bandit_utils.notebook.start_page import START_PAGE, lesson_table, start_page
from grading.edition.binder import Repository
from grading.edition.student_copy import solution_notebooks, student_copy

_SHARED_FILES = (
    "LICENSE",
    "Makefile",
    "docs/students.md",
    "environment.yml",
    "postBuild",
    "pyproject.toml",
)
_STAFF_ONLY = re.compile(r"^ *# BEGIN STAFF ONLY.*?# END STAFF ONLY\n", re.M | re.S)
_IGNORED = ".venv/\n__pycache__/\n.ipynb_checkpoints/\n/my-course/\nhand-in.zip\n"


def edition_files(course: Path, repository: Repository | None) -> dict[str, bytes]:
    """The content of each file, by path. The lessons are generated afresh from solutions/."""
    solutions = solution_notebooks(course).values()
    lessons = [StudentCopy.parse(student_copy(path)) for path in solutions]
    texts = {f"notebooks/{lesson.place}": lesson.text for lesson in lessons}
    launcher = course / "bandit_utils" / "launcher"
    page = start_page(lessons, (launcher / START_PAGE).read_bytes())
    texts[f"notebooks/{START_PAGE}"] = page or ""
    texts["README.md"] = _readme(lessons, repository)
    texts[".gitignore"] = _IGNORED
    for name in _SHARED_FILES:
        texts[name] = _STAFF_ONLY.sub("", (course / name).read_text(encoding="utf-8"))
    return {
        **{name: text.encode() for name, text in texts.items()},
        **dict(_tree(course / "bandit_utils", "bandit_utils")),
        # On Binder the repository is the home folder, so these become the user's settings.
        **dict(_tree(launcher / "jupyter" / "labconfig", ".jupyter/labconfig")),
    }


def _tree(folder: Path, destination: str) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.rglob("*")):
        inner = path.relative_to(folder)
        if path.is_file() and not any(p[0] == "." or p == "__pycache__" for p in inner.parts):
            yield f"{destination}/{inner.as_posix()}", path.read_bytes()


def _readme(lessons: Sequence[StudentCopy], repository: Repository | None) -> str:
    def link(place: str) -> str:
        file = f"notebooks/{place}"
        return repository.binder_link(file) if repository else file

    binder = clone = ""
    if repository:
        branch = "" if repository.ref == "HEAD" else f"--branch {repository.ref} "
        clone = f"git clone {branch}{repository.url}.git bandit-course\ncd bandit-course\n"
        binder = (
            f"[![Open on Binder](https://mybinder.org/badge_logo.svg)]({link(START_PAGE)})\n\n"
            "The links on this page open on Binder, with nothing to install. Each starts a new "
            "session, which forgets your work after about ten idle minutes: download it first.\n\n"
        )
    return (
        "# Exploration and multi-armed bandits\n\n"
        "A course in Jupyter notebooks, with exercises that check themselves.\n\n"
        f"{binder}{lesson_table(lessons, lambda lesson: link(lesson.place))}\n\n"
        "To work on your own computer, with Python 3.11 or newer:\n\n"
        f"```sh\n{clone}make lab\n```\n\n"
        "[The students' page](docs/students.md) covers Windows, updates and handing in. "
        "The course is under the [MIT licence](LICENSE).\n"
    )
