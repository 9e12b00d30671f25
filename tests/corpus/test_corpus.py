"""The quick part of the audit: one right and one wrong answer to each exercise."""

import pytest

from bandit_utils.checks.visible import recorded_oracle
from grading.oracles.source import make_oracle
from tests.corpus.answers import EXERCISES, IN_OUR_STYLE, answers, exercise_named

MAIN_SOLVERS = {"epsilon_greedy", "ucb1", "bayesian_ucb", "thompson_sampling"}

OURS = [pair for pair in EXERCISES if pair[0] in IN_OUR_STYLE]
each_exercise = pytest.mark.parametrize(
    ("lesson", "exercise"), OURS, ids=[f"{a.name}-{b.id}" for a, b in OURS]
)


@each_exercise
def test_the_corpus_is_large_enough(lesson, exercise):
    kinds = [answer.right for answer in answers(lesson, exercise)]
    assert kinds.count(True) >= 3
    assert kinds.count(False) >= (10 if exercise.id in MAIN_SOLVERS else 4)


@each_exercise
def test_a_right_answer_passes_and_a_wrong_one_is_named(lesson, exercise):
    corpus = answers(lesson, exercise)
    right = next(answer for answer in corpus if answer.right)
    wrong = next(answer for answer in corpus if answer.mistake)
    hidden = make_oracle(lesson.folder, exercise.id, "a test's seed")
    assert right.failure(hidden) is None
    assert wrong.failure(hidden) is not None
    assert wrong.is_named_by(wrong.failure(recorded_oracle(exercise.id)))


@pytest.mark.parametrize(
    ("id", "seed"),
    [("simhash_bonus", "7912c8-4"), ("simhash_bonus", "7912c8-17"), ("next_probe", "7912c8-8")],
)
def test_seeds_that_draw_a_blank_picture_or_few_close_rivals(id, seed):
    lesson, exercise = exercise_named(id)
    hidden = make_oracle(lesson.folder, id, seed)
    for answer in answers(lesson, exercise):
        assert (answer.failure(hidden) is None) == answer.right, answer
