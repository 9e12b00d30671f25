"""Made-up histories of play in which each pull had a context."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bandit_utils.checks.situations import ContextSituation
from bandit_utils.guards.arrays import Floats, Ints
from grading.oracles.histories import Histories, random_histories


@dataclass(frozen=True)
class ContextHistories(Histories):
    """`contexts` has shape (t + 1, n_histories, n_features). The last is the one to decide."""

    contexts: Floats

    def situation(self, kept: Ints, **fields: Any) -> ContextSituation:
        plain = super().situation(kept, **fields)
        return ContextSituation(**vars(plain), contexts=self.contexts[:, kept])


def random_context_histories(
    rng: np.random.Generator, n_arms: int, length: int, n_features: int, size: int = 300
) -> ContextHistories:
    """Each arm's contexts cluster round a point of its own, so its weights' errors are correlated.

    The context to decide is near one of the clusters, or anywhere. Features are in tenths.
    """
    plain = random_histories(rng, n_arms, length, all_tried=False, size=size)
    centres = rng.uniform(-1, 1, (size, n_arms + 1, n_features))
    clusters = np.vstack([plain.actions, rng.integers(n_arms + 1, size=size)])
    contexts = centres[np.arange(size), clusters]
    contexts += rng.uniform(-0.4, 0.4, contexts.shape)
    # With no feature at all, every arm would score exactly 0.
    contexts[..., 0] = np.maximum(np.abs(contexts[..., 0]), 0.3)
    return ContextHistories(n_arms, plain.actions, plain.rewards, contexts.round(1) + 0.0)
