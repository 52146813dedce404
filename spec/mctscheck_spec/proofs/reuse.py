"""Theorems on keeping a subtree after a move."""

from collections.abc import Iterator

import z3

from mctscheck_spec.model.invariants import counts_add_up
from mctscheck_spec.model.logic import Term
from mctscheck_spec.model.tree import Search, Tree
from mctscheck_spec.proofs import mistakes
from mctscheck_spec.proofs.theorem import Claim, theorem
from mctscheck_spec.proofs.trees import (
    CHILD,
    COMPLETED,
    INSIDE,
    NODE,
    ROOT,
    SHAPE,
    TREE,
    any_iteration,
    iterated,
    moved,
    of_iteration,
    of_move,
)

_KEPT = z3.And(INSIDE(NODE), TREE.at(NODE).attached)


@theorem(
    "reuse.subtree",
    "A move keeps exactly the nodes of its subtree, each with its N.",
    Search,
    mistakes.CountForced,
)
def subtree(model: Search) -> Iterator[Claim]:
    after = moved(model)
    new = after.at(NODE)
    kept_n = z3.If(_KEPT, TREE.at(NODE).n, 0)
    yield of_move(after, [], z3.And(new.attached == _KEPT, new.n == kept_n))


@theorem(
    "reuse.view",
    "After a move, every kept W and mark is in the view of whoever moves at the new root.",
    Search,
    mistakes.NeverHandsOver,
    mistakes.MarksFlipAlone,
)
def view(model: Search) -> Iterator[Claim]:
    after = moved(model)
    old, new = TREE.at(NODE), after.at(NODE)
    same_player = TREE.at(CHILD).mark == 1
    yield of_move(
        after,
        [_KEPT],
        z3.And(
            new.w == z3.If(same_player, old.w, -old.w),
            new.mark == z3.If(same_player, old.mark, -old.mark),
        ),
    )


@theorem(
    "reuse.gap",
    "A reused root's N exceeds its children's sum by its old own samples, however long the "
    "search goes on.",
    Search,
    mistakes.CountForced,
)
def gap(model: Search) -> Iterator[Claim]:
    def gap_of(tree: Tree) -> Term:
        return tree.at(tree.root).n - tree.at(tree.root).below_n

    after, child = moved(model), TREE.at(CHILD)
    yield of_move(after, [counts_add_up(child)], gap_of(after) == child.own_n, CHILD)
    after = iterated(model)
    yield of_iteration(after, [z3.Not(SHAPE.final(ROOT))], gap_of(after) == gap_of(TREE), ROOT)


@theorem(
    "reuse.iterations",
    "The growth of the root's N is the number of iterations completed since, cancels aside.",
    Search,
    mistakes.ReportsRootCount,
    mistakes.AbortedAsDraw,
)
def iterations(model: Search) -> Iterator[Claim]:
    done, old_n = z3.Ints("done old_n")
    start = Tree(ROOT, lambda node: TREE.at(node)._replace(n=old_n))
    story = "A root is reused with N={old_n}. After {done} iterations, {reported} are reported."
    reported = model.reported_iterations(start, start)
    yield Claim(
        [old_n >= 1], reported == 0, story, {"old_n": old_n, "done": 0, "reported": reported}
    )
    reported = model.reported_iterations(start, iterated(model))
    yield Claim(
        [
            *any_iteration(ROOT),
            old_n >= 0,
            done >= 0,
            model.reported_iterations(start, TREE) == done,
        ],
        reported == done + COMPLETED,
        story,
        {"old_n": old_n, "done": done + COMPLETED, "reported": reported},
    )
