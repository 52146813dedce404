"""Repeatable races: one thread is held inside a game call while another one runs."""

import sys
from collections.abc import Callable
from threading import Event, Thread
from typing import Any

_GLANCE = 1e-4
_STILL_GLANCES = 2
_MOST_GLANCES = 100


class BackgroundCall:
    """A call on a thread of its own."""

    def __init__(self, call: Callable[[], Any]) -> None:
        self._outcome: Any = None
        self._error: BaseException | None = None
        self._entered = False
        self.finished = Event()
        self._thread = Thread(target=self._run, args=[call], daemon=True)
        self._thread.start()

    def settle(self) -> bool:
        """Let it run until it returns or stands still. Returns whether it has returned.

        Taking a running thread for a blocked one only makes a race milder, so no sound engine's
        verdict depends on the waits here.
        """
        places: list[object] = []
        while not self.finished.wait(_GLANCE) and len(places) < _MOST_GLANCES:
            frame = sys._current_frames().get(self._thread.ident or 0)
            if self._entered and frame:
                places.append((frame.f_code, frame.f_lasti))
                if places[-_STILL_GLANCES - 1 : -1] == [places[-1]] * _STILL_GLANCES:
                    break
        return self.finished.is_set()

    def owns(self, thread: Thread) -> bool:
        return thread is self._thread

    def result(self) -> Any:
        self._thread.join()
        if self._error:
            raise self._error
        return self._outcome

    def _run(self, call: Callable[[], Any]) -> None:
        try:
            self._entered = True
            self._outcome = call()
        except BaseException as error:
            self._error = error
        finally:
            self.finished.set()


class Tripwire:
    """A hook that acts in one game call, and counts what comes before and after."""

    def __init__(self, call: int, act: Callable[[], object], *, after_samples: int = 0) -> None:
        self._left = call
        self._act = act
        self._after_samples = after_samples
        self.landed = False
        self.state: int | None = None
        """The state that the call was about."""
        self.samples_before = self.samples_after = self.calls_after = 0

    def __call__(self, method: str, state: int) -> None:
        scored = method in ("payoff", "evaluate")
        if not self.landed and self.samples_before >= self._after_samples:
            self._left -= 1
            if self._left == 0:
                self.landed, self.state = True, state
                self._act()
        if self.landed:
            self.calls_after += 1
            self.samples_after += scored
        else:
            self.samples_before += scored
