"""Changing an endgame one move at a time, until random play no longer points to its best move.

Where a board fills up, a random line leaves one cell that decides and some that do not matter.
So an idle cell is played in place of an earlier move, whose cell is then open again.
"""

from collections.abc import Iterator
from math import inf
from random import Random
from statistics import fmean
from typing import NamedTuple

from mctscheck.adapters.rulebook import Place
from mctscheck.probes.scouting import Scout
from mctscheck.subgames import Line, Name
from mctscheck_spec.game import CHANCE

_MOVES = 200_000
_WINDOW = 12
"""Only so many last moves are changed, as few must then be replayed. It is even, to keep turns."""
_SHARE_OF_IDLEST = 0.8

_Played = frozenset[tuple[int, Name]]


class _Worth(NamedTuple):
    """For player +1."""

    value: float
    random_play: float


class _Mutant(NamedTuple):
    place: Place
    lure: float
    """As in bearing.py; minus infinity where no move is wrong."""
    idle: list[Name]
    """The moves that do worst in random play."""


class _Grows(Exception):
    """A move has opened further actions, or chance moves, so this is no board that fills up."""


def more_tempting(scout: Scout, start: Line) -> Iterator[Place]:
    """Each place tempts more than the last, until a wrong move does as well as the best."""
    climb = _Climb(scout)
    with scout.asking(climb.origin):
        best = climb.judged(climb.replayed(climb.origin, start))
    while best and best.lure < 0 and climb.spent < scout.options.scaled(_MOVES):
        with scout.asking(climb.origin):
            before, best = best, climb.swept(best)
        if best and best.lure > before.lure:
            yield best.place


class _Climb:
    def __init__(self, scout: Scout) -> None:
        self.origin, self.spent = scout.lines[0][0], 0
        self._rng: Random = scout.rng("mutations")

    def swept(self, best: _Mutant) -> _Mutant | None:
        """Brings the first moves to the end of the line, and tries to change each of them.

        None if they cannot be played in that order.
        """
        rng, line = self._rng, best.place.line
        turned = line[_WINDOW:] + line[:_WINDOW]
        if len(line) % 2:
            turned = line[:1] + line[1 + _WINDOW :] + line[1 : 1 + _WINDOW]
        head, tail = turned[:-_WINDOW], turned[-_WINDOW:]
        stem = self.replayed(self.origin, head)
        for ply in range(len(tail)):
            names = best.idle if rng.random() < _SHARE_OF_IDLEST else list(best.place.moves)
            changed = (*tail[:ply], rng.choice(names), *tail[ply + 1 :])
            mutant = self.judged(self.replayed(stem, changed[ply:]))
            # A change that makes no difference is kept too. It may open the way for the next.
            if mutant and mutant.lure >= best.lure:
                best, tail = mutant, changed
            stem = self.replayed(stem, tail[ply : ply + 1])
        return self.judged(stem)

    def replayed(self, place: Place | None, names: Line) -> Place | None:
        """None if one of the moves is no longer legal."""
        for name in names:
            if place is None or name not in place.moves:
                return None
            place = place.after(name)
            self.spent += 1
        return place

    def judged(self, place: Place | None) -> _Mutant | None:
        if place is None or not place.moves:
            return None
        try:
            worths = self._of_moves(place, frozenset(), {})
        except _Grows:
            return None
        mover = place.turn.player
        luck = {name: mover * worth.random_play for name, worth in worths.items()}
        most = max(mover * worth.value for worth in worths.values())
        right = [luck[name] for name in luck if mover * worths[name].value == most]
        wrong = [luck[name] for name in luck if mover * worths[name].value < most]
        idle = [name for name in luck if luck[name] == min(luck.values())]
        return _Mutant(place, round(max(wrong, default=-inf) - max(right), 9), idle)

    def _of_moves(
        self, place: Place, played: _Played, known: dict[_Played, _Worth]
    ) -> dict[Name, _Worth]:
        """The order of the moves is taken not to matter. The oracle checks what is found."""
        if (mover := place.turn.player) == CHANCE:
            raise _Grows
        worths = {}
        for name in place.moves:
            if (later := played | {(mover, name)}) not in known:
                after = place.after(name)
                self.spent += 1
                if len(after.moves) >= len(place.moves):
                    raise _Grows
                known[later] = self._worth(after, later, known)
            worths[name] = known[later]
        return worths

    def _worth(self, place: Place, played: _Played, known: dict[_Played, _Worth]) -> _Worth:
        if (payoff := place.turn.payoff) is not None:
            return _Worth(payoff, payoff)
        values, lucks = zip(*self._of_moves(place, played, known).values(), strict=True)
        return _Worth(max(values) if place.turn.player == 1 else min(values), fmean(lucks))
