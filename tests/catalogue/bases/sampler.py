"""Search over a model's replies, as in LATS: draw a few, score each, and back each up."""

import math
from dataclasses import dataclass, field

from catalogue.bases.engine import Engine, subtree
from mctscheck import Result, export_tree


@dataclass(eq=False)
class Reply:
    state: object
    action: int | None = None
    parent: Reply | None = None
    children: list = field(default_factory=list)
    visits: int = 0
    total: float = 0.0
    score: float | None = None

    @property
    def line(self):
        """From the root's child down to this node."""
        return [*self.parent.line, self] if self.parent else []


class Sampler(Engine):
    """One agent. Scores and W are on 0..1."""

    c = 1.0
    draws = 3

    @classmethod
    def declarations(cls):
        supports = {"sampled", "single_agent", "graded", "evaluator"}
        return {"supports": supports, "players": 1, "max_iterations": 50}

    def __init__(self, game, state, seed):
        super().__init__(game, state, seed)
        self.root = Reply(state)

    def search(self, iterations):
        for _ in range(iterations):
            self.iterate()
        self.finish()
        line = self.best_line()
        return Result(self.move(line), self.export(), line=self.told(line), value=self.value(line))

    def iterate(self):
        node = self.descend()
        if self.is_over(node):
            self.back_up(node, self.score(node))
        else:
            self.settle([self.draw(node) for _ in range(self.draws)])

    def finish(self):
        """For an engine that still has scores on their way."""

    def descend(self):
        node = self.root
        while self.is_expanded(node):
            node = self.choose(node)
        return node

    def is_expanded(self, node):
        return bool(node.children)

    def is_over(self, node):
        return not self.legal(node.state)

    def choose(self, node):
        return max(node.children, key=self.ucb)

    def ucb(self, node):
        if not node.visits:
            return math.inf
        bonus = math.sqrt(math.log(max(node.parent.visits, 1)) / node.visits)
        return self.mean(node) + self.c * bonus

    def mean(self, node):
        return node.total / max(node.visits, 1)

    def draw(self, node):
        action = self.rng.choice(self.legal(node.state))
        node.children.append(Reply(self.game.apply(node.state, action), action, node))
        return node.children[-1]

    def score(self, node):
        over = self.is_over(node)
        value = self.game.payoff(node.state) if over else self.game.evaluate(node.state).value
        node.score = (value + 1) / 2
        return node.score

    def settle(self, batch):
        for node in batch:
            self.back_up(node, self.score(node))

    def back_up(self, node, score):
        while node:
            node.visits += 1
            node.total += score
            node = node.parent

    def best_line(self):
        node = self.root
        while tried := [child for child in node.children if child.visits]:
            node = max(tried, key=lambda child: (child.visits, self.mean(child)))
        return node.line or self.root.children[:1]

    def move(self, line):
        return line[0].action

    def told(self, line):
        return [node.action for node in line]

    def value(self, line):
        return line[-1].score

    def export(self):
        return export_tree(self.root, lambda n: (n.action, n.visits, n.total), lambda n: n.children)


class BestLeaf:
    def best_line(self):
        leaves = [n for n in subtree(self.root)[1:] if n.visits and not n.children]
        return max(leaves, key=self.mean).line


class OutOfOrder:
    """A batch's scores come back in any order."""

    def arrivals(self, batch):
        return self.rng.sample([(node, self.score(node)) for node in batch], len(batch))

    def settle(self, batch):
        for node, score in self.arrivals(batch):
            self.back_up(node, score)


class Widening:
    """One draw an iteration, while a node has fewer children than its visits allow."""

    draws = 1
    k = 1.5

    def is_expanded(self, node):
        return len(node.children) >= self.k * math.sqrt(max(node.visits, 1))


class InFlight(Widening):
    """Several scores are on their way at once, each under a virtual loss, and any may land next."""

    workers = 4

    def __init__(self, game, state, seed):
        super().__init__(game, state, seed)
        self.pending = []

    def settle(self, batch):
        for node in batch:
            self.mark(node, 1)
            self.pending.append((node, self.score(node)))
        if len(self.pending) >= self.workers:
            self.land()

    def finish(self):
        while self.pending:
            self.land()

    def land(self):
        node, score = self.pending.pop(self.rng.randrange(len(self.pending)))
        self.mark(node, -1)
        self.back_up(node, score)

    def mark(self, node, visits):
        for each in [self.root, *node.line]:
            each.visits += visits


class NoEnds:
    """It never asks whether a line is over."""

    def is_over(self, node):
        return False


class TwoPlayers:
    """Playouts score the replies. W is for player +1."""

    @classmethod
    def declarations(cls):
        return {"supports": {"sampled"}}

    def score(self, node):
        node.score = (self.game.payoff(self.play_out(node.state)) + 1) / 2
        return node.score

    def mean(self, node):
        mean = super().mean(node)
        return mean if self.game.player(node.parent.state) == 1 else 1 - mean


class Rewarded:
    """As in RAP: a rollout's states stay in the tree, and W sums a line's rewards from its node."""

    @classmethod
    def declarations(cls):
        supports = {"sampled", "single_agent", "rewards"}
        return {"supports": supports, "players": 1, "max_iterations": 20}

    def iterate(self):
        node = self.descend()
        while not self.is_over(node):
            node = self.rng.choice([self.draw(node) for _ in range(self.draws)])
        later = 0.0
        for each in reversed(node.line):
            later = self.through(each, later)
            each.visits += 1
            each.total += later
        self.root.visits += 1

    def paid(self, node):
        payoff = self.game.payoff(node.state) if self.is_over(node) else 0.0
        return self.game.reward(node.parent.state, node.action) + payoff

    def through(self, node, later):
        return self.paid(node) + self.game.discount * later

    def value(self, line):
        return sum(self.paid(node) * self.game.discount**step for step, node in enumerate(line))
