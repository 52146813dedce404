"""Slips in the PUCT formula, in its priors and in its root noise."""

from math import log, sqrt

from catalogue.feature.sound_puct import GuidedFamily
from catalogue.function.puct_family import RootNoise
from catalogue.labels import faulty


@faulty("select.puct", "root-over-quotient", "The square root covers the division by 1+N too.")
class RootOverQuotient(GuidedFamily):
    def u(self, node, child):
        return self.c * child.prior * sqrt(node.visits / (1 + child.visits))


@faulty("select.puct", "root-dropped", "The parent's visits lack their square root.")
class RootDropped(GuidedFamily):
    def u(self, node, child):
        return self.c * child.prior * node.visits / (1 + child.visits)


@faulty(
    "select.untried-first",
    "unvisited-child-never-chosen",
    "The divisor lacks its brackets, so the child's visits are added.",
)
class DivisorUnbracketed(GuidedFamily):
    def u(self, node, child):
        return self.c * child.prior * sqrt(node.visits) / 1 + child.visits


@faulty("select.puct", "root-over-prior", "The square root covers the prior too.")
class RootOverPrior(GuidedFamily):
    def u(self, node, child):
        return self.c * sqrt(child.prior * node.visits) / (1 + child.visits)


@faulty("select.puct", "parent-count-dropped", "The parent's visits are left out of the bonus.")
class ParentCountDropped(GuidedFamily):
    def u(self, node, child):
        return self.c * child.prior / (1 + child.visits)


@faulty("select.puct", "root-of-child", "The square root is of the child's own visits.")
class RootOfChildsCount(GuidedFamily):
    def u(self, node, child):
        return self.c * child.prior * sqrt(1 + child.visits) / (1 + child.visits)


@faulty(
    "select.untried-first",
    "unvisited-child-never-chosen",
    "The parent's and the child's visits change places.",
)
class CountsSwapped(GuidedFamily):
    def u(self, node, child):
        return self.c * child.prior * sqrt(child.visits) / (1 + node.visits)


@faulty("select.puct", "log-for-root", "A logarithm stands for the square root.")
class LogForRoot(GuidedFamily):
    def u(self, node, child):
        return self.c * child.prior * log(1 + node.visits) / (1 + child.visits)


@faulty(
    "select.puct", "count-of-root", "The root's visits stand in for the parent's at every depth."
)
class RootsCountAtEveryDepth(GuidedFamily):
    def u(self, node, child):
        return super().u(self.root, child)


@faulty(
    "select.puct",
    "root-over-quotient",
    "The square root covers the division, and no selection is declared.",
    selection=None,
)
class RootOverQuotientUndeclared(RootOverQuotient.engine):
    pass


@faulty("select.puct", "prior-scales-value", "The prior multiplies the value as well as the bonus.")
class PriorScalesValue(GuidedFamily):
    def rating(self, node, child):
        return child.prior * super().rating(node, child)


@faulty("select.puct", "total-for-mean", "The total stands in for the mean.")
class PuctTotalForMean(GuidedFamily):
    def q(self, child):
        return child.total


@faulty(
    "evaluator.no-weight",
    "priors-stay-zero",
    "Where no legal action has any weight, all priors stay zero.",
)
class PriorsStayZero(GuidedFamily):
    def priors(self, weights, actions):
        mass = sum(weights.get(action, 0) for action in actions)
        return {action: weights.get(action, 0) / (mass or 1) for action in actions}


@faulty("noise.root", "noise-has-no-effect", "The noisy priors are computed, and never stored.")
class NoiseNotStored(RootNoise, GuidedFamily):
    def add_noise(self, node):
        self.noisy_priors(node)


@faulty("noise.root", "noise-has-no-effect", "Noise is mixed in before the root has children.")
class NoiseBeforeExpansion(RootNoise, GuidedFamily):
    def set_up(self):
        self.add_noise(self.root)
        GuidedFamily.set_up(self)


@faulty("noise.root", "noise-everywhere", "Every expansion mixes in noise, not the root's alone.")
class NoiseAtEveryNode(RootNoise, GuidedFamily):
    def expand(self, node, state):
        value = super().expand(node, state)
        if node is not self.root:
            self.add_noise(node)
        return value
