"""Conventions: the ways in which a sound engine may keep W, and whether a tree follows one."""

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
Span = tuple[float, float]
"""The least and the greatest that a number can be."""


def tolerance(visits: float) -> float:
    """How far a total may stray: a float32 running mean, or a small epsilon in a divisor."""
    return 4e-3 + 2e-4 * visits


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
    starts: bool = False
    """W starts with one sample of the parent's value, so that Q = W/(1+N)."""
    discount: float = 1.0
    """An outcome shrinks by this at each level of the tree, and perhaps in playouts too."""
    blend: float = 0.0
    """W/N is the mean, moved by at most this share towards the best value seen."""
    blends_for_mover: bool = False
    """That is the best for the player to move at the node; otherwise for the one who chose it."""

    def __str__(self) -> str:
        parts = [f"the view of {self.view}, on {self.scale}"]
        parts += ["starting at the parent's value"] * self.starts
        parts += [f"discounted by {self.discount:.4g}"] * (self.discount < 1)
        parts += [f"with up to {self.blend:.0%} of the best value blended in"] * (self.blend > 0)
        return ", ".join(parts)

    @property
    def is_a_sum(self) -> bool:
        """Whether W is just the outcomes, added up."""
        return not (self.starts or self.blend) and self.discount == 1

    def owner(self, node: ObservedNode) -> int:
        """The player whose view the node's W takes; 0 where chance leaves that open."""
        if self.view == "the root player":
            return node.tree.root.mover
        if self.view == "the player who moved into the node":
            return node.parent.mover if node.parent else 0
        if self.view == "the player to move at the node":
            return node.mover
        return 1 if self.view == "player +1" else -1

    def samples(self, node: ObservedNode) -> float:
        """How many values W holds. An unvisited child may or may not have its start yet."""
        return node.n + (self.starts and node.n > 0)

    def total(self, node: ObservedNode) -> float | None:
        """W for player +1, on the game's own scale; None where it is not known."""
        owner, values = self.owner(node), node.facts.values
        if node.w is None or owner == 0:
            return None
        if node.n == 0 and (self.starts or not math.isfinite(node.w)):
            return 0.0  # An unvisited node's value is a placeholder.
        kept = node.w if self.scale == "-1..1" else values.from_unit(node.w, self.samples(node))
        return values.for_player(owner, kept)

    def returns(self, node: ObservedNode) -> Span:
        """What one playout or estimate from `node` can add to its total, for player +1."""
        least, greatest, height, _ = node.facts.below(node.state)
        if self.discount == 1:
            return least, greatest
        # Some engines count the payoff as one more step.
        faded = self.discount ** (height + 1)
        return min(least, least * faded), max(greatest, greatest * faded)

    def misfit(self, node: ObservedNode) -> Misfit | None:
        """W must be what the children passed up, plus a possible return for each own sample."""
        total = self.total(node)
        if total is None:
            return None
        own, passed_up = self._own_and_passed_up(node)
        extras = self._extras(node)
        least, greatest = (
            above + own * sample + extra
            for above, sample, extra in zip(passed_up, self.returns(node), extras, strict=True)
        )
        if least - tolerance(node.n) <= total <= greatest + tolerance(node.n):
            return None
        return Misfit(node, *sorted(self._as_kept(node, end) for end in (least, greatest)))

    def misfits(self, nodes: Iterable[ObservedNode]) -> list[Misfit]:
        return [misfit for node in nodes if (misfit := self.misfit(node))]

    def fits(self, nodes: Iterable[ObservedNode]) -> bool:
        return not any(map(self.misfit, nodes))

    def _as_kept(self, node: ObservedNode, total: float) -> float:
        values = node.facts.values
        kept = values.for_player(self.owner(node), total)
        return kept if self.scale == "-1..1" else values.to_unit(kept, self.samples(node))

    def _extras(self, node: ObservedNode) -> Span:
        """What the node's total may hold beyond the sum of its outcomes."""
        if node.parent is None or node.n == 0:
            return 0.0, 0.0
        if self.starts:
            return self.returns(node.parent)
        if not self.blend:
            return 0.0, 0.0
        least, greatest = self.returns(node)
        shift = self.blend * node.n * (greatest - least)
        favoured = node.mover if self.blends_for_mover else node.parent.mover
        # The best child can lie below the mean, which holds the node's own samples too.
        against = shift * (max(node.own, 0) / node.n + self.blend) * self.blends_for_mover
        return -(against if favoured == 1 else shift), against if favoured == -1 else shift

    def _own_and_passed_up(self, node: ObservedNode) -> tuple[float, Span]:
        """Where the children do not account for their share, every visit counts as an own one."""
        own, least, greatest = node.n, 0.0, 0.0
        for child in node.children or ():
            if (total := self.total(child)) is None:
                return node.n, (0.0, 0.0)
            own -= child.n
            through, (low, high) = node.facts.values.through, self._extras(child)
            least += self.discount * through(node.state, child.action, total - high, child.n)
            greatest += self.discount * through(node.state, child.action, total - low, child.n)
        return (own, (least, greatest)) if own >= 0 else (node.n, (0.0, 0.0))


SUMS = tuple(Convention(v, s) for s in get_args(Scale) for v in get_args(View))
"""The conventions in which W is a plain sum."""
CONTRACT = SUMS[0]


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
        mean = node.facts.constant(child.state) if not convention or convention.is_a_sum else None
        if mean is None and convention and (total := convention.total(child)) is not None:
            mean = total / convention.samples(child)
        if mean is not None:
            mean = values.through(node.state, child.action, mean)
            found[child.action] = values.for_player(node.mover, mean)
    return found
