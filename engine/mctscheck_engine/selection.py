"""Selection rules. Ties go to the lowest action."""

from math import inf, sqrt
from typing import NamedTuple

from mctscheck_engine.tree import Tree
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
        reach, top = self.c * tree.reach[node], -inf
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
        # A fresh root counts as visited once: sqrt(0) would erase the priors.
        reach, top = self.c * sqrt(max(tree.visits[node], 1)), -inf
        best = tree.first[node]
        for child in range(best, best + tree.width[node]):
            visits = tree.visits[child]
            value = tree.mean[child] if visits else self.first_play
            score = value + reach * tree.prior[child] / (1 + visits)
            if score > top:
                best, top = child, score
        return best
