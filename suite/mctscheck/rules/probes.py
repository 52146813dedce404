"""The searches that several rules share. probes/source.py says what each set is for."""

from collections.abc import Iterable

from mctscheck.cases import Position, Search
from mctscheck.infer.subject import Subject
from mctscheck.observe.trials import BUDGET
from mctscheck.probes.source import SEEDS


def trees(subject: Subject) -> list[Search]:
    return subject.probes.trees


def bandits(subject: Subject) -> list[Search]:
    return subject.probes.bandits


def sweeps(subject: Subject) -> list[Search]:
    return subject.probes.sweeps


def proofs(subject: Subject) -> list[Search]:
    return subject.probes.proofs


def to_solve(subject: Subject, purpose: str, positions: Iterable[Position]) -> list[Search]:
    """A search of each position, at the first budget at which an optimal move is asked for."""
    rng = subject.probes.rng(f"{purpose} seeds")
    searches = (Search(p, max(BUDGET, len(p.actions) + 1), rng.randrange(SEEDS)) for p in positions)
    return [subject.planning.in_sight(subject.observer.as_played(each)) for each in searches]
