"""Whose turn it is: one thread runs, and the others are parked until it hands the turn on.

A thread that waits for one of the cooperative primitives says so, and the turn moves at once. The
clock matters only for what lies outside them. A thread that stands still inside other code, such
as a lock in C, is left there and counts as *away* until it comes back. Every run is one that the
operating system could have produced, so a thread that is wrongly taken to be away can change which
schedule is tried, but cannot make sound code fail.
"""

from _thread import allocate_lock
from collections.abc import Callable
from math import inf
from time import monotonic

_GLANCE = 0.005
"""Seconds between a parked thread's looks at the others."""
_GLANCES_TO_AWAY = 8


def at_once() -> bool:
    return True


class Member:
    """A thread that takes turns."""

    def __init__(self, name: str, number: int) -> None:
        self.name, self.number = name, number
        self.can_go_on: Callable[[], bool] = at_once
        self.deadline = inf
        """When its present wait times out."""
        self.parked = self.away = self.ended = False
        self.gate = allocate_lock()
        self.gate.acquire()


Pick = Callable[[list[Member]], Member]
"""Chooses among the members that can go on."""


class Turns:
    def __init__(self, first: Member, pick: Pick) -> None:
        self.members = [first]
        self.holder: Member | None = first
        self.progress = 0
        """Rises with each line that the holder runs."""
        self.stalls = 0
        """How often a holder was found to be away."""
        self.is_over = False
        self._pick = pick
        self._mutex = allocate_lock()

    def join(self, name: str) -> Member:
        with self._mutex:
            self.members.append(member := Member(name, len(self.members)))
            member.parked = True
            return member

    def ready(self) -> list[Member]:
        return [each for each in self.members if each.parked and each.can_go_on()]

    def wait(
        self,
        member: Member,
        until: Callable[[], bool] = at_once,
        deadline: float = inf,
        successor: Member | None = None,
    ) -> None:
        """Give up the turn, and return with it. That may be early, so callers check again.

        A deadline counts only while nobody else can go on, which keeps it out of the schedule.
        """
        with self._mutex:
            member.can_go_on, member.deadline = until, deadline
            member.parked, member.away = True, False
            if self.holder is member or self.holder is None:
                self._hand_on(successor)
        self.park(member)

    def leave(self, member: Member) -> None:
        with self._mutex:
            member.ended, member.away = True, False
            if self.holder is member or self.holder is None:
                self._hand_on()

    def finish(self) -> None:
        """From now on every thread runs freely. None is killed: it may serve a shared pool."""
        with self._mutex:
            self.is_over, self.holder = True, None
            for member in self.members:
                if member.parked and member.gate.locked():
                    member.gate.release()

    def park(self, member: Member) -> None:
        seen, glances = self.progress, 0
        while not self.is_over:
            pause = member.deadline - monotonic() if self.holder is None else _GLANCE
            if member.gate.acquire(timeout=min(max(pause, 0), _GLANCE)):
                break
            with self._mutex:
                holder = self.holder
                stands_still = holder and not holder.parked and self.progress == seen
                seen, glances = self.progress, glances + 1 if stands_still else 0
                if holder is None and not self.is_over:
                    # Only the clock or a thread outside the run can help, so let it look.
                    self._hand_on(member)
                elif holder and glances >= _GLANCES_TO_AWAY:
                    holder.away, glances = True, 0
                    self.stalls += 1
                    self._hand_on()
        member.parked = False

    def _hand_on(self, successor: Member | None = None) -> None:
        if self.is_over:
            return
        if successor is None and (ready := self.ready()):
            successor = self._pick(ready)
        self.holder = successor
        self.progress += 1
        if successor:
            successor.gate.release()
