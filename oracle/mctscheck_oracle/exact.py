"""Values as exact fractions, for games in which values are averaged."""

from fractions import Fraction
from functools import lru_cache
from math import isfinite

from mctscheck_spec.game import InputError

LARGEST_DENOMINATOR = 10**6


@lru_cache(maxsize=4096)
def exact(number: float) -> Fraction:
    """The simple fraction that `number` was rounded from, as 1/3 for 0.333...; else its own."""
    if not isfinite(number):
        raise InputError(f"a payoff or a probability is {number}, not a finite number")
    own = Fraction(number if isinstance(number, int | Fraction) else float(number))
    simple = own.limit_denominator(LARGEST_DENOMINATOR)
    return simple if isinstance(number, float) and float(simple) == number else own
