"""A user's game as compiled code takes it.

It passes on only those answers that `CheckedGame` would pass on unchanged. Any other hands the
work back to Python, which puts it right or says what is wrong.
"""

from math import inf
from typing import Any, NamedTuple

from mctscheck_spec.compiling.vocabulary import NotCompilable, compilable, same_type
from mctscheck_spec.game import CHANCE
from mctscheck_spec.probabilities import EXACT, is_plain


@compilable
class Guarded(NamedTuple):
    game: Any
    has_chance: bool

    def actions(self, state: Any, /) -> Any:
        return self.game.actions(state)

    def apply(self, state: Any, action: int, /) -> Any:
        return same_type(state, self.game.apply(state, action))

    def player(self, state: Any, /) -> int:
        player = self.game.player(state)
        if player == 1 or player == -1:
            return int(player)
        actions = self.game.actions(state)
        if player == CHANCE and self.has_chance:
            self.require_plain_odds(state, actions)
            return CHANCE
        if len(actions):
            raise NotCompilable("player(state) is neither +1 nor -1, nor 0 with a method chance")
        return 1

    def require_plain_odds(self, state: Any, actions: Any) -> None:
        total = 0.0
        for index in range(len(actions)):
            odds = self.chance(state, actions[index])
            if not (0 <= odds <= 1 and is_plain(odds)):
                raise NotCompilable("a probability is rounded, or lies outside 0 to 1")
            total += odds
        if len(actions) and abs(total - 1) > EXACT / 2:
            raise NotCompilable("the probabilities of a chance move do not add up to exactly 1")

    def payoff(self, state: Any, /) -> float:
        payoff = float(self.game.payoff(state))
        if not abs(payoff) < inf:
            raise NotCompilable("a payoff is not a finite number")
        return payoff

    def chance(self, state: Any, action: int, /) -> float:
        return float(self.game.chance(state, action))

    def reward(self, state: Any, action: int, /) -> float:
        reward = float(self.game.reward(state, action))
        if not abs(reward) < inf:
            raise NotCompilable("a reward is not a finite number")
        return reward

    def promise(self, state: Any, action: int, /) -> Any:
        return self.game.promise(state, action)

    def key(self, state: Any, /) -> tuple[Any]:
        """The whole state, since nothing could show that a shorter key never collides."""
        return (state,)
