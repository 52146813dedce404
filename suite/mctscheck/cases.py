"""A case: everything needed to judge one rule again. It is data only, and names no code."""

from typing import Literal

from msgspec import Struct

from mctscheck_spec.table import Table


class Position(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A state of a table game."""

    game: Table
    state: int = 0
    origin: str | None = None
    """For an engine wired to one game: that game. The table then holds what can still happen."""
    moves: tuple[int, ...] = ()
    """The moves of `origin` that lead to `state`."""

    @property
    def actions(self) -> tuple[int, ...]:
        return self.game.states[self.state].actions

    @property
    def mover(self) -> int:
        return self.game.player(self.state)

    def after(self, action: int) -> "Position":
        moves = (*self.moves, action) if self.origin else ()
        return Position(self.game, self.game.apply(self.state, action), self.origin, moves)


class Search(Struct, frozen=True, forbid_unknown_fields=True):
    """One call of an engine."""

    position: Position
    iterations: int
    seed: int


Operation = Literal[
    "search",
    "cancel",
    "deadline",
    "converge",
    "play",
    "move",
    "surprise",
    "jump",
    "stale",
    "illegal",
    "overtake",
    "race",
]


class Step(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One operation on a live engine. Its numbers fit any position, so steps can be dropped."""

    operation: Operation
    iterations: int = 0
    pick: int = 0
    """Which action or state, counted round among those that the operation can take."""
    call: int = 0
    """The game call in which the suite steps in, from 1."""


class Case(Struct, frozen=True, forbid_unknown_fields=True):
    rule: str
    searches: tuple[Search, ...]
    """With `steps`, the one search gives the position and seed that the live engine starts from."""
    steps: tuple[Step, ...] = ()
    schema: Literal[1] = 1
