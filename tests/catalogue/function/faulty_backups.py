"""Mistakes in writing an outcome into the tree."""

from itertools import pairwise
from math import log, nan, sqrt

from catalogue.bases.edges import EdgeTable
from catalogue.bases.negamax import Negamax
from catalogue.bases.uct import Uct
from catalogue.labels import faulty


@faulty("tree.counts", "only-leaf-counted", "Only the leaf is updated.")
class LeafOnly(Uct):
    def back_up(self, path, outcome):
        self.update(path[-1], outcome)

    def bonus(self, node, child):
        return self.c * sqrt(log(node.visits + 1) / child.visits)


@faulty("tree.counts", "root-not-counted", "The backup stops below the root.")
class RootNeverUpdated(Negamax):
    def back_up(self, node, payoff):
        super().back_up(node, payoff)
        self.root.visits = 1


@faulty("tree.counts", "backup-skips-levels", "The backup reaches three nodes up, and the root.")
class ShortBackup(Uct):
    def back_up(self, path, outcome):
        super().back_up([self.root, *path[1:][-3:]], outcome)


@faulty("tree.counts", "leaf-counted-twice", "The leaf stands in the path twice.")
class LeafCountedTwice(Uct):
    def back_up(self, path, outcome):
        super().back_up([*path, path[-1]], outcome)


@faulty(
    "tree.conservation",
    "count-starts-at-one",
    "A new node starts with a visit that never happened.",
)
class PhantomVisit(Uct):
    def new_node(self, *description):
        node = super().new_node(*description)
        node.visits = 1
        return node


@faulty("tree.values", "total-overwritten-or-mean", "The outcome replaces the total.")
class OverwritesTotal(Uct):
    def update(self, node, outcome):
        node.visits += 1
        node.total = outcome


@faulty(
    "tree.values",
    "outcome-at-leaf-only",
    "Ancestors gain the visit, and only the leaf the outcome.",
)
class OutcomeAtLeafOnly(Uct):
    def back_up(self, path, outcome):
        super().back_up(path[:-1], 0)
        self.update(path[-1], outcome)


@faulty("tree.values", "mean-off-by-one", "The running mean divides by one visit too many.")
class MeanOffByOne(EdgeTable):
    def update(self, edge, outcome):
        edge.visits += 1
        edge.mean += (outcome - edge.mean) / (edge.visits + 1)


@faulty("tree.values", None, "A new mean is the average of the old one and the outcome.")
class MeanOfMeans(EdgeTable):
    def update(self, edge, outcome):
        edge.mean = (edge.mean + outcome) / 2 if edge.visits else outcome
        edge.visits += 1


@faulty("tree.values", "total-overwritten-or-mean", "The mean is exported in place of the total.")
class ShowsMeanAsTotal(Uct):
    def stats(self, node):
        return node.action, node.visits, node.total / max(node.visits, 1)


@faulty("tree.values", None, "Totals wrap around like a signed byte.")
class TotalsWrap(Uct):
    def update(self, node, outcome):
        node.visits += 1
        node.total = (node.total + outcome + 128) % 256 - 128


@faulty(
    "tree.values", "infinity-in-totals", "A draw is normalised as 0/0, which poisons the totals."
)
class DrawIsNan(Uct):
    def reward(self, end):
        outcome = super().reward(end)
        return outcome / abs(outcome) if outcome else nan


@faulty(
    "tree.values", "ends-scored-once", "A finished game adds its payoff on its first visit only."
)
class EndsScoreOnce(Uct):
    def simulate(self, leaf):
        return 0 if leaf.visits else super().simulate(leaf)


@faulty("backup.path", None, "Each node of the path gets a playout of its own.")
class PlayoutPerNode(Uct):
    def iterate(self):
        path = self.descend()
        for node in path:
            self.update(node, self.simulate(path[-1]))


@faulty(
    "backup.path", None, "The outcome is also taken from the siblings' totals.", selection="uct"
)
class PenalisesSiblings(Uct):
    def back_up(self, path, outcome):
        super().back_up(path, outcome)
        for node, taken in pairwise(path):
            for child in node.children:
                if child is not taken:
                    child.total -= outcome / 10


@faulty(
    "backup.path", "backup-miscounts", "Every child that selection scores is counted as visited."
)
class ScoringCountsAsVisit(Uct):
    def choose(self, node):
        chosen = super().choose(node)
        for child in node.children:
            child.visits += child is not chosen
        return chosen


@faulty("play.explore", "root-not-counted", "The root's N stays 0, and selection reads it.")
class RootStaysAtZero(Uct):
    def back_up(self, path, outcome):
        super().back_up(path[1:], outcome)

    def bonus(self, node, child):
        return self.c * sqrt(log(max(node.visits, 1)) / child.visits)
