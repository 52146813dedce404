"""An AlphaZero-style search: `mctscheck check examples/alphazero.py:search`.

It needs no trained network, because `game.evaluate` stands where the network would.
"""

import math

from mctscheck import Result, adapter, export_tree

C_PUCT = 2.5


class TreeNode:
    def __init__(self, action=None, prior=1.0):
        self.action = action
        self.prior = prior
        self.children = []
        self.visits = 0
        self.value_sum = 0.0  # for the player who moved into this node

    def value(self):
        return self.value_sum / self.visits if self.visits else 0.0

    def select_child(self):
        scale = C_PUCT * math.sqrt(self.visits)
        return max(self.children, key=lambda c: c.value() + scale * c.prior / (1 + c.visits))

    def expand(self, actions, policy):
        """A network also weighs illegal actions, so its policy is masked and normalised again."""
        weights = [policy.get(action, 0.0) for action in actions]
        mass = sum(weights)
        self.children = [
            TreeNode(action, weight / mass if mass else 1 / len(actions))
            for action, weight in zip(actions, weights, strict=True)
        ]


def evaluate(game, node, state):
    """Expand a leaf, and return its value for player +1."""
    actions = game.actions(state)
    if not actions:
        return game.payoff(state)  # the rules know better than the network
    value, policy = game.evaluate(state)
    node.expand(actions, policy)
    return value


def simulate(game, root, state):
    node, path = root, []
    while node.children:
        node = node.select_child()
        path.append((node, game.player(state)))
        state = game.apply(state, node.action)
    value = evaluate(game, node, state)
    root.visits += 1
    for node, mover in path:
        node.visits += 1
        node.value_sum += mover * value  # by who moved, not by depth: turns need not alternate


@adapter(selection="puct", supports={"evaluator", "extra_turns", "graded", "single_agent"})
def search(game, state, iterations, seed):
    root = TreeNode()
    # One more, to expand the root. It counts as a visit, or sqrt(0) would erase the priors.
    for _ in range(1 + iterations):
        simulate(game, root, state)
    best = max(root.children, key=lambda child: child.visits, default=None)
    tree = export_tree(root, lambda n: (n.action, n.visits, n.value_sum), lambda n: n.children)
    return Result(best.action if best else None, tree)
