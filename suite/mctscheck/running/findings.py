"""Turning a violation into a finding that a report can hold, with its picture."""

from typing import Literal

from mctscheck.cases import Position
from mctscheck.checks.facts import facts_of
from mctscheck.checks.shown import Shown
from mctscheck.checks.violation import Violation
from mctscheck.reports.records import Drawn, Finding
from mctscheck.running.tasks import RuleFailure
from mctscheck_spec.game import CHANCE

_FEW_STEPS = 6
_NODES = 16
_DEEPEST = 12
_WIDEST = 6
_BROKEN_BY_A_WRONG_BOARD = ("move.legal", "move.terminal", "tree.shape", "tree.values")
_WRONG_BOARD = "Your board's legal moves or results may differ from the game's here; compare them."
Path = tuple[int, ...]


def found_from(violation: Violation, *, final: bool = False) -> RuleFailure:
    assert violation.rule
    case = violation.case if violation.case and violation.case.searches else None
    picture = None
    if node := violation.node:
        picture = draw(node.origin, node.root, node.path)
    elif violation.position:
        marked = None if violation.move is None else (violation.move,)
        picture = draw(violation.position, None, marked)
    evidence, cause = violation.evidence, violation.cause
    if (position := node.origin if node else violation.position) and position.origin:
        moves = list(position.moves)
        evidence = (f"The position is {position.origin} after the moves {moves}.", *evidence)
        if violation.rule in _BROKEN_BY_A_WRONG_BOARD:
            cause = f"{_WRONG_BOARD} If they agree: {cause}" if cause else _WRONG_BOARD
    finding = Finding(violation.summary, evidence, cause, picture, violation.steps, case)
    final = final or case is None or violation.signature == "silence"
    # Each attempt at a statistical failure takes many long searches.
    final = final or (violation.signature == "statistical" and len(violation.steps) <= _FEW_STEPS)
    return RuleFailure(violation.rule, finding, violation.signature, final)


def draw(position: Position, tree: Shown | None, marked: Path | None) -> Drawn:
    """The top of the game, and the line to the marked node."""
    table, seat = position.game, position.mover or 1
    opened = _opened(position, tree, marked or ())

    def node(path: Path, state: int, shown: Shown | None) -> Drawn:
        row, actions = table.states[state], opened.get(path, [])
        mover: Literal["you", "opponent", "chance", "end"] = "end"
        if row.actions:
            mover = (
                "chance" if row.player == CHANCE else "you" if row.player == seat else "opponent"
            )
        return Drawn(
            path[-1] if path else None,
            mover,
            seat * facts_of(table).value(state) + 0.0,
            shown.n if shown else None,
            None if shown is None or shown.w is None else f"{shown.w + 0.0:.6g}",
            path == marked,
            tuple(
                node((*path, a), table.apply(state, a), shown and shown.child(a)) for a in actions
            ),
            len(actions) < len(row.actions),
        )

    return node((), position.state, tree)


def _opened(position: Position, tree: Shown | None, marked: Path) -> dict[Path, list[int]]:
    """For each node whose children are drawn, their actions."""
    table, facts = position.game, facts_of(position.game)
    small = len(table.states) <= _NODES
    opened: dict[Path, list[int]] = {}
    pending: list[tuple[Path, int, Shown | None]] = [((), position.state, tree)]
    for path, state, shown in pending:
        on_line = len(path) < len(marked) and marked[: len(path)] == path
        wanted = {*marked[len(path) : len(path) + on_line], *facts.best(state)[:1]}
        actions = sorted(sorted(table.actions(state), key=lambda a: a not in wanted)[:_WIDEST])
        telling = small or (bool(shown and shown.visited) if tree else len(path) < 2)
        fits = telling and len(pending) + len(actions) <= _NODES
        if len(path) < _DEEPEST and (on_line or fits or not path):
            opened[path] = actions
            pending += [
                ((*path, a), table.apply(state, a), shown and shown.child(a)) for a in actions
            ]
    return opened
