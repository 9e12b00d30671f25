"""What lesson 3's answers are judged by: the inputs, and the known mistakes."""

from functools import partial, reduce

import numpy as np

from grading.oracles import Derived, solution
from grading.oracles.ranges import TINY, Range, counts_up_to, probability_rows, sizes_between

# Chances are compared by their ratio alone, since the ones of interest are tiny.
RELATIVE = (1e-5, 0)


def hoeffding_bound():
    def bound(exponent, factor=1):
        return lambda n, u, low, high: factor * np.exp(-exponent(n, u, high - low))

    right = solution(__file__, "hoeffding_bound")
    mistakes = [
        ("range_missing", bound(lambda n, u, r: 2 * n * u**2)),
        ("range_not_squared", bound(lambda n, u, r: 2 * n * u**2 / r)),
        ("range_multiplies", bound(lambda n, u, r: 2 * n * (u * r) ** 2)),
        ("high_for_range", lambda n, u, low, high: right(n, u, 0, high)),
        ("range_plus_one", lambda n, u, low, high: right(n, u, low, high + 1)),
        (
            "limits_squared",
            lambda n, u, low, high: np.exp(-2 * n * u**2 / np.float64(high**2 - low**2)),
        ),
        ("u_not_squared", bound(lambda n, u, r: 2 * n * u / r**2)),
        ("two_missing_in_exponent", bound(lambda n, u, r: n * u**2 / r**2)),
        ("n_missing", bound(lambda n, u, r: 2 * u**2 / r**2)),
        ("minus_missing", bound(lambda n, u, r: -2 * n * u**2 / r**2)),
        ("error_of_sum", bound(lambda n, u, r: 2 * u**2 / (n * r**2))),
        ("range_outside", lambda n, u, low, high: right(n, u, 0, 1) / (high - low) ** 2),
        ("two_sided", bound(lambda n, u, r: 2 * n * u**2 / r**2, factor=2)),
    ]
    return Derived(mistakes, tolerance=RELATIVE)


def sum_tail():
    def tail(chances, n, total, pick=lambda d, k: d[max(k, 0) :], extra=0):
        distribution = reduce(np.convolve, [chances] * (n + extra), np.ones(1))
        return pick(distribution, total - n).sum()

    fair = np.full(6, 1 / 6)
    mistakes = [
        ("total_left_out", partial(tail, pick=lambda d, k: d[max(k + 1, 0) :])),
        ("tail_too_early", partial(tail, pick=lambda d, k: d[max(k - 1, 0) :])),
        ("exact_total_only", partial(tail, pick=lambda d, k: d[np.arange(len(d)) == k])),
        ("lower_tail", partial(tail, pick=lambda d, k: d[: max(k, 0)])),
        ("lower_tail", partial(tail, pick=lambda d, k: d[: max(k + 1, 0)])),
        ("sums_from_zero", lambda chances, n, total: tail(chances, n, total + n)),
        ("sums_from_one", lambda chances, n, total: tail(chances, n, total + n - 1)),
        ("negative_index", partial(tail, pick=lambda d, k: d[k:])),
        ("roll_too_many", partial(tail, extra=1)),
        ("roll_too_few", partial(tail, extra=-1)),
        ("fair_die", lambda _, n, total: tail(fair, n, total)),
        (
            "fair_die",
            lambda chances, n, total: tail(np.ones_like(chances) / len(chances), n, total),
        ),
    ]
    return Derived(mistakes, tolerance=RELATIVE, legal=lambda chances, n, total: n <= 30)


def width_mistakes(width):
    """The slips in solving for U. `width(formula)` is the answer with that formula(n, p) in it."""
    formulas = {
        "one_sided": lambda n, p: np.sqrt(np.log(1 / p) / (2 * n)),
        "log10": lambda n, p: np.sqrt(np.log10(2 / p) / (2 * n)),
        "log2": lambda n, p: np.sqrt(np.log2(2 / p) / (2 * n)),
        "no_root": lambda n, p: np.log(2 / p) / (2 * n),
        "two_missing": lambda n, p: np.sqrt(np.log(2 / p) / n),
        "n_multiplies": (lambda n, p: np.sqrt(np.log(2 / p) / 2 * n)),
        "n_outside_root": lambda n, p: np.sqrt(np.log(2 / p) / 2) / n,
        "p_doubled": (lambda n, p: np.sqrt(-np.log(2 * p) / (2 * n))),
        "whole_width": lambda n, p: 2 * two_sided_width(n, p),
    }
    return [(text, width(formula)) for text, formula in formulas.items()]


def two_sided_width(n, p):
    return np.sqrt(np.log(2 / p) / (2 * n))


def half_width():
    def width(formula=two_sided_width, scale=lambda low, high: high - low):
        return lambda n, p, low, high: scale(low, high) * formula(n, p)

    mistakes = [
        *width_mistakes(width),
        ("range_missing", width(scale=lambda low, high: 1)),
        ("high_for_range", width(scale=lambda low, high: high)),
        ("range_under_root", width(scale=lambda low, high: (high - low) ** 0.5)),
        ("range_squared", width(scale=lambda low, high: (high - low) ** 2)),
        ("range_divides", width(scale=lambda low, high: 1 / (high - low))),
    ]
    return Derived(mistakes)


def coverage():
    def share(rewards, mean, width, covers=lambda error, u: abs(error) <= u, axis=1, total=np.mean):
        return total(covers(rewards.mean(axis=axis) - mean, width))

    mistakes = [
        ("misses_for_covers", partial(share, covers=lambda e, u: abs(e) > u)),
        ("one_side_only", partial(share, covers=lambda e, u: e <= u)),
        ("one_side_only", partial(share, covers=lambda e, u: -e <= u)),
        ("ends_excluded", partial(share, covers=lambda e, u: abs(e) < u)),
        ("width_halved", partial(share, covers=lambda e, u: abs(e) <= u / 2)),
        ("averaged_over_runs", partial(share, axis=0)),
        ("single_rewards", partial(share, axis=())),
        ("count_for_share", partial(share, total=np.sum)),
        ("percentage", partial(share, total=lambda c: 100 * c.mean())),
        ("centred_on_sample", lambda rewards, _, width: share(rewards, rewards.mean(), width)),
    ]

    def is_clear_of_the_ends(rewards, mean, width):
        return ~np.isclose(abs(rewards.mean(axis=1) - mean), width)

    return Derived(mistakes, legal=is_clear_of_the_ends)


def pulls_to_separate():
    def pulls(gap, p, factor=8, ways=4, power=2, log=np.log, whole=np.ceil):
        return whole(factor * log(ways / p) / gap**power)

    mistakes = [
        ("rounded_down", partial(pulls, whole=np.floor)),
        ("not_rounded", partial(pulls, whole=float)),
        ("one_too_many", partial(pulls, whole=lambda n: np.ceil(n) + 1)),
        ("p_halved_once", partial(pulls, ways=2)),
        ("p_not_shared", partial(pulls, ways=1)),
        ("two_widths", partial(pulls, factor=2)),
        ("one_width", partial(pulls, factor=0.5)),
        ("both_arms_counted", partial(pulls, factor=16)),
        ("both_arms_counted", lambda gap, p: 2 * pulls(gap, p)),
        ("gap_not_squared", partial(pulls, power=1)),
        ("log10", partial(pulls, log=np.log10)),
        ("log2", partial(pulls, log=np.log2)),
    ]

    def is_legal(gap, p):
        """The exact N is small enough to search for, and just above a whole number."""
        return gap >= 0.05 and 0.05 < pulls(gap, p, whole=float) % 1 < 0.45

    return Derived(mistakes, tolerance=(0, 1e-6), legal=is_legal)


def ever_missed():
    def share(
        rewards,
        mean,
        widths,
        estimate=lambda r, n: r.cumsum(axis=1) / n,
        misses=lambda error, u: abs(error) > u,
        so_far=lambda m: m.cumsum(axis=1) > 0,
        total=lambda m: m.mean(axis=0),
    ):
        estimates = estimate(rewards, np.arange(1, rewards.shape[1] + 1))
        return total(so_far(misses(estimates - mean, widths)))

    variants = [
        ("misses_forgotten", {"so_far": abs}),
        ("each_miss_counted", {"so_far": lambda m: m.cumsum(axis=1)}),
        ("second_miss", {"so_far": lambda m: m.cumsum(axis=1) > 1}),
        ("first_miss_only", {"so_far": lambda m: m & (m.cumsum(axis=1) == 1)}),
        ("carried_across_runs", {"so_far": lambda m: m.cumsum(axis=0) > 0}),
        (
            "highest_share",
            {"so_far": abs, "total": lambda m: np.maximum.accumulate(m.mean(axis=0))},
        ),
        ("one_side_only", {"misses": lambda e, u: e > u}),
        ("one_side_only", {"misses": lambda e, u: -e > u}),
        ("ends_excluded", {"misses": lambda e, u: abs(e) >= u}),
        ("width_halved", {"misses": lambda e, u: abs(e) > u / 2}),
        ("single_rewards_so_far", {"estimate": lambda r, n: r}),
        ("final_average", {"estimate": lambda r, n: r.mean(axis=1, keepdims=True)}),
        ("totals_for_averages", {"estimate": lambda r, n: r.cumsum(axis=1)}),
        ("pulls_from_zero", {"estimate": lambda r, n: r.cumsum(axis=1) / (n - 1)}),
        ("divided_by_all_pulls", {"estimate": lambda r, n: r.cumsum(axis=1) / n[-1]}),
        ("summed_over_runs", {"estimate": lambda r, n: r.cumsum(axis=0) / n}),
        ("counts_for_shares", {"total": lambda m: m.sum(axis=0)}),
        ("never_missed", {"total": lambda m: 1 - m.mean(axis=0)}),
        ("last_share_only", {"total": lambda m: m[:, -1].mean()}),
    ]
    mistakes = [(text, partial(share, **change)) for text, change in variants]

    def is_clear_of_the_ends(rewards, mean, widths):
        estimates = rewards.cumsum(axis=1) / np.arange(1, len(widths) + 1)
        return ~np.isclose(abs(estimates - mean), widths)

    return Derived(mistakes, legal=is_clear_of_the_ends)


def anytime_half_width():
    def width(formula=two_sided_width, part=lambda n, p: p / (n * (n + 1))):
        return lambda n, p: formula(n, part(n, p))

    mistakes = [
        *width_mistakes(width),
        ("whole_p", width(part=lambda n, p: p)),
        ("p_over_n", width(part=lambda n, p: p / n)),
        ("p_over_n_squared", width(part=lambda n, p: p / n**2)),
        ("denominator_brackets", width(part=lambda n, p: p / n * (n + 1))),
        ("product_brackets", width(part=lambda n, p: p / (n * n + 1))),
    ]
    return Derived(mistakes)


ORACLES = {
    maker.__name__: maker
    for maker in (
        hoeffding_bound,
        sum_tail,
        half_width,
        coverage,
        pulls_to_separate,
        ever_missed,
        anytime_half_width,
    )
}


def small_p(call, place):
    """The gap stays wide, so that an answer that tries each N in turn is fast enough."""
    return {"gap": max(call["gap"], 0.2), "p": call["p"] * TINY ** (1 - place)}


RANGES = {
    "hoeffding_bound": [sizes_between("u low high", 1e-9, 1e5), counts_up_to("n", 10**4)],
    "half_width": [
        counts_up_to("n", 10**6),
        sizes_between("p", TINY, 0.999),
        sizes_between("low high", 1e-7, 1e5),
    ],
    "coverage": [sizes_between("rewards mean width", 1e-9, 1e5, exact=True)],
    "sum_tail": [probability_rows("chances", 1e-9)],
    "pulls_to_separate": [Range(["p"], small_p, {0: "small values"})],
    "ever_missed": [sizes_between("rewards mean widths", 1e-9, 1e5, exact=True)],
    "anytime_half_width": [counts_up_to("n", 10**6), sizes_between("p", TINY, 0.999)],
}
