"""The vocabulary of code that runs both as it stands and compiled. Imports no numba."""

from collections.abc import MutableSequence
from functools import lru_cache
from typing import Any, TypeVar

Class = TypeVar("Class", bound=type)

WORD_BITS = 62
"""How many bits of a compiled integer a game may use, leaving room for a sign and a carry."""

COMPILABLE: set[type] = set()


def compilable(cls: Class) -> Class:
    """Mark a NamedTuple, a game or a part of a search, as safe to compile.

    Compiled integers have 64 bits and overflow silently. A game whose larger sizes would
    overflow says so with a method `fits_in_words()`.
    """
    if not (issubclass(cls, tuple) and getattr(cls, "_fields", ())):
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


def stopped(flag: MutableSequence[int]) -> bool:
    """Whether `flag[0]` is set. Compiled, it counts calls in `flag[1]` to let Ctrl-C in."""
    return flag[0] != 0


def has_chance(game: Any) -> bool:
    """Whether chance may move somewhere in `game`."""
    rows = getattr(game, "states", None)
    if isinstance(rows, tuple) and rows and hasattr(rows[0], "chance"):
        return any(row.chance for row in rows)
    return hasattr(game, "chance")
