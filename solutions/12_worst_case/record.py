"""Records what lesson 4's UCB1 and KL-UCB do in this lesson's experiments."""

import csv
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from bandit_utils import Solver, random_argmax, simulate
from bandit_utils.gaussian import NoisyArms
from bandit_utils.intervals import Curve
from bandit_utils.worst_case import records as lesson
from bandit_utils.worst_case.identification import Identification
from grading.oracles.source import definitions

LESSON_4 = definitions(Path(__file__).resolve().parents[1] / "04_ucb1")
UCB1 = LESSON_4["UCB1"]
GAPS = np.geomspace(0.002, 1, 25)
RUNS_OF_A_GAP, RUNS_OF_A_BUDGET, CLICK_RUNS = 200, 1000, 100


@dataclass(frozen=True)
class EveryGap:
    """Two arms, with the runs shared out evenly among the gaps."""

    n_arms: int = 2

    def start(self, n_runs, rng):
        gaps = GAPS.repeat(n_runs // len(GAPS))
        return NoisyArms(np.column_stack([0 * gaps, gaps]), lesson.SIGMA, rng)


class KLUCB(Solver):
    def select(self):
        bounds = LESSON_4["kl_upper_bounds"](self.estimates, self.counts, max(self.t + 1, 2))
        return random_argmax(bounds + (self.counts == 0), self.rng)


def gap_curves(horizons=lesson.HORIZONS):
    for horizon in horizons:
        result = simulate(UCB1, EveryGap(), horizon, len(GAPS) * RUNS_OF_A_GAP, progress=False)
        regret = result.final_regret.reshape(len(GAPS), -1)
        yield f"Horizon {horizon}", "UCB1", Curve.of(GAPS, regret)


def budget_curves(bandit, budgets=lesson.BUDGETS):
    for label, c in ("UCB1", 2**0.5), ("UCB1, c = 0.5", 0.5):
        play = partial(simulate, partial(UCB1, c=c), bandit, progress=False)
        results = [play(budget, RUNS_OF_A_BUDGET) for budget in budgets]
        ends = [Identification(bandit, r.estimates.argmax(axis=1), r.counts) for r in results]
        yield f"Wrong of {bandit.n_arms}", label, Curve.of(budgets, [end.wrong for end in ends])
        yield f"Regret of {bandit.n_arms}", label, Curve.of(budgets, [end.regret for end in ends])


def click_curves():
    solvers = {"UCB1, c = 1/√2": partial(UCB1, c=0.5**0.5), "KL-UCB": KLUCB}
    for (name, bandit), (label, solver) in product(
        lesson.VARIANCE_BANDITS.items(), solvers.items()
    ):
        result = simulate(solver, bandit, lesson.CLICK_HORIZON, CLICK_RUNS, progress=False)
        kept = (result.steps % 1000 == 0) | (result.steps == 1)
        yield name, label, Curve.of(result.steps[kept], result.regret[kept])


def record():
    rows = [("experiment", "label", "x", "mean", "se", "runs")]
    budgets = *budget_curves(lesson.TWO_ARMS), *budget_curves(lesson.SIXTEEN_ARMS)
    for experiment, label, curve in *gap_curves(), *budgets, *click_curves():
        for point in zip(curve.x, curve.mean, curve.se, strict=True):
            rows.append((experiment, label, *(f"{x:.5g}" for x in point), curve.n_runs))
    with lesson.RECORD.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    record()
