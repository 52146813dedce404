"""Sound ways to grow the tree and to spend the budget."""

from math import inf

from catalogue.bases.uct import Uct
from catalogue.labels import sound


@sound()
class RandomOrder(Uct):
    def legal(self, state):
        actions = super().legal(state)
        self.rng.shuffle(actions)
        return actions


@sound()
class PopsTheGamesList(Uct):
    """Takes the highest action first."""

    def expand(self, node):
        node.children.append(self.new_child(node, node.untried.pop()))
        return node.children[-1]


@sound()
class ChildrenAtOnce(Uct):
    def expand(self, node):
        while node.untried:
            self.add_child(node, node.untried[0])
        return node.children[0]

    def score(self, node, child):
        return super().score(node, child) if child.visits else inf


@sound()
class DelayedExpansion(Uct):
    def may_expand(self, node):
        return super().may_expand(node) and (node is self.root or node.visits >= 4)


@sound()
class KeptPlayouts(Uct):
    def descend(self):
        path = super().descend()
        while path[-1].untried:
            path.append(self.add_child(path[-1], self.rng.choice(path[-1].untried)))
        return path


@sound()
class RootSampledFirst(Uct):
    """The root's N is one above the budget."""

    def think(self, iterations):
        self.back_up([self.root], self.simulate(self.root))
        super().think(iterations)


@sound()
class OneIterationShort(Uct):
    def think(self, iterations):
        super().think(iterations - 1)


@sound()
class StopsOnForcedMove(Uct):
    def think(self, iterations):
        forced = len(self.root.untried) == 1
        super().think(min(iterations, 1) if forced else iterations)


@sound()
class StopsWhenAhead(Uct):
    """It stops once the rest of the budget cannot change the most visited move."""

    def think(self, iterations):
        for left in reversed(range(iterations)):
            super().think(1)
            first, second, *_ = sorted([0, 0, *(c.visits for c in self.root.children)])[::-1]
            if first - second > left:
                return


@sound()
class RoundsBudgetUp(Uct):
    """Iterations run in whole blocks, and the last one runs past the budget."""

    def think(self, iterations):
        while self.root.visits < iterations:
            super().think(16)


@sound()
class ExpandsByCoin(Uct):
    """A coin decides between expanding and descending, so every action is tried in the end."""

    def passes_through(self, node):
        return node.children and (not node.untried or self.rng.random() < 0.5)
