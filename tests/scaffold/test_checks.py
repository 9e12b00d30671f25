"""The checks' own machinery, on made-up rules."""

import json

import numpy as np
import pytest
from scipy.stats import binom

from bandit_utils import BernoulliBandit, Solver, check
from bandit_utils.checks import Oracle, storage, visible
from bandit_utils.checks.visible import recorded_oracle
from bandit_utils.errors import BadArgument, CheckFailed, CourseError
from grading.hidden import examining, hidden_check
from grading.oracles import (
    Setting,
    new_trial,
    random_histories,
    record_decisions,
    record_theorem,
    record_values,
)
from grading.oracles.chance import chance_limits, count_limits, mean_limit
from grading.oracles.source import make_oracle
from grading.reference import VISIBLE_SEED
from tests.corpus.answers import EXERCISES, answers
from tests.lessons.running import lesson_named

LESSON = lesson_named("04_ucb1")


def choosing(choice):
    return type("Chooser", (Solver,), {"select": choice})


def corpus_answer(words):
    exercise = next(e for e in LESSON.exercises if e.id == "ucb1")
    return next(a for a in answers(LESSON, exercise) if words in a.title).load()


@pytest.fixture
def doubling(monkeypatch):
    calls = [{"x": np.array([1.0, 3.0])}, {"x": np.array([5.0])}]
    layer = record_values(lambda x: 2 * x, calls, [("it squares.", lambda x: x**2)])
    oracle = Oracle({"values": layer}, cpu_budget=0.3)
    monkeypatch.setattr(visible, "recorded_oracle", lambda _: oracle)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda x: x**2, r"(?s)mistake: it squares.*x=\[1, 3\].*\[2, 6\].*\[1, 9\]"),
        (lambda x: [2, 6], "wrong shape"),
        (lambda x: None, "`return` missing"),
        (lambda x: {"x": x}, "must return numbers"),
        (lambda x: x * np.nan, "NaN"),
        (lambda x: x / 0, "infinite"),
        (lambda x: -2 * x, "wrong sign"),
        (lambda x: 2.001 * x, "wrong value"),
        (lambda x: x[9], "(?s)Given.*IndexError"),
    ],
)
def test_a_wrong_function_is_explained(doubling, answer, words):
    with pytest.raises(CourseError, match=words):
        check("doubling", answer)


def test_an_endless_loop_is_stopped_even_if_it_catches_exceptions(doubling):
    def endless(x):
        while True:
            try:  # noqa: SIM105
                x = x + 1
            except Exception:
                pass

    with pytest.raises(CheckFailed, match="stopped after 0.3 s"):
        check("doubling", endless)


def test_a_flood_of_output_is_cut_short(doubling, capsys):
    check("doubling", lambda x: print("debug\n" * 10_000) or 2 * x)
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 22 and lines[-1].startswith("Passed")


def test_a_slow_answer_is_warned_of(doubling, capsys, monkeypatch):
    monkeypatch.setattr(visible.time, "process_time", iter([0, 0.2]).__next__)
    check("doubling", lambda x: 2 * x)
    assert "stops at 0.3 s" in capsys.readouterr().out


def test_writing_into_an_argument_is_pointed_out(doubling, capsys):
    check("doubling", lambda x: np.multiply(x, 2, out=x))
    assert "changes its argument `x`" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(("ucb9", print), "no exercise"), (("ucb1", 3), "itself"), (("ucb1", print, "x"), "only")],
)
def test_a_misused_check_says_how(arguments, words):
    with pytest.raises(BadArgument, match=words):
        check(*arguments)


def test_a_failure_is_a_few_lines_with_a_history_and_the_hidden_one_has_none(tmp_path):
    with pytest.raises(CheckFailed) as seen:
        check("ucb1", corpus_answer("log10"))
    lines = seen.value._render_traceback_()
    assert "log10" in lines[0] and "Expected arm" in lines[-1] and len(lines) < 9
    with examining(LESSON.folder, "secret", tmp_path), pytest.raises(CheckFailed) as hidden:
        hidden_check("ucb1", corpus_answer("log10"))
    assert str(hidden.value) == lines[0]


@pytest.mark.parametrize(("layer", "words"), [("regret", "is higher"), ("theorem", "Auer")])
def test_random_play_fails_each_layer_of_whole_runs(layer, words):
    with pytest.raises(CheckFailed, match=words):
        check("ucb1", choosing(lambda s: s.rng.integers(s.n_arms, size=s.n_runs)), layer)


def test_too_little_regret_fails_too():
    with pytest.raises(CheckFailed, match="is lower"):
        check("ucb1", corpus_answer("log10"), "regret")


def test_a_theorem_that_cannot_fail_is_refused():
    trial = new_trial(np.random.default_rng(0), BernoulliBandit([0.5, 0.6]), 1000, 100)
    with pytest.raises(ValueError, match="Random play meets"):
        record_theorem(trial, "a loose bound", 60)


def test_a_random_rule_is_judged_by_frequencies_and_independence():
    rng = np.random.default_rng(0)
    setting = Setting(random_histories(rng, 2, 4), keep=3, copies=400)
    layer = record_decisions(
        rng,
        [setting],
        [lambda h: np.full(h.counts.shape, 0.5)],
        [("always the first.", lambda h: np.tile([1.0, 0.0], (len(h.counts), 1)))],
    )
    layer.judge(choosing(lambda s: s.rng.integers(2, size=s.n_runs)))
    for choice, words in [
        (lambda s: np.zeros(s.n_runs, int), "always the first"),
        (lambda s: np.full(s.n_runs, s.rng.integers(2)), "always the first|share their random"),
        (lambda s: (s.rng.random(s.n_runs) < 0.8).astype(int), "not the algorithm's"),
    ]:
        with pytest.raises(CheckFailed, match=words):
            layer.judge(choosing(choice))


@pytest.mark.parametrize("p", [0, 0.003, 0.3, 0.5, 0.99, 1])
def test_each_limit_is_overstepped_no_more_often_than_it_promises(p):
    n, risk, counts = 150, 1e-7, np.arange(151)
    chance = binom.pmf(counts, n, p)
    fewest, most = count_limits(n, p, p, risk)
    assert chance[(counts < fewest) | (counts > most)].sum() <= risk
    assert most - fewest < n / 2
    low, high = chance_limits(counts, n, risk)
    assert chance[(p < low) | (p > high)].sum() <= risk
    if p:
        assert chance[counts / n > mean_limit(p, n, risk)].sum() <= risk


def test_an_oracle_survives_storage():
    text = storage.dumps(recorded_oracle("ucb1"))
    assert storage.dumps(storage.loads(text)) == text


def test_hidden_oracles_differ_from_seed_to_seed():
    texts = {storage.dumps(make_oracle(LESSON.folder, "auer_bound", s)) for s in "abca"}
    assert len(texts) == 3


@pytest.mark.audit
@pytest.mark.parametrize(("lesson", "exercise"), EXERCISES, ids=[e.id for _, e in EXERCISES])
def test_the_recorded_oracle_is_what_make_reference_writes(lesson, exercise):
    fresh = make_oracle(lesson.folder, exercise.id, VISIBLE_SEED)
    made, recorded = (
        json.loads(storage.dumps(oracle), parse_float=np.float32, parse_constant=str)
        for oracle in (fresh, recorded_oracle(exercise.id))
    )
    assert bool(made == recorded), "run `make reference`"
