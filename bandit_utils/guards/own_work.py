"""Switches off the scaffold's building blocks while a check asks the student to build them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from bandit_utils.errors import CheckFailed

OWN_WORK: ContextVar[bool] = ContextVar("own_work", default=False)


@contextmanager
def own_work_only(active: bool = True) -> Iterator[None]:
    """Within this block, the building blocks refuse to work."""
    token = OWN_WORK.set(active)
    try:
        yield
    finally:
        OWN_WORK.reset(token)


def refuse_in_own_work(name: str) -> None:
    """The first line of each building block."""
    if OWN_WORK.get():
        raise CheckFailed(
            f"Your answer calls the course's own {name}. This exercise is to build it yourself.",
            mistake="not_own_work",
        )
