"""Showing on standard error that a check is still at work."""

import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from threading import Event, Thread

from mctscheck.running.examination import Progress
from mctscheck.text import one_line

SECONDS_BETWEEN_LINES = 10.0


def showing_progress(name: str) -> AbstractContextManager[Progress]:
    return (_as_a_bar if sys.stderr.isatty() else _as_lines)(one_line(name))


@contextmanager
def _as_a_bar(name: str) -> Iterator[Progress]:
    from rich import progress
    from rich.console import Console

    label = progress.TextColumn("Checking {task.description}", markup=False)
    columns = label, progress.BarColumn(), progress.MofNCompleteColumn()
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as display:
        bar = display.add_task(name, total=None)
        yield lambda done, total: display.update(bar, completed=done, total=total)


@contextmanager
def _as_lines(name: str) -> Iterator[Progress]:
    """The clock brings each line, as one task can outlast a CI system's patience with silence."""
    started, ended, state = time.monotonic(), Event(), "no task done yet"

    def note(done: int, total: int) -> None:
        nonlocal state
        state = f"{done} of {total} tasks done"

    def tell() -> None:
        while not ended.wait(SECONDS_BETWEEN_LINES):
            seconds = time.monotonic() - started
            print(f"Checking {name}: {state}, after {seconds:.0f} s", file=sys.stderr, flush=True)

    teller = Thread(target=tell, daemon=True)
    teller.start()
    try:
        yield note
    finally:
        ended.set()
        teller.join()
