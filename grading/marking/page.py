"""The formgrader's page for one submission: written answers first, each with its mark scheme."""

import re
import textwrap
from pathlib import Path
from typing import Any

from markupsafe import escape
from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from nbgrader.server_extensions.formgrader.handlers import template_path
from nbgrader.utils import is_grade, is_solution
from traitlets import Unicode
from traitlets.config import Config

from grading.course import Lesson
from grading.feedback.text import bare_question, prose
from grading.gradebook.results import read_results

_SCHEME_FENCE = re.compile(r"^=== (BEGIN|END) MARK SCHEME ===$", re.MULTILINE)
_STUDENTS_WORDS = ("student", "first_name", "last_name", "notebook_path")


class ArrangeForMarking(Preprocessor):
    """Leaves out the lesson's prose, so that the marker need not scroll past it 300 times."""

    course = Unicode(help="The checkout that holds the mark schemes.").tag(config=True)

    def preprocess(
        self, nb: NotebookNode, resources: dict[str, Any]
    ) -> tuple[NotebookNode, dict[str, Any]]:
        lesson = Lesson(Path(self.course) / "solutions" / resources["assignment_id"])
        schemes = {cell.grade_id: cell.source for cell in lesson.cells}
        graded = {
            c.metadata.nbgrader.grade_id: c for c in nb.cells if is_grade(c) or is_solution(c)
        }
        db_url = self.config.CourseDirectory.db_url
        [result] = read_results(db_url, lesson.name, resources["student"])
        nb.cells = []
        for written in result.written:
            answer = graded.pop(written.id)
            answer.source = written.answer or "*No answer was found.*"
            scheme = schemes.get(written.id, "The lesson no longer asks this question.")
            question = new_markdown_cell(bare_question(written.question))
            pictures = map(_picture_cell, written.images)
            nb.cells += [question, answer, *pictures, _scheme_cell(scheme)]
        nb.cells += graded.values()
        for key in _STUDENTS_WORDS:  # nbgrader's template writes these into the page as they are.
            resources[key] = resources[key] and str(escape(resources[key]))
        return nb, resources


def _picture_cell(jpeg: str) -> NotebookNode:
    output = new_output("display_data", {"image/jpeg": jpeg})
    return new_code_cell(outputs=[output], metadata={"transient": {"remove_source": True}})


def _scheme_cell(source: str) -> NotebookNode:
    text = f"**Mark scheme**\n\n{_SCHEME_FENCE.sub('', source).strip()}"
    return new_markdown_cell(textwrap.indent(text, "> ", lambda line: True))


def markdown_to_html(source: str) -> str:
    return str(prose(source))


def configure_marking(config: Config, course: Path) -> None:
    config.HTMLExporter.template_name = "marking"
    config.HTMLExporter.extra_template_basedirs = [
        str(Path(__file__).parent / "templates"),
        template_path,
    ]
    config.HTMLExporter.preprocessors = [f"{__name__}.{ArrangeForMarking.__name__}"]
    config.HTMLExporter.filters = {"markdown2html": f"{__name__}.{markdown_to_html.__name__}"}
    config.ArrangeForMarking.course = str(course)
