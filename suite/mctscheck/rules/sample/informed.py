"""A check of play that needs few iterations, and no certain action to be drawn."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from random import Random
from typing import NamedTuple

from mctscheck.cases import Position, Search
from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Answer
from mctscheck.observe.failures import Symptom, Unjudged, broken
from mctscheck.observe.limit import OverLimit
from mctscheck.observe.transcripts import Transcript
from mctscheck.probes.facts import facts_of
from mctscheck.probes.source import SEATS, SEEDS
from mctscheck.rules.registry import on_groups
from mctscheck_spec.build import Sketch, from_sketch

_BUDGET, _LEAST_BUDGET = 48, 16
_TRIALS, _MOST_RIGHT = 40, 2
"""Even a coin is right more often than this, but for a chance below statistics.SIGNIFICANCE."""
_MOST_SEARCHES = 160
_ENOUGH_TO_PASS = _MOST_RIGHT + 1


class Informed(NamedTuple):
    """The searches that had scored an end of every worth."""

    right: list[Answer]
    wrong: list[Answer]


def _tiny_games(subject: Subject) -> Iterator[list[Search]]:
    """Each group is one game for one seat, with its moves in both orders."""
    if (budget := min(_BUDGET, subject.harness.limit.most)) < _LEAST_BUDGET:
        raise OverLimit
    rng, alone = subject.probes.rng("informed"), subject.habits.plays_alone
    orders: list[list[Sketch]] = [[[1, -1, 1, -1], [-1, 1, -1, 1]]]
    # A sampler may know the refutation below one twin, and rightly trust another.
    if subject.declared.draws and not (alone or subject.declared.sampled):
        orders.append([[[1, -1], [0, 0]], [[0, 0], [-1, 1]]])
    for sketches in orders:
        for seat in SEATS[: 2 - alone]:
            tables = (from_sketch(sketch, seat, rng) for sketch in sketches)
            yield [Search(Position(table), budget, rng.randrange(SEEDS)) for table in tables]


def _until_clear(subject: Subject, searches: Sequence[Search]) -> Informed:
    subject.harness.risk.add_tests(1)
    rng, found = Random(searches[0].seed), Informed([], [])
    for _, search in zip(range(_MOST_SEARCHES), cycle(searches)):
        transcript, position = Transcript(), search.position
        again = Search(position, search.iterations, rng.randrange(SEEDS))
        answer = subject.observer.run(again, hook=transcript)
        if not transcript.met:
            raise Unjudged("score through the methods of `game`, so that the calls can be seen")
        rows = position.table.states
        if {rows[state].payoff for state in transcript.scored} | {None} == {r.payoff for r in rows}:
            is_right = answer.action in facts_of(position.game).best(position.state)
            (found.right if is_right else found.wrong).append(answer)
        if len(found.right) == _ENOUGH_TO_PASS or len(found.right + found.wrong) == _TRIALS:
            break
    return found


@on_groups("sample.informed", _tiny_games, _until_clear, shrinks=False)
def informed(found: Informed) -> int:
    if len(found.right) >= _ENOUGH_TO_PASS:
        return len(found.right + found.wrong)
    if len(found.right + found.wrong) < _TRIALS:
        return 0
    first = found.wrong[0]
    in_one = facts_of(first.position.game).below(first.position.state).height == 1
    raise broken(
        f"chose a losing move in {len(found.wrong)} of {_TRIALS} searches that had scored both "
        "the loss and a better move",
        Symptom.LOSS_PREFERRED if in_one else Symptom.PLAIN,
        node=first.root.child(first.action) if first.root else None,
        position=first.position,
        move=first.action,
        statistical=True,
    )
