"""Games cut down to what an engine can see."""

from functools import lru_cache
from math import inf, log

from msgspec.structs import replace

from mctscheck.cases import Position
from mctscheck.probes.facts import facts_of
from mctscheck_spec.table import Row

_FAINTEST = 0.5


def sight(discount: float, horizon: int | None = None) -> float:
    """How many moves ahead an outcome still counts for enough to ask for the right move."""
    faded = 1 + int(log(_FAINTEST) / log(discount)) if discount < 1 else inf
    return min(max(faded, 2), horizon or inf)


@lru_cache(maxsize=512)
def within(position: Position, moves: float) -> Position:
    """The same position, with every line ended after so many moves at its true value.

    The optimal moves stay the same. A game with rewards is built for its engine, and left alone.
    """
    if position.is_own or position.table.hidden or position.table.rewarded:
        return position
    table, facts = position.table, facts_of(position.game)
    if facts.below(position.state).height <= moves:
        return position
    places = [(position.row, moves)]
    numbers, rows = {places[0]: 0}, []
    for state, left in places:
        row = table.states[state]
        if row.actions and left == 0:
            row = Row(row.player or 1, payoff=facts.value(state))
        below = [(each, min(left - 1, facts.below(each).height)) for each in row.successors]
        for place in below:
            if numbers.setdefault(place, len(places)) == len(places):
                places.append(place)
        rows.append(replace(row, successors=tuple(numbers[place] for place in below)))
    return Position(replace(table, states=tuple(rows), start=0))


@lru_cache(maxsize=512)
def with_empty_leaves(position: Position) -> Position:
    """The same position, where an unfinished line may count as 0, as an estimate may."""
    rows = (replace(row, value=0.0) if row.actions else row for row in position.table.states)
    return replace(position, game=replace(position.table, states=tuple(rows)))
