"""What lesson 2's answers are judged by: the accepted forms, and the known mistakes."""

from functools import partial

import numpy as np
from scipy.special import ndtr, softmax

from bandit_utils import BernoulliBandit
from bandit_utils.checks import Oracle
from grading.oracles import (
    Derived,
    Setting,
    any_best,
    even_among_best,
    new_trial,
    random_histories,
    record_band,
    record_decisions,
    solution,
)
from grading.oracles.ranges import sizes_between
from grading.oracles.regret import record_lower_bound

COPIES = 1500
SIGNED = (-1, -0.25, 0.5, 1)


def leaders(h, score=lambda h: h.estimates):
    return even_among_best(score(h), h)


def all_arms(greedy):
    return np.full(greedy.shape, 1 / greedy.shape[1])


def arms_but(left_out):
    def draw(greedy):
        kept = np.arange(greedy.shape[1]) != left_out % greedy.shape[1]
        return kept / kept.sum()

    return draw


def mixed(h, share, exploit=leaders, explore=all_arms):
    """Each arm's probability when `share` of the choices explore."""
    greedy, share = exploit(h), np.clip(share, 0, 1)
    return (1 - share) * greedy + share * explore(greedy)


def coin_mistakes(rate):
    """The mistakes of any rule with a coin. `rate(h, **parameters)` is its right ε."""

    def rule(coin=lambda e: e, **change):
        return lambda h, **parameters: mixed(h, coin(rate(h, **parameters)), **change)

    def scoring(score):
        return rule(exploit=partial(leaders, score=score))

    def first(h):
        return np.where(np.isnan(leaders(h)), np.nan, np.eye(h.n_arms)[h.estimates.argmax(axis=1)])

    def by_step_count(h):
        q = np.zeros(h.counts.shape)
        for t, (pulled, rewards) in enumerate(zip(h.pulled, h.rewards, strict=True), 1):
            q += pulled * (rewards[:, None] - q) / t
        return q

    def coin_as_arm(h, **parameters):
        share = min(1, rate(h, **parameters))
        slices = np.diff(np.linspace(0, 1, h.n_arms + 1).clip(max=share))
        return (1 - share) * leaders(h) + slices

    return [
        ("never_explores", rule(lambda e: 0)),
        ("coin_inverted", rule(lambda e: 1 - e)),
        *(("normal_coin", rule(coin)) for coin in (ndtr, lambda e: ndtr(min(e, 1)))),
        (
            "explores_without_greedy",
            rule(explore=lambda greedy: (1 - greedy) / (greedy.shape[1] - 1)),
        ),
        ("never_last_arm", rule(explore=arms_but(-1))),
        ("never_arm_zero", rule(explore=arms_but(0))),
        ("ties_first", rule(exploit=first)),
        ("one_draw_for_both", coin_as_arm),
        ("totals_for_means", scoring(lambda h: h.totals)),
        ("lowest_estimate", scoring(lambda h: -h.estimates)),
        ("divided_by_n_again", scoring(lambda h: h.estimates / h.counts.clip(1))),
        ("whole_number", scoring(lambda h: np.trunc(h.estimates))),
        ("untried_first", scoring(lambda h: np.where(h.counts == 0, 9, h.estimates))),
        ("running_mean_by_steps", scoring(by_step_count)),
        ("n_plus_one", scoring(lambda h: h.totals / (h.counts + 1))),
    ]


def guarded(rule):
    """`rule(h, exploit, **parameters)`, with its estimates rounded, or kept from being negative."""

    def exploit(h, guard):
        best = any_best(guard(h.estimates))
        return best / best.sum(axis=1, keepdims=True)

    guards = lambda q: q.round(1), lambda q: q.clip(0)
    return [partial(rule, exploit=partial(exploit, guard=guard)) for guard in guards]


def late_settings(rng, **parameters):
    """Histories in which estimates lie close together, and ones in which all are negative."""
    pools = [
        random_histories(rng, 2, 40, size=200),
        random_histories(rng, 2, 6, payoffs=(-1, -0.5)),
    ]
    return [Setting(pool, parameters, keep=3, copies=COPIES) for pool in pools]


def spread_arms(rng):
    means = [0.2, 0.45, 0.8] + rng.uniform(-0.05, 0.05, 3)
    return BernoulliBandit(rng.permutation(means).round(2))


def floor_of(rng, epsilons, **parameters):
    """The floor under a solver that explores with `epsilons`, where greedy has little regret."""
    bandit = BernoulliBandit(rng.permutation([0.01, rng.uniform(0.9, 0.99)]).round(2))
    trial = new_trial(rng, bandit, len(epsilons), 200, **parameters)
    return record_lower_bound(trial, epsilons.sum() * bandit.gaps.mean())


def epsilon_greedy(rng):
    def rate(h, epsilon=0.1):
        return epsilon

    pool = partial(random_histories, rng, all_tried=False, size=200)
    setting = partial(Setting, copies=COPIES)
    settings = [
        setting(pool(3, 0, size=1), keep=1),
        setting(pool(2, 1, payoffs=(1,)), {"epsilon": 0.5}, keep=2),
        setting(pool(4, 2), {"epsilon": round(rng.uniform(0.2, 0.35), 2)}, keep=3),
        setting(pool(3, 3, payoffs=SIGNED), {"epsilon": 0.0}, keep=4),
        setting(pool(3, 5), {"epsilon": 1.0}, keep=1),
        # Finely graded rewards give each history its own best estimate, so an argmax over the
        # whole table lands outside the first run, where the referee names it.
        setting(pool(2, 6, payoffs=np.linspace(0, 1, 17)), {"epsilon": 0.0}, keep=12, copies=9),
        setting(pool(3, 9), keep=4),
        setting(pool(3, 16, payoffs=SIGNED), {"epsilon": round(rng.uniform(0.6, 0.7), 2)}, keep=4),
        *late_settings(rng, epsilon=0.2),
    ]
    mistakes = [
        *coin_mistakes(rate),
        ("epsilon_fixed", lambda h, **_: mixed(h, 0.1)),
        ("always_explores", lambda h, **_: mixed(h, 1)),
        ("coin_over_k", lambda h, **given: mixed(h, rate(h, **given) / h.n_arms)),
    ]
    forms = [lambda h, **given: mixed(h, rate(h, **given))]
    near = guarded(lambda h, exploit, **given: mixed(h, rate(h, **given), exploit))
    trial = new_trial(rng, spread_arms(rng), 200, 150, epsilon=round(rng.uniform(0.2, 0.3), 2))
    layers = {
        "decisions": record_decisions(rng, settings, forms, mistakes, near),
        "regret": record_band(trial, [solution(__file__, "EpsilonGreedy")]),
        "theorem": floor_of(rng, np.full(60, 0.5), epsilon=0.5),
    }
    return Oracle(layers, cpu_budget=30)


def annealed_epsilon_greedy(rng):
    def schedules(epsilon):
        """The rule with this ε(k, t), for each way of counting t."""
        return [
            lambda h, k=100, ahead=ahead: mixed(h, epsilon(k, max(h.t + ahead, 1)))
            for ahead in (1, 0)
        ]

    wrong = {
        "epsilon_stays_one": lambda k, t: 1,
        "epsilon_ignores_time": lambda k, t: k,
        "epsilon_upside_down": lambda k, t: t / k,
        "k_missing": lambda k, t: 1 / t,
        "k_fixed": lambda k, t: 100 / t,
        "floor_division": lambda k, t: k // t,
        "k_over_k_plus_t": lambda k, t: k / (k + t),
        "falls_too_fast": lambda k, t: k / t**2,
        "falls_too_slowly": lambda k, t: k / t**0.5,
    }
    mistakes = [
        *((text, rule) for text, epsilon in wrong.items() for rule in schedules(epsilon)),
        *coin_mistakes(lambda h, k=100: k / (h.t + 1)),
        *(
            ("arms_for_k", lambda h, rule=rule, **_: rule(h, k=h.n_arms))
            for rule in schedules(np.divide)
        ),
        ("time_of_all_runs", schedules(lambda k, t: k / (t * 2 * COPIES))[0]),
    ]
    pool = partial(random_histories, rng, all_tried=False, size=100)
    setting = partial(Setting, copies=COPIES)
    settings = [
        setting(pool(3, 0, size=1), {"k": 2}, keep=1),
        setting(pool(4, 1, payoffs=(1,)), {"k": 2}, keep=1),  # Where a clock that is ahead shows.
        setting(pool(2, 3, payoffs=(1,)), {"k": 2}, keep=2),
        setting(pool(4, 4), {"k": 0.5}, keep=3),
        setting(pool(3, 6), keep=1),
        setting(pool(3, 12, payoffs=SIGNED), {"k": int(rng.integers(2, 5))}, keep=3),
        setting(pool(3, 24), {"k": int(rng.integers(14, 18))}, keep=2),
        *late_settings(rng, k=2),
    ]
    near = guarded(lambda h, exploit, k=100: mixed(h, k / (h.t + 1), exploit))
    trial = new_trial(rng, spread_arms(rng), 200, 150, k=int(rng.integers(25, 35)))
    layers = {
        "decisions": record_decisions(rng, settings, schedules(np.divide), mistakes, near),
        "regret": record_band(trial, [solution(__file__, "AnnealedEpsilonGreedy"), LateClock]),
        "theorem": floor_of(rng, np.minimum(1, 15 / np.arange(1, 61)), k=15),
    }
    return Oracle(layers, cpu_budget=30)


class LateClock:
    """The solution with t counted before the pull, by holding its clock back one step."""

    def __init__(self, **keywords):
        self.solver = solution(__file__, "AnnealedEpsilonGreedy")(**keywords)
        self.pulls = 0
        self.select = self.solver.select

    def update(self, actions, rewards):
        self.solver.update(actions, rewards)
        self.solver.t, self.pulls = self.pulls, self.pulls + 1


def optimistic_greedy():
    scores = {
        "start_ignored": "self.estimates",
        "start_forgotten": "np.where(self.counts == 0, self.start, self.estimates)",
        "start_fixed": "(1 + self.totals) / (1 + self.counts)",
        "start_not_counted": "(self.start + self.totals) / self.counts",
        "start_added_to_mean": "(self.start + self.estimates) / (1 + self.counts)",
        "start_not_in_sum": "self.totals / (1 + self.counts)",
        "mean_by_steps": "self.totals",
        "count_brackets": "self.totals + self.counts",
        "bonus_for_start": "self.estimates + self.start / (1 + self.counts)",
    }
    right = "(self.start + self.totals) / (1 + self.counts)"
    return Derived([(id, (right, score)) for id, score in scores.items()], cpu_budget=30)


def exploration_slope():
    def slope(of_gaps, best=np.max):
        return lambda means, epsilon: epsilon * of_gaps(best(means) - means)

    mistakes = [
        ("not_divided_by_arms", slope(np.sum)),
        ("worse_arms_only", slope(lambda gaps: gaps.sum() / np.count_nonzero(gaps))),
        ("k_minus_one", slope(lambda gaps: gaps.sum() / (len(gaps) - 1))),
        ("k_twice", slope(lambda gaps: gaps.mean() / len(gaps))),
        ("epsilon_missing", lambda means, epsilon: slope(np.mean)(means, 1)),
        ("means_for_gaps", lambda m, epsilon: epsilon * m.mean()),
        ("argmax_for_best_mean", slope(np.mean, np.argmax)),
    ]
    return Derived(mistakes)


def boltzmann_probabilities():
    def shifted(shift):
        def probabilities(estimates, temperature):
            raised = np.exp(estimates / temperature - shift(estimates / temperature))
            return raised / raised.sum(axis=1)[:, None]

        return probabilities

    def shifted_unscaled(q, tau):
        return shifted(lambda x: q.max(axis=1, keepdims=True))(q, tau)

    def row_sums_across(q, tau):
        raised = np.exp((q - q.max(axis=1)[:, None]) / tau)
        return raised / raised.sum(axis=1) if len(q) in (1, q.shape[1]) else np.nan

    mistakes = [
        ("overflow", shifted(lambda x: 0)),
        ("max_of_table", shifted(np.max)),
        *(
            ("shift_too_small", shifted(partial(middle, axis=1, keepdims=True)))
            for middle in (np.mean, np.min)
        ),
        ("shift_not_scaled", shifted_unscaled),
        ("times_temperature", lambda q, tau: softmax(q * tau, axis=1)),
        ("temperature_missing", lambda q, tau: softmax(q, axis=1)),
        ("exponent_sign", lambda q, tau: softmax(-q / tau, axis=1)),
        ("table_normalised", lambda q, tau: softmax(q / tau)),
        ("table_normalised", lambda q, tau: softmax((q - q.max(axis=1)[:, None]) / tau)),
        ("columns_normalised", lambda q, tau: softmax(q / tau, axis=0)),
        ("no_keepdims", row_sums_across),
        ("exponents_clipped", lambda q, tau: softmax((q / tau).clip(-500, 500), axis=1)),
    ]
    return Derived(mistakes, tolerance=(1e-5, 1e-7))


def constant_step():
    def moving(rule, which=lambda pulled: pulled):
        def step(q, actions, rewards, alpha):
            pulled = actions[:, None] == np.arange(q.shape[1])
            return np.where(which(pulled), rule(q, rewards[:, None], alpha), q)

        return step

    def every_run(q, actions, rewards, alpha):
        q[:, actions] = towards(q[:, actions], rewards, alpha)
        return q

    def towards(q, r, alpha):
        return (1 - alpha) * q + alpha * r

    right = solution(__file__, "constant_step")
    mistakes = [
        ("alpha_on_estimate", moving(lambda q, r, a: towards(r, q, a))),
        ("reward_for_error", moving(lambda q, r, a: q + a * r)),
        ("steps_away", moving(lambda q, r, a: towards(q, r, -a))),
        ("step_replaces", moving(lambda q, r, a: a * (r - q))),
        ("all_arms_move", moving(towards, lambda pulled: True)),
        (
            "unpulled_decay",
            lambda q, a, r, alpha: towards(q, np.eye(q.shape[1])[a] * r[:, None], alpha),
        ),
        ("pulled_arms_only", lambda q, a, r, alpha: right(q, a, r, alpha)[np.arange(len(a)), a]),
        ("all_runs_change", every_run),
        ("estimates_unchanged", lambda q, a, r, alpha: q),
    ]
    return Derived(mistakes)


ORACLES = {
    maker.__name__: maker
    for maker in (
        epsilon_greedy,
        annealed_epsilon_greedy,
        optimistic_greedy,
        exploration_slope,
        boltzmann_probabilities,
        constant_step,
    )
}

RANGES = {
    "exploration_slope": [
        sizes_between("means", 1e-7, 1e5, signed=True),
        sizes_between("epsilon", 1e-9, 1),
    ],
    "boltzmann_probabilities": [sizes_between("estimates temperature", 1e-10, 1e6)],
    "constant_step": [
        sizes_between("estimates rewards", 1e-7, 1e5, signed=True),
        sizes_between("alpha", 1e-9, 1),
    ],
}
