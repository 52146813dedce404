"""Where the solvers remember a pair of numbers for each position."""

from array import array
from typing import Any, NamedTuple, Protocol

from mctscheck_spec.checked import require_hashable
from mctscheck_spec.compiling.vocabulary import Flag, compilable, prefetch, span, stopped, tag

type Pair = tuple[Any, Any]


class Memo(Protocol):
    def get(self, game: Any, state: Any, /) -> tuple[bool, Pair]:
        """Whether `state` is known, and if so its pair."""

    def put(self, game: Any, state: Any, pair: Pair, /) -> None: ...

    def expect(self, game: Any, state: Any, actions: list[int], /) -> None:
        """A hint that the states after `actions` are about to be looked up."""

    def positions(self) -> int:
        """How many have been stored."""


class DictMemo:
    def __init__(self) -> None:
        self.pairs: dict[Any, Pair] = {}

    def get(self, game: Any, state: Any, /) -> tuple[bool, Any]:
        try:
            pair = self.pairs.get(state)
        except TypeError:
            require_hashable(state)
            raise
        return pair is not None, pair

    def put(self, game: Any, state: Any, pair: Pair, /) -> None:
        self.pairs[state] = pair

    def expect(self, game: Any, state: Any, actions: list[int], /) -> None:
        pass

    def positions(self) -> int:
        return len(self.pairs)


class NoMemo(DictMemo):
    """Only counts, so a position is searched again by every line that reaches it."""

    count = 0

    def put(self, game: Any, state: Any, pair: Pair, /) -> None:
        self.count += 1

    def positions(self) -> int:
        return self.count


PAIR = 2
"""A row of a KeyedMemo holds a state's tag, whose first word is 0 in an empty row, and a pair."""

GOLDEN = 0x278DDE6E5FD29F05
"""2**62 divided by the golden ratio: multiplying by it spreads similar keys."""


@compilable
class KeyedMemo(NamedTuple):
    """An open-addressed table over `game.key(state)`. Its owner keeps it from filling up."""

    tags: Any
    numbers: Any
    """The same memory as floats, so that a row costs one cache miss."""
    shift: int
    size: array[int]

    def home(self, words: Any) -> int:
        mixed = 0
        for index in range(len(words)):
            mixed = (mixed + (mixed >> 31) + words[index]) * GOLDEN & (1 << 62) - 1
        return (len(words) + PAIR) * (mixed >> self.shift)

    def row(self, words: Any) -> int:
        """Where the tag `words` is, or would go."""
        row, step = self.home(words), len(words) + PAIR
        while self.tags[row] != 0 and not self.holds(row, words):
            row = row + step if row + step < len(self.tags) else 0
        return row

    def holds(self, row: int, words: Any) -> bool:
        same = True
        for index in range(len(words)):
            same &= self.tags[row + index] == words[index]
        return same

    def get(self, game: Any, state: Any, /) -> tuple[bool, Pair]:
        words = tag(game.key(state))
        row = self.row(words)
        first = row + len(words)
        return self.tags[row] != 0, (self.numbers[first], self.numbers[first + 1])

    def put(self, game: Any, state: Any, pair: Pair, /) -> None:
        self.write(tag(game.key(state)), pair)

    def write(self, words: Any, pair: Pair) -> None:
        row = self.row(words)
        self.size[0] += self.tags[row] == 0
        for index in range(len(words)):
            self.tags[row + index] = words[index]
        self.numbers[row + len(words)], self.numbers[row + len(words) + 1] = pair

    def expect(self, game: Any, state: Any, actions: list[int], /) -> None:
        for index in range(len(actions)):
            prefetch(self.tags, self.home(tag(game.key(game.apply(state, actions[index])))))

    def positions(self) -> int:
        return self.size[0]


def capacity(memo: KeyedMemo) -> int:
    """Beyond three quarters full, the probes grow long."""
    return (1 << 62 - memo.shift) * 3 // 4


def keyed_memo(positions: int, tag_words: int) -> KeyedMemo:
    """An empty memo with a capacity of at least `positions`."""
    import numpy as np

    width = ((4 * positions - 1) // 3).bit_length()
    words = np.zeros(tag_words + PAIR << width, np.int64)
    return KeyedMemo(words.data, words.view(float).data, 62 - width, array("q", [0]))


def copy_rows(old: KeyedMemo, new: KeyedMemo, tag_words: int, flag: Flag) -> None:
    for row in range(0, len(old.tags), tag_words + PAIR):
        if old.tags[row] != 0 and not stopped(flag):
            first = row + tag_words
            new.write(span(old.tags, row, first), (old.numbers[first], old.numbers[first + 1]))
