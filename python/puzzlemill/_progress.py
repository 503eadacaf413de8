"""The `progress` argument of long calls."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = bool | Callable[[int, int | None], object]
"""True for a line on standard error, or a function of the items done and their total, if known."""

_SECONDS_BETWEEN_UPDATES = 0.2


@contextmanager
def reporter(
    progress: Progress | None, total: int | None, items: str
) -> Iterator[Callable[[int], object] | None]:
    """Give the function that the native module calls with the number of items done."""
    if callable(progress):
        yield lambda done: progress(done, total)
    elif progress:
        line = _Line(total, items)
        try:
            yield line.update
        finally:
            line.draw(end="\n")
    else:
        yield None


class _Line:
    """A line that rewrites itself. It goes through `sys.stderr`, so a notebook shows it too."""

    def __init__(self, total: int | None, items: str) -> None:
        self.suffix = f" {items}" if total is None else f" of {total:,} {items}"
        self.done = 0
        self.started = self.drawn = time.monotonic()

    def update(self, done: int) -> None:
        self.done = done
        if time.monotonic() - self.drawn >= _SECONDS_BETWEEN_UPDATES:
            self.draw(end="")

    def draw(self, end: str) -> None:
        self.drawn = time.monotonic()
        text = f"\r{self.done:,}{self.suffix} in {self.drawn - self.started:.1f} s"
        print(text, end=end, file=sys.stderr, flush=True)
