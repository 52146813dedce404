"""play.*: the engine's moves, beside the oracle's. probes/sketches.py has the games."""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from mctscheck.cases import Position, Search
from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Answer
from mctscheck.observe.failures import broken
from mctscheck.observe.statistics import SIGNIFICANCE, at_least
from mctscheck.observe.trials import require_no_misses
from mctscheck.probes.facts import facts_of
from mctscheck.probes.hard import WEAKEST_MISS_RATE
from mctscheck.rules import observe, probes
from mctscheck.rules.registry import on_each, on_groups

_FEWEST_TRIALS = 4
_BATCH_ALLOWANCE = 2


def finds_best(rule: str, screen: int = 1) -> None:
    """Register `rule`: on its probes the move must be optimal, in each of `screen` first seeds."""

    def positions_to_solve(subject: Subject) -> list[Search]:
        positions = subject.probes.play(rule)
        # A probe that loses its opponent may no longer be one that sound engines solve.
        if subject.habits.plays_alone and rule.startswith("play."):
            positions = [position for position in positions if _ends_at_once(position)]
        return [search for search in probes.to_solve(subject, rule, positions) if _can_miss(search)]

    misses = partial(observe.misses, screen=screen)
    on_each(rule, positions_to_solve, misses, shrinks=False)(require_no_misses)


def _ends_at_once(position: Position) -> bool:
    return facts_of(position.game).below(position.state).height <= 1


def _can_miss(search: Search) -> bool:
    """Without its draws, a probe may have nothing but losing moves."""
    position = search.position
    return len(facts_of(position.game).best(position.state)) < len(position.actions)


def _hard_pools(subject: Subject) -> Iterator[list[Search]]:
    for pool in subject.probes.hard():
        # A pool is calibrated as it stands, so it is no use once its games have been changed.
        if all(subject.observer.as_played(search) == search for search in pool):
            # Leaves in flight cannot learn from each other, so a batch is worth less.
            factor = _BATCH_ALLOWANCE if subject.habits.batches else 1
            yield [replace(search, iterations=search.iterations * factor) for search in pool]


def _answers_until_clear(subject: Subject, pool: Sequence[Search]) -> list[Answer]:
    """An engine that misses few of the first searches is spared the rest."""
    subject.harness.risk.add_tests(1)
    answers: list[Answer] = []
    for search in pool:
        answers.append(subject.observer.run(search))
        if sum(map(_is_miss, answers)) <= (len(answers) - _FEWEST_TRIALS) * 2 * WEAKEST_MISS_RATE:
            break
    return answers


@on_groups("play.strength", _hard_pools, _answers_until_clear, shrinks=False)
def strength(answers: list[Answer]) -> int:
    missed = list(filter(_is_miss, answers))
    if at_least(len(missed), len(answers), WEAKEST_MISS_RATE) >= SIGNIFICANCE:
        return len(answers)
    first, root = missed[0], missed[0].root
    raise broken(
        f"missed the optimal move in {len(missed)} of {len(answers)} searches of "
        f"{first.case.searches[0].iterations:,} iterations; the weakest sound engine misses at "
        f"most {WEAKEST_MISS_RATE:.0%}",
        node=root.child(first.action) if root else None,
        position=first.position,
        move=first.action,
        statistical=True,
    )


def _is_miss(answer: Answer) -> bool:
    return answer.action not in facts_of(answer.position.game).best(answer.position.state)


finds_best("play.win")
finds_best("play.opponent")
finds_best("play.draw")
finds_best("play.lookahead", screen=2)
finds_best("play.explore", screen=6)
finds_best("play.converge")
finds_best("play.extra-turn")
finds_best("play.graded")
