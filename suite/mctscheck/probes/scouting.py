"""Whole lines of a game that the suite has never seen. Positions are then sought along them.

Work is counted in moves, never in seconds, so that every worker finds the same lines.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from itertools import cycle
from random import Random

from mctscheck.adapters.rulebook import Place, Rulebook
from mctscheck.options import Options
from mctscheck.probes.styles import Blocking, Stalling, Style, at_random
from mctscheck_spec.game import CHANCE

Guard = Callable[[], AbstractContextManager[object]]
"""Limits the time of a stretch of calls of the game."""

WHOLE_LINES = 6
DOZEN = 12
WIDE = 14
_BLOCKED_LINES = 2
_STALLED_PLIES, _MOVES_FOR_STALLING, _OPEN_LINES = 30, 24_000, 2
_LONGEST_DELAY = 300
_KEPT_PLIES = 16


class Scout:
    def __init__(self, book: Rulebook, options: Options, guard: Guard) -> None:
        self.book, self.options, self._guard = book, options, guard

    @cached_property
    def lines(self) -> list[list[Place]]:
        rng = self.rng("lines")
        return [self.random_line(rng) for _ in range(WHOLE_LINES)]

    @cached_property
    def crowded(self) -> list[list[Place]]:
        """Lines that go on until few actions are left, in games where random ones end early."""
        rng, lines = self.rng("crowded"), list[list[Place]]()
        for line in self.lines[:_BLOCKED_LINES]:
            if len(line) > 2 and len(line[-2].moves) > WIDE:
                lines.append(self.line(line[len(line) // 2], rng, Blocking()))
        return lines + self._stalled

    @cached_property
    def filling(self) -> list[Place]:
        """Wide places well before the end, in a game whose every move uses up an action."""
        stretches = (line[:-1][-_STALLED_PLIES:] for line in self.lines if len(line) > 1)
        return [
            stretch[0]
            for stretch in stretches
            if len(stretch[0].moves) > WIDE
            and len(stretch[0].moves) - len(stretch[-1].moves) >= (len(stretch) - 1) * 0.8
        ]

    @cached_property
    def _stalled(self) -> list[list[Place]]:
        """First those that are still undecided with a dozen actions left. Few are."""
        rng, spent = self.rng("stalled"), 0
        undecided, others = list[list[Place]](), list[list[Place]]()
        for index, start in enumerate(cycle(self.filling)):
            # Every other line keeps action 0 to the end: an engine may lose it for being false.
            style = Stalling(0 if index % 2 else None)
            line = self.line(start, rng, style, len(start.moves) + _STALLED_PLIES)
            narrow = [place for place in line if 0 < len(place.moves) <= DOZEN][:2]
            (undecided if narrow and not any(map(self.is_decided, narrow)) else others).append(line)
            spent += style.plies + 1
            if len(undecided) == _OPEN_LINES or spent > self.options.scaled(_MOVES_FOR_STALLING):
                break
        return undecided + others[:3]

    def random_line(self, rng: Random) -> list[Place]:
        with self._guard(), self.book.asking(()):
            start = self.book.place(())
        return self.line(start, rng, at_random)

    def line(
        self, start: Place, rng: Random, style: Style, plies: int = _LONGEST_DELAY
    ) -> list[Place]:
        """To the end of the game: in `style` for so many plies, and then at random."""
        line = [start]
        with self.asking(start):
            while (place := line[-1]).moves:
                styled = style is not at_random and len(line) <= plies
                is_choice = styled and place.turn.player != CHANCE
                line.append(style(place, rng) if is_choice else place.step(rng))
        for place in line[-_KEPT_PLIES:]:
            self.book.keep(place)
        return line

    def is_decided(self, place: Place) -> bool:
        """Whether a player can force a win in two moves."""
        with self.asking(place):
            mover = place.turn.player or 1
            return _forces_a_win(place, mover, 3) or _forces_a_win(place, -mover, 4)

    def rng(self, purpose: str) -> Random:
        return Random(f"{self.options.seed} {self.book.name} {purpose}")

    @contextmanager
    def asking(self, place: Place) -> Iterator[None]:
        """Around calls of the game at or below `place`."""
        self.book.keep(place)
        with self._guard(), self.book.asking(place.line):
            yield


def _forces_a_win(place: Place, player: int, plies: int) -> bool:
    if not (place.moves and plies):
        return (place.turn.payoff or 0) * player > 0
    wins = (_forces_a_win(place.after(name), player, plies - 1) for name in place.moves)
    return any(wins) if place.turn.player == player else all(wins)
