"""The searches that the checks run, on games that the suite builds to isolate one thing each."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from random import Random
from typing import TYPE_CHECKING, Protocol

from msgspec.structs import replace

from mctscheck.cases import Position, Search
from mctscheck.checks.facts import facts_of
from mctscheck.checks.sketches import SKETCHES, after
from mctscheck_spec.build import Sketch, Turn, from_sketch, random_table, tabulate
from mctscheck_spec.games import load_game
from mctscheck_spec.table import Table

if TYPE_CHECKING:
    from mctscheck.checks.bench import Bench

SEATS = (1, -1)
SEEDS = 2**31
# Gumbel policies look at no more than this many root actions.
_WIDEST_FOR_OTHER_SELECTION = 16
_STONE_GAMES = ("stones:9", "stones:8:1,2,3", "stones:7:misere", "nim:1,2,2")


class Probes(Protocol):
    """Every search's budget is above its number of actions."""

    def survey(self) -> list[Search]:
        """A few searches that tell an engine's habits apart."""

    def diamond(self) -> tuple[Search, Search]:
        """A search in which lines meet, and a like one in which they do not."""

    def noisy(self, count: int) -> list[Search]:
        """Searches whose results depend on the generator."""

    @property
    def trees(self) -> list[Search]:
        """Games and budgets of many shapes, smallest first."""

    @property
    def bandits(self) -> list[Search]:
        """Games too large to solve, where possible with one payoff below each child of a node."""

    @property
    def sweeps(self) -> list[Search]:
        """The same searches at one budget after another."""

    def play(self, rule: str) -> list[Position]:
        """Positions that every sound engine solves, and that a break of `rule` spoils."""


def searches(position: Position, budgets: Sequence[int], rng: Random) -> list[Search]:
    seed, least = rng.randrange(SEEDS), len(position.actions) + 1
    return [Search(position, n, seed) for n in sorted({max(n, least) for n in budgets})]


@lru_cache(maxsize=512)
def solo(table: Table) -> Table:
    """The same game with player -1's moves given to player +1."""
    return replace(table, states=tuple(replace(r, player=abs(r.player)) for r in table.states))


class TableProbes:
    def __init__(self, bench: "Bench") -> None:
        self.bench = bench

    def deep(self, payoff: float | Callable[[], float]) -> Sketch:
        """A subtree too large to solve. Its lines meet, unless the engine would merge them."""
        draw = payoff if callable(payoff) else lambda: payoff
        if self.bench.habits.transposes:
            return _full_tree(2, 8, draw)
        layer: list[Sketch] = [[draw() for _ in range(3)] for _ in range(3)]
        for _ in range(13):
            layer = [list(layer) for _ in range(3)]
        return layer[0]

    def arms(self, *payoffs: float) -> list[Sketch]:
        return [self.deep(payoff) for payoff in payoffs]

    def survey(self) -> list[Search]:
        return self._survey

    @cached_property
    def _survey(self) -> list[Search]:
        rng = self.bench.rng("survey")
        # The first search is tiny, so that even a slow engine finishes it within the time-out.
        found = self._seated([1, -1], [4], rng)
        for payoffs in ((1, 1), (-1, 0)):
            found += self._seated([_constant_tree(payoff) for payoff in payoffs], [40], rng)
        return found

    def diamond(self) -> tuple[Search, Search]:
        def game(meeting: bool) -> Search:
            shared = _constant_tree(0)
            sketch = [shared, [[shared if meeting else _constant_tree(0)]]]
            return Search(Position(from_sketch(sketch)), 40, 1)

        return game(meeting=True), game(meeting=False)

    def noisy(self, count: int) -> list[Search]:
        rng = self.bench.rng("noisy")
        positions = self._noisy_positions
        return [Search(positions[i % 2], 30, rng.randrange(SEEDS)) for i in range(count)]

    @cached_property
    def _noisy_positions(self) -> list[Position]:
        rng = self.bench.rng("noisy games")
        positions = []
        for seat, pool in ((1, (-1, 0, 1)), (-1, (-1, -1, 0, 1))):
            arms = [self.deep(_dealer(pool, rng)) for _ in range(4)]
            positions.append(Position(from_sketch(arms, seat, rng)))
        return positions

    @cached_property
    def trees(self) -> list[Search]:
        rng = self.bench.rng("trees")
        found = []
        for payoff in (1, -1, 0):
            for depth in (1, 2, 3):
                found += self._seated(_constant_tree(payoff, depth), [3, 12], rng)
        found += self.survey()
        for _ in range(self.bench.options.scaled(24)):
            found += searches(Position(random_table(rng)), [rng.choice((4, 12, 30, 100))], rng)
        found += self._seated([[1, -1, 0] for _ in range(12)], [13, 100], rng)
        found += self._seated([after(11, [1, 1]), after(12, [-1, 0])], [40], rng)
        found += self._seated([1, -1], [400], rng) + self._seated([-1, -1], [400], rng)
        found += self._seated(self.arms(1, 1), [100], rng)
        found += self._seated(self.arms(-1, -1), [100], rng)
        for position in self._noisy_positions:
            found += searches(position, [30, 300], rng)
        return found + self._seated([[1, 0], [[-1, 0, 0]], -1], [1500], rng)

    @cached_property
    def bandits(self) -> list[Search]:
        rng, arms = self.bench.rng("bandits"), self.arms
        found = self._seated(arms(1, 0), [8, 20, 40, 100, 300], rng)
        found += self._seated(arms(0, -1, 1), [4, 12, 30, 100, 600], rng)
        for payoff in (1, -1, 0):
            found += self._seated(arms(payoff, payoff, payoff), [4, 20], rng)
        found += self._seated(arms(-1, 0, -1, -1), [30, 300], rng)
        found += self._seated([arms(1, 0), arms(0, 1, -1)], [20, 100, 300], rng)
        found += self._seated([arms(0, -1) for _ in range(8)], [100, 600], rng)
        for plies in (1, 2, 3):
            sketch = [after(plies, arms(1, 0)), after(plies, arms(0, -1, 0))]
            found += self._seated(sketch, [40, 300], rng)
        return found + self._seated(arms(*[0, 1, -1] * 4), [13, 100], rng)

    @cached_property
    def sweeps(self) -> list[Search]:
        rng = self.bench.rng("sweeps")
        top = 10 + self.bench.options.scaled(30)
        found = self._seated([[1, -1], [0, [1, 0]], -1], range(4, 20), rng)
        found += self._seated(self.arms(0, 1, 0, -1), range(5, 40), rng)
        for position in self._noisy_positions:
            found += searches(position, [*range(5, min(top, 100)), *range(100, 104), 300], rng)
        return found

    def play(self, rule: str) -> list[Position]:
        if rule == "play.converge":
            return [position for name in _STONE_GAMES for position in _won_positions(name)]
        sketches = SKETCHES[rule]
        if self.bench.declared.selection == "other":
            sketches = [s for s in sketches if _width(s) <= _WIDEST_FOR_OTHER_SELECTION]
        if rule == "play.graded":
            sketches = [*sketches, [0.2, self.deep(0.8)]]
        if rule == "solo.no-flip":
            return [Position(solo(p.game)) for p in self.variants(rule, sketches, seats=(1,))]
        return self.variants(rule, sketches)

    def variants(
        self, purpose: str, sketches: Sequence[Sketch], seats: Sequence[int] = SEATS
    ) -> list[Position]:
        """Each sketch from each seat, with its moves as given, reversed and shuffled."""
        rng = self.bench.rng(purpose)
        orders: tuple[Callable[[list[int]], None], ...] = (list.sort, list.reverse, rng.shuffle)
        return [
            Position(from_sketch(_reorder(sketch, order, {}), seat, rng))
            for sketch in sketches
            for order in orders[: 2 if _width(sketch) == 2 else 3]
            for seat in seats
        ]

    def _seated(self, sketch: Sketch, budgets: Sequence[int], rng: Random) -> list[Search]:
        positions = [Position(from_sketch(sketch, seat, rng)) for seat in SEATS]
        return [search for position in positions for search in searches(position, budgets, rng)]


def _dealer(pool: Sequence[float], rng: Random) -> Callable[[], float]:
    """Draws from a shuffled pool, refilled when empty, so that no subtree ends up constant."""

    def deal() -> Iterator[float]:
        while True:
            yield from rng.sample(pool, len(pool))

    return deal().__next__


def _full_tree(width: int, depth: int, payoff: Callable[[], float]) -> Sketch:
    return [_full_tree(width, depth - 1, payoff) for _ in range(width)] if depth else payoff()


def _constant_tree(payoff: float, depth: int = 6) -> Sketch:
    return _full_tree(2, depth, lambda: payoff)


def _width(sketch: Sketch) -> int:
    return len(sketch) if isinstance(sketch, Sequence) else 0


def _reorder(sketch: Sketch, order: Callable[[list[int]], None], done: dict[int, Sketch]) -> Sketch:
    if isinstance(sketch, int | float):
        return sketch
    if id(sketch) not in done:
        turn = sketch if isinstance(sketch, Turn) else Turn(sketch)
        places = list(range(len(turn.children)))
        order(places)
        children = [_reorder(turn.children[place], order, done) for place in places]
        odds = [turn.odds[place] for place in places if turn.odds]
        done[id(sketch)] = Turn(children, turn.again, odds)
    return done[id(sketch)]


def _won_positions(name: str) -> list[Position]:
    table = tabulate(load_game(name))
    facts = facts_of(table)
    return [
        Position(table, state)
        for state in table.bottom_up
        if facts.value(state) == table.player(state)
        and len(facts.best(state)) < len(table.actions(state))
    ]
