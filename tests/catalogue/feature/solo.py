"""Engines for one agent alone, as in planning. They know no opponent."""

from catalogue.bases.live import Cancellable
from catalogue.bases.uct import TreeNode, Uct
from catalogue.labels import faulty, sound


class Lone:
    @classmethod
    def declarations(cls):
        return super().declarations() | {"supports": {"single_agent", "graded"}}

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


@faulty("select.formula", "A lone agent's bonus is subtracted.", "solo.no-flip", "play.win")
class LoneBonusSubtracted(Lone, Uct):
    def bonus(self, node, child):
        return -super().bonus(node, child)
