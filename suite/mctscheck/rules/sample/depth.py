"""A sampler's tree deepens with the budget."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from mctscheck.cases import Search
from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Answer
from mctscheck.observe.failures import Unjudged
from mctscheck.observe.limit import OverLimit
from mctscheck.observe.trees import ObservedNode
from mctscheck.probes.sampled import HEIGHT, USUAL_BUDGET
from mctscheck.questions import Question, Reading
from mctscheck.rules.registry import on_all
from mctscheck.rules.sample.shared import failure

_LONG_BUDGET = 400
"""Widening by 10*sqrt(N) first descends after 100 visits."""
_MANY_DRAWS, _TIMES_THE_ROOT, _STILL_GROWING = 20, 4, 1.5
_MANY_VISITS, _LONGEST_WAIT = 6, 32
_SHALLOW = 2


class Reach(NamedTuple):
    """How far one search got."""

    draws: list[float]
    """For each depth at which it drew, the most that it drew at one node."""
    root: ObservedNode | None
    """None where the draws are read from the game's calls, and so count those of playouts too."""
    open: bool
    """Whether the game goes on below the deepest draws."""


def _reach(answer: Answer) -> Reach:
    if answer.root and any(child.children is not None for child in answer.root.children or ()):
        levels = [[answer.root]]
        while below := [child for node in levels[-1] for child in node.visited]:
            levels.append(below)
        draws = [max(max(len(n.children or ()), n.own) for n in level) for level in levels[:-1]]
        return Reach(draws, answer.root, any(node.actions for node in levels[-1]))
    if not (answer.transcript and (made := answer.transcript.draws)):
        raise Unjudged("show the whole tree, or draw through game.apply so that it can be seen")
    table, layer, draws = answer.position.table, {answer.position.row}, []
    while most := max((made[state] for state in layer), default=0):
        draws.append(most)
        layer = {below for state in layer for below in table.states[state].successors}
    return Reach(draws, None, any(table.states[state].actions for state in layer))


def _wide_games(subject: Subject) -> list[Search]:
    return subject.harness.limit.fitting(subject.sampling.probes.wide())


def _reaches(subject: Subject, searches: Sequence[Search]) -> list[tuple[Reach, Reach]]:
    """At half the budget and at all of it. A shallow tree gets all the iterations that it may."""

    def at(budget: int) -> list[Reach]:
        longer = (replace(search, iterations=max(budget, 2)) for search in searches)
        return [_reach(subject.observer.answer(search)) for search in longer]

    budget = searches[0].iterations
    if all(reach.root and len(reach.draws) <= _SHALLOW and reach.open for reach in at(budget)):
        budget = min(_LONG_BUDGET, subject.harness.limit.most)
    return list(zip(at(budget // 2), at(budget), strict=True))


def _horizon(subject: Subject, _: object) -> int | None:
    return subject.declared.reach


def _most(subject: Subject, _: object) -> int:
    return subject.harness.limit.most


@on_all("sample.deepens", _wide_games, _reaches, _horizon, _most, shrinks=False)
def deepens(reaches: Sequence[tuple[Reach, Reach]], horizon: int | None, most: int) -> int:
    last = reaches[0][1]
    if all(_draws_again_below_the_root(*pair) for pair in reaches):
        raise failure(
            f"with twice the budget the search got no deeper, and drew {last.draws[1]:g} times at "
            f"one child of the root, against {last.draws[0]:g} at the root",
            max(last.root.visited, key=lambda child: child.n) if last.root else None,
            "descent-takes-one-step",
        )
    if all(_has_stopped(*pair) for pair in reaches):
        depth = len(last.draws)
        summary = f"the tree never gets deeper than {depth}, however often it comes back there"
        if horizon:
            raise failure(f"{summary}, but the declared horizon is {horizon}", last.root)
        readings = [
            Reading(f"horizon={depth}", "It is meant to look no further, and this is right."),
            Reading(f"horizon={HEIGHT}", "It is meant to look further, and this is a bug."),
        ]
        if most < _LONG_BUDGET:
            readings.append(Reading(f"max_iterations={_LONG_BUDGET}", "It goes deeper later."))
        raise Unjudged(summary, question=Question(f"{summary.capitalize()}.", tuple(readings)))
    deep = sum(
        not after.open or len(after.draws) > (_SHALLOW if after.root else len(before.draws))
        for before, after in reaches
    )
    if not deep and most < USUAL_BUDGET:
        raise OverLimit
    return deep


def _keeps_drawing(before: Reach, after: Reach, depth: int) -> bool:
    if not (after.open and depth < len(before.draws) == len(after.draws)):
        return False
    return after.draws[depth] >= max(_MANY_DRAWS, _STILL_GROWING * before.draws[depth])


def _draws_again_below_the_root(before: Reach, after: Reach) -> bool:
    """Widening treats the root like any other node, so it cannot explain this."""
    if not _keeps_drawing(before, after, 1) or (after.root and len(after.draws) > 2):
        return False
    return before.draws[0] == after.draws[0] <= after.draws[1] / _TIMES_THE_ROOT


def _has_stopped(before: Reach, after: Reach) -> bool:
    """It is shallow, and either only draws at the root, or never expands a much visited leaf."""
    depth = len(after.draws)
    if not (after.root and after.open and 0 < depth == len(before.draws) <= _SHALLOW):
        return False
    nodes = after.root.walk()[1:]
    leaves = [node.n for node in nodes if node.actions and len(node.path) == depth]
    if depth == 1 and max(leaves) <= 1:
        return _keeps_drawing(before, after, 0) and after.draws[0] >= 2 * _MANY_DRAWS
    # Some engines expand a node only after several visits.
    waited = max((node.own for node in nodes if node.visited), default=_LONGEST_WAIT)
    return max(leaves) >= _MANY_VISITS + waited
