"""Finding an engine's mistakes, phase by phase, whichever rule they happened to break.

A phase is fitted only where those that it rests on are right: W rests on the counts, and
selection on W. A mistake is named only if it reproduces all that the rules saw, and further games.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from unittest.mock import patch

from mctscheck.cases import Search
from mctscheck.diagnose.causes import Mistake
from mctscheck.diagnose.conduct import fit_conduct, plays_on_the_root, scored_by_arm
from mctscheck.diagnose.counts import fit_counts
from mctscheck.diagnose.finals import fit_final
from mctscheck.diagnose.glue import fit_payoffs, plays_by_its_own_rules, with_the_adapter_in_doubt
from mctscheck.diagnose.growth import fit_growth, fit_states
from mctscheck.diagnose.proofs import fit_proofs
from mctscheck.diagnose.returns import fit_returns
from mctscheck.diagnose.selection import fit_fixed_choice, fit_selection
from mctscheck.diagnose.sums import fit_sums
from mctscheck.diagnose.totals import Scored, fit_totals
from mctscheck.infer.backups import fitting_conventions
from mctscheck.infer.conventions import SUMS, with_totals
from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Answer
from mctscheck.observe.failures import RuleBroken, Unjudged
from mctscheck.observe.trees import ObservedNode
from mctscheck.probes import telling

_COUNTED_BUDGETS = (1, 2, 3, 4, 8, 30, 100)
_SHORT = 16
_OF_EXPLORATION = {"select.formula", "select.puct", "play.explore"}


def mistakes_of(subject: Subject, broken: Collection[str]) -> list[Mistake]:
    """Each is a fault of its own. `broken` are the rules that failed."""
    found: list[Mistake] = []
    if subject.declared.sampled:
        return found  # Its rules reproduce their own mistakes.
    if not {"replay.isolated", "rollout.restores"} & {*broken}:
        # What was found before the engine went wrong in some other way still holds.
        with suppress(RuleBroken, Unjudged):
            apart = "engine.answers" not in broken and plays_by_its_own_rules(subject)
            if apart and (one_sided := fit_payoffs(subject)):
                return [one_sided]
            for mistake in filter(None, _fits(subject, broken)):
                found.append(with_the_adapter_in_doubt(mistake) if apart else mistake)
    return found


def _fits(subject: Subject, broken: Collection[str]) -> Iterator[Mistake | None]:
    probes, declared = subject.probes, subject.declared
    if spoilt := plays_on_the_root(subject):
        yield spoilt
        return
    if "tree.shape" in broken:
        yield _fit_states(subject)
        return
    if declared.own_games and _ends_follow_the_evaluator(subject):
        seen = "The search changes when the evaluator gives finished games another value."
        yield Mistake(("end-scored-by-evaluator",), (seen,))
        return
    sized = [Search(s.position, n, s.seed) for s in probes.noisy(2) for n in _COUNTED_BUDGETS]
    crashes = "engine.answers" in broken
    counted = _answers(subject, (s for s in sized if crashes or _is_ordinary(s)))
    miscounted = fit_counts([(root, _budget(answer)) for answer, root in counted])
    yield miscounted
    uncounted = None
    if any(not root.tree.counts_its_root for _, root in counted):
        uncounted = Mistake(("root-not-counted",), ("The root's N stays 0.",))
    if miscounted or crashes:
        yield None if miscounted else uncounted
        return
    played = _answers(subject, [*probes.trees, *_fresh(subject)])
    roots = [root for _, root in played if not root.tree.shares]
    ungrown = None if declared.selection == "other" else fit_growth(roots)
    yield ungrown
    if "solver.values" in broken:
        yield fit_proofs([root for _, root in _answers(subject, probes.proofs)])
    if "tree.counts" in broken or "rollout.legal" in broken:
        return
    least_discount = subject.planning.least_discount
    conventions_of = partial(fitting_conventions, sums=SUMS, least_discount=least_discount)
    nodes = with_totals(roots)
    conventions = conventions_of(nodes) if nodes else []
    misadded = bool(nodes) and not conventions
    if misadded:
        yield (
            _fit_a_planners_returns(subject, roots)
            or fit_sums(roots, conventions_of)
            or fit_totals(roots, _scored(subject), batches=subject.habits.batches)
        )
    final = None
    if not declared.samples and declared.selection != "other":
        moves = [(root, answer.action) for answer, root in played]
        # Wrong totals can lead a sound final rule astray, unless it picks by visits.
        final = fit_final(moves, next(iter(conventions), None))
        yield final if not misadded or (final and "final-least-visited" in final.causes) else None
    if misadded or ungrown:
        return
    chosen = fit_fixed_choice(roots) or fit_selection(subject)
    # It does harm only where selection reads that N.
    chosen = chosen or (uncounted if _OF_EXPLORATION & {*broken} else None)
    yield chosen
    if "evaluator.view" in broken and _estimates_the_end(subject):
        yield Mistake(("end-scored-by-evaluator",), ("It never asked for a payoff.",))
    # Moves tell the least, so they are fitted only where nothing more exact has gone wrong.
    exact = any(rule.startswith(("solver.", "tree.", "backup.", "parallel.")) for rule in broken)
    if not (exact or chosen or final or declared.samples):
        yield fit_conduct(subject, broken)


def _fit_a_planners_returns(subject: Subject, roots: list[ObservedNode]) -> Mistake | None:
    """The other fits know no rewards, no horizon and no end that is worth nothing."""
    if "rewards" in subject.declared.supports:
        paying = [root for _, root in _answers(subject, subject.planning.probes.trees)]
        return fit_returns(paying) or fit_returns(roots)
    # A W that stays 0 is a dropped last reward only if the payoff is never asked for.
    game = subject.harness.watch(subject.observer.run(subject.probes.survey[0]).position.game)
    unstored = game.paid and not any(node.w for node in with_totals(roots))
    return fit_returns(roots) if subject.habits.plays_alone and not unstored else None


def _estimates_the_end(subject: Subject) -> bool:
    game = subject.harness.watch(subject.observer.run(subject.probes.survey[0]).position.game)
    return game.estimated_an_end and not game.paid


def _ends_follow_the_evaluator(subject: Subject) -> bool:
    """An engine with its own board asks for no payoff, so only an experiment can tell."""
    if "evaluator" not in subject.declared.supports:
        return False
    for search in subject.probes.survey:
        usual, game = subject.observer.run(search), subject.harness.watch(search.position.game)
        if game.estimated_an_end and usual.digest == subject.observer.run(search).digest:
            with patch.object(game, "at_ends", 1):
                if usual.digest != subject.observer.run(search).digest:
                    return True
    return False


def _is_ordinary(search: Search) -> bool:
    """A sound engine need not answer a budget that is no larger than its number of actions."""
    return search.iterations > len(search.position.actions)


def _budget(answer: Answer) -> int:
    return answer.case.searches[0].iterations


def _answers(subject: Subject, searches: Iterable[Search]) -> list[tuple[Answer, ObservedNode]]:
    """Those that end well, and show a tree."""
    found, observer = [], subject.observer
    for search in subject.harness.limit.fitting(searches):
        with suppress(RuleBroken):
            ask = (
                observer.answer
                if _is_ordinary(search)
                else partial(observer.run, edge="move.fallback")
            )
            if root := (answer := ask(search)).root:
                found.append((answer, root))
    return found


def _fresh(subject: Subject) -> list[Search]:
    if subject.declared.own_games:
        return subject.probes.sweeps
    return telling.trees(subject.built) if subject.habits.shows_tree else []


def _fit_states(subject: Subject) -> Mistake | None:
    if subject.declared.own_games:
        return None
    search = telling.new_actions_at_each_ply()
    with suppress(AttributeError, TypeError):  # It need not be a tree of Nodes at all.
        return fit_states(subject.observer.run(search).exported, search.position.actions)
    return None


def _scored(subject: Subject) -> Scored:
    """Compares how often each root action is scored with how often it is visited."""
    if subject.declared.own_games:
        return "unseen"
    answer, scored = scored_by_arm(subject, (1, -1, 0, 1, -1, 0), _SHORT)
    if answer.root is None or not answer.calls:
        return "unseen"
    visits = [child.n if (child := answer.root.child(a)) else 0 for a in answer.position.actions]
    if sum(scored) < sum(visits):
        return "too few"
    each = round(sum(scored) / max(sum(visits), 1))
    # One more may be the root's own.
    strays = sum(abs(count - each * due) for count, due in zip(scored, visits, strict=True))
    return "its leaves" if strays <= each else "other states"
