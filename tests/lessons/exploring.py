"""What the tests of lessons 9 to 11 ask of the steps at which runs first reached the goal."""

import json
import runpy

import numpy as np
from scipy.stats import mannwhitneyu

from bandit_utils.deep.race import FOLDER, N_RUNS, WORLDS, recorded
from bandit_utils.deep.trajectories import STEPS
from tests.lessons.running import lesson_named


def first_goal(result):
    return getattr(result, "first_goal", result)


def arrived(result):
    return np.isfinite(first_goal(result)).mean()


def median(result):
    return np.median(first_goal(result))


def sooner(result, other):
    """Whether the first arrives sooner, by a one-sided rank test at the 1% level."""
    steps = (first_goal(r).clip(max=STEPS + 1) for r in (result, other))
    return mannwhitneyu(*steps, alternative="less").pvalue < 0.01


def beats_optimism(world, explorer):
    return sooner(*recorded(world, explorer, "Constant bonus").values())


def explorers(lesson):
    return runpy.run_path(str(lesson_named(lesson).folder / "record.py"))["EXPLORERS"]


def assert_record_is_current(lesson, explorer, world):
    """Another machine may round differently and so take other paths. Compare distributions."""
    plays, own_record = explorers(lesson), lesson_named(lesson).about["data"][-1]
    assert list(json.loads((FOLDER.parent / own_record).read_bytes())) == list(plays)
    now = plays[explorer](WORLDS[world], n_runs=N_RUNS, seed=1)
    then = recorded(world)[explorer]
    assert not sooner(now, then) and not sooner(then, now)
