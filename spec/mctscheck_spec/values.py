"""The value model: who moves, what a step pays, the discount and the range of returns."""

from typing import Any, Literal

from mctscheck_spec.game import CHANCE, Game, has_rewards

Outcome = Literal["win", "draw", "loss"]


class ValueModel:
    """How values add up in one game. A value is for player +1 unless a player is named."""

    def __init__(self, game: Game[Any], least: float = -1.0, greatest: float = 1.0) -> None:
        self.mover = game.player
        """Who moves in a state: +1, -1 or CHANCE."""
        self.discount: float = getattr(game, "discount", 1.0)
        self.rewarded = has_rewards(game)
        """Whether a line is worth anything but its payoff."""
        self.least, self.greatest = least, greatest
        """The range of every return."""
        self._game = game
        self._reward = getattr(game, "reward", None)

    def reward(self, state: Any, action: int) -> float:
        """What the step itself pays."""
        return float(self._reward(state, action)) if self._reward else 0.0

    def through(self, state: Any, action: int, later: float, samples: float = 1) -> float:
        """The return from `state` by `action`, given the return `later` from the next state.

        `later` may be a total of several returns; `samples` then says of how many.
        """
        discount = self.discount
        if discount != 1 and not self._game.actions(self._game.apply(state, action)):
            discount = 1.0  # The payoff comes with the last move.
        return samples * self.reward(state, action) + discount * later

    @staticmethod
    def for_player(player: int, value: float) -> float:
        """`value` in the view of `player`. The same call turns that player's value back."""
        assert player != CHANCE, "chance has no view"
        return value if player == 1 else -value + 0.0

    def outcome(self, player: int, value: float) -> Outcome | None:
        """What `value` means to `player`; None for a graded value between the three."""
        named: dict[float, Outcome] = {self.greatest: "win", 0.0: "draw", self.least: "loss"}
        return named.get(self.for_player(player, value))

    def to_unit(self, total: float, samples: float = 1) -> float:
        """A total of returns, as it is kept on the scale 0..1."""
        return (total - samples * self.least) / (self.greatest - self.least)

    def from_unit(self, total: float, samples: float = 1) -> float:
        return total * (self.greatest - self.least) + samples * self.least
