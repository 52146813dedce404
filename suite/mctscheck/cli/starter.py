"""An adapter for mctscheck. It passes as it stands: put your own board and engine in its place."""

from typing import Any

import mctscheck
from mctscheck import Node, Result, adapter


class MyGame:
    """Five methods around the board that you have. Here: take 1 to 3 stones; the last one wins."""

    def initial(self) -> Any:
        """A new board. It may be any object, mutable or not."""
        return 21, 1

    def actions(self, board: Any) -> list[Any]:
        """The legal moves, of any kind and in any order; none at the end of the game."""
        return [take for take in (1, 2, 3) if take <= board[0]]

    def apply(self, board: Any, action: Any) -> Any:
        """A new board, with the move made. Copy yours first if it moves in place."""
        return board[0] - action, -board[1]

    def player(self, board: Any) -> Any:
        """+1 or -1. At the end of the game: who would move next."""
        return board[1]

    def payoff(self, board: Any) -> Any:
        """At the end of the game: the result for player +1, from -1 to 1."""
        return -board[1]


@adapter(game=MyGame())
def search(game: Any, board: Any, iterations: int, seed: int) -> Result:
    """Search `board` for the player to move. It is yours to change, and `game` may go unused."""
    found = mctscheck.search(game, board, iterations, seed, compiled=False)  # Your engine here.
    # The action alone is enough for a check. With the tree, more rules can be checked.
    return Result(found.action, export(found.tree))


def export(node: Any) -> Node:
    """Your node as (the action that leads to it, its visits, its total value, its children)."""
    return Node(node.action, node.n, node.w, [export(child) for child in node.children or []])
