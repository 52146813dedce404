"""Which solved endgames bear on which rule of play. Values are the mover's."""

from collections.abc import Callable
from typing import NamedTuple

from mctscheck.cases import Position
from mctscheck.probes.facts import facts_of
from mctscheck.probes.line_facts import as_table
from mctscheck_spec.game import CHANCE

_DEEPEST = 6


class Move(NamedTuple):
    value: float
    random_play: float
    ends: bool
    ends_next: bool
    """The opponent has a reply that wins at once."""


Moves = list[Move]
BEARS_ON: dict[str, Callable[[Moves, Moves], bool]] = {
    "play.win": lambda best, _: any(move.ends and move.value > 0 for move in best),
    "play.opponent": lambda best, rest: (
        not any(move.ends for move in best) and any(move.ends_next for move in rest)
    ),
    "play.draw": lambda best, rest: best[0].value == 0 or any(move.value == 0 for move in rest),
    "play.lookahead": lambda best, rest: lure(best, rest) >= 0,
    "play.explore": lambda best, _: _by_random_play(best) < best[0].value,
    "play.converge": lambda best, _: not any(move.ends for move in best),
}
"""By rule: whether a position bears on it, given the optimal moves and the others."""


def right_and_wrong(position: Position) -> tuple[Moves, Moves]:
    facts, state = facts_of(position.game), position.state

    def is_lost(end: Position) -> bool:
        return not end.actions and facts.value(end.state) * position.mover < 0

    def move(action: int) -> Move:
        after = position.after(action)
        replies = map(after.after, after.actions) if after.mover == -position.mover else ()
        return Move(
            facts.worth(state, action),
            facts.worth(state, action, at_random=True),
            not after.actions,
            any(map(is_lost, replies)),
        )

    best = facts.best(state)
    return [move(a) for a in best], [move(a) for a in position.actions if a not in best]


def trap_depth(position: Position, *, helped: bool) -> tuple[float, float]:
    """For how many plies a search can be exact, and still be misled by what it assumes beyond.

    Beyond, play is random; or, if `helped`, the opponent plays for the mover. Half a ply is taken
    off where a wrong move only ties with the right ones. Then comes how much better a wrong move
    does in random play.
    """
    table, start = as_table(position)
    facts, seat = facts_of(table), position.mover

    def seen(state: int, plies: int) -> float:
        row = table.states[state]
        if plies == 0 or not row.actions:
            ends = facts.below(state)[:2] if helped else [facts.random_play[state]]
            return max(facts.values.for_player(seat, end) for end in ends)
        below = [seen(successor, plies - 1) for successor in row.successors]
        if row.player == CHANCE:
            return sum(value * odds for value, odds in zip(below, row.chance, strict=True))
        return max(below) if row.player == seat else min(below)

    luck = lure(*right_and_wrong(position))
    for plies in reversed(range(_DEEPEST)):
        looks = {action: seen(after, plies) for action, after in table.moves[start].items()}
        right = max(looks.pop(action) for action in facts.best(start))
        if (wrong := max(looks.values())) >= right:
            return plies + 1 - (wrong == right) / 2, luck
    return 0, luck


def lure(best: Moves, rest: Moves) -> float:
    """How much better than every optimal move some wrong one does in random play."""
    return _by_random_play(rest) - _by_random_play(best)


def _by_random_play(moves: Moves) -> float:
    return max(move.random_play for move in moves)
