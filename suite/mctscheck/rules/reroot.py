"""reroot.*: what a tree carries across a move."""

from collections.abc import Iterator

from mctscheck.cases import Position, Step
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import Unjudged
from mctscheck.rules.registry import Script, on_steps
from mctscheck.rules.scripts import MOVE, search

WARM_ROUNDS, TRACED_ROUNDS = 4, 12
"""How often reroot.release repeats its steps, before and while it measures the memory."""
_CONVERGE = Step("converge")


def _positions(subject: Subject) -> list[Position]:
    return subject.probes.level() + [each.position for each in subject.probes.noisy(2)]


def _kept(subject: Subject) -> Iterator[Script]:
    for position in _positions(subject):
        for pick in range(2):
            move = Step("move", pick=pick)
            yield position, [search(30), move, search(12)]
            yield position, [search(30), Step("play"), move, search(12)]
            yield position, [search(30), move, search(12), move, search(12)]


def _briefly_searched(subject: Subject) -> Iterator[Script]:
    """A short search, whose own visits can go to another child than the reused ones did."""
    yield from _kept(subject)
    for position in subject.probes.near_ties():
        for iterations in range(20, 80, 8):
            yield position, [search(iterations), Step("play"), *[search(2)] * 4]


def _counted(subject: Subject) -> Iterator[Script]:
    yield from _kept(subject)
    for position in subject.probes.level():
        yield position, [search(12), MOVE, Step("cancel", 12, call=40), search(4)]


def _viewed(subject: Subject) -> Iterator[Script]:
    yield from _kept(subject)
    for position, plies in subject.probes.choices_ahead():
        onwards = [_CONVERGE, Step("play"), _CONVERGE]
        yield position, [search(300), Step("play"), *[MOVE] * (plies - 1), *onwards]


def _mismatched(subject: Subject) -> Iterator[Script]:
    for position in _positions(subject):
        yield position, [MOVE, search(12)]
        yield position, [search(3), MOVE, MOVE, MOVE, search(12)]
        for pick in range(4):
            for operation in ("surprise", "jump"):
                yield position, [search(30), Step(operation, pick=pick), search(12)]
    for position in subject.probes.play("play.converge")[:8]:
        for pick in (1, 2):
            yield position, [search(100), Step("surprise", pick=pick), _CONVERGE]


def _long_game(subject: Subject) -> Iterator[Script]:
    positions = subject.probes.wide_and_long(WARM_ROUNDS + TRACED_ROUNDS + 7)
    if not (positions and subject.habits.calls_game):
        raise Unjudged("applies to engines in Python that grow a tree of the suite's own games")
    return ((position, [search(100), MOVE]) for position in positions)


on_steps("reroot.keep", _briefly_searched)
on_steps("reroot.count", _counted)
on_steps("reroot.view", _viewed)
on_steps("reroot.mismatch", _mismatched)
on_steps("reroot.release", _long_game, shrinks=False)
