"""Mistakes in choosing among children."""

from itertools import pairwise
from math import inf, log, log2, sqrt

from catalogue.bases.eager import Eager
from catalogue.bases.engine import MoveOnly
from catalogue.bases.negamax import Negamax
from catalogue.bases.puct import Puct
from catalogue.bases.uct import Uct
from catalogue.labels import faulty


@faulty("play.explore", "greedy-choices", "There is no exploration bonus.", c=None)
class Greedy(Uct):
    def bonus(self, node, child):
        return 0


@faulty(
    "play.explore", "no-exploration", "There is no exploration bonus, and no tree is shown.", c=None
)
class GreedyMoveOnly(MoveOnly, Greedy.engine):
    pass


@faulty("play.explore", "log-of-child", "The logarithm is of the child's visits.")
class LogOfChild(Uct):
    def bonus(self, node, child):
        return self.c * sqrt(log(child.visits) / child.visits)


@faulty("play.explore", "no-exploration", "A child that lost its first playout is never revisited.")
class PrunesAfterOneLoss(Negamax):
    def ucb(self, child):
        return super().ucb(child) if child.wins else -inf


@faulty("select.formula", "bonus-subtracted", "The bonus is subtracted.")
class BonusSubtracted(Uct):
    def bonus(self, node, child):
        return -super().bonus(node, child)


@faulty(
    "select.formula",
    "sign-covers-bonus",
    "The opponent's sign covers the bonus too, so it shuns little-tried replies.",
)
class SignCoversBonus(Uct):
    def score(self, node, child):
        return self.sign(node) * (self.mean(child) + self.bonus(node, child))


@faulty("select.formula", "mean-over-parent", "The total is divided by the parent's visits.")
class MeanOverParentVisits(Uct):
    def value(self, node, child):
        return self.sign(node) * child.total / node.visits


@faulty("select.formula", "total-for-mean", "The total stands in for the mean.")
class TotalForMean(Uct):
    def mean(self, node):
        return node.total


@faulty("select.formula", "mean-rounded-down", "The mean is taken by integer division.")
class FlooredMean(Uct):
    def mean(self, node):
        return node.total // node.visits


@faulty("select.formula", "no-square-root", "The bonus lacks its square root.", c=None)
class NoSquareRoot(Uct):
    def bonus(self, node, child):
        return self.c * log(node.visits) / child.visits


@faulty("select.formula", "no-logarithm", "The bonus lacks its logarithm.", c=None)
class NoLogarithm(Uct):
    def bonus(self, node, child):
        return self.c * sqrt(node.visits / child.visits)


@faulty("select.formula", "root-ends-early", "The square root ends before the division.")
class RootOfLogAlone(Negamax):
    def ucb(self, child):
        return child.wins / child.visits + self.c * sqrt(log(child.parent.visits)) / child.visits


@faulty(
    "select.formula",
    "log-of-quotient",
    "The logarithm is of the quotient.",
    c=None,
    selection="uct",
)
class LogOfQuotient(Uct):
    def bonus(self, node, child):
        return self.c * sqrt(log(node.visits / child.visits))


@faulty(
    "select.formula", "count-of-root", "The root's visits stand in for the parent's at every depth."
)
class RootCountEverywhere(Uct):
    def bonus(self, node, child):
        return super().bonus(self.root, child)


@faulty("select.formula", "another-c", "The logarithm is to base 2, so c is not the declared one.")
class BinaryLogarithm(Uct):
    def bonus(self, node, child):
        return self.c * sqrt(log2(node.visits) / child.visits)


@faulty("select.formula", "another-c", "The factor 2 stands both in c and under the root.")
class TwoCountedTwice(Uct):
    def bonus(self, node, child):
        return self.c * sqrt(2 * log(node.visits) / child.visits)


@faulty(
    "select.formula",
    None,
    "The opponent's values are on half the scale, with the same c.",
    c=None,
    selection="uct",
)
class OpponentOnHalfScale(Uct):
    def value(self, node, child):
        return self.mean(child) if node.player == self.me else (1 - self.mean(child)) / 2


@faulty(
    "select.formula",
    None,
    "The given c reaches the root only; below it a default is used.",
    c=None,
    selection="uct",
)
class DefaultCBelowRoot(Uct):
    def bonus(self, node, child):
        return (2.5 if node is self.root else 1.0) * sqrt(log(node.visits) / child.visits)


@faulty("select.formula", None, "Nodes two plies down get no bonus.", selection="uct")
class GreedyAtDepthTwo(Uct):
    def bonus(self, node, child):
        return 0 if node.depth == 2 else super().bonus(node, child)


@faulty("select.formula", None, "A score is cached at the backup, and goes stale.", selection="uct")
class StaleScores(Uct):
    def back_up(self, path, outcome):
        super().back_up(path, outcome)
        for node, child in pairwise(path):
            child.score = super().score(node, child)

    def score(self, node, child):
        return child.score


@faulty(
    "select.formula", None, "One choice in ten is random, though UCT is declared.", selection="uct"
)
class EpsilonGreedy(Uct):
    def choose(self, node):
        return self.rng.choice(node.children) if self.rng.random() < 0.1 else super().choose(node)


@faulty(
    "select.formula",
    None,
    "The best score starts at 0, so negative scores all give the first child.",
    selection="uct",
)
class BestStartsAtZero(Uct):
    def score(self, node, child):
        return max(0, super().score(node, child))


@faulty("play.win", "wide-nodes-cut-short", "Selection looks at the first eight children only.")
class ScansEightChildren(Uct):
    def choose(self, node):
        return max(node.children[:8], key=lambda child: self.score(node, child))


@faulty(
    "select.formula",
    None,
    "The best score is sought among all descendants, not level by level.",
    selection="uct",
)
class BestOfAllDescendants(Uct):
    def choose(self, node):
        return max(node.children, key=lambda child: self.best_below(node, child))

    def best_below(self, node, child):
        # Two levels are enough to show it, and keep an iteration cheap.
        below = (self.mean(each) + self.bonus(child, each) for each in child.children)
        return max([self.score(node, child), *below])


@faulty("select.untried-first", "unvisited-child-never-chosen", "An unvisited child scores 0.")
class UnvisitedScoresZero(Eager):
    def score(self, node, child, player):
        return super().score(node, child, player) if child.visits else 0


@faulty(
    "select.untried-first",
    "one-child-only",
    "Descent goes on through any node with a child, so each has only one.",
)
class DescendsTooEarly(Uct):
    def passes_through(self, node):
        return bool(node.children)


@faulty("select.puct", None, "The parent's visits enter the bonus by their logarithm.")
class PuctWithLogarithm(Puct):
    def u(self, node, child):
        return self.c * child.prior * sqrt(log(1 + node.visits) / (1 + child.visits))


@faulty("select.puct", "root-over-quotient", "The square root covers the child's visits too.")
class PuctRootOfQuotient(Puct):
    def u(self, node, child):
        return self.c * child.prior * sqrt(node.visits / (1 + child.visits))


@faulty(
    "engine.answers", "zero-count", "An unvisited child's mean is taken, which divides by zero."
)
class DividesByZeroVisits(Eager):
    def choose(self, node, player):
        return max(node.children, key=lambda child: player * child.total / child.visits)
