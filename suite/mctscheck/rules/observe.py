"""The observations that several judges take as arguments."""

from collections.abc import Collection, Sequence

from mctscheck.cases import Search
from mctscheck.infer.conventions import SUMS, Convention
from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Answer
from mctscheck.observe.tree_diff import Change
from mctscheck.observe.trees import ObservedNode
from mctscheck.observe.trials import Misses
from mctscheck.probes.facts import facts_of

_LARGEST_BATCH = 256


def answer(subject: Subject, search: Search) -> Answer:
    return subject.observer.answer(search)


def move(subject: Subject, search: Search) -> int | None:
    return subject.observer.answer(search).action


def root(subject: Subject, search: Search) -> ObservedNode:
    return subject.observer.root(search)


def roots(subject: Subject, searches: Sequence[Search]) -> list[ObservedNode]:
    return list(map(subject.observer.root, searches))


def budget(_: Subject, search: Search) -> int:
    return search.iterations


def next_iteration(subject: Subject, search: Search) -> Change | None:
    return subject.observer.next_iteration(search)


def conventions(subject: Subject, _: object = None) -> list[Convention]:
    """Those in which the engine was found to keep W; none if it shows no W, or if none fits."""
    return subject.habits.conventions


def spare_visits(subject: Subject, _: object = None) -> int:
    """How many visits a batch may add beyond what one leaf at a time would."""
    return _LARGEST_BATCH if subject.habits.batches else 0


def possible_conventions(subject: Subject, _: object = None) -> Sequence[Convention]:
    """As `conventions`; where none was found, any is allowed."""
    return subject.habits.conventions or SUMS


def misses(
    subject: Subject, probe: Search, screen: int = 1, best: Collection[int] | None = None
) -> Misses | None:
    """How the engine misses `best`, by default the optimal moves, after `screen` first tries."""
    best = best or facts_of(probe.position.game).best(probe.position.state)
    return subject.trials.misses(probe, best, subject.options.scaled(screen))
