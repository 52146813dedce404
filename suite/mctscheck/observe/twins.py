"""Following a sampler's nodes from one budget to a larger one, though siblings may be twins."""

from collections.abc import Iterator

from mctscheck.observe.tree_diff import Change
from mctscheck.observe.trees import ObservedNode


def below(change: Change) -> list[Change]:
    """Children with the same action are matched in the order in which the engine lists them."""
    waiting: dict[int, list[ObservedNode]] = {}
    for child in reversed((change.before and change.before.children) or ()):
        waiting.setdefault(child.action, []).append(child)
    return [
        Change(twins.pop() if (twins := waiting.get(child.action)) else None, child)
        for child in change.after.children or ()
    ]


def walk(root: Change) -> Iterator[Change]:
    changes = [root]
    for change in changes:
        yield change
        changes += below(change)


def growth(before: ObservedNode, after: ObservedNode) -> Change | None:
    """None unless `after` holds every node of `before`, and no count fell."""
    kept = [change for change in walk(Change(before, after)) if change.before]
    whole = len(kept) == len(before.walk()) and all(change.visits >= 0 for change in kept)
    return kept[0] if whole else None
