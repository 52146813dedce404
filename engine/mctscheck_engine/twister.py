"""Python's Mersenne Twister, for compiled code: it draws what a `random.Random` would."""

from array import array
from random import Random
from typing import Any, NamedTuple

from mctscheck_spec.compiling import fast
from mctscheck_spec.compiling.vocabulary import compilable

WORDS = 624
LAG = 397
CURSOR, REFILLS, MARKED_CURSOR, MARKED_REFILLS = range(WORDS, WORDS + 4)

UNSEEDED = array("I", [19650218, *[0] * (WORDS + 3)])
for _place in range(1, WORDS):
    _before = UNSEEDED[_place - 1]
    UNSEEDED[_place] = 1812433253 * (_before ^ _before >> 30) + _place & 0xFFFFFFFF


@compilable
class Twister(NamedTuple):
    words: Any
    """32 bits each: 624 outputs, which determine all later ones, and then four counters."""

    def getrandbits(self, count: int, /) -> int:
        return self.draw() >> (32 - count)

    def random(self) -> float:
        high, low = self.draw() >> 5, self.draw() >> 6
        return (high * 67108864 + low) / 9007199254740992.0

    def mark(self) -> None:
        """Note this place, for `rewound`."""
        words = self.words
        words[MARKED_CURSOR], words[MARKED_REFILLS] = words[CURSOR], words[REFILLS]

    def draw(self) -> int:
        words = self.words
        place = words[CURSOR]
        if place == WORDS:
            refill(words)
            words[REFILLS] += 1
            place = 0
        words[CURSOR] = place + 1
        word: int = words[place]
        return word


@compilable
class Marking(NamedTuple):
    """A leaf that marks the generator after each iteration."""

    leaf: Any

    def evaluate(self, game: Any, tree: Any, node: int, state: Any, rng: Any, flag: Any, /) -> Any:
        value = self.leaf.evaluate(game, tree, node, state, rng, flag)
        rng.mark()
        return value


def temper(word: int) -> int:
    word ^= word >> 11
    word ^= word << 7 & 0x9D2C5680
    word ^= word << 15 & 0xEFC60000
    return word ^ word >> 18


def untemper(word: int) -> int:
    word ^= word >> 18
    word ^= word << 15 & 0xEFC60000
    word ^= word << 7 & 0x9D2C5680
    word ^= word << 14 & 0x94284000
    word ^= word << 28 & 0x10000000
    return word ^ word >> 11 ^ word >> 22


def refill(words: Any) -> None:
    """Whole passes are vectorised, so they cost less than tempering each word as it is drawn."""
    for index in range(WORDS):
        words[index] = untemper(words[index])
    twist(words)
    for index in range(WORDS):
        words[index] = temper(words[index])


def twist(words: Any) -> None:
    # In three stretches so that no index needs a remainder.
    for index in range(WORDS - LAG):
        words[index] = mixed(words[index], words[index + 1], words[index + LAG])
    for index in range(WORDS - LAG, WORDS - 1):
        words[index] = mixed(words[index], words[index + 1], words[index + LAG - WORDS])
    words[WORDS - 1] = mixed(words[WORDS - 1], words[0], words[LAG - 1])


def mixed(word: int, following: int, distant: int) -> int:
    joined = word & 0x80000000 | following & 0x7FFFFFFF
    return distant ^ joined >> 1 ^ -(joined & 1) & 0x9908B0DF


def start_from(words: Any, seed: int) -> None:
    """Turn a copy of UNSEEDED into the first outputs of `Random(seed)`, for a seed of 32 bits."""
    word, index = words[0], 1
    for step in range(2 * WORDS - 1):
        spread = word ^ word >> 30
        if step < WORDS:
            word = (words[index] ^ spread * 1664525) + seed & 0xFFFFFFFF
        else:
            word = (words[index] ^ spread * 1566083941) - index & 0xFFFFFFFF
        words[index] = word
        index = index + 1 if index + 1 < WORDS else 1
    words[0] = 0x80000000
    twist(words)
    for index in range(WORDS):
        words[index] = temper(words[index])


def seeded(seed: int | str) -> Twister:
    """As `continuing(Random(seed))`, which would be a fifth of a small search's time."""
    if not (isinstance(seed, int) and seed < 2**32):
        return continuing(Random(seed))
    words = UNSEEDED[:]
    fast.compiled_function(start_from, (), (words, seed))(words, seed)
    return Twister(words)


def continuing(rng: Random) -> Twister:
    """A generator that takes over from `rng`."""
    return Twister(array("I", rng.randbytes(4 * WORDS) + bytes(16)))


def rewound(first_words: Any, twister: Twister) -> Random:
    """A generator at the last mark of `twister`, which started with `first_words`."""
    rng = Random()
    rng.setstate((Random.VERSION, (*map(untemper, first_words[:WORDS]), 0), None))
    for _ in range(twister.words[MARKED_REFILLS]):
        rng.getrandbits(32 * WORDS)
    rng.getrandbits(32 * twister.words[MARKED_CURSOR])
    return rng
