"""Whether an engine knows the move limit of its own game, which may be the adapter's alone."""

from collections.abc import Sequence

from mctscheck.cases import Position, Search
from mctscheck.observe.failures import RuleBroken
from mctscheck.observe.harness import Harness
from mctscheck.observe.reading import tree_at

_VISITS_A_MOVE = 3
_DRAW_ON_EACH_SCALE = (0, 0.5)
_ROUNDING = 1e-3


def knows_the_limit(harness: Harness, last_positions: Sequence[Position]) -> bool:
    """Every move there draws. The engine asks the game for that payoff, or its tree shows it."""
    means: list[float] = []
    for position in last_positions:
        search = Search(position, _VISITS_A_MOVE * len(position.actions), 0)
        try:
            exported = harness.search(harness.limit.shortened(search)).exported
            if harness.watch(position.game).paid:
                return True
            shown = [] if exported is None else tree_at(position, exported).root.visited
        except RuleBroken:
            return False
        means += (child.w / child.n for child in shown if child.w is not None)
    return bool(means) and any(
        all(abs(mean - draw) < _ROUNDING for mean in means) for draw in _DRAW_ON_EACH_SCALE
    )
