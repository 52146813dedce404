"""Where the solvers remember a pair of numbers for each position."""

from __future__ import annotations

from array import array
from typing import Any, NamedTuple, Protocol, TypeAlias

from mctscheck_spec.compiling.vocabulary import Flag, compilable, prefetch, stopped

Pair: TypeAlias = tuple[Any, Any]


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
        pair = self.pairs.get(state)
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


ROW = 3
"""Words in a row of a KeyedMemo: the tag, which is 0 in an empty row, and the pair."""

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

    def home(self, tag: int) -> int:
        return ROW * ((tag * GOLDEN & (1 << 62) - 1) >> self.shift)

    def row(self, tag: int) -> int:
        """Where `tag` is, or would go."""
        row = self.home(tag)
        while self.tags[row] != tag and self.tags[row] != 0:
            row = row + ROW if row + ROW < len(self.tags) else 0
        return row

    def get(self, game: Any, state: Any, /) -> tuple[bool, Pair]:
        row = self.row(tag_of(game, state))
        return self.tags[row] != 0, (self.numbers[row + 1], self.numbers[row + 2])

    def put(self, game: Any, state: Any, pair: Pair, /) -> None:
        self.write(tag_of(game, state), pair)

    def write(self, tag: int, pair: Pair) -> None:
        row = self.row(tag)
        self.size[0] += self.tags[row] == 0
        self.tags[row] = tag
        self.numbers[row + 1], self.numbers[row + 2] = pair

    def expect(self, game: Any, state: Any, actions: list[int], /) -> None:
        for index in range(len(actions)):
            prefetch(self.tags, self.home(tag_of(game, game.apply(state, actions[index]))))

    def positions(self) -> int:
        return self.size[0]


def tag_of(game: Any, state: Any) -> int:
    key: int = game.key(state)
    return 2 * key + 1


def capacity(memo: KeyedMemo) -> int:
    """Beyond three quarters full, the probes grow long."""
    return len(memo.tags) // ROW * 3 // 4


def keyed_memo(positions: int) -> KeyedMemo:
    """An empty memo with a capacity of at least `positions`."""
    import numpy as np

    width = ((4 * positions - 1) // 3).bit_length()
    words = np.zeros(ROW << width, np.int64)
    return KeyedMemo(words.data, words.view(float).data, 62 - width, array("q", [0]))


def copy_rows(old: KeyedMemo, new: KeyedMemo, flag: Flag) -> None:
    for row in range(0, len(old.tags), ROW):
        if old.tags[row] != 0 and not stopped(flag):
            new.write(old.tags[row], (old.numbers[row + 1], old.numbers[row + 2]))
