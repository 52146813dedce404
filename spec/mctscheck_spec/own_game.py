"""An engine's own game, put together from functions."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any

from mctscheck_spec.game import InputError


class OwnGame:
    """For `@adapter(game=...)`. Give `play` in place of `apply` for a board that moves in place."""

    def __init__(
        self,
        *,
        initial: Callable[[], Any],
        actions: Callable[[Any], Iterable[Any]],
        player: Callable[[Any], int],
        payoff: Callable[[Any], float],
        apply: Callable[[Any, Any], Any] | None = None,
        play: Callable[[Any, Any], object] | None = None,
        chance: Callable[[Any, Any], float] | None = None,
        describe: Callable[[Any], object] | None = None,
        name: str = "your game",
    ) -> None:
        if (apply is None) == (play is None):
            raise InputError(
                "OwnGame needs just one of apply=, which returns a new board, and play=, which "
                "changes the board that it is given"
            )
        self.name, self.initial, self.actions = name, initial, actions
        self.player, self.payoff = player, payoff
        self.apply, self._play = apply or self._play_on_a_copy, play
        # Whether a game has these two says something, so they are left out unless they are given.
        if chance:
            self.chance = chance
        if describe:
            self.describe = describe

    def _play_on_a_copy(self, board: Any, action: Any) -> Any:
        assert self._play
        board = deepcopy(board)
        self._play(board, action)
        return board
