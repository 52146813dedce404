"""A table as flat arrays, which compiled code can read."""

from array import array
from itertools import accumulate
from typing import Any, NamedTuple

from mctscheck_spec.compiling.vocabulary import compilable, span
from mctscheck_spec.table import Table


@compilable
class PackedTable(NamedTuple):
    """The edges of state s are those from `starts[s]` up to `starts[s + 1]`."""

    starts: Any
    players: Any
    payoffs: Any
    edge_actions: Any
    edge_successors: Any
    edge_odds: Any
    edge_rewards: Any

    def actions(self, state: int, /) -> Any:
        return span(self.edge_actions, self.starts[state], self.starts[state + 1])

    def edge(self, state: int, action: int) -> Any:
        edge = self.starts[state]
        while self.edge_actions[edge] != action:
            edge += 1
        return edge

    def apply(self, state: int, action: int, /) -> Any:
        return self.edge_successors[self.edge(state, action)]

    def player(self, state: int, /) -> Any:
        return self.players[state]

    def payoff(self, state: int, /) -> Any:
        return self.payoffs[state]

    def chance(self, state: int, action: int, /) -> Any:
        return self.edge_odds[self.edge(state, action)]

    def reward(self, state: int, action: int, /) -> Any:
        return self.edge_rewards[self.edge(state, action)]

    def key(self, state: int, /) -> int:
        return state


def pack(table: Table) -> PackedTable:
    rows = table.states
    # Compiled code checks no index, so a malformed table must fail here.
    _ = table.moves, table.bottom_up
    widths = [len(row.actions) for row in rows]
    odds = [
        0.0 if row.player else table.chance(state, action)
        for state, row in enumerate(rows)
        for action in row.actions
    ]
    return PackedTable(
        array("q", [0, *accumulate(widths)]),
        array("q", [row.player for row in rows]),
        array("d", [0.0 if width else table.payoff(s) for s, width in enumerate(widths)]),
        array("q", [action for row in rows for action in row.actions]),
        array("q", [after % len(rows) for row in rows for after in row.successors]),
        array("d", odds),
        array("d", [paid for row in rows for paid in row.rewards or [0.0] * len(row.actions)]),
    )
