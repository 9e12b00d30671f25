"""Makes `nbgrader generate_feedback` and the formgrader's button write the course's page."""

from typing import Any

from nbconvert.exporters import Exporter
from traitlets.config import Config

from grading.feedback.page import feedback_page
from grading.gradebook.results import read_results


class FeedbackExporter(Exporter):
    def from_filename(  # type: ignore[override]
        self, filename: str, resources: dict[str, Any], **options: Any
    ) -> tuple[str, dict[str, Any]]:
        whose = resources["nbgrader"]
        [result] = read_results(whose["db_url"], whose["assignment"], whose["student"])
        return feedback_page(result), {**resources, "output_extension": ".html"}


def configure_feedback(config: Config) -> None:
    config.GenerateFeedback.exporter_class = f"{__name__}.{FeedbackExporter.__name__}"
    config.GenerateFeedback.preprocessors = []
    config.GenerateFeedback.force = True  # Or else a page from before the marking would stay.
