"""Shows on stderr how far a long job has come. Work that ends within a second shows nothing.

A terminal gets a bar, which disappears when the job is done. A log gets a plain line every few
seconds. Use it as `tqdm`: wrap the items of a loop, or call `update()` inside a `with` block.

    for student in Progress(students, "Writing the feedback", unit="page"):
        ...

The bar is drawn only between two items.
"""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

QUIET_SECONDS = 1.0
SECONDS_BETWEEN_LOG_LINES = 3.0


class Progress(tqdm):
    monitor_interval = 0  # No thread in the background, because grading forks this process.

    def __init__(self, items: Iterable[Any] | None = None, desc: str = "", **options: Any) -> None:
        self.is_log = not sys.stderr.isatty()
        self.next_line = 0.0  # The seconds after which a log may get another line.
        defaults: dict[str, Any] = {"delay": QUIET_SECONDS, "leave": False, "miniters": 1}
        if self.is_log:
            defaults["position"] = 0  # An inner bar must not move the cursor in a log.
        super().__init__(items, desc, **defaults | options)

    def display(self, msg: str | None = None, pos: int | None = None) -> bool:
        """Draw the bar. tqdm passes an empty `msg` to erase it, which a log does not need."""
        if not self.is_log:
            return bool(super().display(msg, pos))
        elapsed = self.format_dict["elapsed"]
        if msg is None and elapsed >= self.next_line:
            count = f"{self.n} of {self.total}" if self.total else self.n
            title, time = self.desc.removesuffix(": "), self.format_interval(elapsed)
            print(f"{title}: {count}, after {time}", file=sys.stderr)
            self.next_line = elapsed + SECONDS_BETWEEN_LOG_LINES
        return False
