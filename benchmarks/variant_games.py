"""Games with chance, rewards and hidden cards, each with a namesake in open_spiel."""

from itertools import permutations
from typing import NamedTuple

from mctscheck_spec.games import bits, compilable


@compilable
class Pig(NamedTuple):
    """A state is (the mover's score, the other's, this turn's total, whether a die rolls, turn)."""

    goal: int = 20

    def initial(self):
        return 0, 0, 0, 0, 1

    def actions(self, state):
        own, other, total, rolling, _ = state
        if other >= self.goal:
            return bits(0)
        return bits(0b111111 if rolling else 0b10 if own + total >= self.goal else 0b11)

    def apply(self, state, action):
        own, other, total, rolling, turn = state
        if rolling:
            return (
                (own, other, total + action + 1, 0, turn) if action else (other, own, 0, 0, -turn)
            )
        return (other, own + total, 0, 0, -turn) if action else (own, other, total, 1, turn)

    def player(self, state):
        return 0 if state[3] else state[4]

    def chance(self, state, action):
        return 1 / 6

    def payoff(self, state):
        return float(-state[4])


@compilable
class CliffWalk(NamedTuple):
    """Each step costs 1, and the cliff along the bottom row 100. A state is (row, column, time)."""

    height: int = 4
    width: int = 8
    horizon: int = 100

    def initial(self):
        return self.height - 1, 0, 0

    def actions(self, state):
        row, column, time = state
        return bits(0 if time == self.horizon or (row == self.height - 1 and column > 0) else 15)

    def apply(self, state, action):
        row = min(max(state[0] + (action == 3) - (action == 1), 0), self.height - 1)
        column = min(max(state[1] + (action == 0) - (action == 2), 0), self.width - 1)
        return row, column, state[2] + 1

    def player(self, state):
        return 1

    def reward(self, state, action):
        row, column, _ = self.apply(state, action)
        return -100.0 if row == self.height - 1 and 0 < column < self.width - 1 else -1.0

    def payoff(self, state):
        return 0.0


class Kuhn:
    """A state is (the two cards or None, the passes and bets so far). Payoffs are halved."""

    DEALS = tuple(permutations(range(3), 2))

    def initial(self):
        return None, ""

    def actions(self, state):
        if state[0] is None:
            return list(range(6))
        return [0, 1] if state[1] in ("", "p", "b", "pb") else []

    def apply(self, state, action):
        return (self.DEALS[action], "") if state[0] is None else (state[0], state[1] + "pb"[action])

    def player(self, state):
        return 0 if state[0] is None else (1, -1)[len(state[1]) % 2]

    def chance(self, state, action):
        return 1 / 6

    def payoff(self, state):
        cards, bets = state
        if bets.endswith("bp"):
            return 0.5 if bets == "bp" else -0.5
        return (1 if cards[0] > cards[1] else -1) * (0.5 if bets == "pp" else 1)

    def observation(self, state, player):
        return state[0] and state[0][player < 0], state[1]

    def worlds(self, state):
        mover = self.player(state) < 0
        return [((deal, state[1]), 0.5) for deal in self.DEALS if deal[mover] == state[0][mover]]
