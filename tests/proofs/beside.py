"""The model's steps on plain numbers, run beside the reference engine.

A node is the tuple of actions that leads to it from the game's start.
"""

from itertools import pairwise
from math import log, sqrt

from mctscheck_engine import Engine
from mctscheck_spec.model import invariants
from mctscheck_spec.model.signs import Child
from mctscheck_spec.model.tree import Cancel, Path, Shape, Tree

C = sqrt(2)


class Tripwire:
    """A game that calls `trip` inside its `countdown`-th move."""

    def __init__(self, game):
        self.game, self.countdown, self.trip = game, 0, None

    def __getattr__(self, name):
        return getattr(self.game, name)

    def apply(self, state, action):
        self.countdown -= 1
        if self.countdown == 0:
            self.trip()
        return self.game.apply(state, action)


class Beside:
    """Each operation is done to both, and asserts that they agree."""

    def __init__(self, model, game, seed):
        self.model, self.game, self.wire, self.trace = model, game, Tripwire(game), []
        self.engine = Engine(self.wire, seed=seed, trace=self.trace.append, compiled=False)
        self.wire.trip = self.engine.cancel
        self.states, pending = {(): game.initial()}, [()]
        for node in pending:
            for action in game.actions(self.states[node]):
                self.states[*node, action] = game.apply(self.states[node], action)
                pending.append((*node, action))
        self.shape = Shape(lambda node: node[:-1], lambda node: not self.children(node))
        self.start_at(())

    def children(self, node):
        return [(*node, action) for action in self.game.actions(self.states[node])]

    def mover(self, node):
        return self.game.player(self.states[node])

    def start_at(self, root):
        self.adopt(
            self.model.fresh(root, lambda n: self.model.mark(self.mover(n), self.mover(root)))
        )

    def adopt(self, tree):
        """Evaluate it once: the model's trees are chains of functions."""
        self.tree = Tree(tree.root, {node: tree.at(node) for node in self.states}.__getitem__)

    def search(self, iterations, cancel_in_move=0):
        before = self.tree
        self.trace.clear()
        self.wire.countdown = cancel_in_move
        result = self.engine.search(iterations)
        self.wire.countdown = 0
        for iteration in self.trace:
            path = self.descend()
            assert path.leaf == (*self.tree.root, *iteration.path)
            payoff = self.game.payoff(self.states[*path.leaf, *iteration.playout])
            outcome = self.model.outcome(payoff, self.mover(self.tree.root))
            self.adopt(self.model.iterate(self.tree, path, outcome, Cancel.NEVER))
        if result.cancelled:
            self.adopt(self.model.iterate(self.tree, self.descend(), 0, Cancel.PLAYOUT))
        assert result.iterations == self.model.reported_iterations(before, self.tree)
        if visited := self.attached_children(self.tree.root):
            assert result.action == self.best(visited, self.model.plays)[-1]
        self.compare()

    def move(self, pick):
        if not (children := self.children(self.tree.root)):
            return
        child = children[pick % len(children)]
        kept = self.engine.advance(child[-1], self.states[child])
        assert kept == self.tree.at(child).attached
        if kept:
            tree = self.model.reroot(self.tree, child, lambda node: node[: len(child)] == child)
            self.adopt(self.model.hand_over(tree))
        else:
            self.start_at(child)
        self.compare()

    def attached_children(self, node):
        return [child for child in self.children(node) if self.tree.at(child).attached]

    def best(self, nodes, prefers):
        assert all(self.tree.at(node).n >= 1 for node in (nodes[0][:-1], *nodes))
        reach = log(self.tree.at(nodes[0][:-1]).n)
        stats = {node: self.tree.at(node) for node in nodes}
        rivals = {node: Child(node[-1], s.n, s.w, sqrt(reach / s.n)) for node, s in stats.items()}
        winners = [a for a in nodes if all(prefers(rivals[a], rivals[b]) for b in nodes if a != b)]
        assert len(winners) == 1
        return winners[0]

    def descend(self):
        line = [self.tree.root]
        while self.tree.at(line[-1]).attached and (children := self.children(line[-1])):
            untried = [child for child in children if not self.tree.at(child).attached]
            line.append(untried[0] if untried else self.select(line[-1]))
        after = dict(pairwise(line))
        path = Path(line[-1], line.__contains__, lambda node: after.get(node, node))
        assert all(invariants.is_descent(self.shape, self.tree, path, node) for node in line)
        return path

    def select(self, node):
        mark = self.tree.at(node).mark
        return self.best(self.children(node), lambda a, b: self.model.selects(mark, a, b, C))

    def compare(self):
        root, real = self.tree.root, {}
        pending = [(root, self.engine.tree())]
        for node, shown in pending:
            real[node] = shown.n, shown.w, self.mover(node) * self.mover(root)
            pending += [((*node, child.action), child) for child in shown.children or ()]
        attached = {node: stats for node in self.states if (stats := self.tree.at(node)).attached}
        assert {node: (s.n, s.w, s.mark) for node, s in attached.items()} == real
        for node, stats in attached.items():
            below = [real[child] for child in self.attached_children(node)]
            assert stats.below_n == sum(n for n, _, _ in below)
            assert stats.below_w == sum(w for _, w, _ in below)
            assert invariants.counts_add_up(stats) and invariants.totals_add_up(stats)
            assert invariants.mean_in_range(stats)
            assert invariants.visited_if_attached(self.tree, node)
            assert invariants.one_own_sample(self.shape, self.tree, node)
