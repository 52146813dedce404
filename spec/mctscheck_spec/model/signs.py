"""Whose view each value takes, and how children are ranked."""

from typing import NamedTuple

from mctscheck_spec.model.logic import Term, all_of, any_of, choose


class Child(NamedTuple):
    action: Term
    n: Term
    w: Term
    """For the root player."""
    bonus: Term
    """sqrt(ln(N_parent)/N). To the proofs it is any number that is not negative."""


def ranks_first(value: Term, action: Term, rival_value: Term, rival_action: Term) -> Term:
    return any_of(value > rival_value, all_of(value == rival_value, action < rival_action))


class Signs:
    """A `mark` is +1 where the root player moves, and -1 where the opponent does."""

    def mark(self, mover: Term, root_player: Term) -> Term:
        return choose(mover == root_player, 1, -1)

    def outcome(self, payoff: Term, root_player: Term) -> Term:
        """A payoff for player +1, as the root player sees it."""
        return choose(root_player == 1, payoff, -payoff)

    def gain(self, outcome: Term, mark: Term) -> Term:
        """What a node with this mark adds to its W: the same at every level."""
        return outcome

    def score(self, mark: Term, child: Child, c: Term) -> Term:
        """UCT's score of `child`, under a parent with this mark."""
        return choose(mark == 1, child.w, -child.w) / child.n + c * child.bonus

    def selects(self, mark: Term, child: Child, rival: Child, c: Term) -> Term:
        """Whether the descent takes `child` rather than `rival`."""
        return ranks_first(
            self.score(mark, child, c), child.action, self.score(mark, rival, c), rival.action
        )

    def plays(self, child: Child, rival: Child) -> Term:
        """Whether the final move is `child` rather than `rival`."""
        return ranks_first(child.n, child.action, rival.n, rival.action)

    def flipped_total(self, w: Term) -> Term:
        return -w

    def flipped_mark(self, mark: Term) -> Term:
        return -mark
