"""The reference engine's virtual loss, at one node, while a batch of leaves is gathered."""

from typing import NamedTuple

from mctscheck_spec.model.logic import Term
from mctscheck_spec.model.tree import Stats


class Held(NamedTuple):
    node: Stats
    """Its N counts the virtual visits. Its W is left alone, so undoing them rounds nothing."""
    in_flight: Term = 0


class VirtualLoss:
    def add(self, held: Held) -> Held:
        """One more descent passes the node."""
        return Held(held.node._replace(n=held.node.n + 1), held.in_flight + 1)

    def shown(self, held: Held, chooser: Term) -> Stats:
        """What selection sees. `chooser` is the mark of the node's parent."""
        return held.node._replace(w=held.node.w + held.in_flight * self.loss(chooser))

    def loss(self, chooser: Term) -> Term:
        """For the root player."""
        return -chooser

    def undo(self, held: Held) -> Held:
        return Held(held.node._replace(n=held.node.n - held.in_flight))
