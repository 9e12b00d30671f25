"""The worlds of lessons 9 to 11, and their Gymnasium views."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pytest import approx

from bandit_utils.deep.blocks import MOST_POKES, Blocks, evenly, weigh
from bandit_utils.deep.bonuses import ConstantBonus
from bandit_utils.deep.environments import BlocksEnv, WithBonus, WorldEnv
from bandit_utils.deep.race import WORLDS
from bandit_utils.deep.worlds import DeepSea, Maze
from bandit_utils.errors import BadArgument
from grading.oracles.exploring import random_maze
from tests.mistakes import fails_with

UP, RIGHT, DOWN, LEFT = range(4)


def play(world, actions):
    env = WorldEnv(world)
    env.reset(seed=0)
    return [env.step(action) for action in actions]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [*WORLDS, "blocks"])
def test_each_world_passes_gymnasiums_checker_without_a_warning(name):
    spec = gymnasium.envs.registration.EnvSpec(
        "Test-v0",
        entry_point=BlocksEnv if name == "blocks" else WorldEnv,
        kwargs={"blocks": Blocks()} if name == "blocks" else {"world": WORLDS[name]},
    )
    check_env(gymnasium.make(spec).unwrapped)


def test_the_door_needs_the_key_and_the_goal_keeps_the_agent():
    maze = Maze("KSDG", episode_length=7)
    steps = play(maze, [RIGHT, UP, LEFT, RIGHT, RIGHT, RIGHT, LEFT])
    assert [maze.tables.tiles[step[4]["state"]] for step in steps] == [1, 1, 0, 1, 2, 3, 3]
    assert [step[1] for step in steps] == [0, 0, 0, 0, 0, 1, 1]
    assert [step[2:4] for step in steps] == [(False, False)] * 6 + [(False, True)]


def test_each_state_has_its_own_picture():
    for world in WORLDS.values():
        states = list(world.distances())
        assert len({picture.tobytes() for picture in world.tables.pictures[states]}) == len(states)


def test_the_television_changes_no_move_and_shows_eight_pictures_only_when_watched():
    maze, rng = WORLDS["noisy TV"], np.random.default_rng(0)
    assert np.array_equal(maze.tables.moves, WORLDS["maze"].tables.moves)
    for state, pictures in (maze.watching.argmax(), 8), (maze.tables.start, 1):
        assert len(np.unique(maze.observe(np.full(200, state), rng), axis=0)) == pictures


def test_the_noisy_camera_never_repeats_a_picture():
    seen = WORLDS["noisy camera"].observe(np.zeros(500, dtype=int), np.random.default_rng(0))
    assert len(np.unique(seen, axis=0)) == 500


@pytest.mark.parametrize("shuffle", [None, 3])
def test_one_path_through_the_deep_sea_pays(shuffle):
    paths = [play(DeepSea(4, shuffle), path) for path in np.ndindex(2, 2, 2, 2)]
    returns = sorted(sum(step[1] for step in path) for path in paths)
    assert returns[-2:] == approx([0, 0.99])
    assert all(path[-1][2:4] == (True, False) for path in paths)


def test_every_random_maze_can_be_solved_but_only_with_the_key():
    rng = np.random.default_rng(0)
    for maze in (random_maze(rng) for _ in range(30)):
        goals = [state for state in maze.distances() if maze.tables.goal[state]]
        assert goals and min(goals) >= maze.grid.size


def test_a_layout_may_be_indented_or_in_lower_case():
    assert np.array_equal(Maze("\r\n  s.k\r\n\r\n  #dg ").grid, Maze("S.K #DG").grid)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Maze("S.. G"), "one length"),
        (lambda: Maze(["S.G"]), "text"),
        (lambda: Maze("S.XG"), "'X'"),
        (lambda: Maze("SSG"), "exactly one start"),
        (lambda: Maze("SG" + "." * 900), "900 tiles"),
        (lambda: Maze(noise=-1), "noise"),
        (lambda: DeepSea(1000), "depth"),
        (lambda: Blocks(n_blocks=1), "n_blocks"),
        (lambda: play(Maze(), [4]), "action"),
        (lambda: WithBonus(gymnasium.make("Pendulum-v1"), ConstantBonus), "discrete"),
    ],
)
def test_bad_arguments_are_named(make, words):
    with pytest.raises(BadArgument, match=words):
        make()


def test_a_step_after_the_end_is_refused():
    with pytest.raises(gymnasium.error.ResetNeeded):
        play(DeepSea(2), [0, 0, 0])


def test_the_wrapper_shows_a_bonus_each_step_and_adds_its_rating():
    class Moved(ConstantBonus):
        def bonus(self, before, actions, after):
            return (before != after).any(axis=1)

    env = WithBonus(WorldEnv(Maze("S.G")), Moved, weight=0.5)
    env.reset(seed=0)
    assert [env.step(action)[1] for action in (RIGHT, UP, RIGHT, RIGHT)] == [0.5, 0, 1.5, 1]


def test_the_block_that_rises_least_is_the_heaviest():
    env = BlocksEnv(Blocks(noise=1e-3))
    for wrong in 0, 1:
        env.reset(seed=wrong)
        heights = sum(env.step(block)[0] for block in range(4))
        assert sorted(heights) == approx([1, 1.2, 1.4, 1.6], abs=0.01)
        assert env.step(4 + (heights.argmin() + wrong) % 4)[1:3] == (1 - wrong, True)


def test_weighing_two_blocks_evenly_matches_the_normal_distribution():
    result = weigh(Blocks(gap=0.5, noise=1, n_blocks=2), evenly(8), n_runs=4000)
    assert (result.pokes == 8).all()
    assert result.right.mean() == approx(0.8413, abs=0.025)  # The gap is one standard error.


@pytest.mark.filterwarnings("ignore:.*is different from the unwrapped version")
def test_gymnasium_accepts_and_rebuilds_an_environment_with_a_bonus():
    env = WithBonus(gymnasium.make("FrozenLake-v1"), ConstantBonus, weight=0.5)
    check_env(env, skip_render_check=True)
    rebuilt = gymnasium.make(env.spec)
    assert (type(rebuilt), rebuilt.weight) == (WithBonus, 0.5)


def test_a_prober_that_never_decides_is_wrong_and_an_illegal_action_is_named():
    result = weigh(Blocks(), evenly(1000), n_runs=3)
    assert not result.right.any()
    assert (result.pokes.sum(axis=1) == MOST_POKES).all()
    with fails_with("out_of_range", detail="0 to 7"):
        weigh(Blocks(), lambda heights, pokes: np.full(len(heights), 8))
