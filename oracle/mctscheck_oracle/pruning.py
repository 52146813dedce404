"""Alpha-beta with a transposition table. Runs as it stands, and compiled.

Scores and windows are for player +1 throughout, so an extra turn needs no special case.
"""

from math import inf
from typing import Any, NamedTuple, Protocol

from mctscheck_oracle.cycles import require_no_cycle
from mctscheck_oracle.memos import Memo, Pair
from mctscheck_spec.compiling.vocabulary import Flag, compilable, stopped

INDEX_BITS = 32
"""A rank is an action's promise, and below that its index among the actions, counted down."""
LAST_INDEX = (1 << INDEX_BITS) - 1


@compilable
class Goal(NamedTuple):
    """What is scored: the payoff, or else how soon a payoff of `target` is reached."""

    least: float
    most: float
    """No unfinished position scores outside these two."""
    per_ply: float = 0.0
    """Added for each move. Where it is not 0, a payoff beyond `target` scores infinitely."""
    target: float = 0.0

    def at_end(self, game: Any, state: Any) -> float:
        payoff = float(game.payoff(state))
        if self.per_ply == 0:
            return payoff
        return 0.0 if payoff == self.target else (payoff - self.target) * inf


class Order(Protocol):
    @property
    def ends_first(self) -> bool:
        """Whether to look for a move that ends the game before searching any other."""

    @property
    def worth_storing(self) -> int:
        """A result that took fewer moves than this is cheaper to find again than to store."""

    def candidates(self, game: Any, state: Any, /) -> list[int]:
        """The actions to search, among which is a best one."""

    def promise(self, game: Any, state: Any, action: int, /) -> int:
        """The highest is searched first, and of equal ones the first listed."""


@compilable
class AsListed(NamedTuple):
    ends_first: bool = True
    worth_storing: int = 1

    def candidates(self, game: Any, state: Any, /) -> Any:
        return game.actions(state)

    def promise(self, game: Any, state: Any, action: int, /) -> int:
        return 0


@compilable
class ByPromise(NamedTuple):
    """By the game's own `promise(state, action)`, a number from 0 to 1000."""

    ends_first: bool = True
    worth_storing: int = 1

    def candidates(self, game: Any, state: Any, /) -> Any:
        return game.actions(state)

    def promise(self, game: Any, state: Any, action: int, /) -> int:
        return int(max(0, min(game.promise(state, action), 1000)))


@compilable
class Shortlisted(NamedTuple):
    """For a built-in game that can rule out moves by itself, with `shortlist(state)`."""

    ends_first: bool = False
    worth_storing: int = 4

    def candidates(self, game: Any, state: Any, /) -> Any:
        return game.shortlist(state)

    def promise(self, game: Any, state: Any, action: int, /) -> Any:
        return game.promise(state, action)


def prune(
    game: Any, state: Any, task: tuple[float, float, Goal, Order], memo: Memo, flag: Flag, room: int
) -> tuple[int, Pair]:
    """Score the unfinished `state` within `task`'s window, unless that takes over `room` positions.

    Returns 0 and the bounds found, or the depth at which it gave up.
    """
    alpha, beta, goal, order = task
    line: list[tuple[Any, list[int], int, int, float, float, float]] = []
    # The ranks of the untried actions of every state on the line, each state's best last.
    ranks, top, tried = [0], 0, 0
    while True:
        actions, first, tried_before = order.candidates(game, state), top, tried
        mover = game.player(state)
        best = best_end(game, state, mover, actions, goal) if order.ends_first else -mover * inf
        if best < beta if mover > 0 else best > alpha:
            memo.expect(game, state, actions)
            # Sorted by insertion, and here: compiled, no other function may touch a list.
            for index in range(len(actions) - 1, -1, -1):
                promise = order.promise(game, state, actions[index]) if len(actions) > 1 else 0
                rank, place = promise << INDEX_BITS | LAST_INDEX - index, top
                if top == len(ranks):
                    ranks.append(0)
                while place > first and ranks[place - 1] > rank:
                    ranks[place] = ranks[place - 1]
                    place -= 1
                ranks[place], top = rank, top + 1
        while True:
            low, high = (max(alpha, best), beta) if mover > 0 else (alpha, min(beta, best))
            if low < high and top > first:
                top, tried = top - 1, tried + 1
                after = game.apply(state, actions[LAST_INDEX - (ranks[top] & LAST_INDEX)])
                low, high = low - goal.per_ply, high - goal.per_ply
                least, most = known_bounds(game, after, len(game.actions(after)), goal, memo)
                if least < high and most > low and least < most:
                    break
                score = most if most <= low else least
            else:
                if tried - tried_before >= order.worth_storing or len(line) == 0:
                    bounds = remember(game, state, (alpha, beta), best, goal, memo)
                    if len(line) == 0 or stopped(flag):
                        return len(line), bounds
                score, top = best, first
                state, actions, first, tried_before, alpha, beta, best = line.pop()
                mover = game.player(state)
            best = better(mover, best, score + goal.per_ply)
        line.append((state, actions, first, tried_before, alpha, beta, best))
        if memo.positions() + len(line) >= room or stopped(flag):
            return len(line), (alpha, beta)
        require_no_cycle(after, line[len(line) // 2][0])
        state, alpha, beta = after, max(low, least), min(high, most)


def better(mover: int, one: float, other: float) -> float:
    return max(one, other) if mover > 0 else min(one, other)


def best_end(game: Any, state: Any, mover: int, actions: list[int], goal: Goal) -> float:
    """What the mover is sure of before any search."""
    best = -mover * inf
    for index in range(len(actions)):
        after = game.apply(state, actions[index])
        if len(game.actions(after)) == 0:
            best = better(mover, best, goal.at_end(game, after) + goal.per_ply)
    return best


def known_bounds(game: Any, state: Any, width: int, goal: Goal, memo: Memo) -> Pair:
    if width == 0:
        score = goal.at_end(game, state)
        return score, score
    known, bounds = memo.get(game, state)
    return bounds if known else (goal.least, goal.most)


def remember(game: Any, state: Any, window: Pair, best: float, goal: Goal, memo: Memo) -> Pair:
    """A score at or beyond an edge of the window is only a bound."""
    least, most = known_bounds(game, state, 1, goal, memo)
    if best > window[0]:
        least = max(least, best)
    if best < window[1]:
        most = min(most, best)
    memo.put(game, state, (least, most))
    return least, most
