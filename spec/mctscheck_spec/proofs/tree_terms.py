"""The terms in which the theorems on trees are stated. None of them comes from the model's steps.

Each describes one node, and holds plain numbers in a run and symbols in an induction.
"""

from collections.abc import Callable
from typing import NamedTuple

from mctscheck_spec.model.logic import Term, all_of, any_of, choose
from mctscheck_spec.model.tree import IN_BACKUP, NEVER, Stats


class Facts(NamedTuple):
    """What the game says of a node. Every value is for player +1."""

    mover: Term
    final: Term
    reward: Term
    """Of the move into the node."""
    sample: Term
    """The payoff if the node is final. Otherwise the return of the playout that starts there,
    which can be any number: no run completes two playouts from one node."""
    discount: Term


class Look(NamedTuple):
    """One node of a tree, at one moment."""

    facts: Facts
    stats: Stats
    children_n: Term
    """The sum over all its children, however many."""
    children_w: Term
    in_play: Term
    """It is the root, or lies below it in the game."""
    is_root: Term
    root_mover: Term
    root_is_reused: Term

    def for_root(self, value: Term) -> Term:
        """From player +1's view to that of whoever moves at the root, or back."""
        return choose(self.root_mover == 1, value, -value)

    @property
    def has_own_sample(self) -> Term:
        """An iteration attached it. A fresh root is attached by none."""
        return all_of(self.stats.attached, choose(self.is_root, self.root_is_reused, True))


class Visit(NamedTuple):
    """An iteration, as it concerns one node."""

    on_path: Term
    is_leaf: Term
    worth: Term
    """The iteration's return from the move into the node on, for player +1."""
    cancel: Term
    reported: Term
    """What the model counts this one iteration as."""

    @property
    def reached_backup(self) -> Term:
        return any_of(self.cancel == IN_BACKUP, self.cancel == NEVER)


class Statement(NamedTuple):
    """What must hold of every node in every run."""

    always: Callable[[Look], Term] = lambda look: True
    of_iteration: Callable[[Look, Visit, Look], Term] = lambda before, visit, after: True
    of_move: Callable[[Look, Look], Term] = lambda before, after: True
