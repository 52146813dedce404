"""An engine's own game as the suite sees it: each state is a line of moves, each action an int.

A *line* names a position by the moves that lead to it, such as ("e2e4", "e7e5"). It can be saved,
hashed and sent to another process, whatever the game's own states are. adapters/rulebook.py
answers for the game behind it.
"""

from functools import lru_cache
from typing import Literal, NamedTuple, Protocol

Name = int | str
"""What a move is called: an int stands for itself, and any other action for its text."""
Line = tuple[Name, ...]


class Named(int):
    """The number of an action that is no int. It prints as the action, in every message."""

    name: Name

    def __repr__(self) -> str:
        return str(self.name)

    def __bool__(self) -> bool:
        """So that `action or 0` keeps the name of the first action."""
        return True

    def __reduce__(self) -> tuple[object, ...]:
        return named, (int(self), self.name)


@lru_cache(maxsize=1 << 16)
def named(number: int, name: Name) -> Named:
    action = Named(number)
    action.name = name
    return action


def name_of(action: int) -> Name:
    return action.name if isinstance(action, Named) else action


_MOST_MOVES_TOLD = 130
"""A longer line would fill the screen. A saved case holds all of it."""


def in_words(line: Line) -> str:
    if len(line) > _MOST_MOVES_TOLD:
        return f"{len(line)} moves, ending in [{', '.join(map(str, line[-4:]))}]"
    return f"the moves [{', '.join(map(str, line))}]" if line else "no move"


class Turn(NamedTuple):
    """What a game says of one position."""

    player: int
    actions: tuple[int, ...]
    """Ascending."""
    payoff: float | None = None
    odds: tuple[float, ...] = ()


class Rules(Protocol):
    def turn(self, line: Line) -> Turn: ...

    def draw(self, line: Line) -> str | None:
        """The position in the game's own words, if it has any."""

    def number(self, line: Line, action: object) -> int | None:
        """The suite's number for what an engine calls an action there, be it legal or not."""


LOADED: dict[str, Rules] = {}
"""The games of the engine that this process has loaded, by name."""


MOST_SOLVED_LINES = 50_000
Known = Literal["solved", "tactics", "rules"]


class Subgame(NamedTuple):
    """All that can follow `start` in the game `name`."""

    name: str
    start: Line
    known: Known = "rules"
    """How much the suite works out: every value, the next few plies, or nothing."""

    @property
    def rules(self) -> Rules:
        return LOADED[self.name]

    def initial(self) -> Line:
        return self.start

    def actions(self, line: Line, /) -> list[int]:
        return list(self.rules.turn(line).actions)

    def apply(self, line: Line, action: int, /) -> Line:
        return (*line, name_of(action))

    def player(self, line: Line, /) -> int:
        return self.rules.turn(line).player

    def payoff(self, line: Line, /) -> float:
        payoff = self.rules.turn(line).payoff
        assert payoff is not None, "the game is not over"
        return payoff

    def chance(self, line: Line, action: int, /) -> float:
        turn = self.rules.turn(line)
        return turn.odds[turn.actions.index(action)]
