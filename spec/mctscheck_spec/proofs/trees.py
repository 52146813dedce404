"""A symbolic tree of any size, and induction over the steps that change it.

NODE is arbitrary, so what is shown of it holds of every node. Facts about all nodes are assumed
only at the few that a lemma names: assuming less is sound, and leaves z3 no quantifier to guess at.
"""

from collections.abc import Iterator
from functools import cache

import z3

from mctscheck_spec.model.logic import Term, choose, implies
from mctscheck_spec.model.tree import IN_DESCENT, NEVER, Path, Search, Stats, Tree
from mctscheck_spec.proofs.theorem import Argument, Lemma, between, is_sign
from mctscheck_spec.proofs.tree_runs import breaches
from mctscheck_spec.proofs.tree_terms import Facts, Look, Statement, Visit

NODES = z3.DeclareSort("Node")
NODE, SIBLING, ROOT, LEAF, NEW_ROOT = z3.Consts("node sibling root leaf new_root", NODES)


def _columns(names: str, sort: Term) -> list[Term]:
    return [z3.Function(name, NODES, sort) for name in names.split()]


PARENT, ONWARD = _columns("parent onward", NODES)
ATTACHED, FINAL, ON_PATH, IN_PLAY, INSIDE = _columns(
    "attached final on_path in_play inside", z3.BoolSort()
)
MOVER, MARK, N, PLACE = _columns("mover mark n place", z3.IntSort())
W, REWARD, SAMPLE, WORTH = _columns("w reward sample worth", z3.RealSort())
CHILDREN_N, WIDTH, CANCEL = z3.Ints("children_n width cancel")
CHILDREN_W, DISCOUNT = z3.Reals("children_w discount")

TREE = Tree(ROOT, MOVER(ROOT), lambda node: Stats(ATTACHED(node), MARK(node), N(node), W(node)))
PATH = Path(LEAF, ON_PATH, WORTH)
FACTS = Facts(MOVER(NODE), FINAL(NODE), REWARD(NODE), SAMPLE(NODE), DISCOUNT)
BEFORE = Look(
    FACTS,
    TREE.at(NODE),
    CHILDREN_N,
    CHILDREN_W,
    IN_PLAY(NODE),
    NODE == ROOT,
    MOVER(ROOT),
    z3.Bool("reused"),
)
_SIGNED_MOVERS = [is_sign(MOVER(node)) for node in (NODE, ROOT, NEW_ROOT)]


def _is_well_formed(tree: Tree, node: Term) -> Term:
    """What every induction may assume of a tree, and must therefore keep."""
    return z3.And(
        tree.at(tree.root).attached,
        tree.player == MOVER(tree.root),
        tree.at(node).mark == choose(MOVER(node) == MOVER(tree.root), 1, -1),
    )


def _is_descent(node: Term) -> Term:
    """The path is one line of attached nodes, from the root to a new node or the game's end."""
    above, below = PARENT(node), ONWARD(node)
    comes_from_parent = z3.And(ON_PATH(above), above != LEAF, ONWARD(above) == node)
    goes_on_to_child = z3.And(
        ATTACHED(node), z3.Not(FINAL(node)), ON_PATH(below), PARENT(below) == node, below != ROOT
    )
    # The recurrence that `backup.discounted` ties to the worth of a line.
    later = DISCOUNT * choose(node == LEAF, SAMPLE(node), WORTH(below))
    return z3.And(
        ON_PATH(ROOT),
        ON_PATH(LEAF),
        z3.Or(z3.Not(ATTACHED(LEAF)), FINAL(LEAF)),
        implies(z3.And(ON_PATH(node), node != ROOT), comes_from_parent),
        implies(z3.And(ON_PATH(node), node != LEAF), goes_on_to_child),
        WORTH(node) == REWARD(node) + choose(FINAL(node), SAMPLE(node), later),
    )


# Building terms costs more than solving them, so the hypotheses are built once.
_ANY_ITERATION = z3.And(
    *_SIGNED_MOVERS,
    between(IN_DESCENT, CANCEL, NEVER),
    between(-1, WORTH(NODE), 1),
    _is_descent(NODE),
    _is_well_formed(TREE, NODE),
)
_ANY_MOVE = z3.And(
    *_SIGNED_MOVERS,
    ATTACHED(NEW_ROOT),
    INSIDE(NEW_ROOT),
    z3.Not(INSIDE(ROOT)),
    implies(INSIDE(NODE), IN_PLAY(NODE)),
    _is_well_formed(TREE, NODE),
    _is_well_formed(TREE, NEW_ROOT),
)


def in_every_run(model: Search, statement: Statement, *, uses_sums: bool = False) -> Argument:
    """By induction: true of a fresh tree, and kept by any iteration, cancel and move.

    Unless a statement `uses_sums`, the lemmas on the children's sums are left out, and it is told
    nothing about those sums.
    """
    yield from breaches(model, statement)
    yield from _of_a_fresh_tree(model, statement)
    yield from _of_an_iteration(model, statement, uses_sums)
    yield from _of_a_move(model, statement, uses_sums)


def _of_a_fresh_tree(model: Search, statement: Statement) -> Iterator[Lemma]:
    tree = model.fresh(ROOT, MOVER)
    stats = tree.at(NODE)
    look = BEFORE._replace(stats=stats, children_n=0, children_w=0, root_is_reused=False)
    # Every node is empty, so every sum is 0.
    holds = z3.And(stats.n == 0, stats.w == 0, _is_well_formed(tree, NODE), statement.always(look))
    yield Lemma(_SIGNED_MOVERS, holds, "a fresh tree")


def _of_an_iteration(model: Search, statement: Statement, uses_sums: bool) -> Iterator[Lemma]:
    tree = model.iterate(TREE, PATH, CANCEL)
    tree = tree._replace(at=cache(tree.at))
    reported = model.reported_iterations(TREE, tree)
    visit = Visit(ON_PATH(NODE), NODE == LEAF, WORTH(NODE), CANCEL, reported)
    after = _with_unknown_sums(BEFORE._replace(stats=tree.at(NODE)))
    if uses_sums:
        onward = ONWARD(NODE)
        passes = z3.And(visit.reached_backup, ON_PATH(NODE), NODE != LEAF)
        gains = choose(passes, 1, 0), choose(passes, BEFORE.for_root(WORTH(onward)), 0)
        yield _only_one_child_gains(tree, passes, *gains)
        after = after._replace(children_n=CHILDREN_N + gains[0], children_w=CHILDREN_W + gains[1])
    holds = z3.And(
        _is_well_formed(tree, NODE),
        statement.always(after),
        statement.of_iteration(BEFORE, visit, after),
    )
    yield _induction_step(_ANY_ITERATION, statement.always(BEFORE), holds, "an iteration")


def _induction_step(change: Term, before: Term, after: Term, subject: str) -> Lemma:
    """Choices are lifted out of products, as many versions of z3 give up on them there."""
    by_cases = z3.Then("cofactor-term-ite", z3.With("simplify", som=True))
    given, then = (by_cases(z3.And(formula)).as_expr() for formula in (before, after))
    return Lemma([change, given], then, subject)


def _only_one_child_gains(after: Tree, passes: Term, visits: Term, total: Term) -> Lemma:
    """The step of an induction on k, over the sum of NODE's first k children.

    That sum gains all there is to gain if the path goes on through one of them, and else nothing.
    SIBLING is the child at place k.
    """
    k, place = z3.Int("k"), PLACE(ONWARD(NODE))
    numbering = [
        _ANY_ITERATION,
        _is_descent(SIBLING),
        PARENT(SIBLING) == NODE,
        SIBLING != ROOT,
        implies(
            passes, z3.And(between(0, place, WIDTH - 1), (place == k) == (ONWARD(NODE) == SIBLING))
        ),
    ]

    def adds_up(gain: Term, change: Term) -> Term:
        def of_first(count: Term) -> Term:
            return choose(place < count, gain, 0)

        step = of_first(k + 1) == of_first(k) + change
        return z3.And(of_first(0) == 0, step, of_first(WIDTH) == gain)

    new = after.at(SIBLING)
    both = z3.And(adds_up(visits, new.n - N(SIBLING)), adds_up(total, new.w - W(SIBLING)))
    return Lemma(numbering, both, "the children's sums in an iteration")


def _of_a_move(model: Search, statement: Statement, uses_sums: bool) -> Iterator[Lemma]:
    tree = model.advance(TREE, NEW_ROOT, INSIDE)
    tree = tree._replace(at=cache(tree.at))
    place = INSIDE(NODE), NODE == NEW_ROOT
    after = _with_unknown_sums(Look(FACTS, tree.at(NODE), 0, 0, *place, MOVER(NEW_ROOT), True))
    if uses_sums:
        # Every child of a kept node is kept. If all are turned alike, so is their sum.
        new = tree.at(SIBLING)
        alike = z3.And(new.n == N(SIBLING), new.w == after.for_root(BEFORE.for_root(W(SIBLING))))
        yield Lemma([_ANY_MOVE, INSIDE(SIBLING)], alike, "the children's sums in a move")
        turned = after.for_root(BEFORE.for_root(CHILDREN_W))
        after = after._replace(
            children_n=choose(INSIDE(NODE), CHILDREN_N, after.children_n),
            children_w=choose(INSIDE(NODE), turned, after.children_w),
        )
    holds = z3.And(
        _is_well_formed(tree, NODE), statement.always(after), statement.of_move(BEFORE, after)
    )
    yield _induction_step(_ANY_MOVE, statement.always(BEFORE), holds, "a move")


def _with_unknown_sums(look: Look) -> Look:
    return look._replace(children_n=z3.Int("unknown_n"), children_w=z3.Real("unknown_w"))
