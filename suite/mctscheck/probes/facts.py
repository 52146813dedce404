"""What is known of a game, state by state. Values are for player +1."""

from collections.abc import Mapping
from functools import cached_property, lru_cache, singledispatch
from math import inf, nan
from typing import Any, NamedTuple

from mctscheck.adapters.estimates import legal_priors
from mctscheck_oracle import random_play, solve_all
from mctscheck_spec.game import CHANCE, Game
from mctscheck_spec.table import Table
from mctscheck_spec.values import ValueModel

_TALLEST_FAIR = 9
_EASILY_FOUND = 0.65


class Below(NamedTuple):
    """What lies below a state."""

    least: float
    greatest: float
    """The range of the returns, and of the evaluator's estimates."""
    height: float
    """The plies of the longest line; infinite where that is not known."""
    proofs: tuple[float, float]
    """The fewest ends that a solver must see to prove a win for +1, and for -1."""


class Facts:
    """What the rules of any game tell without looking ahead. It needs no table and no oracle."""

    lines_meet = True
    """Whether two lines of play may reach one state."""
    looks_ahead = False
    """Whether what lies below each state is known."""

    def __init__(self, game: Game[Any]) -> None:
        self.game = game
        self.values = ValueModel(game)

    def below(self, state: Any) -> Below:
        if self.game.actions(state):
            return Below(self.values.least, self.values.greatest, inf, (1, 1))
        payoff = self.game.payoff(state)
        return Below(payoff, payoff, 0, (1, 1))

    def constant(self, state: Any) -> float | None:
        """The return of every line below, if all are known to have the same."""
        least, greatest, _, _ = self.below(state)
        return least if least == greatest else None

    def known_value(self, state: Any) -> float | None:
        """The value under optimal play, where it is known."""
        return self.constant(state)

    def best(self, state: Any) -> tuple[int, ...]:
        """The actions that may be optimal. Without an oracle, none can be ruled out."""
        return tuple(self.game.actions(state))

    def priors(self, state: Any) -> dict[int, float]:
        """The share of the evaluator's weight that each legal action has."""
        actions = self.game.actions(state)
        return dict.fromkeys(actions, 1 / len(actions))

    def nearly_over(self, state: Any) -> list[Any]:
        """The successors that are known to end the game, or to leave it a single ply."""
        successors = (self.game.apply(state, action) for action in self.game.actions(state))
        return [successor for successor in successors if self.below(successor).height <= 1]

    def value(self, state: Any) -> float:
        """As `known_value`, with NaN for not known."""
        value = self.known_value(state)
        return nan if value is None else value

    def worth(self, state: Any, action: int, *, at_random: bool = False) -> float:
        """What `action` is worth to whoever moves: under optimal play, or else random play."""
        after = self.game.apply(state, action)
        later = self.random_play.get(after, nan) if at_random else self.value(after)
        value = self.values.through(state, action, later)
        return self.values.for_player(self.values.mover(state), value)

    def fair(self, state: Any) -> bool:
        """Whether there is a choice here that every sound engine gets right in the end."""
        return False

    @cached_property
    def random_play(self) -> Mapping[Any, float]:
        """The expectation of random play, for the states where it is known."""
        return {}


class SolvedFacts(Facts):
    """A table is small enough for the oracle, so everything about it is known exactly."""

    looks_ahead = True

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.table = table
        successors = [state for row in table.states for state in row.successors]
        self.lines_meet = len(successors) != len(set(successors))

    def below(self, state: int) -> Below:
        return self._below[state]

    def value(self, state: int) -> float:
        return self._solutions[state][0]

    def known_value(self, state: int) -> float:
        return self.value(state)

    def best(self, state: int) -> tuple[int, ...]:
        return self._solutions[state][1]

    def priors(self, state: int) -> dict[int, float]:
        return legal_priors(self.table, state)

    def fair(self, state: int) -> bool:
        """Sound UCT can stay stuck on a safe draw beside a win that random play seldom finds. So
        either every wrong move must lose, or random play must already point to a right one.
        """
        actions, best = self.table.states[state].actions, self.best(state)
        if len(best) in (0, len(actions)) or not self.is_win_draw_or_loss:
            return False
        if all(self.worth(state, a) == self.values.least for a in actions if a not in best):
            return self.below(state).height <= _TALLEST_FAIR
        return max(self.worth(state, a, at_random=True) for a in best) >= _EASILY_FOUND

    @cached_property
    def random_play(self) -> dict[int, float]:
        return {state: float(value) for state, value in random_play(self.table).items()}

    @cached_property
    def _solutions(self) -> dict[int, tuple[float, tuple[int, ...]]]:
        return {s: (float(x.value), tuple(x.best)) for s, x in solve_all(self.table).items()}

    @cached_property
    def is_win_draw_or_loss(self) -> bool:
        return not self.table.rewarded and all(
            row.player != CHANCE and (row.payoff is None or self.values.outcome(1, row.payoff))
            for row in self.table.states
        )

    @cached_property
    def _below(self) -> dict[int, Below]:
        below: dict[int, Below] = {}
        for state in self.table.bottom_up:
            row = self.table.states[state]
            if row.payoff is not None:
                below[state] = Below(row.payoff, row.payoff, 0, (1, 1))
                continue
            children = [below[successor] for successor in row.successors]
            returns = [] if row.value is None else [row.value]
            for action, child in zip(row.actions, children, strict=True):
                returns += (self.values.through(state, action, end) for end in child[:2])
            for_plus, for_minus = zip(*(child.proofs for child in children), strict=True)
            # The player who wins needs one good move. Against the other, every move must be seen.
            proofs = (
                (min if row.player == 1 else sum)(for_plus),
                (min if row.player == -1 else sum)(for_minus),
            )
            height = max(child.height for child in children) + 1
            below[state] = Below(min(returns), max(returns), height, proofs)
        return below


@singledispatch
def facts_of(game: Any) -> Facts:
    """Those of a table. line_facts.py adds those of an engine's own game."""
    return _solved(game)


_solved = lru_cache(maxsize=1024)(SolvedFacts)
