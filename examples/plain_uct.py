"""Plain UCT, to copy from: `mctscheck check examples/plain_uct.py:search --strict`.

Every outcome and total is in the view of `me`, the player to move at the root.
"""

import math
import random

from mctscheck import Result, adapter, export_tree

C = math.sqrt(2)


class TreeNode:
    def __init__(self, game, state, action=None):
        self.state = state
        self.action = action
        self.player = game.player(state)
        self.untried = game.actions(state)
        self.children = []
        self.visits = 0
        self.total = 0

    def next_child(self, game):
        """The node for the lowest untried action. It joins the tree only through `attach`."""
        action = self.untried[0]
        return TreeNode(game, game.apply(self.state, action), action)

    def attach(self, child):
        self.untried.remove(child.action)
        self.children.append(child)

    def best_child(self, me):
        sign = 1 if self.player == me else -1  # the opponent prefers low values

        def score(child):
            bonus = C * math.sqrt(math.log(self.visits) / child.visits)
            return sign * child.total / child.visits + bonus

        return max(self.children, key=score)

    def best_action(self):
        """The most visited action; before any visit the lowest, and None at the end."""
        if self.children:
            return max(self.children, key=lambda child: child.visits).action
        return min(self.untried, default=None)


def select(root, me):
    """The path to the first node that has an untried action or ends the game."""
    path = [root]
    while path[-1].children and not path[-1].untried:
        path.append(path[-1].best_child(me))
    return path


def play_out(game, state, rng):
    """The payoff, for player +1, of uniformly random play from `state`."""
    while actions := game.actions(state):
        state = game.apply(state, rng.choice(actions))
    return game.payoff(state)


def back_up(path, outcome):
    for node in path:
        node.visits += 1
        node.total += outcome


def build_tree(game, state, iterations, seed):
    rng = random.Random(seed)
    root = TreeNode(game, state)
    me = root.player
    for _ in range(iterations):
        path = select(root, me)
        if path[-1].untried:
            child = path[-1].next_child(game)
            path[-1].attach(child)
            path.append(child)
        back_up(path, me * play_out(game, path[-1].state, rng))
    return root


def export(root):
    return export_tree(root, lambda n: (n.action, n.visits, n.total), lambda n: n.children)


@adapter(c=C)
def search(game, state, iterations, seed):
    root = build_tree(game, state, iterations, seed)
    return Result(root.best_action(), export(root))
