"""Holds the main claim of the project's sample report."""

from tests.lessons.running import lesson_beside
from tests.lessons.samples import gain_over_baseline


def test_the_sample_clearly_beats_the_baseline():
    gain = gain_over_baseline(lesson_beside(__file__), "UCT")
    assert gain.mean > 1.5 * gain.margin
