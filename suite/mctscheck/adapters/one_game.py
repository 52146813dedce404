"""A built-in game whose states are the moves played so far, for engines with their own board."""

from functools import lru_cache
from typing import Any

from mctscheck_spec.games import load_game

Moves = tuple[int, ...]


class MovesGame:
    def __init__(self, name: str) -> None:
        self.name = name
        self._game = load_game(name)
        self.state = lru_cache(maxsize=4096)(self._state)
        """The built-in game's own state after some moves."""

    def __reduce__(self) -> tuple[Any, ...]:
        return MovesGame, (self.name,)

    def initial(self) -> Moves:
        return ()

    def actions(self, moves: Moves, /) -> list[int]:
        return self._game.actions(self.state(tuple(moves)))

    def apply(self, moves: Moves, action: int, /) -> Moves:
        return (*moves, action)

    def player(self, moves: Moves, /) -> int:
        return self._game.player(self.state(tuple(moves)))

    def payoff(self, moves: Moves, /) -> float:
        return self._game.payoff(self.state(tuple(moves)))

    def describe(self, moves: Moves, /) -> str:
        game: Any = self._game
        return str(game.describe(self.state(tuple(moves))))

    def _state(self, moves: Moves) -> Any:
        if not moves:
            return self._game.initial()
        return self._game.apply(self.state(moves[:-1]), moves[-1])
