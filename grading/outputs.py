"""Brings every file of the output folder that follows from the facts up to date."""

from bandit_utils.guards.files import write_atomically
from grading.grades.term import Term
from grading.nbgrader_bridge.gradebook import keep_in_step
from grading.records.names import printable
from grading.reports import changes, summary, tables
from grading.reports.pages.writing import write_pages
from grading.term import TermFolder


def write_outputs(folder: TermFolder, is_quiet: bool = False, in_step: Term | None = None) -> Term:
    """Changes are printed before they are logged, so that a kill cannot leave one untold.

    `in_step` is what `keep_in_step` has just returned. It is used if no fact was added since.
    """
    term = in_step if in_step and in_step is folder.read() else keep_in_step(folder)
    workspace = folder.workspace
    new = list(changes.new_changes(term))
    # A first grade is no news. A TA knows of their own marks, so those come last.
    news = [(before, change) for before, change in new if before["maximum"] is not None]
    news.sort(key=lambda each: each[0]["auto"] == each[1].grade["auto"])
    if not is_quiet:
        lines = [changes.in_words(*each) for each in news]
        summary.print_list("Grades that have changed", lines, "changes.csv")
    folder.store.add(*(change for _, change in new))
    files = {
        "grades.csv": tables.grade_rows(term),
        "exercises.csv": tables.exercise_rows(term),
        "term.csv": tables.term_rows(term),
        "uploads.csv": tables.upload_rows(term),
        "changes.csv": changes.change_rows([*term.facts.log, *(change for _, change in new)]),
    }
    for name, rows in files.items():
        tables.write_csv(workspace.out / name, rows)
    lines = [f"{printable(line)}\n" for line in summary.questions(workspace, term)]
    write_atomically(workspace.out / "attention.txt", "".join(lines))
    write_pages(workspace, term)
    return term
