"""Theorems on a solver's proofs. Every value is for player +1."""

from collections.abc import Callable, Sequence

import z3

from mctscheck_spec.model.logic import Term
from mctscheck_spec.model.solver import Proven, Solver, Tally
from mctscheck_spec.proofs.theorem import (
    Argument,
    Claim,
    Lemma,
    Named,
    between,
    is_sign,
    one_of,
    theorem,
)

_MOVER = z3.Int("mover")

Requirement = Callable[[Proven, Term, Term], Term]
"""Of a node's proof, given its true value and whether its children's proofs settle that."""


class AnyGainIsAWin(Solver):
    mistake = "any proven gain is taken for a win"

    def is_unbeatable(self, best: Term) -> Term:
        return best > 0


class IgnoresUnprovenChildren(Solver):
    mistake = "a node is proven by those of its children that are proven"

    def absorb(self, tally: Tally, mover: Term, child: Proven) -> Tally:
        return super().absorb(tally, mover, child)._replace(all_proven=True)


class AlwaysMaximises(Solver):
    mistake = "the opponent is taken to choose what is best for player +1"

    def turned(self, value: Term, mover: Term) -> Term:
        return value


class OnlyWinsClimb(Solver):
    mistake = "only a winning child proves a node"

    def conclude(self, tally: Tally, mover: Term) -> Proven:
        return super().conclude(tally._replace(all_proven=False), mover)


class WaitsForEveryChild(Solver):
    mistake = "a winning child proves nothing until its siblings are proven too"

    def is_unbeatable(self, best: Term) -> Term:
        return False


def _any_child(place: int) -> tuple[Proven, Term, Term]:
    """A child, its true value, and the hypothesis that its proof, if any, is right."""
    child = Proven(z3.Bool(f"proven{place}"), z3.Real(f"value{place}"))
    true = z3.Real(f"true{place}")
    return (
        child,
        true,
        z3.And(between(-1, true, 1), z3.Implies(child.is_proven, child.value == true)),
    )


def _better(first: Term, second: Term) -> Term:
    """Minimax: player +1 takes the greater value, and player -1 the smaller."""
    return z3.If((first > second) == (_MOVER == 1), first, second)


def _wins(child: Proven) -> Term:
    return z3.And(child.is_proven, child.value == _MOVER)


def _of_a_node(model: Solver, requirement: Requirement, width: int) -> Claim:
    children, values, right = zip(*map(_any_child, range(width)), strict=True)
    true = values[0]
    for value in values[1:]:
        true = _better(true, value)
    settled = z3.Or(z3.And(*(child.is_proven for child in children)), *map(_wins, children))
    proof = model.prove(_MOVER, children)
    return Claim(
        [is_sign(_MOVER), *right],
        requirement(proof, true, settled),
        "Player {mover} chooses among children worth {values}, which are {states}. The node is "
        "worth {true}, and counts as {state}, with the value {value}.",
        {"mover": _MOVER, "values": list(values), "states": _states(children), "true": true}
        | {"state": _states([proof])[0], "value": proof.value},
        [one_of(value, (-1, 0, 0.5, 1)) for value in values],
    )


def _states(nodes: Sequence[Proven]) -> list[Named]:
    return [Named(node.is_proven, {True: "proven", False: "open"}) for node in nodes]


def _at_any_width(model: Solver, requirement: Requirement) -> Argument:
    for width in (1, 2, 3):
        yield _of_a_node(model, requirement, width)

    # Of the children so far: their minimax value, whether all are proven, and whether one wins.
    def invariant(tally: Tally, true: Term, all_proven: Term, one_wins: Term) -> Term:
        for_mover = z3.If(_MOVER == 1, true, -true)
        return z3.And(
            between(-1, tally.best, for_mover),
            for_mover <= 1,
            tally.all_proven == all_proven,
            (tally.best == 1) == one_wins,
            z3.Implies(all_proven, tally.best == for_mover),
        )

    tally, true = Tally(z3.Bool("tally_proven"), z3.Real("tally_best")), z3.Real("true")
    all_proven, one_wins = z3.Bools("all_proven one_wins")
    given = [is_sign(_MOVER), invariant(tally, true, all_proven, one_wins)]
    child, value, right = _any_child(0)
    first = invariant(model.absorb(Tally(), _MOVER, child), value, child.is_proven, _wins(child))
    yield Lemma([is_sign(_MOVER), right], first, "the first child")
    following = (
        _better(true, value),
        z3.And(all_proven, child.is_proven),
        z3.Or(one_wins, _wins(child)),
    )
    yield Lemma(
        [*given, right], invariant(model.absorb(tally, _MOVER, child), *following), "a child"
    )
    holds = requirement(model.conclude(tally, _MOVER), true, z3.Or(all_proven, one_wins))
    yield Lemma(given, holds, "the statement")


@theorem(
    "solver.sound",
    "If the children's proofs are right, a node's proof is its minimax value, whatever the open "
    "children are worth.",
    Solver,
    AnyGainIsAWin,
    IgnoresUnprovenChildren,
    AlwaysMaximises,
)
def sound(model: Solver) -> Argument:
    return _at_any_width(
        model, lambda proof, true, settled: z3.Implies(proof.is_proven, proof.value == true)
    )


@theorem(
    "solver.climbs",
    "A node is proven as soon as one child is a proven win for its mover, or all are proven.",
    Solver,
    OnlyWinsClimb,
    WaitsForEveryChild,
)
def climbs(model: Solver) -> Argument:
    return _at_any_width(model, lambda proof, true, settled: z3.Implies(settled, proof.is_proven))
