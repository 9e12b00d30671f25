"""Races between the student's own solvers.

Where a solver is unfinished, missing or broken, a recorded result of the reference solver takes
its place, and is labelled so.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from bandit_utils.bandits import Bandit, BernoulliBandit
from bandit_utils.errors import BadArgument, CheckFailed, CourseError, Unfinished
from bandit_utils.guards.arrays import Floats, Ints
from bandit_utils.guards.limits import cpu_limit, few_lines_of_output
from bandit_utils.notebook.child import importing_once
from bandit_utils.notebook.entrants import admitted, notebook_of
from bandit_utils.notebook.loading import SavedNotebook
from bandit_utils.simulation import Result, simulate
from bandit_utils.solvers import SolverFactory
from bandit_utils.solvers.batched import Batched

RECORD = Path(__file__).parent / "data" / "race.npz"
TEN_ARMS = BernoulliBandit(np.linspace(0.05, 0.95, 10))
CPU_SECONDS = 120


@dataclass(frozen=True)
class Entrant:
    """The class `name`, which answers `exercise` of `lesson`, with its keyword parameters.

    Each entrant has a `seed` of its own, so that the runs of two entrants are independent.
    If one class enters twice, a `variant` keeps its two results apart in the record.
    """

    label: str
    lesson: str
    exercise: str
    name: str
    seed: int
    parameters: tuple[tuple[str, float], ...] = ()
    variant: str = ""

    def notebook(self, course: Path) -> Path:
        return notebook_of(self.lesson, course)


@dataclass(frozen=True)
class Heat:
    """One experiment. Rewards arrive after every `batch` pulls.

    Curves are kept at every `spacing` steps only, so that the record stays small.
    """

    horizon: int
    spacing: int
    batch: int = 1
    n_runs: int = 100
    bandit: Bandit = TEN_ARMS
    record: Path = RECORD

    def play(self, entrant: Entrant, solver: SolverFactory) -> Result:
        solver = partial(solver, **dict(entrant.parameters))
        if self.batch > 1:
            solver = partial(Batched, solver, self.batch)
        result = simulate(
            solver, self.bandit, self.horizon, self.n_runs, entrant.seed, progress=False
        )
        kept = result.steps % self.spacing == 0
        curves = "steps", "regret", "reward", "best_pulls"
        return replace(result, **{name: getattr(result, name)[kept] for name in curves})

    def _key(self, entrant: Entrant, field: str) -> str:
        """The name of one of a result's arrays in the record."""
        return f"{entrant.exercise}{entrant.variant}-{self.horizon}-{self.batch}-{field}"

    def arrays(self, entrant: Entrant, solver: SolverFactory) -> dict[str, np.ndarray]:
        """What the record must hold for `solver` to stand in for the entrant."""
        return {
            self._key(entrant, field): values if field == "steps" else values.astype(np.float32)
            for field, values in vars(self.play(entrant, solver)).items()
        }

    def recorded(self, entrant: Entrant) -> Result:
        with np.load(self.record) as record:
            return Result(*(record[self._key(entrant, field.name)] for field in fields(Result)))


ENTRANTS = (
    Entrant("ε-greedy", "02_epsilon_greedy", "epsilon_greedy", "EpsilonGreedy", 1),
    Entrant(
        "Annealed",
        "02_epsilon_greedy",
        "annealed_epsilon_greedy",
        "AnnealedEpsilonGreedy",
        2,
        (("k", 100),),
    ),
    Entrant("UCB1", "04_ucb1", "ucb1", "UCB1", 3),
    Entrant("Bayesian UCB", "05_bayesian_ucb", "bayesian_ucb", "BayesianUCB", 4),
    Entrant("Thompson", "06_thompson_sampling", "thompson_sampling", "ThompsonSampling", 5),
)
UCB1, BAYESIANS, THOMPSON = ENTRANTS[2], ENTRANTS[-2:], ENTRANTS[-1]
TUNED_UCB1 = replace(
    UCB1, label="UCB1, c = 0.5", seed=6, parameters=(("c", 0.5),), variant="_tuned"
)
LONG_ENTRANTS = (*ENTRANTS[:3], TUNED_UCB1, *BAYESIANS)
LONG = Heat(horizon=10_000, spacing=100)
CROWDED = Heat(2000, 2000, n_runs=2000, bandit=BernoulliBandit([0.9, 0.8]))
DELAYED = tuple(Heat(1000, 1000, batch) for batch in (1, 10, 30, 100))
_LATEST: list[Any] = []  # The class and the results of the latest call of `race`.


def race(thompson: SolverFactory, *, quiet: bool = False) -> dict[str, Result]:
    """Each solver's result over 10,000 steps, by label, with UCB1 twice and `thompson` last.

    The others are loaded from the notebooks beside this lesson's folder, as last saved. A line for
    each says whose result it is, unless `quiet`. Their results are kept until they change.
    """
    entered = (enter(e, (LONG,), _at_hand(e, thompson), quiet) for e in LONG_ENTRANTS)
    with importing_once(len(LONG_ENTRANTS)):
        results = {label: results[0] for label, results in entered}
    _LATEST[:] = thompson, results
    return dict(results)


def latest_race(thompson: SolverFactory) -> dict[str, Result]:
    """What `race(thompson)` returned the last time. If there was no such race, it is run now."""
    return dict(_LATEST[1]) if _LATEST and _LATEST[0] is thompson else race(thompson, quiet=True)


def crowded_race(thompson: SolverFactory) -> dict[str, Result]:
    """Bayesian UCB and `thompson` in 2,000 runs of 2,000 steps, on arms with means 0.9 and 0.8."""
    entered = (enter(e, (CROWDED,), _at_hand(e, thompson)) for e in BAYESIANS)
    return {label: results[0] for label, results in entered}


def delayed_race(thompson: SolverFactory) -> dict[str, tuple[Ints, Floats]]:
    """For Bayesian UCB and `thompson`, the batch sizes and each run's regret after 1,000 steps.

    The regrets have shape (n_sizes, n_runs).
    """
    sizes = np.array([heat.batch for heat in DELAYED])
    entered = (enter(e, DELAYED, _at_hand(e, thompson)) for e in BAYESIANS)
    return {
        label: (sizes, np.array([result.final_regret for result in results]))
        for label, results in entered
    }


def _at_hand(entrant: Entrant, thompson: SolverFactory) -> SolverFactory | None:
    """Lesson 6's own solver comes from the running notebook, which may not be saved yet."""
    if not callable(thompson):
        raise BadArgument("Pass the class itself, as in race(ThompsonSampling).")
    return thompson if entrant is THOMPSON else None


def enter(
    entrant: Entrant,
    heats: tuple[Heat, ...],
    solver: SolverFactory | None = None,
    quiet: bool = False,
) -> tuple[str, Sequence[Result]]:
    """The entrant's label, and its result in each heat. Without `solver`, it is loaded."""
    path = notebook_of(entrant.lesson)
    if solver is not None or path.is_file():
        outcome = _outcome(entrant, heats, solver or path)
    else:
        outcome = f"there is no notebook at {path}."
    if isinstance(outcome, str):
        label, results = f"{entrant.label} (recorded)", [heat.recorded(entrant) for heat in heats]
        note = f"the recorded reference, because {outcome}"
    else:
        label, results, note = entrant.label, outcome, f"your own {entrant.name}."
    if not quiet:
        print(f"{entrant.label}: {note}", flush=True)
    return label, results


def _outcome(
    entrant: Entrant, heats: Sequence[Heat], source: Path | SolverFactory
) -> list[Result] | str:
    """The results of the student's solver, or the reason why there are none."""
    yours = f"your {entrant.name} in lesson {int(entrant.lesson[:2])}"
    try:
        if isinstance(source, Path):
            return _saved_results(entrant, heats, SavedNotebook.at(source))
        return _results(entrant, heats, source)
    except Unfinished:
        unsaved = ", or not saved" if isinstance(source, Path) else ""
        return f"{yours} is not finished{unsaved}."
    except CheckFailed as error:
        return f"{yours} fails its check.\n    {error.summary}"
    except CourseError as error:
        return f"{yours} does not run.\n    " + str(error).replace("\n", "\n    ")


def _results(
    entrant: Entrant, heats: Sequence[Heat], source: SavedNotebook | SolverFactory
) -> list[Result]:
    solver = admitted(source, entrant.exercise, entrant.name)
    with few_lines_of_output(), cpu_limit(CPU_SECONDS):
        return [heat.play(entrant, solver) for heat in heats]


# Only these can be kept: a class in the running kernel changes with any helper of its.
_saved_results = lru_cache(maxsize=32)(_results)
