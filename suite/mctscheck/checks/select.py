"""select.*: how the descent chooses among children."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from mctscheck.adapters.estimates import legal_priors
from mctscheck.cases import Search
from mctscheck.checks.backup import next_iteration
from mctscheck.checks.bench import Bench
from mctscheck.checks.choices import Arm, Choice, Fit, Score, fit, from_counts, from_step, uct
from mctscheck.checks.facts import facts_of
from mctscheck.checks.means import means
from mctscheck.checks.play import COOPERATIVE
from mctscheck.checks.registry import on_all, on_each
from mctscheck.checks.shown import Shown
from mctscheck.checks.violation import Violation

# A declared 1.41 stands for the square root of 2.
_DECLARED_WITHIN = 1.01
# Beyond this, a second search costs more than its one further choice tells.
_LARGEST_STEPPED = 120


def _opposed(choice: Choice) -> bool:
    return choice.node.row.player != choice.node.origin.mover


def _signed(sign: int) -> Score:
    """UCT, with the means at the opponent's nodes multiplied by `sign` and all others by -sign."""
    return lambda choice, arm, parent: (
        arm.mean * (sign if _opposed(choice) else -sign),
        uct(choice, arm, parent)[1],
    )


_ANOTHER_C = (
    "The choices fit another c. Look for a factor in the bonus, a logarithm of another base or of "
    "another node's visits, or a declaration on another scale than W's."
)
# Mistaken formulas. One that explains every choice names the cause.
_MISTAKES: dict[str, Score] = {
    COOPERATIVE: _signed(-1),
    "At the root player's nodes, the lowest mean is preferred. Reverse the sign.": _signed(1),
    "Each player prefers the child that is worst for it. Reverse the sign.": (
        lambda choice, arm, parent: (-arm.mean, uct(choice, arm, parent)[1])
    ),
    "Both players maximise the value of player +1. Multiply the mean by player(state).": (
        lambda choice, arm, parent: (arm.mean * choice.node.row.player, uct(choice, arm, parent)[1])
    ),
    "The bonus takes the logarithm of the root's visits. Take the parent's.": (
        lambda choice, arm, _: uct(choice, arm, max(choice.node.root.n, 1))
    ),
    "The bonus takes the logarithm of the child's visits. Take the parent's.": (
        lambda _, arm, __: (arm.mean, math.sqrt(math.log(arm.visits + 1) / arm.visits))
    ),
    "The mean is W over the parent's visits. Divide by the child's.": (
        lambda choice, arm, parent: (arm.mean * arm.visits / parent, uct(choice, arm, parent)[1])
    ),
    "The score uses W in place of the mean. Divide it by the child's visits.": (
        lambda choice, arm, parent: (arm.mean * arm.visits, uct(choice, arm, parent)[1])
    ),
    "The bonus lacks its logarithm. It is c * sqrt(ln(N_parent) / N).": (
        lambda _, arm, parent: (arm.mean, math.sqrt(parent / arm.visits))
    ),
    "The bonus lacks its square root. It is c * sqrt(ln(N_parent) / N).": (
        lambda _, arm, parent: (arm.mean, math.log(parent) / arm.visits)
    ),
    'The choices follow PUCT. If that is meant, declare selection="puct".': (
        lambda _, arm, parent: (arm.mean, math.sqrt(parent) / (1 + arm.visits))
    ),
}


@on_each("select.untried-first", lambda bench: bench.probes.bandits)
def untried_first(bench: Bench, search: Search) -> int:
    return require_untried_first(bench.tree(search))


def require_untried_first(tree: Shown) -> int:
    judged = 0
    for node in tree.walk():
        repeated = next((c for c in node.children or () if c.n >= 2 and not c.provable), None)
        if repeated is None or node.provable or not node.row.player:
            continue
        judged = 1
        if untried := set(node.row.actions) - {child.action for child in node.visited}:
            raise Violation(
                f"{node.name} chose action {repeated.action} {repeated.n:g} times and never "
                f"tried {min(untried)}",
                "An untried action is lost, or scores 0 where it should come first. Expand every "
                "action of a node before comparing its children.",
                node=repeated,
            )
    return judged


def formula_searches(bench: Bench) -> list[Search]:
    return bench.probes.bandits + (bench.probes.sweeps if bench.habits.extends else [])


@lru_cache(maxsize=1024)
def observed_choices(bench: Bench, search: Search) -> list[Choice]:
    choices = list(from_counts(bench.tree(search)))
    stepped = bench.habits.extends and search.iterations <= _LARGEST_STEPPED
    if stepped and (step := next_iteration(bench, search)):
        choices += from_step(step, next(iter(bench.habits.conventions), None))
    return choices


def inferred_c(bench: Bench) -> str | None:
    """The range of c on the engine's own scale, or on -1..1 if it shows none."""
    found = fit(c for search in bench.probes.bandits for c in from_counts(bench.tree(search)))
    if not found.possible or found.floor is None or found.ceiling is None:
        return None
    scale = _scales(bench)[0]
    return f"{found.least * scale:.3g} to {found.greatest * scale:.3g}"


@on_all("select.formula", formula_searches)
def formula(bench: Bench, searches: Sequence[Search]) -> int:
    observed = [observed_choices(bench, search) for search in searches]
    choices = [choice for each in observed for choice in each]
    found, declared = fit(choices), bench.declared.c
    if not found.possible:
        cause = _mistake(choices)
        violation = _unexplained("no positive c explains the choices", cause, found, bench)
        violation.signature = "cooperative" if cause == COOPERATIVE else None
        raise violation
    if declared and not _allows(found, declared, bench):
        fitting = [
            cause
            for cause, score in _MISTAKES.items()
            if _allows(fit(choices, score), declared, bench)
        ]
        too_large = declared / _scales(bench)[0] > found.greatest
        raise _unexplained(
            f"the declared c={declared:.4g} does not explain the choices",
            fitting[0] if len(fitting) == 1 else _ANOTHER_C,
            found._replace(floor=None) if too_large else found._replace(ceiling=None),
            bench,
        )
    return sum(map(bool, observed))


def _allows(found: Fit, declared: float, bench: Bench) -> bool:
    return found.possible and any(
        found.least / _DECLARED_WITHIN <= declared / scale <= found.greatest * _DECLARED_WITHIN
        for scale in _scales(bench)
    )


def _scales(bench: Bench) -> list[float]:
    """What turns a c on -1..1 into the engine's own."""
    kept = [1.0 if each.scale == "-1..1" else 0.5 for each in bench.habits.conventions]
    return kept or [1.0, 0.5]


def _mistake(choices: list[Choice]) -> str | None:
    fitting = [cause for cause, score in _MISTAKES.items() if fit(choices, score).possible]
    if len(fitting) == 1 or COOPERATIVE in fitting:
        return fitting[0]
    if all(choice.taken.mean >= choice.passed.mean for choice in choices):
        return "A worse child is never tried again: the bonus is missing, negative or tiny."
    return None


def _unexplained(summary: str, cause: str | None, found: Fit, bench: Bench) -> Violation:
    scale = _scales(bench)[0]
    evidence = []
    if found.ceiling:
        need = f"needs c <= {found.greatest * scale:.3g}"
        evidence.append(
            f"{found.ceiling}, which {need if found.greatest > 0.02 else 'no c allows'}"
        )
    if found.floor and found.greatest > 0.02:
        evidence.append(f"{found.floor}, which needs c >= {found.least * scale:.3g}")
    choice = found.ceiling or found.floor
    node = choice.node.child(choice.taken.action) if choice else None
    return Violation(summary, cause, tuple(f"{e[0].upper()}{e[1:]}." for e in evidence), node)


@on_all("select.puct", lambda bench: bench.probes.sweeps)
def puct(bench: Bench, searches: Sequence[Search]) -> int:
    observed = [list(_puct_choices(bench, search)) for search in searches]
    choices = [choice for each in observed for choice in each]

    def starting_at(start: float) -> Score:
        return lambda _, arm, parent: (
            arm.mean if arm.visits else start,
            arm.prior * math.sqrt(parent) / (1 + arm.visits),
        )

    starts = sorted([step / 20 for step in range(-20, 21)] + [-1e6, 1e6], key=abs)
    if not any(fit(choices, starting_at(start)).possible for start in starts):
        raise _unexplained(
            "no c and no starting value explain the choices",
            "The score is not Q + c*P*sqrt(N_parent)/(1+N). If that is meant, declare "
            'selection="other".',
            fit(choices, starting_at(0)),
            bench,
        )
    return sum(map(bool, observed))


def _puct_choices(bench: Bench, search: Search) -> Iterator[Choice]:
    step = next_iteration(bench, search)
    if step is None or not bench.habits.conventions:
        return
    for parent, child in pairwise(step.path()):
        node = parent.before
        if node is None or not node.visited or any(c.provable for c in parent.after.visited):
            continue
        known = means(node, bench.habits.conventions[0])
        visits = {each.action: each.n for each in node.visited}
        arms = {
            action: Arm(action, known.get(action, 0.0), visits.get(action, 0), prior)
            for action, prior in legal_priors(node.origin.game, node.state).items()
        }
        taken = arms.pop(child.after.action)
        for passed in arms.values():
            yield Choice(node, taken, passed, (max(0, node.passed_down - 1), node.n + 1))


@on_each("select.ties", lambda bench: bench.probes.bandits)
def ties(bench: Bench, search: Search) -> int:
    facts = facts_of(search.position.game)
    judged = 0
    for node in bench.tree(search).walk():
        tried = node.visited
        if len(tried) < len(node.row.actions) or facts.constant(node.state) is None:
            continue
        if node.provable or any(child.provable for child in tried):
            continue
        judged = 1
        for lower, higher in pairwise(tried):
            if lower.n < higher.n:
                raise Violation(
                    f"{node.name} chose {higher.action} over {lower.action}, at equal scores",
                    "Keep the first of the best children: compare with > in ascending order.",
                    node=higher,
                )
    return judged
