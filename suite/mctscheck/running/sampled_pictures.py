"""The picture of a sampler's tree. It shows what was drawn, twins and all, in place of the game."""

from typing import Literal

from mctscheck.observe.trees import ObservedNode
from mctscheck.reports.records import Drawn
from mctscheck.subgames import name_of
from mctscheck_spec.game import CHANCE

_WIDEST = 5
_DEEPEST = 12


def draw_samples(marked: ObservedNode) -> Drawn:
    """The line to the marked node, with the children of every node on it."""
    line = [marked]
    while parent := line[-1].parent:
        line.append(parent)
    root, facts = line[-1], marked.facts

    def drawn(node: ObservedNode, depth: int) -> Drawn:
        children = node.children or []
        opened = node in line and depth < _DEEPEST
        ranked = sorted(children, key=lambda child: (child not in line, -child.n))
        shown = [child for child in children if opened and child in ranked[:_WIDEST]]
        mover: Literal["you", "opponent", "chance", "end"] = "end"
        if node.actions:
            mine = node.mover == root.mover
            mover = "chance" if node.mover == CHANCE else "you" if mine else "opponent"
        value = facts.known_value(node.state)
        return Drawn(
            name_of(node.action) if node.parent else None,
            mover,
            None if value is None else facts.values.for_player(root.mover, value),
            node.n,
            None if node.w is None else f"{node.w + 0.0:.6g}",
            node is marked,
            tuple(drawn(child, depth + 1) for child in shown),
            len(shown) < len(children),
        )

    return drawn(root, 0)
