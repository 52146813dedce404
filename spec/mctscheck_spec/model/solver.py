"""The rule by which a solver proves a node from its children. Every value is for player +1."""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from mctscheck_spec.model.logic import Term, all_of, any_of, choose, greater


class Proven(NamedTuple):
    is_proven: Term
    value: Term
    """It means nothing unless the node is proven."""


class Tally(NamedTuple):
    """Of the children so far."""

    all_proven: Term = True
    best: Term = -1
    """The best proven value, for the mover."""


class Solver:
    def prove(self, mover: Term, children: Iterable[Proven]) -> Proven:
        """`children` has an entry for every legal action, tried or not."""
        tally = reduce(lambda so_far, child: self.absorb(so_far, mover, child), children, Tally())
        return self.conclude(tally, mover)

    def absorb(self, tally: Tally, mover: Term, child: Proven) -> Tally:
        best = greater(tally.best, self.turned(child.value, mover))
        return Tally(
            all_of(tally.all_proven, child.is_proven), choose(child.is_proven, best, tally.best)
        )

    def conclude(self, tally: Tally, mover: Term) -> Proven:
        is_proven = any_of(tally.all_proven, self.is_unbeatable(tally.best))
        return Proven(is_proven, self.turned(tally.best, mover))

    def is_unbeatable(self, best: Term) -> Term:
        return best == 1

    def turned(self, value: Term, mover: Term) -> Term:
        """From player +1's view to the mover's, or back."""
        return choose(mover == 1, value, -value)
