"""Holds each number and ranking in the prose of lesson 11."""

from functools import partial

import numpy as np
import pytest
from pytest import approx

from bandit_utils.deep.archive import go_explore
from bandit_utils.deep.learner import explore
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
MAZE = WORLDS["maze"]
FAMILIES = "Counts Pseudo-counts SimHash Curiosity Distillation Episodic Go-Explore".split()  # noqa: SIM905


def optimism():
    return median(recorded("maze")["Constant bonus"])


def test_plain_optimism_spends_its_first_steps_without_the_key():
    assert says("only 71 states") and len(MAZE.distances()) == 71
    assert says("shortest path has 30 steps")
    assert min(d for state, d in MAZE.distances().items() if MAZE.tables.goal[state]) == 30
    assert says("about 2,000 steps") and optimism() == approx(2000, rel=0.1)
    assert cell("slow-run").early.share_in(np.arange(110) < 55).mean() > 0.6


def test_episodic_novelty_needs_two_thirds_as_many_steps():
    episodic = cell("episodic-run").episodic
    assert says("at most about two thirds as many steps")
    assert arrived(episodic) >= 0.9 and median(episodic) < 0.67 * optimism()


@pytest.mark.audit
def test_only_the_lifelong_bonus_wears_off():
    kept = {}
    for name, bonus in cell("lasting-run").rivals.items():
        bonuses = explore(MAZE, bonus=bonus, steps=1000).bonuses
        kept[name] = bonuses[-100:].mean() / bonuses[:100].mean()
    assert kept["Counts"] < 0.5 and kept["Episodic"] > 0.95


@pytest.mark.audit
def test_go_explore_wins_only_if_it_may_restore_and_prefers_rare_cells():
    run = cell("return-run")
    assert says("about half the steps")
    assert arrived(run.restoring) >= 0.9
    assert median(run.restoring) / median(run.optimism) == approx(0.5, abs=0.15)
    assert median(run.walking) > median(run.optimism)
    uniform = go_explore(MAZE, partial(solution(LESSON.path, "Archive"), power=0))
    assert says("well under two thirds") and median(run.restoring) < 0.6 * median(uniform)


@pytest.mark.audit
def test_the_methods_with_a_memory_lead_the_students_own_race():
    results = cell("own-race").results
    order = sorted(results, key=lambda name: median(results[name]))
    assert set(order[:2]) == {"Go-Explore", "Episodic"} and len(order) == 5
    assert arrived(results["Counts"]) == 0


@pytest.mark.parametrize("name", FAMILIES)
def test_each_explorer_solves_the_maze_and_beats_plain_optimism_somewhere(name):
    assert arrived(recorded("maze")[name]) >= 0.9
    assert any(beats_optimism(world, name) for world in WORLDS)


def test_the_recorded_race():
    maze, sea = recorded("maze"), recorded("deep sea")
    assert all(sooner(maze["Go-Explore"], maze[name]) for name in FAMILIES[:-1])
    medians = [median(sea[name]) for name in FAMILIES]
    assert max(medians) < 1.1 * min(medians) and max(medians) < median(sea["Constant bonus"])
    assert sooner(maze["Go-Explore"], recorded("noisy TV")["Go-Explore"])
    assert says("no clear lead")
    for runs in sea, recorded("noisy TV"):
        assert not sooner(runs["Go-Explore"], runs["Episodic"])
    assert says("under half of its runs")
    assert all(arrived(recorded(world)["Go-Explore, walking back"]) < 0.5 for world in WORLDS)


@pytest.mark.audit
def test_the_record_is_current():
    assert_record_is_current(LESSON.name, "Go-Explore", "maze")


def test_the_example_of_the_archives_chances():
    archive = solution(LESSON.path, "Archive")(power=1)
    for visited in 0, 1, 1, 1:
        archive.add(visited, ())
    assert says("0.75 and 0.25") and archive.chances() == approx({0: 0.75, 1: 0.25})


def test_problem_1_what_standing_still_earns():
    novelty = solution(LESSON.path, "episodic_novelty")

    def total(k):
        return sum(novelty(np.ones((1, 2)), np.ones((1, t, 2)), k, 0.05)[0] for t in range(1, 101))

    assert says("4.3 + 27.1$, about 31") and total(10) == approx(4.3 + 27.1, abs=0.1)
    assert says("or 18.1") and 17 < total(100) < 2 * np.sqrt(101) - 2 == approx(18.1, abs=0.01)


def test_problem_2_what_an_archive_saves():
    # The expected steps from each state solve (I - P) e = the cost of a try.
    d = 20
    states = np.arange(d)

    def steps(advance, cost, restarts=False):
        moves = np.diag(advance[:-1], 1)
        moves[states, 0 if restarts else states] += 1 - advance
        return round(np.linalg.solve(np.eye(d) - moves, np.full(d, cost))[0])

    half = np.full(d, 0.5)
    assert says(f"That is {steps(half, 1, restarts=True):,}.")
    assert says(f"$4d$, or {steps(half, 2)}.")
    assert says(f"$2d(d + 1)$, or {steps(half / (states + 1), 2)}.")


def test_one_unfinished_exercise_hides_no_other_result():
    said = running.said_without(LESSON, "own-race", "archive")
    assert "Go-Explore is left out. Not finished yet" in said
