"""Alpha-beta with a transposition table. Runs as it stands, and compiled.

Scores and windows are for player +1 throughout, so an extra turn needs no special case.
"""

from math import inf
from typing import Any, NamedTuple, Protocol

from mctscheck_oracle.cycles import require_no_cycle
from mctscheck_oracle.memos import Memo, Pair
from mctscheck_spec.compiling.vocabulary import Flag, compilable, stopped

FIRST = 1 << 40
"""The rank from which a position's actions are counted down."""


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

    def next(self, game: Any, state: Any, actions: list[int], rank: int, /) -> tuple[int, int]:
        """The best-ranked action below `rank` and its own rank, which is -1 if none is left."""


@compilable
class AsListed(NamedTuple):
    ends_first: bool = True

    def next(self, game: Any, state: Any, actions: list[int], rank: int, /) -> tuple[int, int]:
        index = FIRST - rank
        return (actions[index], rank - 1) if index < len(actions) else (0, -1)


@compilable
class ByPromise(NamedTuple):
    """By the game's own `promise(state, action)`, a whole number from 0 to 1000."""

    ends_first: bool = True

    def next(self, game: Any, state: Any, actions: list[int], rank: int, /) -> tuple[int, int]:
        action, top = 0, -1
        for index in range(len(actions)):
            # Whole, or two actions could share a rank, and one of them would never be searched.
            promise = int(max(0, min(game.promise(state, actions[index]), 1000)))
            own = promise * len(actions) + index
            if top < own < rank:
                action, top = actions[index], own
        return action, top


def prune(
    game: Any, state: Any, task: tuple[float, float, Goal, Order], memo: Memo, flag: Flag, room: int
) -> tuple[int, Pair]:
    """Score the unfinished `state` within `task`'s window, unless that takes over `room` positions.

    Returns 0 and the bounds found, or the depth at which it gave up.
    """
    alpha, beta, goal, order = task
    line: list[tuple[Any, list[int], int, float, float, float]] = []
    actions, rank = game.actions(state), FIRST
    best = best_end(game, state, actions, goal, order)
    while True:
        mover = game.player(state)
        low, high = (max(alpha, best), beta) if mover > 0 else (alpha, min(beta, best))
        action, below = order.next(game, state, actions, rank) if low < high else (0, -1)
        if below >= 0:
            after, rank = game.apply(state, action), below
            low, high = low - goal.per_ply, high - goal.per_ply
            replies = game.actions(after)
            least, most = known_bounds(game, after, len(replies), goal, memo)
            if least < high and most > low and least < most:
                line.append((state, actions, rank, alpha, beta, best))
                if memo.positions() + len(line) >= room or stopped(flag):
                    return len(line), (alpha, beta)
                require_no_cycle(after, line[len(line) // 2][0])
                state, actions, rank = after, replies, FIRST
                alpha, beta = max(low, least), min(high, most)
                memo.expect(game, state, actions)
                best = best_end(game, state, actions, goal, order)
                continue
            score = most if most <= low else least
        else:
            # What a look at the ends settles is cheaper to find again than to store.
            if rank != FIRST or len(line) == 0:
                bounds = remember(game, state, (alpha, beta), best, goal, memo)
                if len(line) == 0 or stopped(flag):
                    return len(line), bounds
            score = best
            state, actions, rank, alpha, beta, best = line.pop()
        best = better(game.player(state), best, score + goal.per_ply)


def better(mover: int, one: float, other: float) -> float:
    return max(one, other) if mover > 0 else min(one, other)


def best_end(game: Any, state: Any, actions: list[int], goal: Goal, order: Order) -> float:
    """What the mover is sure of before any search."""
    mover = game.player(state)
    best: float = -mover * inf
    for index in range(len(actions) if order.ends_first else 0):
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
