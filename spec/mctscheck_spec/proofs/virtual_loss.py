"""Theorems on virtual loss, at any node and for any number of leaves in flight."""

import z3

from mctscheck_spec.model.logic import Term
from mctscheck_spec.model.tree import Stats
from mctscheck_spec.model.virtual_loss import Held, VirtualLoss
from mctscheck_spec.proofs.theorem import (
    Argument,
    Claim,
    Lemma,
    Named,
    between,
    is_sign,
    same,
    theorem,
)

_CHOOSER = z3.Int("chooser")


class SavesEachTime(VirtualLoss):
    mistake = "each descent saves the node again, with the earlier losses in it"

    def save(self, held: Held) -> Term:
        return held.shown


class UndoesOnlyTheVisits(VirtualLoss):
    mistake = "N is put back, and W is not"

    def undo(self, held: Held) -> Term:
        return held.shown._replace(n=held.saved.n)


class LossForTheRootPlayer(VirtualLoss):
    mistake = "the loss is always the root player's, and so a win for the opponent"

    def loss(self, chooser: Term) -> Term:
        return -1


def _any_stats(name: str) -> Stats:
    mark, n = z3.Ints(f"{name}_mark {name}_n")
    return Stats(z3.Bool(f"{name}_attached"), mark, n, z3.Real(f"{name}_w"))


_NODE = _any_stats("node")


def _of_a_node(then: Term, happening: str, after: Stats) -> Claim:
    return Claim(
        [is_sign(_CHOOSER), between(-_NODE.n, _NODE.w, _NODE.n)],
        then,
        "A child of {chooser} has N={n}, W={w} for the root player. "
        f"After {happening} it has N={{new_n}}, W={{new_w}}.",
        {"chooser": Named(_CHOOSER, {1: "the root player", -1: "the opponent"})}
        | {"n": _NODE.n, "w": _NODE.w, "new_n": after.n, "new_w": after.w},
        [_NODE.n == 2, _NODE.w == 0],
    )


@theorem(
    "virtual.undone",
    "However many descents have passed a node, undoing their virtual losses leaves it as it was.",
    VirtualLoss,
    SavesEachTime,
    UndoesOnlyTheVisits,
)
def undone(model: VirtualLoss) -> Argument:
    held = model.begin(_NODE)
    for descents in range(3):
        after = model.undo(held)
        yield _of_a_node(same(after, _NODE), f"{descents} virtual loss(es) and the undoing,", after)
        held = model.add(held, _CHOOSER)

    def invariant(held: Held) -> Term:
        return z3.And(same(held.saved, _NODE), z3.Or(held.is_saved, same(held.shown, _NODE)))

    held = Held(_any_stats("shown"), z3.Bool("is_saved"), _any_stats("saved"))
    yield Lemma([], invariant(model.begin(_NODE)), "the start")
    yield Lemma([invariant(held)], invariant(model.add(held, _CHOOSER)), "one more descent")
    yield Lemma([invariant(held)], same(model.undo(held), _NODE), "the undoing")


@theorem(
    "virtual.repels",
    "A virtual loss adds one visit, and lowers the mean for whoever chooses the node, unless that "
    "mean is already -1.",
    VirtualLoss,
    LossForTheRootPlayer,
)
def repels(model: VirtualLoss) -> Argument:
    held = Held(_NODE, z3.Bool("is_saved"), _any_stats("saved"))
    after = model.add(held, _CHOOSER).shown
    old, new = (z3.If(_CHOOSER == 1, stats.w, -stats.w) for stats in (_NODE, after))
    # The means are compared without dividing, as N may be 0.
    falls = z3.If(old == -_NODE.n, new == -after.n, new * _NODE.n < old * after.n)
    yield _of_a_node(z3.And(after.n == _NODE.n + 1, falls), "a virtual loss", after)
