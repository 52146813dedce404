"""What the engines of every design have in common."""

from random import Random


class Engine:
    """Made for one position; `search(iterations)` gives the adapter's answer."""

    live = False

    def __init__(self, game, state, seed):
        self.game = game
        self.seed = seed
        self.rng = self.generator(seed)

    @classmethod
    def declarations(cls):
        return {}

    def generator(self, seed):
        return Random(seed)

    def legal(self, state):
        return self.game.actions(state)

    def pick(self, state, actions):
        """A playout's next action."""
        return self.rng.choice(actions)

    def play_out(self, state):
        """The state in which a playout from `state` ends."""
        while actions := self.game.actions(state):
            state = self.game.apply(state, self.pick(state, actions))
        return state


class MoveOnly:
    """Shows nothing but the move."""

    def export(self):
        return None

    def search(self, iterations):
        return super().search(iterations).action


def subtree(root):
    """`root` and every node below it, parents first."""
    nodes = [root]
    for node in nodes:
        nodes += node.children
    return nodes
