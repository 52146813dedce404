"""select.*: how the descent chooses among children."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from mctscheck.cases import Search
from mctscheck.infer.choices import Arm, Choice, Fit, Score, fit, from_counts, from_step
from mctscheck.infer.conventions import Convention, means
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import Failure, RuleBroken, broken
from mctscheck.observe.tree_diff import Change
from mctscheck.observe.trees import ObservedNode
from mctscheck.rules import observe, probes
from mctscheck.rules.registry import on_all, on_each

# A declared 1.41 stands for the square root of 2.
_DECLARED_WITHIN = 1.01
# Beyond this, a second search costs more than its one further choice tells.
_LARGEST_STEPPED = 120


@dataclass(frozen=True, kw_only=True)
class UnexplainedChoices(Failure):
    choices: tuple[Choice, ...]
    declared: tuple[float, ...] = ()
    """Where another c would explain them: the declared c, on -1..1, for each possible scale."""


@on_each("select.untried-first", probes.bandits, observe.root)
def untried_first(root: ObservedNode) -> int:
    judged = 0
    for node in root.walk():
        repeated = next((c for c in node.children or () if c.n >= 2 and not c.provable), None)
        if repeated is None or node.provable or not node.mover:
            continue
        judged = 1
        if untried := set(node.actions) - {child.action for child in node.visited}:
            raise broken(
                f"{node.name} chose action {repeated.action} {repeated.n:g} times and never "
                f"tried {min(untried)}",
                node=repeated,
            )
    return judged


def _bandits_and_sweeps(subject: Subject) -> list[Search]:
    return subject.probes.bandits + (subject.probes.sweeps if subject.habits.extends else [])


def _choices(subject: Subject, searches: Sequence[Search]) -> list[list[Choice]]:
    observed = []
    for search in searches:
        observed.append(list(from_counts(subject.observer.root(search))))
        stepped = subject.habits.extends and search.iterations <= _LARGEST_STEPPED
        if stepped and (step := subject.observer.next_iteration(search)):
            observed[-1] += from_step(step, next(iter(subject.habits.conventions), None))
    return observed


def inferred_c(subject: Subject) -> str | None:
    """The range of c on the engine's own scale, or on -1..1 if it shows none."""
    roots = observe.roots(subject, subject.probes.bandits)
    found = fit(choice for root in roots for choice in from_counts(root))
    if not found.possible or found.floor is None or found.ceiling is None:
        return None
    scale = _scales(subject.habits.conventions)[0]
    return f"{found.least * scale:.3g} to {found.greatest * scale:.3g}"


@on_all(
    "select.formula",
    _bandits_and_sweeps,
    _choices,
    observe.conventions_if_any,
    lambda s, _: s.declared.c,
)
def formula(
    observed: list[list[Choice]], conventions: Sequence[Convention], c: float | None
) -> int:
    choices = tuple(choice for each in observed for choice in each)
    found, scales = fit(choices), _scales(conventions)
    if not found.possible:
        raise _unexplained("no positive c explains the choices", choices, found, scales[0])
    declared = tuple(c / scale for scale in scales) if c else ()
    if c and not allows(found, declared):
        too_large = declared[0] > found.greatest
        bound = found._replace(floor=None) if too_large else found._replace(ceiling=None)
        summary = f"the declared c={c:.4g} does not explain the choices"
        raise _unexplained(summary, choices, bound, scales[0]).amended(declared=declared)
    return sum(map(bool, observed))


def allows(found: Fit, declared: Sequence[float]) -> bool:
    return found.possible and any(
        found.least / _DECLARED_WITHIN <= c <= found.greatest * _DECLARED_WITHIN for c in declared
    )


def _scales(conventions: Sequence[Convention]) -> list[float]:
    """What turns a c on -1..1 into the engine's own."""
    return [1.0 if each.scale == "-1..1" else 0.5 for each in conventions] or [1.0, 0.5]


def _unexplained(summary: str, choices: Sequence[Choice], found: Fit, scale: float) -> RuleBroken:
    lines = []
    if found.ceiling:
        need = f"needs c <= {found.greatest * scale:.3g}"
        lines.append(f"{found.ceiling}, which {need if found.greatest > 0.02 else 'no c allows'}")
    if found.floor and found.greatest > 0.02:
        lines.append(f"{found.floor}, which needs c >= {found.least * scale:.3g}")
    choice = found.ceiling or found.floor
    node = choice.node.child(choice.taken.action) if choice else None
    details = tuple(f"{line[0].upper()}{line[1:]}." for line in lines)
    return RuleBroken(
        UnexplainedChoices(summary, details=details, node=node, choices=tuple(choices))
    )


def _steps(subject: Subject, searches: Sequence[Search]) -> list[Change]:
    return list(filter(None, map(subject.observer.next_iteration, searches)))


@on_all("select.puct", probes.sweeps, _steps, observe.conventions)
def puct(steps: list[Change], conventions: Sequence[Convention]) -> int:
    observed = [list(_puct_choices(step, conventions[0])) for step in steps if conventions]
    choices = [choice for each in observed for choice in each]

    def starting_at(start: float) -> Score:
        return lambda _, arm, parent: (
            arm.mean if arm.visits else start,
            arm.prior * math.sqrt(parent) / (1 + arm.visits),
        )

    starts = sorted([step / 20 for step in range(-20, 21)] + [-1e6, 1e6], key=abs)
    if not any(fit(choices, starting_at(start)).possible for start in starts):
        summary = "no c and no starting value explain the choices"
        raise _unexplained(summary, choices, fit(choices, starting_at(0)), _scales(conventions)[0])
    return sum(map(bool, observed))


def _puct_choices(step: Change, convention: Convention) -> Iterator[Choice]:
    for parent, child in pairwise(step.path()):
        node = parent.before
        if node is None or not node.visited or any(c.provable for c in parent.after.visited):
            continue
        known = means(node, convention)
        visits = {each.action: each.n for each in node.visited}
        arms = {
            action: Arm(action, known.get(action, 0.0), visits.get(action, 0), prior)
            for action, prior in node.facts.priors(node.state).items()
        }
        taken = arms.pop(child.after.action)
        for passed in arms.values():
            yield Choice(node, taken, passed, (max(0, node.passed_down - 1), node.n + 1))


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
