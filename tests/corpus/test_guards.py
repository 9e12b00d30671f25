"""A guard that changes a result on legal inputs fails, and one that changes nothing passes."""

import numpy as np
import pytest

from bandit_utils.checks.layers.wide_values import WideValues
from bandit_utils.checks.visible import recorded_oracle
from bandit_utils.errors import CheckFailed
from grading.authoring.sharpness import judged_guards
from grading.oracles.decisions import most_telling
from grading.oracles.ranges import counts_up_to, probability_rows, sizes_between
from grading.oracles.source import make_oracle, ranges_of
from grading.reference import same_record
from tests.corpus.answers import EXERCISES, answers, exercise_named


@pytest.mark.parametrize("id", ["loss_estimates", "exp3", "ips"])
def test_the_visible_and_the_hidden_test_agree_with_the_corpus_on_guards(id):
    lesson, exercise = exercise_named(id)
    for oracle in (recorded_oracle(id), make_oracle(lesson.folder, id, "a seed")):
        for answer in answers(lesson, exercise):
            if not answer.mistake:
                assert (answer.failure(oracle) is None) == answer.right, answer


def test_the_message_names_the_argument_and_shows_the_case():
    [floor] = (x for x in answers(*exercise_named("loss_estimates")) if "clip(5e-4)" in x.source)
    failure = floor.failure(recorded_oracle("loss_estimates"))
    assert "small probabilities in `probabilities`" in failure.summary
    assert "Expected:" in failure.detail


def test_a_guard_that_passes_and_changes_a_result_is_reported():
    lesson, _ = exercise_named("loss_estimates")
    oracle = make_oracle(lesson.folder, "loss_estimates", "a seed")
    assert {x for _, x in judged_guards(lesson, "loss_estimates", oracle)} == {"fails", "idle"}
    oracle.layers["values"].far.clear()
    found = [x.after for x, y in judged_guards(lesson, "loss_estimates", oracle) if y == "open"]
    assert any("probabilities[pulled] + 1e-08" in line for line in found)


def test_a_cap_on_the_number_of_arms_fails():
    lesson, _ = exercise_named("defeating_table")
    verdicts = judged_guards(lesson, "defeating_table", recorded_oracle("defeating_table"))
    assert [y for x, y in verdicts if "np.minimum(n_arms, 1000)" in x.after] == ["fails"]


def test_every_end_of_every_range_has_a_call():
    """A call is left out if rounding could change its result, but not all of them may be."""
    for lesson, id in ((lesson, exercise.id) for lesson, exercise in EXERCISES):
        for each in ranges_of(lesson.folder, id):
            [layer, *_] = (x for x in recorded_oracle(id).layers.values() if type(x) is WideValues)
            for words in each.ends.values():
                start = f"{words} in `{each.names[0]}`"
                assert any(unusual.startswith(start) for unusual, _, _ in layer.far), (id, start)


def test_a_rounding_error_in_place_of_zero_passes_only_with_large_arguments():
    def layer(count):
        far = "large values", {"reward": 7.3, "count": count}, np.array([0.0, 1e-7])
        return WideValues([], [], (), (), (1e-5, 1e-12), far=[far])

    layer(10**6).judge(lambda *_: [4e-9, 1e-7])
    for count, result in [(1, [4e-9, 1e-7]), (10**6, [0, 1.04e-7]), (10**18, [1, 1e-7])]:
        with pytest.raises(CheckFailed):
            layer(count).judge(lambda *_, result=result: result)


def test_a_range_keeps_its_arguments_legal():
    rng = np.random.default_rng(0)
    for place in [0, 1, *rng.random(100)]:
        call = {"q": rng.random(4), "n": rng.integers(9, size=4), "p": rng.dirichlet([1] * 3, 2)}
        q = sizes_between("q", 1e-9, 1).move(call, place)["q"]
        assert 1e-9 <= q.max() <= 1 and (q.argsort() == call["q"].argsort()).all()
        n = counts_up_to("n", 1000).move(call, place)["n"]
        assert n.dtype.kind == "i" and n.max() <= 1000 and ((n == 0) == (call["n"] == 0)).all()
        p = probability_rows("p").move(call, place)["p"]
        assert (p > 0).all() and p.sum(axis=1) == pytest.approx(1, abs=1e-15)


def test_the_choice_of_histories_does_not_depend_on_rounding():
    rng = np.random.default_rng(0)
    # Each history comes ten times, with its arms in another order, so there are many ties.
    rows = rng.dirichlet(np.ones(7), (4, 20))
    highs = np.concatenate([rows[..., rng.permutation(7)] for _ in range(10)], axis=1)
    chances, weights = np.stack([highs, highs], axis=1), {(0, 1): 10, (0, 2): 10, (1, 3): 1}
    kept = most_telling(chances, weights, 12).tolist()
    for _ in range(5):
        noisy = chances[..., rng.permutation(7)] * (1 + 1e-15 * rng.normal(size=chances.shape))
        assert most_telling(noisy, weights, 12).tolist() == kept


def test_records_that_differ_in_their_last_digits_are_the_same():
    record = '{"a": [0.3, 2, NaN]}'
    assert same_record(record, record.replace("0.3", "0.30000000000000004"))
    for old, new in [("0.3", "0.30001"), ("2", "3"), ("NaN", "1.0"), ("{", "<<<<<<< {")]:
        assert not same_record(record, record.replace(old, new))
