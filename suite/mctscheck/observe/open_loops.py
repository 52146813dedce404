"""Open-loop trees, whose nodes stand for the agent's moves alone, with no node for chance."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from msgspec import structs

from mctscheck.cases import Position, Search
from mctscheck.observe.answers import Answer
from mctscheck.observe.failures import RuleBroken
from mctscheck.observe.harness import Harness
from mctscheck.observe.reading import tree_at
from mctscheck.probes.source import without_opponent
from mctscheck.subgames import Subgame
from mctscheck_spec.results import Node
from mctscheck_spec.table import Row, Table

# No outcome of the roll has the number of a move that follows it.
_ROLL = Row(0, (0, 1), (2, 3), chance=(0.5, 0.5))
_BELOW = (Row(-1, (5, 6), (4, 5)),) * 2 + (Row(1, payoff=1.0), Row(1, payoff=-1.0))
_WITH_ROLL = Table((Row(1, (0, 1), (1, 1)), _ROLL, *_BELOW))
_WITHOUT_ROLL = Table((Row(1, (0, 1), (2, 3)), _ROLL, *_BELOW))


@lru_cache(maxsize=512)
def has_chance(game: Table | Subgame) -> bool:
    return isinstance(game, Table) and not game.hidden and any(row.chance for row in game.states)


def skips_chance(harness: Harness, *, alone: bool) -> bool:
    """Whether its tree is one of the game with the roll left out; or, for a lone agent, may be."""
    table = without_opponent(_WITH_ROLL) if alone else _WITH_ROLL
    exported = harness.search(harness.limit.shortened(Search(Position(table), 12, 0))).exported
    with suppress(RuleBroken):
        children = tree_at(Position(_WITHOUT_ROLL), exported).root.children if exported else None
        return alone or any(child.children for child in children or ())
    return False


@lru_cache(maxsize=512)
def with_the_same_moves(position: Position) -> Position:
    """The same game with the same actions in every later state, as such a tree takes for granted.

    A state that has too few gets its moves again, so no value changes.
    """
    rows = list(position.table.states)
    later = [s for s, row in enumerate(rows) if row.player and row.actions and s != position.row]
    places = range(max((len(rows[state].actions) for state in later), default=0))
    for state in later:
        row, width = rows[state], len(rows[state].actions)
        rows[state] = structs.replace(
            row,
            actions=tuple(places),
            successors=tuple(row.successors[place % width] for place in places),
            rewards=tuple(row.rewards[place % width] for place in places if row.rewards),
        )
    return structs.replace(position, game=structs.replace(position.table, states=tuple(rows)))


def first_moves(answer: Answer) -> Answer:
    """With the root's children only: below them, a node is of no one state."""
    root = answer.exported
    with suppress(AttributeError, TypeError):  # Reading it will say what is wrong with it.
        children = [Node(child.action, child.n, child.w) for child in root.children]
        return replace(answer, exported=Node(None, root.n, root.w, children))
    return answer
