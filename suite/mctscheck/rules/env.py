"""env.*: engines that search by stepping a Gymnasium environment, and copies of it."""

from collections import Counter
from collections.abc import Iterator
from math import inf

from mctscheck.cases import Position, Search
from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Answer
from mctscheck.observe.failures import Symptom, broken
from mctscheck.observe.statistics import implausible
from mctscheck.probes.sketches import after, buried
from mctscheck.probes.source import SEEDS
from mctscheck.rules.registry import on_each
from mctscheck.text import counted
from mctscheck_spec.build import Sketch, Turn, from_sketch
from mctscheck_spec.table import Table

_TIME_LIMIT = 3
_ODDS = (0.3, 0.3, 0.4)
_DRAWS = 200
_WITHOUT_A_NEW_DRAW = 2
"""One draw makes the node, and the root's own playout may make another."""
_BELOW_THE_TREE = 8


def _short_and_long_games(subject: Subject) -> Iterator[Search]:
    """One that ends in time; one whose playouts meet the time limit; one whose tree does."""
    yield Search(Position(from_sketch([[1, -1], -1])), 12, 0)
    long = Position(from_sketch([after(2 * _TIME_LIMIT, payoff) for payoff in (1, -1)]))
    yield from (Search(long, iterations, 0) for iterations in (3, 30))


def _answer_under_a_time_limit(subject: Subject, search: Search) -> Answer:
    game = subject.harness.watch(search.position.game)
    game.max_steps = _TIME_LIMIT
    try:
        return subject.observer.run(search)
    finally:
        game.max_steps = None


@on_each("env.stops", _short_and_long_games, _answer_under_a_time_limit)
def stops(answer: Answer) -> int:
    """The environment itself refuses such a step, so this only says whether any was seen."""
    return bool(answer.calls)


def _rolls(subject: Subject) -> Iterator[Search]:
    """A roll that follows the better move at once; then one that only playouts reach."""
    built, rng = subject.built, subject.built.rng("copies")
    sketches: list[Sketch] = [[Turn(built.arms(1, 1, 1), odds=_ODDS), built.deep(-1)]]
    if (subject.declared.reach or inf) > _BELOW_THE_TREE and not built.merges_lines():
        sketches.append(buried(Turn([1, 1, 1], odds=_ODDS), _BELOW_THE_TREE))
    for sketch in sketches:
        yield Search(Position(from_sketch(sketch, 1, rng)), _DRAWS, rng.randrange(SEEDS))


def _outcomes_drawn(subject: Subject, search: Search) -> tuple[Position, Counter[int]]:
    """How often each state was reached from the roll."""
    table, drawn, rolling = search.position.table, Counter[int](), False
    roll = _roll_in(table)

    def note(method: str, state: int) -> None:
        nonlocal rolling
        if rolling and roll is not None and state in table.states[roll].successors:
            drawn[state] += 1
            rolling = False
        rolling |= (method, state) == ("apply", roll)

    subject.observer.run(search, hook=note)
    subject.harness.risk.add_tests(len(_ODDS))
    return search.position, drawn


def _roll_in(table: Table) -> int | None:
    return next((state for state, row in enumerate(table.states) if row.chance), None)


@on_each("env.copies", _rolls, _outcomes_drawn, shrinks=False)
def copies(observed: tuple[Position, Counter[int]]) -> int:
    position, drawn = observed
    if (roll := _roll_in(position.table)) is None:
        return 0
    if (
        0 < drawn.total() <= _WITHOUT_A_NEW_DRAW
        and roll in position.table.states[position.row].successors
    ):
        summary = (
            f"{_DRAWS} iterations drew the better move's outcome {counted(drawn.total(), 'time')}"
        )
        raise broken(summary, Symptom.OUTCOME_DRAWN_ONCE, position=position)
    row = position.table.states[roll]
    for outcome, odds in sorted(
        zip(row.successors, row.chance, strict=True), key=lambda pair: -drawn[pair[0]]
    ):
        if implausible(drawn[outcome], drawn.total(), odds):
            summary = (
                f"an outcome of probability {odds:g} came up in {drawn[outcome]} of "
                f"{drawn.total()} steps"
            )
            raise broken(summary, position=position, statistical=True)
    return bool(drawn)
