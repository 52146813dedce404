"""Harmless habits: where randomness comes from, what is shown, and crashes at the edges."""

import copy
import random
from math import log, sqrt

from catalogue.bases.engine import MoveOnly
from catalogue.bases.uct import Uct
from catalogue.labels import sound
from mctscheck import Node

MODULE_GENERATOR = random.Random(2024)


@sound()
class GlobalGenerator(Uct):
    def generator(self, seed):
        random.seed(seed)
        return random


@sound()
class GlobalGeneratorUnseeded(Uct):
    def generator(self, seed):
        return random


@sound()
class Unseeded(Uct):
    def generator(self, seed):
        return random.Random()


@sound()
class ModuleGenerator(Uct):
    """Repeats in a fresh process, though not from one search to the next."""

    def generator(self, seed):
        return MODULE_GENERATOR


@sound()
class DeepCopies(Uct):
    def play_out(self, state):
        self.game, state = copy.deepcopy((self.game, state))
        return super().play_out(state)


@sound()
class ShowsMoveOnly(MoveOnly, Uct):
    pass


@sound()
class ShowsRootChildren(Uct):
    def export(self):
        children = [Node(*self.stats(child)) for child in self.root.children]
        return Node(*self.stats(self.root), children)


@sound()
class ShowsNoTotals(Uct):
    def stats(self, node):
        return node.action, node.visits, None


@sound()
class CrashesWithoutChildren(Uct):
    """On a finished game, and at a budget of 0."""

    def fallback(self):
        return self.root.children[0].action


@sound()
class RefusesTinyBudgets(Uct):
    def search(self, iterations):
        if iterations < 2:
            raise ValueError("a search needs at least two iterations")
        return super().search(iterations)


@sound()
class CountsFromOne(Uct):
    """It plays the best mean, which the extra visit has pulled towards 0."""

    def new_node(self, *description):
        node = super().new_node(*description)
        node.visits = 1
        return node

    def best(self, children):
        return max(children, key=self.mean)


@sound(c=None)
class NeverCountsTheRoot(Uct):
    """A parent's N is read as the sum of its children's."""

    def back_up(self, path, outcome):
        super().back_up(path[1:], outcome)

    def bonus(self, node, child):
        return self.c * sqrt(log(sum(each.visits for each in node.children)) / child.visits)


@sound()
class PrefersUntriedToLosing(Uct):
    """Its move is the one with the best mean, which is 0 for one that was never tried."""

    def move(self):
        means = dict.fromkeys(self.root.untried, 0)
        means |= {child.action: self.mean(child) for child in self.root.children}
        return max(means, key=means.get, default=None)
