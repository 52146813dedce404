"""evaluator.*: leaves scored, and moves suggested, by an evaluator that the suite supplies."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from mctscheck.adapters.estimates import legal_priors
from mctscheck.cases import Search
from mctscheck.infer.conventions import Convention
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import RuleBroken, Symptom, amending, broken
from mctscheck.observe.trees import ObservedNode
from mctscheck.observe.trials import Misses, require_no_misses
from mctscheck.probes import advised
from mctscheck.probes.facts import facts_of
from mctscheck.rules import observe, probes
from mctscheck.rules.registry import on_each
from mctscheck.rules.tree import require_values

_ROUNDING_VISITS = 2
"""What rounding the priors differently can shift."""


def _estimated_games(subject: Subject) -> list[Search]:
    return probes.to_solve(subject, "estimates", advised.with_estimates(subject.built))


def _small_trees(subject: Subject, probe: Search) -> list[ObservedNode]:
    shows = subject.habits.shows_totals
    return [subject.observer.root(replace(probe, iterations=30))] if shows else []


@on_each(
    "evaluator.view",
    _estimated_games,
    _small_trees,
    observe.possible_conventions,
    observe.misses,
    shrinks=False,
)
def view(
    roots: list[ObservedNode], conventions: Sequence[Convention], misses: Misses | None
) -> int:
    with amending(symptom=Symptom.PLAIN):
        require_values(roots, conventions)
    return require_no_misses(misses)


def _advised_games(subject: Subject) -> list[Search]:
    return probes.to_solve(subject, "priors", advised.with_priors(subject.built))


def _favourite(probe: Search) -> tuple[int, float]:
    """The optimal move with the highest prior, and that prior."""
    position = probe.position
    priors = legal_priors(position.table, position.row)
    action = max(facts_of(position.game).best(position.state), key=priors.__getitem__)
    return action, priors[action]


def _misses_of_the_favourite(subject: Subject, probe: Search) -> Misses | None:
    try:
        _ = subject.observer.answer(probe).root
        return observe.misses(subject, probe, best=[_favourite(probe)[0]])
    except RuleBroken as error:
        if not advised.weighs_illegal_actions(probe.position):
            raise
        symptom, details = Symptom.ONLY_WITH_ILLEGAL_PRIORS, error.failure.details
        raise broken(str(error), symptom, details=details, position=probe.position) from None


def _with_and_without_illegal_priors(subject: Subject, probe: Search) -> list[ObservedNode]:
    position, habits = probe.position, subject.habits
    if not (advised.weighs_illegal_actions(position) and habits.shows_tree and habits.repeats):
        return []
    clean = advised.with_root_priors(position, legal_priors(position.table, position.row))
    return observe.roots(subject, [probe, replace(probe, position=clean)])


def _first_descents(subject: Subject, probe: Search) -> list[tuple[ObservedNode, int]]:
    """The child of each search that descended once, beside the action with nearly all the prior."""
    favourite, prior = _favourite(probe)
    if prior <= 0.9 or not subject.habits.shows_tree:
        return []
    later = subject.observer.root(replace(probe, iterations=8))
    if len(later.visited) == len(later.actions):
        return []  # It tries every move once, in an order of its own.
    found = []
    for iterations in (1, 2):
        with suppress(RuleBroken):  # move.fallback reports trouble at tiny budgets.
            tiny = replace(probe, iterations=iterations)
            root = subject.observer.run(tiny, edge="move.fallback").root
            found += [(root.visited[0], favourite)] if root and root.passed_down == 1 else []
    return found


@on_each(
    "evaluator.prior",
    _advised_games,
    _misses_of_the_favourite,
    _with_and_without_illegal_priors,
    _first_descents,
    shrinks=False,
)
def prior(
    misses: Misses | None, twins: list[ObservedNode], descents: list[tuple[ObservedNode, int]]
) -> int:
    require_no_misses(misses)
    if twins:
        given, masked = (max((child.n for child in root.visited), default=0) for root in twins)
        if abs(given - masked) > _ROUNDING_VISITS:
            raise broken(
                f"with weight on illegal actions the favourite got {given:g} visits, and without "
                f"it {masked:g}",
                Symptom.ILLEGAL_PRIORS_SHIFT_VISITS,
                node=twins[0],
            )
    for child, favourite in descents:
        if child.action != favourite:
            raise broken(
                f"the first descent took {child.action}, though nearly all the prior is on "
                f"{favourite}",
                Symptom.FIRST_DESCENT_IGNORES_PRIORS,
                node=child,
            )
    return 1
