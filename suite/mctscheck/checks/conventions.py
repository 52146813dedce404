"""The ways in which an engine may keep W, and which of them a tree allows."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

from mctscheck.checks.facts import facts_of
from mctscheck.checks.shown import Shown

View = Literal[
    "the root player",
    "the player who moved into the node",
    "the player to move at the node",
    "player +1",
    "player -1",
]
Scale = Literal["-1..1", "0..1"]


def tolerance(visits: float) -> float:
    """How far a total may stray: a float32 running mean, or a small epsilon in a divisor."""
    return 4e-3 + 1e-4 * visits


class Misfit(NamedTuple):
    """A W that the game cannot give. The range is as the engine would keep it."""

    node: Shown
    least: float
    greatest: float

    def __str__(self) -> str:
        node = self.node
        possible = f"between {self.least:g} and {self.greatest:g}"
        if self.least == self.greatest:
            possible = f"{self.least:g}"
        return f"{node.name} has N={node.n:g} and W={node.w:g}, but W must be {possible}"


class Convention(NamedTuple):
    view: View
    scale: Scale

    def __str__(self) -> str:
        return f"the view of {self.view}, on {self.scale}"

    def owner(self, node: Shown) -> int:
        """The player whose view the node's W takes; 0 where chance leaves that open."""
        if self.view == "the root player":
            return node.origin.mover
        if self.view == "the player who moved into the node":
            return node.parent.row.player if node.parent else 0
        if self.view == "the player to move at the node":
            return node.row.player
        return 1 if self.view == "player +1" else -1

    def total(self, node: Shown) -> float | None:
        """W for player +1, on -1..1; None where it is not known."""
        owner = self.owner(node)
        if node.w is None or owner == 0:
            return None
        if node.n == 0 and not math.isfinite(node.w):
            return 0.0  # An unvisited node's mean is a placeholder.
        return owner * (node.w if self.scale == "-1..1" else 2 * node.w - node.n)

    def misfit(self, node: Shown) -> Misfit | None:
        total = self.total(node)
        if total is None:
            return None
        below = facts_of(node.origin.game).below[node.state]
        own, passed_up = node.n, 0.0
        totals = [self.total(child) for child in node.children or ()]
        if None not in totals and node.own >= 0:
            own, passed_up = node.own, sum(filter(None, totals))
        least, greatest = passed_up + own * below.least, passed_up + own * below.greatest
        if least - tolerance(node.n) <= total <= greatest + tolerance(node.n):
            return None
        ends = sorted(end * self.owner(node) + 0.0 for end in (least, greatest))
        if self.scale == "0..1":
            ends = [(end + node.n) / 2 for end in ends]
        return Misfit(node, *ends)

    def misfits(self, nodes: Iterable[Shown]) -> list[Misfit]:
        return [misfit for node in nodes if (misfit := self.misfit(node))]

    def fits(self, nodes: Iterable[Shown]) -> bool:
        return not any(map(self.misfit, nodes))


CONVENTIONS = tuple(Convention(v, s) for s in get_args(Scale) for v in get_args(View))
CONTRACT = CONVENTIONS[0]


def with_totals(trees: Iterable[Shown]) -> list[Shown]:
    """The nodes below the roots that show a W, deepest first."""
    return [node for tree in trees for node in tree.walk()[:0:-1] if node.w is not None]


def nearest(nodes: list[Shown], among: Iterable[Convention]) -> tuple[Convention, list[Misfit]]:
    """The convention that leaves the fewest nodes unexplained, and those nodes."""
    return min(((each, each.misfits(nodes)) for each in among), key=lambda pair: len(pair[1]))
