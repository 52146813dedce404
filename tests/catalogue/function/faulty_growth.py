"""Mistakes in adding nodes and in spending the budget."""

from catalogue.bases.engine import MoveOnly
from catalogue.bases.negamax import Negamax
from catalogue.bases.uct import Uct
from catalogue.labels import faulty


@faulty("play.win", "last-action-left-out", "The last of several actions is never expanded.")
class SkipsLastAction(Uct):
    def legal(self, state):
        actions = super().legal(state)
        return actions[:-1] or actions


@faulty(
    "play.win", "action-zero-left-out", "Action 0 is dropped for being false; no tree is shown."
)
class SkipsActionZero(MoveOnly, Negamax):
    def legal(self, state):
        actions = super().legal(state)
        return [action for action in actions if action] or actions


@faulty(
    "play.win", "wide-nodes-cut-short", "A node has room for twelve children; no tree is shown."
)
class TwelveChildrenAtMost(MoveOnly, Uct):
    def legal(self, state):
        return super().legal(state)[:12]


@faulty("play.lookahead", "tree-too-shallow", "Only the root is expanded: flat Monte Carlo.")
class Flat(Uct):
    def may_expand(self, node):
        return node is self.root and super().may_expand(node)


@faulty("play.converge", "tree-too-shallow", "Only the root is expanded, and no tree is shown.")
class FlatMoveOnly(MoveOnly, Flat.engine):
    pass


@faulty(
    "play.lookahead", "tree-too-shallow", "The tree stops growing two plies down, and is not shown."
)
class TwoPliesMoveOnly(MoveOnly, Uct):
    def may_expand(self, node):
        return node.depth < 2 and super().may_expand(node)


@faulty("play.lookahead", "tree-too-shallow", "The tree stops growing three plies down.")
class ThreePlies(Uct):
    def may_expand(self, node):
        return node.depth < 3 and super().may_expand(node)


@faulty(
    "tree.counts",
    "descent-stops-short",
    "Descent stops at random inner nodes, and plays out from there.",
)
class StopsHalfway(Uct):
    def passes_through(self, node):
        return super().passes_through(node) and (node is self.root or self.rng.random() < 0.7)


@faulty(
    "tree.shape",
    "expands-twice",
    "An action is drawn from all the legal ones, tried or not.",
    repeats=False,
)
class DuplicateChildren(Uct):
    def expand(self, node):
        node.untried.pop()
        node.children.append(self.new_child(node, self.rng.choice(self.legal(node.state))))
        return node.children[-1]


@faulty("tree.shape", "expands-an-end", "A finished game is expanded by a pass.")
class ExpandsPastTheEnd(Uct):
    def descend(self):
        path = super().descend()
        end = path[-1]
        if end.visits == 1 and end.action != -1 and not end.untried:
            end.children.append(self.new_node(end.state, -1, end.depth + 1))
            path.append(end.children[0])
        return path


@faulty(
    "tree.shape",
    "child-has-wrong-action",
    "Below the root's children, a node records its index for its action.",
)
class IndexForActionBelow(Uct):
    def attach(self, node, child):
        super().attach(node, child)
        if node is not self.root:
            child.action = len(node.children) - 1
        return child


@faulty(
    "engine.answers", None, "Children stand in a list indexed by action, sized by their number."
)
class AssumesDenseActions(Uct):
    def attach(self, node, child):
        if not node.children:
            node.by_action = [None] * len(node.untried)
        node.by_action[child.action] = child
        return super().attach(node, child)


@faulty("budget.iterations", "over-budget", "The budget is spent once for each root action.")
class BudgetPerAction(Uct):
    def think(self, iterations):
        super().think(iterations * len(self.root.untried))


@faulty(
    "budget.iterations", "over-budget", "Each root action gets a first playout outside the budget."
)
class FreeFirstRound(Uct):
    def think(self, iterations):
        super().think(len(self.root.untried) + iterations)
