"""How long a search may go on."""

from collections.abc import Callable
from time import monotonic
from typing import NamedTuple, Self

from mctscheck_engine.options import real, whole

UNLIMITED = 2**62

GRACE_SECONDS = 1.0
"""How long after the limit a very long playout may still go on."""


class Budget(NamedTuple):
    iterations: int
    seconds: float | None
    clock: Callable[[], float]
    started: float

    @classmethod
    def from_now(
        cls, iterations: int | None, seconds: float | None, clock: Callable[[], float]
    ) -> Self:
        count = UNLIMITED if iterations is None else whole("iterations", iterations, 0)
        limit = None if seconds is None else real("seconds", seconds)
        return cls(min(count, UNLIMITED), limit, clock, clock())

    def share(self, index: int, among: int) -> Self:
        return self._replace(iterations=(self.iterations + among - 1 - index) // among)

    def last_moment(self) -> float | None:
        """When a very long playout is given up, by `time.monotonic`."""
        if self.seconds is None or self.clock is not monotonic:
            return None
        return self.started + self.seconds + GRACE_SECONDS

    def allows(self, done: int, step: int, compiled: bool) -> int:
        """How many iterations may start now. `step` is the fewest that start together."""
        left = self.iterations - done
        if self.seconds is None or left == 0:
            return left
        if done == 0:
            return min(left, step)
        now = self.clock()
        remaining = self.started + self.seconds - now
        if remaining <= 0:
            return 0
        if compiled and self.clock is monotonic and now > self.started:
            # Reading the clock costs more than a compiled iteration, so until the limit is
            # close, run as many as should fill an eighth of the time left.
            step = max(step, min(done, int(done * remaining / (now - self.started) / 8)))
        return min(left, step)
