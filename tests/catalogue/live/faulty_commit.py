"""Mistakes in playing a result into the real game."""

from catalogue.bases.live import Background, Versioned
from catalogue.labels import faulty


@faulty("commit.stale", "version-not-compared", "The version is never compared.")
class IgnoresVersion(Versioned):
    def is_current(self, version):
        return True


@faulty("commit.stale", "version-not-compared", "Positions are compared in place of versions.")
class ComparesPositions(Versioned):
    def __init__(self, game, state, seed):
        self.positions = {0: state}
        super().__init__(game, state, seed)

    def overwrite(self, state):
        with self.moving:
            super().overwrite(state)
            self.positions[self.version] = state

    def is_current(self, version):
        return self.positions.get(version) == self.real


@faulty("commit.stale", "version-reused", "An outside change keeps the version.")
class OverwriteKeepsVersion(Versioned):
    def play(self, action):
        super().overwrite(self.game.apply(self.real, action))

    def overwrite(self, state):
        self.real = state


@faulty("commit.stale", "version-reused", "An outside change starts the versions again from 0.")
class VersionsStartOver(Versioned):
    def play(self, action):
        super().overwrite(self.game.apply(self.real, action))

    def overwrite(self, state):
        self.real, self.version = state, 0


@faulty(
    "commit.stale",
    "version-read-late",
    "A result takes the version at the end of its search, not at the start.",
)
class StampsAtTheEnd(Background, Versioned):
    def result(self):
        self.searched_version = self.version
        return super().result()


@faulty("commit.stale", "rejection-has-effect", "A rejected commit still raises the version.")
class RejectionRaisesVersion(Versioned):
    def commit(self, action, version):
        with self.moving:
            landed = super().commit(action, version)
            self.version += not landed
            return landed


@faulty(
    "commit.legal", "legality-not-checked", "The action is trusted whenever the version is right."
)
class TrustsAction(Versioned):
    def is_legal(self, action):
        return True


@faulty(
    "commit.legal", "legality-not-checked", "An illegal action is dropped, yet reported as played."
)
class ReportsIllegalAsPlayed(Versioned):
    def commit(self, action, version):
        with self.moving:
            return super().commit(action, version) or self.is_current(version)


@faulty("commit.once", "commit-not-atomic", "Nothing locks the commit.")
class CommitsWithoutLock(Versioned):
    def commit(self, action, version):
        if not (self.is_current(version) and self.is_legal(action)):
            return False
        self.play(action)
        return True


@faulty("commit.once", "commit-not-atomic", "The version is compared before the lock is taken.")
class ComparesOutsideLock(Versioned):
    def commit(self, action, version):
        state, current = self.position()
        if version != current or action not in self.game.actions(state):
            return False
        with self.moving:
            self.overwrite(self.game.apply(state, action))
        return True
