"""Theorems on what iterations and cancels do to a tree."""

from collections.abc import Iterator

import z3

from mctscheck_spec.model import invariants
from mctscheck_spec.model.logic import Term
from mctscheck_spec.model.tree import Search, Tree, completes
from mctscheck_spec.proofs import mistakes
from mctscheck_spec.proofs.theorem import Claim, between, is_sign, theorem
from mctscheck_spec.proofs.trees import (
    CANCEL,
    COMPLETED,
    NODE,
    NODES,
    OTHER,
    OUTCOME,
    PATH,
    ROOT,
    SHAPE,
    TREE,
    always,
    any_iteration,
    any_move,
    fresh,
    iterated,
    moved,
    of_iteration,
)


def _unchanged(after: Tree) -> Term:
    return z3.And(*(a == b for a, b in zip(TREE.at(NODE), after.at(NODE), strict=True)))


@theorem(
    "sum.visits",
    "N is always the children's sum plus the node's own samples.",
    Search,
    mistakes.AbortedAsDraw,
    mistakes.CountForced,
)
def visits(model: Search) -> Iterator[Claim]:
    return always(model, lambda tree: invariants.counts_add_up(tree.at(NODE)))


@theorem(
    "sum.totals",
    "W is always the children's sum plus the outcomes of the node's own samples.",
    Search,
    mistakes.DoubleFlip,
)
def totals(model: Search) -> Iterator[Claim]:
    return always(model, lambda tree: invariants.totals_add_up(tree.at(NODE)))


@theorem(
    "sum.children",
    "An iteration changes the running sums of the other theorems exactly as it changes the real "
    "sums over a node's children, however many there are.",
    Search,
    mistakes.LeafOnly,
    mistakes.DoubleFlip,
)
def children(model: Search) -> Iterator[Claim]:
    # By induction on k: the first k children gain all of it if the path goes on through one of
    # them, and nothing otherwise. OTHER is the child at place k.
    place = z3.Function("place", NODES, z3.IntSort())
    k, width = z3.Ints("k width")
    after, onward = iterated(model), PATH.after(NODE)
    passes = z3.And(completes(CANCEL), PATH.holds(NODE), PATH.leaf != NODE)
    numbering = [
        *any_iteration(NODE),
        z3.Implies(passes, between(0, place(onward), width - 1)),
        z3.Implies(passes, (place(onward) == k) == (onward == OTHER)),
        SHAPE.parent(OTHER) == NODE,
        OTHER != ROOT,
    ]
    for column, amount in (("n", 1), ("w", OUTCOME)):

        def gain(node: Term, name: str) -> Term:
            return getattr(after.at(node), name) - getattr(TREE.at(node), name)

        def gain_of_first(count: Term, amount: Term = amount) -> Term:
            return z3.If(z3.And(passes, place(onward) < count), amount, 0)

        yield Claim(numbering, gain_of_first(0) == 0, "A sum over no children changes.")
        step = gain_of_first(k + 1) == gain_of_first(k) + gain(OTHER, column)
        yield of_iteration(after, numbering, step, OTHER)
        yield of_iteration(after, numbering, gain_of_first(width) == gain(NODE, f"below_{column}"))


@theorem("sum.bounded", "|W| never exceeds N.", Search, mistakes.Unscaled, mistakes.CountForced)
def bounded(model: Search) -> Iterator[Claim]:
    return always(model, lambda tree: invariants.mean_in_range(tree.at(NODE)))


@theorem(
    "sum.fresh-root",
    "A fresh root's N is the number of completed iterations. So is its children's sum, unless "
    "the game is over: then that sum is 0.",
    Search,
    mistakes.LeafOnly,
    mistakes.AbortedAsDraw,
)
def fresh_root(model: Search) -> Iterator[Claim]:
    def counts(tree: Tree, done: Term) -> Term:
        root = tree.at(ROOT)
        below = z3.If(SHAPE.final(ROOT), 0, done)
        return z3.And(root.attached, done >= 0, root.n == done, root.below_n == below)

    done, after = z3.Int("done"), iterated(model)
    yield Claim([], counts(fresh(model), 0), "A fresh root has visits.")
    yield of_iteration(after, [counts(TREE, done)], counts(after, done + COMPLETED), ROOT)


@theorem(
    "sum.one-own-sample",
    "Below the root, a node where the game goes on has exactly one sample of its own.",
    Search,
    mistakes.LeafCountedTwice,
)
def one_own_sample(model: Search) -> Iterator[Claim]:
    return always(model, lambda tree: invariants.one_own_sample(SHAPE, tree, NODE))


@theorem(
    "step.well-formed",
    "The root is always attached and every mark is +1 or -1, as the other theorems assume.",
    Search,
    mistakes.MarksAsIndices,
)
def well_formed(model: Search) -> Iterator[Claim]:
    def holds(tree: Tree) -> Term:
        return z3.And(tree.at(tree.root).attached, is_sign(tree.at(NODE).mark))

    mark = TREE.at(NODE).mark
    yield Claim([is_sign(mark)], holds(fresh(model)), "It is false of a fresh tree.")
    yield of_iteration(iterated(model), [], holds(iterated(model)))
    story = "After a move, a node's mark goes from {old} to {new}."
    shown = {"old": mark, "new": moved(model).at(NODE).mark}
    yield Claim(any_move(), holds(moved(model)), story, shown)


@theorem(
    "step.on-path",
    "A completed iteration gives each node on its path one visit and the same outcome.",
    Search,
    mistakes.LeafOnly,
    mistakes.DoubleFlip,
)
def on_path(model: Search) -> Iterator[Claim]:
    after = iterated(model)
    old, new = TREE.at(NODE), after.at(NODE)
    gains = z3.And(new.attached, new.n == old.n + 1, new.w == old.w + OUTCOME)
    yield of_iteration(after, [completes(CANCEL), PATH.holds(NODE)], gains)


@theorem("step.off-path", "An iteration changes no node off its path.", Search, mistakes.EveryNode)
def off_path(model: Search) -> Iterator[Claim]:
    after = iterated(model)
    yield of_iteration(after, [z3.Not(PATH.holds(NODE))], _unchanged(after))


@theorem(
    "step.one-node",
    "The only node that an iteration can attach is its leaf, whose parent is attached.",
    Search,
    mistakes.PlayoutKept,
)
def one_node(model: Search) -> Iterator[Claim]:
    after, parent = iterated(model), SHAPE.parent(NODE)
    is_new = [z3.Not(TREE.at(NODE).attached), after.at(NODE).attached, *any_iteration(parent)]
    yield of_iteration(after, is_new, z3.And(PATH.leaf == NODE, TREE.at(parent).attached))


@theorem(
    "step.no-empty-child",
    "Every attached child has N >= 1, with a cancel in any phase, so UCT never divides by zero.",
    Search,
    mistakes.EarlyAttach,
)
def no_empty_child(model: Search) -> Iterator[Claim]:
    return always(model, lambda tree: invariants.visited_if_attached(tree, NODE))


@theorem(
    "step.cancel-leaves-nothing",
    "An iteration that is cancelled before its backup leaves every node as it was.",
    Search,
    mistakes.EarlyAttach,
    mistakes.AbortedAsDraw,
)
def cancel_leaves_nothing(model: Search) -> Iterator[Claim]:
    after = iterated(model)
    yield of_iteration(after, [z3.Not(completes(CANCEL))], _unchanged(after))
