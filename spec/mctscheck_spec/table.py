"""A small game written out state by state."""

from array import array
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any, Literal, Self

from msgspec import Struct, field

from mctscheck_spec.game import CHANCE, END_EVERY_LINE, InputError


class Row(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One state. `successors`, `chance` and `rewards` run parallel to `actions`."""

    player: Literal[-1, 0, 1]
    actions: tuple[int, ...] = ()
    successors: tuple[int, ...] = ()
    payoff: float | None = None
    """For player +1; exactly at the end."""
    chance: tuple[float, ...] = ()
    observations: tuple[str, str] | None = None
    """What players +1 and -1 know here; None where they see the whole state."""
    value: float | None = None
    """What the evaluator says of this state, for player +1."""
    priors: tuple[tuple[int, float], ...] = ()
    """The evaluator's (action, weight) pairs."""
    name: str | None = None
    rewards: tuple[float, ...] = ()
    """What each move pays player +1. Empty where none pays."""


class Table(
    Struct, frozen=True, dict=True, cache_hash=True, omit_defaults=True, forbid_unknown_fields=True
):
    """A game whose states are the indices of its rows."""

    states: tuple[Row, ...]
    # A default from a factory is always written. Only a discount of 1 is left out, so that
    # whoever knows no discount can read a game without one.
    start: int = field(default_factory=int)
    schema: Literal[1] = field(default_factory=lambda: 1)
    discount: float = 1

    def initial(self) -> int:
        return self.start

    def actions(self, state: int, /) -> list[int]:
        return list(self.states[state].actions)

    def apply(self, state: int, action: int, /) -> int:
        return self.moves[state][action]

    def player(self, state: int, /) -> int:
        return self.states[state].player

    def payoff(self, state: int, /) -> float:
        payoff = self.states[state].payoff
        if payoff is None:
            raise InputError(f"{self.label(state)} has no payoff: the game is not over there")
        return payoff

    def chance(self, state: int, action: int, /) -> float:
        row = self.states[state]
        return row.chance[row.actions.index(action)]

    def reward(self, state: int, action: int, /) -> float:
        row = self.states[state]
        return row.rewards[row.actions.index(action)] if row.rewards else 0.0

    def observation(self, state: int, player: int, /) -> Hashable:
        observations = self.states[state].observations
        return state if observations is None else observations[player < 0]

    def worlds(self, state: int, /) -> list[tuple[int, float]]:
        """Weighted by chance alone, as if every player's earlier choices were uniform."""
        mover = self.player(state)
        alike = self._alike.get((mover, self.observation(state, mover)), [state])
        total = sum(self.reach[other] for other in alike)
        if total == 0:
            return [(state, 1.0)]
        return [(other, self.reach[other] / total) for other in alike]

    def label(self, state: int) -> str:
        """How messages name a state."""
        name = self.states[state].name
        return f"state {state}" if name is None else f"state {name!r}"

    def odds(self, state: int) -> tuple[float, ...]:
        """The probability of each action under random play."""
        row = self.states[state]
        if row.player == CHANCE:
            return row.chance
        return tuple(1 / len(row.actions) for _ in row.actions)

    @cached_property
    def hidden(self) -> bool:
        return any(row.observations is not None for row in self.states)

    @cached_property
    def rewarded(self) -> bool:
        return self.discount != 1 or any(row.rewards for row in self.states)

    @cached_property
    def moves(self) -> list[dict[int, int]]:
        """For each state, its successors by action."""
        return [dict(zip(row.actions, row.successors, strict=True)) for row in self.states]

    @cached_property
    def bottom_up(self) -> list[int]:
        """Every state, each after all its successors. Raises InputError on a cycle."""
        return children_first(self.states, self.label)

    @cached_property
    def reach(self) -> list[float]:
        """The probability that random play from the start passes each state."""
        reach = [0.0] * len(self.states)
        reach[self.start] = 1.0
        for state in reversed(self.bottom_up):
            for below, odds in zip(self.states[state].successors, self.odds(state), strict=True):
                reach[below] += reach[state] * odds
        return reach

    @cached_property
    def information_sets(self) -> Sequence[int]:
        """For each state, the first that its mover cannot tell from it."""
        firsts = array("q", range(len(self.states)))
        for states in self._alike.values():
            for state in states:
                firsts[state] = states[0]
        return firsts

    @cached_property
    def _alike(self) -> dict[tuple[int, Hashable], list[int]]:
        alike: dict[tuple[int, Hashable], list[int]] = {}
        for state, row in enumerate(self.states):
            if row.actions:
                key = (row.player, self.observation(state, row.player))
                alike.setdefault(key, []).append(state)
        return alike

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


def children_first(rows: Sequence[Row], label: Callable[[int], str]) -> list[int]:
    """Every row's number, each after all its successors. `label` names the states of a cycle."""
    finished: dict[int, None] = {}
    for top in range(len(rows)):
        line = {} if top in finished else {top: iter(rows[top].successors)}
        while line:
            state = next(reversed(line))
            below = next((s for s in line[state] if s not in finished), None)
            if below is None:
                finished[line.popitem()[0]] = None
            elif below in line:
                raise InputError(
                    f"the game has a cycle: {label(state)} leads back to {label(below)}, so a "
                    f"line never ends. {END_EVERY_LINE}"
                )
            else:
                line[below] = iter(rows[below].successors)
    return list(finished)
