"""What lesson 8's answers are judged by: the accepted forms, and the known mistakes."""

from functools import partial

import numpy as np
from scipy.special import ndtr

from bandit_utils.ads import FOUR_ADS, AdBandit
from bandit_utils.checks import Oracle
from bandit_utils.checks.layers.independent_draws import IndependentDraws
from bandit_utils.solvers.linear import LinUCBStub
from grading.oracles import (
    Derived,
    Setting,
    any_best,
    new_trial,
    record_band,
    record_decisions,
    solution,
)
from grading.oracles.chance import FALSE_FAILURE, count_limits
from grading.oracles.contexts import random_context_histories
from grading.oracles.ranges import sizes_between

TOLERANCE = (1e-5, 1e-7)


def is_covariance(matrix):
    """Symmetric, and well clear of being singular."""
    return np.array_equal(matrix, matrix.T) and np.linalg.eigvalsh(matrix).min() > 0.01


def blind_regret():
    def of_table(formula):
        return lambda contexts, weights: formula(contexts @ weights.T)

    formulas = {
        "summed_over_visitors": lambda q: q.max(1).sum() - q.sum(0).max(),
        "random_ad": lambda q: q.max(1).mean() - q.mean(),
        "first_ad_as_best": lambda q: (q.max(1) - q[:, 0]).mean(),
        "axes_swapped": (lambda q: q.max(0).mean() - q.mean(1).max()),
        "highest_of_all": (lambda q: q.max() - q.mean(0).max()),
        "best_for_most": (lambda q: (q.max(1) - q[:, np.bincount(q.argmax(1)).argmax()]).mean()),
        "rate_for_regret": lambda q: q.mean(0).max(),
        "worst_ad": lambda q: q.max(1).mean() - q.mean(0).min(),
    }

    def gives_chances(contexts, weights):
        return abs(contexts @ weights.T - 0.5) <= 0.5

    return Derived(
        [(text, of_table(f)) for text, f in formulas.items()],
        tolerance=TOLERANCE,
        legal=gives_chances,
    )


def ridge_fit():
    def fit(x, r, ridge, gram=lambda g, i, k: g + k * i, solve=lambda a, b: np.linalg.pinv(a) @ b):
        return solve(gram(x.T @ x, np.eye(x.shape[1]), ridge), x.T @ r)

    grams = {
        "ridge_missing": lambda g, i, k: g,
        "ridge_everywhere": lambda g, i, k: g + k,
        "ridge_fixed": lambda g, i, k: g + i,
        "ridge_squared": lambda g, i, k: g + k**2 * i,
        "diagonal_of_a": lambda g, i, k: (g + k) * i,
        "inner_for_outer": (lambda g, i, k: np.trace(g) + k * i),
    }
    solves = {
        "not_inverted": lambda a, b: a @ b,
        "inverted_entrywise": lambda a, b: (1 / a) @ b,
        "divided_entrywise": lambda a, b: b / a,
        "entrywise_product": lambda a, b: np.linalg.inv(a) * b,
    }
    mistakes = [
        *((text, partial(fit, gram=gram)) for text, gram in grams.items()),
        *((text, partial(fit, solve=solve)) for text, solve in solves.items()),
        ("means_for_sums", lambda x, r, k: fit(x, r, k * len(x))),
    ]
    return Derived(mistakes, tolerance=TOLERANCE)


def width(m, x):
    """For stacks of matrices and contexts that broadcast."""
    return np.sqrt(np.einsum("...i,...ij,...j->...", x, m, x))


WRONG_WIDTHS = [
    ("no_root", lambda m, x: width(m, x) ** 2),
    ("inverted_twice", lambda m, x: width(np.linalg.inv(m), x)),
    ("diagonal_only", lambda m, x: width(m * np.eye(x.shape[-1]), x)),
    ("matrix_twice", lambda m, x: width(m @ m, x)),
    ("same_index", lambda m, x: np.sqrt(np.einsum("...i,...ij,...i->...", x, m, x))),
]


def prediction_widths():
    mistakes = [
        *WRONG_WIDTHS,
        ("visitors_paired", lambda m, x: np.sqrt(x @ m @ x.T)),
        ("visitors_paired", lambda m, x: np.sqrt((x @ m @ x.T).sum(1))),
        ("wrong_axis", lambda m, x: np.sqrt((x @ m * x).sum(axis=0))),
    ]
    return Derived(
        mistakes, tolerance=TOLERANCE, legal=lambda inverse, contexts: is_covariance(inverse)
    )


def shape_noise():
    def shaped(factor):
        return lambda mean, c, z: mean + z @ factor(c).T

    cholesky = np.linalg.cholesky
    mistakes = [
        ("factor_transposed", shaped(lambda c: cholesky(c).T)),
        ("covariance_for_factor", shaped(lambda c: c)),
        ("diagonal_only", shaped(lambda c: np.diag(np.diag(c) ** 0.5))),
        ("entrywise_root", shaped(np.sqrt)),
        ("mean_missing", lambda mean, c, z: z @ cholesky(c).T),
        ("mean_multiplied", lambda mean, c, z: (mean + z) @ cholesky(c).T),
        ("draws_in_columns", lambda *a: shaped(cholesky)(*a).T),
    ]
    return Derived(
        mistakes,
        tolerance=TOLERANCE,
        legal=lambda mean, covariance, normals: is_covariance(covariance),
    )


def fitted(h, ridge):
    """Each arm's prediction and A⁻¹, and the context to decide, with an axis for the arms."""
    past, now = h.contexts[:-1], h.contexts[-1][:, None]
    own = (h.pulled[..., None] * past[:, :, None]).transpose(1, 2, 3, 0)
    inverses = np.linalg.inv(ridge * np.eye(now.shape[-1]) + own @ own.mT)
    weights = (inverses @ own @ h.rewards.T[:, None, :, None])[..., 0]
    return (weights * now).sum(axis=-1), inverses, now


def other_ads(rng):
    """Three of the lesson's ads, shuffled, mirrored and a little changed."""
    weights = rng.permutation(np.array(FOUR_ADS.weights)[:3]) * [1, *rng.choice([-1, 1], 2)]
    return AdBandit(
        (weights + rng.uniform([0.04, -0.02, -0.02], [0.1, 0.02, 0.02], (3, 3))).round(2)
    )


class FirstOfTied(LinUCBStub):
    """LinUCB with ties going to the first arm, which the regret band must cover too."""

    def select(self, contexts):
        now = contexts[:, None]
        return ((self.weights * now).sum(axis=2) + self.alpha * width(self.inverses, now)).argmax(1)


def worst_if_negative(scores):
    return np.where(scores.max(axis=1, keepdims=True) < 0, -scores, scores)


def lin_ucb(rng):
    def rule(score=lambda q, w, a, h: q + a * w, spread=width):
        def choices(h, alpha=1, ridge=1):
            predictions, inverses, now = fitted(h, ridge)
            return any_best(score(predictions, spread(inverses, now), alpha, h))

        return choices

    scores = {
        "no_bonus": lambda q, w, a, h: q,
        "alpha_missing": lambda q, w, a, h: q + w,
        "alpha_inside_root": lambda q, w, a, h: q + a**0.5 * w,
        "alpha_on_prediction": lambda q, w, a, h: a * q + w,
        "bonus_subtracted": lambda q, w, a, h: q - a * w,
        "prediction_missing": lambda q, w, a, h: w,
        "estimates_for_prediction": (lambda q, w, a, h: h.estimates + a * w),
        "counts_for_width": (lambda q, w, a, h: q + a / np.sqrt(h.counts + 1)),
        "log_in_bonus": (lambda q, w, a, h: q + a * w * np.log(h.t + 1) ** 0.5),
        "untried_first": (lambda q, w, a, h: np.where(h.counts == 0, np.inf, q + a * w)),
        "clipped_at_one": lambda q, w, a, h: (q + a * w).clip(max=1),
        "predictions_clipped": lambda q, w, a, h: q.clip(0, 1) + a * w,
    }
    mistakes = [
        *((text, rule(score)) for text, score in scores.items()),
        *((text, rule(spread=spread)) for text, spread in WRONG_WIDTHS),
    ]
    near = [rule(lambda q, w, a, h, k=k: q + k * a * w) for k in (0.95, 1.05)]
    # A clip at 0 makes a tie if all the scores are negative, and it may go to the worst arm.
    near.append(rule(lambda q, w, a, h: worst_if_negative(q + a * w)))
    pool = partial(random_context_histories, rng)
    settings = [
        Setting(pool(3, 0, 2, size=2), keep=2),
        Setting(pool(2, 2, 2), keep=6),
        Setting(pool(3, 4, 2), {"alpha": 0.3, "ridge": 0.5}, keep=8),
        Setting(pool(4, 6, 3), {"alpha": 0}, keep=4),
        Setting(pool(2, 7, 3), {"alpha": 0.05}, keep=6, copies=20),  # Both scores can be negative.
        Setting(pool(3, 10, 3), {"alpha": round(rng.uniform(2, 3), 1)}, keep=12),
        Setting(pool(3, 20, 4), {"alpha": 0.5, "ridge": 2}, keep=12),
    ]
    trial = new_trial(rng, other_ads(rng), horizon=200, n_runs=100)
    layers = {
        "decisions": record_decisions(rng, settings, [rule()], mistakes, near),
        "regret": record_band(trial, [solution(__file__, "LinUCB"), FirstOfTied], 500),
    }
    return Oracle(layers, cpu_budget=40)


def chance_highest(means, deviations):
    """The chance that each of some independent normals is the highest, by integration."""
    z = np.linspace(-5, 5, 61)
    value = means[..., None] + deviations[..., None] * z
    chances = np.empty_like(means)
    for arm in range(means.shape[1]):
        others = np.arange(means.shape[1]) != arm
        below = ndtr((value[:, [arm]] - means[:, others, None]) / deviations[:, others, None])
        chances[:, arm] = below.prod(axis=1) @ np.exp(-(z**2) / 2)
    return chances / chances.sum(axis=1, keepdims=True)


def linear_thompson(rng):
    def rule(deviation=lambda m, x, s: s * width(m, x), centre=lambda q, h: q):
        def chances(h, sigma=0.5, ridge=1):
            predictions, inverses, now = fitted(h, ridge)
            return chance_highest(centre(predictions, h), deviation(inverses, now, sigma))

        return chances

    def sampled(noise):
        """A mistaken rule whose chances are estimated. `noise(loadings)` has the draws last."""

        def chances(h, sigma=0.5, ridge=1):
            predictions, inverses, now = fitted(h, ridge)
            loadings = sigma * (now[:, :, None] @ np.linalg.cholesky(inverses))[:, :, 0]
            scores = predictions[..., None] + noise(loadings)
            best = scores == scores.max(axis=1, keepdims=True)
            return (best / best.sum(axis=1, keepdims=True)).mean(axis=2)

        return chances

    def transposed(m, x, s):
        factor = np.linalg.cholesky(m)
        return s * width(factor.mT @ factor, x)

    def greedy(h, sigma=0.5, ridge=1):
        return any_best(fitted(h, ridge)[0])

    normals = rng.standard_normal((5, 600))
    uniforms = rng.random((5, 600))
    # Choices can hardly tell the wrong correlations apart, so those share one id.
    deviations = [
        ("sigma_missing", lambda m, x, s: width(m, x)),
        ("sigma_fixed", lambda m, x, s: 0.5 * width(m, x)),
        ("sigma_not_squared", lambda m, x, s: s**0.5 * width(m, x)),
        ("sigma_squared", lambda m, x, s: s**2 * width(m, x)),
        ("variance_for_deviation", lambda m, x, s: (s * width(m, x)) ** 2),
        ("variance_for_deviation", lambda m, x, s: s * width(m, x) ** 2),
        ("variance_for_deviation", lambda m, x, s: s**2 * width(m @ m, x)),
        ("variance_for_deviation", lambda m, x, s: s * width(m @ m, x)),
        ("wrong_correlations", transposed),
        ("inverted_twice", lambda m, x, s: s * width(np.linalg.inv(m), x)),
        ("wrong_correlations", lambda m, x, s: s * width(m * np.eye(x.shape[-1]), x)),
        ("noise_never_shrinks", lambda m, x, s: s * width(0 * m + np.eye(x.shape[-1]), x)),
    ]
    mistakes = [
        ("never_samples", greedy),
        *((text, rule(deviation)) for text, deviation in deviations),
        ("centred_on_zero", rule(centre=lambda q, h: 0 * q)),
        (
            "uniform_noise",
            sampled(lambda c: np.linalg.norm(c, axis=-1)[..., None] * uniforms[: c.shape[1]]),
        ),
        ("arms_share_draws", sampled(lambda c: c @ normals[: c.shape[-1]])),
        (
            "arms_share_draws",
            sampled(lambda c: np.linalg.norm(c, axis=-1, keepdims=True) * normals[0]),
        ),
    ]

    def setting(n_arms, length, n_features, keep, size=100, **parameters):
        pool = random_context_histories(rng, n_arms, length, n_features, size)
        return Setting(pool, parameters, keep, copies=1500, slack=2e-3)

    settings = [
        setting(2, 3, 2, keep=2),
        # A weak prior and many features leave strong correlations, where those mistakes show.
        setting(2, 6, 5, keep=4, size=400, sigma=0.2, ridge=0.02),
        setting(3, 8, 2, keep=2, sigma=round(rng.uniform(1.8, 2.4), 1), ridge=2),
        setting(2, 10, 3, keep=2, sigma=1, ridge=0.1),
    ]
    trial = new_trial(rng, other_ads(rng), horizon=200, n_runs=100)
    _, most = count_limits(200, 1 / 3, 1 / 3, FALSE_FAILURE)
    layers = {
        "decisions": record_decisions(rng, settings, [rule()], mistakes),
        "fresh": IndependentDraws(3, 200, int(most), int(rng.integers(2**62)), n_features=2),
        "regret": record_band(trial, [solution(__file__, "LinearThompson")], 500),
    }
    return Oracle(layers, cpu_budget=60)


ORACLES = {
    maker.__name__: maker
    for maker in (blind_regret, ridge_fit, prediction_widths, shape_noise, lin_ucb, linear_thompson)
}

RANGES = {
    "blind_regret": [sizes_between("weights", 1e-4, 0.5)],
    "prediction_widths": [
        sizes_between("inverse", 1e-10, 1e8),
        sizes_between("contexts", 1e-4, 1e4),
    ],
    "ridge_fit": [sizes_between("contexts", 1e-5, 2), sizes_between("ridge", 1e-7, 1e5)],
    "shape_noise": [
        sizes_between("mean", 1e-7, 1e4, signed=True),
        sizes_between("covariance", 1e-10, 1e8),
    ],
}
