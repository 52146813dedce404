"""Theorems on virtual loss, at any node and for any number of leaves in flight."""

import z3

from mctscheck_spec.model.logic import Term, choose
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


class UndoesOneVisit(VirtualLoss):
    mistake = "a node that several descents passed gets only one visit taken back"

    def undo(self, held: Held) -> Held:
        return super().undo(held._replace(in_flight=choose(held.in_flight > 0, 1, 0)))


class UndoesOnlyTheVisits(VirtualLoss):
    mistake = "the visits are taken back, and the losses stay"

    def undo(self, held: Held) -> Held:
        return super().undo(held)._replace(in_flight=held.in_flight)


class LossForTheRootPlayer(VirtualLoss):
    mistake = "the loss is always the root player's, and so a win for the opponent"

    def loss(self, chooser: Term) -> Term:
        return -1


_NODE = Stats(z3.Bool("attached"), z3.Int("mark"), z3.Int("n"), z3.Real("w"))
_IN_FLIGHT = z3.Int("in_flight")
_HELD = Held(_NODE._replace(n=_NODE.n + _IN_FLIGHT), _IN_FLIGHT)
"""The invariant: a node that any number of descents have passed has this form."""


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
    UndoesOneVisit,
    UndoesOnlyTheVisits,
)
def undone(model: VirtualLoss) -> Argument:
    def is_as_before(held: Held) -> Term:
        return z3.And(same(held, Held(_NODE, 0)), same(model.shown(held, _CHOOSER), _NODE))

    held = Held(_NODE)
    for descents in range(3):
        after, happening = model.undo(held), f"{descents} virtual loss(es) and the undoing,"
        yield _of_a_node(is_as_before(after), happening, model.shown(after, _CHOOSER))
        held = model.add(held)

    following = Held(_NODE._replace(n=_NODE.n + _IN_FLIGHT + 1), _IN_FLIGHT + 1)
    yield Lemma([_IN_FLIGHT == 0], same(Held(_NODE), _HELD), "the start")
    yield Lemma([], same(model.add(_HELD), following), "one more descent")
    yield Lemma([_IN_FLIGHT >= 0], is_as_before(model.undo(_HELD)), "the undoing")


@theorem(
    "virtual.repels",
    "To selection, each virtual loss is one more visit that paid -1 to whoever chooses the node.",
    VirtualLoss,
    LossForTheRootPlayer,
)
def repels(model: VirtualLoss) -> Argument:
    def is_one_more_loss(before: Stats, after: Stats) -> Term:
        gained = z3.If(_CHOOSER == 1, after.w - before.w, before.w - after.w)
        return z3.And(after.n == before.n + 1, gained == -1)

    first = model.shown(model.add(Held(_NODE)), _CHOOSER)
    yield _of_a_node(is_one_more_loss(_NODE, first), "a virtual loss", first)
    before, after = (model.shown(held, _CHOOSER) for held in (_HELD, model.add(_HELD)))
    yield Lemma([is_sign(_CHOOSER)], is_one_more_loss(before, after), "one more descent")
