"""Faster versions of the few functions that run at every step of a simulation.

You need nothing from here to follow the course. A function that is marked `@speedups.something`
is the definition. The decorator swaps in code that gives exactly the same results in less time.
To run the definition itself, for example after you have changed it, delete that line.

On small arrays, most of NumPy's time goes into each call and not into the arithmetic. So the
versions here make fewer calls, or cheaper ones.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from typing import Any

import numpy as np

from bandit_utils.guards.arrays import Floats, Ints

_MOST_ARMS_IN_A_TABLE = 12
_TINY = np.finfo(float).tiny
_ONE = np.array(1.0)  # NumPy would convert a plain 1 to an array at every step.


def by_table_of_ties(plain: Callable[..., Ints]) -> Callable[..., Ints]:
    """Speeds up `choice._best_arms`.

    Which of a run's arms tie for best is read as a binary number. That number picks a row of a
    table, made once, which lists the tied arms for every possible pattern of ties.
    """

    @wraps(plain)
    def fast(scores: Floats, rng: np.random.Generator) -> Ints:
        by_arm = scores.T
        if len(by_arm) > _MOST_ARMS_IN_A_TABLE:
            return plain(scores, rng)
        best = np.maximum.reduce(by_arm)
        if math.isnan(best.item(best.argmax())):  # argmax takes NaN for the highest.
            return plain(scores, rng)
        weights, n_tied, arms = _tie_table(len(by_arm))
        places = weights.dot(by_arm == best).astype(np.intp)  # Where each run's row starts.
        winners = n_tied.take(places)
        winners *= rng.random(len(best))
        places += winners.astype(np.intp)
        return arms.take(places)

    return fast


@cache
def _tie_table(n_arms: int) -> tuple[np.ndarray, Floats, Ints]:
    """What each arm adds to a row's start; and, row after row, how many arms tie and which."""
    bits = 2 ** np.arange(n_arms)
    tied = np.arange(2**n_arms)[:, None] & bits > 0
    n_tied = tied.sum(axis=1, dtype=float).repeat(n_arms)
    tied_first = np.argsort(~tied, axis=1, kind="stable")
    return (n_arms * bits).astype(np.float32), n_tied, tied_first.ravel()


def prepare_flat_views(solver: Any) -> None:
    """Give a new solver views that show each of its tables as one long row, arm after arm."""
    tables = solver.counts, solver.totals, solver.estimates
    solver._flat_views = *(table.ravel("F") for table in tables), np.array(solver.n_runs)


def by_flat_views(plain: Callable[..., None]) -> Callable[..., None]:
    """Speeds up `Solver._add_pulls`: NumPy finds an entry faster by one index than by two."""

    @wraps(plain)
    def fast(solver: Any, actions: Ints, rewards: Floats) -> None:
        counts, totals, estimates, column_length = solver._flat_views
        if not (
            counts.base is solver.counts
            and totals.base is solver.totals
            and estimates.base is solver.estimates
        ):  # A subclass has replaced a table, so the view still shows the old one.
            return plain(solver, actions, rewards)
        pulled = actions * column_length
        pulled += solver.runs
        new_counts = counts.take(pulled)
        new_counts += _ONE
        counts[pulled] = new_counts
        totals[pulled] = new_totals = totals.take(pulled) + rewards
        estimates[pulled] = new_totals / new_counts

    return fast


def by_blocks_of_draws(plain: Callable[..., Iterator[Floats]]) -> Callable[..., Iterator[Floats]]:
    """Speeds up `bandits._uniform_rows`: one call draws the numbers for many steps."""

    @wraps(plain)
    def fast(n_runs: int, rng: np.random.Generator) -> Iterator[Floats]:
        while True:
            yield from rng.random((_block_length(n_runs), n_runs))

    return fast


def by_single_actions(rounds: int) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Speeds up `roulette.table._draw_bets` for a game in which every run has only one action.

    Then nothing is left to chance. The draws are made all the same, so that later games meet the
    random numbers that they would meet in the definition.
    """

    def decorate(plain: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(plain)
        def fast(probabilities: Floats, rng: np.random.Generator) -> tuple[Ints, Ints, Ints]:
            if np.count_nonzero(is_possible := probabilities > 0) != len(probabilities):
                return plain(probabilities, rng)
            leaves = is_possible[:, -1].copy()
            is_possible[:, -1] = False
            made = is_possible.ravel().nonzero()[0]
            rng.geometric(np.where(leaves, 1, _TINY))
            rng.random(len(made))
            return made, np.full(len(made), rounds), ~leaves * rounds

        return fast

    return decorate


def by_matrix_product(plain: Callable[..., Floats]) -> Callable[..., Floats]:
    """Speeds up `deep.networks._outer`.

    NumPy uses its fast matrix product only if each entry is a sum of at least two terms. So each
    entry gets a second term, which is 0.
    """

    @wraps(plain)
    def fast(columns: Floats, rows: Floats) -> Floats:
        left = np.zeros((len(columns), 2, columns.shape[1]))
        right = np.zeros((len(rows), 2, rows.shape[1]))
        left[:, 0], right[:, 0] = columns, rows
        return left.mT @ right

    return fast


def by_blocks_of_steps(plain: Callable[..., Any]) -> Callable[..., Any]:
    """Speeds up `simulation._add_up`: steps are stored as they come, and added up in blocks."""

    @wraps(plain)
    def fast(
        pulls: Iterable[tuple[Ints, Floats, Floats]], checkpoints: Ints, n_runs: int, n_arms: int
    ) -> tuple[Floats, Floats, Floats]:
        place_of = {step: place for place, step in enumerate(checkpoints.tolist())}
        curves, so_far = np.empty((3, len(checkpoints), n_runs)), np.zeros((3, n_runs))
        counts, totals = np.zeros((2, n_runs * n_arms))
        row_starts, step = np.arange(n_runs) * n_arms, 0
        with _small_buffer():
            for actions, gains in _in_blocks(pulls, n_runs):
                actions += row_starts  # Now places in a table that is seen as one long row.
                np.add.at(counts, actions.ravel(), 1.0)
                np.add.at(totals, actions.ravel(), gains[:, 1].ravel())
                gains[:, 2] = gains[:, 0] == 0.0
                for gain in gains:
                    so_far += gain
                    if (step := step + 1) in place_of:
                        curves[:, place_of[step]] = so_far
        return curves, counts.reshape(n_runs, n_arms), totals.reshape(n_runs, n_arms)

    return fast


def _in_blocks(
    pulls: Iterable[tuple[Ints, Floats, Floats]], n_runs: int
) -> Iterator[tuple[Ints, Floats]]:
    """Several steps' actions, and for each step three rows: the gaps, the rewards and a spare."""
    length, stored = _block_length(n_runs), 0
    actions, gains = np.empty((length, n_runs), dtype=np.int64), np.empty((length, 3, n_runs))
    gaps, rewards, _ = gains.swapaxes(0, 1)
    for pull in pulls:
        actions[stored], rewards[stored], gaps[stored] = pull
        stored += 1
        if stored == length:
            yield actions, gains
            stored = 0
    yield actions[:stored], gains[:stored]


def _block_length(n_runs: int) -> int:
    """How many steps to handle at once: enough to save calls, few enough to stay in the cache."""
    return max(1, min(100, 16_000 // n_runs))


@contextmanager
def _small_buffer() -> Iterator[None]:
    """To combine a table with one number per run, NumPy copies the numbers to fill a buffer.

    With hundreds of runs that costs more than it saves, and a small buffer prevents it.
    """
    with np.errstate():  # It restores the buffer's size too.
        np.setbufsize(1024)
        yield
