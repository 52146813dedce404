"""Each design as it stands, and variations that belong to one design."""

from math import log, sqrt

from catalogue.bases.eager import Eager
from catalogue.bases.edges import EdgeTable
from catalogue.bases.engine import MoveOnly
from catalogue.bases.negamax import Negamax
from catalogue.bases.puct import Puct
from catalogue.bases.recursive import Recursive
from catalogue.bases.uct import Uct
from catalogue.bases.unmake import MakeUnmake
from catalogue.labels import sound


@sound()
class Contract(Uct):
    pass


@sound()
class Textbook(Negamax):
    pass


@sound()
class TextbookMoveOnly(MoveOnly, Negamax):
    pass


@sound()
class AllAtOnce(Eager):
    pass


@sound()
class AllAtOnceWithEpsilon(Eager):
    """A tiny divisor, in place of a test for N=0, puts unvisited children first."""

    def score(self, node, child, player):
        visits = child.visits + 1e-6
        return player * child.total / visits + self.c * sqrt(log(node.visits + 1) / visits)


@sound()
class OneRecursion(Recursive):
    pass


@sound(supports={"transpositions"})
class EdgesDeclared(EdgeTable):
    pass


@sound()
class EdgesUndeclared(EdgeTable):
    pass


@sound()
class PuctWithPlayouts(Puct):
    pass


@sound()
class PuctOptimistic(Puct):
    unvisited = 1.0


@sound()
class OnOneBoard(MakeUnmake):
    pass


class SharedNodes(Uct):
    """One node a state, so a child can have more visits than its parent."""

    def plant(self, state):
        self.known = {}
        super().plant(state)

    def new_child(self, node, action):
        child = super().new_child(node, action)
        # A node carries its action, so only lines that arrive by the same one can share it.
        return self.known.setdefault((child.state, action), child)


@sound(supports={"transpositions"})
class SharedNodesDeclared(SharedNodes):
    pass


@sound()
class SharedNodesUndeclared(SharedNodes):
    pass
