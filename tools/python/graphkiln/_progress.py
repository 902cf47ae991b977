"""Shows how far a build has come."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

BAR = 20
QUIET_SECONDS = 1


class Progress(NamedTuple):
    """The state of a build's current phase. `fraction` is None where the total is not known."""

    phase: str
    rows: int
    fraction: float | None
    seconds: float


Callback = Callable[[Progress], object]


class Bar:
    """One line on stderr, which is redrawn in the way that terminals and notebooks both know."""

    def __init__(self, delay: float) -> None:
        self.start = time.monotonic() + delay
        self.width = 0

    def draw(self, now: Progress) -> None:
        if time.monotonic() < self.start:
            return
        line = f"{now.phase:22}"
        if now.fraction is not None:
            line += f" {'#' * int(now.fraction * BAR):.<{BAR}} {now.fraction:4.0%}"
        if now.rows:
            line += f"  {now.rows:,} rows"
        print(f"\r{line:{self.width}}", end="", file=sys.stderr, flush=True)
        self.width = len(line)

    def erase(self) -> None:
        if self.width:
            print(f"\r{'':{self.width}}\r", end="", file=sys.stderr, flush=True)


def is_watched() -> bool:
    return "ipykernel" in sys.modules or (hasattr(sys.stderr, "isatty") and sys.stderr.isatty())


@contextmanager
def reporting(
    progress: bool | Callback | None,
) -> Iterator[Callable[[str, int, float, float], object] | None]:
    """Gives the function that the extension is to call, if any."""
    bar = Bar(0 if progress else QUIET_SECONDS)
    show = progress if callable(progress) else bar.draw

    def report(phase: str, rows: int, fraction: float, seconds: float) -> None:
        show(Progress(phase, rows, fraction if fraction >= 0 else None, seconds))

    try:
        yield report if progress or (progress is None and is_watched()) else None
    finally:
        bar.erase()
