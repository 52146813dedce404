"""The game that an engine is handed: it counts every call, and lets the suite step in."""

import traceback
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from msgspec.structs import replace

from mctscheck.adapters.board import Board
from mctscheck.adapters.estimates import estimates
from mctscheck.adapters.tracebacks import quote, user_lines
from mctscheck.subgames import Subgame
from mctscheck_spec.game import Estimate
from mctscheck_spec.table import Table

if TYPE_CHECKING:
    from mctscheck.adapters.environment import Environment

Hook = Callable[[str, int], None]
"""Called at the start of a game call, with the method's name and the state."""

MisuseKind = Literal[
    "FOREIGN_STATE",
    "EARLY_PAYOFF",
    "NO_ACTION",
    "REWARD_ELSEWHERE",
    "ILLEGAL_ACTION",
    "ACTION_AFTER_THE_END",
    "STEP_AFTER_THE_END",
    "STEP_AFTER_TRUNCATION",
]


class Misuse(NamedTuple):
    """A call that the game refuses."""

    kind: MisuseKind
    what: str
    lines: tuple[str, ...]

    @property
    def rule(self) -> str:
        return "env.stops" if self.kind.startswith("STEP_") else "rollout.legal"


class Refused(ValueError):
    """It carries the misuse, as a game that was copied by pickle is not the one that is watched."""

    misuse: Misuse | None = None


class Watch:
    """The suite's side of a game that an engine is handed."""

    def __init__(self, played: Table | Subgame) -> None:
        self.played = played
        self.hidden = isinstance(played, Table) and played.hidden
        self.handed: Any = self
        """The engine's side."""
        self.hook: Hook | None = None
        self.stepped = False
        """Whether any search has asked for the game as an environment."""
        self.at_ends = -0.5
        """In an own game, the evaluator gives a finished game this multiple of its payoff."""
        self.max_steps: int | None = None
        """After how many steps those environments are truncated."""
        self.reset()

    def reset(self) -> None:
        self.calls = 0
        self.misuse: Misuse | None = None
        """The first illegal call. It is kept in case the engine swallows the exception."""
        self.paid = self.estimated_an_end = False
        """Whether any payoff was asked for; whether a finished game was given to the evaluator."""
        self.boards: list[Board[Any]] = []
        self.picks: list[list[tuple[int, int]]] = []
        """Where states cannot be traced: for each playout, which of how many actions it took."""

    def refuse(self, kind: MisuseKind, what: str) -> ValueError:
        self.misuse = self.misuse or Misuse(kind, what, user_lines(traceback.extract_stack()))
        error = Refused(what)
        error.misuse = self.misuse
        return error


class WatchedGame(Watch):
    def __init__(self, table: Table, discount: float | None = None) -> None:
        """With the engine's declared `discount`, which changes no probe's right answer."""
        super().__init__(table)
        self.table = table if discount is None else replace(table, discount=discount)
        self.discount, self.rewarded = self.table.discount, self.table.rewarded
        # Dicts, so that a state that is no row of the table is refused, a negative one too.
        self._rows = dict(enumerate(table.states))
        self._moves = dict(enumerate(table.moves))

    def initial(self) -> int:
        return self.table.start

    def actions(self, state: int, /) -> list[int]:
        self.calls += 1
        if self.hook:
            self.hook("actions", state)
        try:
            return list(self._rows[state].actions)
        except KeyError, TypeError:
            raise self._refuse("actions", state) from None

    def apply(self, state: int, action: int, /) -> int:
        self.calls += 1
        if self.hook:
            self.hook("apply", state)
        try:
            return self._moves[state][action]
        except KeyError, TypeError:
            raise self._refuse("apply", state, action) from None

    def player(self, state: int, /) -> int:
        self.calls += 1
        if self.hook:
            self.hook("player", state)
        try:
            return self._rows[state].player
        except KeyError, TypeError:
            raise self._refuse("player", state) from None

    def payoff(self, state: int, /) -> float:
        self.calls += 1
        if self.hook:
            self.hook("payoff", state)
        if not self._knows(state) or (payoff := self._rows[state].payoff) is None:
            raise self._refuse("payoff", state)
        self.paid = True
        return payoff

    def reward(self, state: int, action: int, /) -> float:
        self.calls += 1
        if self.hook:
            self.hook("reward", state)
        try:
            _ = self._moves[state][action]
        except KeyError, TypeError:
            raise self._refuse("reward", state, action) from None
        return self.table.reward(state, action)

    def evaluate(self, state: int, /) -> Estimate:
        self.calls += 1
        if self.hook:
            self.hook("evaluate", state)
        if not self._knows(state):
            raise self._refuse("evaluate", state)
        self.estimated_an_end |= not self._rows[state].actions
        value, priors = estimates(self.table)[state]
        return Estimate(value, dict(priors))

    def chance(self, state: int, action: int, /) -> float:
        return self.table.chance(state, action)

    def observation(self, state: int, player: int, /) -> Hashable:
        return self.table.observation(state, player)

    def worlds(self, state: int, /) -> list[tuple[int, float]]:
        return self.table.worlds(state)

    def board(self, state: int, /) -> Board[int]:
        self.boards.append(Board(self, state))
        return self.boards[-1]

    def env(self, state: int, /, seed: int | None = None) -> Environment:
        from mctscheck.adapters.environment import Environment

        self.stepped = True
        return Environment(self, state, seed, max_steps=self.max_steps)

    def _knows(self, state: object) -> bool:
        return isinstance(state, Hashable) and state in self._rows

    def _refuse(self, method: str, state: int, action: object = None) -> ValueError:
        kind: MisuseKind
        if not self._knows(state):
            kind = "FOREIGN_STATE"
            what = f"{method}() was given {quote(repr(state))}, which is no state of this game"
        elif method == "payoff":
            kind, what = "EARLY_PAYOFF", "payoff() was asked of a game that is not over"
        elif legal := self._rows[state].actions:
            kind = "ILLEGAL_ACTION"
            what = f"{method}() was given action {quote(repr(action))}; the legal ones are {legal}"
        else:
            kind = "ACTION_AFTER_THE_END"
            what = f"{method}() was given action {quote(repr(action))} after the end of the game"
        if kind in ("ILLEGAL_ACTION", "ACTION_AFTER_THE_END"):
            moved = any((action, state) in [*moves.items()] for moves in self._moves.values())
            kind = "REWARD_ELSEWHERE" if method == "reward" and moved else kind
            kind = "NO_ACTION" if action is None and kind == "ILLEGAL_ACTION" else kind
        return self.refuse(kind, what)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return WatchedGame, (self.table,)
