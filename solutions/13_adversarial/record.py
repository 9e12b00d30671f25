"""Records the reference UCB1, which stands in for a student's, and the two parameter studies."""

import csv
from functools import partial
from pathlib import Path

import numpy as np
from scipy.special import softmax

from bandit_utils import Solver, random_argmax, simulate
from bandit_utils.adversarial import races
from bandit_utils.adversarial.study import STUDIES, STUDY_HORIZONS
from bandit_utils.drawn_bandit import DrawnBandit
from bandit_utils.gaussian import GaussianTestbed
from bandit_utils.intervals import standard_error
from bandit_utils.race import UCB1 as UCB1_ENTRANT
from bandit_utils.solvers.weights import DrawingSolver
from grading.oracles.source import definitions

SOLUTIONS = Path(__file__).resolve().parents[1]


def answer(lesson, name):
    [folder] = SOLUTIONS.glob(f"{lesson:02}_*")
    return definitions(folder)[name]


class BookOptimist(Solver):
    """Sutton and Barto's optimistic greedy, whose estimates move by a constant step of 0.1."""

    def __init__(self, n_arms, n_runs, rng, start):
        super().__init__(n_arms, n_runs, rng)
        self.hopes = self.table(start)

    def select(self):
        return random_argmax(self.hopes, self.rng)

    def update(self, actions, rewards):
        self.hopes[self.runs, actions] += 0.1 * (rewards - self.hopes[self.runs, actions])


class Boltzmann(DrawingSolver):
    def __init__(self, n_arms, n_runs, rng, temperature):
        super().__init__(n_arms, n_runs, rng)
        self.temperature = temperature

    def probabilities(self):
        return softmax(self.estimates / self.temperature, axis=1)


class KLUCB(Solver):
    upper_bounds = staticmethod(answer(4, "kl_upper_bounds"))

    def select(self):
        highest = self.upper_bounds(self.estimates, self.counts, max(2, self.t + 1))
        return random_argmax(np.where(self.counts > 0, highest, 2), self.rng)


def sweep(solver, parameter, lowest, highest):
    """The solver with each value of its parameter, from 2**lowest to 2**highest."""
    values = [2.0**power for power in range(lowest, highest + 1)]
    return {value: partial(solver, **{parameter: value}) for value in values}


GAUSSIAN = {
    "ε-greedy, ε": sweep(answer(2, "EpsilonGreedy"), "epsilon", -7, -2),
    "Gradient, α": sweep(answer(13, "GradientBandit"), "alpha", -5, 2),
    "UCB1, c": sweep(answer(4, "UCB1"), "c", -4, 2),
    "Optimistic, Q₀": sweep(BookOptimist, "start", -2, 2),
}
BERNOULLI = {
    "Explore-first, m": sweep(answer(1, "ExploreFirst"), "m", 0, 6),
    "ε-greedy, ε": sweep(answer(2, "EpsilonGreedy"), "epsilon", -7, -1),
    "Annealed, k": sweep(answer(2, "AnnealedEpsilonGreedy"), "k", 0, 7),
    "Optimistic, Q₀": sweep(answer(2, "OptimisticGreedy"), "start", -2, 5),
    "Boltzmann, τ": sweep(Boltzmann, "temperature", -5, -1),
    "UCB1, c": sweep(answer(4, "UCB1"), "c", -5, 1),
    "Bayesian UCB, c": sweep(answer(5, "BayesianUCB"), "c", -2, 3),
    "EXP3, η": sweep(answer(13, "EXP3"), "eta", -7, 1),
    "Gradient, α": sweep(answer(13, "GradientBandit"), "alpha", -3, 3),
    "KL-UCB": {np.nan: KLUCB},
    "Thompson": {np.nan: answer(6, "ThompsonSampling")},
}


def row(study, horizon, label, value, scores):
    summary = f"{scores.mean():.5g}", f"{standard_error(scores):.3g}"
    return f"{study}, horizon {horizon}", label, f"{value:g}", *summary, len(scores)


def gaussian_rows(label, value):
    # One seed for all, so that every solver meets the same bandits.
    result = simulate(GAUSSIAN[label][value], GaussianTestbed(), 1000, 2000, progress=False)
    return [row("gaussian", 1000, label, value, result.reward[-1] / 1000)]


def bernoulli_rows(label, value):
    solver = BERNOULLI[label][value]
    result = simulate(solver, DrawnBandit(10), STUDY_HORIZONS[-1], 500, progress=False)
    regrets = dict(zip(result.steps.tolist(), result.regret, strict=True))
    return [row("bernoulli", steps, label, value, regrets[steps]) for steps in STUDY_HORIZONS]


def record_studies():
    rows = [("experiment", "label", "x", "mean", "se", "runs")]
    for solvers, play in (GAUSSIAN, gaussian_rows), (BERNOULLI, bernoulli_rows):
        for label, settings in solvers.items():
            for value in settings:
                rows += play(label, value)
    with STUDIES.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def record_ucb1():
    arrays = {}
    defeat = races.against(answer(13, "defeating_table"))
    for heat in races.ON_LATE_STARTER, defeat, *races.ON_TWO_ARMS:
        arrays |= heat.arrays(UCB1_ENTRANT, answer(4, "UCB1"))
    np.savez_compressed(races.UCB1_RECORD, **arrays)


if __name__ == "__main__":
    record_ucb1()
    record_studies()
