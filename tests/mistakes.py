"""Tests know a mistake by its id, so that its message can be reworded."""

import pytest

from bandit_utils.errors import CourseError


def fails_with(*mistakes, detail=None):
    """`detail` is a pattern for the example, or for the student's own words in it."""
    return pytest.raises(CourseError, match=detail, check=lambda error: error.mistake in mistakes)
