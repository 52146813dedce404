"""Visits every position, children first. Runs as it stands, and compiled."""

from math import inf
from typing import Any, NamedTuple, Protocol

from mctscheck_oracle.cycles import require_no_cycle
from mctscheck_oracle.exact import exact
from mctscheck_oracle.memos import Memo, Pair
from mctscheck_spec.compiling.vocabulary import Flag, compilable, stopped
from mctscheck_spec.game import CHANCE, has_rewards


class Rule(Protocol):
    """Sums up a position as a pair: a value for player +1, and plies to the end."""

    def start(self, game: Any, state: Any, width: int, /) -> Pair:
        """The pair before any of the `width` children is counted."""

    def add(
        self, game: Any, state: Any, action: int, width: int, own: Pair, child: Pair, /
    ) -> Pair:
        """The pair once `child`, which `action` leads to, is counted too."""


class Optimal(Rule, Protocol):
    def through(self, game: Any, state: Any, action: int, child: Pair, /) -> Any:
        """The value of `action` for player +1, given the pair of the state that it leads to."""


def fold(game: Any, state: Any, rule: Rule, memo: Memo, flag: Flag, room: int) -> tuple[int, Pair]:
    """Store the pair of everything from `state` on, unless that takes over `room` positions.

    Returns 0 and the pair of `state`, or the depth at which it gave up.
    """
    line: list[tuple[Any, list[int], int, Pair]] = []
    actions, index = game.actions(state), 0
    own = rule.start(game, state, len(actions))
    while True:
        if index < len(actions):
            after = game.apply(state, actions[index])
            known, child = memo.get(game, after)
            if not known:
                line.append((state, actions, index, own))
                if memo.positions() + len(line) >= room or stopped(flag):
                    return len(line), own
                require_no_cycle(after, line[len(line) // 2][0])
                state, actions, index = after, game.actions(after), 0
                own = rule.start(game, state, len(actions))
                memo.expect(game, state, actions)
                continue
        else:
            memo.put(game, state, own)
            if len(line) == 0 or stopped(flag):
                return len(line), own
            child = own
            state, actions, index, own = line.pop()
        own = rule.add(game, state, actions[index], len(actions), own, child)
        index += 1


def leader(value: float) -> int:
    """Who wants the game over soon. In a level game, that is taken to be player +1."""
    return 1 if value >= 0 else -1


def preferred(mover: int, own: Pair, child: Pair) -> Pair:
    """The better of `own` and a move to `child`: by value, and then by distance."""
    value, plies = child[0], child[1] + 1
    if value == own[0]:
        return (value, plies) if mover * leader(value) * (own[1] - plies) > 0 else own
    return (value, plies) if (value > own[0]) == (mover > 0) else own


@compilable
class Minimax(NamedTuple):
    unused: int = 0
    """numba needs a field."""

    def start(self, game: Any, state: Any, width: int, /) -> Pair:
        return (-game.player(state) * inf if width else float(game.payoff(state))), 0.0

    def add(
        self, game: Any, state: Any, action: int, width: int, own: Pair, child: Pair, /
    ) -> Pair:
        return preferred(game.player(state), own, child)

    def through(self, game: Any, state: Any, action: int, child: Pair, /) -> Any:
        return child[0]


class Expectiminimax:
    """In exact fractions, so that equal sums compare as equal. Chance delays the end."""

    def __init__(self, game: Any) -> None:
        self._discount = exact(game.discount) if has_rewards(game) else None

    def start(self, game: Any, state: Any, width: int, /) -> Pair:
        if width == 0:
            return exact(float(game.payoff(state))), 0
        return (0 if game.player(state) == CHANCE else -game.player(state) * inf), 0

    def through(self, game: Any, state: Any, action: int, child: Pair, /) -> Any:
        if self._discount is None:
            return child[0]
        return exact(game.reward(state, action)) + discounted(self._discount, child)

    def add(
        self, game: Any, state: Any, action: int, width: int, own: Pair, child: Pair, /
    ) -> Pair:
        value = self.through(game, state, action, child)
        if game.player(state) != CHANCE:
            return preferred(game.player(state), own, (value, child[1]))
        odds = exact(game.chance(state, action))
        return (own[0] + odds * value, max(own[1], child[1] + 1)) if odds else own


def discounted(discount: Any, child: Pair) -> Any:
    """`child`'s value as seen one move earlier. A payoff comes with the last move, undiscounted."""
    return discount * child[0] if child[1] else child[0]


@compilable
class RandomPlay(NamedTuple):
    """The expectation when both players choose uniformly."""

    rewarded: bool
    discount: float

    def start(self, game: Any, state: Any, width: int, /) -> Pair:
        return (0.0 if width else float(game.payoff(state))), 0.0

    def add(
        self, game: Any, state: Any, action: int, width: int, own: Pair, child: Pair, /
    ) -> Pair:
        odds = game.chance(state, action) if game.player(state) == CHANCE else 1 / width
        value = child[0]
        if self.rewarded:
            value = game.reward(state, action) + discounted(self.discount, child)
        return own[0] + odds * value, own[1] + odds * (child[1] + 1)
