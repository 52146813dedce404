"""PUCT with all children at once. A total is for the player who moved into its node."""

from math import sqrt

from catalogue.bases.engine import Engine
from mctscheck import Result, export_tree


class PriorNode:
    def __init__(self, action, prior, mover):
        self.action = action
        self.prior = prior
        self.mover = mover
        self.children = []
        self.visits = 0
        self.total = 0.0


class Puct(Engine):
    """Even priors, and a playout for a value."""

    c = 2.5
    unvisited = 0.0

    def __init__(self, game, state, seed):
        super().__init__(game, state, seed)
        self.state = state
        self.root = PriorNode(None, 1.0, -game.player(state))

    @classmethod
    def declarations(cls):
        return {"selection": "puct"}

    def search(self, iterations):
        self.set_up()
        for _ in range(iterations):
            node, state = self.root, self.state
            path = [node]
            while node.children:
                node = self.choose(node)
                state = self.game.apply(state, node.action)
                path.append(node)
            self.back_up(path, self.expand(node, state))
        return Result(self.move(), self.export())

    def set_up(self):
        self.back_up([self.root], self.expand(self.root, self.state))

    def choose(self, node):
        return max(node.children, key=lambda child: self.q(child) + self.u(node, child))

    def q(self, child):
        return child.total / child.visits if child.visits else self.unvisited

    def u(self, node, child):
        return self.c * child.prior * sqrt(node.visits) / (1 + child.visits)

    def expand(self, node, state):
        """Give `node` its children, and return its value for player +1."""
        actions = self.legal(state)
        if not actions:
            return self.final_value(state)
        value, priors = self.assess(state, actions)
        mover = self.game.player(state)
        node.children = [PriorNode(action, prior, mover) for action, prior in priors.items()]
        return value

    def final_value(self, state):
        return self.game.payoff(state)

    def assess(self, state, actions):
        return self.game.payoff(self.play_out(state)), dict.fromkeys(actions, 1 / len(actions))

    def back_up(self, path, value):
        for node in path:
            node.visits += 1
            node.total += node.mover * value

    def move(self):
        best = max(self.root.children, key=lambda child: child.visits, default=None)
        return best and best.action

    def export(self):
        return export_tree(self.root, lambda n: (n.action, n.visits, n.total), lambda n: n.children)
