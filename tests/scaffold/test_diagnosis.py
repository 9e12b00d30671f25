"""A visible check explains, by experiment, a slip that no author has listed."""

import re
from dataclasses import replace

import numpy as np
import pytest

from bandit_utils.checks.visible import recorded_oracle
from bandit_utils.errors import CheckFailed
from grading.oracles.source import make_oracle
from tests.corpus.answers import Answer, exercise_named
from tests.grading import workers

SLIPS = [
    ("exploration_slope", "return ", "return 3 * ", "factor", "always 3 times the expected"),
    ("beta_posterior", "prior_alpha + wins", "wins", "offset:`prior_alpha`", "The first value"),
    ("running_mean", "return estimate +", "return 0 * estimate #", "constant", "is 0 for every"),
    ("hoeffding_bound", "u**2", "0.01", "ignores:u", "when we changed `u`"),
    ("upper_bounds", "estimates + bonus", "estimates - bonus", "direction:p", "should get smaller"),
    ("half_width", "(2 * n)", "(2 * n**4)", "rate:n", "by 0.25 when `n` doubles"),
    ("q_update", "gamma * q", "gamma + q", "wrong:when `done` is False", "only when `done`"),
    ("roulette_values", "values[0] =", "values[1] =", "order", "in the wrong places"),
    ("regret_by_arm", "means.max()", "means.min()", "negative", "negative value"),
    ("boltzmann_probabilities", "return heat /", "return heat #", "sum", "do not add up to 1"),
    ("log_likelihood_ratio", ") / (2", ") // (2", "whole", "only whole numbers"),
    ("update_runs", "estimates[at]) /", "estimates[at]) *", "part:1", "first value that you"),
    ("ips", "] / propensities", "] // propensities", "all parts", "Both values"),
    ("ucb_worst_case", "**2 / 3", "**2 / 4", "response:n_arms", "`sigma`, but not when"),
    ("log_likelihood_ratio", "misfit - misfit", "misfit + misfit", "right:`sigma`", "correctly"),
    ("regret_floors", "sigma**2", "sigma**3", "right:when `sigma` is 1", "too small for most"),
    ("exponential_weights", "cumsum", "cumprod", "right:in its first row", "other entries"),
    ("pulls_to_separate", "gap**2", "(gap * 2)", "strength:gap", "changes too little"),
    ("pulls_to_separate", "int(", "(", "decimals", "the right values are whole numbers"),
    ("self_normalised", "np.sqrt(", "(", "rate:rewards", "by 4 when every number in `rewards`"),
    ("z_scores", ") / error", ") * error", "size", "absolute value is too small"),
    ("regret_by_arm", "max() - means", "max() + means", "too large", "too large for all"),
    ("quantile_bounds", "1 - 1 / t", "1 + 1 / t", "nan", "NaN (not a number)"),
    ("epsilon_greedy", "< self.epsilon", "< self.epsilon / 4", "scale:epsilon", "a quarter"),
]


def slipped(id, right, wrong):
    lesson, exercise = exercise_named(id)
    [source] = (cell.source for cell in lesson.cells if cell.grade_id == id)
    assert right in source
    return Answer(lesson, exercise, False, "", "", source.replace(right, wrong))


@pytest.mark.parametrize(("id", "right", "wrong", "finding", "words"), SLIPS)
def test_a_slip_is_located(id, right, wrong, finding, words):
    failure = slipped(id, right, wrong).failure(recorded_oracle(id))
    assert (failure.kind, failure.mistake) == ("located", finding)
    assert words in failure.brief and failure.brief in failure.summary
    assert right not in str(failure)


@pytest.mark.parametrize(
    ("id", "right", "wrong", "finding"),
    [
        SLIPS[3][:4],
        SLIPS[-1][:4],
        ("lin_ucb", "self.alpha * widths", "widths**2", "ignores:alpha"),
        ("roulette_thompson", "LEAVE] = 0.5", "LEAVE] = 1.5", "constant"),
    ],
)
def test_the_grader_locates_a_slip_in_another_process(id, right, wrong, finding):
    answer, oracle = slipped(id, right, wrong), recorded_oracle(id)
    with (
        pytest.raises(CheckFailed) as graded,
        workers.answer(*answer.cells, name=answer.exercise.name, cpu_budget=40) as stand_in,
    ):
        oracle.judge(stand_in)
    assert graded.value.mistake == finding


@pytest.mark.parametrize(
    ("id", "right", "wrong", "untrue"),
    [
        ("argmax_in_each_run", "-1).argmax", "-1).argmin", "position_among_ties"),
        ("q_update", "reward + gamma", "reward * gamma", "direction:next_state"),
        ("z_scores", "(1 - means)", "(1 + means)", "strength:counts"),
        ("explore_first_bound", "means.max()", "means.min()", "wrong_sign"),
        ("pull_values", "mean1 * (1 + win1)", "mean1 + (1 + win1)", "wrong:when `n` is above"),
    ],
)
def test_a_coincidence_is_not_taken_for_the_fault(id, right, wrong, untrue):
    assert not slipped(id, right, wrong).failure(recorded_oracle(id)).mistake.startswith(untrue)


@pytest.mark.parametrize(
    ("id", "right", "wrong", "words"),
    [
        (
            "thompson_sampling",
            "(1 - reward)",
            "(2 - reward)",
            "the expected value plus `self.counts`",
        ),
        (
            "gaussian_thompson",
            "np.sqrt(variance)",
            "3 * np.sqrt(variance)",
            "standard deviation that you pass to `rng.normal` is always 3 times",
        ),
        ("roulette_hoeffding", "(2 * np", "(3 * np", "0.8165 times the expected value"),
        ("roulette_payoff_thompson", "theta * PRIZES -", "theta * PRIZES * 3 -", "too large"),
    ],
)
def test_what_a_rule_hands_on_is_compared_as_numbers(id, right, wrong, words):
    failure = slipped(id, right, wrong).failure(recorded_oracle(id))
    assert failure.kind == "located" and words in failure.summary


def test_wrong_scores_are_shown_beside_the_right_ones():
    failure = slipped("ucb1", "1) / self.counts", "1) * self.counts").failure(
        recorded_oracle("ucb1")
    )
    expected, yours = re.findall(r"\[(.*)\]\n +highest: arm (\d)", failure.detail)
    for scores, arm in expected, yours:
        assert np.argmax([float(x) for x in scores.split(",")]) == int(arm)
    assert expected[1] != yours[1] and "`random_argmax`" in failure.summary


def test_other_scores_that_choose_alike_are_not_blamed():
    answer = slipped("epsilon_greedy", "< self.epsilon", "< self.epsilon / 4")
    doubled = answer.source.replace("argmax(self.estimates", "argmax(2 * self.estimates")
    assert doubled != answer.source
    failure = replace(answer, source=doubled).failure(recorded_oracle("epsilon_greedy"))
    assert failure.mistake == "scale:epsilon" and "score" not in failure.summary


def test_a_listed_mistake_is_named_and_a_hidden_test_makes_no_experiment():
    assert slipped("ucb1", "np.log(", "np.log10(").failure(recorded_oracle("ucb1")).kind == "named"
    answer = slipped(*SLIPS[0][:3])
    hidden = make_oracle(answer.lesson.folder, answer.exercise.id, "secret")
    assert not hidden.probes and answer.failure(hidden).kind == "unexplained"


@pytest.mark.parametrize("odd", ["1 / 0", "[[1], [2, 3]]", "'text'", "1j", "None"])
def test_an_answer_that_breaks_only_in_an_experiment_keeps_its_verdict(odd):
    oracle = recorded_oracle("hoeffding_bound")
    known = [tuple(call.values()) for call in oracle.layers["values"].calls]
    source = f"def hoeffding_bound(*a):\n    return a[1] / 7 if a in {known} else {odd}"
    answer = Answer(*exercise_named("hoeffding_bound"), False, "", "", source)
    plain = answer.failure(replace(oracle, probes={}))
    failure = answer.failure(oracle)
    assert isinstance(failure, CheckFailed) and failure.detail == plain.detail
