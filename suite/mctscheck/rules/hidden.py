"""hidden.*: a search may use only what its player knows."""

from collections import Counter
from collections.abc import Sequence

from mctscheck.cases import Position, Search
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import broken
from mctscheck.observe.statistics import differ
from mctscheck.observe.trials import Misses, require_no_misses
from mctscheck.probes import dealt
from mctscheck.probes.source import SEATS
from mctscheck.rules import observe, probes
from mctscheck.rules.registry import on_all, on_each
from mctscheck_oracle import solve_hidden

_SEEDS = 30
Moves = tuple[Position, Counter[int | None]]
"""How often each move was played in a position."""


def _pairs_that_look_alike(subject: Subject) -> list[Search]:
    return probes.to_solve(subject, "peek", [p for seat in SEATS for p in dealt.guessing(seat)])


def _moves_over_seeds(subject: Subject, searches: Sequence[Search]) -> list[Moves]:
    def moves(search: Search) -> Counter[int | None]:
        subject.harness.risk.add_tests(len(search.position.actions))
        seeds = range(search.seed // 2, search.seed // 2 + _SEEDS)
        return Counter(subject.observer.run(Search(search.position, 100, s)).action for s in seeds)

    return [(search.position, moves(search)) for search in searches]


@on_all("hidden.no-peek", _pairs_that_look_alike, _moves_over_seeds, shrinks=False)
def no_peek(observed: list[Moves]) -> int:
    for (position, first), (_, second) in zip(observed[::2], observed[1::2], strict=False):
        for action in position.actions:
            if differ(second[action], first[action], _SEEDS):
                raise broken(
                    f"in two states that look alike, it chose {action} in {first[action]} and in "
                    f"{second[action]} of {_SEEDS} seeds",
                    position=position,
                    move=action,
                    statistical=True,
                )
    return len(observed)


def _late_guesses(subject: Subject) -> list[Search]:
    return probes.to_solve(subject, "fusion", dealt.late_guesses())


def _uneven_deals(subject: Subject) -> list[Search]:
    return probes.to_solve(subject, "weights", dealt.uneven_deals())


def _misses(subject: Subject, probe: Search) -> Misses | None:
    best = solve_hidden(probe.position.table, probe.position.row).best
    return observe.misses(subject, probe, screen=2, best=best)


on_each("hidden.no-fusion", _late_guesses, _misses, shrinks=False)(require_no_misses)
on_each("hidden.weights", _uneven_deals, _misses, shrinks=False)(require_no_misses)
