"""Conventions: the ways in which a sound engine may keep W, and whether a tree follows one."""

import math
from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Literal, NamedTuple, get_args

from msgspec.structs import replace

from mctscheck.observe.trees import ObservedNode
from mctscheck.probes.facts import facts_of
from mctscheck_spec.table import Table

View = Literal[
    "the root player",
    "the player who moved into the node",
    "the player to move at the node",
    "player +1",
    "player -1",
]
Scale = Literal["-1..1", "0..1"]
Since = Literal["the move into the node", "the node", "the root"]
"""Where the line begins whose return W holds."""
Payoff = Literal["with the last move", "as the last reward", "one step later"]
"""As the last reward, it is in the move into the end, and so a finished game is worth nothing."""
Best = Literal["outcome", "value below", "child"]
"""The best outcome for whoever chose the node; the best of some values below it, for its mover; or
exactly its mover's best child."""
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
    shown_as_mean: bool = False
    """Such an engine exports Q times N in place of its W."""
    discount: float = 1.0
    in_playouts_only: bool = False
    """The outcome shrinks with the length of its playout, and goes up the tree unchanged."""
    since: Since = "the move into the node"
    payoff: Payoff = "with the last move"
    blend: float = 0.0
    """W/N is the mean, moved by this share towards the `best` value."""
    best: Best = "outcome"

    def __str__(self) -> str:
        parts = [f"the view of {self.view}, on {self.scale}"]
        parts += ["starting at the parent's value"] * self.starts
        where = "from the root" if self.since == "the root" else "at each level"
        where = "in playouts" if self.in_playouts_only else where
        parts += [f"discounted by {self.discount:.4g} {where}"] * (self.discount < 1)
        parts += ["without the reward that leads into the node"] * (self.since == "the node")
        parts += ["for the whole line"] * (self.since == "the root" and self.discount == 1)
        parts += [f"with the payoff {self.payoff}"] * (self.payoff != "with the last move")
        parts += [f"with up to {self.blend:.0%} of the best {self.best} blended in"] * (
            self.blend > 0
        )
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
        w = node.w * (1 + 1 / node.n) if self.shown_as_mean else node.w
        kept = w if self.scale == "-1..1" else values.from_unit(w, self.samples(node))
        return values.for_player(owner, kept)

    def returns(self, node: ObservedNode) -> Span:
        """What one playout or estimate from `node` can add to its total, for player +1."""
        least, greatest, height, _ = node.facts.below(node.state)
        if self._is_left_empty(node):
            return 0.0, 0.0
        if node.facts.values.rewarded:
            table = node.facts.game
            if self.payoff == "one step later" and node.actions and isinstance(table, Table):
                late = facts_of(_paid_late(table)).below(node.state)
                least, greatest = min(least, late.least), max(greatest, late.greatest)
            elif self.payoff == "one step later":
                least, greatest = _faded(least, greatest, node.facts.values.discount**node.n)
            return self._as_counted(node, least), self._as_counted(node, greatest)
        if self.discount == 1:
            return least, greatest
        # The game knows no discount, so its playouts and estimates may be faded or not.
        plies = height + 1 + (len(node.path) if self.since == "the root" else 0)
        # An end may absorb, and keep its payoff in a chain of unseen nodes, one for each visit.
        plies += node.n if node.children is None or not node.actions else 0
        return _faded(least, greatest, self.discount**plies)

    def passed_up(self, child: ObservedNode, total: float, samples: float = 1) -> float:
        """What `total`, of so many samples in `child`, adds to its parent's total."""
        parent = child.parent
        if parent is None or self.since == "the root" or self.in_playouts_only:
            return total
        if self.since == "the move into the node":
            return self._into(parent, total, samples)
        if self._is_left_empty(child):
            total += samples * child.facts.game.payoff(child.state)
        return self._into(child, total, samples)

    def worth(self, child: ObservedNode, mean: float) -> float:
        """What its parent's selection makes of a child's mean, for player +1."""
        return self.passed_up(child, mean) if self.since == "the node" else mean

    def _into(self, node: ObservedNode, later: float, samples: float = 1) -> float:
        """G = r + g*G': the return from the move into `node`, given that from its state on."""
        values = node.facts.values
        discount = values.discount if values.rewarded else self.discount
        if discount != 1 and self.payoff != "one step later" and not node.actions:
            discount = 1.0
        if not (values.rewarded and node.parent):
            return discount * later
        return samples * values.reward(node.parent.state, node.action) + discount * later

    def _as_counted(self, node: ObservedNode, later: float) -> float:
        """What `node` counts of a line that is worth `later` from its state on."""
        while node.parent and self.since != "the node":
            later, node = self._into(node, later), node.parent
            if self.since != "the root":
                break
        return later

    def _is_left_empty(self, node: ObservedNode) -> bool:
        return self.payoff == "as the last reward" and not node.actions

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
        if self.blend:  # A blend of returns is itself within their range.
            lowest, highest = self.returns(node)
            least, greatest = max(least, node.n * lowest), min(greatest, node.n * highest)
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
        if self.best == "child" and node.children is not None:
            return (self._lead_of_best_child(node) * self.blend / (1 - self.blend),) * 2
        least, greatest = self.returns(node)
        shift = self.blend * node.n * (greatest - least)
        if self.best == "outcome":
            favoured, against = node.parent.mover, 0.0
        else:
            # The best child can lie below the mean, which holds the node's own samples too.
            favoured, against = node.mover, shift * (max(node.own, 0) / node.n + self.blend)
        return -(against if favoured == 1 else shift), against if favoured == -1 else shift

    def _lead_of_best_child(self, node: ObservedNode) -> float:
        """How much more the node's total would be, for player +1, at its best child's mean."""
        if not (node.mover and node.visited):
            return 0.0
        best = max(
            (self.passed_up(child, (self.total(child) or 0) / child.n) for child in node.visited),
            key=partial(node.facts.values.for_player, node.mover),
        )
        return best * node.n - (self.total(node) or 0)

    def _own_and_passed_up(self, node: ObservedNode) -> tuple[float, Span]:
        """Where the children do not account for their share, every visit counts as an own one."""
        own, least, greatest = node.n, 0.0, 0.0
        for child in node.children or ():
            if (total := self.total(child)) is None:
                return node.n, (0.0, 0.0)
            own -= child.n
            low, high = self._extras(child)
            least += self.passed_up(child, total - high, child.n)
            greatest += self.passed_up(child, total - low, child.n)
        return (own, (least, greatest)) if own >= 0 else (node.n, (0.0, 0.0))


SUMS = tuple(Convention(v, s) for s in get_args(Scale) for v in get_args(View))
"""The conventions in which W is a plain sum."""
CONTRACT = SUMS[0]


def _faded(least: float, greatest: float, factor: float) -> Span:
    return min(least, least * factor), max(greatest, greatest * factor)


@lru_cache(maxsize=256)
def _paid_late(table: Table) -> Table:
    """The same game with each payoff discounted once more."""
    rows = (replace(r, payoff=r.payoff * table.discount) if r.payoff else r for r in table.states)
    return replace(table, states=tuple(rows))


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
    kept, found = convention or CONTRACT, {}
    for child in node.visited if node.mover else ():
        mean = None
        if kept.is_a_sum and node.facts.constant(child.state) is not None:
            mean = kept.returns(child)[0]
        elif convention and (total := convention.total(child)) is not None:
            mean = total / convention.samples(child)
        if mean is not None:
            found[child.action] = node.facts.values.for_player(node.mover, kept.worth(child, mean))
    return found
