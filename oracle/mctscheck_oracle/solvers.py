"""The answer for one position."""

from collections.abc import Callable, Hashable
from functools import partial
from math import inf, nextafter
from typing import Any, Unpack

from mctscheck_oracle.answer import Answer, best_actions
from mctscheck_oracle.exhaustive import leader
from mctscheck_oracle.horizon import with_horizon
from mctscheck_oracle.pruning import AsListed, ByPromise, Goal, Order, Shortlisted, prune
from mctscheck_oracle.tables import adds_up, optimal_play, solve_all
from mctscheck_oracle.work import Options, Work, opened
from mctscheck_spec.game import Game, InputError
from mctscheck_spec.games import BUILT_IN
from mctscheck_spec.table import Table

LONG_LINE = 100
"""In a game of more plies, alpha-beta would find the distance in quadratic time."""


def solve[State: Hashable](
    game: Game[State],
    state: State | None = None,
    *,
    depth: int | None = None,
    heuristic: Callable[[State], float] | None = None,
    **options: Unpack[Options],
) -> Answer:
    """The value and every optimal move of `state`, by default the start.

    By alpha-beta with a transposition table; with chance or rewards, by expectiminimax in exact
    fractions.

    With `depth`, a line that is unfinished after so many plies is worth `heuristic(state)` to
    player +1, by default 0.
    """
    game, root = opened(game, state)
    if depth is not None:
        return solve(with_horizon(game, heuristic, depth), (root, depth), **options)
    if heuristic is not None:
        raise InputError("a heuristic needs a depth at which to ask it")
    if adds_up(game):
        return solve_all(game, root, **options)[root]
    search = Pruned(game, _payoff_goal(game), options)
    value = search.score(root)
    mover = game.player(root)
    best = best_actions(game, root, lambda _, after: search.reaches(after, value, mover))
    return Answer(value, best, partial(_distance, game, root, value, options))


def alpha_beta[State: Hashable](
    game: Game[State], state: State | None = None, *, table: bool = True, **options: Unpack[Options]
) -> float:
    """The value alone, for player +1. With no table it is the textbook search, in listed order."""
    game, root = opened(game, state)
    if adds_up(game):
        raise InputError("alpha-beta cannot prune where chance moves or moves pay: use solve")
    goal = _payoff_goal(game) if table else Goal(-inf, inf)
    return Pruned(game, goal, options, table=table).score(root)


def minimax[State: Hashable](
    game: Game[State], state: State | None = None, **options: Unpack[Options]
) -> Answer:
    """As `solve`, by walking every line with no table and no pruning: slow, and plainly right."""
    game, root = opened(game, state)
    work, rule = optimal_play(game, options, remembers=False)
    value, plies = work.run(root, rule)
    work, _ = optimal_play(game, options, remembers=False)

    def is_optimal(action: int, after: State) -> bool:
        return bool(rule.through(game, root, action, work.run(after, rule)) == value)

    return Answer(value, best_actions(game, root, is_optimal), partial(int, plies))


class Pruned:
    """Alpha-beta searches that share one table. Scores are for player +1."""

    def __init__(self, game: Any, goal: Goal, options: Options, *, table: bool = True) -> None:
        self._game, self._goal = game, goal
        self._order = _order(game) if table else AsListed(ends_first=False)
        obstacle = None if table else "a search without a table runs in Python"
        self._work = Work(prune, "solve", game, options, obstacle=obstacle, remembers=table)

    def score(self, state: Any) -> float:
        goal, mover = self._goal, self._game.player(state)
        # Asking first for the mover's best case alone prunes more, and often settles it.
        best_case = goal.most if mover > 0 else goal.least
        if (
            abs(best_case) < inf
            and self._game.actions(state)
            and self.reaches(state, best_case, mover)
        ):
            return best_case
        return self._bounds(state, goal.least, goal.most)[0]

    def reaches(self, state: Any, score: float, player: int) -> bool:
        """Whether `player` can make sure of `score`. The narrowest window prunes the most."""
        if player > 0:
            return self._bounds(state, nextafter(score, -inf), score)[0] >= score
        return self._bounds(state, score, nextafter(score, inf))[1] <= score

    def _bounds(self, state: Any, alpha: float, beta: float) -> tuple[float, float]:
        goal = self._goal
        if not self._game.actions(state):
            return (goal.at_end(self._game, state),) * 2
        if goal.least >= beta or goal.most <= alpha:
            return goal.least, goal.most
        return self._work.run(state, (alpha, beta, goal, self._order))


def _order(game: Any) -> Order:
    if hasattr(game, "shortlist") and game.fits_in_words():
        return Shortlisted()
    return ByPromise() if hasattr(game, "promise") else AsListed()


def _payoff_goal(game: Any) -> Goal:
    """Knowing the highest payoff ends a search at the first win. Other games may pay anything."""
    if isinstance(game, Table):
        ends = [state for state, row in enumerate(game.states) if not row.actions]
        payoffs = [float(game.payoff(state)) for state in ends]
        return Goal(min(payoffs, default=-inf), max(payoffs, default=inf))
    return Goal(-1.0, 1.0) if type(game) in BUILT_IN else Goal(-inf, inf)


def _distance(game: Any, root: Any, value: float, options: Options) -> int:
    if _is_long(game, root):
        return solve_all(game, root, **options)[root].distance
    # Each ply costs the leader a point. Where no payoff is higher, the best case is one ply.
    payoffs = _payoff_goal(game)
    if leader(value) > 0:
        goal = Goal(-inf, -1.0 if value == payoffs.most else inf, -1.0, value)
    else:
        goal = Goal(1.0 if value == payoffs.least else -inf, inf, 1.0, value)
    return int(abs(Pruned(game, goal, options).score(root)))


def _is_long(game: Any, state: Any) -> bool:
    for _ in range(LONG_LINE):
        if not (actions := game.actions(state)):
            return False
        state = game.apply(state, actions[0])
    return True
