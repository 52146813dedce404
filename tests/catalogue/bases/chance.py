"""UCT with chance nodes, which draw an outcome at every visit. Totals are for the root player."""

from catalogue.bases.uct import Uct
from mctscheck_spec.game import CHANCE


class Dice:
    """Playouts that respect the probabilities."""

    def pick(self, state, actions):
        if self.game.player(state) == CHANCE:
            return self.roll(state, actions)
        return super().pick(state, actions)

    def roll(self, state, actions):
        return self.rng.choices(actions, [self.game.chance(state, a) for a in actions])[0]


class ChanceUct(Dice, Uct):
    @classmethod
    def declarations(cls):
        return super().declarations() | {"supports": {"chance"}}

    def passes_through(self, node):
        if node.player == CHANCE:
            return node.visits and (node.untried or node.children)
        return super().passes_through(node)

    def may_expand(self, node):
        # A node that chance has just added gets its own playout first.
        return super().may_expand(node) and (node.visits or node is self.root)

    def select(self):
        path = [self.root]
        while self.passes_through(path[-1]):
            node = path[-1]
            path.append(self.outcome_of(node) if node.player == CHANCE else self.choose(node))
        return path

    def outcome_of(self, node):
        action = self.draw(node)
        known = (child for child in node.children if child.action == action)
        return next(known, None) or self.add_child(node, action)

    def draw(self, node):
        return self.roll(node.state, self.game.actions(node.state))
