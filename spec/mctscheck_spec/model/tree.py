"""A search tree, and the steps that change it: an iteration, a cancel and a move."""

from typing import NamedTuple

from mctscheck_spec.model.logic import Map, Term, any_of, choose
from mctscheck_spec.model.signs import Signs

IN_DESCENT, IN_PLAYOUT, IN_BACKUP, NEVER = range(4)
"""When a cancel reaches an iteration."""


class Stats(NamedTuple):
    """What a tree holds at one node."""

    attached: Term
    mark: Term
    n: Term = 0
    w: Term = 0
    """For the root player. It includes the reward of the move into the node."""


class Tree(NamedTuple):
    root: Term
    player: Term
    """The root player."""
    at: Map
    """The Stats of each node of the game's whole tree, of which a search has attached a part."""


class Path(NamedTuple):
    """The line of one iteration, from the root to `leaf`."""

    leaf: Term
    holds: Map
    worth: Map
    """For a node on the path: this iteration's return from there on, for player +1."""


class Search(Signs):
    def fresh(self, root: Term, mover: Map) -> Tree:
        player = mover(root)
        return Tree(root, player, lambda node: Stats(node == root, self.mark(mover(node), player)))

    def iterate(self, tree: Tree, path: Path, cancel: Term) -> Tree:
        def at(node: Term) -> Term:
            before, at_leaf = tree.at(node), node == path.leaf
            expanded = choose(at_leaf, self.expand(before), before)
            outcome = self.outcome(path.worth(node), tree.player)
            return choose(
                self.completes(cancel),
                self.back_up(expanded, path.holds(node), at_leaf, outcome),
                choose(path.holds(node), self.abandon(expanded), before),
            )

        return tree._replace(at=at)

    def completes(self, cancel: Term) -> Term:
        """A backup that has begun is finished before the cancel is heard."""
        return cancel >= IN_BACKUP

    def expand(self, leaf: Stats) -> Stats:
        """The new leaf is the iteration's own until it has an outcome."""
        return leaf

    def abandon(self, node: Stats) -> Stats:
        """A node on the path of a cancelled iteration."""
        return node

    def back_up(self, node: Stats, on_path: Term, at_leaf: Term, outcome: Term) -> Term:
        visited = node._replace(
            attached=any_of(node.attached, at_leaf),
            n=node.n + 1,
            w=node.w + self.gain(outcome, node.mark),
        )
        return choose(on_path, visited, node)

    def advance(self, tree: Tree, child: Term, inside: Map) -> Tree:
        """Keep the nodes `inside` the subtree of `child`, for whoever moves there."""

        def at(node: Term) -> Term:
            old = tree.at(node)
            kept = choose(node == child, self.promote(old), self.keep(old))
            return choose(inside(node), kept, self.drop(old))

        return self.hand_over(Tree(child, tree.player, at))

    def promote(self, child: Stats) -> Stats:
        """The child that becomes the root keeps the sample that it took as a leaf."""
        return child

    def keep(self, node: Stats) -> Stats:
        return node

    def drop(self, node: Stats) -> Stats:
        return Stats(False, node.mark)

    def hand_over(self, tree: Tree) -> Tree:
        """Make whoever moves at the root the root player."""
        same_player = tree.at(tree.root).mark == 1
        return Tree(
            tree.root,
            choose(same_player, tree.player, -tree.player),
            lambda node: choose(same_player, tree.at(node), self.flip(tree.at(node))),
        )

    def flip(self, node: Stats) -> Stats:
        return node._replace(mark=self.flipped_mark(node.mark), w=self.flipped_total(node.w))

    def reported_iterations(self, before: Tree, after: Tree) -> Term:
        return after.at(after.root).n - before.at(before.root).n
