"""Each score reaches its own node and that node's ancestors, exactly once."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from mctscheck.cases import Search
from mctscheck.infer import credit
from mctscheck.infer.conventions import Convention, nearest, with_totals
from mctscheck.infer.subject import Subject
from mctscheck.observe import twins
from mctscheck.observe.answers import Answer
from mctscheck.observe.failures import RuleBroken, Unjudged
from mctscheck.observe.tree_diff import Change
from mctscheck.observe.trees import ObservedNode
from mctscheck.rules import observe
from mctscheck.rules.registry import on_all, on_groups
from mctscheck.rules.sample.shared import failure
from mctscheck.text import counted

_ROUNDING = 1e-6
_FIRST_ITERATIONS = 5


def _trees_by_kind_of_game(subject: Subject) -> list[list[Search]]:
    return subject.sampling.tree_groups


def _candidates(subject: Subject, searches: Sequence[Search]) -> list[Convention]:
    roots = observe.roots(subject, searches)
    return subject.sampling.fitting(roots) or subject.sampling.plain_conventions(roots)


@on_groups("sample.credit", _trees_by_kind_of_game, observe.roots, _candidates)
def credited(roots: Sequence[ObservedNode], candidates: Sequence[Convention]) -> int:
    if mistakes := credit.mistakes(roots):
        node, scores = credit.first_misplaced(roots)
        due = f"its {counted(len(scores), 'score')}, {', '.join(f'{s:g}' for s in scores)}"
        kept = "" if node.w is None else f" and W={node.w:g}"
        summary = (
            f"{node.name} has N={node.n:g}{kept}, which is not {due} (on -1..1, for player +1)"
        )
        raise failure(summary, node, *mistakes)
    for node in (node for root in roots for node in root.walk()):
        # Some engines do not count the root's first visit.
        if node.own < -(node.parent is None) - _ROUNDING:
            summary = f"{node.name} has N={node.n:g}, but its children have {node.passed_down:g}"
            raise failure(summary, node)
        if node.parent and node.n > 0 and not math.isfinite(node.w or 0):
            raise failure(f"{node.name} has W={node.w}", node)
    nodes = with_totals(roots)
    if not any(each.fits(nodes) or credit.leans_to_best(nodes, each) for each in candidates):
        convention, misfits = nearest(nodes, candidates)
        seen = f"No way of keeping W fits every node. The nearest is {convention}."
        raise failure(str(misfits[0]), misfits[0].node, seen=seen)
    return sum(bool(root.visited) for root in roots)


class Iteration(NamedTuple):
    number: int
    root: Change
    scored: Counter[int]
    """By state, the scores that it asked for."""


def _banded_games(subject: Subject) -> list[Search]:
    last = min(_FIRST_ITERATIONS, subject.harness.limit.most)
    searches = {search.position: search for search in subject.sampling.tree_groups[0]}
    return [replace(search, iterations=last) for search in list(searches.values())[:4]]


def _first_iterations(subject: Subject, searches: Sequence[Search]) -> list[Iteration]:
    if not subject.habits.calls_game:
        raise Unjudged("score through the methods of `game`, so that the calls can be seen")
    return [step for search in searches for step in _iterations_of(subject, search)]


def _iterations_of(subject: Subject, search: Search) -> Iterator[Iteration]:
    before: Answer | None = None
    for number in range(1, search.iterations + 1):
        after = None
        with suppress(RuleBroken):  # An engine may need several iterations to have an answer.
            after = subject.observer.run(replace(search, iterations=number), edge="move.fallback")
        if after and after.root and after.transcript:
            scored = after.transcript.scored
            if number == 1:
                yield Iteration(number, Change(None, after.root), scored)
            elif before and before.root and before.transcript:
                change = twins.growth(before.root, after.root)
                if change and before.transcript.scored <= scored:
                    yield Iteration(number, change, scored - before.transcript.scored)
        before = after


def _merges_twins(subject: Subject, _: object) -> bool:
    return not subject.sampling.shows_twins


def _in_parallel(subject: Subject, _: object) -> bool:
    return "parallel" in subject.declared.supports


def _scores_each_child_once(subject: Subject, _: object) -> bool:
    """Whether most nodes that were expanded in its usual searches have one score of their own."""
    roots = observe.roots(subject, subject.sampling.tree_groups[0])
    once = [node.own == 1 for root in roots for node in root.walk()[1:] if node.children]
    return sum(once) > len(once) / 2


@on_all(
    "sample.once",
    _banded_games,
    _first_iterations,
    _merges_twins,
    _in_parallel,
    _scores_each_child_once,
    shrinks=False,
)
def once(
    iterations: Sequence[Iteration], merges_twins: bool, in_parallel: bool, as_a_rule_once: bool
) -> int:
    credits = [each for iteration in iterations for each in _credits(iteration)]
    if any(each.gained < 0 for each in credits):
        raise Unjudged("cannot be judged while scores miss their ancestors")
    doubled = [each for each in credits if each.gained > max(1, each.scores, len(each.new))]
    # A repeated draw, or a leaf that is still in flight, may be given a score that is known.
    excused = merges_twins or (in_parallel and len(doubled) < sum(c.gained > 0 for c in credits))
    if doubled and not excused:
        first = doubled[0]
        raise failure(
            f"iteration {first.iteration} asked for {counted(first.scores, 'score')} at or below "
            f"{first.node.name}, and backed up {first.gained:g} from there",
            first.node,
            "score-backed-up-again",
        )
    for iteration in iterations:
        _require_none_lost(_credits(iteration), iteration.scored)
        if as_a_rule_once and not (merges_twins or in_parallel):
            _require_no_stand_in(iteration)
    return len(iterations)


class _Credit(NamedTuple):
    """What one iteration did at the nodes of one state."""

    iteration: int
    node: ObservedNode
    new: list[ObservedNode]
    gained: float
    """The backups that began there."""
    scores: int
    """Those that were asked for at the state or below it."""


def _credits(iteration: Iteration) -> list[_Credit]:
    by_state: dict[int, list[Change]] = {}
    for change in twins.walk(iteration.root):
        if change.after.parent and change.after.actions:
            by_state.setdefault(change.after.state, []).append(change)
    return [
        _Credit(
            iteration.number,
            changes[-1].after,
            [change.after for change in changes if not (change.before and change.before.n)],
            sum(
                change.after.own - (change.before.own if change.before else 0) for change in changes
            ),
            sum(iteration.scored[state] for state in _states_from(changes[0].after)),
        )
        for changes in by_state.values()
    ]


def _states_from(node: ObservedNode) -> set[int]:
    game, states = node.facts.game, [node.state]
    for state in states:
        states += (game.apply(state, action) for action in game.actions(state))
    return set(states)


def _require_no_stand_in(iteration: Iteration) -> None:
    """One child may be scored again, but not once for each new sibling that goes without."""
    for change in twins.walk(iteration.root):
        made = change.after.children or ()
        if (change.before and change.before.children) or len(change.after.visited) != 1:
            continue
        [child] = change.after.visited
        if child.actions and child.own == len(made) > 1:
            raise failure(
                f"iteration {iteration.number} made {len(made)} children, and backed up "
                f"{child.own:g} scores, all of them for {child.name}",
                child,
                "one-child-for-the-batch",
            )


def _require_none_lost(credits: list[_Credit], scored: Counter[int]) -> None:
    """A score that only ranks the untried children is never backed up, and is not lost. But where
    several new children are backed up with their scores, one as good may not be left out.
    """
    fresh = [each for each in credits if each.new and scored[each.node.state]]
    for lost in (each for each in fresh if not each.gained and not each.node.n):
        parent = lost.node.parent
        kept = [each.node for each in fresh if each.gained and each.node.parent is parent]
        if len(kept) > 1 and credit.worth(lost.node) >= min(map(credit.worth, kept)):
            raise failure(
                f"iteration {lost.iteration} scored {lost.node.name} and never backed that up, "
                f"though it did for {counted(len(kept), 'sibling')}",
                lost.node,
                "score-of-a-batch-lost",
            )
