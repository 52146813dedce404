"""Mistakes in what an engine remembers, within a search or from one to the next."""

from random import Random

from catalogue.bases.edges import EdgeTable
from catalogue.bases.engine import MoveOnly
from catalogue.bases.uct import Uct
from catalogue.labels import faulty


@faulty(
    "replay.seed",
    "hash-order",
    "The seed goes through a string's hash, which differs between processes.",
)
class SeedsByStringHash(Uct):
    def generator(self, seed):
        return Random(hash(f"search {seed}"))


@faulty(
    "replay.isolated",
    "outlives-a-search",
    "The table of statistics is a default argument, shared by all searches.",
)
class SharedTable(MoveOnly, EdgeTable):
    def new_table(self, table={}):  # noqa: B006
        return table


@faulty(
    "replay.isolated",
    "outlives-a-search",
    "Trees are cached by game and position, and searched further.",
)
class CachedRoots(Uct):
    roots = {}  # noqa: RUF012

    def plant(self, state):
        super().plant(state)
        key = (state, self.me, tuple(self.root.untried), id(self.game))
        # The game is kept beside its tree, so that its id is not used again.
        self.root = self.roots.setdefault(key, (self.root, self.game))[0]
        if len(self.roots) > 64:
            del self.roots[next(iter(self.roots))]


@faulty(
    "replay.isolated",
    "outlives-a-search",
    "The root player is set by the first search of the process.",
)
class RemembersFirstSeat(Uct):
    seat = None

    def plant(self, state):
        super().plant(state)
        type(self).seat = self.me = self.seat or self.me


@faulty(
    "replay.isolated",
    "outlives-a-search",
    "Each search lowers c, and no search sets it back.",
    c=None,
)
class CoolsAcrossSearches(Uct):
    def think(self, iterations):
        super().think(iterations)
        type(self).c = 0.7 + (self.c - 0.7) * 0.9 if self.c > 0.71 else Uct.c


@faulty("tree.values", None, "Playout results are cached under a key that omits most of the state.")
class KeyOmitsState(Uct):
    def plant(self, state):
        self.outcomes = {}
        super().plant(state)

    def simulate(self, leaf):
        key = (leaf.player, leaf.action, tuple(leaf.untried))
        if key not in self.outcomes:
            self.outcomes[key] = super().simulate(leaf)
        return self.outcomes[key]
