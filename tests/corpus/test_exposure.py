"""A listed mistake can be named only if some input shows it."""

import pytest

from grading.oracles.source import make_oracle
from tests.corpus.answers import exercise_named


@pytest.mark.parametrize("id", ["q_update", "next_probe"])
@pytest.mark.parametrize("seed", ["visible", "one", "two"])
def test_every_listed_mistake_changes_some_result(id, seed):
    lesson, _ = exercise_named(id)
    values = make_oracle(lesson.folder, id, seed).layers["arithmetic"]
    for mistake, results in zip(values.mistakes, values.mistaken, strict=True):
        assert not all(map(values.same, results, values.expected)), mistake
