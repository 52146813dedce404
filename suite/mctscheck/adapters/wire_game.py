"""The game of a program that answers for its own rules. A state is the moves played so far."""

from collections.abc import Callable
from functools import lru_cache

from mctscheck.adapters.wire_messages import Reply, Request, WireFault
from mctscheck.subgames import Line, Name


class WireGame:
    def __init__(self, name: str, ask: Callable[[Request], Reply]) -> None:
        self._rules = lru_cache(maxsize=4096)(
            lambda moves: ask(Request("rules", name=name, moves=moves))
        )

    def initial(self) -> Line:
        return ()

    def apply(self, moves: Line, action: Name) -> Line:
        return (*moves, action)

    def actions(self, moves: Line) -> list[Name]:
        actions = self._rules(moves).actions
        if actions is None:
            raise WireFault('the reply to "rules" has no "actions"; at the end they are []')
        return actions

    def player(self, moves: Line) -> int | None:
        return self._rules(moves).player

    def payoff(self, moves: Line) -> float:
        payoff = self._rules(moves).payoff
        if payoff is None:
            raise WireFault('the reply to "rules" has no "payoff", though the game is over')
        return payoff

    def chance(self, moves: Line, action: Name) -> float:
        odds, actions = self._rules(moves).chance, self.actions(moves)
        if len(odds) != len(actions):
            raise WireFault('where "player" is 0, "chance" needs a probability for each action')
        return odds[actions.index(action)]

    def describe(self, moves: Line) -> str | None:
        return self._rules(moves).text
