"""What lesson 14's answers are judged by: the calls, and the known mistakes."""

from functools import partial

import numpy as np
from scipy.special import ndtri

from grading.oracles import Derived, solution
from grading.oracles.ranges import TINY, Range, counts_up_to, probability_rows, sizes_between

# Wide enough for the exact quantile in place of 1.96.
TOLERANCE = (1e-4, 1e-9)


def unrounded_size(
    rate,
    gap,
    alpha,
    power,
    variance=lambda a, b: a * (1 - a) + b * (1 - b),
    distance=lambda alpha, power: ndtri(1 - alpha / 2) + ndtri(power),
    exponent=2,
):
    return variance(rate, rate + gap) * distance(alpha, power) ** 2 / gap**exponent


def ab_sample_size():
    def size(*arguments, whole=np.ceil, **change):
        return whole(unrounded_size(*arguments, **change))

    distances = {
        "one_sided": lambda alpha, power: ndtri(1 - alpha) + ndtri(power),
        "power_ignored": lambda alpha, power: ndtri(1 - alpha / 2),
        "distances_subtracted": lambda alpha, power: ndtri(1 - alpha / 2) - ndtri(power),
        "power_two_sided": lambda alpha, power: ndtri(1 - alpha / 2) + ndtri((1 + power) / 2),
        "alpha_fixed": lambda alpha, power: ndtri(0.975) + ndtri(power),
        "squared_apart": lambda alpha, power: np.hypot(ndtri(1 - alpha / 2), ndtri(power)),
        "power_as_distance": lambda alpha, power: ndtri(1 - alpha / 2) + power,
    }
    variances = [
        ("pooled_rate", lambda a, b: (a + b) * (1 - (a + b) / 2)),
        ("one_rate", lambda a, b: 2 * a * (1 - a)),
        ("one_rate", lambda a, b: a * (1 - a)),
        ("rate_as_variance", lambda a, b: a + b),
        ("gap_as_rate", lambda a, b: a * (1 - a) + (b - a) * (1 - b + a)),
        ("variances_averaged", lambda a, b: (a * (1 - a) + b * (1 - b)) / 2),
        ("deviations_added", lambda a, b: (np.sqrt(a - a * a) + np.sqrt(b - b * b)) ** 2),
    ]
    mistakes = [
        *((id, partial(size, distance=distance)) for id, distance in distances.items()),
        *((id, partial(size, variance=variance)) for id, variance in variances),
        ("alpha_fixed", partial(size, distance=lambda alpha, power: 1.96 + ndtri(power))),
        ("gap_not_squared", partial(size, exponent=1)),
        ("not_rounded_up", partial(size, whole=np.floor)),
        ("not_rounded_up", partial(size, whole=float)),
        ("both_arms", partial(size, whole=lambda n: 2 * np.ceil(n))),
        ("both_arms", partial(size, whole=lambda n: np.ceil(2 * n))),
    ]

    def is_legal(rate, gap, alpha, power):
        """The exact size is small enough to search for, and just above a whole number."""
        is_stated = rate + gap < 1 and 0.001 <= alpha <= 0.2 and 0.5 <= power <= 0.99
        exact = unrounded_size(rate, gap, alpha, power)
        return is_stated and exact < 2000 and 0.05 < exact % 1 < 0.45

    return Derived(mistakes, tolerance=(0, 1e-6), legal=is_legal)


def z_scores():
    def scores(counts, totals, variance=lambda q, n: (q * (1 - q) / n).sum(axis=1), root=np.sqrt):
        q = totals / counts
        return (q[:, 1] - q[:, 0]) / root(variance(q, counts))

    def tidy(counts, totals, **change):
        return np.nan_to_num(scores(counts, totals, **change), posinf=0, neginf=0)

    def pooled(q, n):
        rate = (q * n).sum(axis=1) / n.sum(axis=1)
        return rate * (1 - rate) * (1 / n).sum(axis=1)

    right = solution(__file__, "z_scores")
    variances = {
        "pooled_arms": pooled,
        "n_minus_one": lambda q, n: (q * (1 - q) / (n - 1)).sum(axis=1),
        "pulls_missing": lambda q, n: (q * (1 - q)).sum(axis=1),
        "all_pulls": lambda q, n: (q * (1 - q)).sum(axis=1) / n.sum(axis=1),
        "deviations_added": lambda q, n: np.sqrt(q * (1 - q) / n).sum(axis=1) ** 2,
    }
    mistakes = [
        *((id, partial(tidy, variance=variance)) for id, variance in variances.items()),
        ("variance_for_error", partial(tidy, root=lambda v: v)),
        ("a_minus_b", lambda n, wins: -right(n, wins)),
        ("sign_lost", lambda n, wins: abs(right(n, wins))),
        ("no_verdict_not_zero", scores),
        ("no_verdict_not_zero", lambda n, wins: np.nan_to_num(scores(n, wins))),
        ("no_verdict_not_zero", lambda n, wins: np.where(n.all(axis=1), scores(n, wins), 0)),
        ("untried_has_verdict", lambda n, wins: right(n.clip(1), wins)),
        ("untried_has_verdict", lambda n, wins: np.where(n.all(axis=1), right(n, wins), np.nan)),
    ]
    return Derived(mistakes, tolerance=TOLERANCE)


def urn_propensities():
    def chances(
        treatments,
        outcomes,
        balls,
        gains=lambda t, lived: (t == lived) == np.arange(2),
        asked=lambda t: t,
        early=False,
    ):
        added = np.array([gains(*patient) for patient in zip(treatments, outcomes, strict=True)])
        urns = balls + added.cumsum(axis=0) - (0 if early else added)
        return urns[np.arange(len(urns)), asked(treatments)] / urns.sum(axis=1)

    kinds = np.arange(2)
    mistakes = [
        ("ball_added_first", partial(chances, early=True)),
        ("chance_of_ecmo", partial(chances, asked=np.ones_like)),
        ("other_treatment", partial(chances, asked=lambda t: 1 - t)),
        ("death_adds_nothing", partial(chances, gains=lambda t, lived: (kinds == t) * lived)),
        ("outcome_ignored", partial(chances, gains=lambda t, lived: kinds == t)),
        ("treatment_ignored", partial(chances, gains=lambda t, lived: kinds == lived)),
        ("balls_fixed", lambda t, lived, balls: chances(t, lived, 1)),
        ("balls_shared", lambda t, lived, balls: chances(t, lived, balls / 2)),
        ("running_product", lambda *arguments: chances(*arguments).cumprod()),
    ]
    return Derived(mistakes)


def replay():
    def result(a, r, c, keep=lambda a, r, c: a == c, over=np.sum, count=np.sum):
        kept = keep(a, r, c)
        return r[kept].sum() / over(kept), count(kept)

    mistakes = [
        ("divided_by_all_rows", partial(result, over=len)),
        ("total_for_mean", partial(result, over=lambda kept: 1)),
        ("all_rows_counted", partial(result, count=len)),
        ("share_for_count", partial(result, count=np.mean)),
        ("disagreements_kept", partial(result, keep=lambda a, r, c: a != c)),
        ("all_rows_averaged", lambda a, r, c: (r.mean(), np.sum(a == c))),
        ("order_swapped", lambda *arguments: result(*arguments)[::-1]),
    ]
    return Derived(mistakes)


def of_logged(table, actions):
    return np.take_along_axis(table, actions[:, None], axis=1)[:, 0]


def right_weights(a, p, policy):
    return of_logged(policy, a) / p


def has_evidence(actions, rewards, propensities, policy):
    """The rows that the new policy could have played have at least two different rewards."""
    return len(set(rewards[of_logged(policy, actions) > 0])) > 1


WRONG_WEIGHTS = [
    ("new_policy_missing", lambda a, p, policy: 1 / p),
    ("propensity_missing", lambda a, p, policy: of_logged(policy, a)),
    ("propensity_multiplies", lambda a, p, policy: of_logged(policy, a) * p),
    ("weight_upside_down", lambda a, p, policy: p / of_logged(policy, a)),
    ("policy_as_deterministic", lambda a, p, policy: (policy.argmax(axis=1) == a) / p),
    ("likeliest_for_logged", lambda a, p, policy: policy.max(axis=1) / p),
    ("uniform_logging", lambda a, p, policy: of_logged(policy, a) * policy.shape[1]),
]
WRONG_MARGINS = [
    ("divides_by_n", lambda terms: 1.96 * terms.std() / len(terms) ** 0.5),
    ("factor_missing", lambda terms: terms.std(ddof=1) / len(terms) ** 0.5),
    ("root_n_missing", lambda terms: 1.96 * terms.std(ddof=1)),
    ("n_for_root_n", lambda terms: 1.96 * terms.std(ddof=1) / len(terms)),
    ("variance_for_deviation", lambda terms: 1.96 * terms.var(ddof=1) / len(terms) ** 0.5),
    ("whole_width", lambda terms: 2 * right_margin(terms)),
]


def right_margin(terms):
    return 1.96 * (terms.var(ddof=1) / len(terms)) ** 0.5


def ips():
    def result(a, r, p, policy, weigh=right_weights, margin=right_margin):
        terms = r * weigh(a, p, policy)
        return terms.mean(), margin(terms)

    def agreeing_only(a, r, p, policy):
        kept = of_logged(policy, a) > 0
        return result(a[kept], r[kept], p[kept], policy[kept])

    def normalised(a, r, p, policy):
        return np.average(r, weights=right_weights(a, p, policy)), result(a, r, p, policy)[1]

    mistakes = [
        *((id, partial(result, weigh=weigh)) for id, weigh in WRONG_WEIGHTS),
        *((id, partial(result, margin=margin)) for id, margin in WRONG_MARGINS),
        ("margin_of_rewards", lambda a, r, *rest: (result(a, r, *rest)[0], right_margin(r))),
        ("whole_columns", partial(result, weigh=lambda a, p, policy: policy[:, a] / p)),
        ("weightless_rows_dropped", agreeing_only),
        ("weights_normalised", normalised),
    ]
    return Derived(mistakes, tolerance=TOLERANCE, legal=has_evidence)


def self_normalised():
    def result(
        a,
        r,
        p,
        policy,
        weigh=right_weights,
        total=np.sum,
        spread=lambda w, errors: 1.96 * np.linalg.norm(w * errors) / w.sum(),
        centre=1,
        size=lambda w: w.sum() ** 2 / (w @ w),
    ):
        w = weigh(a, p, policy)
        value = w @ r / total(w)
        return value, spread(w, r - centre * value), size(w)

    sizes = [
        ("size_upside_down", lambda w: w @ w / w.sum() ** 2),
        ("size_sum_not_squared", lambda w: w.sum() / (w @ w)),
        ("size_not_normalised", lambda w: 1 / (w @ w)),
        ("size_not_normalised", lambda w: len(w) ** 2 / (w @ w)),
        ("size_counts_rows", np.count_nonzero),
        ("size_sums_weights", np.sum),
        ("size_as_share", lambda w: w.mean() ** 2 / np.mean(w**2)),
        ("size_rounded", lambda w: np.round(w.sum() ** 2 / (w @ w))),
        ("size_rounded", lambda w: np.floor(w.sum() ** 2 / (w @ w))),
    ]
    spreads = {
        "weights_not_squared": lambda w, errors: 1.96 * np.sqrt(w @ errors**2) / w.sum(),
        "factor_missing": lambda w, errors: np.linalg.norm(w * errors) / w.sum(),
        "margin_over_n": lambda w, errors: 1.96 * np.linalg.norm(w * errors) / len(w),
        "sum_under_root": lambda w, errors: 1.96 * np.linalg.norm(w * errors) / w.sum() ** 0.5,
        "root_missing": lambda w, errors: 1.96 * np.linalg.norm(w * errors) ** 2 / w.sum(),
    }
    mistakes = [
        *((id, partial(result, weigh=weigh)) for id, weigh in WRONG_WEIGHTS),
        *((id, partial(result, size=size)) for id, size in sizes),
        *((id, partial(result, spread=spread)) for id, spread in spreads.items()),
        ("not_normalised_estimate", partial(result, total=len)),
        ("total_missing", partial(result, total=lambda w: 1)),
        ("not_centred", partial(result, centre=0)),
    ]
    return Derived(mistakes, tolerance=TOLERANCE, legal=has_evidence)


def doubly_robust():
    def expected(q, a, policy):
        return np.einsum("ia,ia->i", q, policy)

    def result(
        a,
        r,
        p,
        policy,
        q,
        weigh=right_weights,
        margin=right_margin,
        start=expected,
        error=lambda r, logged, direct: r - logged,
    ):
        direct = start(q, a, policy)
        terms = direct + weigh(a, p, policy) * error(r, of_logged(q, a), direct)
        return terms.mean(), margin(terms)

    def normalised(*arguments):
        return right_weights(*arguments) / right_weights(*arguments).mean()

    starts = [
        ("direct_missing", lambda q, a, policy: 0),
        ("direct_of_logged", lambda q, a, policy: of_logged(q, a)),
        ("direct_of_logged", lambda q, a, policy: of_logged(q * policy, a)),
        ("direct_unweighted", lambda q, a, policy: q.mean(axis=1)),
        ("direct_of_all_rows", lambda q, a, policy: (q * policy).sum()),
        ("direct_mean_for_sum", lambda q, a, policy: (q * policy).mean(axis=1)),
        ("policy_as_deterministic", lambda q, a, policy: of_logged(q, policy.argmax(axis=1))),
        ("margin_of_corrections", lambda *arguments: expected(*arguments).mean()),
    ]
    errors = {
        "error_reversed": lambda r, logged, direct: logged - r,
        "reward_for_error": lambda r, logged, direct: r,
        "error_from_direct": lambda r, logged, direct: r - direct,
        "correction_missing": lambda r, logged, direct: 0,
    }
    mistakes = [
        *((id, partial(result, weigh=weigh)) for id, weigh in WRONG_WEIGHTS),
        *((id, partial(result, margin=margin)) for id, margin in WRONG_MARGINS),
        *((id, partial(result, start=start)) for id, start in starts),
        *((id, partial(result, error=error)) for id, error in errors.items()),
        ("weights_normalised", partial(result, weigh=normalised)),
    ]
    return Derived(mistakes, tolerance=TOLERANCE)


ORACLES = {
    maker.__name__: maker
    for maker in (
        ab_sample_size,
        z_scores,
        urn_propensities,
        replay,
        ips,
        self_normalised,
        doubly_robust,
    )
}


def rare_wins(call, place):
    """The gap stays wide enough for an answer that tries each size in turn."""
    return {"rate": 4.9e-5 + 0.3 * place, "gap": 0.02004 + 0.1 * place}


LOG_RANGES = [
    sizes_between("rewards", 1e-6, 1e5, signed=True),
    sizes_between("propensities", TINY, 1),
    probability_rows("policy"),
]
RANGES = {
    "replay": [sizes_between("rewards", 1e-7, 1e5, signed=True)],
    "ips": LOG_RANGES,
    "self_normalised": LOG_RANGES,
    "doubly_robust": [
        sizes_between("rewards predictions", 1e-6, 1e5, signed=True),
        *LOG_RANGES[1:],
    ],
    "ab_sample_size": [Range(["rate", "gap"], rare_wins, {0: "small values"})],
    "z_scores": [counts_up_to("counts totals", 10**9)],
    "urn_propensities": [counts_up_to("balls", 10**4)],
}
