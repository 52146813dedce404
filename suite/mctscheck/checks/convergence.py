"""An engine's misses beside the reference engine's: a bug, or too few iterations?"""

from collections.abc import Callable, Iterator
from itertools import cycle, islice
from typing import Any

from mctscheck.cases import Position, Search
from mctscheck.checks.bench import Bench
from mctscheck.checks.endgames import endgames
from mctscheck.checks.facts import facts_of
from mctscheck.checks.game import calling_game
from mctscheck.checks.probes import SEEDS
from mctscheck.checks.statistics import differ
from mctscheck.declarations import Feature
from mctscheck.reports.records import Convergence, Rate
from mctscheck_engine import search
from mctscheck_spec.game import CHANCE, Game, hides_information
from mctscheck_spec.games import load_game
from mctscheck_spec.table import Table

_DEFAULT_GAME = "stones:10"
_BUDGETS = (10, 30, 100, 300)
_OWN_BUDGETS = (*_BUDGETS, 1000)
_TRIALS, _OWN_TRIALS = 20, 60
_LINES = 6
_MOST_STATES = 3000
# This decides a sentence in the report, not the verdict.
_SIGNIFICANCE = 1e-3


def compare(bench: Bench) -> Convergence:
    own = bench.options.game
    if bench.declared.games:
        name, positions = ", ".join(bench.declared.games), bench.probes.play("play.converge")
    elif own is None and bench.alone:
        name, positions = "games for one agent", bench.probes.play("solo.no-flip")
    elif own is None:
        name, positions = _DEFAULT_GAME, _positions(bench, load_game(_DEFAULT_GAME))
    else:
        with calling_game(bench, "game.finite", []):
            if hides_information(bench.own_game):
                return Convergence(own, (), (), "Not compared: the game hides information.")
            name, positions = own, _positions(bench, bench.own_game)
    if not positions:
        return Convergence(
            name, (), (), "Not compared: no position small enough to solve has a wrong move."
        )
    if missing := {f for p in positions for f in _features(p.game)} - bench.declared.supports:
        reading = f"Not compared: the game needs supports={sorted(missing)}, which is not declared."
        return Convergence(name, (), (), reading)
    if bench.alone and any(
        row.player < 0 for p in positions for row in p.game.states if row.actions
    ):
        return Convergence(name, (), (), "Not compared: the game has an opponent.")
    rng, trials = bench.rng("convergence"), bench.options.scaled(_OWN_TRIALS if own else _TRIALS)
    rng.shuffle(positions)
    least = max(len(position.actions) for position in positions) + 1
    searches = [
        [Search(position, n, rng.randrange(SEEDS)) for position in islice(cycle(positions), trials)]
        for n in sorted({max(n, least) for n in (_OWN_BUDGETS if own else _BUDGETS)})
    ]
    engine = _rates(searches, lambda each: bench.search(each).action)
    reference = _rates(searches, _reference_move)
    return Convergence(name, engine, reference, _reading(engine, reference, bench.declared.samples))


def _positions(bench: Bench, game: Game[Any]) -> list[Position]:
    """Positions that can be solved, and in which a move can be wrong."""
    rng = bench.rng("convergence positions")
    found = (position for _ in range(_LINES) for position in endgames(game, rng, _MOST_STATES))
    return [
        position
        for position in dict.fromkeys(found)
        if position.mover != CHANCE and len(facts_of(position.game).best(0)) < len(position.actions)
    ]


def _features(table: Table) -> Iterator[Feature]:
    solo = all(row.player != -1 for row in table.states)
    for row in table.states:
        if row.payoff not in (None, -1, 0, 1):
            yield "graded"
        if row.actions and row.player == CHANCE:
            yield "chance"
        elif any(table.states[s].player == row.player and table.actions(s) for s in row.successors):
            yield "single_agent" if solo else "extra_turns"


def _reference_move(each: Search) -> int | None:
    position = each.position
    return search(position.game, position.state, each.iterations, each.seed, compiled=False).action


def _rates(searches: list[list[Search]], move: Callable[[Search], int | None]) -> tuple[Rate, ...]:
    def optimal(each: Search) -> bool:
        return move(each) in facts_of(each.position.game).best(each.position.state)

    return tuple(Rate(row[0].iterations, sum(map(optimal, row)), len(row)) for row in searches)


def _reading(engine: tuple[Rate, ...], reference: tuple[Rate, ...], samples: bool) -> str:
    own, other = engine[-1], reference[-1]
    if own.optimal == own.trials:
        return f"Every move is optimal at {own.iterations:,} iterations."
    if own.optimal >= other.optimal - own.trials // 10:
        return (
            f"At {own.iterations:,} iterations it does about as well as the reference engine: its "
            "misses point to too few iterations, not to a bug."
        )
    if not differ(own.optimal, other.optimal, own.trials, _SIGNIFICANCE):
        return "It misses more than the reference engine, maybe by luck: try --effort deep."
    why = "it samples its move" if samples else "this points to a bug, or to a very different c"
    return f"At {own.iterations:,} iterations it misses far more than the reference engine: {why}."
