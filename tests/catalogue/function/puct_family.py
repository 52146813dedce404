"""PUCT in small steps, and one mixin for each way in which people vary it.

Mixins stand before `Family`, in any order. Take at most one of those that set the first-play value.
A value is for the player who moved into its node, as a total is.
"""

from math import inf, log, sqrt

from catalogue.bases.puct import Puct
from mctscheck import Result


class Family(Puct):
    def search(self, iterations):
        self.set_up()
        self.think(iterations)
        return Result(self.move(), self.export())

    def think(self, iterations):
        for _ in range(iterations):
            self.settle(*self.descend())

    def descend(self):
        path, state = [self.root], self.state
        while path[-1].children:
            path.append(self.choose(path[-1]))
            state = self.game.apply(state, path[-1].action)
        return path, state

    def settle(self, path, state):
        self.back_up(path, self.expand(path[-1], state))

    def choose(self, node):
        return max(node.children, key=lambda child: self.score(node, child))

    def score(self, node, child):
        return self.rating(node, child) + self.u(node, child)

    def rating(self, node, child):
        return self.scaled(self.q(child) if child.visits else self.first_play(node, child))

    def first_play(self, node, child):
        return self.unvisited

    def scaled(self, value):
        return value

    def u(self, node, child):
        return self.weight(node) * child.prior * sqrt(self.count(node)) / (1 + child.visits)

    def weight(self, node):
        return self.c

    def count(self, node):
        return node.visits


class LossFirst:
    unvisited = -1.0


class WinFirst:
    unvisited = 1.0


class ParentFirst:
    """An unvisited child starts from its parent's mean, less a reduction."""

    def first_play(self, node, child):
        return node.mover * child.mover * self.q(node) - self.reduction(node)

    def reduction(self, node):
        return 0.2


class ParentFirstByMass(ParentFirst):
    """The reduction grows with the priors of the children that have been tried."""

    def reduction(self, node):
        return 0.3 * sqrt(sum(child.prior for child in node.children if child.visits))


class ZeroAfterScaling:
    """An unvisited child rates 0 on selection's own scale. On 0..1 that is the worst."""

    def rating(self, node, child):
        return super().rating(node, child) if child.visits else 0.0


class StartingSample:
    """A child's total starts at its parent's value, and Q = W/(1+N)."""

    def expand(self, node, state):
        value = super().expand(node, state)
        for child in node.children:
            child.total = child.mover * value
        return value

    def q(self, child):
        return child.total / (1 + child.visits)

    def first_play(self, node, child):
        return self.q(child)


class CountsChildren:
    """The parent's count leaves out its own sample, and is at least 1."""

    def count(self, node):
        return max(1, node.visits - 1)


class GrowingC:
    base = 19652

    def weight(self, node):
        return super().weight(node) + log((node.visits + self.base + 1) / self.base)


class UnitSelection:
    """Totals stay on -1..1, and selection works on 0..1."""

    c = 1.25

    def scaled(self, value):
        return (value + 1) / 2


class RangeScaled:
    """Selection maps the least and the greatest mean seen so far to 0 and 1."""

    c = 1.25
    least, greatest = inf, -inf

    def back_up(self, path, value):
        super().back_up(path, value)
        means = [self.q(node) for node in path]
        self.least, self.greatest = min(self.least, *means), max(self.greatest, *means)

    def scaled(self, value):
        if self.greatest <= self.least:
            return value
        return (value - self.least) / (self.greatest - self.least)


class RootNoise:
    share, alpha = 0.25, 0.3

    @classmethod
    def declarations(cls):
        return super().declarations() | {"noise": True}

    def set_up(self):
        super().set_up()
        self.add_noise(self.root)

    def add_noise(self, node):
        for child, prior in zip(node.children, self.noisy_priors(node), strict=True):
            child.prior = prior

    def noisy_priors(self, node):
        draws = [self.rng.gammavariate(self.alpha, 1) for _ in node.children]
        return [
            (1 - self.share) * child.prior + self.share * draw / sum(draws)
            for child, draw in zip(node.children, draws, strict=True)
        ]


class Batched:
    """A path in flight counts as a visit and a loss. A leaf that is drawn twice counts twice."""

    size = 8

    @classmethod
    def declarations(cls):
        declared = super().declarations()
        return declared | {"supports": {"parallel", *declared.get("supports", ())}}

    def think(self, iterations):
        goal = self.root.visits + iterations
        while self.root.visits < goal:
            batch = [self.reserve() for _ in range(self.batch_size(goal - self.root.visits))]
            for path, _ in batch:
                self.shift(path, -1)
            for path, state in batch:
                self.settle(path, state)

    def batch_size(self, left):
        return min(self.size, left)

    def reserve(self):
        path, state = self.descend()
        self.shift(path, 1)
        return path, state

    def shift(self, path, losses):
        for node in path:
            node.visits += losses
            node.total -= losses


class WholeBatches(Batched):
    """The last batch runs past the budget."""

    def batch_size(self, left):
        return self.size


class DropsCollisions(Batched):
    """A leaf that is drawn twice counts once."""

    def settle(self, path, state):
        if not path[-1].children:
            super().settle(path, state)
