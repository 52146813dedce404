"""Probes found in a game that the engine is wired to."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import islice
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from mctscheck.cases import Position, Search
from mctscheck.options import Options
from mctscheck.probes.endgames import endgames
from mctscheck.probes.facts import facts_of
from mctscheck.probes.source import SEATS, SEEDS, ProbeSource, searches
from mctscheck_spec.games import load_game

_LINES = 120
_SOLVABLE_BY_ANY_ENGINE = 130
_OPENING = 6000
_POSITIONS_A_RULE = 24


class Move(NamedTuple):
    """Values are the mover's."""

    value: float
    random_play: float
    ends: bool
    ends_next: bool
    """The opponent has a reply that wins at once."""


Moves = list[Move]
# Which positions bear on a rule, given the optimal moves and the others.
_BEARS_ON: dict[str, Callable[[Moves, Moves], bool]] = {
    "play.win": lambda best, _: any(move.ends and move.value > 0 for move in best),
    "play.opponent": lambda best, rest: (
        not any(move.ends for move in best) and any(move.ends_next for move in rest)
    ),
    "play.draw": lambda best, rest: best[0].value == 0 or any(move.value == 0 for move in rest),
    "play.lookahead": lambda best, rest: _by_random_play(rest) >= _by_random_play(best),
    "play.explore": lambda best, _: _by_random_play(best) < best[0].value,
    "play.converge": lambda best, _: not any(move.ends for move in best),
}


class FoundProbes(ProbeSource):
    def __init__(
        self, options: Options, merges_lines: Callable[[], bool], games: Sequence[str]
    ) -> None:
        super().__init__(options, merges_lines)
        self._games = games

    @cached_property
    def survey(self) -> list[Search]:
        rng = self.rng("survey")
        first, *rest = self._apart[-1], *self._spread(self._usable(self._late), 8)
        return searches(first, [4], rng) + [s for p in rest for s in searches(p, [40], rng)]

    def diamond(self) -> tuple[Search, Search]:
        # Lines cannot meet within the first visits of each move.
        position = self._late[-1]
        return Search(position, 300, 1), Search(position, 2 * len(position.actions), 1)

    def noisy(self, count: int) -> list[Search]:
        rng, positions = self.rng("noisy"), self._early[-4:]
        return [
            Search(positions[i % len(positions)], 30, rng.randrange(SEEDS)) for i in range(count)
        ]

    def playouts(self) -> list[Search]:
        """Budgets that give each action its first sample, which the tree has not yet steered."""
        rng, late = self.rng("lopsided"), self._usable(self._late)
        starts = [(search.position, search.seed) for search in self.noisy(4)]
        # Add the positions where playouts that skip the first action, or the last, stray furthest.
        for part in (slice(1, None), slice(-1)):
            starts.append((max(late, key=partial(_playout_bias, part)), rng.randrange(SEEDS)))
        return [Search(position, len(position.actions) + 1, seed) for position, seed in starts]

    def level(self) -> list[Position]:
        return [search.position for search in self.noisy(2)]

    def choices_ahead(self) -> list[tuple[Position, int]]:
        return [(position, 1) for position in self.play("play.converge")]

    @cached_property
    def trees(self) -> list[Search]:
        rng = self.rng("trees")
        late = self._spread(self._usable(self._late), self.options.scaled(48))
        found = [s for p in late for s in searches(p, [rng.choice((4, 12, 30, 100))], rng)]
        # Long searches: for large counts, and for trees that are deep or wide.
        for position in (late[0], late[-1], self._early[0]):
            found += searches(position, [1500], rng)
        return found + self.bandits

    @cached_property
    def bandits(self) -> list[Search]:
        rng = self.rng("bandits")
        return [s for p in self._early[-4:] for s in searches(p, [12, 40, 300], rng)]

    @cached_property
    def sweeps(self) -> list[Search]:
        rng = self.rng("sweeps")
        budgets = [*range(4, 40), *range(100, 110), *range(300, 304)]
        positions = self._spread(self._usable(self._late), 4) + self._spread(self._early, 4)
        return [search for position in positions for search in searches(position, budgets, rng)]

    def play(self, rule: str) -> list[Position]:
        found = (position for position in self._late if _is_fair_probe(position, rule))
        return self._spread(list(found), _POSITIONS_A_RULE)

    @cached_property
    def _late(self) -> list[Position]:
        return self._gather(_LINES, _SOLVABLE_BY_ANY_ENGINE)

    @cached_property
    def _early(self) -> list[Position]:
        """The largest positions, where the fewest nodes are exempt as solved."""
        if self.merges_lines():
            return self._apart[-8:]
        return self._gather(2, _OPENING)[-8:]

    @cached_property
    def _apart(self) -> list[Position]:
        return [position for position in self._late if not facts_of(position.game).lines_meet]

    def _usable(self, positions: list[Position]) -> list[Position]:
        return self._apart if self.merges_lines() else positions

    def _gather(self, lines: int, max_states: int) -> list[Position]:
        """Smallest first."""
        rng = self.rng("positions")
        found = {
            position.game: position
            for name in self._games
            for _ in range(lines)
            for position in endgames(load_game(name), rng, max_states, name)
            if len(position.actions) > 1
        }
        return sorted(found.values(), key=lambda position: len(position.game.states))

    @staticmethod
    def _spread(positions: list[Position], count: int) -> list[Position]:
        """`count` of them, of all sizes and for both seats."""
        spread = []
        for seat in SEATS:
            seated = [position for position in positions if position.mover == seat]
            half = (count + 1) // 2
            spread += list(islice(seated[:: -max(1, len(seated) // half)], half))
        return sorted(spread, key=lambda position: len(position.game.states))


def _playout_bias(part: slice, position: Position) -> float:
    """How far the children's first samples stray if playouts take only `part` of the actions."""
    table, expected = position.game, dict[int, float]()
    for state in table.bottom_up:
        successors = table.states[state].successors
        taken = [expected[successor] for successor in successors[part] or successors]
        expected[state] = fmean(taken) if taken else table.payoff(state)
    children, uniform = table.states[position.state].successors, facts_of(table).random_play
    return abs(sum(expected[child] - uniform[child] for child in children)) / sqrt(len(children))


def _by_random_play(moves: Moves) -> float:
    return max(move.random_play for move in moves)


def _is_fair_probe(position: Position, rule: str) -> bool:
    table, state = position.game, position.state
    facts = facts_of(table)
    if not facts.fair(state):
        return False

    def is_lost_end(end: int) -> bool:
        payoff = table.states[end].payoff
        return payoff is not None and facts.values.outcome(position.mover, payoff) == "loss"

    moves = [
        Move(
            facts.worth(state, action),
            facts.worth(state, action, at_random=True),
            not table.actions(after),
            any(map(is_lost_end, table.states[after].successors)),
        )
        for action, after in table.moves[state].items()
    ]
    value = max(move.value for move in moves)
    best = [move for move in moves if move.value == value]
    rest = [move for move in moves if move.value < value]
    return _BEARS_ON[rule](best, rest)
