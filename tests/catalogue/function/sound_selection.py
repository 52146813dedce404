"""Sound ways to choose a child, and the final move."""

from math import inf, log, sqrt

from catalogue.bases.uct import Uct
from catalogue.labels import sound


@sound()
class SmallC(Uct):
    c = 0.7


@sound(c=None)
class UndeclaredC(Uct):
    c = 2.5


@sound()
class LargeC(Uct):
    c = 4.0


@sound()
class LogOfOneMore(Uct):
    def bonus(self, node, child):
        return self.c * sqrt(log(node.visits + 1) / child.visits)


@sound()
class EpsilonInDivisor(Uct):
    def bonus(self, node, child):
        return self.c * sqrt(log(node.visits) / (child.visits + 1e-6))


@sound()
class ParentCountFromChildren(Uct):
    def bonus(self, node, child):
        return self.c * sqrt(log(sum(each.visits for each in node.children)) / child.visits)


@sound()
class RandomTies(Uct):
    def choose(self, node):
        return max(node.children, key=lambda child: (self.score(node, child), self.rng.random()))

    def best(self, children):
        return super().best(self.rng.sample(children, len(children)))


@sound()
class FinalByMean(Uct):
    def best(self, children):
        return max(children, key=lambda child: self.value(self.root, child))


@sound()
class FinalByVisitsThenMean(Uct):
    def best(self, children):
        return max(children, key=lambda child: (child.visits, self.value(self.root, child)))


@sound()
class FinalSampled(Uct):
    @classmethod
    def declarations(cls):
        return super().declarations() | {"samples": True}

    def best(self, children):
        return self.rng.choices(children, [child.visits**2 for child in children])[0]


class KnowsEnds(Uct):
    """A node's `proven` is its exact value for the root player, or None."""

    def new_node(self, *description):
        node = super().new_node(*description)
        node.proven = None if node.untried else self.reward(node.state)
        return node

    def best(self, children):
        top = max(child.proven or 0 for child in children)
        return super().best([child for child in children if (child.proven or 0) == top])


@sound()
class NoBonusWhenFinished(KnowsEnds):
    def bonus(self, node, child):
        return super().bonus(node, child) if child.proven is None else 0


@sound()
class Solver(KnowsEnds):
    """A proven node is a leaf from then on, and a proven root ends the search."""

    def iterate(self):
        if self.root.proven is None:
            super().iterate()

    def passes_through(self, node):
        return node.proven is None and super().passes_through(node)

    def may_expand(self, node):
        return node.proven is None and super().may_expand(node)

    def score(self, node, child):
        if child.visits and child.proven == -self.sign(node):
            return -inf
        return super().score(node, child)

    def simulate(self, leaf):
        return super().simulate(leaf) if leaf.proven is None else leaf.proven

    def back_up(self, path, outcome):
        super().back_up(path, outcome)
        for node in reversed(path[:-1]):
            sign = self.sign(node)
            known = [sign * c.proven for c in node.children if c.visits and c.proven is not None]
            if 1 in known or len(known) == len(node.children) + len(node.untried):
                node.proven = sign * max(known)

    def best(self, children):
        if self.root.proven is not None:
            children = [child for child in children if child.proven == self.root.proven]
        return super().best(children)
