"""Probes found in an engine's own game.

Solved endgames show wrong moves and wrong totals. Their nodes are exempt from the formula, as a
solver may have settled them, so selection is judged in large positions.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import islice, zip_longest
from math import sqrt
from statistics import fmean
from typing import Any

from mctscheck.adapters.rulebook import Rulebook
from mctscheck.cases import Position, Search
from mctscheck.options import Options
from mctscheck.probes.bearing import BEARS_ON, Moves, lure, right_and_wrong, trap_depth
from mctscheck.probes.facts import facts_of
from mctscheck.probes.meeting import meeting_lines
from mctscheck.probes.prospecting import Large, Prospector
from mctscheck.probes.scouting import WIDE, Guard, Scout
from mctscheck.probes.source import SEATS, SEEDS, ProbeSource, searches
from mctscheck.probes.traps import trap_pools
from mctscheck_spec.game import InputError

_POSITIONS_A_RULE = 12
_TACTICS_A_SEAT = 2
_TRAPS, _CANDIDATE_TRAPS = 6, 100
_MOST_OPEN, _CANDIDATES_IN_DOUBT = 3, 300
_CLEAR_LURE = 0.05
_PLIES_A_SEARCH = 10_000
"""What a search of a large position may cost, unless it takes more to try each action."""
_SMALL_ENOUGH_TO_STAY_APART = 40
_DEEPER_THAN_A_TREE = 20


class FoundProbes(ProbeSource):
    def __init__(
        self,
        options: Options,
        merges_lines: Callable[[], bool],
        books: Sequence[Rulebook],
        guard: Guard,
        knows_the_limit: Callable[[Sequence[Position]], bool],
    ) -> None:
        super().__init__(options, merges_lines)
        self._knows_the_limit = cache(knows_the_limit)
        self.prospectors = [Prospector(Scout(book, options, guard)) for book in books]

    @cached_property
    def survey(self) -> list[Search]:
        rng = self.rng("survey")
        first = (self._decisive or self._middles)[0]
        found = searches(first, [4], rng)
        found += [s for p in _spread(self._decisive, 8) for s in searches(p, [40], rng)]
        # Only a win for the opponent tells the root player's view from that of whoever moved.
        for position in self._threats:
            found += searches(position, [max(40, _moves_and_replies(position) * 3 // 2)], rng)
        return found + self._of_large(self._large[:2], [40], "survey")

    def diamond(self) -> tuple[Search, Search]:
        # Lines cannot meet within the first visits of each move.
        position = max(self.endgames[-12:], key=_meetings, default=self._middles[0])
        width = len(position.actions)
        budget = 300 if self.endgames else self._affordable(self._large[0], 300)
        return Search(position, max(budget, 2 * width), 1), Search(position, width + 1, 1)

    def may_be_shared(self, position: Position, state: Any) -> bool:
        return position not in self._sizes or state in meeting_lines(position)

    def noisy(self, count: int) -> list[Search]:
        """Every other one is of a large position; the rest are cheaper, where that can be had."""
        rng, large = self.rng("noisy"), self._middles
        doubtful = [p for p in self._readable if facts_of(p.game).constant(p.state) is None]
        others = doubtful[-4:] or [each.position for each in self._openings]
        positions = ((large, others)[index % 2] for index in range(count))
        return [
            self._shallow(each[index // 2 % len(each)], 30, rng.randrange(SEEDS))
            for index, each in enumerate(positions)
        ]

    def playouts(self) -> list[Search]:
        """Budgets that give each action its first sample, which the tree has not yet steered."""
        rng, starts = self.rng("lopsided"), self._middles[:2]
        # Add the positions where playouts that skip the first action, or the last, stray furthest.
        for part in (slice(1, None), slice(-1)) if self._readable else ():
            starts.append(max(self._readable[-200:], key=partial(_playout_bias, part)))
        return [Search(p, len(p.actions) + 1, rng.randrange(SEEDS)) for p in dict.fromkeys(starts)]

    def easy(self) -> list[Position]:
        plain = [p for p, moves in self._fair.items() if not BEARS_ON["play.explore"](*moves)]
        return self.play("play.win") + _spread(plain[:24], 4)

    def level(self) -> list[Position]:
        positions = self._readable[-2:] if self.merges_lines() else []
        return ((positions or self._middles) * 2)[:2]

    def choices_ahead(self) -> list[tuple[Position, int]]:
        return [(position, 1) for position in self._unmerged(self.play("play.converge"))]

    @cached_property
    def trees(self) -> list[Search]:
        rng, count = self.rng("trees"), self.options.scaled(24)
        late = sorted(
            {*_spread(self._readable, count), *_spread(self._decisive, count)}, key=self._order
        )
        found = [s for p in late for s in searches(p, [rng.choice((4, 12, 30, 100))], rng)]
        found += [s for p in _spread(self._close, count // 3) for s in searches(p, [150], rng)]
        # Long searches: for large counts, and for trees that are deep or wide.
        tallest = sorted(self._readable, key=lambda p: facts_of(p.game).below(p.state).height)
        extremes = self._readable[:1] + self._readable[-1:] + tallest[-1:]
        for position in dict.fromkeys(extremes + self._most_open):
            found += searches(position, [600], rng)
        found += self.survey + self.bandits
        return found + self._of_large(self._openings + self._widest, [12], "openings")

    @cached_property
    def bandits(self) -> list[Search]:
        rng = self.rng("bandits")
        late = [s for p in self._readable[-2:] for s in searches(p, [12, 40], rng)]
        found = late + self._of_large(self._large, [12, 40], "bandits")
        found += self._pairs(self._large, (150, 800), "long bandits")
        return found + self._replies()

    @cached_property
    def sweeps(self) -> list[Search]:
        rng = self.rng("sweeps")
        found = [
            search
            for position in dict.fromkeys(_spread(self._decisive, 2) + self._readable[-1:])
            if position in self._sizes
            for search in searches(position, [*range(4, 24), *range(100, 103)], rng)
        ]
        found += self._steps(self._large, {0: 5, 40: 3, 110: 1}, "sweeps")
        return found + self._steps(self._widest, {0: 5}, "wide sweeps")

    def more_bandits(self) -> list[Search]:
        """A formula that explores much visits every child between two budgets that lie far apart.

        These lie so close that some children are passed over, at small counts and at large ones.
        """

        def series(large: Large) -> Iterator[int]:
            stride = max(1, len(large.position.actions) // 3)
            for start in {self._past_first_visits(large, budget) for budget in (25, 70, 200, 700)}:
                yield from (start, start + stride, start + 2 * stride)

        return self._series(self._large, series, "more bandits")

    def long_bandits(self, *, fresh: bool) -> list[Search]:
        return self._pairs(self._large, (70, 400) if fresh else (40, 280, 1200), f"long {fresh}")

    @cached_property
    def proofs(self) -> list[Search]:
        rng = self.rng("proofs")
        # Where all moves are worth the same, a wrong proof comes out right.
        readable = set(self._readable)
        positions = _spread([p for p in self._fair if p in readable] or self._readable, 16)
        # A solver is tempted to stop at a draw beside a win that is slow to show.
        won = [p for p in self._readable[-600:] if _hides_a_win_beside_a_draw(p)]
        positions += _spread(self._close, 16) + _spread(won, 16)
        return [s for p in dict.fromkeys(positions) for s in searches(p, [6, 15, 40], rng)]

    def hard(self) -> list[list[Search]]:
        lures = {position: lure(*moves) for position, moves in self._fair.items()}
        tempting = [position for position in lures if lures[position] >= _CLEAR_LURE]
        return trap_pools(sorted(tempting, key=lures.__getitem__)[-_TRAPS:], self.rng("hard"))

    def play(self, rule: str) -> list[Position]:
        if rule not in BEARS_ON:
            return []
        found = [p for p, moves in self._fair.items() if BEARS_ON[rule](*moves)]
        spread = _spread(found, self.options.scaled(_POSITIONS_A_RULE))
        # An engine may lose the first action of all for being false, or the last one off its end.
        for extreme in (min, max) if found and rule in ("play.win", "play.converge") else ():
            edge = extreme(found, key=lambda p: max(facts_of(p.game).best(p.state)))
            spread += [edge] * (edge not in spread)
        if rule in ("play.lookahead", "play.opponent"):
            spread += [p for p in self._deepest_traps(rule == "play.opponent") if p not in spread]
        if rule == "play.lookahead" and found:
            # Where such positions are scarce they are ties, which a shallow search wins by luck.
            spread += found * (_TRAPS // len(found))
        if rule in ("play.win", "play.opponent"):
            for seat in {*SEATS} - {position.mover for position in spread}:
                spread += self._tactics(seat, wins=rule == "play.win")
        if rule == "play.win":
            spread += [position for each in self.prospectors for position in each.late_win]
        return spread

    @cached_property
    def endgames(self) -> list[Position]:
        """The solved positions, smallest first."""
        return sorted(self._sizes, key=self._order)

    @cached_property
    def _sizes(self) -> dict[Position, int]:
        return {
            position: size
            for each in self.prospectors
            for position, size in each.endgames.items()
            if self._is_clear(each, position, facts_of(position.game).below(position.state).height)
        }

    def _is_clear(self, prospector: Prospector, position: Position, plies: float) -> bool:
        """Whether no move limit that only the adapter knows lies within so many plies."""
        last = prospector.before_the_limit
        is_near = last and len(position.line) + plies > len(last[0].line)
        return not is_near or self._knows_the_limit(tuple(last))

    def _clear(self, of: Callable[[Prospector], list[Large]]) -> list[Large]:
        return [
            large
            for each in self.prospectors
            for large in of(each)
            if self._is_clear(each, large.position, _DEEPER_THAN_A_TREE)
        ]

    def _order(self, position: Position) -> tuple[float, str]:
        return self._sizes.get(position, float("inf")), str(position.state)

    @cached_property
    def _fair(self) -> dict[Position, tuple[Moves, Moves]]:
        fair = {p: moves for each in self.prospectors for p, moves in each.fair.items()}
        return {position: fair[position] for position in self.endgames if position in fair}

    def _deepest_traps(self, helped: bool) -> list[Position]:
        luring = sorted(self._fair, key=lambda position: lure(*self._fair[position]))
        large = [*dict.fromkeys([*self._fair][-_CANDIDATE_TRAPS:] + luring[-2 * _TRAPS :])]
        depths = {position: trap_depth(position, helped=helped) for position in large}
        return [p for p in sorted(large, key=depths.__getitem__)[-_TRAPS:] if depths[p][0]]

    def _tactics(self, seat: int, *, wins: bool) -> list[Position]:
        candidates = [
            position
            for each in self.prospectors
            for position in each.tactics
            if self._is_clear(each, position, _DEEPER_THAN_A_TREE)
        ]
        if wins:
            # A wrong move takes many playouts to confirm. Under a move limit, late ones are short.
            candidates.sort(key=lambda position: -len(position.line))
        found = (
            position
            for position in candidates
            if position.mover == seat
            and (facts_of(position.game).known_value(position.state) is not None) == wins
            and facts_of(position.game).fair(position.state)
        )
        return list(islice(found, _TACTICS_A_SEAT))

    @cached_property
    def _readable(self) -> list[Position]:
        """The endgames whose trees can be judged."""
        return self._unmerged(self.endgames)

    @cached_property
    def _close(self) -> list[Position]:
        """Those of them in which the move matters, and the best does not end the game."""
        bears = BEARS_ON["play.converge"]
        return [p for p in self._readable if p in self._fair and bears(*self._fair[p])]

    @cached_property
    def _most_open(self) -> list[Position]:
        """Those that stay in doubt the longest. A wrong backup hides where all lines end alike."""
        candidates = dict.fromkeys(self._readable[-_CANDIDATES_IN_DOUBT:] + self._close)
        return sorted(candidates, key=_lines_in_doubt)[-_MOST_OPEN:]

    def _unmerged(self, endgames: list[Position]) -> list[Position]:
        if not self.merges_lines():
            return endgames
        small = [p for p in endgames if self._sizes[p] <= _SMALL_ENOUGH_TO_STAY_APART]
        return [p for p in small[:: 1 + len(small) // 300] if not meeting_lines(p)]

    @cached_property
    def _decisive(self) -> list[Position]:
        """Positions with a win in sight, which shows the view of W: for both seats, if possible."""
        found = [p for p in self._readable if any(facts_of(p.game).below(p.state)[:2])]
        for seat in {*SEATS} - {position.mover for position in found}:
            found += [] if self.merges_lines() else self._tactics(seat, wins=True)
        return found

    @cached_property
    def _threats(self) -> list[Position]:
        """For each seat, a position in which some move loses in two."""
        readable, merges = set(self._readable), self.merges_lines()
        usable = [p for p in self.play("play.opponent") if p in readable or not merges]
        seats = ([position for position in usable if position.mover == seat] for seat in SEATS)
        return [position for seated in seats for position in seated[:1]]

    @cached_property
    def _large(self) -> list[Large]:
        """Two for each seat. The best leave the result in doubt, and have few actions."""
        middles = sorted(
            self._clear(lambda each: each.middles),
            key=lambda large: (
                not large.in_doubt,
                len(large.position.actions) < 4,
                len(large.position.actions) * large.plies,
            ),
        )
        seats = ([large for large in middles if large.position.mover == s][:2] for s in SEATS)
        found = [large for pair in zip_longest(*seats) for large in pair if large]
        return found or self._openings

    @cached_property
    def _widest(self) -> list[Large]:
        """For where the others are all narrow: some faults show only among many actions."""
        widest = self._clear(lambda each: each.wide)
        return [] if any(len(p.actions) >= WIDE for p in self._middles) else widest

    @property
    def _middles(self) -> list[Position]:
        return [large.position for large in self._large]

    @cached_property
    def _openings(self) -> list[Large]:
        if found := [large for each in self.prospectors for large in each.openings]:
            return found
        raise InputError("in the game of @adapter(game=...), no player ever gets to move")

    def _of_large(self, positions: list[Large], budgets: list[int], purpose: str) -> list[Search]:
        rng = self.rng(f"large {purpose}")
        if self.merges_lines():
            budgets = [0]
        return [
            search
            for large in positions
            for search in searches(
                large.position, [self._affordable(large, n) for n in budgets], rng
            )
        ]

    def _steps(self, positions: list[Large], counts: dict[int, int], purpose: str) -> list[Search]:
        """So many single iterations from each budget on; fewer where the searches are costly."""

        def series(large: Large) -> Iterator[int]:
            for budget, count in counts.items():
                start = self._past_first_visits(large, budget)
                steps = min(count, 1 + int(2 * _PLIES_A_SEARCH / (start * large.plies)))
                yield from range(start, start + steps + 1)

        return self._series(positions, series, purpose)

    def _pairs(self, positions: list[Large], budgets: Sequence[int], purpose: str) -> list[Search]:
        """Each budget, and one a little larger. Two such trees show choices all over the tree."""

        def series(large: Large) -> Iterator[int]:
            for start in {self._past_first_visits(large, budget) for budget in budgets}:
                yield from (start, start + max(start // 10, len(large.position.actions) // 2))

        return self._series(positions, series, purpose)

    def _series(
        self, positions: list[Large], budgets: Callable[[Large], Iterable[int]], purpose: str
    ) -> list[Search]:
        rng = self.rng(purpose)
        usable = [] if self.merges_lines() else positions
        return [s for large in usable for s in searches(large.position, [*budgets(large)], rng)]

    def _past_first_visits(self, large: Large, budget: int) -> int:
        """After one visit each, and a few more, the children's counts differ."""
        return max(self._affordable(large, budget), 1 + len(large.position.actions) * 3 // 2)

    def _replies(self) -> list[Search]:
        """Where the opponent gets to choose, if the other large searches are too short for that."""
        short = [x for x in self._large if self._affordable(x, 600) < len(x.position.actions) ** 2]
        rng, found = self.rng("replies"), list[Search]()
        for prospector in self.prospectors if short and not self.merges_lines() else ():
            for position in prospector.narrow:
                tried = _moves_and_replies(position)
                found += searches(position, [tried, tried * 5 // 4, tried * 3 // 2], rng)
        return found

    @staticmethod
    def _affordable(large: Large, budget: int) -> int:
        """In a wide position, a large budget stays large enough to choose among the actions."""
        width = len(large.position.actions)
        return min(budget * max(1, width // 24), max(2 * width, int(_PLIES_A_SEARCH / large.plies)))

    def _shallow(self, position: Position, budget: int, seed: int) -> Search:
        least = len(position.actions) + 1
        meets = position not in self._sizes and self.merges_lines()
        return Search(position, least if meets else max(budget, least), seed)


def _moves_and_replies(position: Position) -> int:
    return sum(len(position.after(action).actions) + 1 for action in position.actions)


def _hides_a_win_beside_a_draw(position: Position) -> bool:
    best, rest = right_and_wrong(position)
    is_slow = all(move.value > 0 and move.random_play < move.value for move in best)
    return is_slow and any(move.value == 0 for move in rest)


def _lines_in_doubt(position: Position) -> int:
    if facts_of(position.game).constant(position.state) is not None:
        return 0
    return 1 + sum(_lines_in_doubt(position.after(action)) for action in position.actions)


def _meetings(position: Position) -> int:
    return len(meeting_lines(position))


def _spread(positions: Iterable[Position], count: int) -> list[Position]:
    """About `count` of them, of all sizes and for both seats, in the order given."""
    listed, half, chosen = list(positions), (count + 1) // 2, set()
    for seat in SEATS:
        seated = [position for position in listed if position.mover == seat]
        # Most positions are tiny, so the larger ones get more than their share.
        places = (round((len(seated) - 1) * (1 - (step / half) ** 2)) for step in range(half))
        chosen |= {*seated} if len(seated) <= half else {seated[place] for place in places}
    return [position for position in listed if position in chosen]


def _playout_bias(part: slice, position: Position) -> float:
    """How far the children's first samples stray if playouts take only `part` of the actions."""
    uniform = facts_of(position.game).random_play

    def expected(place: Position) -> float:
        taken = place.actions[part] or place.actions
        return fmean(expected(place.after(a)) for a in taken) if taken else uniform[place.state]

    children = list(map(position.after, position.actions))
    return abs(sum(expected(c) - uniform[c.state] for c in children)) / sqrt(len(children))
