"""A counterexample's game, with the engine's statistics, as words and as a text tree."""

from collections.abc import Iterator
from math import inf

from mctscheck.reports.records import Drawn
from mctscheck.text import one_line

MARK = "<-- wrong"

_ENDS = {1.0: "you win", 0.0: "draw", -1.0: "you lose"}


def _signed(value: float) -> str:
    return f"{value:+.3g}" if value else "0"


def caption(node: Drawn) -> str:
    """What the move paid, and then who moves and what that is worth, or how the game ended."""
    if node.reward is None:
        return _position(node)
    reached = "end" if node.mover == "end" and not node.value else _position(node)
    return f"pays {_signed(node.reward)}, {reached}" if node.reward else reached


def _position(node: Drawn) -> str:
    if node.value is None:
        return node.mover
    if node.mover == "end":
        return _ENDS.get(node.value, f"you get {_signed(node.value)}")
    return f"{node.mover} (value {_signed(node.value)})"


def statistics(node: Drawn) -> str:
    visits = [] if node.n is None else [f"N={node.n:,.10g}"]
    total = [] if node.w is None else [f"W={one_line(node.w)}"]
    return " ".join(visits + total)


def legend(root: Drawn) -> str:
    engines = "" if root.n is None else " N and W are the engine's."
    return f"Values are the game's true ones, for you.{engines}"


def share_of_visits(node: Drawn, root: Drawn) -> float | None:
    """None where the engine's counts make no share."""
    if node.n is None or root.n is None or not 0 <= node.n <= root.n or not 0 < root.n < inf:
        return None
    return node.n / root.n


def depth(node: Drawn) -> int:
    """In plies."""
    return max((1 + depth(child) for child in node.children), default=0)


def as_text(root: Drawn) -> list[str]:
    rows = list(_rows(root, "", ""))
    tree_width = max(len(drawing) for drawing, _, _ in rows)
    numbers_width = max(len(numbers) for _, numbers, _ in rows)
    return [
        f"{drawing:{tree_width}}  {numbers:{numbers_width}}  {mark}".rstrip()
        for drawing, numbers, mark in rows
    ]


def _rows(node: Drawn, branch: str, margin: str) -> Iterator[tuple[str, str, str]]:
    goes_on = " ..." if node.more and not node.children else ""
    yield branch + caption(node) + goes_on, statistics(node), MARK if node.marked else ""
    for place, child in enumerate(node.children, start=1):
        last = place == len(node.children) and not node.more
        edge = f"{'└' if last else '├'}─ {one_line(str(child.action))} ─ "
        yield from _rows(child, margin + edge, margin + (" " if last else "│").ljust(len(edge)))
    if node.more and node.children:
        yield margin + "└─ ...", "", ""
