"""The histories after which a solver is asked to choose, with contexts or without."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from bandit_utils.checks.elsewhere import beside
from bandit_utils.checks.wording import counted, show, show_arguments, span
from bandit_utils.errors import AnswerError, failing_case
from bandit_utils.guards.arrays import Bools, Floats, Ints
from bandit_utils.guards.returns import legal_actions
from bandit_utils.solvers import SolverFactory
from bandit_utils.solvers.guarded_solver import GuardedSolver

_MOST_LISTED = 10  # Rewards of one arm, or pulls with their contexts.


@dataclass(frozen=True)
class Situation:
    """Some histories of one length, which one solver is told side by side, each in `copies` runs.

    Attributes:
        parameters: the solver's keyword parameters.
        actions, rewards: the histories, shape (length, n_histories).
        forms: for each accepted form of the algorithm, the fewest and the most copies that may
            choose each arm next. Shape (n_forms, 2, n_histories, n_arms).
        mistakes: the same for each known mistake.
    """

    STEP, ARM, PLAYER = "pull", "arm", "solver"
    ALWAYS_ASKS = False  # Whether `tally` works as with `ask`, even without it.

    parameters: dict[str, Any]
    actions: Ints
    rewards: Floats
    copies: int
    forms: Ints
    mistakes: Ints

    def tally(self, answer: SolverFactory, rng: np.random.Generator, ask: bool = False) -> Ints:
        """How many copies choose each arm, shape (n_histories, n_arms).

        With `ask`, the solver is asked for a choice before each step too, as in real play.
        """
        n_histories, n_arms = self.forms.shape[2:]
        history = np.repeat(np.arange(n_histories), self.copies)
        pulls = self.actions, self.rewards, history
        try:
            chosen = beside(answer, _choices, rng, self.parameters, n_arms, *pulls, ask)
            chosen = legal_actions(chosen, len(history), n_arms)
        except AnswerError as error:
            given = f"n_arms={n_arms}, n_runs={len(history)}, {self._when()}"
            error.add_given(given)
            raise
        counts = np.bincount(history * n_arms + chosen, minlength=n_histories * n_arms)
        return counts.reshape(n_histories, n_arms)

    def books(self) -> tuple[Floats, Floats]:
        """Each arm's pulls and mean, shape (n_histories, n_arms). An untried arm's mean is 0."""
        pulled = self.actions[:, :, None] == np.arange(self.forms.shape[3])
        counts = pulled.sum(axis=0, dtype=float)
        return counts, (pulled * self.rewards[:, :, None]).sum(axis=0) / counts.clip(1)

    def describe(self, history: int, form: int, tally: Ints) -> str:
        """One history, with the expected choice beside the answer's."""
        low, high = self.forms[form, :, history]
        if self.copies == 1:
            choices = (f"`select` chooses {self.names(x > 0)}" for x in (high, tally[history]))
            return failing_case(self.given(history), *choices)
        what = f"how many of {self.copies:,} runs with this history choose each {self.ARM}"
        errors = tally[history] - tally[history].clip(low, high)
        texts = list(map(span, low, high)), list(map(str, tally[history]))
        return self.compare(history, what, *texts, errors)

    def compare(
        self,
        history: int,
        what: str,
        expected: Sequence[str],
        yours: Sequence[str],
        errors: Ints,
        ends: Sequence[str] = ("", ""),
    ) -> str:
        """A history, and a value for each arm after it.

        `errors` says how much too high each of `yours` is, and `ends` follow the two lists.
        """
        lists = (f"[{', '.join(x)}]{end}" for x, end in zip((expected, yours), ends, strict=True))
        case = failing_case(self.given(history), *lists)
        return f"{case}\nThe numbers show {what}."

    def names(self, chosen: Bools) -> str:
        return "arm " + " or ".join(map(str, np.flatnonzero(chosen))) if chosen.any() else "no arm"

    def given(self, history: int) -> str:
        lines = [self._when()]
        for arm in range(self.forms.shape[3]):
            rewards = self.rewards[self.actions[:, history] == arm, history]
            story = "not pulled yet"
            if len(rewards):
                story = f"{counted(len(rewards), 'pull')}, mean reward {rewards.mean():.3g}"
            if 1 < len(rewards) <= _MOST_LISTED:
                story += f", from the rewards {show(rewards)}"
            lines.append(f"arm {arm}: {story}")
        return "\n".join(lines)

    def _when(self) -> str:
        length = len(self.actions)
        when = f"after {counted(length, self.STEP)}" if length else f"before the first {self.STEP}"
        return f"{show_arguments((), self.parameters)}, {when}" if self.parameters else when


def _choices(
    answer: SolverFactory,
    rng: np.random.Generator,
    parameters: dict[str, Any],
    n_arms: int,
    actions: Ints,
    rewards: Floats,
    history: Ints,
    ask: bool,
) -> Ints:
    """The arm that each run chooses next. `history` has the number of each run's history."""
    solver = GuardedSolver(partial(answer, **parameters), n_arms, len(history), rng)
    for step_actions, step_rewards in zip(actions, rewards, strict=True):
        if ask:
            solver.select()
        solver.update(step_actions[history], step_rewards[history])
    return solver.select()


@dataclass(frozen=True)
class ContextSituation(Situation):
    """`contexts` has shape (length + 1, n_histories, n_features). The last is the one to decide."""

    contexts: Floats

    def tally(self, answer: SolverFactory, rng: np.random.Generator, ask: bool = False) -> Ints:
        contexts = self.contexts.repeat(self.copies, axis=1)
        return super().tally(partial(GivenContexts, answer, contexts), rng, ask)

    def given(self, history: int) -> str:
        pulls = zip(
            *(a[:, history] for a in (self.contexts, self.actions, self.rewards)), strict=False
        )
        lines = [f"context {show(x)}: arm {arm} paid {show(r)}" for x, arm, r in pulls]
        if len(lines) > _MOST_LISTED:
            lines[_MOST_LISTED:] = [f"and {counted(len(lines) - _MOST_LISTED, 'more pull')}"]
        now = f"the context is now {show(self.contexts[-1, history])}"
        return "\n".join([self._when(), *lines, now])


class GivenContexts:
    """A solver that needs contexts, made to look like one that does not."""

    def __init__(
        self,
        answer: SolverFactory,
        contexts: Floats,
        n_arms: int,
        n_runs: int,
        rng: np.random.Generator,
        **parameters: Any,
    ) -> None:
        self.solver = GuardedSolver(
            partial(answer, **parameters), n_arms, n_runs, rng, contexts.shape[2]
        )
        self.contexts, self.t = contexts, 0

    def select(self) -> Ints:
        return self.solver.select(self.contexts[self.t])

    def update(self, actions: Ints, rewards: Floats) -> None:
        self.solver.update(actions, rewards, self.contexts[self.t])
        self.t += 1
