"""UCT on one mutable board, by making and unmaking moves. Totals are for the root player."""

from catalogue.bases.uct import TreeNode, Uct


class MakeUnmake(Uct):
    def plant(self, state):
        self.board = self.game.board(state)
        self.made = 0
        self.me = self.board.player()
        self.root = self.node_here(None)

    def node_here(self, action):
        return TreeNode(None, self.board.player(), self.board.actions(), action, self.made)

    def make(self, action):
        self.board.push(action)
        self.made += 1

    def unmake_all(self):
        while self.made:
            self.board.pop()
            self.made -= 1

    def iterate(self):
        super().iterate()
        self.unmake_all()

    def choose(self, node):
        child = super().choose(node)
        self.make(child.action)
        return child

    def new_child(self, node, action):
        self.make(action)
        return self.node_here(action)

    def simulate(self, leaf):
        while actions := self.board.actions():
            self.make(self.rng.choice(actions))
        return self.me * self.board.payoff()

    def fallback(self):
        return min(self.root.untried, default=None)
