"""A symbolic tree of any size, and induction over the steps that change it.

NODE is arbitrary, so what is shown of it holds of every node. Facts about all nodes are assumed
only at the few that a claim names: assuming less is sound, and leaves z3 no quantifier to guess at.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

import z3

from mctscheck_spec.model.invariants import counts_add_up, is_descent, totals_add_up
from mctscheck_spec.model.logic import Term
from mctscheck_spec.model.tree import Cancel, Path, Search, Shape, Stats, Tree, completes
from mctscheck_spec.proofs.theorem import Claim, Named, between, is_sign

NODES = z3.DeclareSort("Node")
NODE, OTHER, ROOT, LEAF, CHILD = z3.Consts("node other root leaf child", NODES)
_BOOL, _INT, _REAL = z3.BoolSort(), z3.IntSort(), z3.RealSort()
_SORTS = Stats(_BOOL, _INT, _INT, _REAL, _INT, _REAL, _INT, _REAL)
_COLUMNS = [z3.Function(name, NODES, sort) for name, sort in _SORTS._asdict().items()]

SHAPE = Shape(z3.Function("parent", NODES, NODES), z3.Function("final", NODES, _BOOL))
TREE = Tree(ROOT, lambda node: Stats(*(column(node) for column in _COLUMNS)))
PATH = Path(LEAF, z3.Function("on_path", NODES, _BOOL), z3.Function("after", NODES, NODES))
OUTCOME = z3.Real("outcome")
CANCEL = z3.Int("cancel")
COMPLETED = z3.If(completes(CANCEL), 1, 0)
INSIDE = z3.Function("inside", NODES, _BOOL)

_CANCELS = {phase.value: f"is cancelled in its {phase.name.lower()}" for phase in Cancel}
_CANCELS[Cancel.NEVER] = "runs to its end"


def fresh(model: Search) -> Tree:
    return model.fresh(ROOT, lambda node: TREE.at(node).mark)


def iterated(model: Search) -> Tree:
    # Building terms costs more than solving them.
    return Tree(ROOT, cache(model.iterate(TREE, PATH, OUTCOME, CANCEL).at))


def moved(model: Search) -> Tree:
    """The tree after the move to CHILD, handed over to whoever moves there."""
    return Tree(CHILD, cache(model.hand_over(model.reroot(TREE, CHILD, INSIDE)).at))


def _lifelike(node: Stats) -> Term:
    return z3.And(
        counts_add_up(node),
        totals_add_up(node),
        node.own_n == z3.If(node.attached, 1, 0),
        node.below_n == z3.If(node.attached, 4, 0),
        z3.Implies(node.attached, z3.And(is_sign(node.own_w), node.below_w == 4 * node.own_w)),
        z3.Implies(z3.Not(node.attached), z3.And(node.own_w == 0, node.below_w == 0)),
    )


def any_iteration(*nodes: Term) -> list[Term]:
    return [
        between(-1, OUTCOME, 1),
        between(min(Cancel).value, CANCEL, max(Cancel).value),
        TREE.at(ROOT).attached,
        *(is_descent(SHAPE, TREE, PATH, node) for node in nodes),
        *(is_sign(TREE.at(node).mark) for node in nodes),
    ]


def any_move() -> list[Term]:
    """CHILD is an attached child of the root, and the old root is outside its subtree."""
    return [
        SHAPE.parent(CHILD) == ROOT,
        TREE.at(CHILD).attached,
        INSIDE(CHILD),
        z3.Not(INSIDE(ROOT)),
        *(is_sign(TREE.at(node).mark) for node in (NODE, CHILD)),
    ]


def of_iteration(after: Tree, given: Sequence[Term], then: Term, node: Term = NODE) -> Claim:
    place = z3.If(node == ROOT, 0, z3.If(node == LEAF, 1, z3.If(PATH.holds(node), 2, 3)))
    places = ("The root", "Its leaf", "A node on its path", "A node off its path")
    return _change(
        [*any_iteration(node), *given],
        then,
        "An iteration with outcome {outcome} {cancel}. {place}",
        TREE.at(node),
        after.at(node),
        outcome=OUTCOME,
        cancel=Named(CANCEL, _CANCELS),
        place=Named(place, dict(enumerate(places))),
    )


def of_move(after: Tree, given: Sequence[Term], then: Term, node: Term = NODE) -> Claim:
    return _change(
        [*any_move(), *given],
        then,
        "After a move, {mover} is to move. {place}",
        TREE.at(node),
        after.at(node),
        mover=Named(TREE.at(CHILD).mark, {1: "the same player", -1: "the other player"}),
        place=Named(node == CHILD, {True: "The new root", False: "A node"}),
    )


def always(model: Search, holds: Callable[[Tree], Term]) -> Iterator[Claim]:
    """By induction: true of a fresh tree, and kept by any iteration, cancel and move."""
    yield Claim([], holds(fresh(model)), "It is false of a fresh tree.")
    after = iterated(model)
    yield of_iteration(after, [holds(TREE)], holds(after))
    for after in (model.reroot(TREE, CHILD, INSIDE), moved(model)):
        yield of_move(after, [holds(TREE)], holds(after))


def _change(
    given: list[Term], then: Term, opening: str, old: Stats, new: Stats, **shown: Term
) -> Claim:
    def described(age: str, stats: Stats) -> str:
        shown.update({f"{age}_{name}": term for name, term in stats._asdict().items()})
        kind = z3.If(stats.attached, z3.If(old.attached, 0, 1), 2)
        shown[f"{age}_attached"] = Named(kind, {0: "", 1: "attached, ", 2: "unattached, "})
        text = "{@attached}N={@n} (own {@own_n}, children {@below_n}), "
        text += "W={@w} (own {@own_w}, children {@below_w})"
        return text.replace("@", f"{age}_")

    story = f"{opening} goes from {described('old', old)} to {described('new', new)}."
    natural = [_lifelike(old), is_sign(OUTCOME), Cancel.NEVER.value == CANCEL]
    return Claim(given, then, story, shown, natural)
