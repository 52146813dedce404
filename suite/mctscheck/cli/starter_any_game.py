"""An adapter for mctscheck. It passes as it stands: put your own engine in its place."""

from typing import Any

import mctscheck
from mctscheck import Game, Node, Result, adapter


# Every declaration is optional. For more, add for example supports={"chance", "extra_turns"}.
@adapter(c=2**0.5)
def search(game: Game[Any], state: Any, iterations: int, seed: int) -> Result:
    """Search `state` for the player to move.

    game.actions(state)        the legal actions; empty at the end of the game
    game.apply(state, action)  the next state
    game.player(state)         +1 or -1
    game.payoff(state)         at the end: the result for player +1, from -1 to 1
    """
    found = mctscheck.search(game, state, iterations, seed)  # Call your engine here.
    # The action alone is enough for a check. With the tree, more rules can be checked.
    return Result(found.action, export(found.tree))


def export(node: Any) -> Node:
    """Your node as (the action that leads to it, its visits, its total value, its children)."""
    return Node(node.action, node.n, node.w, [export(child) for child in node.children or []])
