"""Ties each rule to its probes, its observations and its judge.

    @on_each("tree.counts", probes.trees, observe.root)
    def counts(root: ObservedNode) -> int: ...

The first function gives the searches. Each further one runs the engine as needed, and supplies one
argument of the judge. The judge itself never sees the engine, so a test can call it directly. It
raises RuleBroken, or returns the number of situations that it really judged.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from typing import Any, NamedTuple

from mctscheck.cases import Case, Position, Search, Step
from mctscheck.infer.subject import Subject
from mctscheck.probes.source import SEEDS
from mctscheck_spec.rules import RULES

Searches = Callable[[Subject], Iterable[Search]]
Cases = Callable[[Subject], Iterable[Case]]
Script = tuple[Position, Sequence[Step]]
"""Where a live engine starts, and what is done to it."""
Scripts = Callable[[Subject], Iterable[Script]]


class Check(NamedTuple):
    cases: Cases
    probes: Callable[..., object]
    """The function that the cases come from, for `mctscheck rules`."""
    observe: Callable[[Subject, Case], Iterable[Sequence[Any]]] | None
    """The judge's arguments, once for each time that it is to be called."""
    judge: Callable[..., int] | None
    """None where every case has steps: those are judged as they are taken, in live/."""
    shrinks: bool
    """A statistical check holds only on its calibrated probes, so they are not shrunk."""


_CHECKS: dict[str, Check] = {}


def check_of(rule: str) -> Check:
    """A rule's check stands in the module that its prefix names."""
    import_module(f"{__package__}.{rule.partition('.')[0]}")
    return _CHECKS[rule]


def load_checks() -> None:
    for rule in RULES:
        check_of(rule)


def on_each[Judge: Callable[..., int]](
    rule: str,
    searches: Searches,
    *observers: Callable[[Subject, Search], Any],
    scripts: Scripts | None = None,
    shrinks: bool = True,
) -> Callable[[Judge], Judge]:
    """Judge each search by itself. A live engine is also taken through `scripts`."""

    def cases(subject: Subject) -> Iterator[Case]:
        yield from (Case(rule, (search,)) for search in searches(subject))
        yield from _scripted(rule, scripts)(subject) if scripts else ()

    def observe(subject: Subject, case: Case) -> Iterator[list[Any]]:
        return ([each(subject, search) for each in observers] for search in case.searches)

    return _registering(rule, Check(cases, searches, observe, None, shrinks))


def on_all[Judge: Callable[..., int]](
    rule: str,
    searches: Searches,
    *observers: Callable[[Subject, Sequence[Search]], Any],
    shrinks: bool = True,
) -> Callable[[Judge], Judge]:
    """Judge the searches together, where one explanation must fit them all."""

    def together(subject: Subject) -> list[Sequence[Search]]:
        return [tuple(searches(subject))]

    return on_groups(rule, together, *observers, shrinks=shrinks, probes=searches)


def on_groups[Judge: Callable[..., int]](
    rule: str,
    groups: Callable[[Subject], Iterable[Sequence[Search]]],
    *observers: Callable[[Subject, Sequence[Search]], Any],
    shrinks: bool = True,
    probes: Callable[..., object] | None = None,
) -> Callable[[Judge], Judge]:
    """As `on_all`, for several groups of searches."""

    def cases(subject: Subject) -> Iterator[Case]:
        return (Case(rule, tuple(group)) for group in groups(subject))

    def observe(subject: Subject, case: Case) -> list[list[Any]]:
        return [[each(subject, case.searches) for each in observers]]

    return _registering(rule, Check(cases, probes or groups, observe, None, shrinks))


def on_steps(rule: str, scripts: Scripts, *, shrinks: bool = True) -> None:
    _CHECKS[rule] = Check(_scripted(rule, scripts), scripts, None, None, shrinks)


def _scripted(rule: str, scripts: Scripts) -> Cases:
    def cases(subject: Subject) -> Iterator[Case]:
        rng = subject.probes.rng(rule)
        for position, steps in scripts(subject):
            yield Case(rule, (Search(position, 0, rng.randrange(SEEDS)),), tuple(steps))

    return cases


def _registering[Judge: Callable[..., int]](rule: str, check: Check) -> Callable[[Judge], Judge]:
    def register(judge: Judge) -> Judge:
        _CHECKS[rule] = check._replace(judge=judge)
        return judge

    return register
