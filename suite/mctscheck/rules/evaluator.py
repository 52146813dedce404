"""evaluator.*: leaves scored, and moves suggested, by an evaluator that the suite supplies."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from mctscheck.adapters.estimates import legal_priors
from mctscheck.cases import Search
from mctscheck.infer.conventions import Convention
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import RuleBroken, Symptom, Unjudged, amending, broken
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
        root, favourite = subject.observer.answer(probe).root, _favourite(probe)[0]
        # Where all moves tie, one that is picked by its mean may be any. The visits still tell.
        ties = len(facts_of(probe.position.game).best(probe.position.state)) > 1
        child = root.child(favourite) if root else None
        if ties and root and child and child.n > root.passed_down / 2:
            return None
        return observe.misses(subject, probe, best=[favourite])
    except RuleBroken as error:
        if not advised.weighs_illegal_actions(probe.position):
            raise
        symptom, details = Symptom.ONLY_WITH_ILLEGAL_PRIORS, error.failure.details
        raise broken(str(error), symptom, details=details, position=probe.position) from None


on_each("evaluator.prior", _advised_games, _misses_of_the_favourite, shrinks=False)(
    require_no_misses
)


def _with_illegal_weight(subject: Subject) -> list[Search]:
    return [s for s in _advised_games(subject) if advised.weighs_illegal_actions(s.position)]


def _with_no_legal_weight(subject: Subject) -> list[Search]:
    return probes.to_solve(subject, "no weight", advised.with_no_legal_weight(subject.built))


def _beside_clean_priors(rule: str, subject: Subject, probe: Search) -> list[ObservedNode]:
    """The tree of `probe`, and that of the same search with the priors that it should have used."""
    position = probe.position
    if subject.habits.noisy_root or not subject.habits.repeats:
        raise Unjudged("applies to engines without noise, whose seed fixes the result")
    priors = legal_priors(position.table, position.row)
    weights = priors if any(priors.values()) else dict.fromkeys(priors, 1 / len(priors))
    clean = replace(probe, position=advised.with_root_priors(position, weights))
    root = subject.observer.run(probe, edge=rule).root
    return [root, subject.observer.root(clean)] if root else []


def _require_same_visits(twins: list[ObservedNode], given: str, clean: str) -> int:
    most = [max((child.n for child in root.visited), default=0) for root in twins]
    if twins and abs(most[0] - most[1]) > _ROUNDING_VISITS:
        summary = f"{given} the favourite got {most[0]:g} visits, and {clean} {most[1]:g}"
        raise broken(summary, node=twins[0])
    return bool(twins)


@on_each(
    "evaluator.normalised",
    _with_illegal_weight,
    partial(_beside_clean_priors, "evaluator.normalised"),
    shrinks=False,
)
def normalised(twins: list[ObservedNode]) -> int:
    return _require_same_visits(twins, "with weight on illegal actions", "without it")


@on_each(
    "evaluator.no-weight",
    _with_no_legal_weight,
    partial(_beside_clean_priors, "evaluator.no-weight"),
    shrinks=False,
)
def no_weight(twins: list[ObservedNode]) -> int:
    return _require_same_visits(twins, "with no weight on any legal action", "with even priors")


def _with_one_favourite(subject: Subject) -> list[Search]:
    return [probe for probe in _advised_games(subject) if _favourite(probe)[1] > 0.9]


def _first_descents(subject: Subject, probe: Search) -> list[ObservedNode]:
    """The root's child, in each search that descended once."""
    later = subject.observer.root(replace(probe, iterations=8))
    if len(later.visited) == len(later.actions):
        return []  # It tries every move once, in an order of its own.
    found = []
    for iterations in (1, 2):
        with suppress(RuleBroken):  # move.fallback reports trouble at tiny budgets.
            tiny = replace(probe, iterations=iterations)
            root = subject.observer.run(tiny, edge="move.fallback").root
            found += root.visited if root and root.passed_down == 1 else []
    return found


@on_each(
    "evaluator.first-descent",
    _with_one_favourite,
    _first_descents,
    lambda _, probe: _favourite(probe)[0],
    shrinks=False,
)
def first_descent(children: list[ObservedNode], favourite: int) -> int:
    for child in children:
        if child.action != favourite:
            summary = (
                f"the first descent took {child.action}, though nearly all the prior is on "
                f"{favourite}"
            )
            raise broken(summary, node=child)
    return bool(children)
