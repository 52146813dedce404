"""The tree as Nodes. The trees of several threads are added up."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import inf
from typing import Any

from mctscheck_engine.tree import ROOT, Tree, children, find_child
from mctscheck_spec.results import Node

LARGE = 50_000
"""Visits from which a finished tree's Nodes are made only as they are read."""

Places = Sequence[tuple[Tree, int]]
"""One node, as its slot in each tree that has it."""


def export(trees: Sequence[Tree], view: int, depth: float = inf, *, final: bool = False) -> Node:
    """W is for player `view`. `final` promises that the trees will not change any more."""
    visits, total = sum(t.visits[ROOT] for t in trees), sum(t.total[ROOT] for t in trees)
    root, places = Node(None, visits, view * total + 0.0), [(tree, ROOT) for tree in trees]
    if final and depth == inf and visits >= LARGE:
        root.children = list(Unread(places, view))
    else:
        for tree, slot in places:
            _add_below(root, tree, slot, view, depth)
    return root


class Unread(Sequence[Node]):
    """A node's children, made on first use."""

    def __init__(self, places: Places, view: int) -> None:
        self._places, self._view = places, view

    @cached_property
    def _nodes(self) -> Sequence[Node]:
        parent = Node(None, 0)
        for tree, slot in self._places:
            _add_below(parent, tree, slot, self._view, 1)
        for node in parent.children or ():
            found = [(tree, find_child(tree, slot, node.action)) for tree, slot in self._places]
            places = [(tree, slot) for tree, slot in found if slot]
            if node.n >= LARGE // 100:
                node.children = Unread(places, self._view)
                continue
            for tree, slot in places:
                _add_below(node, tree, slot, self._view, inf)
        return parent.children or []

    def __getitem__(self, index: Any) -> Any:
        return self._nodes[index]

    def __iter__(self) -> Iterator[Node]:
        return iter(self._nodes)

    def __len__(self) -> int:
        return len(self._nodes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._nodes == list(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self._nodes,)

    def __repr__(self) -> str:
        return repr(self._nodes)


def _add_below(root: Node, tree: Tree, top: int, view: int, depth: float) -> None:
    action, visits, total, width = tree.action, tree.visits, tree.total, tree.width
    level = [(root, top)]
    while level and depth > 0:
        below = []
        for node, slot in level:
            earlier = node.children
            node.children = found = []
            for child in children(tree, slot) if width[slot] else ():
                if visits[child]:
                    # Adding 0.0 turns -0.0 into 0.0.
                    found.append(Node(action[child], visits[child], view * total[child] + 0.0))
                    below.append((found[-1], child))
            if earlier:
                node.children = _merged(earlier, found)
        level, depth = below, depth - 1


def _merged(earlier: Sequence[Node], found: list[Node]) -> list[Node]:
    """Fold an earlier tree's children into those just found."""
    by_action = {node.action: node for node in found}
    for old in earlier:
        new = by_action.setdefault(old.action, old)
        if new is not old:
            new.n, new.w = old.n + new.n, (old.w or 0.0) + (new.w or 0.0)
            new.children = old.children
    return sorted(by_action.values(), key=lambda node: node.action or 0)
