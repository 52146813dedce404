"""A game without ends, for an engine that goes on asking its model for as long as it searches."""

from functools import lru_cache

from msgspec.structs import replace

from mctscheck.adapters.estimates import estimates
from mctscheck_spec.table import Row, Table

_ACTIONS = (0, 1, 2, 3)


@lru_cache(maxsize=256)
def without_ends(table: Table) -> Table:
    """Each action of a finished game leads back to it, and its estimate is its payoff."""
    rows = (
        replace(row, value=estimates(table)[state].value)
        if row.actions
        else Row(1, _ACTIONS, (state,) * len(_ACTIONS), value=row.payoff)
        for state, row in enumerate(table.states)
    )
    return replace(table, states=tuple(rows))
