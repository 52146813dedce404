"""The stone game's rules and closed form, and alpha-beta."""

from mctscheck_spec.model.logic import Term, choose, greater

type Subtree = Term | list[Subtree]
"""A value for the player to move there, or the list of children. Players alternate."""


class Stones:
    """Players take from 1 to `most` stones in turn, and whoever takes the last one wins."""

    def take(self, pile: Term, mover: Term, taken: Term) -> tuple[Term, Term]:
        """The pile that is left, and who moves next."""
        return pile - taken, -mover

    def payoff(self, next_mover: Term) -> Term:
        """For player +1, once the pile is empty."""
        return -next_mover

    def spare(self, pile: Term, most: Term) -> Term:
        """The winning move; 0 where the mover is lost."""
        return pile % (most + 1)


class AlphaBeta:
    """Every value and bound is for the player to move at its node."""

    def value(self, tree: Subtree, alpha: Term, beta: Term) -> Term:
        if not isinstance(tree, list):
            return tree
        best = alpha
        for child in tree:
            best = self.absorb(best, beta, self.value(child, *self.window(best, beta)))
        return best

    def window(self, best: Term, beta: Term) -> tuple[Term, Term]:
        """The next child's alpha and beta."""
        return -beta, -best

    def absorb(self, best: Term, beta: Term, child_value: Term) -> Term:
        """After a cut-off the child is not looked at."""
        return choose(best >= beta, best, greater(best, -child_value))
