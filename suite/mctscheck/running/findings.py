"""Turning a failure into a finding that a report can hold: with its cause, and its picture."""

from typing import Any, Literal

from mctscheck.adapters.one_game import MovesGame
from mctscheck.adapters.rulebook import rulebook_of
from mctscheck.cases import Position
from mctscheck.diagnose.causes import causes
from mctscheck.diagnose.choose import diagnose
from mctscheck.observe.failures import Failure, ProcessFailure
from mctscheck.observe.trees import ObservedNode
from mctscheck.probes.facts import facts_of
from mctscheck.reports.records import Drawn, Finding
from mctscheck.running.sampled_pictures import draw_samples
from mctscheck.running.tasks import RuleFailure
from mctscheck.subgames import Line, Subgame, in_words, name_of
from mctscheck_spec.game import CHANCE

_FEW_STEPS = 6
_NODES = 16
_DEEPEST = 12
_WIDEST = 6
_LONGEST_BOARD = 4000
_BROKEN_BY_A_WRONG_BOARD = ("move.legal", "tree.shape", "tree.values")
_NO_BOARD = "To see the board here, give the game a `describe`."
_WRONG_BOARD = "Your board's legal moves or results may differ from the game's here; compare them."
Path = tuple[int, ...]


def diagnosed(failure: Failure, *, final: bool = False) -> RuleFailure:
    assert failure.rule
    diagnosis = diagnose(failure)
    node = diagnosis.node or failure.node
    position = node.tree.position if node else failure.position
    marked = node.path if node else None if failure.move is None else (failure.move,)
    details = (*failure.details, *diagnosis.details)
    named = causes().get(diagnosis.cause or "")
    cause = named.text if named else None
    silent = False
    if isinstance(failure, ProcessFailure):
        cause, silent = failure.mend, failure.silent
    if position and isinstance(position.game, Subgame):
        details = (*_board(position.game, position.line), *details)
        built_in = isinstance(rulebook_of(position.game).game, MovesGame)
        if built_in and failure.rule in _BROKEN_BY_A_WRONG_BOARD:
            cause = f"{_WRONG_BOARD} If they agree: {cause}" if cause else _WRONG_BOARD
    if node and node.tree.sampled:
        picture: Drawn | None = draw_samples(node)
    else:
        picture = draw(position, node.tree.root if node else None, marked) if position else None
    finding = Finding(
        failure.summary,
        details,
        cause,
        diagnosis.cause,
        diagnosis.declaration or (named.declaration if named else None),
        named.habit if named else None,
        picture,
        failure.story,
        failure.case if failure.case and failure.case.searches else None,
    )
    # Each attempt to shrink a statistical failure takes many long searches.
    too_costly = silent or (failure.statistical and len(failure.story) <= _FEW_STEPS)
    final = final or too_costly or finding.case is None
    return RuleFailure(
        failure.rule,
        finding,
        diagnosis.fitted,
        failure.statistical,
        silent,
        final,
        failure.tentative,
        diagnosis.details,
    )


def _board(game: Subgame, line: Line) -> list[str]:
    text = game.rules.draw(line)
    seat = game.player(line) if game.actions(line) else CHANCE
    to_move = f", with player {seat:+d} to move" if seat else ""
    where = f"The position is {game.name} after {in_words(line)}{to_move}"
    return [f"{where}:", text[:_LONGEST_BOARD].strip("\n")] if text else [f"{where}."]


def draw(position: Position, tree: ObservedNode | None, marked: Path | None) -> Drawn:
    """The top of the game, and the line to the marked node."""
    game, seat = position.rules, position.mover or 1
    facts = facts_of(position.game)
    opened = _opened(position, tree, marked or ())

    def paid(state: Any, action: int) -> float | None:
        values = facts.values
        return values.for_player(seat, values.reward(state, action)) if values.rewarded else None

    def node(
        path: Path, state: Any, shown: ObservedNode | None, reward: float | None = None
    ) -> Drawn:
        legal, player, actions = game.actions(state), game.player(state), opened.get(path, [])
        value = facts.known_value(state)
        mover: Literal["you", "opponent", "chance", "end"] = "end"
        if legal:
            mover = "chance" if player == CHANCE else "you" if player == seat else "opponent"
        return Drawn(
            name_of(path[-1]) if path else None,
            mover,
            None if value is None else facts.values.for_player(seat, value),
            shown.n if shown else None,
            None if shown is None or shown.w is None else f"{shown.w + 0.0:.6g}",
            path == marked,
            tuple(
                node((*path, a), game.apply(state, a), shown and shown.child(a), paid(state, a))
                for a in actions
            ),
            len(actions) < len(legal),
            reward,
        )

    return node((), position.state, tree)


def _is_small(position: Position) -> bool:
    reached = [position]
    for each in reached:
        reached += (child for child in map(each.after, each.actions) if child not in reached)
        if len(reached) > _NODES:
            return False
    return True


def _opened(position: Position, tree: ObservedNode | None, marked: Path) -> dict[Path, list[int]]:
    """For each node whose children are drawn, their actions."""
    game, facts = position.rules, facts_of(position.game)
    small = _is_small(position)
    opened: dict[Path, list[int]] = {}
    pending: list[tuple[Path, Any, ObservedNode | None]] = [((), position.state, tree)]
    for path, state, shown in pending:
        on_line = len(path) < len(marked) and marked[: len(path)] == path
        wanted = {*marked[len(path) : len(path) + on_line], *facts.best(state)[:1]}
        visits = {child.action: child.n for child in shown.visited} if shown else {}
        ranked = sorted(game.actions(state), key=lambda a: (a not in wanted, -visits.get(a, 0)))
        actions = sorted(ranked[:_WIDEST])
        telling = small or (bool(shown and shown.visited) if tree else len(path) < 2)
        fits = telling and len(pending) + len(actions) <= _NODES
        if len(path) < _DEEPEST and (on_line or fits or not path):
            opened[path] = actions
            pending += [
                ((*path, a), game.apply(state, a), shown and shown.child(a)) for a in actions
            ]
    return opened
