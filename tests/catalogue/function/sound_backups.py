"""Sound backups that are not a plain mean: a discount, and a share of the maximum."""

from itertools import pairwise
from math import inf

from catalogue.bases.uct import Uct
from catalogue.labels import sound


@sound()
class DiscountsInTree(Uct):
    """The outcome shrinks at each level of the tree, and not during the playout."""

    discount = 0.99

    def back_up(self, path, outcome):
        for node in reversed(path):
            self.update(node, outcome)
            outcome *= self.discount


@sound()
class DiscountsEveryPly(DiscountsInTree.engine):
    """It prefers a quick win and a slow loss."""

    def simulate(self, leaf):
        self.plies = 0
        return super().simulate(leaf) * self.discount**self.plies

    def pick(self, state, actions):
        self.plies += 1
        return super().pick(state, actions)


@sound()
class DiscountsPlayouts(Uct):
    """The outcome shrinks with the length of its playout, and then goes up the tree unchanged."""

    def simulate(self, leaf):
        self.plies = 0
        return super().simulate(leaf) * 0.97**self.plies

    def pick(self, state, actions):
        self.plies += 1
        return super().pick(state, actions)


@sound()
class DiscountsWholeLine(DiscountsPlayouts.engine):
    def simulate(self, leaf):
        return super().simulate(leaf) * 0.97**leaf.depth


class Blending(Uct):
    """A node's value is its mean, moved a little towards `peak(node)`. W is N times that value."""

    share = 0.05

    def back_up(self, path, outcome):
        super().back_up(path, outcome)
        for node in reversed(path):
            node.blend = (1 - self.share) * node.total / node.visits + self.share * self.peak(node)

    def mean(self, node):
        return node.blend

    def stats(self, node):
        return node.action, node.visits, node.visits and node.visits * node.blend


@sound()
class BlendsBestChild(Blending):
    def peak(self, node):
        """The value of the mover's best child, for the root player."""
        if not node.children:
            return node.total / node.visits
        return self.mean(max(node.children, key=lambda child: self.value(node, child)))


@sound()
class BlendsHalfOfBestChild(BlendsBestChild.engine):
    share = 0.5


@sound()
class BlendsBestOutcome(Blending):
    def new_node(self, *description):
        node = super().new_node(*description)
        node.chooser, node.record = 1, -inf
        return node

    def back_up(self, path, outcome):
        for node, child in pairwise(path):
            child.chooser = self.sign(node)
        for node in path:
            node.record = max(node.record, node.chooser * outcome)
        super().back_up(path, outcome)

    def peak(self, node):
        """The outcome that was best for whoever chose the node, as the root player sees it."""
        return node.chooser * node.record


@sound(selection="other", c=None)
class BlendsInSelectionAlone(BlendsBestOutcome.engine):
    """It shows the plain total."""

    def stats(self, node):
        return node.action, node.visits, node.total
