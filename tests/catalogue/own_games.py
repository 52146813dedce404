"""Games that engines bring along. The first few are quick, for checking the whole catalogue."""

import random
import sys
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path


def cells(bits):
    found = []
    while bits:
        lowest = bits & -bits
        found.append(lowest.bit_length() - 1)
        bits ^= lowest
    return found


class Stones:
    """A state is (the mover's stones, the other's, the mover, the empty cells, the winner)."""

    def initial(self):
        free = tuple(r * self.stride + c for r in range(self.size) for c in range(self.size))
        return 0, 0, 1, free, 0

    def actions(self, state):
        return [] if state[4] else list(state[3])

    def apply(self, state, cell):
        (own, other, player, free, _), cell = state, int(cell)
        own, place = own | 1 << cell, free.index(cell)
        winner = player if self.wins(own, cell, player) else 0
        return other, own, -player, free[:place] + free[place + 1 :], winner

    def player(self, state):
        return state[2]

    def payoff(self, state):
        return state[4]

    def describe(self, state):
        black, white = state[:2] if state[2] == 1 else state[1::-1]
        rows = (range(r * self.stride, r * self.stride + self.size) for r in range(self.size))
        marks = ((".XO"[(black >> c & 1) - (white >> c & 1)] for c in row) for row in rows)
        return "\n".join(map(" ".join, marks))


class Hex(Stones):
    def __init__(self, size=11):
        self.size, self.stride = size, size + 1
        top = (1 << size) - 1
        left = sum(1 << row * self.stride for row in range(size))
        self.edges = {1: (top, top << (size - 1) * self.stride), -1: (left, left << size - 1)}

    def wins(self, stones, cell, player):
        group, before, down = 1 << cell, 0, self.stride
        while group != before:
            before, pair = group, group | group >> 1
            group = stones & (pair | pair << down | (group | group << 1) >> down | group << 1)
        return all(group & edge for edge in self.edges[player])


class Gomoku(Stones):
    def __init__(self, size=9):
        self.size, self.stride = size, size + 1

    def wins(self, stones, cell, player):
        for step in (1, self.stride - 1, self.stride, self.stride + 1):
            pairs = stones & stones >> step
            if pairs & pairs >> 2 * step & stones >> 4 * step:
                return True
        return False


class Othello:
    """On rows of nine bits. A state is (the mover's discs, the other's, the mover, its moves)."""

    BOARD = sum(0xFF << 9 * row for row in range(8))
    PASS = 72

    def initial(self):
        return self.state(1 << 31 | 1 << 39, 1 << 30 | 1 << 40, 1)

    def state(self, own, other, player):
        moves = cells(self.placements(own, other))
        return own, other, player, tuple(moves or [self.PASS] * bool(self.placements(other, own)))

    def placements(self, own, other):
        found = 0
        for step in (1, 8, 9, 10):
            up, down = own << step & other, own >> step & other
            while up or down:
                up, down = up << step, down >> step
                found |= up | down
                up, down = up & other, down & other
        return found & self.BOARD & ~(own | other)

    def actions(self, state):
        return list(state[3])

    def apply(self, state, cell):
        (own, other, player, _), cell = state, int(cell)
        flipped = 0 if cell == self.PASS else 1 << cell
        for step in () if cell == self.PASS else (1, 8, 9, 10, -1, -8, -9, -10):
            run, at = 0, cell + step
            while at >= 0 and other >> at & 1:
                run, at = run | 1 << at, at + step
            flipped |= run if at >= 0 and own >> at & 1 else 0
        return self.state(other & ~flipped, own | flipped, -player)

    def player(self, state):
        return state[2]

    def payoff(self, state):
        lead = state[2] * (state[0].bit_count() - state[1].bit_count())
        return (lead > 0) - (lead < 0)


def Chess():
    """That of examples/python_chess.py."""
    sys.path.append(str(Path(__file__).parents[2] / "examples"))
    return import_module("python_chess").Chess()


class Chase:
    """Few lines end early, as in chess: a fox hunts a hare round a ring, for 40 moves at most."""

    def initial(self):
        return 0, 20, 1, 0

    def actions(self, state):
        return [] if state[0] == state[1] or state[3] == 40 else [1, 2, 3, 4, 5, 36, 37, 38, 39]

    def apply(self, state, step):
        return state[1], (state[0] + step) % 41, -state[2], state[3] + 1

    def player(self, state):
        return state[2]

    def payoff(self, state):
        return -state[2] if state[0] == state[1] else 0


class Kalah:
    """Extra turns and scores. A state is a list, and so is not hashable."""

    def initial(self):
        return [[3, 3, 3, 3, 0, 3, 3, 3, 3, 0], 1]

    def actions(self, state):
        pits, player = state
        if not (any(pits[:4]) and any(pits[5:9])):
            return []
        return [pit for pit in (range(4) if player == 1 else range(5, 9)) if pits[pit]]

    def apply(self, state, pit):
        pits, player = state[0][:], state[1]
        seeds, pits[pit], store = pits[pit], 0, 4 if player == 1 else 9
        while seeds:
            pit = (pit + 1) % 10
            if pit != 13 - store:
                pits[pit], seeds = pits[pit] + 1, seeds - 1
        return [pits, player if pit == store else -player]

    def player(self, state):
        return state[1]

    def payoff(self, state):
        return (sum(state[0][:5]) - sum(state[0][5:])) / 24


class DiceRace:
    """Step 2 for sure, or roll for 1 or 4. Actions are words, listed in no fixed order."""

    def initial(self):
        return {"ahead": (0, 0), "player": 1, "rolling": False}

    def actions(self, state):
        if max(state["ahead"]) >= 14:
            return []
        return list({"one", "four"} if state["rolling"] else {"step", "roll", "crawl"})

    def apply(self, state, action):
        if action == "roll":
            return state | {"rolling": True}
        gain = {"step": 2, "crawl": 1, "one": 1, "four": 4}[action]
        first, second = state["ahead"]
        ahead = (first + gain, second) if state["player"] == 1 else (first, second + gain)
        return {"ahead": ahead, "player": -state["player"], "rolling": False}

    def player(self, state):
        return 0 if state["rolling"] else state["player"]

    def chance(self, state, action):
        return 0.6 if action == "one" else 0.4

    def payoff(self, state):
        return 1 if state["ahead"][0] >= 14 else -1


@dataclass
class Take:
    """An action that is equal to its like, but has neither a hash nor an order."""

    heap: int
    count: int


class Heaps:
    def __init__(self, sizes, player):
        self.sizes, self.player = sizes, player


class Nim:
    """States are equal only to themselves, and print as their address."""

    def initial(self):
        return Heaps([2, 3, 4, 5], 1)

    def actions(self, state):
        return [Take(h, n) for h, size in enumerate(state.sizes) for n in (2, 1) if n <= size]

    def apply(self, state, take):
        sizes = list(state.sizes)
        sizes[take.heap] -= take.count
        return Heaps(sizes, -state.player)

    def player(self, state):
        return state.player

    def payoff(self, state):
        return -state.player


class Corridor:
    """Nobody ever has a choice, and nobody wins."""

    def initial(self):
        return 0

    def actions(self, state):
        return [None] if state < 5 else []

    def apply(self, state, action):
        return state + 1

    def player(self, state):
        return -1 if state % 2 else 1

    def payoff(self, state):
        return 0


class NimInPlace(Nim):
    def apply(self, state, take):
        state.sizes[take.heap] -= take.count
        return Heaps(state.sizes, -state.player)


class NimByLuck(Nim):
    def apply(self, state, take):
        return super().apply(state, random.choice(self.actions(state)))


class NimForPlayersZeroAndOne(Nim):
    def player(self, state):
        return max(state.player, 0)


class KalahInSeeds(Kalah):
    def payoff(self, state):
        return 24 * super().payoff(state)


class EndlessCorridor(Corridor):
    def actions(self, state):
        return [None]


FAULTY = {
    "NimInPlace": ("game.pure", "changed the state that it was given"),
    "NimByLuck": ("game.markov", "the same moves gave two states"),
    "NimForPlayersZeroAndOne": ("game.finite", "player() gave 0"),
    "KalahInSeeds": ("game.finite", "divide a score by the largest possible"),
    "EndlessCorridor": ("game.finite", "has not ended after 10,000 moves"),
}
