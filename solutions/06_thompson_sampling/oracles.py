"""What lesson 6's answers are judged by: the right probabilities, and the known mistakes."""

from functools import partial
from itertools import permutations

import numpy as np
from scipy import special

from bandit_utils import BernoulliBandit
from bandit_utils.checks import Oracle
from bandit_utils.checks.layers.independent_draws import IndependentDraws
from bandit_utils.checks.layers.regret_bound import RegretBound
from bandit_utils.drawn_bandit import DrawnBandit
from bandit_utils.gaussian import GaussianBandit
from grading.oracles import (
    Derived,
    Histories,
    Setting,
    any_best,
    new_trial,
    random_histories,
    record_band,
    record_decisions,
    solution,
)
from grading.oracles.chance import FALSE_FAILURE, count_limits, mean_limit
from grading.oracles.ranges import sizes_between

GRID = (np.arange(200) + 0.5) / 200
SLACK = 0.003  # More than the error of either integral below.


def beta_tables(a, b):
    """Each grid cell's probability, and the distribution function there. The grid is the last axis.

    It is even in the angle of x = sin²(angle), where the density is bounded if a, b >= 1/2.
    """
    angle = GRID * np.pi / 2
    logs = np.multiply.outer(2 * a - 1, np.log(np.sin(angle)))
    logs += np.multiply.outer(2 * b - 1, np.log(np.cos(angle)))
    mass = special.softmax(logs, axis=-1)
    return mass, mass.cumsum(axis=-1) - mass / 2


def highest(mass, below):
    """The chance that each arm's draw is the highest, from tables like those above."""
    return (mass * below.prod(axis=-2, keepdims=True) / below.clip(1e-300)).sum(axis=-1)


def beta_chances(a, b):
    return highest(*beta_tables(a, b))


def normal_chances(mean, deviation):
    """Averages over each arm's own quantiles. The integrand rises from 0 to 1 at most, so the
    error is at most half of one over their number."""
    draws = mean[..., None] + deviation[..., None] * special.ndtri(GRID)
    beaten = np.ones(draws.shape)
    for arm, rival in permutations(range(mean.shape[1]), 2):
        beaten[:, arm] *= special.ndtr(
            (draws[:, arm] - mean[:, rival, None]) / deviation[:, rival, None]
        )
    return beaten.mean(axis=-1)


def untried_first(rule):
    def either(h, **parameters):
        """Where no arm is untried the rule holds. Elsewhere, any untried arm may be taken."""
        untried = h.counts == 0
        sure = untried.sum(axis=1, keepdims=True) == 1
        chances = np.where(untried, np.where(sure, 1, np.nan), 0)
        return np.where(untried.any(axis=1, keepdims=True), chances, rule(h, **parameters))

    return either


def independent_draws(rng, n_arms=4, n_runs=400):
    """Untried arms are alike, so two independent choices agree with chance 1 / n_arms."""
    _, most = count_limits(n_runs, 1 / n_arms, 1 / n_arms, FALSE_FAILURE)
    return IndependentDraws(n_arms, n_runs, int(most), int(rng.integers(2**62)))


def chance_best():
    def from_tables(combine):
        return lambda a, b: combine(*beta_tables(a, b))

    def pairwise(mass, below):
        return 2 * (mass @ below.T).prod(axis=1)

    def densities(a, b):
        x = GRID[:, None]
        product = np.prod(x ** (a - 1) * (1 - x) ** (b - 1) / special.beta(a, b), axis=1)
        return np.full(len(a), product.mean())

    def added(mass, below):
        return (mass * (below.sum(axis=0) - below)).sum(axis=1)

    right = solution(__file__, "chance_best")
    mistakes = [
        (
            "own_cdf_included",
            from_tables(lambda mass, below: (mass * below.prod(axis=0)).sum(axis=1)),
        ),
        ("chance_of_worst", lambda a, b: right(b, a)),
        ("rivals_as_independent", from_tables(pairwise)),
        ("cdfs_added", from_tables(added)),
        ("density_for_cdf", densities),
        ("shares_of_means", lambda a, b: a / (a + b) / np.sum(a / (a + b))),
        ("adds_one", lambda a, b: right(a + 1, b + 1)),
        ("own_cdf_only", lambda a, b: np.full(len(a), 1 / len(a))),
        # np.linspace(0, 1, n) makes n - 1 pieces.
        *(
            ("width_missing", lambda a, b, n=n: n * right(a, b))
            for n in (999, 1000, 1999, 2000, 9999, 10_000)
        ),
    ]

    def is_smooth(alpha, beta):
        """No variation is harder to integrate than the examples, which students see."""
        return [x == 1 or 2 <= x <= 30 for x in (*alpha, *beta)]

    return Derived(mistakes, tolerance=(1e-4, 0.005), legal=is_smooth)


def posterior(h, a, b):
    return a + h.totals, b + h.counts - h.totals


def sampler(belief=posterior, choose=beta_chances):
    """Thompson sampling's rule, with another belief or another way of choosing from it."""
    return lambda h, prior_alpha=1, prior_beta=1: choose(*belief(h, prior_alpha, prior_beta))


def thompson_mistakes():
    def wins(h):
        return h.totals.sum(axis=1, keepdims=True) + 0 * h.totals

    def shares(a, b):
        return a / (a + b) / np.sum(a / (a + b), axis=1, keepdims=True)

    def normal(a, b):
        return normal_chances(a / (a + b), np.sqrt(a * b / (a + b + 1)) / (a + b))

    beliefs = {
        "beta_counts_pulls": (lambda h, a, b: (a + h.totals, b + h.counts)),
        "prior_ignored": (lambda h, a, b: posterior(h, 1, 1)),
        "adds_one": lambda h, a, b: posterior(h, a + 1, b + 1),
        "priors_swapped": lambda h, a, b: posterior(h, b, a),
        "wins_losses_swapped": lambda h, a, b: posterior(h, b, a)[::-1],
        "favours_worst": lambda h, a, b: posterior(h, a, b)[::-1],
        "losses_not_added": lambda h, a, b: (a + h.totals, b + 0 * h.totals),
        "wins_not_added": lambda h, a, b: (a + 0 * h.totals, b + h.counts - h.totals),
        "arms_equally_likely": lambda h, a, b: (a + 0 * h.totals, b + 0 * h.totals),
        "beta_grows_unpulled": (lambda h, a, b: (a + h.totals, b + h.t - h.totals)),
        "loss_for_every_arm": (lambda h, a, b: (a + h.totals, b + h.t - wins(h))),
        "counted_twice": (lambda h, a, b: (a + 2 * h.totals, b + 2 * (h.counts - h.totals))),
    }
    choices = {
        "never_samples": lambda a, b: any_best(a / (a + b)),
        "proportional_to_means": shares,
        "normal_for_beta": normal,
    }
    return [
        *((text, sampler(belief)) for text, belief in beliefs.items()),
        *((text, sampler(choose=choose)) for text, choose in choices.items()),
        ("untried_first", untried_first(sampler())),
    ]


def lopsided(rng):
    """An untried arm beside one that mostly wins, where the shape of a posterior counts most."""
    rewards = rng.permutation([1.0] * 10 + [0.0] * 2)
    return Histories(2, np.full((12, 1), rng.integers(2)), rewards[:, None])


def russo_and_van_roy(rng, n_arms=2, horizon=300, n_runs=300):
    """Each run draws its own bandit, so the regrets are independent, and lie in [0, horizon]."""
    bound = np.sqrt(n_arms * horizon * np.log(n_arms) / 2)
    limit = horizon * mean_limit(bound / horizon, n_runs, FALSE_FAILURE)
    trial = new_trial(rng, DrawnBandit(n_arms), horizon, n_runs)
    return RegretBound(trial, bound, limit, "Russo and Van Roy's bound")


def thompson_sampling(rng):
    pool = partial(random_histories, rng, size=60)
    setting = partial(Setting, keep=3, copies=2500, slack=SLACK)
    hopeful = {"prior_alpha": round(rng.uniform(4.2, 5.8), 1), "prior_beta": 0.5}
    gloomy = {"prior_alpha": 0.5, "prior_beta": round(rng.uniform(2.2, 3.8), 1)}
    settings = [
        setting(pool(3, 0, all_tried=False, size=1), keep=1),
        setting(pool(2, 3, all_tried=False), keep=2),
        setting(pool(3, 5, all_tried=False), gloomy),
        setting(pool(2, 7, all_tried=False), hopeful),
        setting(pool(4, 10)),
        setting(lopsided(rng), {"prior_alpha": 0.5, "prior_beta": 0.5}, keep=1, copies=7000),
        setting(pool(3, 30), keep=2),
    ]
    means = rng.permutation([0.2, 0.45, 0.6, 0.8] + rng.uniform(-0.05, 0.05, 4)).round(2)
    trial = new_trial(rng, BernoulliBandit(means), horizon=200, n_runs=200)
    layers = {
        "decisions": record_decisions(rng, settings, [sampler()], thompson_mistakes()),
        "draws": independent_draws(rng),
        "regret": record_band(trial, [solution(__file__, "ThompsonSampling")]),
        "theorem": russo_and_van_roy(rng),
    }
    return Oracle(layers, cpu_budget=40)


def gaussian_thompson(rng):
    def rule(
        square=lambda s: s**2,
        centre=lambda h, mean, s: mean,
        width=lambda v, s: np.sqrt(v),
        choose=normal_chances,
    ):
        def chances(h, noise=1):
            variance = 1 / (1 + h.counts / square(noise))
            mean = variance * h.totals / square(noise)
            return choose(centre(h, mean, noise), width(variance, noise))

        return chances

    def one_draw(mean, deviation):
        draws = mean[..., None] + deviation[..., None] * special.ndtri(GRID)
        best = draws == draws.max(axis=1, keepdims=True)
        return np.where(best.sum(axis=1).max(axis=1)[:, None] > 1, np.nan, best.mean(axis=-1))

    mistakes = [
        ("never_samples", rule(choose=lambda mean, _: any_best(mean))),
        ("variance_for_deviation", rule(width=lambda v, s: v)),
        ("precision_for_variance", rule(width=lambda v, s: v**-0.5)),
        ("draws_a_reward", rule(width=lambda v, s: s + 0 * v)),
        ("noise_not_squared", rule(square=lambda s: s)),
        ("noise_ignored", rule(square=lambda s: 1)),
        ("total_not_divided", rule(centre=lambda h, mean, s: mean * s**2)),
        ("sample_mean", rule(centre=lambda h, mean, s: h.estimates)),
        ("mean_for_sum", rule(centre=lambda h, mean, s: mean / h.counts.clip(1))),
        ("arms_share_draw", rule(choose=one_draw)),
        ("untried_first", untried_first(rule())),
    ]
    pool = partial(random_histories, rng, payoffs=(-1.5, -0.5, 0.5, 1, 2), size=60)
    setting = partial(Setting, keep=3, copies=2000, slack=SLACK)
    settings = [
        setting(pool(3, 0, all_tried=False, size=1), keep=1),
        setting(pool(2, 3, all_tried=False)),
        setting(pool(3, 5, all_tried=False), {"noise": round(rng.uniform(0.3, 0.5), 2)}),
        setting(pool(3, 10, all_tried=False), {"noise": round(rng.uniform(2.5, 3.5), 1)}),
        setting(pool(3, 24)),
        # At this scale, rounding the draws or adding 1e-8 to a variance changes the choices.
        setting(pool(2, 26, payoffs=(-3e-5, 3e-5)), {"noise": 3e-5}, keep=2),
    ]
    means = rng.permutation([-0.5, 0.2, 0.5, 1] + rng.uniform(-0.1, 0.1, 4)).round(2)
    trial = new_trial(rng, GaussianBandit(means), horizon=150, n_runs=200)
    layers = {
        "decisions": record_decisions(rng, settings, [rule()], mistakes),
        "draws": independent_draws(rng),
        "regret": record_band(trial, [solution(__file__, "GaussianThompson")]),
    }
    return Oracle(layers, cpu_budget=40)


def compare_means():
    def interval(x, y, z=1.96, ddof=1, error=lambda v, w, n, m: np.sqrt(v / n + w / m)):
        return x.mean() - y.mean(), z * error(x.var(ddof=ddof), y.var(ddof=ddof), len(x), len(y))

    errors = {
        "errors_added": (lambda v, w, n, m: np.sqrt(v / n) + np.sqrt(w / m)),
        "not_divided_by_runs": lambda v, w, n, m: np.sqrt(v + w),
        "no_root": lambda v, w, n, m: v / n + w / m,
        "deviations_under_root": (lambda v, w, n, m: np.sqrt(v**0.5 / n + w**0.5 / m)),
        "first_length_twice": lambda v, w, n, m: np.sqrt((v + w) / n),
        "n_minus_one_twice": (lambda v, w, n, m: np.sqrt(v / (n - 1) + w / (m - 1))),
        "variances_subtracted": lambda v, w, n, m: np.sqrt(v / n - w / m),
    }
    mistakes = [
        *((text, partial(interval, error=error)) for text, error in errors.items()),
        ("biased_variance", partial(interval, ddof=0)),
        ("factor_missing", partial(interval, z=1)),
        ("factor_two", partial(interval, z=2)),
        ("whole_width", partial(interval, z=3.92)),
        ("difference_reversed", lambda x, y: interval(y, x)),
        ("sign_lost", lambda x, y: tuple(np.abs(interval(x, y)))),
        (
            "ends_returned",
            lambda x, y: tuple(interval(x, y)[0] + np.array([-1, 1]) * interval(x, y)[1]),
        ),
    ]
    return Derived(mistakes, tolerance=(1e-4, 1e-9))


def tail_regret():
    mistakes = [
        ("smallest", lambda r, k: np.sort(r)[:k]),
        ("not_sorted", lambda r, k: r[-k:]),
        ("not_sorted", lambda r, k: r[:k]),
        ("all_but_smallest", lambda r, k: np.sort(r)[min(k, len(r) - 1) :]),
        ("kth_only", lambda r, k: np.sort(r)[-k]),
        ("sum_for_mean", lambda r, k: k * np.sort(r)[-k:]),
        ("positions", lambda r, k: np.argsort(r)[-k:]),
        ("ties_miscounted", lambda r, k: r[r >= np.sort(r)[-k]]),
        ("ties_miscounted", lambda r, k: np.unique(r)[-k:]),
    ]
    averaged = [(text, lambda r, k, take=take: np.mean(take(r, k))) for text, take in mistakes]
    return Derived(averaged)


ORACLES = {
    maker.__name__: maker
    for maker in (chance_best, thompson_sampling, gaussian_thompson, compare_means, tail_regret)
}

RANGES = {
    "compare_means": [sizes_between("first second", 1e-5, 1e6)],
    "tail_regret": [sizes_between("regrets", 1e-7, 1e6)],
}
