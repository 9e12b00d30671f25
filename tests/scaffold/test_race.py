"""The race takes the student's own solvers where it can, and says why where it cannot."""

import os
import shutil

import nbformat
import numpy as np
import pytest

from bandit_utils import Unfinished, load_answer
from bandit_utils.checks.visible import recorded_oracle
from bandit_utils.errors import BadArgument
from bandit_utils.race import (
    BAYESIANS,
    DELAYED,
    ENTRANTS,
    LONG,
    LONG_ENTRANTS,
    THOMPSON,
    TUNED_UCB1,
    UCB1,
    delayed_race,
    latest_race,
    race,
)
from bandit_utils.solvers.bayesian import ThompsonSamplingStub
from bandit_utils.ucb1_race import ucb1_race
from bandit_utils.widgets.standings import standings
from grading.oracles import solution
from tests.corpus.answers import FOLDER

ROOT = FOLDER.parents[1]
BAYESIAN = BAYESIANS[0]


class Unsolved(ThompsonSamplingStub):
    def select(self):
        raise Unfinished()


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A student's untouched course, with lesson 6 open."""
    for entrant in ENTRANTS:
        entrant.notebook(tmp_path).parent.mkdir(exist_ok=True)
        shutil.copy(entrant.notebook(ROOT / "notebooks"), entrant.notebook(tmp_path))
    monkeypatch.chdir(tmp_path / THOMPSON.lesson)
    return tmp_path


def save_solution(course, old="", new=""):
    notebook = nbformat.read(BAYESIAN.notebook(ROOT / "solutions"), 4)
    answer = next(cell for cell in notebook.cells if cell.id == BAYESIAN.exercise)
    assert old in answer.source
    answer.source = answer.source.replace(old, new)
    nbformat.write(notebook, BAYESIAN.notebook(course))


def test_an_untouched_course_gets_the_record_and_is_told_so(course, capsys):
    results = race(Unsolved)
    assert list(results) == [f"{entrant.label} (recorded)" for entrant in LONG_ENTRANTS]
    lines = capsys.readouterr().out.splitlines()
    for entrant, line, result in zip(LONG_ENTRANTS, lines, results.values(), strict=True):
        assert f"your {entrant.name} in lesson" in line and "is not finished" in line
        assert result.regret.shape == (100, LONG.n_runs)
    assert standings(results).error is None
    race(Unsolved, quiet=True)
    assert capsys.readouterr().out == ""


def test_the_latest_race_is_run_again_only_for_another_class(course):
    class Redefined(Unsolved):
        pass

    def last(results):
        return [*results.values()][-1]

    race(Unsolved)
    second = race(Unsolved)
    assert last(latest_race(Unsolved)) is last(second)
    assert last(latest_race(Redefined)) is not last(second)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("self.c *", "3 *", recorded_oracle("bayesian_ucb").wording["c_fixed_at_3"]),
        ("self.c *", "self.see *", "has no attribute 'see'"),
        ("self.c *", "self.c * *", "syntax error"),
        ("return ", "", "Is a `return` missing?"),
    ],
)
def test_a_broken_solver_is_replaced_with_the_reason(course, capsys, old, new, reason):
    save_solution(course, old, new)
    assert "Bayesian UCB (recorded)" in race(Unsolved)
    assert reason in capsys.readouterr().out


def test_a_missing_and_a_damaged_notebook_are_named(course, capsys):
    shutil.rmtree(course / "04_ucb1")
    BAYESIAN.notebook(course).write_text('{"cells": [')
    assert len(race(Unsolved)) == len(LONG_ENTRANTS)
    printed = capsys.readouterr().out
    assert f"no notebook at {os.path.join('..', '04_ucb1', '04_ucb1.ipynb')}" in printed
    assert "damaged" in printed


def test_a_solver_takes_part_as_soon_as_it_is_saved(course, capsys):
    assert list(delayed_race(Unsolved)) == ["Bayesian UCB (recorded)", "Thompson (recorded)"]
    # Right too, but with ties to the first arm, so that its result cannot be the record's.
    save_solution(
        course,
        "random_argmax(mean + self.c * deviation, self.rng)",
        "(mean + self.c * deviation).argmax(1)",
    )
    results = delayed_race(load_answer(THOMPSON.notebook(ROOT / "solutions"), THOMPSON.name))
    assert list(results) == ["Bayesian UCB", "Thompson"]
    assert "Bayesian UCB: your own BayesianUCB." in capsys.readouterr().out
    _, regrets = results["Bayesian UCB"]
    assert regrets[-1].mean() > 2 * np.mean(DELAYED[-1].recorded(BAYESIAN).final_regret)


def test_one_class_enters_twice_and_each_entry_has_its_own_record(course):
    recorded = ucb1_race()
    assert list(recorded) == [f"{entrant.label} (recorded)" for entrant in (UCB1, TUNED_UCB1)]
    shutil.copy(UCB1.notebook(ROOT / "solutions"), UCB1.notebook(course))
    live = ucb1_race()
    assert list(live) == [UCB1.label, TUNED_UCB1.label]
    for own, stand_in in zip(live.values(), recorded.values(), strict=True):
        assert own.final_regret.mean() == pytest.approx(stand_in.final_regret.mean(), rel=0.15)


def test_an_object_in_place_of_the_class_is_refused(course):
    with pytest.raises(BadArgument, match="class itself"):
        race(Unsolved(2, 2, np.random.default_rng(0)))


@pytest.mark.audit
def test_a_mended_helper_counts_at_once(course, capsys):
    helper = BAYESIAN.notebook(course).with_name("helpers.py")
    save_solution(course, "self.c *", "__import__('helpers').scale * self.c *")
    settings = {"flip": -1}

    class Thompson(solution(THOMPSON.notebook(ROOT / "solutions"), THOMPSON.name)):
        def select(self):
            return (settings["flip"] * self.rng.beta(self.alpha, self.beta)).argmax(1)

    helper.write_text("scale = 0")
    assert list(delayed_race(Thompson)) == ["Bayesian UCB (recorded)", "Thompson (recorded)"]
    helper.write_text("scale = 1")
    settings["flip"] = 1
    assert list(delayed_race(Thompson)) == ["Bayesian UCB", "Thompson"]
