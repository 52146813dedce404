"""The textbook design: parent links, and wins on 0..1 for the player who moved into a node."""

from math import log, sqrt

from catalogue.bases.engine import Engine
from mctscheck import Result, export_tree


class MoveNode:
    def __init__(self, state, untried, mover, action=None, parent=None):
        self.state = state
        self.untried = untried
        self.mover = mover
        self.action = action
        self.parent = parent
        self.children = []
        self.visits = 0
        self.wins = 0.0


class Negamax(Engine):
    c = 1.0

    def __init__(self, game, state, seed):
        super().__init__(game, state, seed)
        self.plant(state)

    def plant(self, state):
        self.root = MoveNode(state, self.legal(state), -self.game.player(state))

    def search(self, iterations):
        for _ in range(iterations):
            node = self.root
            while node.children and not node.untried:
                node = max(node.children, key=self.ucb)
            if node.untried:
                node = self.expand(node)
            self.back_up(node, self.game.payoff(self.play_out(node.state)))
        return Result(self.move(), self.export())

    def ucb(self, child):
        return child.wins / child.visits + self.c * sqrt(log(child.parent.visits) / child.visits)

    def expand(self, node):
        action = node.untried.pop(self.rng.randrange(len(node.untried)))
        state = self.game.apply(node.state, action)
        child = MoveNode(state, self.legal(state), self.game.player(node.state), action, node)
        node.children.append(child)
        return child

    def back_up(self, node, payoff):
        """`payoff` is for player +1."""
        while node is not None:
            node.visits += 1
            node.wins += self.credit(node, payoff)
            node = node.parent

    def credit(self, node, payoff):
        return (1 + node.mover * payoff) / 2

    def move(self):
        if not self.root.children:
            return min(self.root.untried, default=None)
        return sorted(self.root.children, key=lambda child: child.visits)[-1].action

    def export(self):
        return export_tree(self.root, lambda n: (n.action, n.visits, n.wins), lambda n: n.children)
