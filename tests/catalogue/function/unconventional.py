"""Sound engines that break one convention of the contract, and so fail under --strict."""

import random

from catalogue.bases.uct import Uct
from catalogue.function import sound_growth, sound_habits, sound_selection, sound_values
from catalogue.labels import faulty


@faulty("replay.seed", "adapter-leaves-generator-unseeded", "The global generator is not seeded.")
class GlobalGeneratorUnseeded(Uct):
    def generator(self, seed):
        return random


@faulty("replay.seed", "unseeded-draw", "The seed is ignored.")
class IgnoresSeed(sound_habits.Unseeded.engine):
    pass


@faulty(
    "tree.conservation", "counts-otherwise", "The root takes a sample of its own beyond the budget."
)
class ExtraRootVisit(sound_growth.RootSampledFirst.engine):
    pass


@faulty(
    "tree.conservation", "counts-otherwise", "A node takes four samples before its first child."
)
class ExpandsLate(sound_growth.DelayedExpansion.engine):
    pass


@faulty(
    "tree.no-empty-child", "counts-otherwise", "Children are attached before their first visit."
)
class EmptyChildren(sound_growth.ChildrenAtOnce.engine):
    pass


@faulty("tree.growth", "expands-in-other-order", "The highest untried action is expanded first.")
class HighestFirst(sound_growth.PopsTheGamesList.engine):
    pass


@faulty("tree.growth", "counts-otherwise", "A playout's states are kept as nodes.")
class KeepsPlayouts(sound_growth.KeptPlayouts.engine):
    pass


@faulty("tree.root-view", "other-view", "W is kept for player +1.")
class TotalsForFirstPlayer(sound_values.FirstPlayersView.engine):
    pass


@faulty("tree.root-view", "other-view", "W is kept on 0..1.")
class TotalsOnUnitScale(sound_values.UnitScale.engine):
    pass


@faulty("select.ties", "ties-in-other-order", "Equal scores go to the highest action.")
class TiesToHighest(Uct):
    def choose(self, node):
        return max(reversed(node.children), key=lambda child: self.score(node, child))


@faulty("move.most-visited", "final-move-otherwise", "The final move has the best mean.")
class PlaysBestMean(sound_selection.FinalByMean.engine):
    pass


@faulty("move.most-visited", "final-move-otherwise", "Equal visits go to the highest action.")
class FinalTiesToHighest(Uct):
    def best(self, children):
        return super().best(children[::-1])
