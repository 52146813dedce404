"""Whether an engine knows the move limit of its own game, which may be the adapter's alone."""

from collections.abc import Sequence

from mctscheck.cases import Position, Search
from mctscheck.observe.failures import RuleBroken
from mctscheck.observe.harness import Harness
from mctscheck.observe.reading import tree_at

_VISITS_A_MOVE = 3
_SAME = 1e-3


def knows_the_limit(harness: Harness, last_positions: Sequence[Position]) -> bool:
    """Every move there ends the game alike. One who knows that grows nothing below it, and gives
    each seat's moves one mean, whatever it takes a draw to be worth.
    """
    means: dict[int, list[float]] = {}
    for position in last_positions:
        search = Search(position, _VISITS_A_MOVE * len(position.actions), 0)
        try:
            exported = harness.search(harness.limit.shortened(search)).exported
            root = None if exported is None else tree_at(position, exported).root
        except RuleBroken:
            return False
        if root is None:
            return False
        shown = (child.w / child.n for child in root.visited if child.w is not None)
        means.setdefault(position.mover, []).extend(shown)
    return all(each and max(each) - min(each) < _SAME for each in means.values())
