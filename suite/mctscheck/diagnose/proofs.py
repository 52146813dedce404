"""Fitting a solver: which known mistake gives each node its proof, from those of its children."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from mctscheck.diagnose.causes import Mistake
from mctscheck.observe.trees import ObservedNode


class Known(NamedTuple):
    """What a solver knew at a node. The values are for its mover."""

    values: list[float]
    untried: int
    unproven: int
    mover: int
    seat: int

    @property
    def whole(self) -> bool:
        return not (self.untried or self.unproven)

    @property
    def sound(self) -> list[float]:
        return [max(self.values)] if self.whole or 1 in self.values else []


Claims = Callable[[Known], Sequence[float]]
"""The values, for the mover, that a solver with the mistake may give the node."""

# The first that fits is named, so each stands before those that allow more.
_MISTAKES: tuple[tuple[str, Claims], ...] = (
    ("proof-in-wrong-view", lambda k: [s * v for v in k.sound for s in (k.mover, k.seat, -1)]),
    ("proof-takes-the-worst", lambda k: [min(k.values)] * k.whole),
    ("proof-misranks-draws", lambda k: [1, -1] * (k.sound == [0])),
    ("proof-ignores-untried", lambda k: [max(k.values)] * (not k.unproven)),
    ("proof-ignores-unproven", lambda k: [max(k.values)] * (not k.untried)),
    ("one-draw-proves", lambda k: [0] * (0 in k.values)),
    ("one-loss-proves", lambda k: [1, -1] * (-1 in k.values)),
    ("any-child-proves", lambda k: k.values),
)


def fit_proofs(roots: Sequence[ObservedNode]) -> Mistake | None:
    proven = [(n, n.proven) for root in roots for n in root.walk() if n.proven is not None]
    if wrong := [n for n, value in proven if not n.actions and value != n.facts.value(n.state)]:
        flipped = all(node.proven == -node.facts.value(node.state) for node in wrong)
        seen = f"It is wrong already where the game is over, as at {wrong[0].name}."
        return Mistake(("proof-in-wrong-view",), (seen,)) if flipped else None
    claims = [(_known(node), node.mover * value) for node, value in proven if node.visited]
    claims = [(known, value) for known, value in claims if known.values and known.mover]
    unsound = [(known, value) for known, value in claims if value not in known.sound]
    seen = f"The cause below reproduces all {len(claims)} proofs of {len(roots)} trees."
    for cause, allows in _MISTAKES if unsound else ():
        if all(value in allows(known) for known, value in unsound):
            return Mistake((cause,), (seen,))
    return None


def _known(node: ObservedNode) -> Known:
    """A finished game needs no mark."""
    proofs = (c.proven if c.actions else c.facts.value(c.state) for c in node.visited)
    values = [node.mover * value for value in proofs if value is not None]
    tried = len(node.visited)
    return Known(
        values, len(node.actions) - tried, tried - len(values), node.mover, node.tree.root.mover
    )
