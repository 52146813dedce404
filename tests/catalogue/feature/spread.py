"""Whether virtual loss spreads a batch, and a last batch that runs past the budget."""

from itertools import pairwise

from catalogue.feature.parallel import Batches
from catalogue.feature.sound_puct import GuidedFamily
from catalogue.function.puct_family import Batched
from catalogue.labels import faulty, sound


@sound()
class FinishesLastBatch(Batches):
    def think(self, iterations):
        super().think(iterations + -iterations % self.size)


@sound()
class HeavyVirtualLoss(Batched, GuidedFamily):
    def shift(self, path, losses):
        super().shift(path, 3 * losses)


@sound()
class VirtualVisitsAlone(Batched, GuidedFamily):
    """A path in flight counts as a visit that leaves the mean as it is."""

    def shift(self, path, losses):
        for node in path:
            mean = node.total / node.visits if node.visits else 0.0
            node.visits += losses
            node.total = mean * node.visits


@faulty(
    "parallel.spread", "batch-piles-up", "The virtual loss is a virtual win, and is undone exactly."
)
class VirtualWin(Batched, GuidedFamily):
    def shift(self, path, losses):
        for node in path:
            node.visits += losses
            node.total += losses


@faulty(
    "parallel.spread",
    "virtual-loss-by-colour",
    "The virtual loss is player +1's, so it is a win for player -1.",
)
class VirtualWinForOneColour(Batched, GuidedFamily):
    def shift(self, path, losses):
        for node in path:
            node.visits += losses
            node.total -= losses * node.mover


@faulty(
    "parallel.spread", "batch-piles-up", "Without virtual loss a batch is one leaf, many times."
)
class NoVirtualLoss(Batched, GuidedFamily):
    def shift(self, path, losses):
        pass


@faulty("parallel.spread", "batch-piles-up", "Under UCT, the virtual loss is a virtual win.")
class UctVirtualWin(Batches):
    size = 8

    def shift(self, path, losses):
        self.root.visits += losses
        for node, child in pairwise(path):
            child.visits += losses
            child.total += losses * self.sign(node)
