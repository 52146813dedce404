"""UCT as the contract has it: outcomes and totals are for `me`, the root player, on -1..1."""

from math import log, sqrt

from catalogue.bases.engine import Engine
from mctscheck import Result, export_tree


class TreeNode:
    def __init__(self, state, player, untried, action, depth):
        self.state = state
        self.player = player
        self.untried = untried
        self.action = action
        self.depth = depth
        self.children = []
        self.visits = 0
        self.total = 0


class Uct(Engine):
    c = sqrt(2)

    def __init__(self, game, state, seed):
        super().__init__(game, state, seed)
        self.plant(state)

    @classmethod
    def declarations(cls):
        return {"c": cls.c}

    def plant(self, state):
        self.me = self.game.player(state)
        self.root = self.new_node(state)

    def new_node(self, state, action=None, depth=0):
        return TreeNode(state, self.game.player(state), self.legal(state), action, depth)

    def search(self, iterations):
        self.think(iterations)
        return Result(self.move(), self.export())

    def think(self, iterations):
        for _ in range(iterations):
            self.iterate()

    def iterate(self):
        path = self.descend()
        self.back_up(path, self.simulate(path[-1]))

    def descend(self):
        path = self.select()
        if self.may_expand(path[-1]):
            path.append(self.expand(path[-1]))
        return path

    def select(self):
        path = [self.root]
        while self.passes_through(path[-1]):
            path.append(self.choose(path[-1]))
        return path

    def passes_through(self, node):
        return node.children and not node.untried

    def choose(self, node):
        return max(node.children, key=lambda child: self.score(node, child))

    def score(self, node, child):
        return self.value(node, child) + self.bonus(node, child)

    def value(self, node, child):
        """The child's mean, for the player who moves at `node`."""
        return self.sign(node) * self.mean(child)

    def sign(self, node):
        return 1 if node.player == self.me else -1

    def mean(self, node):
        return node.total / node.visits

    def bonus(self, node, child):
        return self.c * sqrt(log(node.visits) / child.visits)

    def may_expand(self, node):
        return bool(node.untried)

    def expand(self, node):
        return self.add_child(node, node.untried[0])

    def add_child(self, node, action):
        return self.attach(node, self.new_child(node, action))

    def new_child(self, node, action):
        return self.new_node(self.game.apply(node.state, action), action, node.depth + 1)

    def attach(self, node, child):
        node.untried.remove(child.action)
        node.children.append(child)
        return child

    def simulate(self, leaf):
        return self.reward(self.play_out(leaf.state))

    def reward(self, end):
        return self.me * self.game.payoff(end)

    def back_up(self, path, outcome):
        for node in path:
            self.update(node, outcome)

    def update(self, node, outcome):
        node.visits += 1
        node.total += outcome

    def move(self):
        visited = [child for child in self.root.children if child.visits]
        return self.best(visited).action if visited else self.fallback()

    def best(self, children):
        return max(children, key=lambda child: child.visits)

    def fallback(self):
        return min(self.game.actions(self.root.state), default=None)

    def export(self):
        return export_tree(self.root, self.stats, lambda node: node.children)

    def stats(self, node):
        return node.action, node.visits, node.total
