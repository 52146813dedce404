"""Sound searches over a model's replies."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed

from catalogue.bases.engine import MoveOnly, subtree
from catalogue.bases.sampler import (
    BestLeaf,
    InFlight,
    NoEnds,
    OutOfOrder,
    Rewarded,
    Sampler,
    TwoPlayers,
    Widening,
)
from catalogue.labels import sound
from mctscheck import export_tree


@sound()
class Lats(Sampler):
    pass


@sound(max_iterations=5)
class FiveIterations(BestLeaf, Sampler):
    draws = 5


@sound()
class NearlyGreedy(BestLeaf, Sampler):
    c = 0.1
    draws = 2


@sound()
class WideAndCurious(Sampler):
    c = 4.0
    draws = 12


@sound()
class BatchOutOfOrder(OutOfOrder, Sampler):
    pass


@sound()
class ScoresInThreads(Sampler):
    def settle(self, batch):
        with ThreadPoolExecutor(len(batch)) as threads:
            asked = {threads.submit(self.score, node): node for node in batch}
            for done in as_completed(asked):
                self.back_up(asked[done], done.result())


@sound(max_iterations=None)
class Widens(Widening, Sampler):
    pass


@sound()
class WidensFast(Widening, Sampler):
    k = 4


@sound()
class Asynchronous(InFlight, Sampler):
    pass


@sound()
class Endless(NoEnds, BestLeaf, Sampler):
    pass


@sound()
class EndlessAsynchronous(NoEnds, InFlight, Sampler):
    workers = 8


@sound()
class MergesRepeats(Sampler):
    """A repeated reply counts again for the child that it has, with the score that is known."""

    def draw(self, node):
        new = super().draw(node)
        first = next(child for child in node.children if child.action == new.action)
        if first is not new:
            node.children.pop()
        return first

    def score(self, node):
        return super().score(node) if node.score is None else node.score


@sound()
class ScoresOneOfEachBatch(Sampler):
    """Every reply gets a quick score, which only decides which is tried first."""

    def settle(self, batch):
        best = max(batch, key=self.score)
        self.back_up(best, best.score)

    def descend(self):
        node = self.root
        while node.children and (node := self.choose(node)).visits:
            pass
        return node

    def iterate(self):
        node = self.descend()
        if (node.parent and not node.visits) or self.is_over(node):
            self.back_up(node, self.score(node))
        else:
            self.settle([self.draw(node) for _ in range(self.draws)])


@sound()
class TriesTheLastReplyFirst(ScoresOneOfEachBatch.engine):
    def settle(self, batch):
        self.back_up(batch[-1], self.score(batch[-1]))


@sound()
class BacksUpTheBest(Sampler):
    def back_up(self, node, score):
        while node:
            node.visits += 1
            best = max((self.mean(child) for child in node.children if child.visits), default=score)
            node.total = node.visits * best
            node = node.parent


@sound()
class SelfRefine(NoEnds, Widening, BestLeaf, Sampler):
    """A node's value is half its own score, and half its best child's value."""

    def back_up(self, node, score):
        while node:
            node.visits += 1
            own = score if node.score is None else node.score
            best = max((self.mean(child) for child in node.children), default=own)
            node.total = node.visits * (own + best) / 2
            node = node.parent


@sound()
class AnswersByVote(Sampler):
    def best_line(self):
        leaves = [node for node in subtree(self.root)[1:] if not node.children]
        votes = Counter()
        for leaf in leaves:
            votes[leaf.line[0].action] += leaf.score
        return max(leaves, key=lambda leaf: (votes[leaf.line[0].action], leaf.score)).line


@sound()
class LeavesFinishedLines(Sampler):
    """A subtree with nothing left to draw is never entered again."""

    draws = 2

    def iterate(self):
        if self.is_open(self.root):
            super().iterate()

    def is_open(self, node):
        return any(map(self.is_open, node.children)) if node.children else not self.is_over(node)

    def choose(self, node):
        return max(filter(self.is_open, node.children), key=self.ucb)


@sound()
class SamplerMoveOnly(MoveOnly, Sampler):
    pass


@sound()
class SamplesAgainstAnOpponent(TwoPlayers, Widening, Sampler):
    pass


@sound()
class SumsStepRewards(Rewarded, Sampler):
    pass


@sound(discount=0.9)
class DiscountsStepRewards(Rewarded, Sampler):
    pass


@sound()
class MarksOutOfAHundred(Sampler):
    def score(self, node):
        node.score = round(100 * super().score(node)) / 100
        return node.score


@sound(supports={"sampled", "single_agent", "graded"})
class KeepsItsPlayouts(Sampler):
    """A node gets one child a visit, and the line below that stays in the tree."""

    def is_expanded(self, node):
        return len(node.children) >= self.draws

    def iterate(self):
        node = self.descend()
        while not self.is_over(node):
            node = self.draw(node)
        self.back_up(node, self.score(node))


@sound()
class SamplerCountsFromOne(Sampler):
    def export(self):
        return export_tree(
            self.root, lambda n: (n.action, n.visits + 1, n.total), lambda n: n.children
        )
