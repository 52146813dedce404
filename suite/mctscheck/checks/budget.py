"""budget.*: limits on iterations, depth and time."""

import traceback
from collections import Counter
from collections.abc import Iterator

from mctscheck.cases import Position, Search
from mctscheck.checks.bench import Bench, require_legal
from mctscheck.checks.live.rules import on_steps
from mctscheck.checks.live.scripts import deadlines
from mctscheck.checks.registry import on_each
from mctscheck.checks.shown import Shown
from mctscheck.checks.sketches import after
from mctscheck.checks.violation import Violation
from mctscheck_spec.build import from_sketch
from mctscheck_spec.results import Node

_LONG_GAME = 5000
_PAST_THE_RECURSION_LIMIT = 1200

on_steps("budget.deadline", deadlines)


@on_each("budget.iterations", lambda bench: bench.probes.trees)
def iterations(bench: Bench, search: Search) -> int:
    tree = bench.tree(search)
    require_budget(tree, search.iterations, tree.n, tree.passed_down)
    return 1


def within_budget(budget: int, at_root: float, passed_down: float) -> bool:
    return at_root <= budget + 1 and passed_down <= budget


def require_budget(tree: Shown, budget: int, at_root: float, passed_down: float) -> None:
    if not within_budget(budget, at_root, passed_down):
        raise Violation(
            f"a budget of {budget} gave the root {at_root:g} visits, and its children "
            f"{passed_down:g}",
            "The loop runs too often, or an iteration adds more than one visit to a node.",
            node=tree,
        )


def _long_games(bench: Bench) -> Iterator[Search]:
    yield Search(Position(from_sketch([after(_LONG_GAME - 1, 1), -1])), 4, 1)
    if bench.options.effort == "deep":
        # Growing a tree this deep takes seconds, so only a deep run tests selection and backup.
        plies = _PAST_THE_RECURSION_LIMIT
        yield Search(Position(from_sketch([after(plies, 1), -1])), plies + 100, 1)


@on_each("budget.long-game", _long_games, shrinks=False)
def long_game(bench: Bench, search: Search) -> int:
    try:
        action = bench.search(search, edge="budget.long-game").action
    except Violation as violation:
        if not isinstance(violation.__cause__, RecursionError):
            raise
        if _in_export(violation.__cause__):
            return 1
        violation.cause = "A playout, descent or backup recurses once for each ply. Make it a loop."
        raise
    try:
        require_legal(search.position, action)
    except Violation as violation:
        violation.rule = None
        raise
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
