"""Holds each number and ranking in the prose of lesson 10."""

import re
from functools import partial

import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm

from bandit_utils.deep.blocks import MOST_POKES, Blocks, evenly, weigh
from bandit_utils.deep.learner import explore
from bandit_utils.deep.networks import Network
from bandit_utils.deep.race import WORLDS, recorded
from grading.oracles import solution
from tests.lessons import running
from tests.lessons.exploring import (
    arrived,
    assert_record_is_current,
    beats_optimism,
    median,
    sooner,
)

LESSON = running.lesson_beside(__file__)
cell = partial(running.solved, LESSON.name)
says = partial(running.says, LESSON.name)
TV = WORLDS["noisy TV"]


def test_the_error_falls_only_where_there_is_practice():
    run = cell("practice")
    assert run.practised[-1].mean() < 0.05 * run.practised[0].mean()
    assert run.unseen[-1].mean() > 0.95 * run.unseen[0].mean()


@pytest.mark.audit
def test_curiosity_arrives_about_as_soon_as_plain_optimism():
    curious = cell("curiosity-run").curious
    assert says("only about as fast as the constant bonus")
    assert arrived(curious) >= 0.9
    assert median(curious) == approx(median(recorded("maze")["Constant bonus"]), rel=0.15)


@pytest.mark.audit
def test_the_television_traps_curiosity_and_not_distillation():
    curious, distilling = cell("tv-run").watching, cell("distillation-run").distilling
    assert says("over a quarter of its steps") and says("under a tenth of its steps")
    assert curious.share_in(TV.watching).mean() > 0.25
    assert distilling.share_in(TV.watching).mean() < 0.1
    assert arrived(curious) == approx(0.5, abs=0.2) and arrived(distilling) >= 0.9
    assert sooner(distilling, curious)


@pytest.mark.audit
def test_the_replay_shows_one_bonus_fading_and_the_other_not():
    curious, distilling = (
        explore(TV, bonus=solution(LESSON.path, name), n_runs=1)
        for name in ("Curiosity", "Distillation")
    )
    assert all(TV.watching[run.states[:300]].any() for run in (curious, distilling))
    assert TV.watching[curious.states[2000:]].mean() > 0.25
    assert curious.bonuses[2000:].mean() > 0.25 > 0.05 > distilling.bonuses[2000:].mean()
    assert arrived(distilling) == 1


def test_the_recorded_comparison():
    for name in "Curiosity", "Distillation":
        assert all(arrived(recorded(world)[name]) >= 0.8 for world in ("maze", "noisy camera"))
        assert beats_optimism("deep sea", name)
        for runs in map(recorded, ("maze", "noisy TV", "deep sea")):
            assert not sooner(runs[name], runs["Counts"])
    *others, curious = recorded("noisy TV", "Counts", "Distillation", "Curiosity").values()
    assert all(arrived(steps) == 1 and sooner(steps, curious) for steps in others)


@pytest.mark.audit
def test_the_record_is_current():
    assert_record_is_current(LESSON.name, "Curiosity", "deep sea")


def test_probing_adapts_to_the_gap_and_beats_even_poking():
    weighings = cell("probe-run").weighings
    totals = [result.pokes.sum(axis=1).mean() for result in weighings.values()]
    assert totals == sorted(totals)
    assert all(r.pokes[:, :2].sum() > r.pokes.sum() / 2 for r in weighings.values())
    assert says("about 99% of the time, with under 40 pokes") and says("64 pokes to be right 97%")
    assert weighings[0.2].right.mean() == approx(0.99, abs=0.008) and totals[2] < 40
    assert weigh(Blocks(0.2, 0.3), evenly(16)).right.mean() == approx(0.97, abs=0.01)


def test_most_failures_at_the_narrowest_gap_are_undecided():
    result = cell("probe-run").weighings[0.1]
    undecided = result.pokes.sum(axis=1)[~result.right] == MOST_POKES
    assert says("more than one time in ten")
    assert np.mean(~result.right) > 0.1
    assert 0.5 < undecided.mean() < 0.95


def test_the_example_of_batching_agrees_with_its_loop():
    run = cell("batching")
    games = np.random.default_rng(0).integers(6, size=(200, 3))
    assert list(run.winner_of_each(games)) == [run.winner_of_one(row) for row in games]
    assert set(run.winner_of_each(games)) == {-1, 0, 1, 2}


def test_the_table_of_single_runs():
    [text] = (c.source for c in LESSON.notebook.cells if c.id == "probe-exercise")
    rows = re.findall(r"^\| (1\.\d.*) \| (.*) \| (.*) \| (\d) \|$", text, re.MULTILINE)
    assert len(rows) == 5
    for heights, pokes, z, action in rows:
        h, n = (np.array(numbers.split(","), dtype=float) for numbers in (heights, pokes))
        assert solution(LESSON.path, "next_probe")(h[None], n[None], 0.3, 2) == [int(action)]
        if n.all():
            leader = h.argmin()
            evidence = np.delete((h - h[leader]) / np.sqrt(0.3**2 / n + 0.3**2 / n[leader]), leader)
            assert z == ", ".join(f"{x:.2f}" for x in evidence)


def test_problem_1_an_error_fades_geometrically_and_generalises():
    network = Network([2, 1], 1, np.random.default_rng(0), rate=0.1)
    x, y = np.array([[1.0, 0]]), np.array([[0.6, 0.8]])
    misses = []  # The target is 0.
    for _ in range(23):
        misses.append([network(x).item(), network(y).item()])
        network.train(x, np.zeros((1, 1)))
    on_x, on_y = np.transpose(misses)
    assert says("so 22 steps") and np.argmax(on_x**2 < 0.01 * on_x[0] ** 2) == 22
    assert on_y == approx(on_y[0] - 0.6 * (1 - 0.9 ** np.arange(23)) * on_x[0])


def test_problem_2_a_lasting_bonus_beats_a_distant_one():
    weights = 0.95 ** np.arange(1000)
    stays = [(0.4 - 1) * weights.sum() > -weights[:d].sum() for d in range(40)]
    assert says("18 steps away or more") and stays == [d >= 18 for d in range(40)]


@pytest.mark.parametrize(("gap", "estimate"), [(0.2, 21), (0.1, 83)])
def test_problem_3_pokes_grow_like_one_over_the_gap_squared(gap, estimate):
    x = np.random.default_rng(0).normal(gap, 0.3, (1000, 600))
    steps = norm.logpdf(x, gap, 0.3) - norm.logpdf(x, 0, 0.3)
    assert np.allclose(steps, gap * (x - gap / 2) / 0.3**2)
    assert says(f"about {estimate}") and round(np.log(99) * 2 * 0.3**2 / gap**2) == estimate
    pokes = (steps.cumsum(axis=1) >= np.log(99)).argmax(axis=1) + 1
    assert estimate < pokes.mean() < 1.15 * estimate


def test_one_unfinished_exercise_hides_no_other_result():
    said = running.said_without(LESSON, "replay-widget", "curiosity")
    assert "Curiosity is left out. Not finished yet" in said
