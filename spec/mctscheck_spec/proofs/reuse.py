"""Theorems on keeping a subtree after a move."""

from mctscheck_spec.model.logic import Term, all_of, choose, implies
from mctscheck_spec.model.tree import Search
from mctscheck_spec.proofs import mistakes
from mctscheck_spec.proofs.theorem import Argument, theorem
from mctscheck_spec.proofs.tree_terms import Look, Statement
from mctscheck_spec.proofs.trees import in_every_run


@theorem(
    "reuse.subtree",
    "A move keeps exactly the nodes of its subtree, each with its N.",
    Search,
    mistakes.CountForced,
    mistakes.KeptCountsHalved,
    mistakes.KeepsTheSiblings,
)
def subtree(model: Search) -> Argument:
    def keeps(before: Look, after: Look) -> Term:
        old, new = before.stats, after.stats
        return all_of(
            new.attached == all_of(after.in_play, old.attached),
            new.n == choose(after.in_play, old.n, 0),
        )

    return in_every_run(model, Statement(of_move=keeps))


@theorem(
    "reuse.view",
    "After a move, every kept W and mark is in the view of whoever the game says moves at the "
    "new root.",
    Search,
    mistakes.NeverHandsOver,
    mistakes.MarksFlipAlone,
    mistakes.MarksReset,
    mistakes.MarksAsIndices,
    mistakes.FlipsOnlyTheRoot,
)
def view(model: Search) -> Argument:
    def turns(before: Look, after: Look) -> Term:
        same_total = after.for_root(after.stats.w) == before.for_root(before.stats.w)
        true_mark = after.stats.mark == after.for_root(after.facts.mover)
        return implies(after.stats.attached, all_of(same_total, true_mark))

    return in_every_run(model, Statement(of_move=turns))
