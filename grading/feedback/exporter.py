"""Makes `nbgrader generate_feedback` and the formgrader's button write the course's page."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from traitlets import Unicode
from traitlets.config import Config

from grading.course.rules import read_rules
from grading.feedback.page import feedback_page
from grading.gradebook.results import read_results


class FeedbackExporter(Exporter):
    course = Unicode(help="The checkout that holds course.toml.").tag(config=True)

    def from_filename(  # type: ignore[override]
        self, filename: str, resources: dict[str, Any], **options: Any
    ) -> tuple[str, dict[str, Any]]:
        whose = resources["nbgrader"]
        [result] = read_results(whose["db_url"], whose["assignment"], whose["student"])
        rules = read_rules(Path(self.course))
        return feedback_page(result, rules.show_mark_schemes), {
            **resources,
            "output_extension": ".html",
        }


def configure_feedback(config: Config, course: Path) -> None:
    config.FeedbackExporter.course = str(course)
    config.GenerateFeedback.exporter_class = f"{__name__}.{FeedbackExporter.__name__}"
    config.GenerateFeedback.preprocessors = []
    config.GenerateFeedback.force = True  # Or else a page from before the marking would stay.
