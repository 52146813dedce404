"""Pools of hard searches, which tell an engine that plays weakly from the weakest sound one.

The play rules raise the budget until a sound engine gets the move right, and so let through an
engine that is merely far too slow to get there. Here the budgets are fixed. Each pool is hard in
one way, so that a fault of that kind spoils nearly all of it. `python tests/calibrate.py strength`
measures how often sound engines miss.
"""

from collections.abc import Callable, Sequence
from functools import cache, reduce
from itertools import cycle, islice
from random import Random

from mctscheck.cases import Position, Search
from mctscheck.probes.source import SEATS, SEEDS
from mctscheck_spec.build import Sketch, from_sketch, tabulate
from mctscheck_spec.games import load_game

WEAKEST_MISS_RATE = 0.15
"""No sound engine may miss more than this share of a pool."""
POOL = 48
# Tic-tac-toe after these moves. A cell that is good for one player is good for the other, but
# not always the best, so statistics that mix up the two players point to the wrong move.
_PLACEMENTS = ((0, 1, 2, 4), (0, 1, 5, 4), (0, 2, 7, 8))


def hard_pools(rng: Random, deep: Callable[[float], Sketch]) -> list[list[Search]]:
    """`deep` gives a subtree that is too large to solve, with one payoff on every line."""
    # Most replies lose, and one wins. Only a search that soon gives up the losing ones finds out.
    trap: list[Sketch] = [[1, 1, 1, -1], [[-1, -1, -1, 1]]]
    # The tree reaches no end, so all rests on the playouts, which end on either player's move.
    blind = [deep(1), [deep(-1)], deep(-1), [deep(-1)], deep(-1), [deep(-1)]]
    return [
        _pool(_shuffled(blind, rng), 200, rng),
        _pool(_shuffled(trap, rng), 700, rng),
        _pool(_placements(), 300, rng),
    ]


def _shuffled(moves: list[Sketch], rng: Random) -> list[Position]:
    """Each move comes first in turn, for each seat."""
    orders = (moves[first:] + moves[:first] for first in range(0, len(moves), -(-len(moves) // 3)))
    return [Position(from_sketch(order, seat, rng)) for order in orders for seat in SEATS]


@cache
def _placements() -> list[Position]:
    game = load_game("tictactoe")
    return [Position(tabulate(game, reduce(game.apply, m, game.initial()))) for m in _PLACEMENTS]


def _pool(positions: Sequence[Position], budget: int, rng: Random) -> list[Search]:
    return [Search(each, budget, rng.randrange(SEEDS)) for each in islice(cycle(positions), POOL)]
