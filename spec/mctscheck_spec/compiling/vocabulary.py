"""The vocabulary of code that runs both as it stands and compiled. Imports no numba."""

from array import array
from collections.abc import Callable, MutableSequence, Sequence
from functools import lru_cache
from operator import itemgetter
from threading import get_ident, main_thread
from time import monotonic
from typing import Any

from mctscheck_spec.game import InputError

type Flag = MutableSequence[int]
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


class NotCompilable(InputError):
    """Compiled code cannot be sure of Python's answer, so the work must run in Python."""


def compilable[Class: type](cls: Class) -> Class:
    """Mark a NamedTuple, a game or a part of a search, as written for the compiler."""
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


def same_type[Value](model: Value, value: Value) -> Value:
    """`value`. The compiler refuses it unless it has the type of `model`, and so never casts it."""
    return value


def tag(key: Any) -> tuple[int, ...]:
    """An integer, or nested tuples of them, as words of which the first is never 0."""
    return (1, *_flattened(key)) if isinstance(key, tuple) else (2 * key + 1,)


def _flattened(key: Any) -> list[int]:
    return [word for part in key for word in _flattened(part)] if isinstance(key, tuple) else [key]


def span(items: Sequence[int], start: int, stop: int) -> list[int]:
    """A slice of an array. Compiled, a pointer and a length stand for the list."""
    return list(items[start:stop])


def prefetch(items: Sequence[int], index: int) -> None:
    """Compiled, asks the processor to start loading `items[index]`."""


def new_flag() -> Flag:
    # Long enough to keep two threads' flags on different cache lines.
    return array("q", bytes(128))


def set_deadline(flag: Flag, moment: float | None) -> None:
    """`moment` is a reading of `time.monotonic`, for `is_overdue`."""
    # The clock may have only just started, and 0 stands for no deadline.
    flag[2] = 0 if moment is None else max(1, min(int(1000 * moment), 2**62))


def is_overdue(flag: Flag) -> bool:
    """Compiled code reads no clock, so there it is never true."""
    return 0 < flag[2] < 1000 * monotonic()


def heed_signals(flag: Flag) -> None:
    """Start the countdown. Other threads get no signals, and would wait for the GIL in vain."""
    flag[1] = CALLS_BETWEEN_SIGNALS if get_ident() == main_thread().ident else -1
