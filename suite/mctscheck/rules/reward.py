"""reward.*: games that pay along the way. probes/rewarded.py has the games."""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from mctscheck.cases import Position, Search
from mctscheck.infer.backups import fitting_conventions
from mctscheck.infer.conventions import Convention, with_totals
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import Unjudged
from mctscheck.observe.trees import ObservedNode
from mctscheck.observe.trials import Misses, require_no_misses
from mctscheck.probes.facts import facts_of
from mctscheck.probes.rewarded import RewardProbes
from mctscheck.questions import Question, Reading
from mctscheck.rules import observe
from mctscheck.rules.probes import to_solve
from mctscheck.rules.registry import on_all, on_each
from mctscheck.rules.tree import require_values

_FIRST_BUDGET = 40
_STEEP_DISCOUNTS = (0.8, 0.5, 0.2)
_WHICH_DISCOUNT = Question(
    "The engine passes over a greater reward that comes later, and does not show its discount.",
    (
        Reading("discount=1", "It has no discount, and this is a bug."),
        Reading("discount=0.8", "It has one, which you write in place of 0.8."),
    ),
)


def _paying_trees(subject: Subject) -> list[Search]:
    return subject.planning.probes.trees


def _candidates(subject: Subject, _: object) -> list[Convention]:
    return subject.planning.candidates


@on_all("reward.backup", _paying_trees, observe.roots, _candidates)
def backup(roots: Sequence[ObservedNode], candidates: Sequence[Convention]) -> int:
    fitting = fitting_conventions(with_totals(roots), candidates, least_discount=1)
    require_values(roots, fitting or candidates)
    return len(roots)


def misses_by_any_discount(subject: Subject, probe: Search) -> Misses | None:
    """A move is no miss if a discount that the engine may have makes it right."""
    misses = observe.misses(subject, probe)
    if misses and subject.planning.discount is None and not subject.habits.shows_totals:
        table, state = probe.position.table, probe.position.state
        tables = (replace(table, discount=each) for each in _STEEP_DISCOUNTS)
        if any(misses.move in facts_of(each).best(state) for each in tables):
            raise Unjudged(_WHICH_DISCOUNT.observed, question=_WHICH_DISCOUNT)
    return misses


def _finds_best(rule: str, positions: Callable[[RewardProbes], Iterable[Position]]) -> None:
    def choices_of_lines(subject: Subject) -> list[Search]:
        searches = to_solve(subject, rule, positions(subject.planning.probes))
        return [replace(search, iterations=_FIRST_BUDGET) for search in searches]

    on_each(rule, choices_of_lines, misses_by_any_discount, shrinks=False)(require_no_misses)


_finds_best("reward.sum", RewardProbes.sums)
_finds_best("reward.owner", RewardProbes.owners)
_finds_best("reward.now-or-later", RewardProbes.now_or_later)
