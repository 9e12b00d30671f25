"""The histories of games after which a roulette policy is asked for its probabilities."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np

from bandit_utils.checks.elsewhere import beside
from bandit_utils.checks.situations import Situation
from bandit_utils.checks.wording import counted, known_mistake, span
from bandit_utils.errors import AnswerError, CheckFailed, failing_case
from bandit_utils.guards.arrays import Bools, Floats, Ints
from bandit_utils.guards.returns import ROUNDING, legal_probabilities
from bandit_utils.roulette import LEAVE, N_ACTIONS, PRIZES
from bandit_utils.roulette.guarded_policy import GuardedPolicy
from bandit_utils.roulette.policies import PolicyFactory

PARTS = 10_000  # Probabilities are recorded in whole ten-thousandths.
_MOST_LINES = 5  # Of the 38 actions, in each part of a failing case.

DRAWS = (
    "it uses random numbers, so one random draw would decide a whole game. Return the probability "
    "of each action. The casino then draws an action for you in every round."
)
SPREADS = (
    "Your policy must give probability 1 to one action: the action with the highest sample. "
    "Check that you draw one random sample for each bet."
)


@dataclass(frozen=True)
class GameSituation(Situation):
    """Histories of games, after which a policy that draws nothing gives its probabilities.

    `actions` and `rewards` hold each game's counts and payoffs, shape (length, n_histories, 38).
    `forms` and `mistakes` hold the least and the most of the `PARTS` that each action may get.
    """

    STEP, ARM, PLAYER = "game", "action", "policy"
    ALWAYS_ASKS = True

    def tally(self, answer: Any, rng: np.random.Generator, ask: bool = False) -> Ints:
        first, second = (self._probabilities(answer, rng) for _ in range(2))
        if not np.allclose(first, second, atol=ROUNDING):
            run, action = np.argwhere(~np.isclose(first, second, atol=ROUNDING))[0]
            case = failing_case(
                f"the same games twice, {self._when()}",
                "the same probabilities both times",
                f"{_names([action])} has probability {first[run, action]:.4g}, "
                f"and then {second[run, action]:.4g}",
            )
            raise known_mistake("draws_for_a_game", DRAWS, case)
        return np.rint(PARTS * first).astype(np.int64)

    def books(self) -> tuple[Floats, Floats]:
        counts = self.actions.sum(axis=0, dtype=float)
        return counts, self.rewards.sum(axis=0) / counts.clip(1)

    def describe(self, history: int, form: int, tally: Ints) -> str:
        (low, high), yours = self.forms[form, :, history], tally[history]
        expected = np.where((low <= yours) & (yours <= high), yours, low)
        right, own = ([f"{parts / PARTS:g}" for parts in x] for x in (expected, yours))
        return self.compare(history, "the probability of each action", right, own, yours - expected)

    def compare(
        self,
        history: int,
        what: str,
        expected: Sequence[str],
        yours: Sequence[str],
        errors: Ints,
        ends: Sequence[str] = ("", ""),
    ) -> str:
        """Actions that are alike share a line. Of many lines, only the most wrong are shown."""
        stories = self._stories(history)
        groups = defaultdict(list)
        for a in range(N_ACTIONS):
            groups[a == 0, a == LEAVE, stories[a], expected[a], yours[a]].append(a)
        rows = sorted(groups.values(), key=lambda row: errors[row[0]])
        if len(rows) > _MOST_LINES:
            rows = [row for row in rows[:2] + rows[-2:] if errors[row[0]]]
        shown = sorted(a for row in rows for a in row)
        given = [self._when(), *_lines(shown, stories)]
        if len(shown) < N_ACTIONS:
            given.append("(the other actions are not shown)")
        lists = (
            "; ".join(_lines(shown, x)) + end
            for x, end in zip((expected, yours), ends, strict=True)
        )
        case = failing_case("\n".join(given), *lists)
        return f"{case}\nThe numbers show {what}."

    def names(self, chosen: Bools) -> str:
        return _names(np.flatnonzero(chosen).tolist()) if chosen.any() else "no action"

    def _stories(self, history: int) -> list[str]:
        counts, totals = (x[:, history].sum(axis=0).tolist() for x in (self.actions, self.rewards))
        stories = []
        for a, (n, total) in enumerate(zip(counts, totals, strict=True)):
            wins = "" if a == LEAVE else f", {counted(round((total + n) / (PRIZES[a] + 1)), 'win')}"
            stories.append(
                f"{counted(n, 'round')}{wins}, mean payoff {total / n:.3g}" if n else "0 rounds"
            )
        return stories

    def _probabilities(self, answer: PolicyFactory, rng: np.random.Generator) -> Floats:
        """A row for each copy."""
        history = np.arange(self.forms.shape[2]).repeat(self.copies)
        try:
            games = self.actions, self.rewards, history
            chances = beside(answer, _after_games, rng, self.parameters, *games)
            return legal_probabilities(chances, len(history), N_ACTIONS)
        except AnswerError as error:
            when = (
                f"in the first {len(self.actions) + 1} games" if len(self.actions) else "in game 1"
            )
            error.add_given(f"n_runs={len(history)}, {when}")
            raise


def _after_games(
    answer: PolicyFactory,
    rng: np.random.Generator,
    parameters: dict[str, Any],
    counts: Ints,
    payoffs: Floats,
    history: Ints,
) -> Floats:
    """Each run's next probabilities. The policy is asked before each game too, as in real play."""
    policy = GuardedPolicy(partial(answer, **parameters), len(history), rng)
    for game_counts, game_payoffs in zip(counts, payoffs, strict=True):
        policy.probabilities()
        policy.update(game_counts[history], game_payoffs[history].astype(float))
    return policy.probabilities().copy()


@dataclass(frozen=True)
class SampledSituation(GameSituation):
    """The same for a policy that draws one action for a game. The limits count copies."""

    def tally(self, answer: Any, rng: np.random.Generator, ask: bool = False) -> Ints:
        chances = self._probabilities(answer, rng)
        # Samples in single precision tie now and then, which is no mistake.
        if np.mean(chances.max(axis=1) < 1 - ROUNDING) > 0.01:
            shared = chances[chances.max(axis=1).argmin()]
            case = failing_case(
                f"one run, {self._when()}",
                "one action with probability 1",
                f"the probability is shared among {self.names(shared > 0)}",
            )
            raise CheckFailed(SPREADS, case, "spreads_probability")
        return np.rint(chances.reshape(-1, self.copies, N_ACTIONS).sum(axis=1)).astype(np.int64)

    def describe(self, history: int, form: int, tally: Ints) -> str:
        return Situation.describe(self, history, form, tally)


def _lines(actions: Sequence[int], texts: Sequence[str]) -> list[str]:
    """Such as "bets on 1 to 4: 0.25 each". Actions with the same text share a line."""
    alike = defaultdict(list)
    for a in actions:
        alike[texts[a]].append(a)
    return [f"{_names(x)}: {text}{' each' if x[1:] else ''}" for text, x in alike.items()]


def _names(actions: list[int]) -> str:
    """Such as "bets on 1 to 4, 9"."""
    if actions[-1] == LEAVE:
        return f"{_names(actions[:-1])} and leaving" if actions[:-1] else "leaving"
    rows = [[a for _, a in row] for _, row in groupby(enumerate(actions), lambda x: x[1] - x[0])]
    return f"bet{'s' * (len(actions) > 1)} on {', '.join(span(row[0], row[-1]) for row in rows)}"
