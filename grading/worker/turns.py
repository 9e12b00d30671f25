"""The judge's side of a simulation, in which a solver's `select` and `update` take turns.

Most of the messages of a grading run are these two, so they have a form of their own. After the
request "turns", `SELECT` and `UPDATE` stand in the place of a header. `UPDATE` is followed by the
bytes of the actions and of the rewards. Any ordinary request ends the turns.
"""

from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from bandit_utils.guards.arrays import Floats, Ints
from grading.worker.connection import Connection
from grading.worker.wire import HEADER, SELECT, UPDATE, usual_reply


class Turns:
    """Stands in for the solver. `read` takes an unusual reply, and `lose` a failed connection."""

    def __init__(
        self,
        connection: Connection,
        n_runs: int,
        read: Callable[[bytearray], Any],
        lose: Callable[[Exception], NoReturn],
    ) -> None:
        self._connection, self._read, self._lose = connection, read, lose
        self._usual, self._size = usual_reply(n_runs)[HEADER.size :], 8 * n_runs

    def select(self) -> Any:
        try:
            reply = self._connection.exchange(SELECT)
        except Exception as error:
            self._lose(error)
        if reply[: -self._size] == self._usual:
            return np.frombuffer(reply, np.int64, offset=len(self._usual))
        return self._read(reply)

    def update(self, actions: Ints, rewards: Floats) -> None:
        """It is sent with the next request."""
        self._connection.outbox += UPDATE + actions.tobytes() + np.asarray(rewards, float).tobytes()
