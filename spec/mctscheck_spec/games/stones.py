"""Games of taking stones. Whoever cannot move loses, or in the misere form wins.

Every state ends with the player to move. `key` packs a state into one integer for the solver.
"""

from typing import NamedTuple

from mctscheck_spec.compiling.vocabulary import WORD_BITS, bits, compilable
from mctscheck_spec.game import CHANCE

type Pair = tuple[int, int]
type Triple = tuple[int, int, int]


def stuck(player: int, misere: bool) -> float:
    """The payoff for player +1 when `player` has no move."""
    return float(player if misere else -player)


def low_bits(count: int) -> int:
    return (1 << count) - 1


@compilable
class Stones(NamedTuple):
    """One heap. A state is (stones left, player); an action is the number taken."""

    stones: int = 4
    takes: int = 0b110
    """Bit k is set if k stones may be taken."""
    most: int = 2
    """The highest bit of `takes`."""
    misere: bool = False

    def initial(self) -> Pair:
        return self.stones, 1

    def actions(self, state: Pair, /) -> list[int]:
        return bits(self.takes if state[0] >= self.most else self.takes & low_bits(state[0] + 1))

    def apply(self, state: Pair, action: int, /) -> Pair:
        return state[0] - action, -state[1]

    def player(self, state: Pair, /) -> int:
        return state[1]

    def payoff(self, state: Pair, /) -> float:
        return stuck(state[1], self.misere)

    def key(self, state: Pair, /) -> int:
        return 2 * state[0] + (state[1] < 0)

    def fits_in_words(self) -> bool:
        return self.most < WORD_BITS and self.stones.bit_length() < WORD_BITS

    def describe(self, state: Pair, /) -> str:
        return f"{state[0]:,} left"


@compilable
class Nim(NamedTuple):
    """Several heaps, whose stones are numbered from 0 through all of them.

    A state is (a bit for each stone left, player). An action takes that stone, and with it the
    higher ones of its heap.
    """

    stones: int
    tops: int
    """A bit for the highest stone of each heap."""
    misere: bool = False

    def initial(self) -> Pair:
        return low_bits(self.stones), 1

    def actions(self, state: Pair, /) -> list[int]:
        return bits(state[0])

    def apply(self, state: Pair, action: int, /) -> Pair:
        above = self.tops >> action
        return state[0] & ~((above ^ (above - 1)) << action), -state[1]

    def player(self, state: Pair, /) -> int:
        return state[1]

    def payoff(self, state: Pair, /) -> float:
        return stuck(state[1], self.misere)

    def key(self, state: Pair, /) -> int:
        return 2 * state[0] + (state[1] < 0)

    def fits_in_words(self) -> bool:
        return self.stones < WORD_BITS

    def heaps(self, state: Pair, /) -> list[int]:
        """The stones left in each heap."""
        ends = [top + 1 for top in bits(self.tops)]
        spans = zip([0, *ends], ends, strict=False)
        return [((state[0] & low_bits(end)) >> start).bit_count() for start, end in spans]

    def describe(self, state: Pair, /) -> str:
        return "heaps " + ", ".join(map(str, self.heaps(state)))


@compilable
class Kayles(NamedTuple):
    """A row of pins. A state is (a bit for each standing pin, player).

    Action i knocks down pin i; action `pins` + i knocks down pins i and i + 1.
    """

    pins: int
    misere: bool = False

    def initial(self) -> Pair:
        return low_bits(self.pins), 1

    def actions(self, state: Pair, /) -> list[int]:
        standing = state[0]
        return bits(standing | (standing & standing >> 1) << self.pins)

    def apply(self, state: Pair, action: int, /) -> Pair:
        hit = 1 << action if action < self.pins else 3 << (action - self.pins)
        return state[0] & ~hit, -state[1]

    def player(self, state: Pair, /) -> int:
        return state[1]

    def payoff(self, state: Pair, /) -> float:
        return stuck(state[1], self.misere)

    def key(self, state: Pair, /) -> int:
        return 2 * state[0] + (state[1] < 0)

    def fits_in_words(self) -> bool:
        return 2 * self.pins <= WORD_BITS

    def describe(self, state: Pair, /) -> str:
        return "".join(".|"[state[0] >> pin & 1] for pin in range(self.pins))


@compilable
class Wythoff(NamedTuple):
    """Two heaps. A state is (first heap, second heap, player).

    Actions count through taking 1, 2, ... from the first heap, then from the second, then from
    both, with as many actions for each as the heaps have stones at the start.
    """

    first: int
    second: int
    misere: bool = False

    def initial(self) -> Triple:
        return self.first, self.second, 1

    def actions(self, state: Triple, /) -> list[int]:
        first, second = low_bits(state[0]), low_bits(state[1])
        return bits(first | (second | (first & second) << self.second) << self.first)

    def apply(self, state: Triple, action: int, /) -> Triple:
        first, second, player = state
        take = action + 1
        if take <= self.first:
            return first - take, second, -player
        take -= self.first
        if take <= self.second:
            return first, second - take, -player
        take -= self.second
        return first - take, second - take, -player

    def player(self, state: Triple, /) -> int:
        return state[2]

    def payoff(self, state: Triple, /) -> float:
        return stuck(state[2], self.misere)

    def key(self, state: Triple, /) -> int:
        return 2 * (state[0] * (self.second + 1) + state[1]) + (state[2] < 0)

    def fits_in_words(self) -> bool:
        return self.first + self.second + min(self.first, self.second) <= WORD_BITS

    def describe(self, state: Triple, /) -> str:
        return f"heaps {state[0]}, {state[1]}"


@compilable
class DiceStones(NamedTuple):
    """One heap. A turn rolls a die, then takes from 1 stone up to the number rolled.

    A state is (stones left, the roll or 0 before it, whose turn). The first player starts with
    the highest roll in hand.
    """

    stones: int = 10
    sides: int = 3
    misere: bool = False

    def initial(self) -> Triple:
        return self.stones, self.sides, 1

    def actions(self, state: Triple, /) -> list[int]:
        left, roll, _ = state
        return bits(low_bits(self.sides if left > 0 and roll == 0 else min(left, roll)) << 1)

    def apply(self, state: Triple, action: int, /) -> Triple:
        left, roll, turn = state
        return (left, action, turn) if roll == 0 else (left - action, 0, -turn)

    def player(self, state: Triple, /) -> int:
        return CHANCE if state[0] > 0 and state[1] == 0 else state[2]

    def chance(self, state: Triple, action: int, /) -> float:
        return 1 / self.sides

    def payoff(self, state: Triple, /) -> float:
        return stuck(state[2], self.misere)

    def key(self, state: Triple, /) -> int:
        return 2 * (state[0] * (self.sides + 1) + state[1]) + (state[2] < 0)

    def fits_in_words(self) -> bool:
        return self.sides < WORD_BITS and (self.stones * self.sides).bit_length() < WORD_BITS - 1

    def describe(self, state: Triple, /) -> str:
        return f"{state[0]:,} left" + (f", rolled {state[1]}" if state[1] else "")
