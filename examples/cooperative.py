"""A faulty engine: its opponent helps it. Try `mctscheck check examples/cooperative.py:search`."""

import math
import random

from mctscheck import Result, adapter, export_tree

C = math.sqrt(2)


class TreeNode:
    def __init__(self, game, state, action=None):
        self.state = state
        self.action = action
        self.untried = game.actions(state)
        self.children = []
        self.visits = 0
        self.total = 0  # for the root player

    def score(self, child):
        # The fault: where the opponent moves, the mean has to be negated.
        return child.total / child.visits + C * math.sqrt(math.log(self.visits) / child.visits)


def iterate(game, root, rng):
    node, path = root, [root]
    while node.children and not node.untried:
        node = max(node.children, key=node.score)
        path.append(node)
    if node.untried:
        action = node.untried.pop(0)
        node.children.append(TreeNode(game, game.apply(node.state, action), action))
        path.append(node.children[-1])
    state = path[-1].state
    while actions := game.actions(state):
        state = game.apply(state, rng.choice(actions))
    outcome = game.player(root.state) * game.payoff(state)
    for node in path:
        node.visits += 1
        node.total += outcome


@adapter(c=C)
def search(game, state, iterations, seed):
    root, rng = TreeNode(game, state), random.Random(seed)
    for _ in range(iterations):
        iterate(game, root, rng)
    best = max(root.children, key=lambda child: child.visits, default=None)
    tree = export_tree(root, lambda n: (n.action, n.visits, n.total), lambda n: n.children)
    return Result(best.action if best else min(root.untried, default=None), tree)
