"""Shows on stderr how far a long job has come. Work that ends within a second shows nothing.

A terminal gets a bar, which disappears when the job is done. A log gets a plain line every few
seconds. Use it as `tqdm`: wrap the items of a loop, or call `update()` inside a `with` block.

    for student in Progress(students, "Writing the feedback", unit="page"):
        ...

The bar is drawn only between two items. If one item takes seconds, pass `delay=0`, so that the
title appears at once.
"""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

QUIET_SECONDS = 1.0
SECONDS_BETWEEN_LOG_LINES = 3.0
LOG_LINE = "{desc}: {n_fmt} of {total_fmt}, after {elapsed}"


class Progress(tqdm):
    monitor_interval = 0  # No thread in the background, because grading forks this process.

    def __init__(self, items: Iterable[Any] | None = None, desc: str = "", **options: Any) -> None:
        self.is_log = not sys.stderr.isatty()
        defaults: dict[str, Any] = {"delay": QUIET_SECONDS, "leave": False, "miniters": 1}
        if self.is_log:
            defaults |= {"bar_format": LOG_LINE, "mininterval": SECONDS_BETWEEN_LOG_LINES}
            defaults["position"] = 0  # An inner bar must not move the cursor in a log.
        super().__init__(items, desc, **defaults | options)

    def display(self, msg: str | None = None, pos: int | None = None) -> bool:
        """Draw the bar. tqdm passes an empty `msg` to erase it, which a log does not need."""
        if not self.is_log:
            return bool(super().display(msg, pos))
        if msg is None:
            print(self, file=sys.stderr, flush=True)
        return False
