"""How a failed check writes values, and names a mistake."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bandit_utils.errors import CheckFailed


def show(value: Any) -> str:
    """A value as a student would type it, with numbers rounded."""
    if isinstance(value, np.ndarray):
        if value.size > 48:
            return f"<array of shape {value.shape}>"
        return show(value.tolist())
    if isinstance(value, np.generic):
        return show(value.item())
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, list | tuple):
        items = ", ".join(map(show, value[:48])) + (", ..." if len(value) > 48 else "")
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    return f"{value!r:.80}"


def show_arguments(args: Sequence[Any], keywords: Mapping[str, Any]) -> str:
    return ", ".join([*map(show, args), *(f"{k}={show(v)}" for k, v in keywords.items())])


def span(first: int, last: int) -> str:
    return f"{first}" if first == last else f"{first} to {last}"


def known_mistake(mistake: str, wording: str = "", detail: str = "") -> CheckFailed:
    """The failure for behaviour that fits a known mistake. The oracle words a lesson's own."""
    brief = wording or mistake
    summary = f"Your answer behaves like one with this mistake: {brief}"
    return CheckFailed(summary, detail, mistake, brief)
