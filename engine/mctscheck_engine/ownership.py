"""Who may touch the tree: one task at a time, which others can stop and wait for."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, RLock, current_thread, get_ident, main_thread
from traceback import walk_stack
from types import FrameType

from mctscheck_engine.evaluated import Evaluated
from mctscheck_engine.searcher import Stop
from mctscheck_spec.game import InputError


class Task(Stop):
    """One use of the tree. It has flags of its own, so a late cancel cannot reach the next."""

    def __init__(self, threads: int, *, searching: bool) -> None:
        super().__init__(threads)
        self.searching = searching
        self.released = Event()
        """It will not touch the tree again."""
        self.ended = Event()
        """Its answer has been delivered too."""


class Ownership:
    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._lock = RLock()
        self._tasks: list[Task] = []

    @property
    def searching(self) -> bool:
        return any(task.searching and not task.released.is_set() for task in list(self._tasks))

    def claim(self, *, searching: bool, stop_search: bool = True) -> Task:
        """Take the tree, once whoever has it has let go."""
        while True:
            with self._lock:
                owners = [task for task in self._tasks if not task.released.is_set()]
                if not owners:
                    task = Task(self._threads, searching=searching)
                    self._tasks.append(task)
                    return task
            if get_ident() in owners[0].threads:
                raise InputError("the engine is busy: from inside a search, only cancel() works")
            if owners[0].searching and not stop_search:
                raise InputError("a search has the tree: cancel() it, or wait for its answer")
            self._end(owners)

    def finish(self, task: Task) -> None:
        task.released.set()
        with self._lock:
            self._tasks.remove(task)
        task.ended.set()

    @contextmanager
    def holding(self, *, searching: bool = False, stop_search: bool = True) -> Iterator[Task]:
        """Own the tree on this thread, safe from Ctrl-C."""
        task = self.claim(searching=searching, stop_search=stop_search)
        try:
            task.threads.add(get_ident())
            with deferred_interrupt(task):
                yield task
        finally:
            self.finish(task)

    def cancel(self) -> None:
        self._end(list(self._tasks))

    def _end(self, tasks: list[Task]) -> None:
        me = get_ident()
        own = [task for task in list(self._tasks) if me in task.threads]
        for task in tasks:
            task.set()
        if any(not task.released.is_set() for task in own):
            return  # Called by the game or the evaluator: the search ends once that returns.
        for task in tasks:
            # Two callbacks that waited for each other to end would wait for ever.
            (task.released if own else task.ended).wait()


@contextmanager
def deferred_interrupt(stop: Stop) -> Iterator[None]:
    """Turn Ctrl-C into a cancel, and raise it afterwards: raised at once it could tear a backup.

    It is not put off inside an evaluator, which may be slow, nor when pressed a second time.
    """
    previous = signal.getsignal(signal.SIGINT) if current_thread() is main_thread() else None
    if not callable(previous):
        yield
        return
    pending: list[int] = []

    def handle(number: int, frame: FrameType | None) -> None:
        stop.set()
        if pending or any(each.f_code is Evaluated.ask.__code__ for each, _ in walk_stack(frame)):
            pending.clear()
            previous(number, frame)
        else:
            pending.append(number)

    signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
        if pending:
            previous(pending[0], None)
