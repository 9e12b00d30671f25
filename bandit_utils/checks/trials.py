"""The experiments by which a check measures the regret of a solver or a roulette policy."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from bandit_utils.bandits import Bandit
from bandit_utils.checks.elsewhere import for_simulation
from bandit_utils.checks.layers.score_band import Direction
from bandit_utils.checks.wording import show, show_arguments
from bandit_utils.guards.arrays import Floats
from bandit_utils.roulette import Wheel, replicate
from bandit_utils.simulation import simulate
from bandit_utils.solvers import SolverFactory


@dataclass(frozen=True)
class Trial:
    """An experiment to put a solver through. `parameters` are the solver's keywords."""

    STEP = "step"
    measure = "regret"

    bandit: Bandit
    horizon: int
    n_runs: int
    parameters: dict[str, Any]
    seed: int

    def scores(self, answer: SolverFactory) -> Floats:
        """The final pseudo-regret of each run."""
        solver = partial(for_simulation(answer), **self.parameters)
        return simulate(
            solver, self.bandit, self.horizon, self.n_runs, self.seed, progress=False
        ).final_regret

    def comparison(self, direction: Direction) -> str:
        return {
            "higher": "Your solver has more regret than the algorithm.",
            "lower": "Your solver has less regret than the algorithm, so it follows another rule.",
            "both": "Some runs of your solver have too much regret, and others have too little.",
        }[direction]

    def __str__(self) -> str:
        bandit = ", ".join(f"{k}={show(v)}" for k, v in vars(self.bandit).items())
        keywords = f", with {show_arguments((), self.parameters)}" if self.parameters else ""
        return (
            f"{self.n_runs} runs of {self.horizon} {self.STEP}s on "
            f"{type(self.bandit).__name__}({bandit}){keywords}"
        )


@dataclass(frozen=True)
class GameTrial(Trial):
    """An experiment of `horizon` games. Its regret is in dollars a game."""

    STEP = "game"

    bandit: Wheel  # type: ignore[assignment]

    def scores(self, answer: Any) -> Floats:
        policy = partial(answer, **self.parameters)
        return replicate(
            policy, self.bandit, self.horizon, self.n_runs, self.seed, progress=False
        ).regret
