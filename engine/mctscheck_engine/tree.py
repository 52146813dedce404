"""The tree, as columns with a row for each slot."""

from array import array
from collections.abc import Iterable, Iterator, MutableSequence
from dataclasses import make_dataclass
from functools import lru_cache
from itertools import compress, count
from math import inf
from operator import mul
from typing import Any, NamedTuple

ROOT = 0
UNEXPANDED = 0
"""In `first`. The root is nobody's child, so no block starts there."""


HALF_RANGE, MIDDLE, LEAST, GREATEST = range(4)
"""The places in `Tree.scale`."""


class Layout(NamedTuple):
    """What a tree keeps beyond what plain UCT needs. The columns that it does without are empty."""

    rewarded: bool = False
    discount: float = 1.0
    any_scale: bool = False
    batched: bool = False

    def in_use(self) -> tuple[bool, ...]:
        """For each column."""
        return (True,) * PLAIN_COLUMNS + (self.rewarded, self.rewarded, self.batched)

    def slot_bytes(self, *, packed: bool) -> int:
        """Listed, at most: a visited slot also has its floats and two integers of its own."""
        zeros = list(compress(ZEROS, self.in_use()))
        if packed:
            return sum(zero.itemsize for zero in zeros)
        return 8 * len(zeros) + 160 + 48 * self.rewarded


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
    """For player +1, with the reward of the step into this slot."""
    mean: MutableSequence[float]
    """For whoever chooses this child. Cached, like the next two, so that a choice only adds."""
    spread: MutableSequence[float]
    """1 / sqrt(visits)."""
    reach: MutableSequence[float]
    """sqrt(ln(visits))."""
    prior: MutableSequence[float]
    """The evaluator's weight for this child, or its probability where chance moves."""
    gain: MutableSequence[float]
    """What the step into this slot pays player +1."""
    carry: MutableSequence[float]
    """The discount on all that follows that step."""
    in_flight: MutableSequence[int]
    """How many of `visits` are virtual losses."""
    size: MutableSequence[int]
    """One number: how many slots are in use. The rest are zero."""
    scale: MutableSequence[float]
    """The range of returns for player +1: -1 to 1, or under `any_scale` that of those seen."""
    layout: Layout


ListedTree: Any = make_dataclass(
    "ListedTree",
    Tree._fields,
    namespace={"__iter__": lambda tree: map(tree.__getattribute__, Tree._fields)},
    slots=True,
)
"""A Tree of lists, for the interpreter, which reads a slot much faster than a tuple's field."""
ListedTree.__module__ = __name__

ZEROS = [array(code, [0]) for code in "iiibqqdddddddi"]
"""A slot of each column, as compiled code takes it. Interpreted, lists are faster."""

COLUMNS, PLAIN_COLUMNS = len(ZEROS), 11
ONE_SLOT = array("q", [1])
UNIT_SCALE = array("d", [1.0, 0.0, inf, -inf])

MAX_SLOTS = 2**31 - 1
HUGE_PAGE = 2 << 20
SMALL = 40_000
"""Slots that take about a millisecond to clear."""


class TreeFull(Exception):
    """The columns must grow, which compiled code cannot do. Nothing was changed."""


def new_tree(capacity: int, layout: Layout, *, packed: bool) -> Tree:
    columns: Iterable[Any]
    lengths = _lengths(capacity, layout)
    if not packed:
        columns = [[0] * length for length in lengths]
        tree: Tree = ListedTree(*columns, [1], list(UNIT_SCALE), layout)
    else:
        is_small = capacity <= SMALL
        columns = (
            map(mul, ZEROS, lengths) if is_small else map(_lazy_zeros, lengths, ZEROS, count())
        )
        tree = Tree._make([*columns, ONE_SLOT[:], UNIT_SCALE[:], layout])
    if layout.rewarded:
        tree.carry[ROOT] = 1.0
    return tree


@lru_cache(maxsize=16)
def _lengths(capacity: int, layout: Layout) -> list[int]:
    return [capacity * is_used for is_used in layout.in_use()]


def _lazy_zeros(length: int, zero: array[Any], place: int) -> Any:
    """numpy's zeros take memory only once they are written, and in huge pages, which are faster."""
    import numpy as np

    if length == 0:
        return zero * 0
    size = length * zero.itemsize
    block = np.zeros(size + 2 * HUGE_PAGE, np.uint8)
    # At the same offset into their pages, all columns would compete for the same cache lines.
    start = -block.ctypes.data % HUGE_PAGE + place * 8512
    return block[start : start + size].view(zero.typecode).data


def packed_copy(tree: Tree) -> Tree:
    kinds: list[Any] = [*(zero.typecode for zero in ZEROS), "q", "d"]
    arrays: Any = list(tree)[:-1]
    return Tree._make([*map(array, kinds, arrays), tree.layout])


def listed_copy(tree: Tree) -> Tree:
    columns = [list(column[: tree.size[0]]) for column in tree[:COLUMNS]]
    listed: Tree = ListedTree(*columns, list(tree.size), list(tree.scale), tree.layout)
    return listed


def columns_in_use(tree: Tree) -> Iterator[Any]:
    return compress(tree, tree.layout.in_use())


def grown(tree: Tree, needed: int, limit: int) -> Tree:
    """`tree` with room for more than `needed` slots. A cancel never waits long for this."""
    if isinstance(tree.size, list):
        extra = [0] * (min(needed + min(needed, SMALL), limit) - len(tree.prior))
        for column in columns_in_use(tree):
            column += extra
        return tree
    larger, size = new_tree(min(roomy(needed), limit), tree.layout, packed=True), tree.size[0]
    for column, old in zip(columns_in_use(larger), columns_in_use(tree), strict=True):
        memoryview(column)[:size] = memoryview(old)[:size]
    larger.size[0], larger.scale[:] = size, tree.scale
    return larger


def trim(tree: Tree) -> None:
    """Free the unused end of listed columns."""
    for column in columns_in_use(tree):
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
    for place in range(len(old.scale)):
        new.scale[place] = old.scale[place]
    if old.layout.rewarded:
        # No step leads into the root, so the one that did is taken out of its total.
        new.total[ROOT] = (old.total[top] - old.visits[top] * old.gain[top]) / old.carry[top]
        new.gain[ROOT], new.carry[ROOT] = 0.0, 1.0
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
    if old.layout.rewarded:
        new.gain[target], new.carry[target] = old.gain[source], old.carry[source]
