"""Locks, threads and sleeps that tell the run when they wait.

Conditions, events, semaphores, queues and futures are built on locks, and so follow. On a thread
that takes no turns, and after its run, each of these acts as the real one does.
"""

import queue
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from math import inf
from threading import Thread, get_ident
from time import monotonic
from typing import Any

from mctscheck.schedules.run import RUNS

_new_lock, _new_rlock, _real_sleep = threading.Lock, threading.RLock, time.sleep
_real_start, _real_join, _real_is_alive = Thread.start, Thread.join, Thread.is_alive
_REAL_LOCKS = type(_new_lock()), type(_new_rlock())


def _wait(until: Callable[[], bool], deadline: float) -> bool:
    """In turns, until the condition may hold. False on a thread that takes no turns."""
    if place := RUNS.get(get_ident()):
        place[0].wait(place[1], until, deadline)
    return place is not None


def _seconds_to(deadline: float) -> float:
    return max(deadline - monotonic(), 0)


class _Lock:
    def __init__(self, real: Any = None) -> None:
        self._real: Any = _new_lock() if real is None else real
        self._releases = 0

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        deadline = inf if timeout < 0 else monotonic() + timeout
        releases = self._releases
        while not self._real.acquire(False):
            if not blocking:
                return False
            if not _wait(lambda seen=releases: self._releases != seen, deadline):  # type: ignore[misc]
                return bool(self._real.acquire(True, -1 if timeout < 0 else _seconds_to(deadline)))
            releases = self._releases
            if monotonic() >= deadline:
                return bool(self._real.acquire(False))
        return True

    def release(self) -> None:
        self._real.release()
        self._releases += 1

    __enter__ = acquire

    def __exit__(self, *_: object) -> None:
        self.release()

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_real"), name)


class _RLock(_Lock):
    """The two further methods are those by which a Condition lets go of every level at once."""

    def __init__(self, real: Any = None) -> None:
        super().__init__(_new_rlock() if real is None else real)

    def _release_save(self) -> Any:
        levels = self._real._release_save()
        self._releases += 1
        return levels

    def _acquire_restore(self, levels: Any) -> None:
        self.acquire()
        self._real.release()
        self._real._acquire_restore(levels)


def _sleep(seconds: float) -> None:
    deadline = monotonic() + seconds
    while _wait(lambda: False, deadline):
        if monotonic() >= deadline:
            return
    _real_sleep(_seconds_to(deadline))


def _start(thread: Thread) -> None:
    place = RUNS.get(get_ident())
    if place is None or thread.ident is not None:
        return _real_start(thread)
    place[0].adopt(thread)
    # Starting waits for the new thread's first sign of life, which needs no turn.
    del RUNS[get_ident()]
    try:
        return _real_start(thread)
    finally:
        RUNS[get_ident()] = place


def _join(thread: Thread, timeout: float | None = None) -> None:
    place, deadline = RUNS.get(get_ident()), inf if timeout is None else monotonic() + timeout
    member = place and place[0].member_of(thread)
    if place and member and member is not place[1]:
        while not member.ended and _wait(lambda: member.ended, deadline):
            if monotonic() >= deadline and not member.ended:
                return
        if member.ended:
            deadline = inf
    _real_join(thread, None if deadline == inf else _seconds_to(deadline))


def _is_alive(thread: Thread) -> bool:
    """A thread outlives its last turn by a moment, which must not show."""
    place = RUNS.get(get_ident())
    if place and (member := place[0].member_of(thread)) and member.ended:
        _real_join(thread)
    return _real_is_alive(thread)


_SUBSTITUTES: dict[str, tuple[object, object]] = {
    "Lock": (threading.Lock, _Lock),
    "_allocate_lock": (vars(threading)["_allocate_lock"], _Lock),
    "RLock": (threading.RLock, _RLock),
    "SimpleQueue": (queue.SimpleQueue, vars(queue)["_PySimpleQueue"]),
    "sleep": (time.sleep, _sleep),
}


@contextmanager
def cooperative(owners: Iterable[object]) -> Iterator[None]:
    """Put these primitives in place of the real ones, in every module that has imported them.

    The locks that `owners`, classes or modules, already hold are wrapped as well.
    """
    with ExitStack() as undoing:

        def replace(owner: object, name: str, new: object) -> None:
            undoing.callback(setattr, owner, name, vars(owner)[name])
            setattr(owner, name, new)

        for module in list(sys.modules.values()):
            names = vars(module) if type(module) is type(sys) else {}
            for name, (real, substitute) in _SUBSTITUTES.items():
                if names.get(name) is real:
                    replace(module, name, substitute)
        for name, method in (("start", _start), ("join", _join), ("is_alive", _is_alive)):
            replace(Thread, name, method)
        for owner in owners:
            for name, value in list(vars(owner).items()):
                if type(value) in _REAL_LOCKS:
                    replace(owner, name, (_Lock, _RLock)[_REAL_LOCKS.index(type(value))](value))
        yield
