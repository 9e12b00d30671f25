"""Holds each number and ranking in the prose of lesson 15, and the published values."""

import itertools
from fractions import Fraction
from functools import cache, partial

import numpy as np
import pytest
from matplotlib import pyplot
from pytest import approx

from bandit_utils.diagrams.small_mdps import bellman_backup
from bandit_utils.mdps.agents import Agent, FixedPolicy
from bandit_utils.mdps.lifetimes import play_episodes
from bandit_utils.mdps.model import MDP
from bandit_utils.mdps.policies import always, at_random, greedy
from bandit_utils.mdps.river import LEFT, RIGHT, river_swim
from grading.oracles import solution
from tests.lessons import running

LESSON = running.lesson_beside(__file__)
cell = partial(running.solved, LESSON.name)
says = partial(running.says, LESSON.name)
answer = partial(solution, LESSON.path)
UCBVI, regret_of = answer("UCBVI"), answer("regret_of")
RIVER = river_swim()
S, A, H, T, DELTA = 6, 2, 20, 10_000, 0.05


def optimal(mdp):
    return answer("backward_induction")(mdp.transitions, mdp.rewards, mdp.horizon)


def worth(mdp, policy):
    return policy[0, 0] @ answer("action_values")(mdp.transitions, mdp.rewards, policy)[0, 0]


def found_the_reward(lifetimes):
    return lifetimes.visits[-1, :, :, -1, RIGHT].any(axis=1).mean()


def chance_of_the_reward(river):
    """For one episode of random actions. The first large reward is made the only one."""
    transitions, rewards = river.transitions.copy(), np.zeros(river.rewards.shape)
    transitions[-1, RIGHT], rewards[-1, RIGHT] = 0, 1
    return answer("action_values")(transitions, rewards, at_random(river))[0, 0].mean()


def late_rate(curve):
    """Each run's regret for an episode, after the first hundred."""
    episodes, regret = curve
    return (regret[-1] - regret[episodes == 100][0]) / 400


@cache
def with_bonus(c):
    return regret_of(partial(UCBVI, c=c))


def test_the_river_has_the_published_numbers():
    assert says("Only two of the twelve pairs") and np.count_nonzero(RIVER.rewards) == 2
    assert RIVER.rewards[0, LEFT] == 5 / 1000 and RIVER.rewards[5, RIGHT] == 1
    assert RIVER.transitions[2, RIGHT] == approx([0, 0.05, 0.6, 0.35, 0, 0])
    assert (RIVER.n_states, RIVER.n_actions, RIVER.horizon) == (S, A, H)


def test_random_swimmers_seldom_arrive():
    right, tossing = cell("swimmers").swimmers.values()
    assert says("It is below 1%") and 0.005 < chance_of_the_reward(RIVER) < 0.01
    assert found_the_reward(tossing) == approx(chance_of_the_reward(RIVER), abs=0.005)
    assert says("reaches state 5 in most episodes") and found_the_reward(right) > 0.8


def test_crossing_at_random_gets_exponentially_rarer_even_in_longer_episodes():
    assert says("can grow exponentially with its length")
    chances = np.array([chance_of_the_reward(river_swim(n, 4 * n)) for n in (8, 12, 16, 20)])
    assert (chances[1:] < chances[:-1] / 20).all()


def test_improvement_starts_upstream_where_the_policy_never_goes():
    lines = cell("iteration").printed.splitlines()
    assert says("For four rounds the value of the starting state stays at 0.10") and says("to 3.40")
    assert says("rises to 0.17") and "worth 0.17" in lines[5]
    assert ["worth 0.10" in line for line in lines] == [True] * 5 + [False] * 2
    assert "right in [5]" in lines[1] and "right in [4 5]" in lines[2] and "3.40" in lines[6]
    policy = always(RIVER, LEFT)
    for _ in range(4):
        policy = greedy(answer("action_values")(RIVER.transitions, RIVER.rewards, policy))
        assert not policy[:, 0, RIGHT].any()


def test_policy_iteration_stops_at_the_optimal_values():
    evaluate = partial(answer("action_values"), RIVER.transitions, RIVER.rewards)
    q = evaluate(always(RIVER, LEFT))
    for _ in range(H):
        q = evaluate(greedy(q))
    assert says("greedy for its own values") and q == approx(optimal(RIVER))


def test_backward_induction_finds_the_best_of_all_policies_and_regret_is_a_sum_of_gaps():
    rng = np.random.default_rng(0)
    mdp = MDP(rng.dirichlet(np.ones(2), (2, 2)), rng.random((2, 2)), 3)
    q, worths = optimal(mdp), []
    for actions in itertools.product(range(2), repeat=6):
        policy = np.eye(2)[np.reshape(actions, (3, 2))]
        here, visits = np.array([1.0, 0]), np.zeros((1, 3, 2, 2))
        for h in range(3):
            visits[0, h] = here[:, None] * policy[h]
            here = np.tensordot(visits[0, h], mdp.transitions)
        worths.append(np.sum(visits * mdp.rewards))
        assert worth(mdp, policy) == approx(worths[-1])
        assert answer("lifetime_regret")(q, visits) == approx(q[0, 0].max() - worths[-1])
    assert max(worths) == approx(q[0, 0].max())


def test_when_it_is_worth_setting_out():
    assert says("at least 7 steps") and says("With a headway of 0.05, not even 20")
    first = [optimal(river_swim(horizon=n))[0, 0].argmax() for n in range(1, 31)]
    assert first == [LEFT] * 6 + [RIGHT] * 24
    assert optimal(river_swim(headway=0.05))[0, 0].argmax() == LEFT
    q = optimal(RIVER)
    assert says("the later in the episode its best action changes")
    assert (np.diff(np.sum(q[..., RIGHT] > q[..., LEFT], axis=0)) > 0).all()


def test_the_long_run_reward_is_the_one_that_problem_1_derives():
    ran = cell("long-run")
    assert says("pencil and paper, as 0.4286224") and "0.4286224" in ran.printed
    first, second = ran.long_episode[:2, 0].max(axis=1)
    assert first - second == approx(3601.5 / 8402.5, abs=1e-12)


def test_q_learning_stays_by_the_bank():
    ran = cell("q-learning-run")
    low, high = ran.learners.values()
    staying = optimal(RIVER)[0, 0].max() - worth(RIVER, always(RIVER, LEFT))
    assert says("3.30 in each episode, or about 1,650") and round(staying, 2) == 3.3
    assert says("most runs never swim right in state 5") and found_the_reward(low) < 0.3
    assert says("about half of the runs find") and found_the_reward(high) == approx(0.5, abs=0.1)
    for lifetimes in low, high:
        each_state = lifetimes.visits[-1, ..., RIGHT].sum(axis=(0, 1))
        assert (each_state[1:] < each_state[:-1] / 3).all()
        _, regret = ran.regret_by_episode(lifetimes, ran.backward_induction, ran.lifetime_regret)
        assert regret[-1].mean() == approx(500 * staying, rel=0.02)


def test_only_swimming_right_tells_the_rivers_apart():
    right, tossing, left = (beliefs for _, beliefs in cell("beliefs").beliefs.values())
    assert says("almost sure after three episodes") and right[3].mean() > 0.97
    assert (tossing.mean(axis=1) < right.mean(axis=1))[1:].all()
    assert says("about ten episodes to reach 90%") and tossing[7].mean() < 0.9 < tossing[10].mean()
    assert says("still believes 2%") and left == approx(0.02)


def best_for_one_episode(prior):
    """The Bayes-optimal value, by backward induction over the state and the evidence so far."""
    rivers = np.array([RIVER.transitions, river_swim(headway=0.05).transitions])[:, :, RIGHT]

    @cache
    def value(h, state, advances, stalls):
        if h == H:
            return 0
        weights = np.array([prior, 1 - prior])
        weights *= rivers[:, 1, 2] ** advances * rivers[:, 1, 1] ** stalls
        chances, differs = weights @ rivers[:, state] / weights.sum(), 0 < state < S - 1
        right = sum(
            chances[s]
            * value(h + 1, s, advances + differs * (s > state), stalls + differs * (s == state))
            for s in np.flatnonzero(chances).tolist()
        )
        return max(
            RIVER.rewards[state] + [value(h + 1, max(state - 1, 0), advances, stalls), right]
        )

    return value(0, 0, 0, 0)


def test_only_a_stronger_sceptic_should_stay_for_one_episode():
    left, right, tried = [0.02, 0.98] @ cell("price").values
    assert says("*trying* earns 0.124, which is more than the 0.100") and right < left
    assert (round(tried, 3), round(left, 3)) == (0.124, 0.1)
    assert says("earns 0.128") and round(best_for_one_episode(0.02), 3) == 0.128
    assert says("still true with a belief of 1%") and best_for_one_episode(0.01) > left + 0.001
    assert says("0.5%, no policy earns more") and best_for_one_episode(0.005) == approx(left)


def test_the_price_of_information():
    ran = cell("price")
    value = ran.value_of_information(ran.belief, ran.values)
    assert says("cost about 0.35 in all") and round(5 * (ran.left - ran.right), 2) == 0.35
    assert says("worth 0.016") and round(value, 3) == 0.016
    assert says("about 8 in a lifetime") and round(500 * value) == 8
    assert says("almost always show which river")
    rivers = RIVER, river_swim(headway=0.05)
    models = np.array([river.transitions for river in rivers])
    for m, river in enumerate(rivers):
        played = play_episodes(partial(FixedPolicy, follows=always(river, RIGHT)), river, 5, 200)
        beliefs = np.array([ran.model_posterior(ran.belief, models, n) for n in played.counts[-1]])
        assert np.mean(beliefs[:, m] > 0.9) > 0.95


def test_the_theorem_in_numbers():
    c, logarithm = 7 * H * np.log(5 * S * A * T / DELTA), np.log(5 * H * S * A * T / DELTA)
    bound = 20 * H * logarithm * (S * A * T) ** 0.5 + 250 * H**2 * S**2 * A * logarithm**2
    assert says("2{,}280") and c == approx(2280, abs=5)
    assert says(r"c \approx 60") and 59 < H * (np.log(S * A * H * T / DELTA) / 2) ** 0.5 < 60
    assert says("about 13,000 tries") and (c / H) ** 2 == approx(13_000, abs=100)
    assert says("over two billion") and 2e9 < bound < 3e9
    assert says("only about 1,700") and 1690 < 500 * optimal(RIVER)[0, 0].max() < 1700


def test_the_theorems_bonus_swims_at_random():
    counts = T * RIVER.transitions  # More tries of every pair than a lifetime allows.
    q = answer("optimistic_values")(counts, RIVER.rewards, H, 2280)
    assert says("all actions tie") and (greedy(q) == 0.5).all()
    tossing = 500 * (optimal(RIVER)[0, 0].max() - worth(RIVER, at_random(RIVER)))
    assert says("the agent does no better") and with_bonus(60)[1][-1].mean() == approx(
        tossing, rel=0.01
    )


def test_step_one_s_bonus_is_optimistic_and_a_tuned_one_is_not():
    counts = np.random.default_rng(0).multinomial(50_000, RIVER.transitions, (200, S, A))
    rewards = np.tile(RIVER.rewards, (200, 1, 1))
    for c, is_optimistic in (60, True), (0.1, False):
        q = answer("optimistic_values")(counts, rewards, H, c)
        assert (q >= optimal(RIVER)[:, None]).all() == is_optimistic


def test_no_bonus_gets_stuck():
    assert says("in more than half of the runs") and np.mean(late_rate(with_bonus(0)) > 3) > 0.55


@pytest.mark.audit
def test_the_best_bonus_of_the_widget():
    values = cell("bonus-widget").value.controls["c"].options
    means = {c: with_bonus(c)[1][-1].mean() for _, c in values}
    assert says("about $c = 0.1$, with a regret below 15")
    assert min(means, key=means.get) == 0.1 and means[0.1] < 15


def test_the_first_race():
    curves, _ = cell("race").races.values()
    dithering, tuned, larger, sampling = (regret[-1].mean() for _, regret in curves.values())
    assert says("about 13 against PSRL's 44") and (round(tuned), round(sampling)) == (13, 44)
    assert tuned < larger < sampling < dithering
    dithering, *planning = (late_rate(curve).mean() for curve in curves.values())
    assert dithering == approx(3.3, abs=0.05) and max(planning) < 0.03


def test_the_second_race():
    ran = cell("race")
    (_, mdp), (_, curves) = ran.rivers.values(), ran.races.values()
    assert says("staying earns 2") and worth(mdp, always(mdp, LEFT)) == approx(2)
    assert says("earns 3.44") and round(optimal(mdp)[0, 0].max(), 2) == 3.44
    dithering, tuned, larger, sampling = (regret[-1].mean() for _, regret in curves.values())
    assert larger < sampling < tuned < dithering
    assert (
        says("fails in more than half") and np.mean(late_rate(curves["UCBVI, c = 0.1"]) > 1) > 0.55
    )
    assert says("learns both rivers") and late_rate(curves["PSRL"]).max() < 0.5


class NoisyRewardsPSRL(Agent):
    """With the paper's normal-gamma prior: mean 1 and variance 1, each worth one observation."""

    def policy(self):
        n, seen = self.counts.sum(axis=-1), self.rewards
        precision = self.rng.gamma((1 + n) / 2, 2 / (1 + n * (seen - 1) ** 2 / (1 + n)))
        rewards = self.rng.normal((1 + n * seen) / (1 + n), ((1 + n) * precision) ** -0.5)
        transitions, _ = answer("sample_mdp")(self.counts, seen, 1 / S, self.rng)
        return greedy(answer("backward_induction")(transitions, rewards, self.horizon))


def test_the_papers_prior_comes_within_a_fifth_of_its_regret():
    assert says("a regret of 68.8")
    regret = regret_of(NoisyRewardsPSRL)[1][-1].mean()
    assert regret == approx(57, abs=2) and 0.8 * 68.8 < regret < 68.8


def test_problem_1():
    shares = np.array([1, 12, 84, 588, 4116, 3601.5])
    assert says("1 : 12 : 84 : 588 : 4116 : 3601.5") and shares.sum() == 8402.5
    assert shares @ RIVER.transitions[:, RIGHT] == approx(shares)
    assert shares[-1] / shares.sum() == approx(0.4286224, abs=5e-8)


@pytest.mark.parametrize("seed", range(3))
def test_problem_2(seed):
    rng = np.random.default_rng(seed)
    mdp = MDP(np.eye(5)[rng.integers(5, size=(5, 3))], rng.random((5, 3)), 4)
    lifetimes = play_episodes(partial(UCBVI, c=0), mdp, n_episodes=50, n_runs=10)
    regret = [answer("lifetime_regret")(optimal(mdp), visits) for visits in lifetimes.visits]
    has_regret = np.diff(regret, axis=0) > 1e-9
    tries_a_new_pair = np.diff(lifetimes.counts.any(axis=-1).sum(axis=(2, 3)), axis=0) > 0
    assert says("at most $SAH$") and has_regret.any()
    assert not (has_regret & ~tries_a_new_pair).any()


@pytest.mark.parametrize("n", range(1, 7))
def test_problem_3(n):
    ends = [sum(tosses) for tosses in itertools.product((-1, 1), repeat=n)]
    learns, earns = (Fraction(sum(end in at for end in ends), 2**n) for at in ((-n, n), (n,)))
    # Regret R while it does not know: R = (1 - earns) + (1 - learns) R.
    assert says(r"2^{n-1} - \tfrac12") and (1 - earns) / learns == 2 ** (n - 1) - Fraction(1, 2)


def test_a_fixed_policy_earns_its_value():
    policy = greedy(optimal(RIVER), epsilon=0.2)
    lifetimes = play_episodes(partial(FixedPolicy, follows=policy), RIVER, 20, 500)
    earned = np.sum(lifetimes.visits[-1] * RIVER.rewards) / 10_000
    assert earned == approx(worth(RIVER, policy), abs=0.08)


def test_the_diagram_shows_the_optimal_values_of_state_4_at_step_18():
    bellman_backup()
    labels = [text.get_text() for text in pyplot.gca().texts]
    pyplot.close()
    left, right = optimal(RIVER)[18, 4]
    assert f"Swim left\nreward 0\nQ* = {left:g}" in labels and "Step 18" in labels
    assert f"Swim right\nreward 0\nQ* = {right:g}" in labels and right == approx(0.35)


def test_following_the_swimmers_forwards_gives_the_policys_value():
    ran = cell("price")
    expected = [[worth(mdp, policy) for policy in ran.candidates] for mdp in ran.rivers]
    assert ran.values == approx(np.array(expected))
