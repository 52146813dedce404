"""Where probes come from.

A *probe* is a position, or a search of one, chosen so that a single rule decides what a sound
engine does there. For example, a win in one beside a loss in one is a probe for play.win.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random
from typing import Any

from msgspec.structs import replace

from mctscheck.cases import Position, Search
from mctscheck.options import Options
from mctscheck_spec.table import Table
from mctscheck_spec.values import ValueModel

SEATS = (1, -1)
SEEDS = 2**31
_LONG_ENOUGH = 300


class ProbeSource(ABC):
    """Gives the probes for each purpose. A source that has none for a purpose gives an empty list.

    Every search's budget is above its number of actions.
    """

    def __init__(self, options: Options, merges_lines: Callable[[], bool]) -> None:
        self.options = options
        self.merges_lines = merges_lines
        """Whether the engine shares statistics between lines that meet; if so, none may meet.

        It is a function because the answer takes a search of this source's own `diamond`.
        """

    def rng(self, purpose: str) -> Random:
        """A generator of its own for each purpose, so that the order of tasks changes nothing."""
        return Random(f"{self.options.seed} {purpose}")

    @property
    @abstractmethod
    def survey(self) -> list[Search]:
        """A few searches that tell an engine's habits apart. The first is tiny."""

    @abstractmethod
    def diamond(self) -> tuple[Search, Search]:
        """A search in which lines meet, and a like one in which they do not."""

    @abstractmethod
    def noisy(self, count: int) -> list[Search]:
        """Searches whose results depend on the generator."""

    @property
    @abstractmethod
    def trees(self) -> list[Search]:
        """Games and budgets of many shapes, smallest first."""

    @property
    @abstractmethod
    def bandits(self) -> list[Search]:
        """Games too large to solve, where possible with one payoff below each child of a node."""

    @property
    @abstractmethod
    def sweeps(self) -> list[Search]:
        """The same searches at one budget after another, which shows single iterations."""

    @abstractmethod
    def long_bandits(self, *, fresh: bool) -> list[Search]:
        """As `bandits`, at large budgets. No other probe uses the games of the `fresh` ones."""

    @property
    @abstractmethod
    def proofs(self) -> list[Search]:
        """Small games in which no lines meet, at budgets that leave a solver half way through."""

    @abstractmethod
    def hard(self) -> list[list[Search]]:
        """Pools of searches in which the weakest sound engine seldom misses the optimal move."""

    @abstractmethod
    def play(self, rule: str) -> list[Position]:
        """Positions that every sound engine solves, and that a break of `rule` spoils."""

    @abstractmethod
    def playouts(self) -> list[Search]:
        """Searches in which the tree cannot steer where the playouts end."""

    @abstractmethod
    def level(self) -> list[Position]:
        """A game for each seat that is too large to solve, with one payoff where possible."""

    @abstractmethod
    def choices_ahead(self) -> list[tuple[Position, int]]:
        """Positions with a fair choice so many plies ahead, which a reused tree must get right."""

    def counted(self) -> Search:
        """A search in which W tells the true N. Finding it must not take the reading of a tree."""
        return self.diamond()[0]

    def long_noisy(self) -> list[Search]:
        """As `noisy`, and long enough to show whether W is more than a sum."""
        found = self.options.thinned(self.noisy(2))
        return [replace(search, iterations=_LONG_ENOUGH) for search in found]

    def more_bandits(self) -> list[Search]:
        """As `bandits`, for an engine whose formula those leave in doubt."""
        return []

    def may_be_shared(self, position: Position, state: Any) -> bool:
        """Whether another line from `position` may also reach `state`."""
        return True

    def uneven_priors(self) -> list[Search]:
        """As `bandits`, where the evaluator prefers some of the choices."""
        return []

    def easy(self) -> list[Position]:
        """Positions that a few iterations solve, for both seats."""
        return self.play("play.win")

    def tied(self) -> list[Search]:
        """Searches in which every choice is a tie, so that any unseeded draw shows."""
        return []

    def equal_moves(self) -> list[Position]:
        """Games that are too large to solve, and in which every line is a draw."""
        return []

    def faint(self) -> list[Position]:
        """Games whose payoffs are all small."""
        return []

    def long_playouts(self, plies: int) -> list[Position]:
        """Games in which every line lasts longer than `plies`."""
        return []

    def wide_and_long(self, plies: int) -> list[Position]:
        """Games that leave a large tree to search at each of so many plies."""
        return []

    def near_ties(self) -> list[Position]:
        """Games in which the lead among the root's children changes often, one move ahead."""
        return []

    def inverted(self, position: Position) -> list[Position]:
        """The same states with the opposite payoffs."""
        return []


def searches(position: Position, budgets: Sequence[int], rng: Random) -> list[Search]:
    """One search for each budget, all with the same seed."""
    seed, least = rng.randrange(SEEDS), len(position.actions) + 1
    return [Search(position, n, seed) for n in sorted({max(n, least) for n in budgets})]


@lru_cache(maxsize=512)
def without_opponent(table: Table) -> Table:
    """The same game with player -1's moves given to player +1."""
    return replace(table, states=tuple(replace(r, player=abs(r.player)) for r in table.states))


@lru_cache(maxsize=512)
def without_draws(table: Table) -> Table:
    """The same game with each draw lost by whoever starts. A winning move there still wins."""
    if not any(row.payoff == 0 for row in table.states):
        return table
    values = ValueModel(table)
    lost = values.for_player(values.mover(table.start) or 1, values.least)
    rows = (replace(row, payoff=lost) if row.payoff == 0 else row for row in table.states)
    return replace(table, states=tuple(rows))
