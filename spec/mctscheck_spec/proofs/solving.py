"""Theorems behind the oracle's answers."""

from functools import reduce

import z3

from mctscheck_spec.model.logic import Term
from mctscheck_spec.model.solving import AlphaBeta, Stones, Subtree
from mctscheck_spec.proofs.theorem import Argument, Claim, Lemma, between, is_sign, one_of, theorem

PILE, MOST, TAKEN, MOVER = z3.Ints("pile most taken mover")
_PLAIN = (-1, -0.5, 0, 0.5, 1)


class NextMoverWins(Stones):
    mistake = "the final payoff is the next mover's sign"

    def payoff(self, next_mover: Term) -> Term:
        return next_mover


class MultiplesOfMost(Stones):
    mistake = "the lost piles are taken to be the multiples of k"

    def spare(self, pile: Term, most: Term) -> Term:
        return pile % most


class WindowNotNegated(AlphaBeta):
    mistake = "the window is passed down without changing view"

    def window(self, best: Term, beta: Term) -> tuple[Term, Term]:
        return best, beta


class CutsOffEarly(AlphaBeta):
    mistake = "a node stops at its first child that does not lose"

    def absorb(self, best: Term, beta: Term, child_value: Term) -> Term:
        return z3.If(best >= 0, best, super().absorb(best, beta, child_value))


def _greater(first: Term, second: Term) -> Term:
    return z3.If(first > second, first, second)


def _minimax(tree: Subtree) -> Term:
    """For the player to move."""
    if not isinstance(tree, list):
        return tree
    return reduce(_greater, (-_minimax(child) for child in tree))


@theorem(
    "sign.last-stone",
    "Minus the next mover's sign is a win for whoever took the last stone.",
    Stones,
    NextMoverWins,
)
def last_stone(model: Stones) -> Argument:
    left, next_mover = model.take(PILE, MOVER, TAKEN)
    yield Claim(
        [is_sign(MOVER), between(1, TAKEN, PILE), left == 0],
        model.payoff(next_mover) == MOVER,
        "Player {mover} takes the last stone, and the payoff for player 1 is {payoff}.",
        {"mover": MOVER, "payoff": model.payoff(next_mover)},
    )


@theorem(
    "oracle.take-away",
    "Taking 1 to k stones, the mover is lost exactly at the multiples of k+1, for every pile "
    "and every k.",
    Stones,
    MultiplesOfMost,
)
def take_away(model: Stones) -> Argument:
    # The specification: a pile is lost exactly if no move leads to a lost one. By induction on
    # the pile, only one set of piles meets it.
    def is_lost(pile: Term) -> Term:
        return model.spare(pile, MOST) == 0

    def is_legal(taken: Term) -> Term:
        return z3.And(between(1, taken, MOST), taken <= PILE)

    def left_by(taken: Term) -> Term:
        return model.take(PILE, MOVER, taken)[0]

    game, spare = [MOST >= 1, PILE >= 0], model.spare(PILE, MOST)
    shown = {"most": MOST, "pile": PILE}
    yield Claim(game, is_lost(0), "With k={most}, the empty pile counts as won.", shown)
    yield Claim(
        [*game, is_lost(PILE), is_legal(TAKEN)],
        z3.Not(is_lost(left_by(TAKEN))),
        "With k={most}, a pile of {pile} counts as lost, yet taking {taken} leaves a lost pile.",
        shown | {"taken": TAKEN},
    )
    yield Claim(
        [*game, z3.Not(is_lost(PILE))],
        z3.And(is_legal(spare), is_lost(left_by(spare))),
        "With k={most}, a pile of {pile} counts as won, yet taking {taken} does not win.",
        shown | {"taken": spare},
    )


@theorem(
    "oracle.alpha-beta",
    "Alpha-beta gives the minimax value, whatever the leaves hold.",
    AlphaBeta,
    WindowNotNegated,
    CutsOffEarly,
    bound="uniform trees of width 2 and depth 2 or 3, and of width 3 and depth 2",
)
def alpha_beta(model: AlphaBeta) -> Argument:
    for width, depth in ((2, 2), (2, 3), (3, 2)):
        leaves = z3.Reals([f"leaf{i}" for i in range(width**depth)])
        tree: Subtree = leaves
        for _ in range(depth - 1):
            tree = [tree[i : i + width] for i in range(0, len(tree), width)]
        found = model.value(tree, z3.RealVal(-1), z3.RealVal(1))
        yield Claim(
            [between(-1, leaf, 1) for leaf in leaves],
            found == _minimax(tree),
            "On {tree}, alpha-beta gives {found} and minimax {value}.",
            {"tree": tree, "found": found, "value": _minimax(tree)},
            [z3.And(*(one_of(leaf, _PLAIN) for leaf in leaves))],
        )
    yield from _window_step(model)


def _window_step(model: AlphaBeta) -> Argument:
    """At any width and depth: if each child's result is exact in its window, so is the node's."""

    def agree(found: Term, value: Term, low: Term, high: Term) -> Term:
        both_beyond = z3.And(found >= high, value >= high), z3.And(found <= low, value <= low)
        return z3.Or(found == value, *both_beyond)

    # `best` and `exact` cover the children so far; both start at alpha.
    alpha, beta, best, exact, found, value = z3.Reals("alpha beta best exact found value")

    def invariant(best: Term, exact: Term) -> Term:
        return z3.And(best >= alpha, exact >= alpha, agree(best, exact, alpha, beta))

    yield Lemma([alpha < beta], invariant(alpha, alpha), "a node's start")
    low, high = model.window(best, beta)
    child_is_right = z3.Implies(low < high, agree(found, value, low, high))
    yield Lemma(
        [alpha < beta, invariant(best, exact), child_is_right],
        invariant(model.absorb(best, beta, found), _greater(exact, -value)),
        "one more child",
    )
