"""A built-in game whose states are the moves played so far, for engines with their own board."""

from functools import reduce
from typing import Any

from mctscheck_spec.games import load_game

Moves = tuple[int, ...]


class MovesGame:
    def __init__(self, name: str) -> None:
        self.name = name
        self._game = load_game(name)

    def initial(self) -> Moves:
        return ()

    def actions(self, moves: Moves, /) -> list[int]:
        return self._game.actions(self.state(moves))

    def apply(self, moves: Moves, action: int, /) -> Moves:
        return (*moves, action)

    def player(self, moves: Moves, /) -> int:
        return self._game.player(self.state(moves))

    def payoff(self, moves: Moves, /) -> float:
        return self._game.payoff(self.state(moves))

    def state(self, moves: Moves) -> Any:
        """The built-in game's own state after `moves`."""
        return reduce(self._game.apply, moves, self._game.initial())
