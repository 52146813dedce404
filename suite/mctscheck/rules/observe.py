"""The observations that several judges take as arguments."""

from collections.abc import Collection, Sequence

from mctscheck.cases import Search
from mctscheck.infer.conventions import CONVENTIONS, Convention
from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Answer
from mctscheck.observe.failures import Unjudged
from mctscheck.observe.tree_diff import Change
from mctscheck.observe.trees import ObservedNode
from mctscheck.observe.trials import Misses
from mctscheck.probes.facts import facts_of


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
    """Those in which the engine was found to keep W; none if it shows no W."""
    if subject.habits.shows_totals and not subject.habits.conventions:
        raise Unjudged("no view and scale fits W", blocked_by="tree.values")
    return subject.habits.conventions


def conventions_if_any(subject: Subject, _: object = None) -> list[Convention]:
    """As `conventions`, for a judge that can tell much without W."""
    return subject.habits.conventions


def possible_conventions(subject: Subject, _: object = None) -> Sequence[Convention]:
    """As `conventions`; where none was found, any is allowed."""
    return subject.habits.conventions or CONVENTIONS


def misses(
    subject: Subject, probe: Search, screen: int = 1, best: Collection[int] | None = None
) -> Misses | None:
    """How the engine misses `best`, by default the optimal moves, after `screen` first tries."""
    best = best or facts_of(probe.position.game).best(probe.position.state)
    return subject.trials.misses(probe, best, subject.options.scaled(screen))
