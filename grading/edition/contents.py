"""What the student edition holds. Everything in it is named here, so nothing else can leak."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from bandit_utils.checks.visible import ORACLES
from bandit_utils.notebook.catalog import StudentCopy, escaped, number_of
from bandit_utils.notebook.glossary import GLOSSARY, stamped
from bandit_utils.notebook.reference_outputs import REFERENCE_OUTPUTS, output_files
from bandit_utils.notebook.start_page import START_PAGE, course_title, overview, start_page
from grading.course import DATA, Lesson
from grading.course import lessons as lessons_in
from grading.course.rules import read_rules
from grading.edition.binder import Repository
from grading.edition.cache import Cache
from grading.edition.changed_lessons import refuse_new_faults, student_copies
from grading.edition.demonstrations import outputs_of
from grading.edition.files import files_under
from grading.edition.glossary import glossary_of
from grading.edition.selection import Selection, practice_place, worked_place
from grading.edition.site import site_files
from grading.edition.worked import worked_copy
from grading.errors import Refusal

_SHARED_FILES = (
    "LICENSE",
    "Makefile",
    "environment.yml",
    "postBuild",
    "pyproject.toml",
)
_MANUAL = ("students.md", "student-reference.md", "library.md", "pictures/hand-in.png")
_STAFF_ONLY = re.compile(r"^ *# BEGIN STAFF ONLY.*?# END STAFF ONLY\n", re.M | re.S)
_REFERENCE_OUTPUTS = f"{'/'.join(REFERENCE_OUTPUTS.parts[-3:])}/"
_ORACLES = f"{(DATA / ORACLES.name).as_posix()}/"
_PAGE_CONFIG = "labconfig/page_config.json"
_IGNORED = (
    ".venv/\n__pycache__/\n.ipynb_checkpoints/\n/my-course/\nhand-in.zip\nbackups/\n.progress/\n"
)


def edition_files(
    course: Path, selection: Selection, repository: Repository | None, cache: Cache
) -> dict[str, bytes]:
    """The content of each file, by path. The lessons come from solutions/, not notebooks/."""
    masters = {name: Lesson(course / "solutions" / name) for name in selection.lessons}
    source, hub = repository.clone_arguments if repository else [], read_rules(course).hub
    lessons = student_copies(masters.values(), source, cache)
    refuse_new_faults(masters.values(), cache)
    recorded = {name: outputs_of(master) for name, master in masters.items()}
    texts = {f"notebooks/{lesson.place}": lesson.text for lesson in lessons}
    # Students may work in notebooks/ itself, so the package has copies of its own.
    texts |= {f"bandit_utils/lessons/{lesson.place}": lesson.text for lesson in lessons}
    texts |= {
        worked_place(name): worked_copy(masters[name], source) for name in selection.solutions
    }
    texts |= _practice_pages(masters, selection.practice, course_title(lessons))
    launcher = course / "bandit_utils" / "launcher"
    page = start_page(lessons, (launcher / START_PAGE).read_bytes())
    texts[f"notebooks/{START_PAGE}"] = page or ""
    texts[f"bandit_utils/launcher/{GLOSSARY}"] = glossary = glossary_of(masters.values())
    texts[f"notebooks/{GLOSSARY}"] = stamped(glossary.encode()).decode()
    texts["README.md"] = _readme(lessons, selection, repository, hub)
    texts[".gitignore"] = _IGNORED
    for name in _SHARED_FILES:
        texts[name] = _STAFF_ONLY.sub("", (course / name).read_text(encoding="utf-8"))
    # On Binder the repository is the home folder, so these become the user's settings.
    settings = files_under(launcher / "jupyter", "labconfig")
    page_config = json.loads(settings[_PAGE_CONFIG]) | {"banditCourseOnBinder": True}
    settings[_PAGE_CONFIG] = json.dumps(page_config, indent=2).encode()
    manual = {name: (course / "docs" / name).read_bytes() for name in _MANUAL}
    pages = {GLOSSARY: glossary.encode(), **manual}
    return {
        **_library_files(course, masters.values()),
        **{f"docs/{name}": data for name, data in manual.items()},
        **{name: text.encode() for name, text in texts.items()},
        **{
            f"{_REFERENCE_OUTPUTS}{lesson}/{name}": data
            for lesson, own in recorded.items()
            for name, data in output_files(own).items()
        },
        **site_files(lessons, recorded, selection, repository, pages, hub, cache),
        **{f".jupyter/{name}": data for name, data in settings.items()},
    }


def _practice_pages(
    lessons: Mapping[str, Lesson], ids: Sequence[str], title: str
) -> dict[str, str]:
    if not ids:
        return {}
    from grading.exam.bank import questions_of  # Seconds of imports.
    from grading.exam.pages import practice_page

    pages = {}
    for lesson, name in (id.split("/") for id in ids):
        if not (question := questions_of(lessons[lesson]).get(name)):
            raise Refusal(
                f"{lesson}/{name} has been released as practice, and is no longer a question. "
                f"Restore it, or start again with --withdraw {lesson} --lesson {lesson}."
            )
        pages[practice_place(question.id)] = practice_page(title, question)
    return pages


def _library_files(course: Path, released: Collection[Lesson]) -> dict[str, bytes]:
    """bandit_utils, without the checks, figures and data of the lessons that are not out."""
    later = (lesson for lesson in lessons_in(course) if lesson not in released)
    held_back = {name for lesson in later for name in lesson.about["data"]}
    held_back -= {name for lesson in released for name in lesson.about["data"]}
    files = {
        name: data
        for name, data in files_under(course, "bandit_utils").items()
        if not name.startswith((_ORACLES, _REFERENCE_OUTPUTS))
        and name.removeprefix(f"{DATA.as_posix()}/") not in held_back
    }
    for lesson in released:
        for name in (f"{exercise.id}.json" for exercise in lesson.outline.exercises):
            files[f"{_ORACLES}{lesson.name}/{name}"] = (lesson.records / name).read_bytes()
    return files


def _readme(
    lessons: Sequence[StudentCopy], selection: Selection, repository: Repository | None, hub: str
) -> str:
    def link(place: str) -> str:
        file = f"notebooks/{place}"
        return repository.binder_link(file) if repository else file

    binder, clone, elsewhere = "", "", []
    if repository:
        clone = (
            f"git clone {' '.join(repository.clone_arguments)} bandit-course\ncd bandit-course\n"
        )
        binder = (
            f"[![Open on Binder](https://mybinder.org/badge_logo.svg)]({link(START_PAGE)})\n\n"
            "The links in the table open on Binder, with nothing to install. Binder keeps no work, "
            "but your browser does, and offers it back. Download it before a long break.\n\n"
        )
        launches = {x.name: repository.launch_links(f"notebooks/{x.place}", hub) for x in lessons}
        for service in launches[lessons[0].name].keys() - {"Binder"}:
            links = (f"[{number_of(name)}]({own[service]})" for name, own in launches.items())
            elsewhere.append(f"On {service}: lesson {', '.join(links)}.\n\n")
    solved = selection.solutions
    answers = ", ".join(f"[lesson {number_of(name)}]({worked_place(name)})" for name in solved)
    worked = f"Worked answers and mark schemes: {answers}.\n\n" if solved else ""
    if selection.practice:
        sheets = ", ".join(f"[`{id}`]({practice_place(id)})" for id in selection.practice)
        worked += f"Practice questions with keys, to open in a browser: {sheets}.\n\n"
    return (
        f"# {escaped(course_title(lessons))}\n\n"
        "A course in Jupyter notebooks, with exercises that check themselves.\n\n"
        f"{binder}{overview(lessons, lambda lesson: link(lesson.place))}\n\n"
        f"{''.join(sorted(elsewhere))}{worked}"
        "To work on your own computer, with Python 3.11 or newer:\n\n"
        f"```sh\n{clone}make lab\n```\n\n"
        "[The students' page](docs/students.md) covers Windows, updates and handing in. "
        "The course is under the [MIT licence](LICENSE), except for the "
        "[pictures of digits](bandit_utils/logs/digits.py), which are under CC BY 4.0.\n"
    )
