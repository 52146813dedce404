"""A known design is no excuse: engines that discount or blend, with a wrong backup."""

from catalogue.function.sound_backups import BlendsBestChild, DiscountsEveryPly, DiscountsInTree
from catalogue.labels import faulty


@faulty("tree.values", "backup-from-the-root-down", "The discount runs from the root down.")
class DiscountsFromRootDown(DiscountsInTree.engine):
    def back_up(self, path, outcome):
        super().back_up(path[::-1], outcome)


@faulty("tree.values", None, "The discount shrinks the old total as well as the outcome.")
class DiscountsTotalToo(DiscountsInTree.engine):
    def update(self, node, outcome):
        node.total *= self.discount
        super().update(node, outcome)


@faulty(
    "tree.values",
    "never-negated",
    "A discounted playout scores for the leaf's mover, not the root player.",
)
class DiscountsInLeafsView(DiscountsEveryPly.engine):
    def simulate(self, leaf):
        return self.sign(leaf) * super().simulate(leaf)


@faulty("tree.values", None, "The maximum is added, and the mean keeps its whole weight.")
class BlendExceedsOne(BlendsBestChild.engine):
    def peak(self, node):
        return super().peak(node) + node.total / node.visits


@faulty(
    "tree.values", "total-overwritten-or-mean", "Under a blend, the outcome replaces the total."
)
class BlendOverwritesTotal(BlendsBestChild.engine):
    def update(self, node, outcome):
        node.total = 0
        super().update(node, outcome)
