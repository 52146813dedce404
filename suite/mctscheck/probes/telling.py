"""Further games that tell one mistake from another. Only an engine that has failed plays them."""

from mctscheck.cases import Position, Search
from mctscheck.probes.built import BuiltProbes
from mctscheck.probes.facts import facts_of
from mctscheck.probes.sketches import after
from mctscheck.probes.source import SEATS, ProbeSource, searches
from mctscheck_spec.build import Sketch, from_sketch, random_table
from mctscheck_spec.table import Row, Table

_SMALL_GAMES = 40
_PLIES = 4


def trees(built: BuiltProbes) -> list[Search]:
    """Each payoff, from each seat, at the end of lines of odd and of even length."""
    rng, deep = built.rng("telling trees"), built.deep
    sketches: list[Sketch] = [
        [deep(1), [deep(-1)], deep(0), [deep(1)], deep(-1), [deep(0)]],
        [built.arms(1, -1, 0), built.arms(-1, 0), built.arms(0, 1)],
        [1, [-1], [[0]], [[1]], -1, [1], 0, [[-1]], [0]],
    ]
    return [
        search
        for sketch in sketches
        for seat in SEATS
        for search in searches(Position(from_sketch(sketch, seat, rng)), (12, 25, 60), rng)
    ]


def separate_arms(
    built: BuiltProbes, payoffs: tuple[int, ...], budget: int
) -> tuple[Search, dict[int, int]]:
    """A search of a large subtree for each payoff, and the root action above each state."""
    table = from_sketch(built.arms(*payoffs))
    root = table.states[0]
    arm_of = dict(zip(root.successors, root.actions, strict=True))
    for state in reversed(table.bottom_up):
        if state:
            arm_of |= dict.fromkeys(table.states[state].successors, arm_of[state])
    return Search(Position(table), budget, 0), arm_of


def new_actions_at_each_ply() -> Search:
    rows = [
        Row(1 if ply % 2 else -1, (2 * ply + 7, 2 * ply + 8), (ply + 1,) * 2)
        for ply in range(_PLIES)
    ]
    return Search(Position(Table((*rows, Row(-1, payoff=1.0)))), 12, 0)


def small_games(probes: ProbeSource) -> list[Position]:
    """Positions with a wrong move, and no more lines than a short search can tell apart."""
    if not isinstance(probes, BuiltProbes):
        rules = ("play.win", "play.opponent", "play.draw", "play.lookahead")
        return [p for rule in rules for p in probes.play(rule) if facts_of(p.game).looks_ahead]
    rng = probes.rng("small games")
    tables = (random_table(rng, depth=2 + index % 2) for index in range(_SMALL_GAMES))
    # Random play ranks these wrongly, each by a choice at another depth.
    misleading: list[Sketch] = [
        [[1, 1, -1], 0],
        [[[-1, -1, 1]], 0],
        [after(2, [1, 1, -1]), 0],
        [after(2, [1, -1, -1]), 0],
        [1, 0],
        [0, -1],
        [1, 0, 0],
        [0, -1, -1],
    ]
    return [*map(Position, tables), *probes.variants("misleading", misleading)]


def large_games(probes: ProbeSource) -> list[Position]:
    """The same kinds of choice, among subtrees that no solver can settle."""
    if not isinstance(probes, BuiltProbes):
        return []
    arms, deep = probes.arms, probes.deep
    sketches: list[Sketch] = [arms(1, -1), [arms(1, -1), deep(0)], [[arms(1, -1)], deep(0)]]
    return probes.variants("large games", sketches)
