"""Reads the probabilities of one chance move as they were meant, however they were rounded."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import fsum
from typing import Any

EXACT = 1e-12
"""A sum that is this close to 1 is off by no more than floating-point arithmetic makes it."""

MOST_PLACES = 12
FLOAT32_PLACES = 7
LARGEST_DENOMINATOR = 1000

COINCIDENCE = 0.2
"""How often arbitrary decimals may happen to lie beside fractions as simple as those accepted."""


def odds_fault(odds: Sequence[Any]) -> str | None:
    """Why `odds` are no probabilities, as the end of a sentence about their state."""
    if not all(each >= 0 for each in odds) or max(odds) > 1 + EXACT:
        return (
            f"has the probabilities {list(odds)!r:.80}; each must lie from 0 to 1. "
            "If they are weights, divide each by their sum"
        )
    if abs(fsum(intended(tuple(odds))) - 1) > EXACT:
        return (
            f"has probabilities that add up to {fsum(odds):.7g}, not 1. "
            "If they are weights, divide each by their sum"
        )
    return None


@lru_cache(maxsize=4096)
def intended(odds: tuple[Any, ...]) -> tuple[Any, ...]:
    """The probabilities that `odds` were rounded from, as thirds for 0.333 and 0.667.

    Numbers that are too far from adding up to 1 come back as they are.
    """
    if not all(0 <= each <= 1 for each in odds):
        return odds
    error = abs(fsum(odds) - 1)
    if error <= EXACT and all(map(is_plain, odds)):
        return odds
    places = max(map(decimal_places, odds))
    unit = 10.0 ** -(places if places <= MOST_PLACES else FLOAT32_PLACES)
    if fractions := _simple_fractions(odds, unit):
        return fractions
    rounding = max(len(odds) * unit / 2 - EXACT, 1e-6) if places >= 2 else 0
    if EXACT < error < min(rounding, 0.05):
        written = [Fraction(str(each)) for each in odds]
        total = sum(written)
        return tuple(float(each / total) for each in written)
    return odds


def decimal_places(number: float) -> int:
    """How many it takes to write `number`; more than MOST_PLACES for one such as 1 / 3."""
    places, scale = 0, 1.0
    while places <= MOST_PLACES and abs(number * scale - round(number * scale)) > 1e-15 * scale:
        places, scale = places + 1, scale * 10
    return places


def is_plain(number: float) -> bool:
    """Whether `number` shows no sign of rounding: 0.35, 0.125 and 1 / 3 do not; 0.333 does."""
    is_short = _is_multiple(number, 10.0**MOST_PLACES)
    return not is_short or _is_multiple(number, 100.0) or _is_multiple(number, 1024.0)


def _is_multiple(number: float, parts: float) -> bool:
    return round(number * parts) / parts == number


def _simple_fractions(odds: tuple[float, ...], unit: float) -> tuple[float, ...] | None:
    """Fractions that add up to 1, each less than `unit`, the last decimal place, from its odds."""
    for denominator in range(2, LARGEST_DENOMINATOR + 1):
        if denominator * min(2 * denominator * unit, 1) ** (len(odds) - 1) > COINCIDENCE + EXACT:
            break
        shares = [round(each * denominator) for each in odds]
        if sum(shares) == denominator and all(
            abs(share / denominator - each) < 0.99 * unit and (share or not each)
            for share, each in zip(shares, odds, strict=True)
        ):
            return tuple(share / denominator for share in shares)
    return None
