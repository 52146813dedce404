"""Finding endgames of an own game that are small enough to solve, and in which the move matters."""

from collections import Counter
from collections.abc import Iterator
from itertools import cycle

from mctscheck.adapters.one_game import MovesGame
from mctscheck.adapters.rulebook import Place
from mctscheck.cases import Position
from mctscheck.probes.bearing import lure, right_and_wrong
from mctscheck.probes.facts import facts_of
from mctscheck.probes.line_facts import EndgameFacts, line_facts
from mctscheck.probes.mutating import more_tempting
from mctscheck.probes.scouting import Scout
from mctscheck.probes.source import SEATS
from mctscheck.probes.styles import (
    LOOKS_A_MOVE,
    Blocking,
    at_random,
    careful,
    lasting,
    sparing_zero,
)
from mctscheck.subgames import Line, Subgame
from mctscheck_spec.game import CHANCE

_LARGEST = 300
"""In lines. Every sound engine sees all of them many times over."""
_MOVES, _MOST_LINES = 30_000, 600
_CLOSEST = 12
_RACE_PLIES, _LARGEST_RACE, _MOVES_FOR_RACES = 4, 70, 15_000
_MUTANT_WIDTH, _LARGEST_MUTANT = 5, 326
"""With fewer cells, random play on a full board always ranks the best one first."""
_MOVES_FOR_ZERO = 40_000
_CONNECT_FOUR_TRAPS = (
    "610552406212152022110030346616655",
    "45300151502123205516440432454621013",
    "52415316150252601624255341604001206",
    "055514061461361465414132003550624336",
    "4632003525200106561321650463425154233",
)
"""The columns played. Random play misleads in too few of its endgames for a check to find them."""


def find_endgames(scout: Scout) -> dict[Position, int]:
    """Solved positions with a choice, each with its number of lines."""
    search = _Search(scout)
    search.climb()
    if scout.filling and any(not line[-1].turn.payoff for line in scout.crowded):
        search.sift_races()
    if scout.filling:
        search.mutate()
        search.spare_zero()
    if isinstance(scout.book.game, MovesGame) and scout.book.name == "connect4":
        for columns in _CONNECT_FOUR_TRAPS:
            search.add(Subgame(scout.book.name, tuple(map(int, columns)), "solved"))
    return dict(search.found.values())


class _Search:
    def __init__(self, scout: Scout) -> None:
        self._scout, self._rng = scout, scout.rng("endgames")
        self.found: dict[Line, tuple[Position, int]] = {}
        self._seen = set[object]()
        self._spent = 0

    def climb(self) -> None:
        """Every other line starts shortly before an endgame in which a wrong move looked best."""
        scout, rng = self._scout, self._rng
        # Lines branch off late from earlier ones, which spares playing the opening again.
        stems = [line[len(line) * 2 // 3] for line in scout.lines]
        stems += [line[-back:][0] for line in scout.crowded for back in (8, 11, 14)]
        closest: list[tuple[float, int, Place]] = []
        for index in range(scout.options.scaled(_MOST_LINES)):
            stem = rng.choice(closest)[-1] if closest and index % 2 else rng.choice(stems)
            style = (at_random, lasting, careful, Blocking(), careful)[index % 5]
            line = scout.line(stem, rng, style)
            self._spent += len(line) * (1 if style in (at_random, lasting) else LOOKS_A_MOVE // 2)
            new = self._solve(line, _LARGEST) if self._is_new(line[-1].line[:-3]) else []
            if lures := {p.line: lure(*right_and_wrong(p)) for p in new if _is_close(p)}:
                start = max(lures, key=lures.__getitem__)
                with scout.asking(stem):
                    before = scout.book.place(start[: max(0, len(start) - rng.randint(2, 8))])
                closest = sorted([*closest, (lures[start], index, before)])[-_CLOSEST:]
            if self._spent > scout.options.scaled(_MOVES):
                break

    def sift_races(self) -> None:
        """On a board that fills up to a draw, a wrong move tempts only beside a threat.

        Such places are quick to recognise, and the smallest are quick to solve.
        """
        scout, limit = self._scout, self._spent + self._scout.options.scaled(_MOVES_FOR_RACES)
        stems = [line[-back:][0] for line in scout.crowded for back in (8, 9, 10, 11)]
        for stem in cycle(stems):
            line = scout.line(stem, self._rng, lasting)
            self._spent += len(line)
            place = line[-_RACE_PLIES - 1 :][0]
            if len(place.moves) <= _RACE_PLIES and self._is_new(place.line):
                with scout.asking(place):
                    after = [place.after(name) for name in place.moves]
                    replies = (each.after(name) for each in after for name in each.moves)
                    threatened = all(a.moves for a in after) and not all(r.moves for r in replies)
                self._spent += len(after) * 2
                if threatened:
                    self._solve(line, _LARGEST_RACE)
            if self._spent > limit:
                break

    def mutate(self) -> None:
        """Where no line has led to a wrong move that looks as good as the best, one is made."""
        close = [position for position, _ in self.found.values() if _is_close(position)]
        lures = {position: lure(*right_and_wrong(position)) for position in close}
        starts = [position for position in close if len(position.actions) == _MUTANT_WIDTH]
        if starts and max(lures.values()) < 0:
            for place in more_tempting(self._scout, max(starts, key=lures.__getitem__).line):
                self._solve(self._scout.line(place, self._rng, lasting), _LARGEST_MUTANT)

    def spare_zero(self) -> None:
        """An engine may lose action 0 for being false. In a corner, it seldom decides a game."""
        scout, limit = self._scout, self._spent + self._scout.options.scaled(_MOVES_FOR_ZERO)
        start, new = scout.lines[0][0], [position for position, _ in self.found.values()]
        while 0 in start.moves and self._spent < limit and not any(map(_needs_zero, new)):
            line = scout.line(start, self._rng, sparing_zero)
            self._spent += len(line)
            decides = line[-1].line[-1] == 0 and line[-1].turn.payoff
            new = self._solve(line, _LARGEST_RACE) if decides else []

    def add(self, subgame: Subgame) -> list[Position]:
        """Returns the positions that are new."""
        new = {p.line: (p, size) for p, size in _choices_in(subgame) if p.line not in self.found}
        self.found |= new
        return [position for position, _ in new.values()]

    def _is_new(self, line: Line) -> bool:
        """Lines that differ only in the order of their moves mostly end alike."""
        played = frozenset(Counter(zip(line, cycle(SEATS))).items())
        is_new = played not in self._seen
        self._seen.add(played)
        return is_new

    def _solve(self, line: list[Place], most: int) -> list[Position]:
        with self._scout.asking(line[0]):
            subgame, counted = _largest_endgame(self._scout.book.name, line[-1].line, most)
        self._spent += counted
        return self.add(subgame) if subgame else []


def _largest_endgame(game: str, end: Line, most: int) -> tuple[Subgame | None, int]:
    """The earliest position of a line that is small enough, and the lines that were counted."""
    largest, size = None, 1
    for ply in reversed(range(len(end))):
        subgame = Subgame(game, end[:ply], "solved")
        others = [a for a in subgame.actions(end[:ply]) if subgame.apply((), a) != end[ply:][:1]]
        if size * len(others) > most:
            break
        lines = [subgame.apply(end[:ply], action) for action in others]
        for line in lines:
            lines += (subgame.apply(line, action) for action in subgame.actions(line))
            if size + len(lines) > most:
                return largest, size + len(lines)
        largest, size = subgame, size + len(lines) + 1
    return largest, size


def _is_close(position: Position) -> bool:
    facts = facts_of(position.game)
    return facts.fair(position.line) and all(position.after(a).actions for a in position.actions)


def _needs_zero(position: Position) -> bool:
    facts = facts_of(position.game)
    return facts.best(position.line) == (0,) and facts.fair(position.line)


def _choices_in(subgame: Subgame) -> Iterator[tuple[Position, int]]:
    facts = line_facts(subgame)
    assert isinstance(facts, EndgameFacts)
    sizes = dict.fromkeys(facts.rows, 1)
    for line in reversed(facts.rows):
        if line != subgame.start:
            sizes[line[:-1]] += sizes[line]
        if len(subgame.actions(line)) > 1 and subgame.player(line) != CHANCE:
            yield Position(subgame, line), sizes[line]
