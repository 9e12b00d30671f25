"""The pages of an output folder: each student's feedback, and the class report."""

from collections.abc import Iterable

from bandit_utils.guards.files import write_atomically
from grading.feedback.page import feedback_page
from grading.feedback.report import class_report
from grading.gradebook.results import LessonResult, read_results
from grading.workspace import Workspace

_UNREADABLE = "unreadable.html"  # The page for a file that belongs to no known lesson.


def write_pages(workspace: Workspace) -> None:
    """Bring every page up to date with the gradebook, holding one result at a time."""
    for path in workspace.out.glob(f"feedback/*/{_UNREADABLE}"):
        path.unlink()  # The student may have handed in a readable file since.
    results = read_results(workspace.db_url)
    write_report(workspace, (write_feedback(workspace, result) for result in results))


def write_feedback(workspace: Workspace, result: LessonResult) -> LessonResult:
    """Write the page where nbgrader would, and pass the result on."""
    name = f"{result.lesson}/{result.lesson}.html" if result.lesson else _UNREADABLE
    write_atomically(workspace.out / "feedback" / result.student / name, feedback_page(result))
    return result


def write_report(workspace: Workspace, results: Iterable[LessonResult]) -> None:
    write_atomically(workspace.out / "report.html", class_report(results))
