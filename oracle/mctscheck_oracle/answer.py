"""What the oracle says of one position."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import cached_property

from mctscheck_spec.game import CHANCE, Game

type Value = float | Fraction


class Answer:
    """A position under optimal play."""

    def __init__(self, value: Value, best: list[int], distance: Callable[[], int]) -> None:
        self.value = value
        """For player +1. A Fraction in a game with chance or rewards."""
        self.best = best
        """Every optimal action, ascending. Empty at the end and where chance moves."""
        self._distance = distance

    @cached_property
    def distance(self) -> int:
        """Plies to the end: whoever is ahead hurries (if level, +1); the other and chance delay."""
        return self._distance()

    def __repr__(self) -> str:
        return f"Answer(value={self.value}, best={self.best})"


def best_actions[State: Hashable](
    game: Game[State], state: State, is_optimal: Callable[[int, State], bool]
) -> list[int]:
    """The actions that `is_optimal(action, next state)` accepts. Chance has none."""
    actions = [] if game.player(state) == CHANCE else game.actions(state)
    best = [action for action in actions if is_optimal(action, game.apply(state, action))]
    # Only numbers are sure to have an order.
    return sorted(best) if all(isinstance(action, int) for action in best) else best
