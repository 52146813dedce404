"""What the oracle says of one position."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

Value: TypeAlias = float | Fraction


class Answer:
    """A position under optimal play."""

    def __init__(self, value: Value, best: list[int], distance: Callable[[], int]) -> None:
        self.value = value
        """For player +1. A Fraction in a game with chance."""
        self.best = best
        """Every optimal action, ascending. Empty at the end and where chance moves."""
        self._distance = distance

    @cached_property
    def distance(self) -> int:
        """Plies to the end: whoever is ahead hurries, and anyone else, chance too, delays."""
        return self._distance()

    def __repr__(self) -> str:
        return f"Answer(value={self.value}, best={self.best})"
