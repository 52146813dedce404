"""Showing on standard error that a check is still at work, and what it has found."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from threading import Event, Thread

from mctscheck.running.progress import Progress, Seconds
from mctscheck.text import one_line

Say = Callable[[str], None]

SECONDS_BETWEEN_LINES = 10.0
_SECONDS_BETWEEN_FRAMES = 0.2


class _Status(Progress):
    def __init__(self, name: str, say: Say) -> None:
        self._name, self._say = one_line(name), say
        self._done = "no task done yet"
        self._between_stages = False
        self._seconds_left: Callable[[], Seconds | None] = lambda: None
        self._started = time.monotonic()

    def tasks(self, done: int, total: int) -> None:
        # The next tasks are not known until their positions have been found.
        self._between_stages = done == total
        self._done = f"{done} tasks done" if done == total else f"{done} of {total} tasks done"

    def timing(self, seconds_left: Callable[[], Seconds | None]) -> None:
        self._seconds_left = seconds_left

    def failed(self, rule: str, summary: str) -> None:
        self._say(f"Checking {self._name}: {rule} fails: {one_line(summary)}")

    def __str__(self) -> str:
        left, seconds = self._seconds_left(), time.monotonic() - self._started
        left = None if self._between_stages else left
        ahead = "" if left is None else f"; about {_roughly(left)} to go at this pace"
        return f"Checking {self._name}: {self._done}, after {seconds:.0f} s{ahead}"


def _roughly(left: Seconds) -> str:
    unit, size = ("s", 1) if left[1] < 120 else ("min", 60)
    ends = dict.fromkeys(max(1, round(seconds / size)) for seconds in left)
    return f"{' to '.join(map(str, ends))} {unit}"


def showing_progress(name: str) -> AbstractContextManager[Progress]:
    return showing(partial(_Status, name))


def showing[Status](make: Callable[[Say], Status]) -> AbstractContextManager[Status]:
    """Keeps showing the text of what `make` makes. That may also `say` a line of its own."""
    return _in_place(make) if sys.stderr.isatty() else _as_lines(make)


@contextmanager
def _in_place[Status](make: Callable[[Say], Status]) -> Iterator[Status]:
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    found: list[str] = []
    status = make(found.append)
    with Live(
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=1 / _SECONDS_BETWEEN_FRAMES,
        get_renderable=lambda: Text("\n".join([*found, str(status)])),
    ):
        yield status


@contextmanager
def _as_lines[Status](make: Callable[[Say], Status]) -> Iterator[Status]:
    """The clock brings each line, as one task can outlast a CI system's patience with silence."""

    def say(line: str) -> None:
        print(line, file=sys.stderr, flush=True)

    def tell() -> None:
        # The first line comes sooner, as it says how long the rest will take.
        pause = SECONDS_BETWEEN_LINES / 2
        while not ended.wait(pause):
            say(str(status))
            pause = SECONDS_BETWEEN_LINES

    status, ended = make(say), Event()
    teller = Thread(target=tell, daemon=True)
    teller.start()
    try:
        yield status
    finally:
        ended.set()
        teller.join()
