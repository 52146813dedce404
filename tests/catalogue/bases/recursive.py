"""One recursive function for all four phases. A value is for the player to move at its node.

It negates at every ply, so it suits strictly alternating games only.
"""

from math import log, sqrt

from catalogue.bases.engine import Engine
from mctscheck import Node, Result


class Position:
    def __init__(self, state, actions):
        self.state = state
        self.actions = actions
        self.children = {}
        self.visits = 0
        self.total = 0.0


class Recursive(Engine):
    c = 1.0

    def __init__(self, game, state, seed):
        super().__init__(game, state, seed)
        self.root = Position(state, self.legal(state))

    def search(self, iterations):
        for _ in range(iterations):
            self.visit(self.root)
        return Result(self.move(), self.export())

    def visit(self, node):
        if not node.actions or (not node.visits and node is not self.root):
            value = self.estimate(node.state)
        else:
            value = self.for_parent(self.visit(self.next_child(node)))
        node.visits += 1
        node.total += value
        return value

    def estimate(self, state):
        return self.game.player(state) * self.game.payoff(self.play_out(state))

    def for_parent(self, value):
        return -value

    def next_child(self, node):
        if len(node.children) == len(node.actions):
            return max(node.children.values(), key=lambda child: self.score(node, child))
        action = node.actions[len(node.children)]
        state = self.game.apply(node.state, action)
        node.children[action] = Position(state, self.legal(state))
        return node.children[action]

    def score(self, node, child):
        return -child.total / child.visits + self.c * sqrt(2 * log(node.visits) / child.visits)

    def move(self):
        children = self.root.children
        if not children:
            return min(self.root.actions, default=None)
        return max(children, key=lambda action: children[action].visits)

    def export(self):
        def copy(action, node):
            below = [copy(*branch) for branch in node.children.items()]
            return Node(action, node.visits, node.total, below)

        return copy(None, self.root)
