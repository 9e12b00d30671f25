"""Chooses an exam's questions, and writes its folder."""

from collections.abc import Sequence
from pathlib import Path

from bandit_utils.guards.files import write_atomically
from bandit_utils.notebook.catalog import lesson_called
from grading.course import checkout_lessons
from grading.course.public import refuse_public
from grading.course.rules import read_rules
from grading.errors import Refusal
from grading.exam.bank import Question, questions_of
from grading.exam.pages import paper_and_key
from grading.exam.template import Variant
from grading.progress import Progress
from grading.workspace import Workspace

# The seed and the papers stay out of a repository that the folder happens to be in.
_IGNORED = b"\nsecret-seed\nexam-*\nkey-*\n"


def chosen_questions(course: Path, lessons: Sequence[str], names: Sequence[str]) -> list[Question]:
    """The lessons' questions in the order of the course: those with the `names`, or else all."""
    known = checkout_lessons(course)
    wanted = sorted({lesson_called(word, known) for word in lessons})
    questions = [each for name in wanted for each in questions_of(known[name]).values()]
    for name in names:
        if not any(name in (each.name, each.id) for each in questions):
            there_are = ", ".join(each.name for each in questions)
            raise Refusal(f"These lessons have no question {name!r:.60}. They have: {there_are}.")
    return [each for each in questions if not names or each.name in names or each.id in names]


def write_exam(
    course: Path, folder: Path, questions: Sequence[Question], count: int
) -> list[list[Variant]]:
    """Write every paper and key, or none. Returns each question's variants."""
    if folder.is_file():
        raise Refusal(f"{folder} is a file. Give a folder for the papers.")
    refuse_public(folder, course)
    title = read_rules(course).title or "Exploration and multi-armed bandits"
    if any(folder.glob("exam-*.html")) and not (folder / "secret-seed").exists():
        raise Refusal(
            f"{folder} has papers, but not the secret-seed that they were made from. "
            "Restore that file, or use a new folder."
        )
    secret = Workspace(folder).secret()
    ignored = path.read_bytes() if (path := folder / ".gitignore").exists() else b""
    if _IGNORED not in ignored:
        write_atomically(path, ignored + _IGNORED)
    drawn = [
        question.variants(secret, count)
        for question in Progress(questions, "Drawing numbers", unit="question")
    ]
    if (most := max(map(len, drawn))) < count:
        raise Refusal(
            f"These questions have only {most} variants with different results. "
            "Add a question, or ask for fewer papers."
        )
    new = {}
    for index in Progress(range(count), "Writing the papers", unit="paper"):
        paper = [(q, own[index % len(own)]) for q, own in zip(questions, drawn, strict=True)]
        pages = paper_and_key(title, index + 1, paper)
        for kind, page in zip(("exam", "key"), pages, strict=True):
            if not (path := folder / f"{kind}-{index + 1:03}.html").exists():
                new[path] = page
            elif path.read_text("utf-8", errors="replace") != page:
                raise Refusal(
                    f"No paper was written. {path} may have been printed already, and this call "
                    "would replace it with a different one. Use a new folder for another exam. "
                    "If this exam has not been printed, delete its exam-*.html and key-*.html."
                )
    for path, page in new.items():
        write_atomically(path, page)
    return drawn
