"""One search by the reference engine, in words and as a drawing."""

from itertools import count
from math import isnan, nan
from typing import Any, Literal, cast

import click

from mctscheck.cli.positions import introduce, say
from mctscheck.reports.picture import as_text
from mctscheck.reports.records import Drawn
from mctscheck.text import counted
from mctscheck_engine import Iteration, search
from mctscheck_oracle import TooLarge, solve
from mctscheck_spec.game import CHANCE, Game, hides_information
from mctscheck_spec.results import Node

MAX_POSITIONS = 100_000
"""For the value of one drawn node."""


def show_search(
    game: Game[Any], state: Any, *, drawn_plies: int | None, trace: bool, **options: Any
) -> None:
    introduce(game, state)
    view, numbers = game.player(state) or 1, count(1)

    def report(iteration: Iteration) -> None:
        path, playout = (",".join(map(str, moves)) or "none" for moves in iteration[:2])
        outcome = _signed(view * iteration.outcome)
        click.echo(f"{next(numbers)}. path {path}  playout {playout}  outcome {outcome}")

    result = search(game, state, trace=report if trace else None, **options)
    if drawn_plies:
        _draw(game, state, result.tree, view, drawn_plies)
    elif result.tree.children:
        _tabulate(result.tree)
    say(f"W is for player {view:+}. {counted(result.iterations, 'iteration')}.")
    say(f"Move: {'none' if result.action is None else result.action}")


def _signed(value: float) -> str:
    return f"{value:+.3g}" if value else "0"


def _tabulate(root: Node) -> None:
    rows = [("action", "N/W", "mean")]
    for child in root.children or ():
        total = child.w or 0.0
        rows.append((str(child.action), f"{child.n}/{total:.10g}", _signed(total / child.n)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(map(str.rjust, row, widths)))


def _draw(game: Game[Any], root_state: Any, root: Node, view: int, plies: int) -> None:
    def drawn(node: Node, state: Any, plies: int, solvable: bool) -> Drawn:
        actions = game.actions(state)
        value = view * _value(game, state) if solvable or not actions else nan
        children = tuple(
            drawn(child, game.apply(state, cast(int, child.action)), plies - 1, not isnan(value))
            for child in (node.children if plies else None) or ()
        )
        mover: Literal["you", "opponent", "chance", "end"] = "end"
        if actions:
            player = game.player(state)
            mover = "chance" if player == CHANCE else "you" if player == view else "opponent"
        total, more = f"{node.w:.10g}", len(children) < len(actions)
        return Drawn(node.action, mover, value, node.n, total, children=children, more=more)

    picture = drawn(root, root_state, plies, solvable=True)
    say("\n".join(as_text(picture)).replace("+nan)", "?)   "))
    if isnan(picture.value or 0):
        say("A value of ? is beyond a quick solve: try `mctscheck solve`.")
    cards = ", if nothing were hidden" if hides_information(game) else ""
    say(f"Values are the oracle's, for you, player {view:+}{cards}.")


def _value(game: Game[Any], state: Any) -> float:
    """For player +1; NaN where the position is too large."""
    try:
        return float(solve(game, state, max_positions=MAX_POSITIONS).value)
    except TooLarge:
        return nan
