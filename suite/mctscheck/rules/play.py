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
from mctscheck.probes.hard import POOL, WEAKEST_MISS_RATE
from mctscheck.rules import observe, probes
from mctscheck.rules.registry import on_each, on_groups

_FEWEST_TRIALS = 2
_MISSES_IN_A_SCREEN = 4
_FOR_EACH_PLY, _FOR_EACH_ACTION = 10, 2
_BATCH_ALLOWANCE = 2


def finds_best(rule: str, screen: int = 1) -> None:
    """Register `rule`: on its probes the move must be optimal, in each of `screen` first seeds."""

    def positions_to_solve(subject: Subject) -> list[Search]:
        positions = subject.probes.play(rule)
        # A probe that loses its opponent may no longer be one that sound engines solve.
        if subject.habits.plays_alone and rule.startswith("play."):
            positions = [position for position in positions if _ends_at_once(position)]
        searches = [s for s in probes.to_solve(subject, rule, positions) if _can_miss(s)]
        if subject.declared.own_games:
            return (
                searches  # A found position isolates nothing, so a short search is right by luck.
            )
        # The first keeps its whole budget, for faults that show only in a longer search.
        whole = subject.options.effort != "quick"
        sized = map(_sized_to_its_game, subject.options.thinned(searches[whole:]))
        return [*searches[:whole], *sized]

    misses = partial(observe.misses, screen=screen)
    on_each(rule, positions_to_solve, misses, shrinks=False)(require_no_misses)


def _sized_to_its_game(search: Search) -> Search:
    """Most engines solve a tiny game in a few iterations. One that does not is given more."""
    position = search.position
    height = facts_of(position.game).below(position.state).height
    enough = _FOR_EACH_PLY * height + _FOR_EACH_ACTION * len(position.actions)
    return replace(search, iterations=int(min(search.iterations, enough)))


def _ends_at_once(position: Position) -> bool:
    return facts_of(position.game).below(position.state).height <= 1


def _can_miss(search: Search) -> bool:
    """Without its draws, a probe may have nothing but losing moves."""
    position = search.position
    return len(facts_of(position.game).best(position.state)) < len(position.actions)


def _hard_pools(subject: Subject) -> Iterator[list[Search]]:
    for pool in subject.probes.hard():
        # A pool is calibrated as it stands, so it is no use once its games have been changed.
        if all(subject.planning.in_sight(subject.observer.as_played(s)) == s for s in pool):
            # Leaves in flight cannot learn from each other, so a batch is worth less.
            factor = _BATCH_ALLOWANCE if subject.habits.batches else 1
            yield [replace(search, iterations=search.iterations * factor) for search in pool]


def _answers_until_clear(subject: Subject, pool: Sequence[Search]) -> list[Answer]:
    """An engine that misses few of the first searches, or plainly too many, is spared the rest."""
    subject.harness.risk.add_tests(1)
    answers: list[Answer] = []
    spared = subject.options.scaled(_FEWEST_TRIALS)
    for search in pool:
        answers.append(subject.observer.run(search))
        missed = sum(map(_is_miss, answers))
        if missed <= (len(answers) - spared) * 2 * WEAKEST_MISS_RATE:
            break
        if _too_many(missed, len(answers), _only_screened(subject)):
            break
    return answers


def _only_screened(subject: Subject, _: object = None) -> bool:
    return subject.trials.proof == "screen"


def _too_many(missed: int, searches: int, screened: bool) -> bool:
    """The count is looked at after each search of a pool, so each look has its share of risk."""
    if screened and missed == searches == _MISSES_IN_A_SCREEN:
        return True
    return at_least(missed, searches, WEAKEST_MISS_RATE) < SIGNIFICANCE / POOL


@on_groups("play.strength", _hard_pools, _answers_until_clear, _only_screened, shrinks=False)
def strength(answers: list[Answer], screened: bool = False) -> int:
    missed = list(filter(_is_miss, answers))
    if not _too_many(len(missed), len(answers), screened):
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
        tentative=not _too_many(len(missed), len(answers), screened=False),
    )


def _is_miss(answer: Answer) -> bool:
    return answer.action not in facts_of(answer.position.game).best(answer.position.state)


finds_best("play.win")
finds_best("play.opponent")
finds_best("play.draw")
finds_best("play.lookahead")
finds_best("play.explore", screen=4)
finds_best("play.converge", screen=2)
finds_best("play.extra-turn")
finds_best("play.graded")
