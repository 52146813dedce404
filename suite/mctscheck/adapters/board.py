"""A mutable board over any game."""

from collections.abc import Hashable

from mctscheck_spec.game import Game


class Board[State: Hashable]:
    """For engines that make and unmake moves."""

    def __init__(self, game: Game[State], state: State) -> None:
        self.game = game
        self.line = [state]

    @property
    def state(self) -> State:
        return self.line[-1]

    def push(self, action: int) -> None:
        self.line.append(self.game.apply(self.state, action))

    def pop(self) -> None:
        if len(self.line) == 1:
            raise IndexError("pop() without a push(): the board is at its first position")
        self.line.pop()

    def copy(self) -> Board[State]:
        twin = Board(self.game, self.state)
        twin.line = self.line.copy()
        return twin

    __copy__ = copy

    def actions(self) -> list[int]:
        return self.game.actions(self.state)

    def player(self) -> int:
        return self.game.player(self.state)

    def payoff(self) -> float:
        return self.game.payoff(self.state)
