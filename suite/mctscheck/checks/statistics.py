"""Exact tests, and the chances of a false alarm that they allow."""

import math

CALIBRATED_MISS_RATE = 0.01
TRIALS = 30
MISSES_TO_FAIL = 8
MOST_PROBES = 1000
"""No run has more statistical probes than this."""
SIGNIFICANCE = 1e-9
"""For each test of a distribution; a run has fewer than 200."""


def at_least(hits: int, trials: int, chance: float) -> float:
    """The binomial probability of `hits` or more."""
    if chance in (0, 1):
        return float(hits <= chance * trials)
    return sum(
        math.exp(_log_choose(trials, k) + k * math.log(chance) + (trials - k) * math.log1p(-chance))
        for k in range(hits, trials + 1)
    )


def implausible(hits: int, trials: int, chance: float) -> bool:
    """Whether `hits` is too far from its share of `trials`, in either direction."""
    if hits < chance * trials:
        hits, chance = trials - hits, 1 - chance
    return at_least(hits, trials, chance) < SIGNIFICANCE / 2


def differ(fewer: int, more: int, trials: int, significance: float = SIGNIFICANCE) -> bool:
    """Fisher's exact test, one-sided, on two samples of `trials` each."""
    total = fewer + more
    ways = sum(math.comb(trials, k) * math.comb(trials, total - k) for k in range(more, total + 1))
    return ways / math.comb(2 * trials, total) < significance


def mean_margin(samples: float) -> float:
    """How far a mean of samples in [-1, 1] can plausibly stray, by Hoeffding's inequality."""
    return math.sqrt(2 * math.log(2 / SIGNIFICANCE) / samples)


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
