"""The tree, as columns with a row for each slot."""

from __future__ import annotations

from array import array
from collections.abc import MutableSequence
from typing import Any, NamedTuple, cast

ROOT = 0
UNEXPANDED = 0
"""In `first`. The root is nobody's child, so no block starts there."""


class Tree(NamedTuple):
    """A node's children lie side by side in one block, in the order of their actions.

    A slot is not a node until its first backup, so an abandoned iteration leaves no trace.
    Values are kept for player +1 and turned on export: a change of view cannot miss a node.
    """

    parent: MutableSequence[int]
    first: MutableSequence[int]
    """Where the block of children starts, or UNEXPANDED."""
    width: MutableSequence[int]
    """The length of that block: 0 at the end of the game."""
    mover: MutableSequence[int]
    """Who chooses among the children."""
    action: MutableSequence[int]
    visits: MutableSequence[int]
    total: MutableSequence[float]
    """For player +1."""
    mean: MutableSequence[float]
    """For whoever chooses this child. Cached, like the next two, so that a choice only adds."""
    spread: MutableSequence[float]
    """1 / sqrt(visits)."""
    reach: MutableSequence[float]
    """sqrt(ln(visits))."""
    prior: MutableSequence[float]
    """The evaluator's weight for this child, or its probability where chance moves."""
    size: MutableSequence[int]
    """One number: how many slots are in use. The rest are zero."""


ZEROS = [array(code, [0]) for code in "iiibqqddddd"]
"""A slot of each column, as compiled code takes it. Interpreted, lists are faster."""

PACKED_SLOT_BYTES = sum(zero.itemsize for zero in ZEROS)
LISTED_SLOT_BYTES = 8 * len(ZEROS) + 160
"""At most: a visited slot also has four floats and two integers of its own."""

MAX_SLOTS = 2**31 - 1
HUGE_PAGE = 2 << 20
SMALL = 40_000
"""Slots that take about a millisecond to clear."""


class TreeFull(Exception):
    """The columns must grow, which compiled code cannot do. Nothing was changed."""


def new_tree(capacity: int, *, packed: bool) -> Tree:
    if not packed:
        return Tree._make([*[[0] * capacity for _ in ZEROS], [1]])
    if capacity <= SMALL:
        return Tree._make([*[zero * capacity for zero in ZEROS], array("q", [1])])
    columns = [_lazy_zeros(capacity, zero, place) for place, zero in enumerate(ZEROS)]
    return Tree._make([*columns, array("q", [1])])


def _lazy_zeros(count: int, zero: array[Any], place: int) -> memoryview:
    """numpy's zeros take memory only once they are written, and in huge pages, which are faster."""
    import numpy as np

    size = count * zero.itemsize
    block = np.zeros(size + 2 * HUGE_PAGE, np.uint8)
    # At the same offset into their pages, all columns would compete for the same cache lines.
    start = -block.ctypes.data % HUGE_PAGE + place * 8512
    return block[start : start + size].view(zero.typecode).data


def packed_copy(tree: Tree) -> Tree:
    kinds: list[Any] = [*(zero.typecode for zero in ZEROS), "q"]
    return Tree._make(map(array, kinds, cast(Any, tree)))


def listed_copy(tree: Tree) -> Tree:
    return Tree._make(list(column[: tree.size[0]]) for column in tree)


def grown(tree: Tree, needed: int, limit: int) -> Tree:
    """`tree` with room for more than `needed` slots. A cancel never waits long for this."""
    column: Any
    old: Any
    if isinstance(tree.size, list):
        extra = [0] * (min(needed + min(needed, SMALL), limit) - len(tree.prior))
        for column in tree[:-1]:
            column += extra
        return tree
    larger, size = new_tree(min(roomy(needed), limit), packed=True), tree.size[0]
    for column, old in zip(larger, tree, strict=True):
        memoryview(column)[:size] = memoryview(old)[:size]
    return larger


def trim(tree: Tree) -> None:
    """Free the unused end of listed columns."""
    for column in tree[:-1]:
        del column[tree.size[0] :]


def roomy(size: int) -> int:
    """A capacity for packed columns. Unwritten room is free in large ones, and copying is not."""
    return size * (4 if 4 * size <= SMALL else 200)


def reserve(tree: Tree, slots: int) -> int:
    """The first of so many fresh slots."""
    first = tree.size[0]
    if first + slots > len(tree.prior):
        raise TreeFull
    tree.size[0] = first + slots
    return first


def children(tree: Tree, node: int) -> range:
    """The slots of `node`'s children, visited or not."""
    return range(tree.first[node], tree.first[node] + tree.width[node])


def is_known_end(tree: Tree, node: int) -> bool:
    return tree.width[node] == 0 and tree.first[node] != UNEXPANDED


def path_to(tree: Tree, node: int) -> list[int]:
    """The slots from the root down to `node`."""
    path = [node]
    while path[-1] != ROOT:
        path.append(tree.parent[path[-1]])
    return path[::-1]


def find_child(tree: Tree, node: int, action: int | None) -> int | None:
    visited = (child for child in children(tree, node) if tree.visits[child])
    return next((child for child in visited if tree.action[child] == action), None)


def copy_subtree(old: Tree, top: int, new: Tree) -> None:
    """Fill the empty `new` with all below `top`, breadth first. `new` is its own queue."""
    copy_slot(old, top, new, ROOT, ROOT)
    node = ROOT
    while node < new.size[0]:
        if new.first[node] != UNEXPANDED:
            old_first, first = new.first[node], reserve(new, new.width[node])
            new.first[node] = first
            for offset in range(new.width[node]):
                copy_slot(old, old_first + offset, new, first + offset, node)
        node += 1


def copy_slot(old: Tree, source: int, new: Tree, target: int, parent: int) -> None:
    new.parent[target] = parent
    new.first[target] = old.first[source]
    new.width[target] = old.width[source]
    new.mover[target] = old.mover[source]
    new.action[target] = old.action[source]
    new.visits[target] = old.visits[source]
    new.total[target] = old.total[source]
    new.mean[target] = old.mean[source]
    new.spread[target] = old.spread[source]
    new.reach[target] = old.reach[source]
    new.prior[target] = old.prior[source]
