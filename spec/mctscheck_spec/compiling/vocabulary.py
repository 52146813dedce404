"""The vocabulary of code that runs both as it stands and compiled. Imports no numba."""

from array import array
from collections.abc import Callable, MutableSequence, Sequence
from functools import lru_cache
from operator import itemgetter
from threading import get_ident, main_thread
from typing import TypeAlias, TypeVar

Class = TypeVar("Class", bound=type)

Flag: TypeAlias = MutableSequence[int]
"""Asks work to stop; see `stopped`. Once set it stays set."""

CALLS_BETWEEN_SIGNALS = 1 << 16
"""A few milliseconds of work at most."""

WORD_BITS = 62
"""How many bits of a compiled integer a game may use, leaving room for a sign and a carry."""

COMPILABLE: set[type] = set()

# Functions of C, which cost an interpreted search half as much as functions of Python.
bit_length = int.bit_length
count_bits = int.bit_count
stopped: Callable[[Flag], int] = itemgetter(0)
"""Whether `flag[0]` is set. Compiled, it counts down `flag[1]`, and at 0 lets Ctrl-C in."""


def compilable(cls: Class) -> Class:
    """Mark a NamedTuple, a game or a part of a search, as safe to compile.

    Compiled integers have 64 bits and overflow silently. A game whose larger sizes would
    overflow says so with a method `fits_in_words()`.
    """
    if not (issubclass(cls, tuple) and getattr(cls, "_fields", None)):
        raise TypeError(f"@compilable needs a NamedTuple with at least one field, not {cls!r}")
    for name in ("__copy__", "__deepcopy__"):
        setattr(cls, name, _itself)
    COMPILABLE.add(cls)
    return cls


def _itself(self: object, memo: object = None) -> object:
    return self


def bits(mask: int) -> list[int]:
    """The positions of the set bits, ascending. Compiled, the mask itself stands for the list."""
    return list(_cached_positions(mask) if mask < 1 << 64 else _positions(mask))


def _positions(mask: int) -> tuple[int, ...]:
    return tuple(place for place, digit in enumerate(reversed(bin(mask))) if digit == "1")


_cached_positions = lru_cache(maxsize=4096)(_positions)


def span(items: Sequence[int], start: int, stop: int) -> list[int]:
    """A slice of an array. Compiled, a pointer and a length stand for the list."""
    return list(items[start:stop])


def prefetch(items: Sequence[int], index: int) -> None:
    """Compiled, asks the processor to start loading `items[index]`."""


def new_flag() -> Flag:
    # Long enough to keep two threads' flags on different cache lines.
    return array("q", bytes(128))


def heed_signals(flag: Flag) -> None:
    """Start the countdown. Other threads get no signals, and would wait for the GIL in vain."""
    flag[1] = CALLS_BETWEEN_SIGNALS if get_ident() == main_thread().ident else -1
