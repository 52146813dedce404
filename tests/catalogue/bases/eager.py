"""All children at once, on a node's second visit. Nodes hold no state; totals are for player +1."""

from math import inf, log, sqrt

from catalogue.bases.engine import Engine
from mctscheck import Result, export_tree


class Slot:
    def __init__(self, action=None):
        self.action = action
        self.children = []
        self.visits = 0
        self.total = 0.0


class Eager(Engine):
    c = 2.0

    def __init__(self, game, state, seed):
        super().__init__(game, state, seed)
        self.plant(state)

    def plant(self, state):
        self.state = state
        self.root = Slot()

    def search(self, iterations):
        for _ in range(iterations):
            self.iterate()
        return Result(self.move(), self.export())

    def iterate(self):
        path, state = self.descend()
        self.back_up(path, self.game.payoff(self.play_out(state)))

    def descend(self):
        node, state = self.root, self.state
        path = [node]
        while node.visits:
            node.children = node.children or [Slot(action) for action in self.legal(state)]
            if not node.children:
                break
            node = self.choose(node, self.game.player(state))
            state = self.game.apply(state, node.action)
            path.append(node)
        return path, state

    def choose(self, node, player):
        return max(node.children, key=lambda child: self.score(node, child, player))

    def score(self, node, child, player):
        if not child.visits:
            return inf
        return player * child.total / child.visits + self.c * sqrt(log(node.visits) / child.visits)

    def back_up(self, path, payoff):
        for node in path:
            node.visits += 1
            node.total += payoff

    def move(self):
        if not self.root.children:
            return min(self.legal(self.state), default=None)
        return max(self.root.children, key=lambda child: child.visits).action

    def export(self):
        return export_tree(self.root, lambda n: (n.action, n.visits, n.total), lambda n: n.children)
