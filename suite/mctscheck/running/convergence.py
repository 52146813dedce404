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
from mctscheck.probes.found import FoundProbes
from mctscheck.probes.source import SEEDS
from mctscheck.probes.traps import cooperative_move, reference_move
from mctscheck.reports.records import Convergence, Rate
from mctscheck.text import counted
from mctscheck_spec.game import CHANCE, Game, has_rewards, hides_information
from mctscheck_spec.games import load_game
from mctscheck_spec.table import Table

_DEFAULT_GAME = "stones:10"
_BUDGETS = (10, 30, 100)
_NAMED_BUDGETS = (*_BUDGETS, 300, 1000)
_TRIALS, _NAMED_TRIALS = 20, 60
_LINES = 6
_MOST_STATES = 3000
# This decides a sentence in the report, not the verdict.
_SIGNIFICANCE = 1e-3


class _NotCompared(Exception):
    pass


def compare(subject: Subject) -> Convergence:
    named = None if subject.declared.own_games else subject.options.game
    alone = subject.habits.plays_alone
    default = "games for one agent" if alone else _DEFAULT_GAME
    name = ", ".join(subject.declared.own_games) or named or default
    routine = not (subject.options.game or subject.declared.game)
    rng = subject.probes.rng("convergence")
    trials = subject.options.scaled(_NAMED_TRIALS if named else _TRIALS // (1 + routine))
    try:
        positions = _positions(subject)
    except _NotCompared as reason:
        return Convergence(name, (), (), f"Not compared: {reason}.")
    rng.shuffle(positions)
    # Half are those on which a wrong sign is likeliest to show.
    traps = sorted(positions, key=_temptation, reverse=True)[: trials // 2]
    positions = list(dict.fromkeys(traps + positions))[:trials]
    least = max(len(position.actions) for position in positions) + 1
    if least > (most := subject.harness.limit.most):
        return Convergence(name, (), (), "Not compared: max_iterations is too low.")
    searches = [
        [Search(position, n, rng.randrange(SEEDS)) for position in islice(cycle(positions), trials)]
        for n in sorted({min(max(n, least), most) for n in (_NAMED_BUDGETS if named else _BUDGETS)})
    ]
    engine = _rates(searches, lambda each: subject.observer.run(each).action)
    reference = _rates(searches, reference_move)
    [cooperative] = _rates(searches[-1:], cooperative_move)
    tells_signs = alone or cooperative.optimal < trials - trials // 10
    heights = sorted({int(facts_of(p.game).below(p.state).height) for p in positions})
    depth = " to ".join(map(str, dict.fromkeys((heights[0], heights[-1]))))
    depth += " move" if heights == [1] else " moves"
    extent = f"It played {counted(len(positions), 'position')}, {depth} from the end."
    said = reading(engine, reference, samples=subject.declared.samples, tells_signs=tells_signs)
    return Convergence(name, engine, reference, f"{said} {extent}", extent, routine)


def reading(
    engine: tuple[Rate, ...], reference: tuple[Rate, ...], *, samples: bool, tells_signs: bool
) -> str:
    """`tells_signs`: an engine with a wrong sign does clearly worse on these positions."""
    own, other = engine[-1], reference[-1]
    at = f"{own.iterations:,} iterations"
    if own.optimal >= other.optimal - own.trials // 10 and not tells_signs:
        return "These positions are too easy to tell: an engine with a wrong sign does as well."
    if own.optimal == own.trials:
        return f"Every move is optimal at {at}."
    if own.optimal >= other.optimal - own.trials // 10:
        alike = f"At {at} it does about as well as the reference engine"
        if own.optimal > max(rate.optimal for rate in engine[: len(engine) // 2 or 1]):
            return f"{alike}: its misses point to too few iterations, not to a bug."
        return f"{alike}, but its score does not rise with the budget."
    if not differ(own.optimal, other.optimal, own.trials, _SIGNIFICANCE):
        return "It misses more than the reference engine, maybe by luck: try --effort deep."
    why = "it samples its move" if samples else "this points to a bug, or to a very different c"
    return f"At {at} it misses far more than the reference engine: {why}."


def _positions(subject: Subject) -> list[Position]:
    """Solved positions in which a move can be wrong."""
    probes, alone = subject.probes, subject.habits.plays_alone
    if subject.declared.sampled:
        raise _NotCompared("the engine may never draw the optimal move")
    if isinstance(probes, FoundProbes):
        # The smallest endgames are by far the commonest, and tell the least.
        return _with_a_wrong_move(probes.endgames)[-3 * _TRIALS :]
    if subject.options.game is None and alone:
        return probes.play("solo.no-flip")
    if subject.options.game is None:
        return _endgames_of(subject, load_game(_DEFAULT_GAME))
    game: Any = TimedGame(subject.harness)
    with game.calling():
        if hides_information(game):
            raise _NotCompared("the game hides information")
        if has_rewards(game):
            raise _NotCompared("the game has rewards or a discount")
        # Each position's table holds those of the later ones, so most moves come up again.
        game.remember_moves()
        positions = _endgames_of(subject, game)
    if missing := {f for p in positions for f in _features(p.table)} - subject.declared.supports:
        raise _NotCompared(f"the game needs supports={sorted(missing)}, which is not declared")
    if alone and any(row.player < 0 for p in positions for row in p.table.states if row.actions):
        raise _NotCompared("the game has an opponent")
    return positions


def _endgames_of(subject: Subject, game: Game[Any]) -> list[Position]:
    rng = subject.probes.rng("convergence positions")
    found = (position for _ in range(_LINES) for position in endgames(game, rng, _MOST_STATES))
    return _with_a_wrong_move([p for p in dict.fromkeys(found) if p.mover != CHANCE])


def _with_a_wrong_move(positions: list[Position]) -> list[Position]:
    if found := [p for p in positions if len(facts_of(p.game).best(p.state)) < len(p.actions)]:
        return found
    raise _NotCompared("no position small enough to solve has a wrong move")


def _temptation(position: Position) -> tuple[float, float]:
    """How much better the likeliest wrong move looks: if the opponent helps, then by luck."""
    facts, state = facts_of(position.game), position.state

    def looks(action: int) -> tuple[float, float]:
        ends = facts.below(position.after(action).state)[:2]
        helped = max(facts.values.for_player(position.mover, end) for end in ends)
        return helped, facts.worth(state, action, at_random=True)

    right = max(map(looks, facts.best(state)))
    wrong = max((looks(a) for a in position.actions if a not in facts.best(state)), default=right)
    return wrong[0] - right[0], wrong[1] - right[1]


def _features(table: Table) -> Iterator[Feature]:
    solo = all(row.player != -1 for row in table.states)
    for row in table.states:
        if row.payoff is not None and not facts_of(table).values.outcome(1, row.payoff):
            yield "graded"
        if row.actions and row.player == CHANCE:
            yield "chance"
        elif any(table.states[s].player == row.player and table.actions(s) for s in row.successors):
            yield "single_agent" if solo else "extra_turns"


def _rates(searches: list[list[Search]], move: Callable[[Search], int | None]) -> tuple[Rate, ...]:
    def optimal(each: Search) -> bool:
        return move(each) in facts_of(each.position.game).best(each.position.state)

    return tuple(Rate(row[0].iterations, sum(map(optimal, row)), len(row)) for row in searches)
