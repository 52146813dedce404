"""Finding positions in a game that the suite has never seen, along random lines.

Work is counted in moves, never in seconds, so that every worker finds the same positions.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from itertools import islice
from random import Random
from statistics import fmean
from typing import Literal, NamedTuple

from mctscheck.adapters.rulebook import Place, Rulebook
from mctscheck.cases import Position
from mctscheck.options import Options
from mctscheck.probes.facts import facts_of
from mctscheck.probes.line_facts import EndgameFacts, line_facts
from mctscheck.subgames import Known, Line, Name, Subgame
from mctscheck_spec.game import CHANCE

Guard = Callable[[], AbstractContextManager[object]]
"""Limits the time of a stretch of calls of the game."""

Style = Literal["random", "lasting", "blocking", "stalling"]
"""A lasting line puts off the end, and so reaches crowded positions in which few lines remain.
There threats pile up, and every position is a win in one. A blocking line also parries them. A
stalling line avoids making them, at a far higher cost, and so stays undecided to its last moves."""

_STYLES: tuple[Style, ...] = ("random", "lasting", "random", "blocking", "random")
_CROWDED_LINES = 2
_STALLED_LINES, _STALLED_PLIES, _LOOK_AHEAD = 4, 20, 12
_FEW = 10
_NEAR_A_WIN = 12
WIDE = 14
_NARROW = 16
_LONGEST_DELAY = 300
_LARGEST_ENDGAME = 300
"""In lines. Every sound engine sees all of them many times over."""
_MOVES_FOR_ENDGAMES = 36_000
_MOVES_FOR_TACTICS = 30_000
_MOST_LINES = 600
_WHOLE_LINES = 6
_LOOKS_A_MOVE = 8
_SHORTEST_PLAYOUT, _MEAN_PLAYOUT = 5, 7.5
_SAMPLES = 4


class Large(NamedTuple):
    """A position that is not solved, and what a few playouts showed of it."""

    position: Position
    plies: float
    """The mean length of a playout."""
    in_doubt: bool
    """The playouts' results differed."""


class Prospector:
    def __init__(self, book: Rulebook, options: Options, guard: Guard) -> None:
        self._book, self._options, self._guard = book, options, guard

    @cached_property
    def endgames(self) -> dict[Position, int]:
        """Solved positions with a choice, each with its number of lines."""
        rng, found = self._rng("endgames"), dict[Line, tuple[Position, int]]()
        spent, allowance = 0, self._options.scaled(_MOVES_FOR_ENDGAMES)
        # Lines branch off late from earlier ones, which spares playing the opening again.
        stems = [line[len(line) * 2 // 3] for line in self._lines]
        stems += [line[-back:][0] for line in self._crowded for back in (8, 11, 14)]
        close: list[Place] = []
        """Shortly before endgames in which the choice mattered. More such lie near them."""
        for index in range(self._options.scaled(_MOST_LINES)):
            stem = rng.choice(close[-16:] if close and index % 2 else stems)
            style = _STYLES[index % len(_STYLES)]
            with self._asking(stem):
                line = self._line(stem, rng, style)
                subgame, counted = self._largest_endgame(line[-1].line)
            choices = list(_choices_in(subgame)) if subgame else []
            is_close = any(_is_close(p) for p, _ in choices if p.line not in found)
            if is_close:
                close.append(line[max(0, len(line) - rng.randint(6, 16))])
            for position, size in choices:
                found.setdefault(position.line, (position, size))
            spent += counted + len(line) * (_LOOKS_A_MOVE if style == "blocking" else 1)
            if spent > allowance:
                break
        return dict(found.values())

    @cached_property
    def tactics(self) -> list[Position]:
        """The last two positions of won games, for where endgames are rare. They may be unfair."""
        rng, lines, spent = self._rng("tactics"), list(self._lines), 0
        while spent < _MOVES_FOR_TACTICS and len(lines) < _MOST_LINES:
            winners = [line[-1].turn.payoff for line in lines]
            if min(winners.count(1), winners.count(-1)) >= _WHOLE_LINES:
                break
            lines.append(line := self._random_line(rng)[-_NEAR_A_WIN:])
            spent += len(line[-1].line)
        won = [line for line in lines if line[-1].turn.payoff in (1, -1)]
        # Where one game was won, others soon are. Few of them leave a narrow choice before that.
        stems = [place for line in won for place in line[-_NEAR_A_WIN:-2]]
        for stem in rng.choices(stems, k=_MOVES_FOR_TACTICS // (2 * _NEAR_A_WIN)) if stems else ():
            with self._asking(stem):
                line = [stem]
                while line[-1].moves and len(line) < _NEAR_A_WIN:
                    line.append(line[-1].step(rng))
                won += [line[-3:]] if line[-1].turn.payoff in (1, -1) else []
        places = [place for line in won for place in line[-3:-1] if _has_choice(place)]
        return [*dict.fromkeys(self._position(place, "tactics") for place in places)]

    @cached_property
    def middles(self) -> list[Large]:
        """Of each line, the last position that is far from the end. Its playouts cost the least."""
        rng, found = self._rng("middles"), dict[Position, Large]()
        for index, line in enumerate(self._lines + sorted(self._crowded * 2, key=len)):
            back, seat = _SHORTEST_PLAYOUT + 2, (1, -1)[index % 2]
            places = [place for place in line if _has_choice(place)]
            places = [place for place in places if place.turn.player == seat] or places
            while places:
                early = [p for p in places if len(p.line) <= len(line[-1].line) - back] or places[
                    :1
                ]
                large, shortest = self._sampled(early[-1], rng)
                is_far = shortest >= _SHORTEST_PLAYOUT and large.plies >= _MEAN_PLAYOUT
                if is_far or len(early) == 1:
                    # In a short game, no position is far from the end.
                    found |= {large.position: large} if is_far or not line[0].line else {}
                    break
                back += 1 + back // 6
        return list(found.values())

    @cached_property
    def openings(self) -> list[Large]:
        """For each seat, its first choice after the first move."""
        rng, found = self._rng("openings"), {}
        for seat, line in zip((1, -1), self._lines, strict=False):
            places = [p for p in line[1:] + line[:1] if p.moves and p.turn.player == seat]
            if places:
                large, _ = self._sampled(max(places, key=_has_choice), rng)
                found[large.position] = large
        return list(found.values())

    @cached_property
    def wide(self) -> list[Large]:
        """A late position with many actions, or else the one with the most."""
        places = [place for line in self._lines for place in line if _has_choice(place)]
        places.sort(key=lambda place: (min(len(place.moves), WIDE), len(place.line)))
        return [self._sampled(place, self._rng("wide"))[0] for place in places[-1:]]

    @cached_property
    def narrow(self) -> list[Position]:
        """For each seat, an undecided position with two or three actions, as in a check."""
        rng, found = self._rng("narrow"), list[Position]()
        places = [p for line in self._lines for p in line if 2 <= len(p.moves) <= 3]
        for seat in (1, -1):
            seated = sorted((p for p in places if p.turn.player == seat), key=lambda p: len(p.line))
            sampled = (self._sampled(place, rng) for place in seated[:_WHOLE_LINES])
            far = (x.position for x, shortest in sampled if x.in_doubt and shortest > _NARROW)
            found += islice(far, 1)
        return found

    @cached_property
    def _lines(self) -> list[list[Place]]:
        rng = self._rng("lines")
        return [self._random_line(rng) for _ in range(_WHOLE_LINES)]

    @cached_property
    def _crowded(self) -> list[list[Place]]:
        """Lines that go on until few actions are left, in games where random ones end early."""
        rng, lines = self._rng("crowded"), list[list[Place]]()
        for line in self._lines[:_CROWDED_LINES]:
            if len(line) > _SHORTEST_PLAYOUT and len(line[-2].moves) > _NARROW:
                with self._asking(line[len(line) // 2]):
                    lines.append(self._line(line[len(line) // 2], rng, "blocking"))
        for line in self._lines[:_STALLED_LINES] + lines[:1]:
            if len((start := line[-_STALLED_PLIES:][0]).moves) > _FEW:
                with self._asking(start):
                    lines.append(self._line(start, rng, "stalling"))
        return lines

    def _random_line(self, rng: Random) -> list[Place]:
        with self._guard(), self._book.asking(()):
            return self._line(self._book.place(()), rng, "random")

    def _line(self, start: Place, rng: Random, style: Style) -> list[Place]:
        line, threats = [start], defaultdict[int, set[Name]](set)
        while (place := line[-1]).moves:
            if style == "random" or place.turn.player == CHANCE or len(line) > _LONGEST_DELAY:
                line.append(place.step(rng))
            elif style == "stalling":
                line.append(
                    _stalling(place, rng) if len(line) < 2 * _STALLED_PLIES else place.step(rng)
                )
            else:
                line.append(_lasting(place, rng, threats if style == "blocking" else None))
        for place in line[-_NARROW:]:
            self._book.keep(place)
        return line

    def _largest_endgame(self, end: Line) -> tuple[Subgame | None, int]:
        """The earliest position of a line that is small enough, and the lines that were counted."""
        largest, size = None, 1
        for ply in reversed(range(len(end))):
            subgame = Subgame(self._book.name, end[:ply], "solved")
            others = [
                a for a in subgame.actions(end[:ply]) if subgame.apply((), a) != end[ply:][:1]
            ]
            if size * len(others) > 3 * _LARGEST_ENDGAME:
                break
            lines = [subgame.apply(end[:ply], action) for action in others]
            for line in lines:
                lines += (subgame.apply(line, action) for action in subgame.actions(line))
                if size + len(lines) > _LARGEST_ENDGAME:
                    return largest, size + len(lines)
            largest, size = subgame, size + len(lines) + 1
        return largest, size

    def _sampled(self, place: Place, rng: Random) -> tuple[Large, int]:
        """With the length of the shortest playout; 1 if a move wins or draws at once."""
        with self._asking(place):
            ends = [place.playout(rng) for _ in range(_SAMPLES)]
            lengths = [len(end.line) - len(place.line) for end in ends]
            in_doubt = len({end.turn.payoff for end in ends}) > 1
        shortest = min(lengths)
        if shortest >= _SHORTEST_PLAYOUT and any(
            payoff * place.turn.player >= 0 for payoff in self._book.endings(place.line).values()
        ):
            shortest = 1
        return Large(self._position(place, "rules"), fmean(lengths), in_doubt), shortest

    def _position(self, place: Place, known: Known) -> Position:
        self._book.keep(place)
        return Position(Subgame(self._book.name, place.line, known), place.line)

    def _rng(self, purpose: str) -> Random:
        return Random(f"{self._options.seed} {self._book.name} {purpose}")

    @contextmanager
    def _asking(self, place: Place) -> Iterator[None]:
        self._book.keep(place)
        with self._guard(), self._book.asking(place.line):
            yield


def _lasting(place: Place, rng: Random, threats: dict[int, set[Name]] | None) -> Place:
    """After a move that does not end the game, if there is one.

    `threats` holds the moves by which each player was seen to end it. The other takes those first.
    """
    mover, names = place.turn.player, rng.sample(list(place.moves), len(place.moves))
    looks, lasting = 1, None
    if threats is not None:
        names.sort(key=lambda name: (name in threats[mover], name not in threats[-mover]))
        looks = max(_LOOKS_A_MOVE, len(names) // 3)
    for looked, name in enumerate(names, 1):
        if (after := place.after(name)).moves:
            lasting = lasting or after
        elif threats is not None:
            threats[mover].add(name)
        if lasting and looked >= looks:
            break
    return lasting or after


def _stalling(place: Place, rng: Random) -> Place:
    """After the one of a few moves whose playouts last longest, and are won by either side."""

    def promise(after: Place) -> float:
        ends = [after.playout(rng, _LOOK_AHEAD) for _ in range(_SAMPLES)]
        return sum(len(end.line) for end in ends) + 2 * len(
            {end.turn.payoff for end in ends} - {None}
        )

    names = rng.sample(list(place.moves), min(_SAMPLES, len(place.moves)))
    return max(map(place.after, names), key=promise)


def _is_close(position: Position) -> bool:
    facts = facts_of(position.game)
    return facts.fair(position.line) and all(position.after(a).actions for a in position.actions)


def _has_choice(place: Place) -> bool:
    return len(place.moves) > 1 and place.turn.player != CHANCE


def _choices_in(subgame: Subgame) -> Iterator[tuple[Position, int]]:
    facts = line_facts(subgame)
    assert isinstance(facts, EndgameFacts)
    sizes = dict.fromkeys(facts.rows, 1)
    for line in reversed(facts.rows):
        if line != subgame.start:
            sizes[line[:-1]] += sizes[line]
        if len(subgame.actions(line)) > 1 and subgame.player(line) != CHANCE:
            yield Position(subgame, line), sizes[line]
