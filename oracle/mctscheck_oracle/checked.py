"""Questions to a game, which refuse answers that would make the solution meaningless."""

from math import inf
from typing import Any

from mctscheck_spec.game import InputError


def final_payoff(game: Any, state: Any) -> float:
    payoff = float(game.payoff(state))
    if not abs(payoff) < inf:
        raise InputError("a payoff is not a finite number")
    return payoff


def chooser(game: Any, state: Any) -> int:
    mover: int = game.player(state)
    if mover != 1 and mover != -1:
        raise InputError(
            "player(state) must be +1 or -1, or 0 in a game with a method chance(state, action)"
        )
    return mover


def require_no_cycle(state: Any, halfway: Any) -> None:
    """A line that goes round in circles sooner or later ends in the state that is halfway down."""
    if state == halfway:
        raise InputError("the game has a cycle: a position recurs, so a line never ends")
