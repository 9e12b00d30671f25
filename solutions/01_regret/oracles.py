"""What lesson 1's answers are judged by: the accepted forms, and the known mistakes."""

from functools import partial

import numpy as np

from bandit_utils import BernoulliBandit
from bandit_utils.checks import Oracle
from bandit_utils.checks.layers.explore_then_commit import ExploreThenCommit, FixedRewards
from bandit_utils.checks.layers.play_loop import PlayLoop
from grading.oracles import (
    Derived,
    Setting,
    any_best,
    even_among_best,
    new_trial,
    random_histories,
    record_band,
    record_decisions,
    record_theorem,
    solution,
)
from grading.oracles.choice_frequencies import record_frequencies
from grading.oracles.ranges import counts_up_to, sizes_between


def some_means(rng, n_arms):
    return rng.choice(np.arange(1, 20), n_arms, replace=False) / 20


def play_one_run(rng):
    def script(horizon):
        # No two steps alike, and no reward like an arm, so that any mix-up shows.
        return rng.permutation(horizon + 2)[:horizon].tolist(), some_means(rng, horizon).tolist()

    any_size = script(9)[0], rng.permutation(np.linspace(-2e3, 3e3, 9) + rng.random()).tolist()
    return Oracle({"turns": PlayLoop([script(3), script(1), any_size])}, own_work=True)


def regret_curves():
    def curves(best=lambda m, a, r: m.max(), add=np.cumsum):
        return lambda m, a, r: (add(best(m, a, r) - m[a]), add(best(m, a, r) - r))

    def best_sample_mean(m, a, r):
        return max(r[a == arm].mean() for arm in set(a))

    right = curves()
    mistakes = [
        ("both_realised", lambda *h: (right(*h)[1],) * 2),
        ("both_pseudo", lambda *h: (right(*h)[0],) * 2),
        ("curves_swapped", lambda *h: right(*h)[::-1]),
        ("no_running_total", curves(add=np.array)),
        ("final_totals_only", curves(add=np.sum)),
        ("extra_zero", curves(add=lambda x: np.cumsum([0, *x]))),
        ("subtraction_reversed", curves(add=lambda x: -np.cumsum(x))),
        ("best_from_samples", curves(lambda m, a, r: r.max())),
        ("best_from_samples", curves(best_sample_mean)),
        ("best_from_samples", lambda m, a, r: (right(m, a, r)[0], np.cumsum(r.max() - r))),
        ("best_one_step_short", lambda m, a, r: tuple(curve - m.max() for curve in right(m, a, r))),
        ("best_of_pulled", curves(lambda m, a, r: m[a].max())),
        ("argmax_for_best_mean", curves(lambda m, a, r: m.argmax())),
        ("one_for_best_mean", curves(lambda m, a, r: 1)),
        ("realised_from_pulled", lambda m, a, r: (right(m, a, r)[0], np.cumsum(m[a] - r))),
    ]
    return Derived(mistakes, own_work=True)


def regret_by_arm():
    def pulls(m, a):
        return (a == np.arange(len(m))[:, None]).sum(axis=1)

    def terms(m, a):
        return (m.max() - m) * pulls(m, a)

    mistakes = [
        ("terms_summed", lambda m, a: terms(m, a).sum()),
        ("means_for_gaps", lambda m, a: pulls(m, a) * m),
        ("pulls_missing", lambda m, a: m.max() - m),
        ("each_arm_once", lambda m, a: (m.max() - m) * (pulls(m, a) > 0)),
        ("shares_for_pulls", lambda m, a: terms(m, a) / len(a)),
        ("term_for_each_step", lambda m, a: m.max() - m[a]),
        ("unpulled_left_out", lambda m, a: terms(m, a)[np.unique(a)]),
        ("best_of_pulled", lambda m, a: pulls(m, a) * (m[a].max() - m)),
        ("argmax_for_best_mean", lambda m, a: pulls(m, a) * (m.argmax() - m)),
        ("one_for_best_mean", lambda m, a: pulls(m, a) * (1 - m)),
        ("last_arm_as_best", lambda m, a: pulls(m, a) * (m[-1] - m)),
        ("no_minlength", lambda m, a: np.resize(np.bincount(a), len(m)) * (m.max() - m)),
    ]
    return Derived(mistakes, own_work=True)


# Wrong new means, from the old mean q, the old count n and the reward r.
WRONG_MEANS = [
    ("old_count", lambda q, n, r: q + np.divide(r - q, n)),
    ("old_count", lambda q, n, r: q + (r - q) / np.maximum(n, 1)),
    ("count_raised_twice", lambda q, n, r: q + (r - q) / (n + 2)),
    ("count_brackets", lambda q, n, r: q + np.divide(r - q, n) + 1),
    ("count_brackets", lambda q, n, r: np.divide(1, n) + r),
    ("only_reward_divided", lambda q, n, r: n * q + r / (n + 1)),
    ("half_weight", lambda q, n, r: (q + r) / 2),
    ("divided_twice", lambda q, n, r: (q + r) / (n + 1)),
    ("step_replaces", lambda q, n, r: (r - q) / (n + 1)),
    ("steps_away", lambda q, n, r: q - (r - q) / (n + 1)),
    ("old_mean_full_weight", lambda q, n, r: ((n + 1) * q + r) / (n + 1)),
    ("total_for_mean", lambda q, n, r: n * q + r),
    ("total_for_mean", lambda q, n, r: q + r),
    ("whole_number", lambda q, n, r: (n * q + r) // (n + 1)),
]


def running_mean():
    return Derived(WRONG_MEANS, own_work=True)


def update_runs():
    def with_mean(mean):
        def update(n, q, actions, rewards):
            pulled = actions[:, None] == np.arange(n.shape[1])
            return n + pulled, np.where(pulled, mean(q, n, rewards[:, None]), q)

        return update

    def every_run(n, q, actions, rewards):
        n[:, actions] += 1
        q[:, actions] += (rewards - q[:, actions]) / n[:, actions]
        return n, q

    def every_arm(n, q, actions, rewards):
        n = right(n, q, actions, rewards)[0]
        return n, q + (rewards[:, None] - q) / n

    right = solution(__file__, "update_runs")
    mistakes = [
        *((text, with_mean(mean)) for text, mean in WRONG_MEANS),
        ("divided_by_steps", with_mean(lambda q, n, r: q + (r - q) / (n.sum(axis=1)[:, None] + 1))),
        ("all_runs_change", every_run),
        ("all_arms_move", every_arm),
        ("counts_unchanged", lambda n, *rest: (n, right(n, *rest)[1])),
        ("estimates_unchanged", lambda n, q, *rest: (right(n, q, *rest)[0], q)),
        ("results_swapped", lambda *call: right(*call)[::-1]),
    ]
    return Derived(mistakes, own_work=True)


def evenly(allowed):
    return allowed / allowed.sum(axis=1, keepdims=True)


def tops(scores):
    return scores == scores.max(axis=1)[:, None]


def first_of(allowed):
    return 1.0 * (np.arange(allowed.shape[1]) == allowed.argmax(axis=1)[:, None])


def last_of(allowed):
    return first_of(allowed[:, ::-1])[:, ::-1]


def coin_at_each_tie(scores):
    later = tops(scores)[:, ::-1].cumsum(axis=1)[:, ::-1]
    return tops(scores) * 0.5**later * (1 + first_of(tops(scores)))


PICKING_MISTAKES = [
    ("ties_first_use_rng", lambda s: first_of(tops(s))),
    ("ties_last_use_rng", lambda s: last_of(tops(s))),
    ("compared_with_argmax", lambda s: evenly(s == s.argmax(axis=1)[:, None])),
    ("lowest_score", lambda s: evenly(tops(-s))),
    ("position_among_ties", lambda s: evenly(np.sort(tops(s), axis=1)[:, ::-1])),
    (
        "infinite_ties",
        lambda s: np.where(np.isinf(s.max(axis=1))[:, None], first_of(tops(s)), evenly(tops(s))),
    ),
    ("coin_at_each_tie", coin_at_each_tie),
    ("tie_draws_from_all", lambda s: evenly(tops(s) | (tops(s).sum(axis=1)[:, None] > 1))),
    ("negative_scores", lambda s: np.where(s.max(axis=1)[:, None] < 0, np.nan, evenly(tops(s)))),
]


def picking(rng, batched, mistakes):
    def rows(*scores):
        return rng.permuted(np.array(scores, dtype=float), axis=1)

    low, middle, high = np.sort(some_means(rng, 3))
    tables = [
        # The score 2 equals the best arm's index. Each way of mixing things up picks another arm.
        (np.array([[1.0, 2.0, 3.0, 0.0]]), 20),
        (rows([low, middle, high], [high + 1, high + 1.001, low], [low, low, middle]), 20),
        (np.array([[low, high, high, middle], [high, low, middle, high]]), 200),
        (rows([high, high, high, high, low], [0, 0, 0, 0, 0]), 600),
        (np.array([[-high, -low, -middle, -low]]), 200),
        (rows([np.inf, np.inf, high, -np.inf], [-np.inf] * 4), 200),
        (rows([low]), 2),
        (rows([0, 0, 0]), 200),
        (rows([low / 3, high / 3, high / 3 + 0.001]), 20),
    ]
    layer = record_frequencies(rng, tables, lambda s: evenly(tops(s)), mistakes, batched)
    return Oracle({"picks": layer}, own_work=True)


def argmax_with_ties(rng):
    return picking(rng, False, PICKING_MISTAKES)


def argmax_in_each_run(rng):
    whole = ("max_of_table", lambda s: first_of(s == s.max()) if len(s) > 1 else evenly(tops(s)))
    return picking(rng, True, [*PICKING_MISTAKES, whole])


def greedy(rng):
    def by(score):
        return lambda h: even_among_best(score(h), h)

    def ties_to(pick):
        return lambda h: np.where(np.isnan(right(h)), np.nan, pick(any_best(h.estimates)))

    right = by(lambda h: h.estimates)
    mistakes = [
        ("ties_first", ties_to(first_of)),
        ("ties_last", ties_to(last_of)),
        ("totals_for_means", by(lambda h: h.totals)),
        ("most_pulled", by(lambda h: h.counts)),
        ("lowest_estimate", by(lambda h: -h.estimates)),
        ("divided_by_n_again", by(lambda h: h.estimates / h.counts.clip(1))),
        ("n_plus_one", by(lambda h: h.totals / (h.counts + 1))),
        ("untried_first", by(lambda h: np.where(h.counts == 0, 9, h.estimates))),
    ]
    pool = partial(random_histories, rng, all_tried=False, size=200)
    settings = [
        Setting(pool(3, 0, size=1), keep=1, copies=400),
        Setting(pool(4, 2), keep=4, copies=400),
        Setting(pool(3, 3, payoffs=(-1, -0.25, 0.5, 1)), keep=4, copies=400),
        Setting(pool(3, 12), keep=8, copies=100),
        Setting(pool(3, 40), keep=3, copies=100),
    ]
    near = [lambda h: evenly(any_best(h.estimates.round(1))), by(lambda h: h.estimates.clip(0))]
    trial = new_trial(rng, BernoulliBandit(some_means(rng, 4)), horizon=100, n_runs=200)
    layers = {
        "decisions": record_decisions(rng, settings, [right], mistakes, near),
        "regret": record_band(trial, [solution(__file__, "Greedy")]),
    }
    return Oracle(layers, cpu_budget=30)


def leaning(towards):
    """The solution, with each tie between explored means going to a high arm or to a low one."""

    class Leaning(solution(__file__, "ExploreFirst")):
        def update(self, actions, rewards):
            super().update(actions, rewards)
            self.explored_means += towards * 1e-6 * np.arange(self.n_arms)

    return Leaning


def explore_first(rng):
    def case(n_arms, length, **parameters):
        # Arm 1 is best overall, so pooling the runs does not look like starting another round.
        luck = rng.uniform(0.1, 0.6, (24, n_arms, 1)) + 0.3 * (np.arange(n_arms) == 1)[:, None]
        rewards = 1.0 * (rng.random((24, n_arms, length)) < luck)
        return FixedRewards(parameters, rewards, any_best(rewards.sum(axis=2)))

    m = int(rng.integers(4, 8))
    # The two means differ by one win in 40 pulls, which rounding would hide.
    wins = rng.permuted(np.tile([20, 21], (24, 1)), axis=1)
    close = FixedRewards({"m": 40}, 1.0 * (np.arange(40) < wins[..., None]), any_best(wins))
    cases = [case(3, 2, m=2), case(4, 1, m=1), case(5, m, m=m), case(2, 10), close]
    # With the means in order, the two leanings bracket every way of breaking ties.
    in_order = ([0.25, 0.5, 0.75] + rng.uniform(-0.05, 0.05, 3)).round(2)[:: rng.choice([1, -1])]
    trial = new_trial(rng, BernoulliBandit(in_order), horizon=100, n_runs=200, m=m)
    far_apart = rng.permutation([0.05, 0.95] + rng.uniform(-0.03, 0.03, 2)).round(2)
    bound = solution(__file__, "explore_first_bound")(far_apart, 15, 150)
    layers = {
        "decisions": ExploreThenCommit(cases, int(rng.integers(2**62))),
        "regret": record_band(trial, [solution(__file__, "ExploreFirst"), leaning(1), leaning(-1)]),
        "theorem": record_theorem(
            new_trial(rng, BernoulliBandit(far_apart), 150, 200, m=15), "the bound", bound
        ),
    }
    return Oracle(layers, cpu_budget=30)


def explore_first_bound():
    def bound(
        means,
        m,
        horizon,
        first=lambda m, k: m,
        left=lambda t, m, k: t - m * k,
        term=lambda gaps, m: gaps * np.exp(-m * gaps**2 / 4),
    ):
        gaps, k = np.ptp(means) - (means - means.min()), len(means)
        return first(m, k) * gaps.sum() + left(horizon, m, k) * term(gaps, m).sum()

    terms = {
        "gap_not_squared": lambda d, m: d * np.exp(-m * d / 4),
        "minus_missing": lambda d, m: d * np.exp(m * d**2 / 4),
        "four_missing": lambda d, m: d * np.exp(-m * d**2),
        "m_missing": lambda d, m: d * np.exp(-(d**2) / 4),
        "m_squared": lambda d, m: d * np.exp(-((m * d) ** 2) / 4),
        "gap_factor_missing": lambda d, m: np.exp(-m * d**2 / 4),
        "product_of_sums": (lambda d, m: d.sum() * np.exp(-m * d**2 / 4)),
    }
    lengths = {
        "t_minus_m": lambda t, m, k: t - m,
        "whole_horizon": lambda t, m, k: t,
        "k_without_best": lambda t, m, k: t - m * (k - 1),
    }
    mistakes = [
        *((text, partial(bound, term=term)) for text, term in terms.items()),
        *((text, partial(bound, left=left)) for text, left in lengths.items()),
        ("exploring_cost_missing", partial(bound, first=lambda m, k: 0)),
        ("mk_for_m", partial(bound, first=np.multiply)),
    ]

    def is_legal(means, m, horizon):
        """T >= mK must hold for six arms, also when a failed check combines two calls."""
        return 6 * m <= 100 <= horizon

    return Derived(mistakes, legal=is_legal)


ORACLES = {
    maker.__name__: maker
    for maker in (
        play_one_run,
        regret_curves,
        regret_by_arm,
        running_mean,
        update_runs,
        argmax_with_ties,
        argmax_in_each_run,
        greedy,
        explore_first,
        explore_first_bound,
    )
}

RANGES = {
    "regret_curves": [sizes_between("means", 1e-7, 0.999)],
    "regret_by_arm": [sizes_between("means", 1e-7, 0.999)],
    "running_mean": [
        sizes_between("estimate reward", 1e-7, 1e5, signed=True),
        counts_up_to("count", 10**5),
    ],
    "update_runs": [
        sizes_between("estimates rewards", 1e-7, 1e5, signed=True),
        counts_up_to("counts", 10**5),
    ],
    "explore_first_bound": [sizes_between("means", 1e-7, 1), counts_up_to("m horizon", 10**6)],
}
