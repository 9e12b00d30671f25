"""What lesson 4's answers are judged by: the accepted forms, and the known mistakes."""

from functools import partial

import numpy as np

from bandit_utils import BernoulliBandit, bernoulli_kl, random_argmax
from bandit_utils.checks import Oracle
from bandit_utils.solvers.optimism import UCB1Stub
from grading.oracles import (
    Derived,
    Setting,
    any_best,
    new_trial,
    random_histories,
    record_band,
    record_decisions,
    record_theorem,
    record_values,
    solution,
)
from grading.oracles.ranges import TINY, counts_up_to, sizes_between


def tables(rng, shape):
    """Estimates and counts, with an untried arm."""
    counts = rng.integers(1, 40, shape)
    counts.flat[rng.integers(counts.size)] = 0
    return {"estimates": rng.binomial(counts, rng.random(shape)) / counts.clip(1), "counts": counts}


def upper_bounds():
    def with_bonus(bonus, untried=np.inf):
        return lambda q, n, p: np.where(n == 0, untried, q + bonus(n, p))

    right = solution(__file__, "upper_bounds")
    mistakes = [
        ("log10", with_bonus(lambda n, p: np.sqrt(-np.log10(p) / (2 * n)))),
        ("log2", with_bonus(lambda n, p: np.sqrt(-np.log2(p) / (2 * n)))),
        ("no_root", with_bonus(lambda n, p: -np.log(p) / (2 * n))),
        ("two_missing", with_bonus(lambda n, p: np.sqrt(-np.log(p) / n))),
        ("n_multiplies", with_bonus(lambda n, p: np.sqrt(-np.log(p) / 2 * n))),
        ("n_plus_one", with_bonus(lambda n, p: np.sqrt(-np.log(p) / (2 * n + 2)))),
        ("two_sided", with_bonus(lambda n, p: np.sqrt(np.log(2 / p) / (2 * n)))),
        ("bonus_only", lambda q, n, p: right(0 * q, n, p)),
        ("clipped_at_one", lambda q, n, p: right(q, n, p).clip(max=1)),
        ("untried_not_infinite", lambda q, n, p: q + np.sqrt(-np.log(p) / (2 * n))),
        ("untried_not_infinite", lambda q, n, p: right(q, n.clip(1), p)),
        *(
            (
                "small_number_added",
                lambda q, n, p, small=small: q + np.sqrt(-np.log(p) / (2 * n + small)),
            )
            for size in (1e-6, 1e-8, 1e-9, 1e-10, 1e-12)
            for small in (size, 2 * size)  # Added to 2N, or to N.
        ),
        ("zero_as_untried", lambda q, n, p: np.where(q == 0, np.inf, right(q, n, p))),
    ]
    return Derived(mistakes)


def hoeffding_bonus(t, n, c):
    return c * np.sqrt(np.log(t) / n)


def usual(state, c, ahead, bonus=hoeffding_bonus, value=lambda s: s.estimates):
    """The scores of the lesson's form. `state` is a solver or some histories."""
    scores = value(state) + bonus(max(state.t + ahead, 1), state.counts, c)
    return np.where(state.counts == 0, np.inf, scores)


def slide(state, c, ahead, bonus=hoeffding_bonus, value=lambda s: s.estimates):
    """The scores of the lecture's form."""
    means = np.where(state.counts == 0, 1, value(state))
    return means + bonus(max(state.t + ahead, 1), 1 + state.counts, c)


def rules(**change):
    """The four accepted ways of scoring, each with the same change."""
    return [
        lambda h, c=2**0.5, form=form, ahead=ahead: any_best(form(h, c, ahead, **change))
        for form in (usual, slide)
        for ahead in (1, 0)
    ]


def in_turn(rule):
    """The textbook's start, arm t at step t. It can never meet an untried arm later on."""

    def turns(h, **parameters):
        if h.t < h.n_arms:
            return np.broadcast_to(np.arange(h.n_arms) == h.t, h.counts.shape)
        return rule(h, **parameters) | (h.counts == 0).any(axis=1, keepdims=True)

    return turns


def last_pulled(h):
    """The step at which each arm was last pulled."""
    return (h.pulled * np.arange(1, h.t + 1)[:, None, None]).max(axis=0, initial=1)


def ucb1_mistakes():
    bonuses = {
        "no_bonus": lambda t, n, c: 0,
        "log10": lambda t, n, c: c * np.sqrt(np.log10(t) / n),
        "log2": lambda t, n, c: c * np.sqrt(np.log2(t) / n),
        "no_root": lambda t, n, c: c * np.log(t) / n,
        "log_missing": lambda t, n, c: c * np.sqrt(t / n),
        "n_outside_root": lambda t, n, c: c * np.sqrt(np.log(t)) / n,
        "log_outside_root": lambda t, n, c: c * np.log(t) / np.sqrt(n),
        "n_inside_log": lambda t, n, c: c * np.sqrt(np.log(t / n).clip(0)),
        "t_and_n_swapped": lambda t, n, c: c * np.sqrt(np.log(n) / t),
        "c_missing": lambda t, n, c: np.sqrt(np.log(t) / n),
        "c_fixed": lambda t, n, c: np.sqrt(2 * np.log(t) / n),
        "c_inside_root": lambda t, n, c: np.sqrt(c * np.log(t) / n),
        "two_twice": (lambda t, n, c: c * np.sqrt(2 * np.log(t) / n)),
        "divided_by_2n": (lambda t, n, c: c * np.sqrt(np.log(t) / (2 * n))),
        "bonus_subtracted": lambda t, n, c: -hoeffding_bonus(t, n, c),
    }
    values = {
        "totals_for_means": lambda s: s.totals,
        "estimate_missing": lambda s: 0,
        "mean_n_plus_one": lambda s: s.totals / (s.counts + 1),
        "mean_by_steps": lambda s: s.totals / max(s.t, 1),
        "divided_by_n_again": lambda s: s.estimates / s.counts,
        "whole_number": lambda s: s.estimates // 1,
    }

    def stale(h, c=2**0.5, ahead=0):
        return any_best(
            usual(h, c, 0, lambda t, n, c: hoeffding_bonus(last_pulled(h) + ahead, n, c))
        )

    def padded(h, c=2**0.5, ahead=0, pad=lambda n: n.clip(1)):
        return any_best(h.estimates + hoeffding_bonus(max(h.t + ahead, 1), pad(h.counts), c))

    def unpaid(h, c=2**0.5, ahead=0):
        return any_best(np.where(h.estimates == 0, np.inf, usual(h, c, ahead)))

    return [
        *((text, rule) for text, bonus in bonuses.items() for rule in rules(bonus=bonus)[:3]),
        *((text, rule) for text, value in values.items() for rule in rules(value=value)[:2]),
        *(("stale_bonus", partial(stale, ahead=a)) for a in (0, 1)),
        *(("untried_not_first", partial(padded, ahead=a)) for a in (0, 1)),
        *(("zero_as_untried", partial(unpaid, ahead=a)) for a in (0, 1)),
        *(("mixed_forms", partial(padded, ahead=a, pad=lambda n: n + 1)) for a in (0, 1)),
    ]


class Form(UCB1Stub):
    """An accepted form as a solver, with ties broken at random or by the first arm."""

    def __init__(self, scores, ahead, first, **keywords):
        super().__init__(**keywords)
        self.scores, self.ahead, self.first = scores, ahead, first

    def select(self):
        scores = self.scores(self, self.c, self.ahead)
        return scores.argmax(axis=1) if self.first else random_argmax(scores, self.rng)


UCB1_VARIANTS = [partial(Form, usual, 0, True), partial(Form, slide, 1, False)]


def ucb1(rng):
    pool = partial(random_histories, rng)
    settings = [
        Setting(pool(3, 0, all_tried=False, size=2), keep=2),
        Setting(pool(3, 1, all_tried=False, size=20), keep=4),
        Setting(pool(5, 4, all_tried=False), {"c": 0.3}, keep=8),
        Setting(pool(2, 7), keep=8),
        Setting(pool(4, 12, all_tried=False), {"c": 0.5}, keep=8),
        Setting(pool(3, 16), keep=12),
        Setting(pool(3, 30, payoffs=(0, 0.25, 0.5, 0.75, 1)), {"c": 0.5}, keep=12),
        Setting(pool(4, 50), {"c": round(rng.uniform(2.2, 3), 1)}, keep=12),
        Setting(pool(3, 120), keep=16),
    ]
    forms = [*rules(), *map(in_turn, rules()[:2])]
    near = [rules(bonus=lambda t, n, c, k=k: k * hoeffding_bonus(t, n, c))[0] for k in (0.95, 1.05)]

    means = rng.permutation([0.2, 0.45, 0.6, 0.8] + rng.uniform(-0.05, 0.05, 4)).round(2)
    trial = new_trial(rng, BernoulliBandit(means), horizon=400, n_runs=150)
    far_apart = rng.permutation([0.03, 0.97] + rng.uniform(-0.02, 0.02, 2)).round(2)
    bound = solution(__file__, "auer_bound")(far_apart, 500)
    layers = {
        "decisions": record_decisions(rng, settings, forms, ucb1_mistakes(), near),
        "regret": record_band(trial, [solution(__file__, "UCB1"), *UCB1_VARIANTS]),
        "theorem": record_theorem(
            new_trial(rng, BernoulliBandit(far_apart), 500, 100), "Auer's bound", bound
        ),
    }
    return Oracle(layers, cpu_budget=40)


def mended_ucb(rng):
    def rule(bonus=lambda t, n, s: s * t**0.25 / np.sqrt(n), ahead=0):
        return lambda h, scale=0.3: any_best(usual(h, scale, ahead, bonus))

    def stale(h, scale=0.3, ahead=0):
        return rule(lambda t, n, s: s * (last_pulled(h) + ahead) ** 0.25 / np.sqrt(n))(h, scale)

    def untried_lost(h, scale=0.3):
        return any_best(h.estimates + scale * h.t**0.25 / np.sqrt(h.counts.clip(1)))

    mistakes = [
        *(("bug_remains", partial(stale, ahead=a)) for a in (0, 1)),
        ("untried_not_first", untried_lost),
        ("scale_fixed", rule(lambda t, n, s: 0.3 * t**0.25 / n**0.5)),
        ("scale_missing", rule(lambda t, n, s: t**0.25 / n**0.5)),
        ("ucb1_bonus", rule(hoeffding_bonus)),
        ("no_root", rule(lambda t, n, s: s * t**0.25 / n)),
        ("power_brackets", rule(lambda t, n, s: s * t / 4 / n**0.5)),
    ]
    pool = partial(random_histories, rng)
    settings = [
        Setting(pool(4, 3, all_tried=False), keep=6),
        Setting(pool(2, 9), {"scale": 1.0}, keep=8),
        Setting(pool(3, 25), keep=12),
        Setting(pool(3, 80), {"scale": round(rng.uniform(0.5, 0.9), 2)}, keep=12),
    ]
    near = [rule(lambda t, n, s, k=k: k * s * t**0.25 / n**0.5) for k in (0.93, 1.07)]
    means = rng.permutation([0.3, 0.5, 0.7] + rng.uniform(-0.05, 0.05, 3)).round(2)
    trial = new_trial(rng, BernoulliBandit(means), horizon=400, n_runs=150, scale=0.5)
    layers = {
        "decisions": record_decisions(rng, settings, [rule(), rule(ahead=1)], mistakes, near),
        "regret": record_band(trial, [solution(__file__, "MendedUCB")]),
    }
    return Oracle(layers, cpu_budget=20)


def auer_bound():
    def bound(means, horizon, log=np.log, power=1, constant=1 + np.pi**2 / 3, gaps=None, factor=8):
        gaps = gaps(means) if gaps else means.max() - means[means < means.max()]
        return factor * np.sum(log(horizon) / gaps**power) + constant * gaps.sum()

    def pulls(means, horizon):
        others = np.sum(means < means.max())
        return bound(means, horizon, power=2, constant=0) + others * (1 + np.pi**2 / 3)

    mistakes = [
        ("log10", partial(bound, log=np.log10)),
        ("log2", partial(bound, log=np.log2)),
        ("gap_squared", partial(bound, power=2)),
        ("gap_missing", pulls),
        ("two_not_squared", partial(bound, factor=4)),
        ("bonus_not_doubled", partial(bound, factor=2)),
        ("second_sum_missing", partial(bound, constant=0)),
        ("one_missing", partial(bound, constant=np.pi**2 / 3)),
        ("brackets_misplaced", partial(bound, constant=(1 + np.pi**2) / 3)),
        (
            "brackets_missing",
            lambda means, horizon: bound(means, horizon, constant=np.pi**2 / 3) + 1,
        ),
        ("sum_of_gaps", partial(bound, gaps=lambda m: np.sum(m.max() - m, keepdims=True))),
        ("one_best_left_out", partial(bound, gaps=lambda m: m.max() - np.sort(m)[:-1])),
        ("first_arm_as_best", partial(bound, gaps=lambda m: m[0] - m[m < m[0]])),
    ]
    return Derived(mistakes)


def lai_robbins_rate():
    def rate(means, term=lambda p, q: (q - p) / bernoulli_kl(p, q), worse=lambda m: m[m < m.max()]):
        return np.sum(term(worse(means), means.max()))

    mistakes = [
        ("means_swapped", partial(rate, term=lambda p, q: (q - p) / bernoulli_kl(q, p))),
        ("gap_as_argument", partial(rate, term=lambda p, q: (q - p) / bernoulli_kl(q - p, q))),
        ("gap_missing", partial(rate, term=lambda p, q: 1 / bernoulli_kl(p, q))),
        ("upside_down", partial(rate, term=lambda p, q: bernoulli_kl(p, q) / (q - p))),
        ("ratio_of_sums", partial(rate, term=lambda p, q: (q - p) / bernoulli_kl(p, q).sum())),
        ("one_best_left_out", partial(rate, worse=lambda m: np.sort(m)[:-1])),
    ]
    return Derived(mistakes)


def kl_upper_bounds(rng):
    def bounds(
        q,
        n,
        t,
        d=bernoulli_kl,
        level=np.log,
        rounds=30,
        start=lambda q: q,
        centre=lambda q, low: q,
        test=np.less_equal,
        end=0.5,
    ):
        low, high = start(q), np.ones_like(q)
        for _ in range(rounds):
            middle = (low + high) / 2
            fits = test(n * d(centre(q, low), middle), level(t))
            low, high = np.where(fits, middle, low), np.where(fits, high, middle)
        return low + end * (high - low)

    right = solution(__file__, "kl_upper_bounds")
    ends = {"estimates": np.array([0.0, 1.0, 0.5]), "counts": 2 * rng.integers(1, 9, 3)}
    first = {"estimates": rng.integers(1, 4, 2) / 5, "counts": 5 * rng.integers(2, 9, 2)}
    # After many pulls, means well below the estimate are ruled out too.
    sure = {"estimates": np.array([0.9, 0.1]), "counts": 100 * rng.integers(3, 30, 2)}
    calls = [
        {**first, "t": int(rng.integers(80, 200))},
        {**sure, "t": int(rng.integers(6000, 9000))},
        {**ends, "t": int(rng.integers(50, 99))},
        {**tables(rng, 3), "t": 2},
        {**tables(rng, (4, 3)), "t": int(rng.integers(200, 9000))},
    ]
    mistakes = [
        ("estimate_second", partial(bounds, d=lambda p, q: bernoulli_kl(q, p))),
        ("log10", partial(bounds, level=np.log10)),
        ("t_for_log_t", partial(bounds, level=float)),
        ("n_missing", lambda q, n, t: right(q, n.clip(max=1), t)),
        ("untried_not_one", lambda q, n, t: np.where(n, right(q, n, t), np.inf)),
        ("bonus_only", lambda q, n, t: right(q, n, t) - q),
        ("wrong_end", partial(bounds, test=np.greater)),
        ("estimate_moves", partial(bounds, centre=lambda q, low: low)),
        ("search_from_zero", partial(bounds, start=np.zeros_like)),
        *(
            ("imprecise", partial(bounds, rounds=rounds, end=end))
            for rounds in (5, 8, 10, 12)
            for end in (0, 0.5, 1)
        ),
    ]
    # The solution is within 2**-15 of the truth, and an answer may be 0.0001 from the truth.
    return Oracle({"values": record_values(right, calls, mistakes, tolerance=(0, 1.4e-4))})


ORACLES = {
    maker.__name__: maker
    for maker in (upper_bounds, ucb1, mended_ucb, auer_bound, lai_robbins_rate, kl_upper_bounds)
}

RANGES = {
    "upper_bounds": [
        sizes_between("estimates", 1e-7, 1),
        counts_up_to("counts", 10**6),
        sizes_between("p", TINY, 1),
    ],
    "auer_bound": [sizes_between("means", TINY, 1), counts_up_to("horizon", 10**9)],
    # For smaller means, ln((1 - p) / (1 - q)) loses too many digits in some right answers.
    "lai_robbins_rate": [sizes_between("means", 5e-7, 0.9999)],
    "kl_upper_bounds": [
        sizes_between("estimates", 1e-7, 1),
        counts_up_to("counts", 10**6),
        counts_up_to("t", 10**9),
    ],
}
