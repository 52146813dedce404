"""What the engine and the oracle ask of any game before they start."""

from collections.abc import Hashable
from typing import Any

from mctscheck_spec.checked import checked
from mctscheck_spec.game import Game, InputError
from mctscheck_spec.table import Table


def starting_state[State: Hashable](game: Game[State], state: State | None) -> State:
    """`state`, or the game's start for None."""
    if isinstance(game, Table) and state is not None and state not in range(len(game.states)):
        raise InputError(f"the table's states are 0 to {len(game.states) - 1}, not {state!r}")
    return checked(game).initial() if state is None else state


def has_chance(game: Any) -> bool:
    """Whether chance may move somewhere in `game`."""
    if isinstance(game, Table):
        return any(row.chance for row in game.states)
    return hasattr(game, "chance")
