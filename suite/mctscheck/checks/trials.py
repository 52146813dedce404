"""Deciding over seeds whether an engine finds an optimal move."""

from collections import Counter
from collections.abc import Callable, Collection
from random import Random
from typing import NamedTuple, TypeVar

from mctscheck.cases import Position, Search
from mctscheck.checks.bench import Answer, Bench
from mctscheck.checks.probes import SEEDS
from mctscheck.checks.statistics import MISSES_TO_FAIL, TRIALS
from mctscheck.checks.violation import Violation

Failure = TypeVar("Failure")

BUDGET = 150
RAISES = (10, 50)
"""A miss multiplies the budget by these in turn; only misses at the last one count."""
_TRIALS_A_MISS = 6
"""An engine that misses less often than once in this many trials is let off early."""
_LEAD_OF_A_WRONG_MODE = 4


class Misses(NamedTuple):
    answers: list[Answer]
    trials: int
    iterations: int
    best: Collection[int]

    @property
    def move(self) -> int | None:
        return Counter(answer.action for answer in self.answers).most_common(1)[0][0]

    @property
    def answer(self) -> Answer:
        return next(answer for answer in self.answers if answer.action == self.move)

    def violation(
        self, cause: str | None, *evidence: str, signature: str | None = None
    ) -> Violation:
        best = ", ".join(map(str, self.best))
        moves = " or ".join(map(str, sorted({answer.action or 0 for answer in self.answers})))
        summary = (
            f"chose {moves} in {len(self.answers)} of {self.trials} seeds, at "
            f"{self.iterations:,} iterations; the "
            + (f"only optimal move is {best}" if len(self.best) == 1 else f"optimal are {best}")
        )
        tree = self.answer.tree
        node = tree.child(self.move) if tree else None
        return Violation(
            summary, cause, evidence, node, self.answer.position, self.move, signature=signature
        )


def probes_of(bench: Bench, purpose: str, positions: list[Position]) -> list[Search]:
    rng = bench.rng(f"{purpose} seeds")
    return [Search(position, BUDGET, rng.randrange(SEEDS)) for position in positions]


def misses(bench: Bench, probe: Search, best: Collection[int], screen: int = 1) -> Misses | None:
    """None if the engine finds a move of `best` in `screen` seeds, or with more iterations."""
    rng = Random(probe.seed)

    def trial(iterations: int) -> Answer | None:
        return _trial(bench, probe.position, iterations, best, rng)

    screen = bench.options.scaled(screen)
    for factor, count in ((1, screen), (RAISES[0], screen + 1)):
        if not any(trial(probe.iterations * factor) for _ in range(count)):
            return None
    iterations = probe.iterations * RAISES[-1]
    wrong, count = failures(lambda: trial(iterations))
    return Misses(wrong, count, iterations, best) if len(wrong) == MISSES_TO_FAIL else None


def failures(trial: Callable[[], Failure | None]) -> tuple[list[Failure], int]:
    """The failures and the number of trials, once the failures are enough or plainly too few."""
    wrong: list[Failure] = []
    count = 0
    while len(wrong) < MISSES_TO_FAIL and count < min(TRIALS, _TRIALS_A_MISS * (len(wrong) + 1)):
        count += 1
        if failure := trial():
            wrong.append(failure)
    return wrong, count


def _trial(
    bench: Bench, position: Position, iterations: int, best: Collection[int], rng: Random
) -> Answer | None:
    """The answer, if it is wrong. An engine that samples is asked until its mode is plain."""
    lead = _LEAD_OF_A_WRONG_MODE if bench.declared.samples else 1
    right = 0
    wrong: Counter[int | None] = Counter()
    while right <= max(wrong.values(), default=0):
        answer = bench.search(Search(position, iterations, rng.randrange(SEEDS)))
        if answer.action in best:
            right += 1
            continue
        wrong[answer.action] += 1
        if wrong[answer.action] - right == lead:
            return answer
    return None
