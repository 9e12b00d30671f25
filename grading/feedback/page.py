"""A student's feedback page.

It is made from the gradebook's results alone and never from a notebook, so no test, seed or
solution is there to be left in by mistake.
"""

from grading.feedback.rendering import render
from grading.gradebook.results import LessonResult, full_marks, total_points


def feedback_page(result: LessonResult, show_mark_schemes: bool = False) -> str:
    sums = {"total": total_points(result), "maximum": full_marks(result)}
    return render("feedback.html", result=result, show_mark_schemes=show_mark_schemes, **sums)
