"""What a line is worth, with rewards and a discount. Every value is for player +1."""

from collections.abc import Sequence
from typing import NamedTuple

from mctscheck_spec.model.logic import Term, choose


class Playout(NamedTuple):
    """A playout so far."""

    total: Term = 0
    weight: Term = 1
    """Of the next move's reward."""


class Returns:
    def along(
        self, in_tree: Sequence[Term], in_playout: Sequence[Term], payoff: Term, discount: Term
    ) -> list[Term]:
        """From the rewards of one iteration's moves, the return of each move in the tree."""
        playout = Playout()
        for made, reward in enumerate(in_playout, start=1):
            playout = self.play(playout, reward, made == len(in_playout), payoff, discount)
        later, ends = (playout.total, False) if in_playout else (payoff, True)
        returns = []
        for reward in reversed(in_tree):
            later, ends = self.step_back(reward, ends, later, discount), False
            returns.append(later)
        return returns[::-1]

    def play(
        self, playout: Playout, reward: Term, ends: Term, payoff: Term, discount: Term
    ) -> Playout:
        """A playout adds up forwards. The payoff is paid with the move that `ends` the game."""
        earned = reward + choose(ends, payoff, 0)
        return Playout(playout.total + playout.weight * earned, playout.weight * discount)

    def step_back(self, reward: Term, ends: Term, later: Term, discount: Term) -> Term:
        """A backup adds up backwards. `later` is the next move's return, or else the payoff."""
        return reward + choose(ends, later, discount * later)
