"""Python's Mersenne Twister, for compiled code: it goes on where a `random.Random` stands."""

from __future__ import annotations

from array import array
from random import Random
from typing import NamedTuple

from mctscheck_spec.games.compilable import compilable

WORDS = 624
LAG = 397


@compilable
class Twister(NamedTuple):
    words: array[int]
    """The state, followed by the index of the next word."""

    def choice(self, items: list[int], /) -> int:
        count, shift = len(items), 31
        while count >> (32 - shift):
            shift -= 1
        index = self.draw() >> shift
        while index >= count:
            index = self.draw() >> shift
        return items[index]

    def random(self) -> float:
        high, low = self.draw() >> 5, self.draw() >> 6
        return (high * 67108864 + low) / 9007199254740992.0

    def draw(self) -> int:
        words = self.words
        if words[WORDS] == WORDS:
            twist(words)
        word = words[words[WORDS]]
        words[WORDS] += 1
        word ^= word >> 11
        word ^= word << 7 & 0x9D2C5680
        word ^= word << 15 & 0xEFC60000
        return word ^ word >> 18


def twist(words: array[int]) -> None:
    for index in range(WORDS):
        joined = words[index] & 0x80000000 | words[(index + 1) % WORDS] & 0x7FFFFFFF
        words[index] = words[(index + LAG) % WORDS] ^ joined >> 1 ^ -(joined & 1) & 0x9908B0DF
    words[WORDS] = 0


def continuing(rng: Random) -> Twister:
    return Twister(array("q", rng.getstate()[1]))
