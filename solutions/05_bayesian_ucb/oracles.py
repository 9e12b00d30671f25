"""What lesson 5's answers are judged by: the accepted forms, and the known mistakes."""

from functools import cache, partial

import numpy as np
from scipy import special

from grading.oracles import (
    Derived,
    solution,
)
from grading.oracles.ranges import counts_up_to, sizes_between

# The standard deviation of Beta(α, β), and wrong ones. `weight` is α + β.
DEVIATION = "np.sqrt(mean * (1 - mean) / (weight + 1))"
DEVIATIONS = {
    "variance_for_deviation": "mean * (1 - mean) / (weight + 1)",
    "plus_one_missing": "np.sqrt(mean * (1 - mean) / (weight))",
    "variance_brackets": "np.sqrt(mean * (1 - mean) / (weight) + 1)",
    "outside_root": "np.sqrt(mean * (1 - mean)) / (weight + 1)",
    "deviation_of_reward": "np.sqrt(mean * (1 - mean))",
    "square_missing": "np.sqrt(mean * (1 - mean) * (weight) / (weight + 1))",
}


def deviation(a, b):
    return np.sqrt(a * b / (a + b + 1)) / (a + b)


def beta_posterior():
    right = solution(__file__, "beta_posterior")
    mistakes = [
        ("beta_counts_pulls", lambda r, a, b: (a + r.sum(), b + len(r))),
        ("prior_ignored", lambda r, a, b: right(r, 1, 1)),
        ("prior_left_out", lambda r, a, b: right(r, 0, 0)),
        ("alpha_beta_swapped", lambda r, a, b: right(1 - r, a, b)),
        ("alpha_beta_swapped", lambda r, a, b: right(r, a, b)[::-1]),
        ("one_and_prior", lambda r, a, b: right(r, a + 1, b + 1)),
        ("exponents", lambda r, a, b: right(r, a - 1, b - 1)),
        ("first_reward_only", lambda r, a, b: right(r[:1], a, b)),
        ("last_reward_only", lambda r, a, b: right(r[-1:], a, b)),
        ("losses_from_one", lambda r, a, b: (a + r.sum(), b + 1 - r.sum())),
    ]
    return Derived(mistakes)


def beta_moments():
    def edit(wrong):
        return tuple(text.replace("weight", "alpha + beta") for text in (DEVIATION, wrong))

    right = solution(__file__, "beta_moments")
    mistakes = [
        *((id, edit(wrong)) for id, wrong in DEVIATIONS.items()),
        ("alpha_beta_swapped", lambda a, b: right(b, a)),
        ("mean_brackets", lambda a, b: (1 + b, np.sqrt((1 + b) * -b / (a + b + 1)))),
        ("second_moment", lambda a, b: (a / (a + b), np.hypot(*right(a, b)))),
        ("deviation_first", lambda a, b: right(a, b)[::-1]),
        ("adds_one", lambda a, b: right(a + 1, b + 1)),
    ]
    return Derived(mistakes)


def bayesian_ucb():
    def believing(alpha, beta):
        right = "alpha = self.alpha\n        weight = alpha + self.beta"
        return right, f"alpha, beta = {alpha}, {beta}; weight = alpha + beta"

    a, b = "self.prior_alpha", "self.prior_beta"
    wins, losses = "self.totals", "(self.counts - self.totals)"
    beliefs = [
        ("beta_counts_pulls", "self.alpha", f"{b} + self.counts"),
        ("prior_ignored", f"1 + {wins}", f"1 + {losses}"),
        ("alpha_beta_swapped", "self.beta", "self.alpha"),
        ("alpha_beta_swapped", f"{a} + {losses}", f"{b} + {wins}"),
        ("priors_swapped", f"{b} + {wins}", f"{a} + {losses}"),
        ("adds_one", "self.alpha + 1", "self.beta + 1"),
        ("prior_twice", f"self.alpha + {a}", f"self.beta + {b}"),
        ("whole_number", "self.alpha // 1", "self.beta // 1"),
    ]
    scores = {
        "sample_mean": "self.estimates + self.c * deviation",
        "mean_missing": "self.c * deviation",
        "mean_as_odds": "alpha / self.beta + self.c * deviation",
        "variance_by_n": "mean + self.c * np.sqrt(mean * (1 - mean) / (self.counts + 1))",
        "no_bonus": "mean",
        "c_missing": "mean + deviation",
        "c_fixed_at_3": "mean + 3 * deviation",
        "c_inside_root": "mean + self.c**0.5 * deviation",
        "bonus_subtracted": "mean - self.c * deviation",
        "divided_by_root_n": "mean + self.c * deviation / np.sqrt(self.counts.clip(1))",
        "log_in_bonus": "mean + self.c * np.log(self.t + 1) ** 0.5 * deviation",
        "untried_first": "np.where(self.counts == 0, np.inf, mean + self.c * deviation)",
        "clipped_at_one": "np.minimum(mean + self.c * deviation, 1)",
    }
    mistakes = [
        *((id, believing(alpha, beta)) for id, alpha, beta in beliefs),
        *((id, (DEVIATION, wrong)) for id, wrong in DEVIATIONS.items()),
        *((id, ("mean + self.c * deviation", wrong)) for id, wrong in scores.items()),
    ]
    return Derived(mistakes)


def gaussian_bounds():
    def bounds(total, n, s, c, prior=1, width=np.sqrt):
        precision = prior + n / s**2
        return total / s**2 / precision + c * width(1 / precision)

    mistakes = [
        ("variance_for_deviation", partial(bounds, width=lambda v: v)),
        ("precision_for_variance", partial(bounds, width=lambda v: v**-0.5)),
        (
            "precision_for_variance",
            lambda total, n, s, c: (1 + n / s**2) * total / s**2 + c * (1 + n / s**2) ** 0.5,
        ),
        ("half_misplaced", partial(bounds, width=lambda v: (2 * v) ** 0.5)),
        ("half_misplaced", partial(bounds, width=lambda v: (v / 2) ** 0.5)),
        ("prior_precision_missing", partial(bounds, prior=0)),
        ("noise_not_squared", lambda total, n, s, c: bounds(total, n, s**0.5, c)),
        ("noise_ignored", lambda total, n, s, c: bounds(total, n, 1, c)),
        ("noise_multiplies", lambda t, n, s, c: bounds(t, n, 1 / s, c)),
        ("total_not_divided", lambda total, n, s, c: bounds(total * s**2, n, s, c)),
        ("noise_not_squared_in_mean", lambda t, n, s, c: bounds(t * s, n, s, c)),
        ("noise_not_squared_in_precision", lambda total, n, s, c: bounds(total / s, n, s**0.5, c)),
        ("c_fixed_at_2", lambda total, n, s, c: bounds(total, n, s, 2)),
        ("c_missing", lambda total, n, s, c: bounds(total, n, s, 1)),
        ("sample_mean", lambda total, n, s, c: total / n.clip(1) + bounds(0, n, s, c)),
    ]
    return Derived(mistakes)


def quantile_bounds():
    def at(level):
        return lambda a, b, t: special.betaincinv(a, b, level(t))

    right = solution(__file__, "quantile_bounds")
    mistakes = [
        ("lower_quantile", at(lambda t: 1 / t)),
        ("t_plus_one", at(lambda t: 1 - 1 / (t + 1))),
        ("two_sided", at(lambda t: 1 - 0.5 / t)),
        ("level_fixed", at(lambda t: 0.95)),
        ("cdf_for_ppf", lambda a, b, t: special.betainc(a, b, 1 - 1 / t)),
        ("alpha_beta_swapped", lambda a, b, t: right(b, a, t)),
        ("adds_one", lambda a, b, t: right(a + 1, b + 1, t)),
        ("ppf_arguments", lambda a, b, t: special.betaincinv(b, 1 - 1 / t, a)),
        (
            "normal_quantile",
            lambda a, b, t: a / (a + b) + special.ndtri(1 - 1 / t) * deviation(a, b),
        ),
    ]
    return Derived(mistakes, tolerance=(0, 1e-4))


def planner(
    choose=max,
    reward=(1, 0),
    learn=(1, 1),
    last=0,
    chance=lambda a, b: a / (a + b),
    weights=lambda p, p0: (p, 1 - p),
):
    """`pull_values`, with any of its parts changed. Pairs are for a win and for a loss."""

    @cache
    def values(a0, b0, a1, b1, n):
        if n <= last:
            return 0, 0

        def value(p, after_win, after_loss):
            won, lost = (choose(values(*belief, n - 1)) for belief in (after_win, after_loss))
            of_win, of_loss = weights(p, chance(a0, b0))
            return p * reward[0] + (1 - p) * reward[1] + of_win * won + of_loss * lost

        up, down = learn
        return (
            value(chance(a0, b0), (a0 + up, b0, a1, b1), (a0, b0 + down, a1, b1)),
            value(chance(a1, b1), (a0, b0, a1 + up, b1), (a0, b0, a1, b1 + down)),
        )

    return values


def pull_values():
    def never_switching(a0, b0, a1, b1, n):
        return n * a0 / (a0 + b0), n * a1 / (a1 + b1)

    right = solution(__file__, "pull_values")
    mistakes = [
        ("loss_paid", planner(reward=(1, 1))),
        ("win_not_weighted", planner(weights=lambda p, p0: (1, 1 - p))),
        ("other_arms_chance", planner(weights=lambda p, p0: (p, 1 - p0))),
        ("belief_not_updated", planner(learn=(0, 0))),
        ("loss_not_learnt", planner(learn=(1, 0))),
        ("values_added", planner(choose=sum)),
        ("values_averaged", planner(choose=lambda pair: sum(pair) / 2)),
        ("argmax_for_value", planner(choose=np.argmax)),
        ("never_switches", never_switching),
        ("stops_early", planner(last=1)),
        ("stops_late", planner(last=-1)),
        ("chance_of_win", planner(chance=lambda a, b: b / (a + b))),
        ("values_swapped", lambda *call: right(*call)[::-1]),
    ]
    return Derived(mistakes, legal=lambda n, **belief: n <= 8)


ORACLES = {
    maker.__name__: maker
    for maker in (
        beta_posterior,
        beta_moments,
        bayesian_ucb,
        gaussian_bounds,
        quantile_bounds,
        pull_values,
    )
}

RANGES = {
    "beta_posterior": [sizes_between("prior_alpha prior_beta", 1e-7, 1e5)],
    "beta_moments": [sizes_between("alpha beta", 1e-10, 1e8)],
    "gaussian_bounds": [
        counts_up_to("totals counts", 3000),
        sizes_between("noise", 5e-5, 1e4),
        sizes_between("c", 1e-7, 1e4, signed=True),
    ],
    "quantile_bounds": [counts_up_to("alpha beta", 10**5), counts_up_to("t", 10**9)],
    "pull_values": [sizes_between("alpha0 beta0 alpha1 beta1", 1e-9, 1e5)],
}
