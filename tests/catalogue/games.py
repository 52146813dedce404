"""Games as users write them, sound and faulty."""

from dataclasses import dataclass, field


class Race:
    """Add 1 or 2. Whoever reaches 10 wins. A state is (total, player)."""

    def initial(self):
        return 0, 1

    def actions(self, state):
        return [step for step in (1, 2) if state[0] + step <= 10]

    def apply(self, state, action):
        return state[0] + action, -state[1]

    def player(self, state):
        return state[1]

    def payoff(self, state):
        return -state[1]


class GoesRound(Race):
    def apply(self, state, action):
        return (state[0] + action) % 4, -state[1]


class NeverEnds(Race):
    def actions(self, state):
        return [1]


class PaysTooMuch(Race):
    def payoff(self, state):
        return -10 * state[1]


class OddsFallShort(Race):
    def player(self, state):
        return 0 if state[0] == 3 else state[1]

    def chance(self, state, action):
        return 0.4


class Raises(Race):
    def payoff(self, state):
        return state[2]


@dataclass(unsafe_hash=True)
class Pile:
    total: int = 0
    player: int = 1
    last: int = field(default=0, compare=False)

    def __getitem__(self, index):
        return (self.total, self.player)[index]


class MovesInPlace(Race):
    def initial(self):
        return Pile()

    def apply(self, state, action):
        state.total, state.player = super().apply(state, action)
        return state


class UsesLists(Race):
    def initial(self):
        return [0, 1]


class ForgetsLastMove(Race):
    """A move may not be repeated, but the last one is no part of the state's equality."""

    def initial(self):
        return Pile()

    def actions(self, state):
        return [step for step in (1, 2, 3) if step != state.last and state.total + step <= 10]

    def apply(self, state, action):
        return Pile(*super().apply(state, action), action)


FAULTY = {
    "GoesRound": "game.finite",
    "NeverEnds": "game.finite",
    "PaysTooMuch": "game.finite",
    "OddsFallShort": "game.finite",
    "Raises": "game.finite",
    "MovesInPlace": "game.pure",
    "UsesLists": "game.pure",
    "ForgetsLastMove": "game.markov",
}
