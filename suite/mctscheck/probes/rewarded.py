"""Probes for planners: games that pay along the way, built for one engine's discount and horizon.

A *line* here stands for a whole subtree in which every path pays the same rewards. Its return is
then known exactly at every node, whether a playout or an estimate supplies it.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import inf
from random import Random
from typing import Any, NamedTuple

from msgspec.structs import replace

from mctscheck.cases import Position, Search
from mctscheck.declarations import Declarations
from mctscheck.probes.built import BuiltProbes
from mctscheck.probes.facts import facts_of
from mctscheck.probes.horizons import sight, within
from mctscheck.probes.source import SEATS, searches, without_opponent
from mctscheck_spec.build import Sketch, Turn, from_sketch, random_table
from mctscheck_spec.table import Table

_ASSUMED_DISCOUNT = 0.9
"""Where the discount is not known, a probe must have the same answer from this one up to 1."""
_BEYOND_A_TREE = 12
_LONGEST_WAIT = 60
_LONGEST_HORIZON = 1000
_SMALLEST_GAP = 0.06
_REPLAYED = 30
_THIRDS = (-1, 0.1, 0.5)
"""One poor move, which widens the range, and two whose choice then depends on that width."""


class Line(NamedTuple):
    rewards: Sequence[float]
    """For the root player."""
    payoff: float = 0.0


class RewardProbes:
    def __init__(
        self, built: BuiltProbes, declared: Declarations, discount: float | None, *, alone: bool
    ) -> None:
        """`discount` is the engine's, or None where nothing tells it."""
        self._built, self._supports, self._alone = built, declared.supports, alone
        self._horizon = declared.reach or inf
        self._paid = "rewards" in declared.supports
        self.discount = discount or 1.0
        self._assumed = discount or _ASSUMED_DISCOUNT
        self._sight = sight(self._assumed, declared.reach)
        self._seats = (1,) if alone else SEATS
        self._stride = 1 if alone else 2
        """From one move of the root player to its next."""

    @cached_property
    def trees(self) -> list[Search]:
        """Smallest first. Most are of lines, so that every W has one right value."""
        rng, found = self._built.rng("reward trees"), []
        lengths = sorted({int(min(length, self._horizon)) for length in (2, 3, 6, 16)})
        for index, length in enumerate(lengths * 2):
            lines = [Line(_drawn(rng, length, signs)) for signs in ((1,), (-1,), (1, -1))]
            if index == len(lengths) + 1:
                lines = [Line([r / 2 for r in line.rewards], 0.5) for line in lines]
            seat = self._seats[index // len(lengths) % len(self._seats)]
            found += searches(self._position(self._choice(lines), seat, rng), [4, 24], rng)
        for _ in range(self._built.options.scaled(6)):
            table = random_table(rng, **self.shape)
            found += searches(Position(self._played(table)), [30], rng)
        if "single_agent" in self._supports and not self._alone:
            found += [_on(without_opponent(each.position.table), each) for each in found[4:8]]
        if "any_scale" in self._supports:
            found += [_on(self._scaled(each.position.table, 10), each) for each in found[2:4]]
        return sorted(found, key=lambda search: search.iterations)

    @property
    def shape(self) -> dict[str, Any]:
        """The options of `random_table` that keep every return in [-1, 1]."""
        # An environment takes chance's moves within a step, and so does not discount them.
        rolls = "chance" in self._supports and self.discount == 1
        return {
            "depth": int(min(4, self._horizon)),
            "payoffs": (-0.4, 0, 0.4),
            "rewards": (-0.15, 0, 0.05, 0.15),
            "discount": self.discount,
            "chance": 0.25 * rolls,
            "again": 0.3 * ("extra_turns" in self._supports),
        }

    def sums(self) -> list[Position]:
        """Only the root player's own moves pay, and it is player +1, so that no sign is in play.

        The last reward has its probe after those of all the others.
        """
        last = self._own_move(min(self._sight, _BEYOND_A_TREE) - 1)
        own = range(0, last + 1, self._stride)
        pairs = [({0: 1.0}, {last: 0.4})]
        pairs += [({move: 1.0}, {0: 0.5}) for move in dict.fromkeys([*own[1:2], *own[-2:]])]
        pairs += [(dict.fromkeys(own, 1 / len(own)), {0: 0.6})]
        pairs += [({0: -0.6}, dict.fromkeys(own, -1 / len(own)))]
        choices = [[self._worth(each, last) for each in pair] for pair in pairs]
        # The payoff adds to the rewards, even if it counts one step later.
        half, more = self._worth({0: 0.5}, last), self._worth({0: 0.5 + self._assumed / 4}, last)
        choices.append([half._replace(payoff=0.45), more])
        return [position for lines in choices for position in self._first_is_best(lines, (1,))]

    def owners(self) -> list[Position]:
        if self._horizon < 3:
            return []
        pairs = [({0: 1.0}, {0: 0.4}), ({1: 1.0}, {0: 0.4}), ({0: -0.4}, {1: -1.0})]
        choices = [[self._worth(each, 2) for each in pair] for pair in pairs]
        # Only playouts get this far.
        far = max(1, self._own_move(min(self._sight, _BEYOND_A_TREE) - 1) - 1)
        choices.append([self._worth({far: 1.0}, far + 1), self._worth({0: 0.4}, far + 1)])
        found = [position for lines in choices for position in self._first_is_best(lines, SEATS)]
        # The opponent may take a reward for itself, or leave it.
        bait = Turn([Turn([0, 0], rewards=[-0.9, 0]), 0], rewards=[0.3 * self._assumed, 0])
        rng = self._built.rng("owners")
        return found + [self._position(bait, seat, rng) for seat in SEATS]

    def now_or_later(self) -> Iterator[Position]:
        """A reward of 1 after some moves, beside a little less and a little more than its worth."""
        longest = _LONGEST_WAIT if self._assumed < 1 else _BEYOND_A_TREE
        for wait in sorted(
            {self._own_move(1), self._own_move(min(self._sight, longest) - 1)} - {0}
        ):
            later, worth = Line([0] * wait + [1]), self._assumed**wait
            gap = min(0.15, worth / 2)
            yield from self._first_is_best([later, Line([worth - gap] + [0] * wait)], (1,))
            if (gap := min(gap, (1 - worth) / 2)) >= _SMALLEST_GAP:
                yield from self._first_is_best([Line([worth + gap] + [0] * wait), later], (1,))

    def scales(self, lookahead: Position, explore: Position) -> Iterator[Position]:
        """Too much exploration misses the first at small scales, and too little the second."""
        tables = [within(position, self._sight).table for position in (lookahead, explore)]
        if self._paid and (wait := self._own_move(2)):
            # Every move pays a little, or the range would stay empty until the tree meets a reward.
            now, later = (
                self._worth(dict.fromkeys(range(wait + 1), 0.02) | worth, wait)
                for worth in ({0: 0.3}, {wait: 0.9})
            )
            tables[:0] = [position.table for position in self._first_is_best([later, now], (1,))]
        # A payoff may not exceed 1, so only rewards can be scaled up.
        for factor in (100, 0.01) if self._paid else (0.01,):
            yield from (Position(self._scaled(table, factor)) for table in tables)

    def ranges(self, *, fresh: bool) -> list[Search]:
        """Games of several scales, in which the means keep moving."""
        rng, found = self._built.rng(f"ranges {fresh}"), []
        large = 20 if self._paid and "any_scale" in self._supports else 0.6
        for factor, richest in ((1, 0), (0.3, 4), (large, 1)):
            sketch = self._uneven_layers(rng, richest) if self._paid else self._uneven_ends(rng)
            table = self._position(sketch, rng.choice(self._seats), rng).table
            found += searches(Position(self._scaled(table, factor)), [_REPLAYED], rng)
        return found

    def win_after(self, moves: int) -> list[Position]:
        """One move of four wins, and only the end of its line shows which."""
        if moves > _LONGEST_HORIZON or self.discount ** (moves - 1) < 0.1:
            return []
        rng, lines = self._built.rng("horizon"), [Line([0] * moves, -1)] * 3
        orders = ([*lines[:at], Line([0] * moves, 1), *lines[at:]] for at in (1, 2))
        return [Position(self._played(from_sketch(self._choice(o), 1, rng))) for o in orders]

    def paying_for(self, moves: int) -> list[Position]:
        line = Line([1 / moves] * moves)
        sketches = [self._choice([line, line])] if moves <= _LONGEST_HORIZON and self._paid else []
        return [self._position(sketch, 1, self._built.rng("beyond")) for sketch in sketches]

    def _own_move(self, at_most: float) -> int:
        """The index of a move of the root player: its second at least, if the horizon allows."""
        index = min(max(at_most, self._stride), self._horizon - 1)
        return int(index) // self._stride * self._stride

    def _worth(self, worth: dict[int, float], last: int) -> Line:
        """The line whose rewards are worth so much at the root, in units that keep it in range."""
        return Line([0.9 * worth.get(t, 0) * self._assumed ** (last - t) for t in range(last + 1)])

    def _first_is_best(self, lines: Sequence[Line], seats: Sequence[int]) -> Iterator[Position]:
        """In both orders, unless the first is best only by a discount that is merely assumed."""
        rng = self._built.rng(f"choice {lines}")
        for order, place in ((lines, 0), (lines[::-1], -1)):
            for seat in seats:
                position = self._position(self._choice(order), seat, rng)
                if facts_of(position.game).best(position.state) == (position.actions[place],):
                    yield position

    def _choice(self, lines: Sequence[Line]) -> Turn:
        width = 1 if self._built.merges_lines() else 2
        below = []
        for rewards, payoff in lines:
            layer: list[Sketch] = [payoff] * width
            for reward in rewards[:0:-1]:
                paid = [reward] * width if reward else []
                layer = [Turn(layer, rewards=paid) for _ in range(width)]
            below.append(layer[0])
        first = [line.rewards[0] for line in lines]
        return Turn(below, rewards=first if any(first) else [])

    def _uneven_layers(self, rng: Random, richest: int) -> Sketch:
        """Too deep for the tree to reach an end, below which an engine may keep unseen nodes.

        The later the `richest` move, the more alike are the ranges of states and of moves.
        """
        layer: list[Sketch] = [0, 0, 0]
        for move in reversed(range(int(min(20, self._horizon)))):
            most = 0.5 * 0.3 ** abs(move - richest)
            paid = (
                [most * rng.uniform(low, low + 0.5) for low in rng.sample(_THIRDS, 3)]
                for _ in layer
            )
            layer = [Turn(layer, rewards=rewards) for rewards in paid]
        return layer[0]

    def _uneven_ends(self, rng: Random, left: int = 3) -> Sketch:
        """Without rewards, only an end sets the worth of a move apart from that of its state."""
        if left == 0 or 3 - left >= self._horizon:
            return round(rng.uniform(-1, 1), 2)
        moves = [self._uneven_ends(rng, each) for each in (0, left - 1, left - 1)]
        return rng.sample(moves, 3)

    def _position(self, sketch: Sketch, seat: int, rng: Random) -> Position:
        return Position(self._played(from_sketch(sketch, seat, rng, discount=self.discount)))

    def _played(self, table: Table) -> Table:
        return without_opponent(table) if self._alone else table

    def _scaled(self, table: Table, factor: float) -> Table:
        """For an engine that takes rewards, each payoff becomes one, which may have any size."""
        rows = []
        for row in table.states:
            if row.payoff is not None:
                row = replace(row, payoff=0.0 if self._paid else row.payoff * factor)
            elif self._paid:
                own = row.rewards or [0.0] * len(row.actions)
                ends = (table.states[below].payoff or 0 for below in row.successors)
                paid = (factor * (reward + end) for reward, end in zip(own, ends, strict=True))
                row = replace(row, rewards=tuple(paid))
            rows.append(row)
        return replace(table, states=tuple(rows), discount=self.discount)


def _drawn(rng: Random, length: int, signs: Sequence[int]) -> list[float]:
    """Unequal rewards of those signs, whose sizes add up to less than 1."""
    sizes = [rng.uniform(0.3, 1) for _ in range(length)]
    return [round(0.9 * size / sum(sizes), 3) * rng.choice(signs) for size in sizes]


def _on(table: Table, search: Search) -> Search:
    return replace(search, position=Position(table))
