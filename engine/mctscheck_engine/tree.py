"""The tree, as columns with a row for each slot."""

from __future__ import annotations

from array import array
from typing import NamedTuple

ROOT = 0
UNEXPANDED = 0
"""In `first`. The root is nobody's child, so no block starts there."""


class Tree(NamedTuple):
    """A node's children lie side by side in one block, in the order of their actions.

    A slot is not a node until its first backup, so an abandoned iteration leaves no trace.
    Values are kept for player +1 and turned on export: a change of view cannot miss a node.
    """

    parent: array[int]
    first: array[int]
    """Where the block of children starts, or UNEXPANDED."""
    width: array[int]
    """The length of that block: 0 at the end of the game."""
    mover: array[int]
    """Who chooses among the children."""
    action: array[int]
    visits: array[int]
    total: array[float]
    mean: array[float]
    spread: array[float]
    """1 / sqrt(visits). Like `mean` it is cached: a backup changes one, a choice reads all."""
    prior: array[float]
    """The evaluator's weight for this child, or its probability where chance moves."""
    size: array[int]
    """One number: how many slots are in use. The rest are zero."""


TYPECODES = "iiibqqdddd"
SLOT_BYTES = sum(array(code).itemsize for code in TYPECODES)
MAX_SLOTS = 2**31 - 1


class TreeFull(Exception):
    """The columns must grow, which compiled code cannot do. Nothing was changed."""


def new_tree(capacity: int = 1) -> Tree:
    return Tree._make([*(array(code, [0]) * capacity for code in TYPECODES), array("q", [1])])


def resize(tree: Tree, capacity: int) -> None:
    for column in tree[:-1]:
        column.frombytes(bytes(max(0, capacity - len(column)) * column.itemsize))
        del column[capacity:]


def reserve(tree: Tree, count: int) -> int:
    """The first of `count` fresh slots."""
    first = tree.size[0]
    if first + count > len(tree.prior):
        raise TreeFull
    tree.size[0] = first + count
    return first


def children(tree: Tree, node: int) -> range:
    """The slots of `node`'s children, visited or not."""
    return range(tree.first[node], tree.first[node] + tree.width[node])


def find_child(tree: Tree, node: int, action: int) -> int | None:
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
    new.prior[target] = old.prior[source]
