"""Runs the student's estimators on a log of their own, and prints what it can and cannot say."""

import os
import textwrap
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from bandit_utils.errors import each_finished
from bandit_utils.intervals import margin, rounded, with_margin
from bandit_utils.logs.calls import LABELS, Estimator, estimate
from bandit_utils.logs.overlap import doubts, refuse_without_overlap
from bandit_utils.logs.reading import LogFile, NewAction, read_log
from bandit_utils.logs.rows import LoggedRows
from bandit_utils.logs.sheet import listed, quoted

_WIDTH = 100
_MOST_ACTIONS_SHOWN = 12


def evaluate_log(
    path: str | os.PathLike[str],
    replay: Estimator,
    ips: Estimator,
    self_normalised: Estimator,
    doubly_robust: Estimator,
    *,
    columns: Mapping[str, str] | None = None,
    new_action: NewAction | None = None,
) -> None:
    """Print each estimate of the new policy's value, with its interval if the log supports one.

    The tests of the log need `ips` and `self_normalised`. The other two may be unfinished.

    Args:
        path: a CSV file of at most 2,000,000 rows and 2 GB, with any number of actions.
        columns: the file's own titles where they differ from action, reward, propensity,
            new action and context. An example is {"reward": "click"}.
        new_action: takes the place of the column "new action". It is one action for all rows, or
            a dictionary with the action for each context.
    """
    file = read_log(path, columns, new_action)
    _describe(file)
    refuse_without_overlap(file)
    log = file.log
    size = estimate("self_normalised", self_normalised, log)[2]
    # If every reward were 1, IPS would be the mean weight.
    weight, weight_margin = estimate("ips", ips, replace(log, rewards=np.ones_like(log.rewards)))
    print(f"Effective sample size: {size:,.0f}. Mean weight: {with_margin(weight, weight_margin)}.")
    reasons = list(doubts(file, size, weight, weight_margin))
    for reason in reasons:
        _say(f"No intervals. {reason}")

    estimators = {"ips": ips, "self_normalised": self_normalised, "doubly_robust": doubly_robust}
    if np.ptp(log.propensities) == 0:
        estimators["replay"] = replay
    else:
        print("Replay is left out, since the propensities are not all equal.")
    _print_estimates(log, estimators, is_doubtful=bool(reasons))


def _print_estimates(log: LoggedRows, estimators: dict[str, Estimator], is_doubtful: bool) -> None:
    names = {LABELS[name]: name for name in estimators}
    results = each_finished(names, lambda name: estimate(name, estimators[name], log))
    earned = rounded(log.rewards.mean(), float(margin(log.rewards)))
    print(f"\nThe old policy earned {earned} a row. The new one would earn:")
    for label, (value, reach, *_) in results.items():
        if label == LABELS["replay"]:
            # Replay returns no margin. With equal propensities it is the self-normalised estimate.
            reach = results[LABELS["self_normalised"]][1]
        if is_doubtful:
            print(f"  {label:16} {rounded(value, reach)} (not to be relied on)")
        elif label == LABELS["replay"]:
            print(f"  {label:16} {rounded(value, reach)}")
        else:
            print(f"  {label:16} {with_margin(value, reach)} (95% interval)")


def _describe(file: LogFile) -> None:
    counts = np.bincount(file.actions, minlength=len(file.action_names))
    taken = [f"{quoted(name)} ({n:,})" for name, n in zip(file.action_names, counts, strict=True)]
    rewards = file.log.rewards
    _say(
        f"Rows read: {len(rewards):,}, with rewards from {rewards.min():.12g} to "
        f"{rewards.max():.12g}. Actions: {listed(taken, _MOST_ACTIONS_SHOWN)}."
    )
    if any(file.context_names):
        _say(f"Contexts: {listed([quoted(name) for name in file.context_names])}.")
    for note in file.notes:
        _say(note)


def _say(text: str) -> None:
    print(textwrap.fill(text, _WIDTH, subsequent_indent="  "))
