"""The networks, the learner and the layers that judge explorers."""

import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from pytest import approx
from scipy.special import softmax
from scipy.stats import betabinom

from bandit_utils.checks.visible import recorded_oracle
from bandit_utils.deep.archive import ArchiveStub, go_explore
from bandit_utils.deep.blocks import evenly
from bandit_utils.deep.bonuses import Bonus, ConstantBonus, PixelModel
from bandit_utils.deep.dithering import EpsilonDither, SoftmaxDither
from bandit_utils.deep.learner import explore
from bandit_utils.deep.networks import Network
from bandit_utils.deep.race import earlier_bonuses, recorded
from bandit_utils.deep.worlds import Maze
from bandit_utils.errors import BadArgument
from grading.oracles.chance import FALSE_FAILURE
from grading.oracles.exploring import N_RUNS, RANK, REFERENCE_RUNS, record_behaviour
from tests.corpus.answers import exercise_named
from tests.lessons.running import lesson_named
from tests.mistakes import fails_with

SMALL = Maze("K.S.D.G", episode_length=20)


@pytest.mark.parametrize("sizes", [[4, 3], [4, 5, 3], [3, 4, 4, 2]])
def test_gradients_match_central_differences(sizes):
    rng = np.random.default_rng(0)
    network = Network(sizes, 2, rng)
    inputs, targets = rng.normal(size=(2, sizes[0])), rng.normal(size=(2, sizes[-1]))
    for weights, gradient in zip(network.weights, network.gradients(inputs, targets), strict=True):
        for index in np.ndindex(weights.shape):
            losses = []
            for nudge in 1e-6, -2e-6, 1e-6:
                weights[index] += nudge
                losses.append(np.sum((network(inputs) - targets) ** 2) / 2)
            assert gradient[index] == approx((losses[0] - losses[1]) / 2e-6, abs=1e-7)


@pytest.mark.parametrize("size", [1, 1000])
def test_a_linear_network_closes_the_same_share_of_its_error_however_large_the_input(size):
    network = Network([3, 2], 1, np.random.default_rng(0), rate=0.25)
    inputs = np.full((1, 3), size)
    before = network(inputs)
    network.train(inputs, np.zeros((1, 2)))
    assert network(inputs) == approx(0.75 * before)


def test_the_pixel_model_is_a_distribution_over_pictures():
    model = PixelModel(3, 1)
    for picture in [1, 0, 0.9], [1, 1, 0.1]:
        model.learn(np.array([picture]))
    chances = [np.exp(model.log_probability(np.array([p])))[0] for p in np.ndindex(2, 2, 2)]
    assert sum(chances) == approx(1)
    assert chances[-1] == approx(2.5 / 3 * 0.5 * 0.5)


def test_dithers_choose_with_the_right_frequencies():
    values = np.tile([0.0, 0.1, 0.3], (20_000, 1))
    scores = SoftmaxDither(1, 3, len(values), 0, temperature=0.2).perturb(None, values)
    assert np.bincount(scores.argmax(axis=1)) / 20_000 == approx(softmax(values[0] / 0.2), abs=0.02)
    scores = EpsilonDither(1, 3, len(values), 0, epsilon=0.3).perturb(None, values)
    assert np.mean(np.ptp(scores, axis=1) == 0) == approx(0.3, abs=0.02)


def test_the_learner_ends_on_the_shortest_path_and_a_seed_fixes_it():
    first, again, other = (
        explore(SMALL, bonus=ConstantBonus, steps=600, n_runs=5, seed=seed) for seed in (0, 0, 1)
    )
    assert (SMALL.tables.goal[first.states[-20:]].argmax(axis=0) + 1 == 8).all()
    assert np.array_equal(first.states, again.states)
    assert not np.array_equal(first.states, other.states)


def test_a_bonus_is_shown_pictures_and_actions_and_cannot_spoil_them():
    shown = []

    class Spy(Bonus):
        def bonus(self, *step):
            shown.append([array.copy() for array in step])
            for array in step:
                array[:] = 0
            return np.zeros(self.n_runs)

    states = explore(SMALL, bonus=Spy, steps=15, n_runs=2).states
    befores, actions, afters = map(np.array, zip(*shown, strict=True))
    assert np.array_equal(afters, SMALL.tables.pictures[states].reshape(15, 2, -1))
    assert np.array_equal(befores[1:], afters[:-1])
    assert np.array_equal(SMALL.tables.moves[states[:-1], actions[1:]], states[1:])


@pytest.mark.parametrize(
    ("rating", "mistake"),
    [
        (None, "no_return"),
        (0.5, "wrong_shape"),
        ([np.nan] * 2, "nan"),
        ([2, 0], "out_of_range"),
        (["a", "b"], "not_numbers"),
    ],
)
def test_a_malformed_bonus_is_named(rating, mistake):
    with fails_with(mistake):
        explore(SMALL, bonus=type("Odd", (Bonus,), {"bonus": lambda *_: rating}), n_runs=2)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: explore(Maze), "must be a world"),
        (lambda: explore(SMALL, bonus=ConstantBonus(1, 1, 1, 0)), "Pass a class"),
        (lambda: explore(SMALL, steps=10**9), "steps"),
        (lambda: go_explore(SMALL, ArchiveStub()), "Pass the archive's class"),
        (lambda: recorded("moon"), "only for: maze"),
    ],
)
def test_bad_arguments_are_named(call, words):
    with pytest.raises(BadArgument, match=words):
        call()


@pytest.mark.parametrize("replay", [False, True])
def test_go_explore_is_charged_for_its_way_back_only_when_it_replays(replay):
    class Fixed(ArchiveStub):
        def add(self, cell, path):
            self.paths[0] = (3, 3, 1)

        def chances(self):
            return {0: 1}

    states = go_explore(SMALL, Fixed, n_random=2, replay=replay, steps=15, n_runs=1).states
    trips = SMALL.tables.tiles[states].reshape(-1, 5 if replay else 3)
    assert (trips[:, :-2] == ([1, 0, 1] if replay else [1])).all()


def test_the_behaviour_limit_is_the_tightest_with_the_promised_risk():
    band = record_behaviour(np.random.default_rng(0), "bonus", ConstantBonus, SMALL, steps=5)
    most = band.most[1]
    assert band.fewest[0] == N_RUNS - most
    risks = betabinom.sf([most, most - 1], N_RUNS, RANK, REFERENCE_RUNS + 1 - RANK)
    assert risks[0] <= FALSE_FAILURE / 2 < risks[1]


@pytest.mark.parametrize(
    "exercise",
    ["count_bonus", "pseudo_count_bonus", "simhash_bonus", "curiosity", "distillation_bonus"],
)
def test_the_behaviour_layer_alone_fails_a_bonus_that_never_falls(exercise):
    exercise_named(exercise)
    with fails_with("scores_lower"):
        recorded_oracle(exercise).judge(partial(ConstantBonus, level=1), ["behaviour"])


class Homebound(ArchiveStub):
    def add(self, cell, path):
        self.paths[0] = ()

    def chances(self):
        return {0: 1}


@pytest.mark.parametrize(
    ("exercise", "answer", "mistake"),
    [
        ("entropy_bonus", lambda values, temperature: np.ones(len(values)), "scores_lower"),
        ("parameter_noise", lambda *sizes, sigma: EpsilonDither(*sizes), "scores_lower"),
        ("episodic_novelty", lambda points, *_: np.ones(len(points)), "scores_lower"),
        ("next_probe", lambda heights, pokes, *_: evenly(40)(heights, pokes), "scores_higher"),
        ("archive", Homebound, "scores_lower"),
    ],
)
def test_the_behaviour_layer_alone_fails_other_poor_explorers(exercise, answer, mistake):
    exercise_named(exercise)
    with fails_with(mistake):
        recorded_oracle(exercise).judge(answer, ["behaviour"])


def test_earlier_bonuses_are_loaded_or_their_absence_is_explained(tmp_path, monkeypatch, capsys):
    folder = lesson_named("11_memory_based").folder
    for place, found, words in (
        (folder, ["Counts"], ""),
        (folder.parents[1] / "notebooks" / folder.name, [], "not finished"),
        (tmp_path, [], "Cannot open"),
    ):
        monkeypatch.chdir(place)
        assert list(earlier_bonuses("Counts")) == found
        assert words in capsys.readouterr().out


def test_the_bandit_lessons_do_not_load_the_worlds():
    script = "import sys, bandit_utils.plots, bandit_utils.widgets; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "bandit_utils.checks" in loaded
    assert not {"bandit_utils.deep", "gymnasium"} & set(loaded)
