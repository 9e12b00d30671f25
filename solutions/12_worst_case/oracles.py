"""What lesson 12's answers are judged by: the inputs, and the known mistakes."""

from functools import partial

import numpy as np
from scipy.special import ndtr

from bandit_utils.checks import Oracle
from grading.oracles import Derived, record_values, solution
from grading.oracles.ranges import TINY, counts_up_to, sizes_between


def explore_first_regret():
    def regret(
        gaps,
        m,
        horizon,
        sigma,
        spread=lambda m, s: s * np.sqrt(2 / m),
        tail=lambda z: ndtr(-z),
        exploring=1,
        spent=2,
    ):
        return gaps * (exploring * m + (horizon - spent * m) * tail(gaps / spread(m, sigma)))

    def gap_missing(gaps, m, horizon, sigma):
        return m * gaps + (horizon - 2 * m) * ndtr(-gaps / sigma * np.sqrt(m / 2))

    mistakes = [
        ("one_variance", partial(regret, spread=lambda m, s: s / np.sqrt(m))),
        ("deviations_added", partial(regret, spread=lambda m, s: 2 * s / np.sqrt(m))),
        ("variance_for_deviation", partial(regret, spread=lambda m, s: 2 * s**2 / m)),
        ("sigma_not_squared", partial(regret, spread=lambda m, s: np.sqrt(2 * s / m))),
        ("sigma_ignored", partial(regret, spread=lambda m, s: np.sqrt(2 / m))),
        ("single_rewards", partial(regret, spread=lambda m, s: s * np.sqrt(2))),
        ("chance_of_right", partial(regret, tail=ndtr)),
        ("bound_for_chance", partial(regret, tail=lambda z: np.exp(-(z**2) / 2))),
        ("gap_missing", gap_missing),
        ("exploring_free", partial(regret, exploring=0)),
        ("both_arms_charged", partial(regret, exploring=2)),
        *(("steps_left", partial(regret, spent=spent)) for spent in (0, 1)),
    ]
    return Derived(mistakes, legal=lambda gaps, m, horizon, sigma: 2 * m <= horizon)


def ucb_worst_case():
    right = solution(__file__, "ucb_worst_case")
    extra = 1 + np.pi**2 / 3

    def bound(k, t, s, log=np.log, parts=2, constant=lambda k, x: (k - 1) * extra):
        x = np.sqrt(32 * s**2 * (k - 1) * log(t) / t)
        return x, parts * t * x + constant(k, x)

    def each_arm_gets_all(k, t, s):
        x, one = right(2, t, s)
        return x, (k - 1) * one

    def pulls_for_regret(k, t, s):
        x = (64 * s**2 * (k - 1) * np.log(t) / t) ** (1 / 3)
        return x, 1.5 * t * x + (k - 1) * extra

    mistakes = [
        ("log10", partial(bound, log=np.log10)),
        ("all_arms_counted", lambda k, t, s: right(k + 1, t, s)),
        ("arms_not_counted", lambda k, t, s: right(2, t, s)),
        ("each_arm_gets_all", each_arm_gets_all),
        ("pulls_for_regret", pulls_for_regret),
        ("sigma_not_squared", lambda k, t, s: right(k, t, np.sqrt(s))),
        *(("sigma_ignored", lambda k, t, s, fixed=x: right(k, t, fixed)) for x in (0.5, 1)),
        ("one_group", partial(bound, parts=1)),
        ("constant_missing", partial(bound, constant=lambda k, x: 0)),
        ("constant_once", partial(bound, constant=lambda k, x: extra)),
        ("constant_at_threshold", partial(bound, constant=lambda k, x: (k - 1) * extra * x)),
        ("threshold_second", lambda k, t, s: right(k, t, s)[::-1]),
    ]
    return Derived(mistakes)


def log_likelihood_ratio():
    right = solution(__file__, "log_likelihood_ratio")

    def expected(a, r, means, other, s):
        return np.sum((means - other)[a] ** 2) / (2 * s**2)

    def of_densities(a, r, means, other, s):
        first, second = (np.exp(-((r - m[a]) ** 2) / (2 * s**2)) for m in (means, other))
        return np.log(np.prod(first) / np.prod(second))

    mistakes = [
        ("bandits_swapped", lambda *given: -right(*given)),
        ("half_missing", lambda *given: 2 * right(*given)),
        ("mean_of_steps", lambda a, *rest: right(a, *rest) / len(a)),
        ("sigma_not_squared", lambda *given: right(*given[:-1], np.sqrt(given[-1]))),
        ("sigma_ignored", lambda *given: right(*given[:-1], 1)),
        ("sigma_multiplies", lambda *given: right(*given[:-1], 1 / given[-1])),
        ("expected_evidence", expected),
        ("densities_multiplied", of_densities),
    ]

    def is_plausible(actions, rewards, means, other_means, sigma):
        """No single reward is so unlikely that its density rounds to 0."""
        return [abs(rewards - each[actions]) < 8 * sigma for each in (means, other_means)]

    return Derived(mistakes, tolerance=(1e-5, 1e-8), legal=is_plausible)


def regret_floors():
    right = solution(__file__, "regret_floors")

    def floors(gaps, k, t, s, shift=2, share=4, root=0.5, half=0.5):
        d = t * (shift * gaps / s) ** 2 / (2 * k - 2)
        return t * gaps / share * (1 - np.sqrt(root * d)), t * gaps / share * half * np.exp(-d)

    mistakes = [
        ("shift_of_one_gap", partial(floors, shift=1)),
        ("divergence_halved", partial(floors, shift=2**0.5)),
        ("divergence_doubled", partial(floors, shift=8**0.5)),
        ("sum_of_regrets", partial(floors, share=2)),
        ("pinsker_half", partial(floors, root=1)),
        ("half_outside_root", partial(floors, root=0.25)),
        ("huber_half", partial(floors, half=1)),
        ("shared_among_all", lambda gaps, k, t, s: right(gaps, k + 1, t, s)),
        ("neglect_unused", lambda gaps, k, t, s: right(gaps, 2, t, s)),
        ("sigma_not_squared", lambda gaps, k, t, s: right(gaps, k, t, np.sqrt(s))),
        ("sigma_ignored", lambda gaps, k, t, s: right(gaps, k, t, 1)),
        ("floors_swapped", lambda *given: right(*given)[::-1]),
        ("floor_clipped", lambda *given: tuple(floor.clip(0) for floor in right(*given))),
    ]
    return Derived(mistakes)


def elimination_round():
    right = solution(__file__, "elimination_round")

    def among_active(active, estimates, filler=-np.inf, axis=1):
        return np.where(active, estimates, filler).max(axis=axis, keepdims=True)

    def decided(
        active,
        estimates,
        n,
        p,
        sigma,
        odds=lambda k, n: 2 * k * n * (n + 1),
        log=np.log,
        leader=among_active,
        reach=2,
        revive=False,
    ):
        width = sigma * np.sqrt(2 * log(odds(active.shape[1], n) / p) / n)
        return width, (active | revive) & (leader(active, estimates) - estimates <= reach * width)

    def as_a_row(active, estimates):
        """Without keepdims. Other shapes crash such an answer, so any wrong value will do."""
        return among_active(active, estimates).T if len(active) in (1, active.shape[1]) else np.inf

    def runs_for_arms(active, *rest):
        return decided(active, *rest, odds=lambda k, n: 2 * len(active) * n * (n + 1))

    mistakes = [
        ("one_sided", partial(decided, odds=lambda k, n: k * n * (n + 1))),
        ("arms_not_shared", partial(decided, odds=lambda k, n: 2 * n * (n + 1))),
        ("rounds_not_shared", partial(decided, odds=lambda k, n: 2 * k)),
        ("n_squared", partial(decided, odds=lambda k, n: 2 * k * n * n)),
        ("runs_for_arms", runs_for_arms),
        ("log10", partial(decided, log=np.log10)),
        ("sigma_not_squared", lambda *given: right(*given[:-1], np.sqrt(given[-1]))),
        ("sigma_ignored", lambda *given: right(*given[:-1], 0.5)),
        ("sigma_ignored", lambda *given: right(*given[:-1], 1)),
        ("one_width", partial(decided, reach=1)),
        ("dropped_arm_leads", partial(decided, leader=lambda a, e: among_active(True, e))),
        ("dropped_as_zero", partial(decided, leader=partial(among_active, filler=0))),
        ("one_leader", partial(decided, leader=partial(among_active, axis=None))),
        ("leaders_in_a_row", partial(decided, leader=as_a_row)),
        ("dropped_arm_returns", partial(decided, revive=True)),
    ]
    return Derived(mistakes)


def tournament(
    rewards,
    budget,
    columns=lambda used, share: slice(used, used + share),
    share_of=lambda budget, m, k, n_arms: budget // (m * k),
    kept=lambda k: k - k // 2,
    rounds=np.ceil,
    sign=-1,
    arms_at=np.take,
    carried=1,
    moved=lambda used, share: used + share,
):
    """Sequential halving, with a place for each mistake."""
    m = int(rounds(np.log2(len(rewards))))
    left, pulls, used = np.arange(len(rewards)), np.zeros(len(rewards), int), 0
    for _ in range(m):
        share = share_of(budget, m, len(left), len(rewards))
        order = np.argsort(sign * rewards[left, columns(used, share)].sum(axis=1))
        pulls[left] = carried * pulls[left] + share
        left, used = arms_at(left, order[: kept(len(left))]), moved(used, share)
    return left[0], pulls


def sequential_halving(rng):
    right = solution(__file__, "sequential_halving")
    changes = [
        ("old_rewards_kept", {"columns": lambda used, share: slice(used + share)}),
        ("rewards_reused", {"columns": lambda used, share: slice(share)}),
        ("whole_row", {"columns": lambda used, share: slice(None)}),
        ("budget_each_round", {"share_of": lambda t, m, k, n_arms: t // k}),
        ("share_never_grows", {"share_of": lambda t, m, k, n_arms: t // (m * n_arms)}),
        ("share_rounded_up", {"share_of": lambda t, m, k, n_arms: -(-t // (m * k))}),
        ("half_rounded_down", {"kept": lambda k: max(k // 2, 1)}),
        ("rounds_rounded_down", {"rounds": np.floor}),
        ("natural_log", {"rounds": lambda x: np.ceil(x * np.log(2))}),
        ("start_not_added_up", {"moved": lambda used, share: share}),
        ("worse_half_kept", {"sign": 1}),
        ("positions_for_arms", {"arms_at": lambda left, positions: positions}),
        ("counts_overwritten", {"carried": 0}),
    ]
    mistakes = [(id, partial(tournament, **change)) for id, change in changes]
    round_too_many = partial(tournament, rounds=lambda x: x // 1 + 1)  # Shows at 2, 4 and 8 arms.

    def ending(rule, rewards, budget):
        return np.append(*rule(rewards, budget)).tolist()

    def call(n_arms, budget, columns=90, exposing=()):
        """Equal arms, so that each reward matters. No tie decides, and `exposing` all go wrong."""
        while True:
            rewards = rng.normal(0.5, 0.5, (n_arms, columns)).round(3 if n_arms < 5 else 5)
            tilt = 1e-6 * np.arange(n_arms)[:, None]
            end = ending(right, rewards + tilt, budget)
            is_clear = end == ending(right, rewards - tilt, budget)
            if is_clear and all(ending(rule, rewards, budget) != end for _, rule in exposing):
                return {"rewards": rewards, "budget": budget}

    # A visible check varies the budget of the small tables, from the least here to three times
    # their own. All those budgets must be legal.
    calls = [
        call(2, 9, columns=14),
        call(4, 8, columns=10, exposing=mistakes[:2]),
        call(3, 13, columns=15, exposing=mistakes[:2]),
        *(call(k, int(rng.integers(4 * k, 5 * k))) for k in (5, 6, 8, 9)),
        call(11, 101, exposing=mistakes),
        call(21, 110),
    ]
    mistakes.append(("round_too_many", round_too_many))
    return Oracle({"values": record_values(right, calls, mistakes)})


def bernstein_widths():
    right = solution(__file__, "bernstein_widths")

    def widths(
        n,
        totals,
        squares,
        p,
        variance=lambda n, mean, square: (square - mean**2).clip(0),
        level=lambda p: np.log(3 / p),
        last=3,
        untried=np.inf,
    ):
        v = variance(n, totals / n, squares / n)
        return np.where(n > 0, np.sqrt(2 * v * level(p) / n) + last * level(p) / n, untried)

    def with_variance(variance):
        return partial(widths, variance=variance)

    mistakes = [
        ("mean_square", with_variance(lambda n, mean, square: square)),
        ("total_squared", with_variance(lambda n, mean, square: (square - n * mean**2).clip(0))),
        (
            "sum_of_deviations",
            with_variance(lambda n, mean, square: n * (square - mean**2).clip(0)),
        ),
        ("coin_variance", with_variance(lambda n, mean, square: mean * (1 - mean))),
        ("negative_variance", with_variance(lambda n, mean, square: square - mean**2)),
        (
            "n_minus_one",
            with_variance(lambda n, mean, square: (square - mean**2).clip(0) * n / (n - 1).clip(1)),
        ),
        ("three_missing", partial(widths, level=lambda p: np.log(1 / p))),
        ("log10", partial(widths, level=lambda p: np.log10(3 / p))),
        ("second_term_missing", partial(widths, last=0)),
        ("untried_not_infinite", partial(widths, untried=np.nan)),
        ("untried_not_infinite", lambda n, *rest: right(n.clip(1), *rest)),
        ("zero_as_untried", lambda n, totals, *rest: right(n * (totals > 0), totals, *rest)),
        ("estimate_added", lambda n, totals, *rest: right(n, totals, *rest) + totals / n.clip(1)),
    ]

    def could_be_sums(counts, totals, squares, p):
        """No variance is negative, and that of one reward is 0."""
        return np.where(counts > 1, totals**2 <= counts * squares, totals**2 == squares)

    return Derived(mistakes, legal=could_be_sums)


ORACLES = {
    maker.__name__: maker
    for maker in (
        explore_first_regret,
        ucb_worst_case,
        log_likelihood_ratio,
        regret_floors,
        elimination_round,
        sequential_halving,
        bernstein_widths,
    )
}

RANGES = {
    "explore_first_regret": [
        sizes_between("gaps", 1e-9, 1e4),
        sizes_between("sigma", 1e-7, 1e4),
        counts_up_to("m horizon", 10**7),
    ],
    "ucb_worst_case": [
        counts_up_to("n_arms", 2000),
        counts_up_to("horizon", 10**10),
        sizes_between("sigma", 1 / 70, 5),  # A numerical search for x needs limits.
    ],
    "elimination_round": [
        sizes_between("estimates sigma", 1e-9, 1e5),
        sizes_between("p", TINY, 0.999),
    ],
    "log_likelihood_ratio": [sizes_between("rewards means other_means sigma", 1e-9, 1e5)],
    "regret_floors": [
        sizes_between("gaps sigma", 1e-9, 1e4),
        counts_up_to("n_arms horizon", 10**7),
    ],
    "sequential_halving": [sizes_between("rewards", 1e-9, 1e5)],
    "bernstein_widths": [counts_up_to("counts totals squares", 10**5), sizes_between("p", TINY, 1)],
}
