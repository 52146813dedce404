"""No nodes: a dictionary from each position to the statistics of its edges.

Lines that meet share their statistics. An edge's mean is for the player who takes it.
"""

from math import log, sqrt

from catalogue.bases.engine import Engine
from mctscheck import Node, Result


class Edge:
    def __init__(self, target):
        self.target = target
        self.visits = 0
        self.mean = 0.0


class EdgeTable(Engine):
    c = 1.5

    def __init__(self, game, state, seed):
        super().__init__(game, state, seed)
        self.state = state
        self.table = self.new_table()
        self.table.setdefault(self.key(state), {})

    def new_table(self):
        return {}

    def key(self, state):
        return state

    def search(self, iterations):
        for _ in range(iterations):
            self.iterate()
        return Result(self.move(), self.export())

    def iterate(self):
        state, taken = self.state, []
        while self.key(state) in self.table and (actions := self.legal(state)):
            edges, player = self.table[self.key(state)], self.game.player(state)
            action = self.choose(edges, actions)
            state = self.game.apply(state, action)
            if action not in edges:
                edges[action] = Edge(self.key(state))
            taken.append((edges[action], player))
        self.table.setdefault(self.key(state), {})
        payoff = self.game.payoff(self.play_out(state))
        for edge, player in taken:
            self.update(edge, player * payoff)

    def choose(self, edges, actions):
        for action in actions:
            if action not in edges:
                return action
        spread = log(sum(edge.visits for edge in edges.values()))
        return max(actions, key=lambda a: edges[a].mean + self.c * sqrt(spread / edges[a].visits))

    def update(self, edge, outcome):
        edge.visits += 1
        edge.mean += (outcome - edge.mean) / edge.visits

    def move(self):
        edges = self.table[self.key(self.state)]
        actions = self.legal(self.state)
        return max(actions, key=lambda a: edges[a].visits if a in edges else 0, default=None)

    def export(self):
        below = {key: [] for key in self.table}
        for key, edges in self.table.items():
            for action, edge in edges.items():
                total = edge.mean * edge.visits
                below[key].append(Node(action, edge.visits, total, below[edge.target]))
        children = below[self.key(self.state)]
        return Node(None, sum(child.n for child in children), None, children)
