"""Finding out, over many seeds, whether an engine plays an optimal move."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from mctscheck.cases import Position, Search
from mctscheck.observe.answers import Answer
from mctscheck.observe.failures import Failure, RuleBroken
from mctscheck.observe.limit import Limit
from mctscheck.observe.proof import Proof
from mctscheck.observe.statistics import TRIALS, Risk
from mctscheck.probes.source import SEEDS

BUDGET = 150
_RAISES = (1, 10, 50)
_PATIENCE, _MOST_ITERATIONS = 50, 75_000
"""PUCT can leave an action of prior P untried for 1/(cP)² iterations, and takes as many again to
prefer it. So the last budget is at least `_PATIENCE` times the square of the number of actions."""
_BRIEF_MISSES = 2
_TRIALS_A_MISS = 6
"""An engine that misses less often than once in this many trials is let off early."""
_LEAD_OF_A_WRONG_MODE = 4


class Misses(NamedTuple):
    """The wrong answers among `trials` searches of one position."""

    answers: list[Answer]
    trials: int
    iterations: int
    best: Collection[int]
    tentative: bool = False

    @property
    def move(self) -> int:
        """The commonest wrong move."""
        return Counter(answer.action or 0 for answer in self.answers).most_common(1)[0][0]

    @property
    def answer(self) -> Answer:
        return next(answer for answer in self.answers if answer.action == self.move)


@dataclass(frozen=True, kw_only=True)
class WrongMove(Failure):
    misses: Misses


class Trials:
    def __init__(
        self,
        run: Callable[[Search], Answer],
        risk: Risk,
        limit: Limit,
        may_wait: Callable[[], bool],
        *,
        samples: bool,
    ) -> None:
        """`may_wait` says whether the engine might repeat an action before it has tried all."""
        self._run, self._risk, self._may_wait = run, risk, may_wait
        self._limit = limit
        self._lead = _LEAD_OF_A_WRONG_MODE if samples else 1
        self.proof: Proof = "full"

    def budgets(self, first: int, width: int) -> Iterator[tuple[int, bool]]:
        """Ever larger budgets for a position of `width` actions, and whether each is the last.

        An engine whose limit is below the last may still be right at that limit, but not wrong.
        """
        tried = width
        for budget, last in self._all_budgets(first, width):
            if tried < self._limit.most < budget:
                yield self._limit.most, False
            self._limit.require(budget)
            yield budget, last
            tried = budget

    def _all_budgets(self, first: int, width: int) -> Iterator[tuple[int, bool]]:
        *raised, top = (max(first, BUDGET) * factor for factor in _RAISES)
        yield from ((budget, False) for budget in sorted({first, *raised}))
        patient = min(_PATIENCE * width**2, _MOST_ITERATIONS)
        if patient > top and self._may_wait():
            yield top, False
            top = patient
        yield top, True

    def misses(self, probe: Search, best: Collection[int], screen: int) -> Misses | None:
        """None if the engine finds a move of `best` in `screen` seeds, or with more iterations."""
        rng, position, iterations = Random(probe.seed), probe.position, probe.iterations
        self._risk.add_probe()

        def trial() -> Answer | None:
            return self._wrong_answer(position, iterations, best, rng)

        screened = None
        for iterations, last in self.budgets(probe.iterations, len(position.actions)):
            if last:
                break
            seeds = screen + (iterations > max(probe.iterations, BUDGET))
            if not (found := count_misses(trial, lambda misses, _: misses > 0, seeds)):
                return None
            screened = Misses(*found, iterations, best, tentative=True)
        if self.proof == "screen":
            return screened
        found = count_misses(trial, self._is_decided)
        return found and Misses(*found, iterations, best)

    def _is_decided(self, misses: int, trials: int) -> bool:
        brief = self.proof == "brief" and misses == _BRIEF_MISSES
        return brief or self._risk.too_many(misses, trials)

    def _wrong_answer(
        self, position: Position, iterations: int, best: Collection[int], rng: Random
    ) -> Answer | None:
        """An engine that samples its move is asked until its most frequent move is plain."""
        right = 0
        wrong: Counter[int | None] = Counter()
        while right <= max(wrong.values(), default=0):
            answer = self._run(Search(position, iterations, rng.randrange(SEEDS)))
            if answer.action in best:
                right += 1
                continue
            wrong[answer.action] += 1
            if wrong[answer.action] - right == self._lead:
                return answer
        return None


def count_misses[Miss](
    trial: Callable[[], Miss | None], is_decided: Callable[[int, int], bool], most: int = TRIALS
) -> tuple[list[Miss], int] | None:
    """The misses and the number of trials once they decide; None once they are plainly too few."""
    wrong: list[Miss] = []
    count = 0
    while count < min(most, _TRIALS_A_MISS * (len(wrong) + 1)):
        count += 1
        if miss := trial():
            wrong.append(miss)
            if is_decided(len(wrong), count):
                return wrong, count
    return None


def require_no_misses(misses: Misses | None) -> int:
    """The judge of every rule that asks for an optimal move."""
    if misses is None:
        return 1
    best = ", ".join(map(str, misses.best))
    moves = " or ".join(map(str, sorted({answer.action or 0 for answer in misses.answers})))
    summary = (
        f"chose {moves} in {len(misses.answers)} of {misses.trials} seeds, at "
        f"{misses.iterations:,} iterations; the "
        + (f"only optimal move is {best}" if len(misses.best) == 1 else f"optimal are {best}")
    )
    root = misses.answer.root
    raise RuleBroken(
        WrongMove(
            summary,
            node=root.child(misses.move) if root else None,
            position=misses.answer.position,
            move=misses.move,
            statistical=True,
            tentative=misses.tentative,
            misses=misses,
        )
    )
