"""Selection rules. Ties go to the lowest action.

Their constants are for returns from -1 to 1, and are stretched to the range that the tree has.
"""

from math import inf, sqrt
from typing import NamedTuple

from mctscheck_engine.tree import HALF_RANGE, MIDDLE, Tree
from mctscheck_spec.compiling.vocabulary import compilable


@compilable
class UCT(NamedTuple):
    """Each action once, lowest first; then the greatest `Q + c * sqrt(ln(N_parent) / N)`."""

    c: float = sqrt(2)

    def select(self, tree: Tree, node: int, /) -> int:
        best = tree.first[node]
        end = best + tree.width[node]
        visits = tree.visits
        if visits[end - 1] == 0:
            # Every visit to `node` but its first has tried one child.
            best += max(visits[node] - 1, 0)
            while visits[best] > 0:
                best += 1
            return best
        mean, spread = tree.mean, tree.spread
        reach, top = self.c * tree.scale[HALF_RANGE] * tree.reach[node], -inf
        for child in range(best, end):
            score = mean[child] + reach * spread[child]
            if score > top:
                best, top = child, score
        return best


@compilable
class PUCT(NamedTuple):
    """The greatest `Q + c * P * sqrt(N_parent) / (1 + N)`."""

    c: float = sqrt(2)
    first_play: float = 0.0
    """The Q of an unvisited child, for the mover."""

    def select(self, tree: Tree, node: int, /) -> int:
        visits, mean, prior = tree.visits, tree.mean, tree.prior
        half_range = tree.scale[HALF_RANGE]
        untried = tree.mover[node] * tree.scale[MIDDLE] + half_range * self.first_play
        # A fresh root counts as visited once: sqrt(0) would erase the priors.
        reach, top = self.c * half_range * sqrt(visits[node] or 1), -inf
        best = tree.first[node]
        for child in range(best, best + tree.width[node]):
            count = visits[child]
            score = (mean[child] if count else untried) + reach * prior[child] / (1 + count)
            if score > top:
                best, top = child, score
        return best
