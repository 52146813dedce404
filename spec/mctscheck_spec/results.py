"""What a search hands back."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mctscheck_spec.game import InputError

Statistics = (
    tuple[float, float | None]
    | tuple[Any, float, float | None]
    | tuple[Any, float, float | None, float | None]
)


@dataclass(slots=True)
class Node:
    """One node of an exported tree."""

    action: Any
    """The action that leads here, an int unless the game is your own; ignored at the root."""
    n: float
    """The visit count."""
    w: float | None = None
    """The total of the outcomes (mean times N) in the engine's own view; None where not kept."""
    children: Sequence[Node] | None = field(default=None, repr=False)
    """None means not exported, [] means that there are none."""
    proven: float | None = None
    """The exact value for player +1, where a solver has proven it."""


@dataclass(slots=True)
class Result:
    """A search's answer."""

    action: Any
    tree: Node | None = None
    iterations: int | None = None
    """How many iterations this search completed, not counting reused visits."""
    version: int | None = None
    """The version of the real game that was searched."""
    line: Sequence[Any] | None = None
    """For an engine that samples its children: the actions of its best line, the move first."""
    value: float | None = None
    """What `line` is worth: its rewards, and the payoff or the score where it stops."""


def export_tree[Own](
    root: Own,
    stats: Callable[[Own], Statistics],
    children: Callable[[Own], Iterable[Own] | Mapping[Any, Own]],
) -> Node:
    """Copy an engine's own nodes without recursion. Shared nodes stay shared.

    `stats(node)` gives (action, n, w) or (action, n, w, proven), and `children(node)` the node's
    children. For nodes that do not know their action, `stats` gives (n, w), and `children` a dict
    from action to child.
    """
    keyed = len(stats(root)) == 2

    def copy(own: Own) -> Node:
        given: list[Any] = [None] * keyed
        action, n, w, *proven = given + list(stats(own))
        return Node(action, n, w, [], *proven)

    def listed(parent: Own) -> Iterable[tuple[Any, Any]]:
        below = children(parent)
        if not keyed:
            return ((None, child) for child in below)
        if not isinstance(below, Mapping):
            raise InputError(
                "export_tree: stats must give (action, n, w), unless children gives a dict from "
                "action to child"
            )
        return below.items()

    # Originals are kept beside their copies: a freed wrapper's id could be used again.
    copies = {id(root): (root, copy(root))}
    pending = [root]
    while pending:
        parent = pending.pop()
        below: Any = copies[id(parent)][1].children
        for action, child in listed(parent):
            if id(child) not in copies:
                copies[id(child)] = (child, copy(child))
                pending.append(child)
            made = copies[id(child)][1]
            # Each parent reaches a shared node by an action of its own.
            below.append(Node(action, made.n, made.w, made.children) if keyed else made)
    return copies[id(root)][1]
