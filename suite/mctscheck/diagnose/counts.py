"""Fitting N: which known mistake in counting gives every visit count that was seen.

Far from the end of a game, each iteration ends in a new node. So the shape of the tree says where
the iterations went, and a `Credit` says what each added to the nodes above.
"""

from collections.abc import Callable, Sequence

from mctscheck.diagnose.causes import Mistake
from mctscheck.observe.trees import ObservedNode

Credit = Callable[[int, int], int]
"""The visits that a node gains, by its plies above the leaf and below the root."""

_MISTAKES: tuple[tuple[str, Credit], ...] = (
    ("root-not-counted", lambda _, depth: depth > 0),
    ("leaf-not-counted", lambda up, _: up > 0),
    ("only-leaf-counted", lambda up, _: up == 0),
    ("only-leaf-counted", lambda up, depth: 0 in (up, depth)),
    ("nothing-counted", lambda *_: 0),
    ("counted-twice", lambda *_: 2),
    ("counted-twice", lambda _, depth: 1 + (depth > 0)),
    ("counted-twice", lambda up, _: 1 + (up > 0)),
    ("leaf-counted-twice", lambda up, _: 1 + (up == 0)),
    ("leaf-counted-twice", lambda up, depth: 1 + (up == 0 < depth)),
    ("backup-skips-levels", lambda up, _: up % 2 == 0),
    ("backup-skips-levels", lambda _, depth: depth == 0),
    ("backup-skips-levels", lambda _, depth: depth <= 1),
    ("backup-skips-levels", lambda up, depth: depth > 1 or up == 0),
    ("backup-skips-levels", lambda up, _: up <= 1),
    ("backup-skips-levels", lambda up, _: up <= 2),
    ("backup-skips-levels", lambda up, depth: up <= 1 or depth == 0),
    ("backup-skips-levels", lambda up, depth: up <= 2 or depth == 0),
)
# An engine makes either one node an iteration, or all of a node's children before their visits.
_REACHED: tuple[Callable[[ObservedNode], object], ...] = (
    lambda _: True,
    lambda node: node.children or node.n or node.w,
)


def fit_counts(trees: Sequence[tuple[ObservedNode, int]]) -> Mistake | None:
    """`trees` are roots with their budgets. None if their counts are right, or unexplained."""
    # Where leaves are in flight, two iterations may end in one node. This holds there too.
    if trees and all(root.passed_down == 2 * budget for root, budget in trees):
        return Mistake(("counted-twice",), ("The root's children hold twice the budget.",))
    far = [
        (root, budget)
        for root, budget in trees
        if all(node.actions and node.children is not None for node in root.walk())
    ]

    def fits(credit: Credit) -> bool:
        return any(all(_reproduces(credit, each, *tree) for tree in far) for each in _REACHED)

    if fits(lambda *_: 1):
        return None
    found = tuple(dict.fromkeys(cause for cause, credit in _MISTAKES if fits(credit)))
    root, budget = max(far, key=lambda tree: tree[1])
    visits = ", ".join(f"{child.n:g}" for child in root.children or ())
    seen = (
        f"A budget of {budget} gave the root N={root.n:g}, and its children {visits}.",
        f"The cause below reproduces every N of {len(far)} trees.",
    )
    return Mistake(found, seen) if found else None


def _reproduces(
    credit: Credit, reached: Callable[[ObservedNode], object], root: ObservedNode, budget: int
) -> bool:
    leaves = list(filter(reached, root.walk()[1:]))
    if not budget - 1 <= len(leaves) <= budget:  # One iteration may end at the root.
        return False
    due = dict.fromkeys(root.walk(), 0)
    for leaf in leaves:
        depth, node = len(leaf.path), leaf
        for up in range(depth + 1):
            due[node] += credit(up, depth - up)
            node = node.parent or node
    # The root's N may hold its own first visit, or be given as the sum of its children's.
    at_root = due.pop(root)
    counted = at_root <= root.n <= at_root + max(credit(0, 0), 1) or root.n == root.passed_down
    return counted and all(node.n == visits for node, visits in due.items())
