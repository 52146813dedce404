"""Stopping an edited engine that loops for ever, at far less cost than a new worker's."""

import _thread
import gc
import signal
import time
from threading import Thread

_TICK = 0.01
# An engine that waits uses no processor. A busy machine must not look like one.
_WAITING_FACTOR, _WAITING_SECONDS = 10, 1.0


class TooSlow(KeyboardInterrupt):
    """Neither an engine's `except Exception` nor the harness takes an interrupt for a crash."""


class Watchdog:
    """Raises TooSlow in the main thread. It goes by processor time, which load does not stretch."""

    def __init__(self) -> None:
        self._armed = False
        self._processor_deadline = self._clock_deadline = 0.0
        self._collecting_since: float | None = None
        # A handler runs in the main thread, so it cannot race with `disarm`.
        signal.signal(signal.SIGINT, self._strike)
        gc.callbacks.append(self._excuse_collection)
        Thread(target=self._watch, daemon=True).start()

    def arm(self, seconds: float) -> None:
        self._processor_deadline = time.process_time() + seconds
        self._clock_deadline = time.monotonic() + _WAITING_FACTOR * seconds + _WAITING_SECONDS
        self._armed = True

    def disarm(self) -> None:
        self._armed = False

    def _overdue(self) -> bool:
        return (
            self._armed
            and self._collecting_since is None
            and (
                time.process_time() > self._processor_deadline
                or time.monotonic() > self._clock_deadline
            )
        )

    def _watch(self) -> None:
        while True:
            time.sleep(_TICK)
            if self._overdue():
                _thread.interrupt_main()

    def _strike(self, *_: object) -> None:
        if self._overdue():
            self.arm(_TICK * 5)  # A bare `except` may swallow this one.
            raise TooSlow

    def _excuse_collection(self, phase: str, _: object) -> None:
        """Most of the garbage is that of earlier versions."""
        now = time.process_time()
        if phase == "start":
            self._collecting_since = now
        else:
            self._processor_deadline += now - (self._collecting_since or now)
            self._collecting_since = None
