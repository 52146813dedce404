"""The reference engine's virtual loss, at one node, while a batch of leaves is gathered."""

from typing import NamedTuple

from mctscheck_spec.model.logic import Term, choose
from mctscheck_spec.model.tree import Stats


class Held(NamedTuple):
    shown: Stats
    """What selection sees."""
    is_saved: Term
    saved: Stats


class VirtualLoss:
    def begin(self, node: Stats) -> Held:
        return Held(node, False, node)

    def add(self, held: Held, chooser: Term) -> Held:
        """One more descent passes the node. `chooser` is the mark of its parent."""
        shown = held.shown
        lost = shown._replace(n=shown.n + 1, w=shown.w + self.loss(chooser))
        return Held(lost, True, self.save(held))

    def loss(self, chooser: Term) -> Term:
        """For the root player."""
        return -chooser

    def save(self, held: Held) -> Term:
        return choose(held.is_saved, held.saved, held.shown)

    def undo(self, held: Held) -> Term:
        """The saved numbers are put back: subtracting would leave rounding errors behind."""
        return held.saved
