"""plan.*: the discount and the horizon that an engine declares."""

from collections.abc import Iterator
from typing import NamedTuple

from mctscheck.cases import Search
from mctscheck.infer.conventions import Convention
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import Symptom, Unjudged, broken
from mctscheck.observe.trials import BUDGET, Misses, require_no_misses
from mctscheck.probes.facts import facts_of
from mctscheck.rules import observe
from mctscheck.rules.registry import on_all, on_each

_SAME_DISCOUNT = 5e-4
_ROUGHLY = 0.35
"""A discount in playouts is known only roughly, as their lengths are."""
_FEW = 3
"""So many iterations grow no tree deeper than this."""


def _survey(subject: Subject) -> list[Search]:
    return subject.probes.survey


def _seen_and_declared(subject: Subject, _: object) -> tuple[Convention, float]:
    if subject.declared.horizon in range(_FEW):
        raise Unjudged(f"applies to engines with a horizon of {_FEW} moves or more")
    if not subject.habits.conventions_by_payoffs:
        raise Unjudged("applies once some way of keeping W accounts for the tree")
    seen = subject.habits.conventions_by_payoffs[0]
    return seen._replace(
        discount=subject.planning.seen_discount or 1.0
    ), subject.declared.discount or 1.0


@on_all("plan.discount", _survey, _seen_and_declared, shrinks=False)
def discount(both: tuple[Convention, float]) -> int:
    seen, declared = both
    exact = not seen.in_playouts_only and seen.since != "the root"
    if abs(seen.discount - declared) > _SAME_DISCOUNT + (not exact) * _ROUGHLY * (1 - declared):
        kept = f"discounted by {seen.discount:.4g}" if seen.discount < 1 else "not discounted"
        raise broken(f"discount={declared:g} is declared, but W is {kept}")
    return 1


class Reach(NamedTuple):
    """How far an engine looked."""

    misses: Misses | None = None
    """Of a win that comes with the horizon's last move."""
    moves: float = 0
    allowed: float = 0


def _at_and_past_the_horizon(subject: Subject) -> Iterator[Search]:
    horizon, probes = subject.declared.horizon or 0, subject.planning.probes
    yield from (Search(position, BUDGET, 0) for position in probes.win_after(horizon))
    yield from (Search(position, _FEW, 0) for position in probes.paying_for(horizon + 2 * _FEW))


def _reach(subject: Subject, search: Search) -> Reach:
    horizon, facts = subject.declared.horizon or 0, facts_of(search.position.game)
    height = facts.below(search.position.state).height
    if height > horizon:
        left = [height + 1]

        def note(method: str, state: int) -> None:
            left.extend([facts.below(state).height] if method == "apply" else [])

        subject.observer.run(search, hook=note)
        # The horizon may be that of each playout, and so count from the tree's edge.
        return Reach(None, height + 1 - min(left), horizon + _FEW)
    misses = observe.misses(subject, search, screen=2)
    # An engine that also misses a near win has another fault, which says nothing of its horizon.
    for moves in range(1, min(horizon, 4)) if misses else ():
        for near in subject.planning.probes.win_after(moves):
            if observe.misses(subject, Search(near, BUDGET, search.seed)):
                raise Unjudged("applies once the engine finds a win that is near")
    return Reach(misses)


@on_each("plan.horizon", _at_and_past_the_horizon, _reach, shrinks=False)
def horizon(reach: Reach) -> int:
    if reach.moves > reach.allowed:
        summary = (
            f"a search of {_FEW} iterations went {reach.moves:g} moves ahead, where its tree and "
            f"its horizon allow {reach.allowed:g}"
        )
        raise broken(summary, Symptom.PAST_THE_HORIZON)
    return require_no_misses(reach.misses)
