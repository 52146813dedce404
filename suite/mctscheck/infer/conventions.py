"""Conventions: the ways in which an engine may keep W, and which of them a tree allows."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

from mctscheck.observe.trees import ObservedNode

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

    node: ObservedNode
    least: float
    greatest: float

    def __str__(self) -> str:
        node = self.node
        possible = f"between {self.least:g} and {self.greatest:g}"
        if self.least == self.greatest:
            possible = f"{self.least:g}"
        return f"{node.name} has N={node.n:g} and W={node.w:g}, but W must be {possible}"


class Convention(NamedTuple):
    """For example: W counts wins on 0..1, for the player who moved into the node."""

    view: View
    scale: Scale

    def __str__(self) -> str:
        return f"the view of {self.view}, on {self.scale}"

    def owner(self, node: ObservedNode) -> int:
        """The player whose view the node's W takes; 0 where chance leaves that open."""
        if self.view == "the root player":
            return node.tree.root.mover
        if self.view == "the player who moved into the node":
            return node.parent.mover if node.parent else 0
        if self.view == "the player to move at the node":
            return node.mover
        return 1 if self.view == "player +1" else -1

    def total(self, node: ObservedNode) -> float | None:
        """W for player +1, on the game's own scale; None where it is not known."""
        owner, values = self.owner(node), node.facts.values
        if node.w is None or owner == 0:
            return None
        if node.n == 0 and not math.isfinite(node.w):
            return 0.0  # An unvisited node's mean is a placeholder.
        kept = node.w if self.scale == "-1..1" else values.from_unit(node.w, node.n)
        return values.for_player(owner, kept)

    def as_kept(self, node: ObservedNode, total: float) -> float:
        """The W that stands for `total`, which is for player +1."""
        values = node.facts.values
        kept = values.for_player(self.owner(node), total)
        return kept if self.scale == "-1..1" else values.to_unit(kept, node.n)

    def misfit(self, node: ObservedNode) -> Misfit | None:
        """W must be what the children passed up, plus a possible return for each own sample."""
        total = self.total(node)
        if total is None:
            return None
        below = node.facts.below(node.state)
        own, passed_up = self._own_and_passed_up(node)
        least, greatest = passed_up + own * below.least, passed_up + own * below.greatest
        if least - tolerance(node.n) <= total <= greatest + tolerance(node.n):
            return None
        return Misfit(node, *sorted(self.as_kept(node, end) for end in (least, greatest)))

    def misfits(self, nodes: Iterable[ObservedNode]) -> list[Misfit]:
        return [misfit for node in nodes if (misfit := self.misfit(node))]

    def fits(self, nodes: Iterable[ObservedNode]) -> bool:
        return not any(map(self.misfit, nodes))

    def _own_and_passed_up(self, node: ObservedNode) -> tuple[float, float]:
        """Where the children do not account for their share, every visit counts as an own one."""
        own, passed_up = node.n, 0.0
        for child in node.children or ():
            if (total := self.total(child)) is None:
                return node.n, 0.0
            own -= child.n
            passed_up += node.facts.values.through(node.state, child.action, total, child.n)
        return (own, passed_up) if own >= 0 else (node.n, 0.0)


CONVENTIONS = tuple(Convention(v, s) for s in get_args(Scale) for v in get_args(View))
CONTRACT = CONVENTIONS[0]


def with_totals(roots: Iterable[ObservedNode]) -> list[ObservedNode]:
    """The nodes below the roots that show a W, deepest first."""
    return [node for root in roots for node in root.walk()[:0:-1] if node.w is not None]


def nearest(
    nodes: list[ObservedNode], among: Iterable[Convention]
) -> tuple[Convention, list[Misfit]]:
    """The convention that leaves the fewest nodes unexplained, and those nodes."""
    return min(((each, each.misfits(nodes)) for each in among), key=lambda pair: len(pair[1]))


def means(node: ObservedNode, convention: Convention | None) -> dict[int, float]:
    """Each visited child's mean, by action, for the mover at `node`, on the game's own scale.

    A child with one return on every line needs no W. Any other is left out unless W is known.
    """
    values, found = node.facts.values, {}
    for child in node.visited if node.mover else ():
        mean = node.facts.constant(child.state)
        if mean is None and convention and (total := convention.total(child)) is not None:
            mean = total / child.n
        if mean is not None:
            mean = values.through(node.state, child.action, mean)
            found[child.action] = values.for_player(node.mover, mean)
    return found
