"""select.*: how the descent chooses among children."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from msgspec.structs import replace

from mctscheck.cases import Search
from mctscheck.infer.choices import Choice
from mctscheck.infer.formulas import Family, fit, plain
from mctscheck.infer.habits import repeated_too_soon
from mctscheck.infer.selection import Claim, Selection, contradiction, sound_design
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import Failure, RuleBroken, Symptom, Unjudged, broken
from mctscheck.observe.trees import ObservedNode
from mctscheck.observe.trials import BUDGET
from mctscheck.rules import observe, probes
from mctscheck.rules.registry import on_all, on_each
from mctscheck_spec.needs import Need


@dataclass(frozen=True, kw_only=True)
class UnexplainedChoices(Failure):
    selection: Selection
    """What does explain the choices, if anything."""
    family: Family
    """The one that should have."""


def _level_games(subject: Subject) -> Iterator[Search]:
    level = subject.options.thinned(subject.probes.level())
    return (Search(p, max(BUDGET, 2 * len(p.actions)), 0) for p in level)


def _starved(root: ObservedNode) -> ObservedNode | None:
    """A child that is chosen again and again, at a much visited node, beside an untried action."""
    return repeated_too_soon([node for node in root.walk() if node.n >= root.n / 4])


def _tree_after_enough_iterations(subject: Subject, search: Search) -> ObservedNode:
    for budget, _ in subject.trials.budgets(search.iterations, len(search.position.actions)):
        root = subject.observer.root(replace(search, iterations=budget))
        if not _starved(root):
            break
    return root


@on_each("select.untried-first", _level_games, _tree_after_enough_iterations, shrinks=False)
def untried_first(root: ObservedNode) -> int:
    require_tried(_starved(root))
    return bool(root.visited)


def require_tried(repeated: ObservedNode | None) -> None:
    if repeated and (node := repeated.parent):
        untried = set(node.actions) - {child.action for child in node.visited}
        raise broken(
            f"{node.name} chose action {repeated.action} {repeated.n:g} times and never "
            f"tried {min(untried)}",
            Symptom.CHILD_NEVER_CHOSEN if node.child(min(untried)) else Symptom.PLAIN,
            node=repeated,
        )


def _telling_searches(subject: Subject) -> list[Search]:
    return subject.design.searches


def _choices(subject: Subject, searches: Sequence[Search]) -> list[Choice]:
    selection = subject.design.selection
    if subject.habits.batches and not (selection.design or selection.mistakes):
        raise Unjudged("applies to one leaf at a time, or to batches that blur the choices less")
    if not (choices := subject.design.choices(searches)):
        if subject.habits.extends:
            raise Unjudged("the trees that can be judged on this game show no choice")
        raise Unjudged(Need.STEPS.value)
    return choices


def _expected(subject: Subject, _: object) -> tuple[Claim, Selection]:
    return subject.design.claim, subject.design.selection


@on_all("select.formula", _telling_searches, _choices, _expected)
def formula(choices: list[Choice], expected: tuple[Claim, Selection]) -> int:
    return _require_family("uct", choices, *expected)


@on_all("select.puct", _telling_searches, _choices, _expected)
def puct(choices: list[Choice], expected: tuple[Claim, Selection]) -> int:
    return _require_family("puct", choices, *expected)


def _require_family(family: Family, choices: list[Choice], claim: Claim, known: Selection) -> int:
    if sound_design(choices, [family], claim):
        return len({choice.node.tree for choice in choices})
    found = fit(choices, plain(family))
    summary = f"no sound form of {family.upper()} explains the choices"
    if found.possible and claim.c:
        summary = f"the declared c={claim.c:.4g} does not explain the choices"
        found = found._replace(floor=None) if claim.c > found.greatest else found
    choice = found.ceiling or found.floor
    raise RuleBroken(
        UnexplainedChoices(
            summary,
            details=contradiction(found),
            node=choice.node.child(choice.taken.action) if choice else None,
            selection=known,
            family=family,
        )
    )


@on_each("select.ties", probes.bandits, observe.root)
def ties(root: ObservedNode) -> int:
    judged = 0
    for node in root.walk():
        tried = node.visited
        if len(tried) < len(node.actions) or node.facts.constant(node.state) is None:
            continue
        if node.provable or any(child.provable for child in tried):
            continue
        judged = 1
        for lower, higher in pairwise(tried):
            if lower.n < higher.n:
                summary = f"{node.name} chose {higher.action} over {lower.action}, at equal scores"
                raise broken(summary, node=higher)
    return judged
