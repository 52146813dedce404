"""Mistakes in carrying a tree across a move."""

from catalogue.bases.engine import MoveOnly, subtree
from catalogue.bases.live import Cancellable, Reuse, Reusing
from catalogue.bases.uct import Uct
from catalogue.labels import faulty
from catalogue.live.sound import MoversViewReuse


@faulty("reroot.keep", "subtree-not-kept", "Every move throws the tree away.")
class NeverReuses(Reusing):
    def matching(self, action, state):
        return None


@faulty("reroot.keep", "subtree-not-kept", "The new root's grandchildren are dropped.")
class KeepsOneLevel(Reusing):
    def reroot(self, child):
        super().reroot(child)
        for node in child.children:
            node.children, node.untried = [], self.legal(node.state)


@faulty("reroot.keep", "subtree-not-kept", "The kept statistics are halved.")
class DecaysStatistics(Reusing):
    def reroot(self, child):
        super().reroot(child)
        for node in subtree(child):
            mean = self.mean(node)
            node.visits = (node.visits + 1) // 2
            node.total = mean * node.visits


@faulty(
    "reroot.keep",
    "subtree-not-kept",
    "The most visited child becomes the root, whatever was played.",
)
class FollowsOwnChoice(Reusing):
    def matching(self, action, state):
        return super().matching(action, state) and self.best(self.root.children)


@faulty(
    "reroot.view", "view-half-changed", "The new mover takes over, and W stays in the old view."
)
class KeepsOldTotals(Reusing):
    def flip(self):
        self.me = -self.me


@faulty(
    "reroot.view",
    "view-half-changed",
    "The new mover takes over with W in the old view; no tree is shown.",
)
class KeepsOldTotalsUnseen(Reuse, MoveOnly, Uct):
    live = True

    def flip(self):
        self.me = -self.me


@faulty("reroot.view", "view-half-changed", "W is flipped, and the root's colour is not.")
class KeepsOldColour(Reusing):
    def flip(self):
        super().flip()
        self.me = -self.me


@faulty("reroot.view", "view-half-changed", "W is flipped, and the nodes' player marks are not.")
class KeepsOldMarks(Reusing):
    def new_node(self, *description):
        node = super().new_node(*description)
        node.mark = node.player * self.me
        return node

    def sign(self, node):
        return node.mark


@faulty("reroot.view", "view-half-changed", "Only the new root and its children are flipped.")
class FlipsOneLevel(Reusing):
    def flip(self):
        self.me = -self.me
        for node in (self.root, *self.root.children):
            node.total = -node.total


@faulty(
    "reroot.view",
    "view-half-changed",
    "Wins are flipped on a move, though each belongs to its node's mover.",
)
class FlipsMoversView(MoversViewReuse):
    def advance(self, action, state):
        super().advance(action, state)
        for node in subtree(self.root):
            node.wins = node.visits - node.wins


@faulty(
    "reroot.view",
    "view-half-changed",
    "A lazy flip is made once, whether one move has passed or two.",
)
class FlipsAfterReplyToo(Reusing):
    moved = False

    def reroot(self, child):
        self.root, self.moved = child, True

    def plant(self, state):
        super().plant(state)
        self.moved = False

    def begin(self):
        if self.moved:
            self.flip()
            self.me, self.moved = self.root.player, False
        super().begin()


@faulty("reroot.mismatch", "wrong-subtree-kept", "The child is matched by its action alone.")
class IgnoresRealState(Reusing):
    def matching(self, action, state):
        return next((child for child in self.root.children if child.action == action), None)


@faulty("reroot.mismatch", "wrong-subtree-kept", "Where no child matches, the old root stays.")
class StaysWithoutChild(Reusing):
    def advance(self, action, state):
        if child := self.matching(action, state):
            self.reroot(child)


@faulty("reroot.mismatch", "wrong-subtree-kept", "A move that has no child yet raises KeyError.")
class CrashesWithoutChild(Reusing):
    def matching(self, action, state):
        if action is not None:
            child = {child.action: child for child in self.root.children}[action]
            return child if child.state == state else None
        return None


@faulty(
    "reroot.count",
    "reports-other-count",
    "The root's N, reused visits and all, is reported as the iterations.",
)
class ReportsReusedVisits(Reusing):
    def completed(self):
        return self.root.visits


@faulty("reroot.count", "reports-other-count", "A cancelled search reports its whole budget.")
class ReportsBudget(Cancellable):
    def think(self, iterations):
        self.budget = iterations
        super().think(iterations)

    def completed(self):
        return self.budget


@faulty("reroot.count", "root-recounted", "The new root's N is forced to its children's sum.")
class ForcesConservation(Reusing):
    def reroot(self, child):
        super().reroot(child)
        child.visits = sum(each.visits for each in child.children)


@faulty(
    "reroot.count",
    "root-recounted",
    "The next search forces the reused root's N to its children's sum.",
)
class ForcesConservationLate(Reusing):
    def begin(self):
        if self.root.children:
            self.root.visits = sum(child.visits for child in self.root.children)
        super().begin()


@faulty(
    "move.final", "move-from-new-visits", "The cached best move counts only this search's visits."
)
class BestIgnoresReusedVisits(Reusing):
    def begin(self):
        super().begin()
        self.reused = {child.action: child.visits for child in self.root.children}

    def best(self, children):
        return max(children, key=lambda child: child.visits - self.reused.get(child.action, 0))


@faulty("reroot.release", "old-tree-referenced", "The new root keeps its link to the old one.")
class KeepsParent(Reusing):
    def reroot(self, child):
        child.parent = self.root
        super().reroot(child)


@faulty("reroot.release", "old-tree-referenced", "Every node ever made stays in a pool.")
class PoolNeverEmptied(Reusing):
    def __init__(self, game, state, seed):
        self.pool = []
        super().__init__(game, state, seed)

    def new_node(self, *description):
        self.pool.append(super().new_node(*description))
        return self.pool[-1]


@faulty(
    "tree.conservation", "budget-includes-reuse", "Reused visits are counted against the budget."
)
class ReusedVisitsUseUpBudget(Reusing):
    def think(self, iterations):
        super().think(iterations - self.root.visits)
