"""Races on the real game. Most windows hold no game call, and lie only between two lines."""

import threading
from contextlib import nullcontext

from catalogue.bases.live import Optimistic, Versioned
from catalogue.labels import faulty
from mctscheck.adapters.reference import Live
from mctscheck_engine import VersionedGame


class Reference(Live):
    """The reference engine, on a real game of the class `real_game`."""

    live = True

    def __init__(self, game, state, seed):
        super().__init__(self.real_game(game, state), None, seed)

    @classmethod
    def declarations(cls):
        return {}


@faulty("commit.once", "calls-overlap", "The reference engine's commit, with its lock taken out.")
class ReferenceWithoutLock(Reference):
    class real_game(VersionedGame):
        def __init__(self, game, state):
            super().__init__(game, state)
            self._lock = nullcontext()


@faulty(
    "commit.stale",
    "version-not-compared",
    "The reference engine's commit, comparing states in place of versions.",
)
class ReferenceComparesStates(Reference):
    class real_game(VersionedGame):
        def replace(self, position, state, action=None):
            with self._lock:
                landed = self._position.state == position.state
                if landed:
                    self._change(action, state)
            return landed


@faulty("commit.once", "calls-overlap", "The version is compared, and only then is the lock taken.")
class ComparesThenLocks(Optimistic):
    def swap(self, state, version, after):
        if version != self.version:
            return False
        with self.moving:
            self.overwrite(after)
        return True


@faulty(
    "commit.stale",
    "calls-overlap",
    "The second comparison is of states, so it misses an equal overwrite.",
)
class MissesAnEqualOverwrite(Optimistic):
    def swap(self, state, version, after):
        with self.moving:
            if state != self.real:
                return False
            self.overwrite(after)
            return True


@faulty("commit.once", "calls-overlap", "The version is raised after the lock is released.")
class RaisesVersionLate(Optimistic):
    def swap(self, state, version, after):
        with self.moving:
            if version != self.version:
                return False
            self.real = after
        self.version += 1
        return True


@faulty(
    "commit.once",
    "calls-overlap",
    "The lock is made on first use, so two threads can each make their own.",
)
class MakesItsLockLate(Optimistic):
    committing = None

    def swap(self, state, version, after):
        if (lock := self.committing) is None:
            lock = self.committing = threading.Lock()
        with lock:
            if version != self.version:
                return False
            self.overwrite(after)
            return True


@faulty("commit.once", "calls-overlap", "A plain flag stands in for the lock.")
class FlagForALock(Optimistic):
    busy = False

    def swap(self, state, version, after):
        while self.busy:
            pass
        self.busy = True
        if landed := version == self.version:
            self.overwrite(after)
        self.busy = False
        return landed


@faulty("commit.stale", "calls-overlap", "An outside change does not take the lock.")
class OverwritesWithoutLock(Versioned):
    def overwrite(self, state):
        self.real = state
        self.version += 1


@faulty("commit.stale", "calls-overlap", "Commits have one lock, and outside changes another.")
class TwoLocks(Versioned):
    def __init__(self, game, state, seed):
        self.committing = threading.Lock()
        super().__init__(game, state, seed)

    def commit(self, action, version):
        with self.committing:
            if landed := self.is_current(version) and self.is_legal(action):
                self.play(action)
            return landed


@faulty(
    "commit.stale",
    "calls-overlap",
    "position() takes no lock, and can pair a new state with an old version.",
)
class TornPosition(Versioned):
    def position(self):
        return self.real, self.version


@faulty(
    "commit.stale",
    "calls-overlap",
    "An outside change works out its version before it takes the lock.",
)
class NumbersBeforeLocking(Versioned):
    def overwrite(self, state):
        version = self.version + 1
        with self.moving:
            self.real, self.version = state, version


@faulty(
    "commit.stale",
    "calls-overlap",
    "A commit gives up if the lock is busy, even with a mere reader.",
)
class GivesUpWhenBusy(Versioned):
    def commit(self, action, version):
        if not self.moving.acquire(blocking=False):
            return False
        try:
            return super().commit(action, version)
        finally:
            self.moving.release()


@faulty(
    "commit.stale",
    "threads-wait-for-each-other",
    "Commit and overwrite take two locks in opposite orders.",
    hangs=True,
)
class LocksInTwoOrders(Versioned):
    def __init__(self, game, state, seed):
        self.history = threading.RLock()
        super().__init__(game, state, seed)

    def overwrite(self, state):
        with self.history:
            super().overwrite(state)
