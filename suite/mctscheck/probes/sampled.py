"""Probes for an engine that draws its children. None rests on a certain action being drawn."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import cycle, pairwise
from math import inf
from random import Random

from msgspec.structs import replace

from mctscheck.cases import Position, Search
from mctscheck.declarations import Declarations
from mctscheck.options import Options
from mctscheck.probes.built import BuiltProbes
from mctscheck.probes.source import SEEDS, without_opponent
from mctscheck_spec.build import Sketch, Turn, from_sketch
from mctscheck_spec.table import Table

HEIGHT = 4
"""The plies of the longest line. Many such engines stop at a depth of 5, and answer only with a
line that they have finished."""
USUAL_BUDGET = 48
_ENDLESS_HEIGHT = 12
_BRANCHES = 3
_STATES_A_PLY = 8
_REWARDS = (-0.12, -0.07, 0.05, 0.11)


class SampledProbes(BuiltProbes):
    def __init__(self, options: Options, declared: Declarations) -> None:
        supports = declared.supports
        super().__init__(options, lambda: "transpositions" in supports, inf)
        self._graded = not supports.isdisjoint({"graded", "rewards", "any_scale"})
        self._height = min(HEIGHT, declared.reach or HEIGHT)
        self._two_players = declared.players != 1
        self._alone = "single_agent" in supports
        self.banded = cache(self._banded)

    def deep(self, payoff: float | Callable[[], float], height: int = HEIGHT - 1) -> Sketch:
        draw = payoff if callable(payoff) else lambda: payoff
        return [self.deep(draw, height - 1) for _ in range(_BRANCHES)] if height else draw()

    @cached_property
    def survey(self) -> list[Search]:
        rng = self.rng("survey")
        return self._seated([1, -1, 0], [4], rng) + self._seated(self.arms(1, -1, 0), [12], rng)

    def diamond(self) -> tuple[Search, Search]:
        return self.survey[-1], self.survey[-1]

    @cached_property
    def trees(self) -> list[Search]:
        return self.survey + [search for group in self.banded() for search in group]

    def _banded(self, discount: float | None = None) -> list[list[Search]]:
        """A group for each kind of game. The scores below a state lie in a band that no sibling
        shares, so a score that goes astray shows wherever it lands.

        With a `discount`, even of 1, each move pays a reward.
        """
        rng, groups, paying = self.rng(f"bands {discount}"), [], discount is not None
        reach, height = (0.5, self._height) if paying else (1.0, HEIGHT)
        for seats in self._seatings:
            sketches = [self._bands(rng, -reach, reach, height, paying) for _ in range(4)]
            # Where every line pays the same, a playout's score is as certain as an evaluator's.
            sketches += [] if paying else [self.arms(1, -1, 0), self.arms(-1, 1, 1)]
            tables = (from_sketch(each, 1, rng, discount=discount or 1) for each in sketches)
            groups.append(_searches(list(map(_seat, tables, cycle(seats))), (3, 4, 5, 8, 20), rng))
        return groups

    def contrasts(self) -> list[Search]:
        """Below each move of one ply, every line wins or every line loses."""
        rng, found = self.rng("contrasts"), []
        for seats in self._seatings:
            at_the_root: Sketch = [self.deep(payoff) for payoff in (1, -1, -1, 1)]
            at_the_reply: Sketch = [[self.deep(payoff, HEIGHT - 2) for payoff in (1, -1, -1, 1)]]
            # The root's children share the budget, so a reply needs a larger one.
            games = [(at_the_root, USUAL_BUDGET), (at_the_reply, 4 * USUAL_BUDGET)]
            for sketch, budget in games[: len(seats)]:
                tables = [_seat(from_sketch(sketch, 1, rng), seat) for seat in seats]
                found += _searches(tables * (12 // len(seats)), [budget], rng)
        return found

    def scattered(self, *, endless: bool) -> list[Search]:
        """A state's score says nothing of those below it: good leaves lie under poor children."""
        rng, tables = self.rng("scattered"), []
        for _, seat in zip(range(3), cycle(self._seatings[0])):
            layer: list[Sketch] = [self._payoff(rng, -1, 1) for _ in range(_STATES_A_PLY)]
            for _ in range(_ENDLESS_HEIGHT if endless else HEIGHT):
                layer = [_scored(rng.sample(layer, 4), rng, -1, 1) for _ in layer]
            tables.append(_seat(from_sketch(layer[0], 1, rng), seat))
        return _searches(tables, [20], rng)

    def with_opposite_scores(self, search: Search) -> Search:
        table = search.position.table
        rows = (
            replace(row, payoff=row.payoff and -row.payoff, value=row.value and -row.value)
            for row in table.states
        )
        return replace(search, position=Position(replace(table, states=tuple(rows))))

    def wide(self) -> list[Search]:
        """One line is plainly the best, and few draws repeat an action."""
        rng, tables = self.rng("wide"), []
        for _, seat in zip(range(3), cycle(self._seatings[0])):
            arms: list[Sketch] = []
            for rank in range(12):
                score = _in_whole_points(rank / 5.5 - 1)
                arm: Sketch = score if self._graded else round(score)
                for _ in range(HEIGHT - 1):
                    arm = Turn([arm] * 12, extra={"value": score})
                arms.append(arm)
            tables.append(_seat(from_sketch(rng.sample(arms, len(arms)), 1, rng), seat))
        return _searches(tables, [USUAL_BUDGET], rng)

    def single_moves(self) -> list[Search]:
        """Every way of choosing an answer agrees here: by visits, by mean or by the best leaf."""
        rng = self.rng("single moves")
        seats = [seat for each in self._seatings for seat in each]
        payoffs = (rng.sample([1, 1, 0, -1, -1], 5) for _ in range(24))
        tables = [_seat(from_sketch(p, 1, rng), s) for p, s in zip(payoffs, cycle(seats))]
        return _searches(tables, [24], rng)

    @property
    def _seatings(self) -> list[tuple[int, ...]]:
        """Who starts, in each kind of game that the engine plays; 0 for one agent alone."""
        return [(1, -1)] * self._two_players + [(0,)] * self._alone

    def _bands(self, rng: Random, low: float, high: float, height: int, paying: bool) -> Sketch:
        if not height:
            return self._payoff(rng, low, high)
        edges = [low + (high - low) * part / _BRANCHES for part in range(_BRANCHES + 1)]
        gap = (high - low) / (6 * _BRANCHES)
        below = [self._bands(rng, a + gap, b - gap, height - 1, paying) for a, b in pairwise(edges)]
        turn = _scored(rng.sample(below, _BRANCHES), rng, low, high)
        turn.rewards = rng.sample(_REWARDS, _BRANCHES) if paying else ()
        return turn

    def _payoff(self, rng: Random, low: float, high: float) -> float:
        payoff = rng.uniform(low, high)
        return _in_whole_points(payoff) if self._graded else round(1.4 * payoff)


def _scored(children: Sequence[Sketch], rng: Random, low: float, high: float) -> Turn:
    return Turn(children, extra={"value": _in_whole_points(rng.uniform(low, high))})


def _in_whole_points(score: float) -> float:
    """Many judges give a whole number out of 100, and rounding to that must lose nothing."""
    return round(50 * score) / 50


def _seat(table: Table, seat: int) -> Table:
    """The values stay as they are, for player +1."""
    if seat == -1:
        rows = (replace(row, player=-row.player) for row in table.states)
        return replace(table, states=tuple(rows))
    return table if seat else without_opponent(table)


def _searches(tables: Sequence[Table], budgets: Sequence[int], rng: Random) -> list[Search]:
    return [Search(Position(t), n, rng.randrange(SEEDS)) for n in budgets for t in tables]
