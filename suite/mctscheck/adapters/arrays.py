"""A game as arrays, for engines built on JAX and the like."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mctscheck.adapters.estimates import estimates, legal_priors
from mctscheck.adapters.watched import WatchedGame
from mctscheck_spec.build import tabulate
from mctscheck_spec.game import Game, InputError
from mctscheck_spec.table import Table


class Arrays(NamedTuple):
    """Shapes are [states] or [states, actions]. Values are for player +1."""

    root: int
    legal: NDArray[np.bool_]
    successor: NDArray[np.int32]
    """The same state where the action is illegal."""
    chance: NDArray[np.float32]
    player: NDArray[np.int32]
    payoff: NDArray[np.float32]
    """0 before the end."""
    value: NDArray[np.float32]
    prior: NDArray[np.float32]
    reward: NDArray[np.float32]


def as_arrays(game: Game[Any], state: Any, *, pad: bool = False) -> Arrays:
    """`game` from `state` on. `pad` rounds both sizes up to powers of two."""
    if isinstance(game, WatchedGame):
        return _arrays(game.table, pad)._replace(root=state)
    return _arrays(tabulate(game, state), pad)


@lru_cache(maxsize=64)
def _arrays(table: Table, pad: bool) -> Arrays:
    actions = [action for row in table.states for action in row.actions] or [0]
    if min(actions) < 0:
        raise InputError(f"action {min(actions)} is negative, so it cannot be a column")
    sizes = (len(table.states), max(actions) + 1)
    height, width = (1 << (size - 1).bit_length() if pad else size for size in sizes)
    arrays = Arrays(
        root=0,
        legal=np.zeros((height, width), np.bool_),
        successor=np.repeat(np.arange(height, dtype=np.int32)[:, None], width, axis=1),
        chance=np.zeros((height, width), np.float32),
        player=np.ones(height, np.int32),
        payoff=np.zeros(height, np.float32),
        value=np.zeros(height, np.float32),
        prior=np.zeros((height, width), np.float32),
        reward=np.zeros((height, width), np.float32),
    )
    for state, (row, estimate) in enumerate(zip(table.states, estimates(table), strict=True)):
        columns = list(row.actions)
        arrays.legal[state, columns] = True
        arrays.successor[state, columns] = row.successors
        arrays.chance[state, columns] = row.chance or 0
        arrays.reward[state, columns] = row.rewards or 0
        arrays.player[state] = row.player
        arrays.payoff[state] = row.payoff or 0
        arrays.value[state] = estimate.value
        arrays.prior[state, columns] = list(legal_priors(table, state).values())
    for array in arrays[1:]:
        array.flags.writeable = False  # They are cached.
    return arrays
