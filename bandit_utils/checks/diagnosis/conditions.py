"""Looks for a condition that parts the cases where an answer is wrong from the rest."""

from collections.abc import Mapping

import numpy as np

from bandit_utils.guards.arrays import Bools

Conditions = Mapping[str, Bools]
_CHANCE = 0.02  # That a condition would fit as well by luck.


def telling_condition(
    wrong: Bools, conditions: Conditions, pitfalls: Conditions
) -> tuple[str, str] | None:
    """("wrong", words) if it is wrong only under a condition, or ("right", words) if it is right
    under that and nowhere else. Of several, this is the one that luck would explain least.

    `pitfalls` are conditions under which it says nothing that an answer is right.
    """
    best, least = None, np.log(_CHANCE)
    for words, holds in {**conditions, **pitfalls}.items():
        if holds.all() or not holds.any() or wrong.all():
            continue
        inside, n_wrong = int(holds.sum()), int(wrong.sum())
        if not wrong[~holds].any():
            verdict, chance = "wrong", _log_chance(n_wrong, inside, len(wrong))
        elif words in conditions and not wrong[holds].any() and wrong[~holds].mean() > 0.9:
            verdict, chance = "right", _log_chance(n_wrong, len(wrong) - inside, len(wrong))
        else:
            continue
        # "Wrong only here" says little if that is nearly everywhere.
        chance += (verdict == "wrong" and holds.mean() > 0.5) * 1e-6
        if chance < least:
            best, least = (verdict, words), chance
    return best


def _log_chance(drawn: int, allowed: int, total: int) -> float:
    """That `drawn` cases out of `total` all fall among the `allowed` ones."""
    steps = np.arange(drawn)
    return float(np.sum(np.log((allowed - steps) / (total - steps))))
