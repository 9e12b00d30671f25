"""What the checkout's nbgrader_config.py and the output folder's have in common."""

from pathlib import Path

from nbgrader.preprocessors import AssignLatePenalties
from traitlets.config import Config

from grading.edition.nbgrader_steps import configure_release
from grading.nbgrader_bridge.feedback import configure_feedback
from grading.nbgrader_bridge.preprocessors import (
    ConfinedExecute,
    EscapeNames,
    RemoveSideFiles,
    SaveVerdicts,
    TextOnlyExporter,
)
from grading.workspace import Workspace


def configure(config: Config, course: Path, out: Path) -> None:
    """Lessons come from `course`. Submissions, the gradebook and feedback are in `out`."""
    workspace = Workspace(out)
    configure_release(config)
    folders = config.CourseDirectory
    if workspace.out != course.resolve():
        folders.source_directory = str(course.resolve() / folders.source_directory)
    folders.root = str(workspace.out)
    folders.db_url = workspace.db_url
    configure_feedback(config)
    config.HTMLExporter.preprocessors = [EscapeNames]
    config.Autograde.exporter_class = TextOnlyExporter
    config.Autograde.sanitize_preprocessors = [RemoveSideFiles]
    config.Autograde.autograde_preprocessors = [ConfinedExecute, SaveVerdicts, AssignLatePenalties]
