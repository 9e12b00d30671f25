"""What lesson 15's answers are judged by: the inputs, and the known mistakes."""

from functools import partial

import numpy as np
from scipy.special import softmax, xlogy
from scipy.stats import beta

from bandit_utils.checks import Oracle
from bandit_utils.mdps.model import expected_next
from bandit_utils.mdps.river import river_swim
from bandit_utils.mdps.sampling_checks import COPIES, LOW, DrawnValues, DrawSummaries
from grading.oracles import Derived, record_values, solution
from grading.oracles.chance import FALSE_FAILURE
from grading.oracles.ranges import TINY, Range, counts_up_to, probability_rows, sizes_between

# A right value of 0 may come out as the rounding error of a difference.
TOLERANCE = (1e-5, 1e-9)


def chances(rng, *shape):
    """Rows in hundredths that add up to 1. None holds a 0, and none of two entries is even."""
    n = shape[-1]
    rows = (5 + rng.multinomial(100 - 5 * n, rng.dirichlet(np.ones(n), shape[:-1]))) / 100
    if n == 2:
        rows[rows[..., 0] == 0.5] = 0.35, 0.65
    return rows


def payments(rng, *shape):
    """Rewards in hundredths that all differ."""
    return rng.choice(np.arange(1, 100), shape, replace=False) / 100


def model(rng, *shape):
    """`shape` is that of the rewards."""
    return {"transitions": chances(rng, *shape, shape[-2]), "rewards": payments(rng, *shape)}


def rivers(rng, *runs):
    """Short rivers. Early on, the best action in state 0 is not the one that pays most."""
    drawn = [
        river_swim(3, headway=rng.integers(10, 17) / 20, small_reward=rng.integers(2, 9) / 100)
        for _ in range(runs[0] if runs else 1)
    ]
    return {
        "transitions": np.reshape([river.transitions for river in drawn], (*runs, 3, 2, 3)),
        "rewards": np.reshape([river.rewards for river in drawn], (*runs, 3, 2)),
    }


def sweep(transitions, rewards, horizon, value, backup=None, start=None):
    """A backward pass. `value(q, h)` gives the state values, and `backup` the action values."""
    backup = backup or (lambda now, ahead, h: now + ahead)
    later = np.zeros(rewards.shape[:-1]) if start is None else start(rewards)
    steps = []
    for h in range(horizon - 1, -1, -1):
        steps.insert(0, backup(rewards, expected_next(transitions, later), h))
        later = value(steps[0], h)
    return np.array(steps)


def best(q, h):
    return q.max(axis=-1)


def mean(q, h):
    return q.mean(axis=-1)


def backwards(transitions):
    """The chances of coming from each state, in place of going to it."""
    return np.swapaxes(transitions, -1, -3)


def staying(transitions):
    stay = np.eye(transitions.shape[-1])[:, None]
    return np.broadcast_to(stay, transitions.shape)


def sweep_mistakes(right):
    """Those of Exercises 1 and 2 alike. The third argument of `right` is a policy or a horizon."""
    return [
        ("steps_reversed", lambda p, r, x: right(p, r, x)[::-1]),
        ("no_future", lambda p, r, x: right(0 * p, r, x)),
        ("state_stays", lambda p, r, x: right(staying(p), r, x)),
        ("transitions_backwards", lambda p, r, x: right(backwards(p), r, x)),
        ("mean_over_states", lambda p, r, x: right(p / p.shape[-1], r, x)),
        ("stops_early", lambda p, r, x: np.concatenate([[0 * r], right(p, r, x)[1:]])),
        ("first_step_only", lambda p, r, x: right(p, r, x)[0]),
        ("extra_step", lambda p, r, x: np.concatenate([right(p, r, x), [0 * r]])),
        *(
            ("discounted", lambda p, r, x, gamma=gamma: right(gamma * p, r, x))
            for gamma in (0.9, 0.95, 0.99)
        ),
    ]


def action_values():
    def weighted(step):
        return lambda p, r, pi: sweep(p, r, len(pi), lambda q, h: (pi[step(h)] * q).sum(axis=-1))

    right = solution(__file__, "action_values")
    mistakes = [
        ("best_for_policy", lambda p, r, pi: sweep(p, r, len(pi), best)),
        ("policy_ignored", lambda p, r, pi: sweep(p, r, len(pi), mean)),
        ("policy_averaged", lambda p, r, pi: right(p, r, pi / pi.shape[-1])),
        ("policy_a_step_early", weighted(lambda h: h - 1)),
        ("policy_of_one_step", weighted(lambda h: 0)),
        ("policy_of_one_step", weighted(lambda h: -1)),
        ("policy_reversed", weighted(lambda h: -1 - h)),
        ("loop_forwards", lambda p, r, pi: right(p, r, pi[::-1])[::-1]),
        ("state_values", lambda p, r, pi: (pi * right(p, r, pi)).sum(axis=-1)),
        ("weighted_twice", lambda p, r, pi: pi * right(p, r, pi)),
        *sweep_mistakes(right),
    ]
    return Derived(mistakes, tolerance=TOLERANCE)


def along_axis_one(q, h):
    """With many runs, that is the states' axis. Unless S equals A, such an answer crashes."""
    return q.max(axis=1 if q.shape[-1] == q.shape[-2] else -1)


def runs_mixed(right, general):
    """Mistakes that show only with many runs. `general` is like `right`, but takes a `value`."""
    return [
        ("axis_from_front", partial(general, value=along_axis_one)),
        ("runs_first", lambda *arguments: np.swapaxes(right(*arguments), 0, 1)),
        ("first_run_only", lambda p, r, *rest: right(p[[0] * len(p)], r, *rest)),
    ]


def backward_induction(rng):
    def shortsighted(transitions, rewards, horizon):
        chosen = rewards.argmax(axis=-1)[..., None]
        return sweep(
            transitions, rewards, horizon, lambda q, h: np.take_along_axis(q, chosen, -1)[..., 0]
        )

    right = solution(__file__, "backward_induction")
    one = [(2, 2, 2), (3, 2, 3), (1, 3, 2), (4, 1, 2), (3, 3, 1), (4, 3, 2), (9, 5, 3)]
    many = [(2, 2, 2, 2), (3, 1, 2, 2), (1, 4, 2, 3), (3, 3, 3, 3), (5, 4, 3, 2)]
    mistakes = [
        ("mean_for_best", partial(sweep, value=mean)),
        ("sum_for_best", partial(sweep, value=lambda q, h: q.sum(axis=-1))),
        ("worst_for_best", partial(sweep, value=lambda q, h: q.min(axis=-1))),
        ("index_for_best", partial(sweep, value=lambda q, h: q.argmax(axis=-1))),
        ("best_of_all", partial(sweep, value=lambda q, h: q.max() + 0 * best(q, h))),
        ("best_reward_for_best", shortsighted),
        ("one_step_too_many", partial(sweep, value=best, start=lambda r: r.max(axis=-1))),
        ("state_values", lambda p, r, horizon: right(p, r, horizon).max(axis=-1)),
        *sweep_mistakes(right),
    ]

    def layer(sizes, river, mistakes):
        calls = [{**model(rng, *shape), "horizon": horizon} for horizon, *shape in sizes]
        calls.append({**river, "horizon": 6})
        return record_values(right, calls, mistakes, TOLERANCE)

    return Oracle(
        {
            "one": layer(one, rivers(rng), mistakes),
            "many": layer(many, rivers(rng, 2), mistakes + runs_mixed(right, sweep)),
        }
    )


def lifetime_regret():
    def charged(cost):
        return lambda q, visits: np.einsum("rhsa,hsa->r", visits, cost(q))

    def below(axis):
        return charged(lambda q: np.max(q, axis, keepdims=True) - q)

    right = solution(__file__, "lifetime_regret")
    mistakes = [
        ("best_anywhere", below(None)),
        ("best_state", below(1)),
        ("best_state", below((1, 2))),
        ("best_at_start", charged(lambda q: q[0, 0].max() - q)),
        ("best_step", below(0)),
        ("mean_as_best", charged(lambda q: q.mean(axis=2, keepdims=True) - q)),
        ("values_for_gaps", charged(lambda q: q)),
        ("first_step_gaps", lambda q, visits: right(q[:1], visits[:, :1])),
        ("first_step_gaps", lambda q, visits: right(q[[0] * len(q)], visits)),
        ("visits_once", lambda q, visits: right(q, visits > 0)),
        ("runs_added", lambda q, visits: right(q, visits).sum()),
        ("runs_added", lambda q, visits: right(q, visits).mean()),
        ("mean_of_gaps", lambda q, visits: right(q, visits) / q.size),
    ]
    return Derived(mistakes, tolerance=TOLERANCE)


def model_posterior():
    def scores(prior, models, counts):
        return np.log(prior) + xlogy(counts, models).sum(axis=(1, 2, 3))

    def shares(weights):
        return weights / weights.sum()

    def with_nan(prior, models, counts):
        return softmax(np.log(prior) + (counts * np.log(models)).sum(axis=(1, 2, 3)))

    def zeros_skipped(prior, models, counts):
        return right(prior, np.where(models == 0, 1, models), counts)

    right = solution(__file__, "model_posterior")
    mistakes = [
        ("prior_missing", lambda prior, m, n: right(np.ones(len(prior)), m, n)),
        ("prior_not_logged", lambda prior, m, n: right(np.exp(prior), m, n)),
        ("moves_once", lambda prior, m, n: right(prior, m, n.clip(max=1))),
        ("not_normalised", lambda *x: np.exp(scores(*x))),
        ("not_normalised", lambda *x: np.exp(scores(*x) - scores(*x).max())),
        ("underflow", lambda *x: shares(np.exp(scores(*x)))),
        ("logs_returned", lambda *x: shares(scores(*x))),
        ("log10", lambda *x: softmax(scores(*x) / np.log(10))),
        ("zero_times_log", with_nan),
        ("forbidden_move_ignored", zeros_skipped),
        ("chances_added", lambda prior, m, n: shares(prior * (m * n).sum(axis=(1, 2, 3)))),
    ]
    return Derived(mistakes, tolerance=(1e-5, 1e-6))


def value_of_information():
    def informed(belief, values):
        return belief @ values.max(axis=1)

    right = solution(__file__, "value_of_information")
    mistakes = [
        ("informed_only", informed),
        ("belief_ignored", lambda b, v: right(np.ones(len(b)) / len(b), v)),
        ("best_case", lambda b, v: v.max() - max(b @ v)),
        ("likeliest_model", lambda b, v: informed(b, v) - b @ v[:, v[b.argmax()].argmax()]),
        ("policy_at_random", lambda b, v: informed(b, v) - np.mean(b @ v)),
        ("each_policy", lambda b, v: informed(b, v) - b @ v),
    ]
    return Derived(mistakes, tolerance=TOLERANCE)


def optimistic(
    counts,
    rewards,
    horizon,
    c,
    bonus=lambda n, c: c / n**0.5,
    cap=lambda horizon, h: horizon - h,
    tries=lambda counts: counts.sum(axis=-1),
    untried=lambda tried, rewards: tried == 0,
    limit=np.fmin,
    total=lambda n: n,
    value=best,
):
    tried = tries(counts)
    n = np.maximum(tried, 1)

    def backup(now, ahead, h):
        most = cap(horizon, h)
        fresh = most if np.isfinite(most) else horizon - h
        return np.where(untried(tried, rewards), fresh, limit(now + ahead + bonus(n, c), most))

    return sweep(counts / total(n)[..., None], rewards, horizon, value, backup)


def optimistic_mistakes(right):
    def left(horizon, like):
        return np.arange(horizon, 0, -1).reshape(-1, *[1] * like.ndim)

    def bonus_outside(counts, rewards, horizon, c):
        q = right(counts, rewards, horizon, 0) + c / counts.sum(axis=-1).clip(1) ** 0.5
        return np.minimum(q, left(horizon, rewards))

    def capped_late(counts, rewards, horizon, c):
        q = optimistic(counts, rewards, horizon, c, cap=lambda horizon, h: np.inf)
        return np.minimum(q, left(horizon, rewards))

    def planned_then_capped(counts, rewards, horizon, c):
        n = counts.sum(axis=-1)
        paid = np.where(n > 0, rewards + c / n.clip(1) ** 0.5, horizon)
        q = sweep(counts / n.clip(1)[..., None], paid, horizon, best)
        return np.minimum(q, left(horizon, rewards))

    def with_infinite_bonus(counts, rewards, horizon, c, limit=np.minimum, fewest=1):
        n = counts.sum(axis=-1)
        shares = counts / n.clip(fewest)[..., None]
        paid = np.where(n > 0, rewards + c / n**0.5, np.inf)
        return sweep(shares, paid, horizon, best, lambda r, ahead, h: limit(r + ahead, horizon - h))

    def over_actions(counts):
        """Unless S equals A, such an answer crashes."""
        return counts.sum(axis=-2 if counts.shape[-1] == counts.shape[-2] else -1)

    changes = [
        ("tries_over_actions", {"tries": over_actions}),
        ("cap_as_floor", {"limit": np.fmax}),
        ("no_bonus", {"bonus": lambda n, c: 0}),
        ("no_root", {"bonus": lambda n, c: c / n}),
        ("c_missing", {"bonus": lambda n, c: n**-0.5}),
        ("c_inside_root", {"bonus": lambda n, c: (c / n) ** 0.5}),
        ("n_plus_one", {"bonus": lambda n, c: c / (n + 1) ** 0.5}),
        ("n_plus_one", {"total": lambda n: n + 1}),
        ("n_plus_one", {"total": lambda n: n + 1, "bonus": lambda n, c: c / (n + 1) ** 0.5}),
        ("cap_grows", {"cap": lambda horizon, h: h + 1}),
        ("cap_grows", {"cap": lambda horizon, h: h}),
        ("counts_for_shares", {"total": np.ones_like}),
        ("no_cap", {"cap": lambda horizon, h: np.inf}),
        ("cap_fixed", {"cap": lambda horizon, h: horizon}),
        ("cap_off_by_one", {"cap": lambda horizon, h: horizon - h - 1}),
        ("cap_off_by_one", {"cap": lambda horizon, h: horizon - h + 1}),
        ("untried_not_capped", {"untried": lambda tried, rewards: False}),
        ("zero_as_untried", {"untried": lambda tried, rewards: rewards == 0}),
        ("mean_for_best", {"value": mean}),
    ]
    return [
        *((id, partial(optimistic, **change)) for id, change in changes),
        ("cap_as_floor", partial(with_infinite_bonus, limit=np.maximum)),
        ("zero_over_zero", partial(with_infinite_bonus, fewest=0)),
        ("bonus_outside", bonus_outside),
        ("capped_late", capped_late),
        ("capped_late", planned_then_capped),
        ("steps_reversed", lambda *arguments: right(*arguments)[::-1]),
    ]


def optimistic_values(rng):
    def call(horizon, shape, c, n_untried=0, rich=False):
        """Low rewards keep most values below the cap. If `rich`, one action exceeds it."""
        counts = rng.integers(1, 9, (*shape, shape[-2])).astype(float)
        rewards = payments(rng, *shape) / 2
        pairs = [np.unravel_index(i, shape) for i in rng.permutation(rewards.size)]
        unpaid, paid, once, *others = pairs
        rewards[unpaid] = 0
        counts[once] = np.eye(shape[-2])[rng.integers(shape[-2])]
        if rich:
            rewards[paid], counts[paid] = 1, np.eye(shape[-2])[paid[-2]]
        for pair in others[:n_untried]:
            rewards[pair], counts[pair] = 0, 0
        return {"counts": counts, "rewards": rewards, "horizon": horizon, "c": c}

    def swum(*runs):
        transitions, rewards = rivers(rng, *runs).values()
        return {"counts": np.round(40 * transitions), "rewards": rewards, "horizon": 6, "c": c()}

    def c():
        return int(rng.integers(2, 9)) / 20

    one = [
        call(1, (2, 2), c()),
        call(2, (2, 2), c()),
        call(2, (2, 2), c(), n_untried=1),
        call(3, (3, 3), 0.0, n_untried=2),
        call(4, (3, 2), 0.7, rich=True),
        call(3, (2, 3), 1.5, n_untried=1),
        call(7, (4, 3), c(), n_untried=1, rich=True),
        swum(),
    ]
    many = [
        call(2, (2, 2, 2), c()),
        call(3, (1, 2, 2), 0.0, n_untried=1),
        call(3, (3, 3, 3), 0.7, n_untried=3, rich=True),
        call(5, (4, 3, 2), c(), n_untried=4, rich=True),
        swum(2),
    ]
    right = solution(__file__, "optimistic_values")
    mistakes = optimistic_mistakes(right)
    layers = {
        "one": record_values(right, one, mistakes, TOLERANCE),
        "many": record_values(right, many, mistakes + runs_mixed(right, optimistic), TOLERANCE),
    }
    return Oracle(layers)


def exact_summaries(counts, rewards, options, parameters=np.add):
    """What `DrawSummaries` tends to. Each chance of a Dirichlet draw has a Beta distribution."""
    alpha = parameters(np.array(counts, dtype=float), options["prior"])
    rest = alpha.sum(axis=-1, keepdims=True) - alpha
    known, rewards = np.any(counts, axis=-1), np.array(rewards)
    return (
        beta.mean(alpha, rest),
        beta.cdf(LOW, alpha, rest),
        np.where(known, rewards, 0.5),
        np.where(known, rewards < LOW, LOW),
    )


def sample_mdp(rng):
    def drawn_by(weights):
        def sample(counts, rewards, prior, rng):
            drawn = weights(counts + prior, rng)
            return drawn / drawn.sum(axis=-1)[..., None], right(counts, rewards, prior, rng)[1]

        return partial(through, sample)

    def with_parameters(parameters):
        return partial(exact_summaries, parameters=parameters)

    def row(*counts):
        return rng.permutation(counts).tolist()

    right, through = solution(__file__, "sample_mdp"), DrawSummaries(int(rng.integers(2**62)))
    low, high = int(rng.integers(5, 20)) / 100, int(rng.integers(60, 95)) / 100
    several, lots = int(rng.integers(2, 4)), int(rng.integers(9, 14))
    calls = [
        {
            "counts": [[[row(several, 0), [0, 0]], [[0, 0], row(1, lots)]]],
            "rewards": [[[0, 0], [0, high]]],
            "options": {"prior": 2.0},
        },
        {
            "counts": [
                [[row(1, 0, 0)], [[0, 0, 0]], [row(lots, 1, several)]],
                [[[0, 0, 0]], [row(0, several, 1)], [row(0, 0, several)]],
            ],
            "rewards": [[[low], [0], [0]], [[0], [high], [1]]],
            "options": {"prior": int(rng.integers(4, 7)) / 20},
        },
        {"counts": [[[[0, 0]], [[0, 0]]]], "rewards": [[[0], [0]]], "options": {"prior": 0.5}},
        {
            "counts": [[[row(1000, 4000)], [[0, 0]]]],
            "rewards": [[[low], [0]]],
            "options": {"prior": 1.0},
        },
    ]
    mistakes = [
        *(("prior_fixed", with_parameters(lambda n, _, a=a: n + a)) for a in (0.5, 1)),
        ("prior_fixed", with_parameters(lambda n, prior: n + 1 / n.shape[-1])),
        ("prior_divided", with_parameters(lambda n, prior: n + prior / n.shape[-1])),
        ("one_added", with_parameters(lambda n, prior: n + prior + 1)),
        ("counts_ignored", with_parameters(lambda n, prior: 0 * n + prior)),
        ("alpha_as_scale", drawn_by(lambda alpha, rng: rng.exponential(alpha))),
        ("not_gamma", drawn_by(lambda alpha, rng: alpha * rng.random(alpha.shape))),
        (
            "not_gamma",
            drawn_by(lambda alpha, rng: rng.beta(alpha, alpha.sum(-1, keepdims=True) - alpha)),
        ),
    ]
    # Each summary is a mean of independent numbers in [0, 1]: Hoeffding, and a union bound.
    n_summaries = sum(part.size for call in calls for part in exact_summaries(**call))
    error = float(np.sqrt(np.log(2 * n_summaries / FALSE_FAILURE) / (2 * COPIES)))
    values = record_values(exact_summaries, calls, mistakes, (0, error))
    return Oracle({"draws": DrawnValues(**vars(values) | {"through": through})}, cpu_budget=30)


ORACLES = {
    maker.__name__: maker
    for maker in (
        action_values,
        backward_induction,
        lifetime_regret,
        model_posterior,
        value_of_information,
        optimistic_values,
        sample_mdp,
    )
}


def long_shot(call, place):
    """One model has a tiny prior, and the moves favour it so much that it catches up."""
    small = TINY ** (1 - place) / 3
    return {
        "prior": np.array([small, 1 - small]),
        "models": np.array([[[[0.9, 0.1]], [[0.5, 0.5]]], [[[0.1, 0.9]], [[0.5, 0.5]]]]),
        "counts": np.array([[[round(-np.log(small) / np.log(9)), 0]], [[1, 2]]]),
    }


MODEL_RANGES = [probability_rows("transitions"), sizes_between("rewards", 1e-6, 1)]
RANGES = {
    "backward_induction": MODEL_RANGES,
    "action_values": [*MODEL_RANGES, probability_rows("policy")],
    "lifetime_regret": [sizes_between("q", 1e-7, 10), counts_up_to("visits", 10**6)],
    "optimistic_values": [
        counts_up_to("counts", 10**6),
        sizes_between("rewards", 1e-6, 1),
        sizes_between("c", 1e-7, 100),
    ],
    "model_posterior": [
        Range(["prior"], long_shot, {0: "small probabilities"}),
        probability_rows("models", 1e-4),
    ],
    "value_of_information": [probability_rows("belief", 1e-7), sizes_between("values", 1e-5, 1e5)],
}
