"""Stands between a policy and the table, and words whatever goes wrong."""

import numpy as np

from bandit_utils.errors import BadArgument
from bandit_utils.guards.arrays import Floats, Ints
from bandit_utils.guards.crashes import raise_explained, student_code
from bandit_utils.guards.returns import legal_probabilities
from bandit_utils.roulette.policies import PolicyFactory
from bandit_utils.roulette.wheel import N_ACTIONS


class GuardedPolicy:
    """A policy whose probabilities are known to be legal, and whose crashes are explained."""

    def __init__(self, make_policy: PolicyFactory, n_runs: int, rng: np.random.Generator) -> None:
        if not callable(make_policy):
            raise BadArgument(
                "Pass the policy's class, such as HoeffdingPolicy, and not an object made from it. "
                "To set a parameter, pass functools.partial(HoeffdingPolicy, p=0.01)."
            )
        self.n_runs = n_runs
        with student_code():
            self.policy = make_policy(n_runs=n_runs, rng=rng)

    # These two run in every game, where a `try` is free and `with student_code()` is not.

    def probabilities(self) -> Floats:
        try:
            returned = self.policy.probabilities()
        except (Exception, SystemExit) as error:
            raise_explained(error)
        return legal_probabilities(returned, self.n_runs, N_ACTIONS)

    def update(self, counts: Ints, payoffs: Floats) -> None:
        """It gets copies, so a policy that writes into its arguments cannot change the record."""
        try:
            self.policy.update(counts.copy(), payoffs.copy())
        except (Exception, SystemExit) as error:
            raise_explained(error)
