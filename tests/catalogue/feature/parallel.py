"""Several playouts in flight, kept apart by virtual loss. Totals are for the root player."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

from catalogue.bases.uct import Uct
from catalogue.labels import faulty, sound


class VirtualLoss(Uct):
    """A path in flight counts as a visit, and as a loss for whoever chose each of its nodes."""

    @classmethod
    def declarations(cls):
        return super().declarations() | {"supports": {"parallel"}}

    def reserve(self):
        path = self.descend()
        self.shift(path, 1)
        return path

    def finish(self, path, outcome):
        self.release(path)
        self.back_up(path, outcome)

    def release(self, path):
        self.shift(path, -1)

    def shift(self, path, losses):
        self.root.visits += losses
        for node, child in pairwise(path):
            child.visits += losses
            child.total -= losses * self.sign(node)


class Batches(VirtualLoss):
    size = 4

    def think(self, iterations):
        for done in range(0, iterations, self.size):
            self.evaluate([self.reserve() for _ in range(min(self.size, iterations - done))])

    def evaluate(self, batch):
        for path in batch:
            self.finish(path, self.simulate(path[-1]))


class Threads(VirtualLoss):
    workers = 3

    def think(self, iterations):
        self.lock = threading.Lock()
        shares = [len(range(first, iterations, self.workers)) for first in range(self.workers)]
        with ThreadPoolExecutor(self.workers) as pool:
            list(pool.map(super().think, shares))

    def iterate(self):
        with self.lock:
            path = self.reserve()
        outcome = self.simulate(path[-1])
        with self.lock:
            self.finish(path, outcome)


@sound()
class InBatches(Batches):
    pass


@sound()
class OnThreads(Threads):
    pass


@faulty(
    "parallel.settled",
    "updates-not-settled",
    "The virtual visit is taken back, and its loss is not.",
)
class LossStays(Threads):
    def release(self, path):
        for node in path:
            node.visits -= 1


@faulty(
    "parallel.settled",
    "updates-not-settled",
    "The virtual loss is taken back with one colour's sign.",
)
class ReleasesForOneColour(Batches):
    def release(self, path):
        self.root.visits -= 1
        for node in path[1:]:
            node.visits -= 1
            node.total += 1


@faulty(
    "parallel.settled",
    "updates-not-settled",
    "A last, partial batch is reserved and never evaluated.",
)
class LastBatchNotFlushed(Batches):
    size = 7

    def evaluate(self, batch):
        if len(batch) == self.size:
            super().evaluate(batch)


@faulty(
    "parallel.settled", "updates-not-settled", "A path that collides is abandoned, yet counted."
)
class CountsAbandonedPlayouts(Batches):
    def evaluate(self, batch):
        leaves = set()
        for path in batch:
            self.finish(path, 0 if path[-1] in leaves else self.simulate(path[-1]))
            leaves.add(path[-1])


@faulty(
    "tree.values",
    "outcome-of-another-leaf",
    "A batch's outcomes are matched to its paths in reverse.",
)
class BatchInReverse(Batches):
    def evaluate(self, batch):
        outcomes = [self.simulate(path[-1]) for path in batch]
        for path in batch:
            self.finish(path, outcomes.pop())


@faulty("tree.values", "never-negated", "A batch's outcomes are for each leaf's mover.")
class BatchInLeafsView(Batches):
    def simulate(self, leaf):
        return self.sign(leaf) * super().simulate(leaf)


@faulty(
    "parallel.settled", "updates-not-settled", "Paths of one batch overwrite each other's updates."
)
class BatchLosesUpdates(Batches):
    def evaluate(self, batch):
        for path in batch:
            self.release(path)
        read = {node: (node.visits, node.total) for path in batch for node in path}
        for path in batch:
            outcome = self.simulate(path[-1])
            for node in path:
                node.visits, node.total = read[node]
                self.update(node, outcome)
