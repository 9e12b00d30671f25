"""What lesson 13's answers are judged by: the calls, and the known mistakes."""

from functools import partial

import numpy as np
from scipy.special import softmax

from bandit_utils import BernoulliBandit
from bandit_utils.adversarial.adversary_checks import ProbabilitiesAfter, TableAgainstPlan
from bandit_utils.checks import Oracle
from bandit_utils.solvers.weights import EXP3Stub
from grading.oracles import Derived, new_trial, record_band, record_values, solution
from grading.oracles.ranges import Range, counts_up_to, probability_rows, sizes_between

# Sums of a few dozen numbers round differently in another order, and an answer may be near 0.
TOLERANCE = (1e-5, 1e-9)


def tenths(rng, shape):
    """Numbers strictly between 0 and 1, without ½, at which a loss is also the reward."""
    return rng.choice([1, 2, 3, 4, 6, 7, 8, 9], shape) / 10


def by_row(scores):
    return softmax(scores, axis=1)


def as_written(scores):
    return np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)


WRONG_SHARES = {
    "wrong_axis": lambda scores: softmax(scores, axis=0),
    "no_axis": softmax,
    "weights_returned": np.exp,
    "exponential_twice": lambda scores: by_row(np.exp(scores)),
    "underflow": as_written,
}
WRONG_SCORES = {
    "losses_attract": lambda totals, eta: eta * totals,
    "eta_missing": lambda totals, eta: -totals,
    "eta_divides": lambda totals, eta: -totals / eta,
}
# Each takes the indicator of the pulled arm, the reward as a column, and the probabilities.
WRONG_ESTIMATES = {
    "reward_for_loss": lambda pulled, r, p: pulled * r / p,
    "not_weighted": lambda pulled, r, p: pulled * (1 - r),
    "multiplied_by_probability": lambda pulled, r, p: pulled * (1 - r) * p,
    "weighted_by_arms": lambda pulled, r, p: pulled * (1 - r) * p.shape[1],
    "loss_brackets": lambda pulled, r, p: pulled * (1 - r / p),
    "every_arm_charged": lambda pulled, r, p: (1 - r) / p,
}


def hindsight_regret():
    def best(table):
        return table.cumsum(axis=0).max(axis=1)

    def earned(table, p):
        return np.einsum("ta,ta->t", table, p)

    def regret(table, p, best=best, earned=earned):
        return best(table) - earned(table, p).cumsum()

    def likeliest(table, p):
        return table[np.arange(len(p)), p.argmax(axis=1)]

    mistakes = [
        ("best_at_each_step", partial(regret, best=lambda x: x.max(axis=1).cumsum())),
        ("best_at_the_end", partial(regret, best=lambda x: x[:, x.sum(axis=0).argmax()].cumsum())),
        ("best_at_the_end", partial(regret, best=lambda x: x.sum(axis=0).max())),
        ("one_step_only", lambda x, p: x.max(axis=1) - earned(x, p)),
        ("earnings_not_added", lambda x, p: best(x) - earned(x, p)),
        ("mean_over_arms", partial(regret, earned=lambda x, p: (x * p).mean(axis=1))),
        ("likeliest_arm", partial(regret, earned=likeliest)),
        ("clipped_at_zero", lambda x, p: regret(x, p).clip(0)),
        ("clipped_at_zero", lambda x, p: np.abs(regret(x, p))),
        ("last_only", lambda x, p: regret(x, p)[-1]),
    ]
    return Derived(mistakes, tolerance=TOLERANCE)


def defeating_table(rng):
    def adversary(
        select,
        update,
        n_arms,
        horizon,
        row=lambda pulled: 1 - pulled,
        tell=lambda update, arm: update(arm, 0),
    ):
        rows = []
        for _ in range(horizon):
            arm = select()
            rows.append(row(np.eye(n_arms)[arm]))
            tell(update, arm)
        return np.array(rows)

    def first_row_only(select, update, n_arms, horizon):
        return np.vstack([adversary(select, update, n_arms, 1), np.ones((horizon - 1, n_arms))])

    def whole_columns(*arguments):
        table = adversary(*arguments)
        return np.broadcast_to(table.min(axis=0), table.shape)

    def plan(n_arms, horizon):
        """It opens with an arm other than 0, and it changes arms at once."""
        opening = [n_arms - 1, 0]
        return {
            "n_arms": n_arms,
            "plan": np.append(opening, rng.integers(n_arms, size=horizon - 2)),
        }

    calls = [plan(2, 3), plan(3, 4), {"n_arms": 3, "plan": rng.integers(3, size=1)}, plan(4, 11)]
    calls.insert(1, {"n_arms": 1001, "plan": np.array([0])})  # Shows a cap at 1,000 arms.
    mistakes = [
        ("rule_not_moving", partial(adversary, tell=lambda update, arm: None)),
        ("rule_misinformed", partial(adversary, tell=lambda update, arm: update(arm, 1))),
        ("pulled_arm_pays", partial(adversary, row=lambda pulled: pulled)),
        (
            "pulled_arm_pays",
            partial(adversary, row=lambda pulled: pulled, tell=lambda update, arm: update(arm, 1)),
        ),
        *(
            ("one_other_pays", partial(adversary, row=partial(np.roll, shift=shift)))
            for shift in (1, -1)
        ),
        ("transposed", lambda *arguments: adversary(*arguments).T),
        ("whole_columns", whole_columns),
        ("one_row_only", first_row_only),
        ("one_row_only", lambda select, update, k, _: adversary(select, update, k, 1)),
    ]
    right = solution(__file__, "defeating_table")
    return Oracle({"values": record_values(right, calls, mistakes, TOLERANCE, TableAgainstPlan())})


def exponential_weights():
    def earlier(losses):
        return np.tri(len(losses), k=-1) @ losses

    def weights(losses, eta, totals=earlier, scores=lambda x, eta: -eta * x, shares=by_row):
        return shares(scores(totals(losses), eta))

    totals = {
        "sees_this_step": lambda x: x.cumsum(axis=0),
        "rolled_round": lambda x: np.roll(x.cumsum(axis=0), 1, axis=0),
        "last_loss_only": lambda x: np.eye(len(x), k=-1) @ x,
        "not_added_up": lambda x: x,
        "mean_losses": lambda x: earlier(x) / np.arange(len(x)).clip(1)[:, None],
    }
    mistakes = [
        *((id, partial(weights, totals=change)) for id, change in totals.items()),
        *((id, partial(weights, scores=change)) for id, change in WRONG_SCORES.items()),
        *((id, partial(weights, shares=change)) for id, change in WRONG_SHARES.items()),
    ]
    return Derived(mistakes, tolerance=TOLERANCE, legal=lambda losses, eta: eta <= 50)


def indicator(actions, n_arms):
    return np.eye(n_arms)[actions]


def loss_estimates():
    def by(estimate):
        return lambda p, actions, r: estimate(indicator(actions, p.shape[1]), r[:, None], p)

    def whole_columns(p, actions, rewards):
        estimates = np.zeros(p.shape)
        estimates[:, actions] = (1 - rewards) / p[np.arange(len(p)), actions]
        return estimates

    wrong = WRONG_ESTIMATES | {
        "one_minus_estimate": lambda pulled, r, p: 1 - pulled * r / p,
        "pulled_only": lambda pulled, r, p: (pulled * (1 - r) / p).sum(axis=1),
        "estimate_clipped": lambda pulled, r, p: (pulled * (1 - r) / p).clip(max=1),
    }
    mistakes = [(id, by(estimate)) for id, estimate in wrong.items()]
    mistakes.append(("whole_columns", whole_columns))
    return Derived(mistakes, tolerance=TOLERANCE)


class Variant(EXP3Stub):
    """EXP3, with any of its parts replaced.

    A mistake may drive a probability to 0. An answer that is `indexed` by the pulled arm then has
    no 0/0 at the other arms, and one that multiplies by an indicator has.
    """

    def __init__(
        self,
        scores=lambda totals, eta: -eta * totals,
        shares=by_row,
        estimate=lambda pulled, r, p: pulled * (1 - r) / p,
        add=lambda totals, new, pulled, eta: totals + new,
        indexed=False,
        **keywords,
    ):
        super().__init__(**keywords)
        self.scores, self.shares, self.estimate, self.add = scores, shares, estimate, add
        self.indexed = indexed

    def probabilities(self):
        return self.shares(self.scores(self.estimated_losses, self.eta))

    def update(self, actions, rewards):
        pulled = self.pulled(actions)
        new = self.estimate(pulled, rewards[:, None], self.probabilities())
        if self.indexed:
            new[np.isnan(new) & (pulled == 0)] = 0
        self.estimated_losses = self.add(self.estimated_losses, new, pulled, self.eta)


def exp3(rng):
    def history(n_arms, eta, arms, n_runs):
        """Short, and with a small eta: EXP3 magnifies rounding errors when it pulls a rare arm."""
        actions = (np.array(arms)[:, None] + np.arange(n_runs)) % n_arms
        rewards = tenths(rng, actions.shape)
        return {"n_arms": n_arms, "eta": eta, "actions": actions, "rewards": rewards}

    # The two arms take turns to lose 1, and each is all but certain when it is pulled.
    long = {"n_arms": 2, "eta": 50.0, "actions": np.arange(40)[:, None] % 2}
    long["rewards"] = np.append(round(rng.uniform(0.7, 0.8), 2), np.zeros(39))[:, None]
    calls = [
        history(2, round(rng.uniform(0.5, 0.8), 1), [rng.integers(2)], 1),
        history(2, round(rng.uniform(0.3, 0.5), 2), [0, 1], 1),
        history(3, round(rng.uniform(0.2, 0.3), 2), [0, 0, 1], 2),
        long,
        history(4, round(rng.uniform(0.05, 0.15), 2), [0, 1, 3, 0, 2, 1], 3),
    ]
    parts = {
        "scores": WRONG_SCORES,
        "estimate": WRONG_ESTIMATES | {"nothing_learnt": lambda pulled, r, p: 0 * p},
        "shares": WRONG_SHARES,
        "add": {
            "overwritten": lambda totals, new, pulled, eta: np.where(pulled, new, totals),
            "last_loss_only": lambda totals, new, pulled, eta: new,
            "eta_twice": lambda totals, new, pulled, eta: totals + eta * new,
        },
    }
    changes = [(id, {part: new}) for part, known in parts.items() for id, new in known.items()]
    gains = {
        "scores": WRONG_SCORES["losses_attract"],
        "estimate": WRONG_ESTIMATES["reward_for_loss"],
    }
    changes += [
        ("reward_for_loss", gains),
        ("added_over_runs", {"scores": lambda totals, eta: -eta * totals.cumsum(axis=0)}),
        ("added_over_runs", {"scores": lambda totals, eta: eta * (totals - totals.cumsum(axis=0))}),
    ]
    mistakes = [
        (id, partial(Variant, indexed=indexed, **change))
        for id, change in changes
        for indexed in (True, False)
    ]

    right = solution(__file__, "EXP3")
    means = rng.permutation([0.2, 0.5, 0.8] + rng.uniform(-0.05, 0.05, 3)).round(2)
    trial = new_trial(rng, BernoulliBandit(means), horizon=200, n_runs=150, eta=0.06)
    layers = {
        "values": record_values(right, calls, mistakes, TOLERANCE, ProbabilitiesAfter()),
        "regret": record_band(trial, [right]),
    }
    return Oracle(layers, cpu_budget=20)


def exp3_tuning():
    def tuning(k, horizon, moment=lambda k: k, log=np.log, half=0.5):
        first, second = log(k), half * moment(k) * horizon
        return np.sqrt(first / second), 2 * np.sqrt(first * second)

    mistakes = [
        ("full_feedback", partial(tuning, moment=lambda k: 1)),
        ("arms_squared", partial(tuning, moment=lambda k: k * k)),
        ("half_missing", partial(tuning, half=1)),
        ("log10", partial(tuning, log=np.log10)),
        ("log2", partial(tuning, log=np.log2)),
        ("order_swapped", lambda k, t: tuning(k, t)[::-1]),
        ("one_term_only", lambda k, t: (tuning(k, t)[0], tuning(k, t)[1] / 2)),
        ("eta_squared", lambda k, t: (tuning(k, t)[0] ** 2, tuning(k, t)[1])),
        ("bound_clipped", lambda k, t: (tuning(k, t)[0], min(t, tuning(k, t)[1]))),
    ]
    return Derived(mistakes)


def gradient_estimates():
    def estimates(
        preferences,
        actions,
        rewards,
        baselines,
        shares=by_row,
        slope=lambda pulled, p: pulled - p,
        factor=np.subtract,
    ):
        pulled = indicator(actions, preferences.shape[1])
        return factor(rewards, baselines)[:, None] * slope(pulled, shares(preferences))

    def own(pulled, p):
        return (pulled * p).sum(axis=1, keepdims=True)

    slopes = {
        "others_unmoved": lambda pulled, p: pulled * (1 - p),
        "others_rise": lambda pulled, p: np.where(pulled, 1 - p, p),
        "sum_not_differentiated": lambda pulled, p: pulled,
        "pulled_probability_for_all": lambda pulled, p: pulled - own(pulled, p),
        "logarithm_missing": lambda pulled, p: own(pulled, p) * (pulled - p),
    }
    shares = {
        "preferences_for_probabilities": lambda h: h,
        "wrong_axis": lambda h: softmax(h, axis=0),
        "no_axis": softmax,
        "overflow": as_written,
    }
    mistakes = [
        ("baseline_missing", partial(estimates, factor=lambda r, b: r)),
        ("baseline_added", partial(estimates, factor=np.add)),
        ("new_preferences", lambda h, *rest: h + estimates(h, *rest)),
        *((id, partial(estimates, slope=change)) for id, change in slopes.items()),
        *((id, partial(estimates, shares=change)) for id, change in shares.items()),
    ]
    return Derived(
        mistakes, tolerance=TOLERANCE, legal=lambda preferences, **_: preferences <= 1100
    )


ORACLES = {
    maker.__name__: maker
    for maker in (
        hindsight_regret,
        defeating_table,
        exponential_weights,
        loss_estimates,
        exp3,
        exp3_tuning,
        gradient_estimates,
    )
}


def rare_arm(call, place):
    """Arm 0 becomes very unlikely, and then has a loss as small as its probability.

    Arm 1 catches up, so that the estimate of that small loss shows in the last probabilities.
    """
    loss = 0.6 - 0.4 * place
    small = 2.0 ** np.floor(-50 * loss / np.log(2) - 5)  # A power of 2, so 1 - small is exact.
    rewards = np.array([[1 - loss / 2], [1 - small], [1 - loss]])
    return {"n_arms": 2, "eta": 50.0, "actions": np.array([[0], [0], [1]]), "rewards": rewards}


RANGES = {
    "hindsight_regret": [sizes_between("table", 1e-5, 1), probability_rows("probabilities")],
    "exponential_weights": [sizes_between("losses", 1e-5, 1), sizes_between("eta", 1e-7, 50)],
    "loss_estimates": [probability_rows("probabilities"), sizes_between("rewards", 1e-7, 1)],
    "exp3": [
        Range(["rewards"], rare_arm, dict.fromkeys([1, 0], "an unlikely arm, and a value near 1"))
    ],
    "exp3_tuning": [counts_up_to("n_arms", 10**4), counts_up_to("horizon", 10**10)],
    "gradient_estimates": [
        sizes_between("preferences", 1e-7, 100, signed=True),
        sizes_between("rewards baselines", 1e-5, 1e5, signed=True),
    ],
}
