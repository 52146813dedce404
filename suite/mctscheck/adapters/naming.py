"""Names and an order for a game's actions, the same in every process however they are listed."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum
from itertools import pairwise
from numbers import Integral
from typing import Any

from mctscheck.subgames import Name

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_DEEPEST = 4
_LARGEST = 2**53
"""JSON holds no larger int exactly."""


def name_for(action: Any) -> Name:
    if type(action) is int or (
        isinstance(action, Integral) and not isinstance(action, bool | Enum)
    ):
        return int(action) if abs(int(action)) < _LARGEST else str(action)
    return text_of(action)


def text_of(value: Any, depth: int = _DEEPEST) -> str:
    """As `str`, but with sets in order, and with an object's fields in place of its address."""
    if type(value) in (tuple, list, set, frozenset):
        parts = [text_of(part, depth - 1) for part in value] if depth else ["..."]
        ordered = isinstance(value, tuple | list)
        return f"({', '.join(parts)})" if ordered else f"{{{', '.join(sorted(parts))}}}"
    if not _ADDRESS.search(text := str(value)):
        return text
    names = getattr(value, "__dict__", None) or getattr(value, "__slots__", ())
    fields = (f"{n}={text_of(getattr(value, n, None), depth - 1)}" for n in names if depth)
    return f"{type(value).__name__}({', '.join(fields)})"


def has_text(value: Any) -> bool:
    return not _ADDRESS.search(str(value))


def by_name(actions: Iterable[Any]) -> dict[Name, Any]:
    """In ascending order: the actions' own where they have one, else that of their names."""
    listed = list(actions)
    if {*map(type, listed)} <= {int} and max(map(abs, listed), default=0) < _LARGEST:
        listed.sort()
        return dict(zip(listed, listed, strict=True))
    pairs = sorted(((name_for(each), each) for each in listed), key=lambda pair: _rank(pair[0]))
    with suppress(TypeError, ValueError):
        natural = sorted(pairs, key=lambda pair: pair[1])
        if all(lower[1] < higher[1] for lower, higher in pairwise(natural)):
            pairs = natural
    if len(unique := dict(pairs)) == len(pairs):
        return unique
    seen: Counter[Name] = Counter()
    unique = {}
    for name, action in pairs:
        seen[name] += 1
        unique[name if seen[name] == 1 else f"{name} #{seen[name]}"] = action
    return unique


def _rank(name: Name) -> tuple[bool, Name]:
    return isinstance(name, str), name
