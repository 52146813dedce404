"""What is true of a table, state by state. Values are for player +1."""

from functools import cached_property, lru_cache
from typing import NamedTuple

from mctscheck_oracle import random_play, solve_all
from mctscheck_spec.game import CHANCE
from mctscheck_spec.table import Table

_TALLEST_FAIR = 9
_EASILY_FOUND = 0.65


class Below(NamedTuple):
    """What lies below a state."""

    least: float
    greatest: float
    """The range of the payoffs, and of the table's own estimates."""
    height: int
    """The plies of the longest line."""
    proofs: tuple[int, int]
    """The fewest ends that a solver must see to prove a win for +1, and for -1."""


class Facts:
    def __init__(self, table: Table) -> None:
        self.table = table

    def value(self, state: int) -> float:
        return self._solutions[state][0]

    def best(self, state: int) -> tuple[int, ...]:
        return self._solutions[state][1]

    @cached_property
    def _solutions(self) -> dict[int, tuple[float, tuple[int, ...]]]:
        return {s: (float(x.value), tuple(x.best)) for s, x in solve_all(self.table).items()}

    @cached_property
    def lines_meet(self) -> bool:
        successors = [state for row in self.table.states for state in row.successors]
        return len(successors) != len(set(successors))

    @cached_property
    def below(self) -> dict[int, Below]:
        below: dict[int, Below] = {}
        for state in self.table.bottom_up:
            row = self.table.states[state]
            if row.payoff is not None:
                below[state] = Below(row.payoff, row.payoff, 0, (1, 1))
                continue
            least, greatest, heights, proofs = zip(*map(below.get, row.successors), strict=True)
            estimate = () if row.value is None else (row.value,)
            for_plus, for_minus = zip(*proofs, strict=True)
            below[state] = Below(
                min(least + estimate),
                max(greatest + estimate),
                max(heights) + 1,
                (
                    (min if row.player == 1 else sum)(for_plus),
                    (sum if row.player in (1, CHANCE) else min)(for_minus),
                ),
            )
        return below

    def fair(self, state: int) -> bool:
        """Whether there is a choice here that every sound engine gets right in the end.

        Sound UCT can stay stuck on a safe draw beside a win that random play seldom finds.
        """
        row, best = self.table.states[state], self.best(state)
        if len(best) in (0, len(row.actions)) or not self._is_plain:
            return False
        moves = self.table.moves[state]
        if all(row.player * self.value(moves[a]) == -1 for a in row.actions if a not in best):
            return self.below[state].height <= _TALLEST_FAIR
        return max(row.player * self.random_play[moves[a]] for a in best) >= _EASILY_FOUND

    @cached_property
    def random_play(self) -> dict[int, float]:
        return {state: float(value) for state, value in random_play(self.table).items()}

    @cached_property
    def _is_plain(self) -> bool:
        rows = self.table.states
        return all(row.player != CHANCE and row.payoff in (None, -1, 0, 1) for row in rows)

    def constant(self, state: int) -> float | None:
        """The payoff of every line below, if they all have the same."""
        least, greatest, _, _ = self.below[state]
        return least if least == greatest else None


facts_of = lru_cache(maxsize=1024)(Facts)
