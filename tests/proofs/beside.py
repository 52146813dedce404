"""The model's steps on plain numbers, run beside the reference engine.

A node is the tuple of actions that leads to it from the game's start.
"""

from math import log, sqrt

from mctscheck_engine import Engine
from mctscheck_spec.game import Estimate
from mctscheck_spec.model.returns import Returns
from mctscheck_spec.model.signs import Child
from mctscheck_spec.model.tree import IN_PLAYOUT, NEVER, Path
from mctscheck_spec.model.virtual_loss import Held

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

    def __init__(self, model, game, seed, **options):
        self.model, self.game, self.wire, self.trace = model, game, Tripwire(game), []
        options = options or {"trace": self.trace.append}
        self.engine = Engine(self.wire, seed=seed, compiled=False, **options)
        self.wire.trip = self.engine.cancel
        self.states, pending = {(): game.initial()}, [()]
        for node in pending:
            for action in game.actions(self.states[node]):
                self.states[*node, action] = game.apply(self.states[node], action)
                pending.append((*node, action))
        self.start_at(())

    def children(self, node):
        return [(*node, action) for action in self.game.actions(self.states[node])]

    def mover(self, node):
        return self.game.player(self.states[node])

    def reward(self, node):
        """Of the move into it."""
        return self.game.reward(self.states[node[:-1]], node[-1]) if node else 0

    def start_at(self, root):
        self.adopt(self.model.fresh(root, self.mover))

    def adopt(self, tree):
        """Evaluate it once: the model's trees are chains of functions."""
        self.tree = tree._replace(at={node: tree.at(node) for node in self.states}.__getitem__)

    def search(self, iterations, cancel_in_move=0):
        before = self.tree
        self.trace.clear()
        self.wire.countdown = cancel_in_move
        result = self.engine.search(iterations)
        self.wire.countdown = 0
        for iteration in self.trace:
            line = self.descend()
            assert line[-1] == (*self.tree.root, *iteration.path)
            end = (*line[-1], *iteration.playout)
            self.iterate(line, end, self.game.payoff(self.states[end]), NEVER)
        if result.cancelled:
            line = self.descend()
            self.iterate(line, line[-1], 0, IN_PLAYOUT)
        assert result.iterations == self.model.reported_iterations(before, self.tree)
        if visited := self.attached_children(self.tree.root):
            assert result.action == self.best(visited, self.model.plays)[-1]
        self.compare()

    def iterate(self, line, end, payoff, cancel):
        playout = [self.reward(end[:depth]) for depth in range(len(line[-1]) + 1, len(end) + 1)]
        if self.children(end):
            playout.append(0)  # An estimate is worth the same as one more move that pays it.
        returns = Returns().along([*map(self.reward, line)], playout, payoff, self.game.discount)
        worth = dict(zip(line, returns, strict=True))
        path = Path(line[-1], worth.__contains__, lambda node: worth.get(node, 0))
        self.adopt(self.model.iterate(self.tree, path, cancel))

    def move(self, pick):
        if not (children := self.children(self.tree.root)):
            return
        child = children[pick % len(children)]
        kept = self.engine.advance(child[-1], self.states[child])
        assert kept == self.tree.at(child).attached
        if kept:
            self.adopt(self.model.advance(self.tree, child, lambda n: n[: len(child)] == child))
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
        return line

    def select(self, node):
        mark = self.tree.at(node).mark
        return self.best(self.children(node), lambda a, b: self.model.selects(mark, a, b, C))

    def compare(self):
        root, real = self.tree.root, {}
        pending = [(root, self.engine.tree())]
        for node, shown in pending:
            real[node] = shown.n, shown.w, self.mover(node) * self.mover(root)
            pending += [((*node, child.action), child) for child in shown.children or ()]
        # The engine's root counts from its state on, and the model's from the move into it.
        n, w, mark = real[root]
        later = w * (self.game.discount if self.children(root) else 1)
        real[root] = n, n * self.reward(root) * self.mover(root) + later, mark
        attached = {node: stats for node in self.states if (stats := self.tree.at(node)).attached}
        assert {node: (s.n, s.w, s.mark) for node, s in attached.items()} == real


class BatchesBeside(Beside):
    """The engine gathers several leaves at once, and an evaluator scores them."""

    def __init__(self, model, losses, game, size):
        self.losses, self.size, self.asked = losses, size, []
        options = {"batch_evaluator": self.evaluate, "batch_size": size, "selection": "uct"}
        super().__init__(model, game, 0, **options)
        self.held = dict.fromkeys(self.states, Held(None))

    def evaluate(self, states):
        self.asked += states
        return [Estimate(self.value(state), {}) for state in states]

    def value(self, state):
        return (
            (state * 37 % 101 - 50) / 128 if self.game.actions(state) else self.game.payoff(state)
        )

    def search_a_batch(self):
        lines = self.gather()
        self.asked.clear()
        self.engine.search(len(lines))
        assert self.asked == [self.states[line[-1]] for line in lines if self.children(line[-1])]
        for line in lines:
            self.iterate(line, line[-1], self.value(self.states[line[-1]]), NEVER)
        self.compare()

    def gather(self):
        real, lines = self.tree, []
        held = {node: self.held[node]._replace(node=real.at(node)) for node in self.states}

        def with_losses(node):
            shown = self.losses.shown(held[node], real.at(node[:-1]).mark)
            return shown._replace(attached=shown.attached or shown.n > 0)

        self.tree = real._replace(at=with_losses)
        # The engine ends a batch at a leaf whose parent is still in flight.
        while len(lines) < self.size and real.at((line := self.descend())[-1][:-1]).attached:
            lines.append(line)
            for node in line:
                held[node] = self.losses.add(held[node])
        self.held = {node: self.losses.undo(held[node]) for node in held}
        self.adopt(real._replace(at=lambda node: self.held[node].node))
        return lines
