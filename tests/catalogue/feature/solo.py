"""Engines for one agent alone, as in planning. They know no opponent."""

from catalogue.bases.live import Cancellable
from catalogue.bases.uct import TreeNode, Uct
from catalogue.labels import faulty, sound


class Lone:
    @classmethod
    def declarations(cls):
        return super().declarations() | {"supports": {"single_agent", "graded"}, "players": 1}

    def plant(self, state):
        self.me = 1
        self.root = self.new_node(state)

    def new_node(self, state, action=None, depth=0):
        return TreeNode(state, 1, self.legal(state), action, depth)


@sound()
class NeverAsksWhoMoves(Lone, Uct):
    pass


@sound(players=1, supports={"single_agent"})
class DeclaresOnePlayer(Cancellable):
    def sign(self, node):
        return 1


@faulty("select.formula", "bonus-subtracted", "A lone agent's bonus is subtracted.")
class LoneBonusSubtracted(Lone, Uct):
    def bonus(self, node, child):
        return -super().bonus(node, child)


class Rescaled(Lone, Uct):
    """Means are stretched between the least and the greatest outcome so far."""

    @classmethod
    def declarations(cls):
        return super().declarations() | {"selection": "other", "c": None}

    def plant(self, state):
        self.outcomes = self.outcomes_so_far()
        super().plant(state)

    def outcomes_so_far(self):
        return set()

    def back_up(self, path, outcome):
        self.outcomes.add(outcome)
        super().back_up(path, outcome)

    def value(self, node, child):
        least, greatest = min(self.outcomes), max(self.outcomes)
        return (self.mean(child) - least) / (greatest - least or 1)


@sound()
class RescalesEachSearch(Rescaled):
    pass


OUTCOMES = set()


@faulty(
    "replay.isolated", "outlives-a-search", "The bounds that rescale the means outlive a search."
)
class KeepsItsBounds(Rescaled):
    def outcomes_so_far(self):
        return OUTCOMES
