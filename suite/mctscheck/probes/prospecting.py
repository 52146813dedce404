"""Finding positions in a game that the suite has never seen: endgames, tactics and large ones."""

from functools import cached_property
from itertools import cycle, islice
from random import Random
from statistics import fmean
from typing import NamedTuple

from mctscheck.adapters.rulebook import Place
from mctscheck.cases import Position
from mctscheck.probes.bearing import Moves, right_and_wrong
from mctscheck.probes.endgame_search import find_endgames
from mctscheck.probes.facts import facts_of
from mctscheck.probes.line_facts import TacticalFacts
from mctscheck.probes.scouting import DOZEN, WHOLE_LINES, WIDE, Scout
from mctscheck.probes.styles import Blocking
from mctscheck.subgames import Known, Subgame
from mctscheck_spec.game import CHANCE

_NEAR_A_WIN = 12
_NARROW = 16
_MOVES_FOR_TACTICS, _MOST_LINES = 30_000, 600
_SHORTEST_PLAYOUT, _MEAN_PLAYOUT = 5, 8
_WIDEST_PROOF = 16
_LINES_FOR_A_LATE_WIN = 24
_SAMPLES, _MOST_SAMPLES, _PLIES_FOR_SAMPLES = 4, 12, 150
_USUAL_RESULT = 0.8
_POSITIONS_AT_A_LIMIT = 4


class Large(NamedTuple):
    """A position that is not solved, and what a few playouts showed of it."""

    position: Position
    plies: float
    """The mean length of a playout."""
    in_doubt: bool
    """No one result came of nearly all playouts."""


class Prospector:
    def __init__(self, scout: Scout) -> None:
        self._scout, self._book = scout, scout.book

    @cached_property
    def endgames(self) -> dict[Position, int]:
        return find_endgames(self._scout)

    @cached_property
    def before_the_limit(self) -> list[Position]:
        """Where the game stops at a fixed length with a choice left: some positions just before."""
        ends = [len(line[-1].line) for line in self._scout.lines]
        longest = max(ends + [len(position.line) + 1 for position in self.endgames])
        cut = [line[-2].line for line in self._scout.lines if len(line) == longest + 1 > 1]
        cut += (position.line for position in self.endgames if len(position.line) == longest - 1)
        places = map(self._book.place, dict.fromkeys(cut))
        last = list(islice(filter(self._every_move_draws, places), _POSITIONS_AT_A_LIMIT))
        return [self._position(place, "rules") for place in last] if len(last) > 1 else []

    def _every_move_draws(self, place: Place) -> bool:
        with self._scout.asking(place):
            payoffs = [*self._book.endings(place.line).values()]
        return _has_choice(place) and payoffs == [0] * len(place.moves)

    @cached_property
    def fair(self) -> dict[Position, tuple[Moves, Moves]]:
        """The endgames that every sound engine gets right, with their right and wrong moves."""
        return {p: right_and_wrong(p) for p in self.endgames if facts_of(p.game).fair(p.state)}

    @cached_property
    def late_win(self) -> list[Position]:
        """Win at once or lose, by an action that a dozen others come before."""
        rng = self._scout.rng("late win")
        for start in islice(cycle(self._scout.filling), _LINES_FOR_A_LATE_WIN):
            line = self._scout.line(start, rng, Blocking())
            with self._scout.asking(start):
                for place in [p for p in line if WIDE < len(p.moves) <= 2 * WIDE][::4]:
                    if _is_a_late_win(position := self._position(place, "tactics")):
                        return [position]
        return []

    @cached_property
    def tactics(self) -> list[Position]:
        """The last two positions of won games, for where endgames are rare. They may be unfair."""
        rng, lines, spent = self._scout.rng("tactics"), list(self._scout.lines), 0
        while spent < _MOVES_FOR_TACTICS and len(lines) < _MOST_LINES:
            winners = [line[-1].turn.payoff for line in lines]
            if min(winners.count(1), winners.count(-1)) >= WHOLE_LINES:
                break
            lines.append(line := self._scout.random_line(rng)[-_NEAR_A_WIN:])
            spent += len(line[-1].line)
        won = [line for line in lines if line[-1].turn.payoff in (1, -1)]
        # Where one game was won, others soon are. Few of them leave a narrow choice before that.
        stems = [place for line in won for place in line[-_NEAR_A_WIN:-2]]
        for stem in rng.choices(stems, k=_MOVES_FOR_TACTICS // (2 * _NEAR_A_WIN)) if stems else ():
            with self._scout.asking(stem):
                line = [stem]
                while line[-1].moves and len(line) < _NEAR_A_WIN:
                    line.append(line[-1].step(rng))
                won += [line[-3:]] if line[-1].turn.payoff in (1, -1) else []
        places = [place for line in won for place in line[-3:-1] if _has_choice(place)]
        return [*dict.fromkeys(self._position(place, "tactics") for place in places)]

    @cached_property
    def middles(self) -> list[Large]:
        """Of each line, the last position that is far from the end. Its playouts cost the least."""
        rng, found = self._scout.rng("middles"), dict[Position, Large]()
        for index, line in enumerate(self._scout.lines + sorted(self._scout.crowded * 2, key=len)):
            back, seat = _MEAN_PLAYOUT, (1, -1)[index % 2]
            places = [place for place in line if _has_choice(place)]
            places = [place for place in places if place.turn.player == seat] or places
            while places:
                early = [p for p in places if len(p.line) <= len(line[-1].line) - back] or places[
                    :1
                ]
                large, shortest = self._sampled(early[-1], rng)
                is_far = large.plies >= _MEAN_PLAYOUT and self._stays_open(early[-1], shortest)
                if is_far or len(early) == 1:
                    # In a short game, no position is far from the end.
                    found |= {large.position: large} if is_far or not line[0].line else {}
                    break
                back += 1 + back // 6
        return list(found.values())

    @cached_property
    def openings(self) -> list[Large]:
        """For each seat, its first choice after the first move."""
        rng, found = self._scout.rng("openings"), {}
        for seat, line in zip((1, -1), self._scout.lines, strict=False):
            places = [p for p in line[1:] + line[:1] if p.moves and p.turn.player == seat]
            if places:
                large, _ = self._sampled(max(places, key=_has_choice), rng)
                found[large.position] = large
        return list(found.values())

    @cached_property
    def wide(self) -> list[Large]:
        """A late position with many actions, or else the one with the most."""
        places = [place for line in self._scout.lines for place in line if _has_choice(place)]
        places.sort(key=lambda place: (min(len(place.moves), WIDE), len(place.line)))
        return [self._sampled(place, self._scout.rng("wide"))[0] for place in places[-1:]]

    @cached_property
    def narrow(self) -> list[Position]:
        """For each seat, an undecided position with two or three actions, as in a check."""
        rng, found = self._scout.rng("narrow"), list[Position]()
        places = [p for line in self._scout.lines for p in line if 2 <= len(p.moves) <= 3]
        for seat in (1, -1):
            seated = sorted((p for p in places if p.turn.player == seat), key=lambda p: len(p.line))
            sampled = (self._sampled(place, rng) for place in seated[:WHOLE_LINES])
            far = [large for large, shortest in sampled if shortest > _NARROW]
            found += [x.position for x in sorted(far, key=lambda x: (not x.in_doubt, x.plies))[:1]]
        return found

    def _sampled(self, place: Place, rng: Random) -> tuple[Large, int]:
        """With the length of the shortest playout; 1 if a move wins or draws at once."""
        with self._scout.asking(place):
            results, lengths = list[float](), list[int]()
            while len(lengths) < _SAMPLES or (
                fmean(lengths) >= _MEAN_PLAYOUT
                and len(lengths) < _MOST_SAMPLES
                and sum(lengths) < _PLIES_FOR_SAMPLES
            ):
                end = place.playout(rng)
                results.append(end.turn.payoff or 0)
                lengths.append(len(end.line) - len(place.line))
        in_doubt = max(map(results.count, results)) < _USUAL_RESULT * len(lengths)
        shortest = min(lengths)
        if fmean(lengths) >= _MEAN_PLAYOUT and any(
            payoff * place.turn.player >= 0 for payoff in self._book.endings(place.line).values()
        ):
            shortest = 1
        return Large(self._position(place, "rules"), fmean(lengths), in_doubt), shortest

    def _stays_open(self, place: Place, shortest: int) -> bool:
        """A search spends its visits on a quick win, where a solver is free to do as it likes."""
        if len(place.moves) > _WIDEST_PROOF:
            return shortest >= _SHORTEST_PLAYOUT
        return shortest > 1 and not self._scout.is_decided(place)

    def _position(self, place: Place, known: Known) -> Position:
        self._book.keep(place)
        return Position(Subgame(self._book.name, place.line, known), place.line)


def _is_a_late_win(position: Position) -> bool:
    facts, late = facts_of(position.game), set(position.actions[DOZEN:])
    assert isinstance(facts, TacticalFacts)
    wins = facts.winning(position.line)
    safe = facts.only_safe_moves if wins and late.issuperset(wins) else ()
    return bool(safe) and late.issuperset(safe)


def _has_choice(place: Place) -> bool:
    return len(place.moves) > 1 and place.turn.player != CHANCE
