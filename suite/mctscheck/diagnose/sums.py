"""Fitting how W is stored: a known mistake is undone, and a sound convention must then fit.

That holds for any design, so it also serves an engine that discounts or counts rewards.
"""

from collections.abc import Callable, Sequence

from mctscheck.diagnose.causes import Mistake
from mctscheck.infer.conventions import with_totals
from mctscheck.observe.trees import ObservedNode, ObservedTree

Undo = Callable[[float, float], float]
"""From W and N, what W would be without the mistake."""

_MISTAKES: tuple[tuple[str, Undo], ...] = (
    ("mean-off-by-one", lambda w, n: w * (n + 1) / n),
    ("total-overwritten-or-mean", lambda w, n: w * n),
    ("total-times-visits", lambda w, n: w / n),
    ("total-starts-at-one", lambda w, _: w - 1),
    ("several-outcomes-a-visit", lambda w, _: w / 2),
)


def fit_sums(
    roots: Sequence[ObservedNode], is_sound: Callable[[list[ObservedNode]], object]
) -> Mistake | None:
    for cause, undo in _MISTAKES:
        if is_sound(with_totals(_undone(root, undo) for root in roots)):
            seen = f"The cause below reproduces every W of {len(roots)} trees."
            return Mistake((cause,), (seen,))
    return None


def _undone(root: ObservedNode, undo: Undo) -> ObservedNode:
    tree = ObservedTree(root.facts, root.state, (root.n, None, None), root.tree.position)
    pairs = [(root, tree.root)]
    for node, copy in pairs:
        if node.children is not None:
            copy.children = []
            for child in node.children:
                w = undo(child.w, child.n) if child.w is not None and child.n else child.w
                copy.children.append(ObservedNode(tree, copy, child.action, child.n, w, None))
                pairs.append((child, copy.children[-1]))
    return tree.root
