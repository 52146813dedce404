"""Exact tests, and the chances of a false alarm that they allow."""

import math

FALSE_ALARM_BOUND = 1e-6
"""For one engine's whole check."""
CALIBRATED_MISS_RATE = 0.01
"""The most often that a sound engine misses a probe's optimal move, at the top budget."""
TRIALS = 30
SIGNIFICANCE = 1e-9
"""For each test of a distribution."""


class Risk:
    """Adds up the chances that the statistical tests made so far accuse a sound engine."""

    def __init__(self, effort: str) -> None:
        # A deep run makes thousands of times as many tests, so each must be stricter.
        self.misses_to_fail = 11 if effort == "deep" else 8
        # Fewer misses are enough where they come sooner. Each such count has its share of the risk.
        self._unlikely = at_least(self.misses_to_fail, TRIALS, CALIBRATED_MISS_RATE) / 4
        self._of_a_probe = sum(
            min(self._unlikely, at_least(misses, TRIALS, CALIBRATED_MISS_RATE))
            for misses in range(1, TRIALS + 1)
            if self.too_many(misses, misses)
        )
        self.total = 0.0

    def too_many(self, misses: int, trials: int) -> bool:
        """Whether no sound engine would have missed a probe so often."""
        return at_least(misses, trials, CALIBRATED_MISS_RATE) <= self._unlikely

    def add_probe(self) -> None:
        self.total += self._of_a_probe

    def add_tests(self, count: int) -> None:
        self.total += count * SIGNIFICANCE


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
