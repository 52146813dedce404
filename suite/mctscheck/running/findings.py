"""Turning a failure into a finding that a report can hold: with its cause, and its picture."""

from typing import Literal

from mctscheck.cases import Position
from mctscheck.diagnose.causes import causes
from mctscheck.diagnose.choose import diagnose
from mctscheck.observe.failures import Failure, ProcessFailure
from mctscheck.observe.trees import ObservedNode
from mctscheck.probes.facts import facts_of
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


def diagnosed(failure: Failure, *, final: bool = False) -> RuleFailure:
    assert failure.rule
    diagnosis = diagnose(failure)
    node = diagnosis.node or failure.node
    position = node.tree.position if node else failure.position
    marked = node.path if node else None if failure.move is None else (failure.move,)
    details = (*failure.details, *diagnosis.details)
    cause = causes()[diagnosis.cause].text if diagnosis.cause else None
    silent = False
    if isinstance(failure, ProcessFailure):
        cause, silent = failure.mend, failure.silent
    if position and position.origin:
        moves = list(position.moves)
        details = (f"The position is {position.origin} after the moves {moves}.", *details)
        if failure.rule in _BROKEN_BY_A_WRONG_BOARD:
            cause = f"{_WRONG_BOARD} If they agree: {cause}" if cause else _WRONG_BOARD
    finding = Finding(
        failure.summary,
        details,
        cause,
        diagnosis.cause,
        draw(position, node.tree.root if node else None, marked) if position else None,
        failure.story,
        failure.case if failure.case and failure.case.searches else None,
    )
    # Each attempt to shrink a statistical failure takes many long searches.
    too_costly = silent or (failure.statistical and len(failure.story) <= _FEW_STEPS)
    final = final or too_costly or finding.case is None
    return RuleFailure(
        failure.rule, finding, diagnosis.decisive, failure.statistical, silent, final
    )


def draw(position: Position, tree: ObservedNode | None, marked: Path | None) -> Drawn:
    """The top of the game, and the line to the marked node."""
    table, seat = position.game, position.mover or 1
    facts = facts_of(table)
    opened = _opened(position, tree, marked or ())

    def node(path: Path, state: int, shown: ObservedNode | None) -> Drawn:
        row, actions = table.states[state], opened.get(path, [])
        mover: Literal["you", "opponent", "chance", "end"] = "end"
        if row.actions:
            mover = (
                "chance" if row.player == CHANCE else "you" if row.player == seat else "opponent"
            )
        return Drawn(
            path[-1] if path else None,
            mover,
            facts.values.for_player(seat, facts.value(state)),
            shown.n if shown else None,
            None if shown is None or shown.w is None else f"{shown.w + 0.0:.6g}",
            path == marked,
            tuple(
                node((*path, a), table.apply(state, a), shown and shown.child(a)) for a in actions
            ),
            len(actions) < len(row.actions),
        )

    return node((), position.state, tree)


def _opened(position: Position, tree: ObservedNode | None, marked: Path) -> dict[Path, list[int]]:
    """For each node whose children are drawn, their actions."""
    table, facts = position.game, facts_of(position.game)
    small = len(table.states) <= _NODES
    opened: dict[Path, list[int]] = {}
    pending: list[tuple[Path, int, ObservedNode | None]] = [((), position.state, tree)]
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
