"""commit.*: what may be played into the real game."""

from collections.abc import Iterable, Iterator

from mctscheck.cases import Step
from mctscheck.infer.subject import Subject
from mctscheck.rules.registry import Script, on_steps
from mctscheck.rules.scripts import MOVE, search

_BACK = Step("jump")
"""To the start, where an old result's position is the real one again."""


def _stale(subject: Subject) -> Iterator[Script]:
    for position in subject.probes.level():
        for pick in range(3):
            stale = Step("stale", pick=pick)
            yield position, [search(4), _BACK, stale]
            yield position, [search(4), Step("play"), stale, search(4)]
            yield position, [MOVE, _BACK, stale, MOVE, _BACK, stale]
            yield position, [Step("overtake", 4, pick, call=pick + 1), search(4), Step("play")]
    yield from _interleaved(subject, range(1, 5))


def _interleaved(subject: Subject, races: Iterable[int]) -> Iterator[Script]:
    """live/racing_commits.py lists the races. The first is of two commits."""
    for position in subject.probes.level()[:1]:
        yield from ((position, [Step("interleave_commits", pick=race)]) for race in races)


def _illegal(subject: Subject) -> Iterator[Script]:
    for each in subject.probes.survey[:2] + subject.probes.noisy(2):
        for pick in range(3):
            illegal = Step("illegal", pick=pick)
            yield each.position, [illegal, search(4), illegal, MOVE, illegal]


def _races(subject: Subject) -> Iterator[Script]:
    for position in subject.probes.level():
        for call in range(1, 5):
            yield position, [Step("race", call=call), search(4), Step("race", pick=1, call=call)]
    yield from _interleaved(subject, [0])


on_steps("commit.stale", _stale)
on_steps("commit.legal", _illegal)
on_steps("commit.once", _races)
