"""Which solved positions mislead a faulty search, as the reference engine shows on their tables.

The pools of probes/hard.py were calibrated once. Those of an own game are calibrated here.
"""

from collections.abc import Iterable
from itertools import cycle, islice
from random import Random
from typing import Unpack

from msgspec.structs import replace

from mctscheck.cases import Position, Search
from mctscheck.probes.facts import facts_of
from mctscheck.probes.hard import POOL
from mctscheck.probes.line_facts import as_table
from mctscheck.probes.source import SEEDS
from mctscheck_engine import Options, search

_BUDGETS = (800, 400, 200)
_SEEDS = range(3)
_FAR_TOO_WIDE: Options = {"c": 20}
_SOUND: tuple[Options, ...] = ({"c": 4}, {"c": 0.7}, {"c": 5, "selection": "puct"})
_MARGIN = 4
"""Sound engines must be right with this many times fewer iterations than are given."""
_FEWEST_TRAPS = 2
"""An engine's own evaluator may happen to be wrong about one position."""


def trap_pools(candidates: Iterable[Position], rng: Random) -> list[list[Search]]:
    """One pool, or none in a game whose endgames are too plain."""
    traps = {p.game: (p, budget) for p in candidates if (budget := _telling_budget(p))}
    if len(traps) < _FEWEST_TRAPS:
        return []
    return [[Search(*trap, rng.randrange(SEEDS)) for trap in islice(cycle(traps.values()), POOL)]]


def _telling_budget(position: Position) -> int | None:
    """The largest at which far too large a c is always wrong, if sound ones are right by then."""
    best = facts_of(position.game).best(position.state)

    def is_right(budget: int, seed: int, options: Options) -> bool:
        return reference_move(Search(position, budget, seed), **options) in best

    for budget in _BUDGETS:
        if not any(is_right(budget, seed, _FAR_TOO_WIDE) for seed in _SEEDS):
            rights = (is_right(budget // _MARGIN, seed, each) for each in _SOUND for seed in _SEEDS)
            return budget if all(rights) else None
    return None


def reference_move(each: Search, **options: Unpack[Options]) -> int | None:
    table, row = as_table(each.position)
    options["compiled"] = False
    move: int | None = search(table, row, each.iterations, each.seed, **options).action
    return move


def cooperative_move(each: Search) -> int | None:
    """The reference engine's move, if it took the opponent to be on its side."""
    table, row = as_table(each.position)
    rows = (replace(r, player=r.player and table.states[row].player) for r in table.states)
    return reference_move(replace(each, position=Position(replace(table, states=tuple(rows)), row)))
