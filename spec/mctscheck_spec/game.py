"""The protocols that a game implements."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

CHANCE = 0
"""What `player` returns where chance moves."""

END_EVERY_LINE = "Put a move counter in the state, and end the game at some limit"
"""What to write where a line of play need never end."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and is fit to show as it is."""


class Game[State: Hashable](Protocol):
    """A finite zero-sum game for players +1 and -1. States are immutable and hashable."""

    def initial(self) -> State:
        """The state in which play starts."""

    def actions(self, state: State, /) -> list[int]:
        """A fresh list of the legal actions, ascending; empty exactly at the end."""

    def apply(self, state: State, action: int, /) -> State:
        """The state after `action`."""

    def player(self, state: State, /) -> int:
        """Who moves: +1, -1 or CHANCE. At the end, who would move next."""

    def payoff(self, state: State, /) -> float:
        """The result of a finished game for player +1, in [-1, 1]."""


class ChanceGame[State: Hashable](Game[State], Protocol):
    """A game in which chance moves at some states."""

    def chance(self, state: State, action: int, /) -> float:
        """The probability of `action` where chance moves."""


class HiddenGame[State: Hashable](ChanceGame[State], Protocol):
    """A game in which a player cannot see the whole state."""

    def observation(self, state: State, player: int, /) -> Hashable:
        """All that `player` has seen and done so far."""

    def worlds(self, state: State, /) -> Sequence[tuple[State, float]]:
        """The states that the mover cannot tell from `state`, with their probabilities."""


class RewardGame[State: Hashable](Game[State], Protocol):
    """A game that pays along the way. It may have either member without the other.

    With g the discount, a line of T moves is worth r0 + g*r1 + ... + g**(T-1) * (r_last + payoff).
    A move of chance counts like any other.
    """

    @property
    def discount(self) -> float:
        """Above 0, and at most 1."""

    def reward(self, state: State, action: int, /) -> float:
        """What that move pays player +1, whoever makes it."""


class Estimate(NamedTuple):
    """An evaluator's opinion of one state."""

    value: float
    """For player +1, in [-1, 1]."""
    priors: Mapping[int, float]
    """A weight for each legal action. Like a network's, it may weigh illegal actions too."""


def hides_information(game: Game[Any]) -> bool:
    """Whether a search must keep to `worlds`. A game that always has the method sets `hidden`."""
    return bool(getattr(game, "hidden", hasattr(game, "worlds")))


def has_rewards(game: Game[Any]) -> bool:
    """Whether a line is worth anything but its payoff.

    A game that always has `reward` and `discount` sets `rewarded`.
    """
    if hasattr(game, "rewarded"):
        return bool(game.rewarded)
    return hasattr(game, "reward") or getattr(game, "discount", 1) != 1


def discount_of(game: Game[Any]) -> float:
    return float(getattr(game, "discount", 1))
