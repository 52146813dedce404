"""A game cut off after so many plies, for depth-limited search."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

from mctscheck_spec.checked import finite
from mctscheck_spec.game import Game, InputError, discount_of, has_rewards
from mctscheck_spec.games.traits import has_chance

type Cut = tuple[Any, int]
"""A state of the whole game, and the plies that are left."""


class Horizon:
    def __init__(self, game: Any, heuristic: Callable[[Any], float], depth: int) -> None:
        self.game, self.heuristic, self.depth = game, heuristic, depth
        self.rewarded, self.discount = has_rewards(game), discount_of(game)

    def initial(self) -> Cut:
        return self.game.initial(), self.depth

    def actions(self, state: Cut, /) -> list[int]:
        return self.game.actions(state[0]) if state[1] else []

    def apply(self, state: Cut, action: int, /) -> Cut:
        return self.game.apply(state[0], action), state[1] - 1

    def player(self, state: Cut, /) -> Any:
        return self.game.player(state[0])

    def reward(self, state: Cut, action: int, /) -> Any:
        return self.game.reward(state[0], action)

    def payoff(self, state: Cut, /) -> float:
        is_cut_off = self.game.actions(state[0])
        if is_cut_off:
            # It passes for a payoff here, but unlike one it lies a move further on.
            weight = self.discount if self.depth else 1.0
            return weight * finite("heuristic", state[0], self.heuristic(state[0]))
        return float(self.game.payoff(state[0]))


class ChanceHorizon(Horizon):
    def chance(self, state: Cut, action: int, /) -> Any:
        return self.game.chance(state[0], action)


def with_horizon(game: Any, heuristic: Callable[[Any], float] | None, depth: Any) -> Game[Any]:
    if not isinstance(depth, Integral) or int(depth) < 0:
        raise InputError(f"depth must be a whole number of at least 0, not {depth!r}")
    kind = ChanceHorizon if has_chance(game) else Horizon
    return kind(game, heuristic or (lambda _: 0.0), int(depth))
