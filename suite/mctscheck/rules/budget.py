"""budget.*: limits on iterations, depth and time."""

import traceback
from collections import Counter
from collections.abc import Iterator

from mctscheck.cases import Position, Search
from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Answer
from mctscheck.observe.failures import RuleBroken, Symptom, amending, broken
from mctscheck.observe.reading import require_legal
from mctscheck.observe.tree_diff import within_budget
from mctscheck.observe.trees import ObservedNode
from mctscheck.probes.sketches import after
from mctscheck.rules import observe, probes
from mctscheck.rules.registry import on_each, on_steps
from mctscheck.rules.scripts import deadlines
from mctscheck_spec.build import from_sketch
from mctscheck_spec.results import Node

_LONG_GAME = 5000
_PAST_THE_RECURSION_LIMIT = 1200

on_steps("budget.deadline", deadlines)


@on_each("budget.iterations", probes.trees, observe.root, observe.budget, observe.spare_visits)
def iterations(root: ObservedNode, budget: int, spare: int = 0) -> int:
    require_budget(root, budget, root.n, root.passed_down, spare)
    return 1


def require_budget(
    root: ObservedNode, budget: int, at_root: float, passed_down: float, spare: int
) -> None:
    """`at_root` and `passed_down` are the visits that one search added."""
    if not within_budget(budget + spare, at_root, passed_down):
        raise broken(
            f"a budget of {budget} gave the root {at_root:g} visits, and its children "
            f"{passed_down:g}",
            node=root,
        )


def _long_games(subject: Subject) -> Iterator[Search]:
    yield Search(Position(from_sketch([after(_LONG_GAME - 1, 1), -1])), 4, 1)
    if subject.options.effort == "deep":
        # Growing a tree this deep takes seconds, so only a deep run tests selection and backup.
        plies = _PAST_THE_RECURSION_LIMIT
        yield Search(Position(from_sketch([after(plies, 1), -1])), plies + 100, 1)


def _answer_unless_export_overflows(subject: Subject, search: Search) -> Answer | None:
    try:
        return subject.observer.run(search, edge="budget.long-game")
    except RuleBroken as error:
        if not isinstance(error.__cause__, RecursionError):
            raise
        if _in_export(error.__cause__):
            return None
        raise error.amended(symptom=Symptom.RECURSION_LIMIT) from None


@on_each("budget.long-game", _long_games, _answer_unless_export_overflows, shrinks=False)
def long_game(answer: Answer | None) -> int:
    if answer:
        with amending(rule=None):
            require_legal(answer.position, answer.action)
    return 1


def _in_export(error: RecursionError) -> bool:
    """Whether the recursion builds our Nodes, and so came after the search."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    depths = Counter(frame.f_code for frame in frames)
    return any(
        found is Node or getattr(found, "__name__", None) == "mctscheck"
        for frame in frames
        if depths[frame.f_code] > 10
        for found in map(frame.f_globals.get, frame.f_code.co_names)
    )
