"""Faulty searches over a model's replies."""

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
from catalogue.bases.uct import Uct
from catalogue.feature.sound_samplers import KeepsItsPlayouts
from catalogue.labels import faulty


@faulty(
    "sample.credit",
    "scores-in-order-of-arrival",
    "A batch's scores are paired with its nodes in the order of arrival.",
)
class PairsByArrival(OutOfOrder, Sampler):
    def settle(self, batch):
        for node, (_, score) in zip(batch, self.arrivals(batch), strict=True):
            self.back_up(node, score)


@faulty(
    "sample.credit",
    "scores-in-order-of-arrival",
    "A score that lands is given to the oldest node in flight.",
)
class OldestGetsTheScore(NoEnds, InFlight, Sampler):
    def land(self):
        index = self.rng.randrange(len(self.pending))
        (oldest, own), (other, score) = self.pending[0], self.pending[index]
        self.pending[index] = other, own
        del self.pending[0]
        self.mark(oldest, -1)
        self.back_up(oldest, score)


@faulty("sample.credit", "one-score-for-all-siblings", "Each callback scores the loop's last node.")
class LateBinding(Sampler):
    def settle(self, batch):
        for node in batch:
            self.back_up(node, self.score(batch[-1]))


@faulty("sample.credit", "parent-is-scored", "The prompt is scored without the new reply.")
class ScoresTheParent(Sampler):
    def settle(self, batch):
        for node in batch:
            self.back_up(node, self.score(node.parent))


@faulty("sample.credit", "score-stays-at-its-node", "The backup has no loop.")
class ScoreStays(BestLeaf, Sampler):
    def back_up(self, node, score):
        node.visits += 1
        node.total += score


@faulty("sample.credit", "score-stops-at-the-parent", "The backup has `if` for `while`.")
class StopsAtTheParent(Sampler):
    def back_up(self, node, score):
        for each in (node, node.parent):
            each.visits += 1
            each.total += score


@faulty(
    "sample.credit",
    "score-skips-its-node",
    "The backup starts at the expanded node, not at its new child.",
)
class SkipsTheNewNode(Sampler):
    def settle(self, batch):
        for node in batch:
            self.back_up(node.parent, self.score(node))


@faulty(
    "sample.credit",
    "score-twice-at-its-node",
    "A node is made with its score, and the backup adds that again.",
)
class BornWithItsScore(Sampler):
    def settle(self, batch):
        for node in batch:
            node.visits, node.total = 1, self.score(node)
            self.back_up(node, node.score)


@faulty(
    "sample.credit",
    "only-the-last-score-climbs",
    "The backup stands after the loop over a batch, not in it.",
)
class BacksUpAfterTheLoop(Sampler):
    def settle(self, batch):
        scores = list(map(self.score, batch))
        self.back_up(batch[-1], scores[-1])

    def value(self, line):
        return None


@faulty("sample.credit", "count-climbs-without-score", "Only the visit climbs to the ancestors.")
class CountClimbsAlone(Sampler):
    def back_up(self, node, score):
        super().back_up(node, 0)
        node.total += score


@faulty(
    "sample.credit", "score-overwrites-ancestors", "Each ancestor's value becomes the latest score."
)
class LatestScoreWins(Sampler):
    def back_up(self, node, score):
        while node:
            node.visits += 1
            node.total = node.visits * score
            node = node.parent


@faulty(
    "sample.credit",
    "score-negated-for-one-agent",
    "The score changes sides at each level, though there is no opponent.",
)
class FlipsForNobody(Sampler):
    def back_up(self, node, score):
        while node:
            node.visits += 1
            node.total += score
            node, score = node.parent, 1 - score


@faulty("sample.credit", None, "A late score climbs the latest selected path, not its own.")
class ClimbsTheLatestPath(InFlight, Sampler):
    def descend(self):
        self.latest = super().descend()
        return self.latest

    def back_up(self, node, score):
        node.visits += 1
        node.total += score
        super().back_up(self.latest, score)


@faulty("sample.credit", None, "A step's reward replaces the return below it.")
class ForgetsLaterSteps(Rewarded, Sampler):
    def through(self, node, later):
        return self.paid(node)


@faulty(
    "sample.once",
    "score-backed-up-again",
    "Each arrival backs up all the scores that have arrived so far.",
)
class BacksUpAllArrived(OutOfOrder, Sampler):
    def settle(self, batch):
        arrived = []
        for arrival in self.arrivals(batch):
            arrived.append(arrival)
            for node, score in arrived:
                self.back_up(node, score)


@faulty(
    "sample.once",
    "one-child-for-the-batch",
    "In the last iteration, an inner loop leaves the first child in the outer loop's variable.",
)
class LastBatchGoesToOneChild(Sampler):
    def search(self, iterations):
        self.left = iterations
        return super().search(iterations)

    def iterate(self):
        self.left -= 1
        super().iterate()

    def settle(self, batch):
        super().settle(batch if self.left else batch[:1] * len(batch))


@faulty("sample.once", "score-of-a-batch-lost", "The last score of each batch is not waited for.")
class DropsTheSlowest(OutOfOrder, Sampler):
    draws = 4

    def arrivals(self, batch):
        return super().arrivals(batch)[:-1]


@faulty(
    "sample.levels", "best-of-all-descendants", "The best UCT score of all descendants is expanded."
)
class BestOfAllDescendants(Sampler):
    def descend(self):
        return max(subtree(self.root)[1:], key=self.ucb, default=self.root)


@faulty("sample.levels", "best-of-all-descendants", "The best UCT score of all leaves is expanded.")
class BestOfAllLeaves(NoEnds, Sampler):
    c = 0.5

    def descend(self):
        leaves = [node for node in subtree(self.root)[1:] if not node.children]
        return max(leaves, key=self.ucb, default=self.root)


@faulty("sample.prefers", "lowest-score-preferred", "Selection treats the score as a cost.")
class PrefersLowScores(BestLeaf, Sampler):
    def ucb(self, node):
        return super().ucb(node) - 2 * self.mean(node)


@faulty("sample.prefers", "cooperative-opponent", "The opponent is taken to help.")
class SamplesAHelpfulOpponent(TwoPlayers, Widening, Sampler):
    def mean(self, node):
        mean = Sampler.mean(self, node)
        return mean if self.game.player(self.root.state) == 1 else 1 - mean


@faulty(
    "sample.prefers",
    "always-the-same-place",
    "The best score so far is never updated, so the last child wins.",
)
class AlwaysTheLastChild(BestLeaf, Sampler):
    def choose(self, node):
        return node.children[-1]


class OneStep:
    def descend(self):
        return self.choose(self.root) if self.root.children else self.root


@faulty(
    "sample.deepens",
    "descent-takes-one-step",
    "Selection takes one step, and expands whatever it finds there.",
)
class SelectsOnce(OneStep, Sampler):
    pass


@faulty(
    "sample.deepens", "descent-takes-one-step", "The same, in an engine that shows only its move."
)
class SelectsOnceUnseen(MoveOnly, OneStep, Sampler):
    pass


@faulty("sample.deepens", None, "The depth limit is compared with twice the depth.", horizon=4)
class HalfItsHorizon(Sampler):
    def iterate(self):
        if 2 * len((node := self.descend()).line) >= 4:
            self.back_up(node, self.score(node))
        else:
            super().iterate()


@faulty("sample.answer", "answer-was-not-drawn", "The model is asked once more for the answer.")
class DrawsItsAnswerAnew(Sampler):
    def move(self, line):
        return self.rng.choice(self.legal(self.root.state))


@faulty(
    "sample.answer",
    "answer-is-the-worst",
    "The replies are sorted upwards, and the first is taken.",
)
class AnswersWithTheWorst(Sampler):
    def best_line(self):
        return min(self.root.children, key=self.mean).line


@faulty("sample.answer", "answer-is-the-last-draw", "The answer is the reply that was drawn last.")
class AnswersWithTheLatest(Sampler):
    def best_line(self):
        return self.root.children[-1].line


@faulty(
    "sample.answer",
    "answer-is-the-first-draw",
    "The ranking's result is thrown away, so the first reply stays first.",
)
class AnswersWithTheFirst(Sampler):
    def best_line(self):
        return self.root.children[0].line


@faulty(
    "sample.line",
    "line-is-reversed",
    "The line is collected from its leaf upwards, and left that way.",
)
class LineFromTheLeaf(Sampler):
    def told(self, line):
        return super().told(line)[::-1]


@faulty("sample.line", None, "The line joins the best reply of each depth, whatever its parent.")
class SplicesItsLine(Sampler):
    def best_line(self):
        nodes = subtree(self.root)[1:]
        depths = sorted({len(node.line) for node in nodes})
        return [max((n for n in nodes if len(n.line) == d), key=self.mean) for d in depths]


@faulty(
    "sample.line",
    "value-of-the-first-step",
    "A wrong slice leaves only the first step in the line's value.",
)
class ValuesTheFirstStep(Rewarded, Sampler):
    def value(self, line):
        return super().value(line[:1])


@faulty("sample.line", "value-of-the-last-step", "The line's value is its last step's reward.")
class ValuesTheLastStep(Rewarded, Sampler):
    def value(self, line):
        return super().value(line[-1:])


@faulty("sample.line", "value-without-the-last-step", "The line's value stops one step early.")
class ValuesAllButTheLastStep(Rewarded, Sampler):
    def value(self, line):
        return super().value(line[:-1])


@faulty(
    "sample.line",
    "value-of-another-line",
    "The most visited line is reported with the best line's value.",
)
class ValuesAnotherLine(Rewarded, Sampler):
    def value(self, line):
        ends = (node for node in subtree(self.root)[1:] if node.visits and self.is_over(node))
        return max(Rewarded.value(self, end.line) for end in ends)


@faulty("sample.informed", "loss-preferred", "The lowest score is taken for the best, unseen.")
class MinimisesUnseen(MoveOnly, Sampler):
    def mean(self, node):
        return 1 - super().mean(node)


@faulty("sample.informed", None, "The opponent is taken to help, unseen.", max_iterations=30)
class HelpedUnseen(MoveOnly, Uct):
    def sign(self, node):
        return 1


@faulty("sample.credit", "adapter-rounds-scores", "The adapter rounds each score to a mark of 10.")
class MarksOutOfTen(Sampler):
    def score(self, node):
        node.score = round(10 * super().score(node)) / 10
        return node.score


@faulty(
    "sample.prefers",
    "scores-do-not-steer",
    "A leaf's weight dwarfs every score, so the newest reply is always the one refined.",
    selection="uct",
)
class LeafOutweighsScores(NoEnds, BestLeaf, Sampler):
    draws = 1

    def descend(self):
        nodes = subtree(self.root)
        weights = [1 + self.mean(node) if node.children else 1e6 for node in nodes]
        return self.rng.choices(nodes, weights)[0]


@faulty(
    "sample.prefers",
    "scores-do-not-steer",
    "The mean is divided by the visits once more.",
    selection="uct",
    supports={"sampled", "single_agent", "graded"},
)
class DividesItsMeanAgain(KeepsItsPlayouts.engine):
    c = 1.414

    def ucb(self, node):
        return super().ucb(node) - self.mean(node) + self.mean(node) / max(node.visits, 1)
