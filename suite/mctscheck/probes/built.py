"""Probes on games that the suite builds, each to isolate one thing."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import cycle
from random import Random

from msgspec.structs import replace

from mctscheck.cases import Position, Search
from mctscheck.options import Options
from mctscheck.probes.facts import facts_of
from mctscheck.probes.hard import hard_pools
from mctscheck.probes.sketches import SKETCHES, after, buried
from mctscheck.probes.source import SEATS, SEEDS, ProbeSource, searches, without_opponent
from mctscheck_spec.build import Sketch, Turn, from_sketch, random_table, tabulate
from mctscheck_spec.games import load_game
from mctscheck_spec.table import Table

PLAYOUT_FREE_PLIES = 10
"""A search of so many iterations cannot grow its tree to the choices that `playouts` counts."""
_STONE_GAMES = ("stones:9", "stones:8:1,2,3", "stones:7:misere", "nim:1,2,2")


class BuiltProbes(ProbeSource):
    def __init__(
        self,
        options: Options,
        merges_lines: Callable[[], bool],
        widest: float,
        horizon: int | None = None,
    ) -> None:
        super().__init__(options, merges_lines)
        self._horizon = horizon
        self._widest = widest
        """The most root actions among which the engine can be asked to find the best."""

    def deep(self, payoff: float | Callable[[], float]) -> Sketch:
        """A subtree too large to solve. Its lines meet, unless the engine would merge them."""
        draw = payoff if callable(payoff) else lambda: payoff
        # A game that is cut at the horizon loses the luck of its playouts, so it ends in time.
        room = max(self._horizon - 1, 1) if self._horizon else 29
        if self.merges_lines():
            # Forced moves keep the ends out of reach, at the cost of far fewer states.
            return _full_tree(2, min(room, 5), lambda: after(min(room, 29) - 5, draw()))
        layer: list[Sketch] = [[draw() for _ in range(3)] for _ in range(3)]
        for _ in range(min(room, 14) - 1):
            layer = [list(layer) for _ in range(3)]
        return layer[0]

    def arms(self, *payoffs: float) -> list[Sketch]:
        """A large subtree for each payoff. Their means never move, so only c decides the visits."""
        return [self.deep(payoff) for payoff in payoffs]

    @cached_property
    def survey(self) -> list[Search]:
        rng = self.rng("survey")
        # The first search is tiny, so that even a slow engine finishes it within the time-out.
        found = self._seated([1, -1], [4], rng)
        for payoffs in ((1, 1), (-1, 0)):
            found += self._seated([_constant_tree(payoff) for payoff in payoffs], [40], rng)
        return found

    def counted(self) -> Search:
        return self.survey[-1]

    def diamond(self) -> tuple[Search, Search]:
        def game(meeting: bool) -> Search:
            shared = _constant_tree(0)
            other = shared if meeting else _constant_tree(0)
            # Under a horizon, only lines of one length have the same game ahead of them.
            sketch = [[shared], [other]] if self._horizon else [shared, [[other]]]
            return Search(Position(from_sketch(sketch)), 40, 1)

        return game(meeting=True), game(meeting=False)

    def noisy(self, count: int) -> list[Search]:
        rng = self.rng("noisy")
        positions = self._noisy_positions
        return [Search(positions[i % 2], 30, rng.randrange(SEEDS)) for i in range(count)]

    @cached_property
    def _noisy_positions(self) -> list[Position]:
        rng = self.rng("noisy games")
        positions = []
        for seat, pool in ((1, (-1, 0, 1)), (-1, (-1, -1, 0, 1))):
            arms = [self.deep(_dealer(pool, rng)) for _ in range(4)]
            positions.append(Position(from_sketch(arms, seat, rng)))
        return positions

    @cached_property
    def trees(self) -> list[Search]:
        rng = self.rng("trees")
        found = []
        for payoff in (1, -1, 0):
            for depth in self.options.thinned((1, 2, 3)):
                found += self._seated(_constant_tree(payoff, depth), [3, 12], rng)
        found += self.survey
        for _ in range(self.options.scaled(24)):
            found += searches(Position(random_table(rng)), [rng.choice((4, 12, 30, 60))], rng)
        longer = self._in_turn(
            ([[1, -1, 0] for _ in range(12)], [13, 100]),
            ([[1, -1, 0] for _ in range(12)], [13]),
            ([after(11, [1, 1]), after(12, [-1, 0])], [40]),
            ([after(11, [1, 1]), after(12, [-1, 0])], [40]),
            ([1, -1], [200]),
            ([-1, -1], [300]),
            (self.arms(1, 1), [100]),
            (self.arms(-1, -1), [100]),
            ([[1, 0], [[-1, 0, 0]], -1], [600]),
            rng=rng,
        )
        return found + self.options.thinned(longer) + self.noisy(2) + self.long_noisy()

    @cached_property
    def bandits(self) -> list[Search]:
        rng, arms = self.rng("bandits"), self.arms
        found = self._seated([arms(1, 0), arms(0, 1, -1)], [20, 100], rng)
        for payoff in (1, -1, 0):
            found += self._seated(arms(payoff, payoff, payoff), [4, 20], rng)
        found += self._seated(arms(1, 0), [8, 20, 40], rng)
        behind = [[after(plies, arms(1, 0)), after(plies, arms(0, -1, 0))] for plies in (1, 2, 3)]
        longer: list[tuple[Sketch, Sequence[int]]] = [
            (arms(1, 0), [100, 300]),
            (arms(0, -1, 1), [4, 12, 30, 100, 600]),
            ([arms(0, -1) for _ in range(8)], [100, 400]),
            (arms(-1, 0, -1, -1), [30, 200]),
            (arms(*[0, 1, -1] * 4), [13, 100]),
            *((sketch, [40, 200]) for sketch in behind),
        ]
        return found + self._in_turn(*self.options.thinned(longer), rng=rng)

    def more_bandits(self) -> list[Search]:
        rng, arms = self.rng("more bandits"), self.arms
        found = self._seated(arms(0, -1, 1), [4, 12, 30, 100, 600], rng)
        found += self._seated([arms(1, 0), arms(0, 1, -1)], [20, 100, 300], rng)
        return found

    def uneven_priors(self) -> list[Search]:
        rng, found = self.rng("uneven priors"), []
        for seat in SEATS:
            # The choices lie below the root, where no noise reaches.
            table = from_sketch([[self.arms(1, 0, 0, 1)], self.deep(-1)], seat, rng)
            rows = (
                replace(row, priors=tuple(zip(row.actions, (0.1, 0.5, 0.1, 0.3), strict=True)))
                if len(row.actions) == 4
                else row
                for row in table.states
            )
            found += searches(Position(Table(tuple(rows))), [16, 32, 64, 128, 256], rng)
        return found

    @cached_property
    def sweeps(self) -> list[Search]:
        rng, scaled = self.rng("sweeps"), self.options.scaled
        found = self._seated([[1, -1], [0, [1, 0]], -1], range(4, 10 + min(scaled(6), 10)), rng)
        found += self._in_turn(
            (self.arms(0, 1, 0, -1), range(5, 10 + min(scaled(20), 30))), rng=rng
        )
        for position, last in zip(self._noisy_positions, (100, 50), strict=True):
            budgets = [*range(5, min(10 + scaled(22), 100)), *range(last, last + min(scaled(3), 4))]
            found += searches(position, budgets, rng)
        return found

    def long_bandits(self, *, fresh: bool) -> list[Search]:
        # The choices lie below the root, where no noise reaches. The budgets end whole batches.
        rng, arms = self.rng(f"long bandits {fresh}"), self.arms
        choices: list[Sketch] = (
            [arms(1, 0, 1), [arms(-1, 0, 1, -1)]] if fresh else [arms(0, 1), [arms(1, -1)]]
        )
        return [
            search
            for choice, seat in zip(choices, SEATS, strict=True)
            for position in [Position(from_sketch([choice, self.deep(-1)], seat, rng))]
            for search in searches(position, [64, 256, 768, *[2304] * (not fresh)], rng)
        ]

    @cached_property
    def proofs(self) -> list[Search]:
        rng = self.rng("proofs")
        found = self._seated([[-1, 1], [[1, -1], [-1, [1]]], [[0], 1]], [6, 12, 40], rng)
        for index in range(self.options.scaled(36)):
            table = random_table(rng, payoffs=(-1, 1) if index % 2 else (-1, 0, 1))
            found += searches(Position(table), [6, 15, 40], rng)
        # A move that looks good for long, and is refuted only just before the budget ends.
        trap = [[[1, 1], [1, 1], [1, 1], after(3, -1)], after(11, [0, 0, 0])]
        return found + self._seated(trap, range(20, 80, 4), rng)

    def hard(self) -> list[list[Search]]:
        return self.options.thinned(hard_pools(self.rng("hard"), self.deep))

    def equal_moves(self) -> list[Position]:
        rng = self.rng("equal moves")
        return [Position(from_sketch(self.arms(0, 0, 0), seat, rng)) for seat in SEATS]

    def play(self, rule: str) -> list[Position]:
        if rule == "play.converge":
            return [position for name in _STONE_GAMES for position in _won_positions(name)]
        sketches = [sketch for sketch in SKETCHES[rule] if _width(sketch) <= self._widest]
        if rule == "play.graded":
            sketches = [*sketches, [0.2, self.deep(0.8)]]
        if rule.startswith("solo."):
            positions = self.variants(rule, sketches, seats=(1,))
            return [Position(without_opponent(position.game)) for position in positions]
        return self.variants(rule, sketches)

    def playouts(self) -> list[Search]:
        """Wide layers that the tree cannot cross, and then the choices that are counted."""
        rng = self.rng("playouts")
        # The first and the last of three actions show a bias at either end of the list.
        lasts: list[tuple[Sketch, int]] = [
            ([-1, 0, 1], 700),
            ([1, -1], 300),
            ([[1, -1], [-1, 1]], 300),
            ([1, -1] * 6, 240),  # Among many ends, few independent playouts meet.
            ([1, 1, -1, -1, -1], 600),
            (after(150, [1, 1, -1]), 6 * PLAYOUT_FREE_PLIES),
        ]
        found = []
        for index, (last, iterations) in enumerate(lasts):
            sketch = buried(last, PLAYOUT_FREE_PLIES + index % 2)
            position = Position(from_sketch(sketch, rng.choice(SEATS), rng))
            found.append(Search(position, iterations, rng.randrange(SEEDS)))
        return self.options.thinned(found)

    def level(self) -> list[Position]:
        rng = self.rng("level")
        return [Position(from_sketch(self.arms(seat, seat), seat, rng)) for seat in SEATS]

    def choices_ahead(self) -> list[tuple[Position, int]]:
        rng, found = self.rng("reused choices"), []
        for plies, win in ((1, -1), (2, 1)):
            # For the player who moves after `plies`: a win beside a draw, a trap, a buried win.
            choices: list[Sketch] = [
                [after(3, 0), after(3, win)],
                [[win, win, -win], 0],
                [[[win, win, win, win, win, -win]], 0],
            ]
            for choice in choices:
                for seat in SEATS:
                    sketch = [after(plies - 1, _unshared(choice)) for _ in range(2)]
                    found.append((Position(from_sketch(sketch, seat, rng)), plies))
        return found

    def tied(self) -> list[Search]:
        draws = Position(from_sketch([[0, 0] for _ in range(6)]))
        return [Search(draws, 12, seed) for seed in range(16)]

    def faint(self) -> list[Position]:
        return [Position(from_sketch([[first, 0.1], [0.1, 0.2]])) for first in (0.1, 0.2, 0.3)]

    def long_playouts(self, plies: int) -> list[Position]:
        return [Position(from_sketch([after(plies, 1), after(plies, -1)]))]

    def wide_and_long(self, plies: int) -> list[Position]:
        return [] if self.merges_lines() else [Position(from_sketch(buried(0, plies)))]

    def near_ties(self) -> list[Position]:
        return [Position(from_sketch([self.arms(0, 0, 0, -1) for _ in range(2)]))]

    def inverted(self, position: Position) -> list[Position]:
        rows = (replace(r, payoff=-r.payoff) if r.payoff else r for r in position.table.states)
        return [Position(Table(tuple(rows)), position.state)]

    def variants(
        self, purpose: str, sketches: Sequence[Sketch], seats: Sequence[int] = SEATS
    ) -> list[Position]:
        """Each sketch from each seat, with its moves as given, reversed and shuffled."""
        rng = self.rng(purpose)
        orders: tuple[Callable[[list[int]], None], ...] = (list.sort, list.reverse, rng.shuffle)
        return [
            Position(from_sketch(_reorder(sketch, order, {}), seat, rng))
            for sketch in sketches
            for order in orders[: 2 if _width(sketch) == 2 else 3]
            for seat in seats
        ]

    def _in_turn(self, *games: tuple[Sketch, Sequence[int]], rng: Random) -> list[Search]:
        """Dear searches are made from one seat each, by turns."""
        return [
            search
            for (sketch, budgets), seat in zip(games, cycle(rng.sample(SEATS, 2)))
            for search in searches(Position(from_sketch(sketch, seat, rng)), budgets, rng)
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


def _full_tree(width: int, depth: int, payoff: Callable[[], Sketch]) -> Sketch:
    return [_full_tree(width, depth - 1, payoff) for _ in range(width)] if depth else payoff()


def _constant_tree(payoff: float, depth: int = 6) -> Sketch:
    return _full_tree(2, depth, lambda: payoff)


def _unshared(sketch: Sketch) -> Sketch:
    """A copy in which no two lines meet."""
    return list(map(_unshared, sketch)) if isinstance(sketch, list) else sketch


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
        if facts.values.outcome(table.player(state), facts.value(state)) == "win"
        and len(facts.best(state)) < len(table.actions(state))
    ]
