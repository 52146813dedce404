"""A search tree, and the steps that change it: an iteration, a cancel and a move."""

from enum import IntEnum
from typing import NamedTuple

from mctscheck_spec.model.logic import Map, Term, all_of, any_of, choose
from mctscheck_spec.model.signs import Signs


class Shape(NamedTuple):
    """The game's whole tree, of which a search has attached a part."""

    parent: Map
    final: Map
    """Whether the game is over at a node."""


class Stats(NamedTuple):
    """What a tree holds at one node. Every total is for the root player."""

    attached: Term
    mark: Term
    n: Term = 0
    w: Term = 0
    own_n: Term = 0
    """The iterations that ended at this node."""
    own_w: Term = 0
    below_n: Term = 0
    """The sum over the children, kept as a running total."""
    below_w: Term = 0


class Tree(NamedTuple):
    root: Term
    at: Map
    """Each node's Stats."""


class Path(NamedTuple):
    """The line of one iteration, from the root to `leaf`."""

    leaf: Term
    holds: Map
    after: Map
    """For a node on the path other than the leaf: the next one."""


class Cancel(IntEnum):
    """The phase of an iteration in which a cancel arrives."""

    SELECTION = 0
    EXPANSION = 1
    PLAYOUT = 2
    BACKUP = 3
    NEVER = 4


def either(condition: Term, then: Stats, otherwise: Stats) -> Stats:
    return Stats(*(choose(condition, a, b) for a, b in zip(then, otherwise, strict=True)))


def completes(cancel: Term) -> Term:
    """A backup that has begun is finished before the cancel is heard."""
    return cancel >= Cancel.BACKUP.value


class Search(Signs):
    def fresh(self, root: Term, marks: Map) -> Tree:
        return Tree(root, lambda node: Stats(attached=node == root, mark=marks(node)))

    def iterate(self, tree: Tree, path: Path, outcome: Term, cancel: Term) -> Tree:
        """The tree after one iteration, whose `outcome` is for the root player."""

        def at(node: Term) -> Stats:
            before = tree.at(node)
            at_leaf = node == path.leaf
            expanded = either(at_leaf, self.expand(before), before)
            ended = either(
                completes(cancel),
                self.back_up(expanded, path.holds(node), at_leaf, outcome),
                either(path.holds(node), self.abandon(expanded), expanded),
            )
            return either(cancel == Cancel.SELECTION.value, before, ended)

        return Tree(tree.root, at)

    def expand(self, leaf: Stats) -> Stats:
        """The new leaf is the iteration's own until it has an outcome."""
        return leaf

    def abandon(self, node: Stats) -> Stats:
        """A node on the path of a cancelled iteration."""
        return node

    def back_up(self, node: Stats, on_path: Term, at_leaf: Term, outcome: Term) -> Stats:
        gain = self.gain(outcome, node.mark)
        visited = node._replace(
            attached=any_of(node.attached, at_leaf), n=node.n + 1, w=node.w + gain
        )
        sampled = visited._replace(own_n=node.own_n + 1, own_w=node.own_w + gain)
        passed = visited._replace(below_n=node.below_n + 1, below_w=node.below_w + outcome)
        return either(on_path, either(at_leaf, sampled, passed), node)

    def reroot(self, tree: Tree, child: Term, inside: Map) -> Tree:
        """Keep the nodes `inside` the subtree of `child`, for the same root player."""

        def at(node: Term) -> Stats:
            old = tree.at(node)
            kept = either(node == child, self.promote(old), old)
            return either(all_of(inside(node), old.attached), kept, Stats(False, old.mark))

        return Tree(child, at)

    def promote(self, child: Stats) -> Stats:
        """The child that becomes the root keeps the sample that it took as a leaf."""
        return child

    def hand_over(self, tree: Tree) -> Tree:
        """Make whoever moves at the root the root player."""
        changes_hands = tree.at(tree.root).mark == -1
        return Tree(
            tree.root, lambda node: either(changes_hands, self.flip(tree.at(node)), tree.at(node))
        )

    def flip(self, node: Stats) -> Stats:
        return node._replace(
            mark=self.flipped_mark(node.mark),
            w=self.flipped_total(node.w),
            own_w=self.flipped_total(node.own_w),
            below_w=self.flipped_total(node.below_w),
        )

    def reported_iterations(self, before: Tree, after: Tree) -> Term:
        return after.at(after.root).n - before.at(before.root).n
