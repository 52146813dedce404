"""UCT with reuse and cancel: `mctscheck check examples/live_uct.py:Engine --strict`."""

import random

from plain_uct import C, TreeNode, back_up, export, select

from mctscheck import Result, adapter


@adapter(c=C)
class Engine:
    def __init__(self, game, state, seed):
        self.game = game
        self.rng = random.Random(seed)
        self.root = TreeNode(game, state)  # totals are for the player to move here

    def search(self, iterations):
        self.cancelled = False
        before = self.root.visits
        while self.root.visits - before < iterations and not self.cancelled:
            self.iterate()
        return Result(self.root.best_action(), self.tree(), self.root.visits - before)

    def iterate(self):
        path = select(self.root, self.root.player)
        last = path[-1]
        leaf = last.next_child(self.game) if last.untried else last
        state = leaf.state
        while actions := self.game.actions(state):
            if self.cancelled:
                return  # the tree has not been touched yet
            state = self.game.apply(state, self.rng.choice(actions))
        outcome = self.root.player * self.game.payoff(state)
        if last.untried:
            last.attach(leaf)
            path.append(leaf)
        back_up(path, outcome)

    def cancel(self):
        self.cancelled = True

    def tree(self):
        return export(self.root)

    def advance(self, action, state):
        old = self.root
        kept = (child for child in old.children if (child.action, child.state) == (action, state))
        self.root = next(kept, None) or TreeNode(self.game, state)
        pending = [self.root]
        while pending:
            node = pending.pop()
            node.total *= old.player * self.root.player  # into the new root player's view
            pending += node.children
