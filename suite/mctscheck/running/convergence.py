"""An engine's misses beside the reference engine's: a bug, or too few iterations?"""

from collections.abc import Callable, Iterator
from itertools import cycle, islice
from typing import Any

from mctscheck.cases import Position, Search
from mctscheck.declarations import Feature
from mctscheck.infer.subject import Subject
from mctscheck.observe.statistics import differ
from mctscheck.observe.timed_game import TimedGame
from mctscheck.probes.endgames import endgames
from mctscheck.probes.facts import facts_of
from mctscheck.probes.source import SEEDS
from mctscheck.reports.records import Convergence, Rate
from mctscheck_engine import search
from mctscheck_spec.game import CHANCE, Game, has_rewards, hides_information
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


def compare(subject: Subject) -> Convergence:
    own = subject.options.game
    if subject.declared.games:
        name, positions = ", ".join(subject.declared.games), subject.probes.play("play.converge")
    elif own is None and subject.habits.plays_alone:
        name, positions = "games for one agent", subject.probes.play("solo.no-flip")
    elif own is None:
        name, positions = _DEFAULT_GAME, _positions(subject, load_game(_DEFAULT_GAME))
    else:
        game: Any = TimedGame(subject.harness)
        with game.calling():
            if hides_information(game):
                return Convergence(own, (), (), "Not compared: the game hides information.")
            if has_rewards(game):
                return Convergence(own, (), (), "Not compared: the game has rewards or a discount.")
            # Each position's table holds those of the later ones, so most moves come up again.
            game.remember_moves()
            name, positions = own, _positions(subject, game)
    if not positions:
        return Convergence(
            name, (), (), "Not compared: no position small enough to solve has a wrong move."
        )
    if missing := {f for p in positions for f in _features(p.game)} - subject.declared.supports:
        reading = f"Not compared: the game needs supports={sorted(missing)}, which is not declared."
        return Convergence(name, (), (), reading)
    if subject.habits.plays_alone and any(
        row.player < 0 for p in positions for row in p.game.states if row.actions
    ):
        return Convergence(name, (), (), "Not compared: the game has an opponent.")
    rng, trials = (
        subject.probes.rng("convergence"),
        subject.options.scaled(_OWN_TRIALS if own else _TRIALS),
    )
    rng.shuffle(positions)
    least = max(len(position.actions) for position in positions) + 1
    searches = [
        [Search(position, n, rng.randrange(SEEDS)) for position in islice(cycle(positions), trials)]
        for n in sorted({max(n, least) for n in (_OWN_BUDGETS if own else _BUDGETS)})
    ]
    engine = _rates(searches, lambda each: subject.observer.run(each).action)
    reference = _rates(searches, _reference_move)
    return Convergence(
        name, engine, reference, _reading(engine, reference, subject.declared.samples)
    )


def _positions(subject: Subject, game: Game[Any]) -> list[Position]:
    """Positions that can be solved, and in which a move can be wrong."""
    rng = subject.probes.rng("convergence positions")
    found = (position for _ in range(_LINES) for position in endgames(game, rng, _MOST_STATES))
    return [
        position
        for position in dict.fromkeys(found)
        if position.mover != CHANCE and len(facts_of(position.game).best(0)) < len(position.actions)
    ]


def _features(table: Table) -> Iterator[Feature]:
    solo = all(row.player != -1 for row in table.states)
    for row in table.states:
        if row.payoff is not None and not facts_of(table).values.outcome(1, row.payoff):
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
