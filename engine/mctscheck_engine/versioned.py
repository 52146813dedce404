"""The real game, which searches read and only commits change."""

from collections import deque
from collections.abc import Hashable
from threading import RLock
from typing import Any, NamedTuple

from mctscheck_spec.game import Game
from mctscheck_spec.games.traits import starting_state

REMEMBERED_MOVES = 64


class Position(NamedTuple):
    state: Any
    version: int


class VersionedGame[State: Hashable]:
    """A game in progress. Every change raises its version. Safe to share between threads."""

    def __init__(self, game: Game[State], state: State | None = None) -> None:
        self.game = game
        self._lock = RLock()
        self._position = Position(starting_state(game, state), 0)
        self._recent: deque[tuple[int | None, Position]] = deque(maxlen=REMEMBERED_MOVES)

    def position(self) -> Position:
        """The state and its version, which belong together."""
        return self._position

    def commit(self, action: int | None, version: int | None) -> bool:
        """Play `action` if the game is still at `version` and it is legal there."""
        position = self._position
        if version != position.version or action is None:
            return False
        if action not in self.game.actions(position.state):
            return False
        # States are immutable, so the game's own code can run outside the lock.
        return self.replace(position, self.game.apply(position.state, action), action)

    def replace(self, position: Position, state: State, action: int | None = None) -> bool:
        """Go on to `state` and the next version, unless the game has left `position`."""
        with self._lock:
            landed = self._position is position
            if landed:
                self._change(action, state)
        return landed

    def overwrite(self, state: State) -> Position:
        """Set the state from outside, as after an undo. Every earlier result becomes stale."""
        with self._lock:
            self._change(None, state)
            return self._position

    def changes(self, since: int, until: int) -> list[tuple[int | None, Position]]:
        """The latest (action, position) pairs between two versions. None marks an overwrite."""
        with self._lock:
            return [change for change in self._recent if since < change[1].version <= until]

    def _change(self, action: int | None, state: State) -> None:
        self._position = Position(state, self._position.version + 1)
        self._recent.append((action, self._position))
