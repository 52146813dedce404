"""Broken variants of the search's model. Each gets one step wrong, as people do."""

from mctscheck_spec.model.logic import Term, all_of, choose
from mctscheck_spec.model.signs import Child
from mctscheck_spec.model.tree import IN_PLAYOUT, NEVER, Search, Stats, Tree


class Cooperative(Search):
    mistake = "the sign stays +1 where the opponent moves"

    def score(self, mark: Term, child: Child, c: Term) -> Term:
        return super().score(1, child, c)


class DoubleFlip(Search):
    mistake = "the backup flips W at each level, and selection keeps its sign too"

    def gain(self, outcome: Term, mark: Term) -> Term:
        return choose(mark == 1, -outcome, outcome)


class FirstPlayersView(Search):
    mistake = "payoffs are backed up for player +1, whoever is at the root"

    def outcome(self, payoff: Term, root_player: Term) -> Term:
        return payoff


class TiesByArrival(Search):
    mistake = "ties go to whichever child is looked at last"

    def selects(self, mark: Term, child: Child, rival: Child, c: Term) -> Term:
        return self.score(mark, child, c) >= self.score(mark, rival, c)


class MoveByMean(Search):
    mistake = "the final move is the best by mean"

    def plays(self, child: Child, rival: Child) -> Term:
        return self.selects(1, child, rival, 0)


class MoveTiesByTotal(Search):
    mistake = "of equally visited children, the one with the greater W is played"

    def plays(self, child: Child, rival: Child) -> Term:
        by_total = all_of(child.n == rival.n, child.w != rival.w)
        return choose(by_total, child.w > rival.w, super().plays(child, rival))


class TotalsFlipAlone(Search):
    mistake = "W is flipped without the marks"

    def flipped_mark(self, mark: Term) -> Term:
        return mark


class MarksFlipAlone(Search):
    mistake = "the marks are flipped without W"

    def flipped_total(self, w: Term) -> Term:
        return w


class MarksReset(Search):
    mistake = "a flip gives every node the new root's mark"

    def flipped_mark(self, mark: Term) -> Term:
        return 1


class MarksAsIndices(Search):
    mistake = "marks are flipped as if the players were 0 and 1"

    def flipped_mark(self, mark: Term) -> Term:
        return 1 - mark


class NeverHandsOver(Search):
    mistake = "the root moves, and W stays in the old player's view"

    def hand_over(self, tree: Tree) -> Tree:
        return tree


class FlipsOnlyTheRoot(Search):
    mistake = "only the new root changes view"

    def hand_over(self, tree: Tree) -> Tree:
        turned = super().hand_over(tree)
        return turned._replace(
            at=lambda node: choose(node == tree.root, turned.at(node), tree.at(node))
        )


class KeptCountsHalved(Search):
    mistake = "a move halves the visits below the new root"

    def keep(self, node: Stats) -> Stats:
        return node._replace(n=node.n / 2)


class KeepsTheSiblings(Search):
    mistake = "what a move cuts off stays in the tree"

    def drop(self, node: Stats) -> Stats:
        return node


class CancelledPlayoutBackedUp(Search):
    mistake = "a playout that the cancel cut short is backed up"

    def completes(self, cancel: Term) -> Term:
        return cancel >= IN_PLAYOUT


class BegunBackupDropped(Search):
    mistake = "a cancel in the backup drops the iteration"

    def completes(self, cancel: Term) -> Term:
        return cancel == NEVER


class EarlyAttach(Search):
    mistake = "the new child is attached before its playout ends"

    def expand(self, leaf: Stats) -> Stats:
        return leaf._replace(attached=True)


class AbortedAsDraw(Search):
    mistake = "a cancelled playout is counted as a draw"

    def abandon(self, node: Stats) -> Stats:
        return node._replace(n=node.n + 1)


class LeafOnly(Search):
    mistake = "only the leaf is updated"

    def back_up(self, node: Stats, on_path: Term, at_leaf: Term, outcome: Term) -> Term:
        return super().back_up(node, at_leaf, at_leaf, outcome)


class EveryNode(Search):
    mistake = "the backup reaches nodes beside the path"

    def back_up(self, node: Stats, on_path: Term, at_leaf: Term, outcome: Term) -> Term:
        return super().back_up(node, node.attached | on_path, at_leaf, outcome)


class LeafCountedTwice(Search):
    mistake = "a new leaf is made with one sample, and then backed up as well"

    def expand(self, leaf: Stats) -> Stats:
        return leaf._replace(n=leaf.n + 1)


class Unscaled(Search):
    mistake = "two playouts are added into one visit"

    def gain(self, outcome: Term, mark: Term) -> Term:
        return 2 * outcome


class PlayoutKept(Search):
    mistake = "nodes off the path, such as the playout's, are attached too"

    def back_up(self, node: Stats, on_path: Term, at_leaf: Term, outcome: Term) -> Term:
        return super().back_up(node, on_path, at_leaf, outcome)._replace(attached=True)


class CountForced(Search):
    mistake = "a reused root's N is rewritten to its children's sum"

    def promote(self, child: Stats) -> Stats:
        return child._replace(n=child.n - 1)


class ReportsRootCount(Search):
    mistake = "the root's N is reported as the iterations"

    def reported_iterations(self, before: Tree, after: Tree) -> Term:
        return after.at(after.root).n
