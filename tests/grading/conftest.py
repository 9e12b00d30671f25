import pytest

from tests.grading.terms import Course
from tests.grading.tiny_course import Classroom


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)


@pytest.fixture
def term(tmp_path):
    return Course(tmp_path)
