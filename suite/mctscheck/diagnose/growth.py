"""Fitting expansion: which known mistake gives just the children that much visited nodes have."""

from collections.abc import Callable, Sequence
from typing import Any

from mctscheck.diagnose.causes import Mistake
from mctscheck.observe.trees import ObservedNode

_VISITS_AN_ACTION = 8
_TELLING_NODES = 3

Keeps = Callable[[Sequence[int], set[int]], bool]
"""Whether a node with these actions would have children for just those."""

_MISTAKES: tuple[tuple[str, Keeps], ...] = (
    ("last-action-left-out", lambda actions, made: made == set(actions[:-1])),
    ("first-action-left-out", lambda actions, made: made == set(actions[1:])),
    ("action-zero-left-out", lambda actions, made: made == set(actions) - {0}),
    ("one-child-only", lambda _, made: len(made) == 1),
    ("one-action-left-out", lambda actions, made: len(made) == len(actions) - 1),
    ("every-other-action-left-out", lambda actions, made: made == set(actions[::2])),
)


def fit_growth(roots: Sequence[ObservedNode]) -> Mistake | None:
    nodes = [
        (node, {child.action for child in node.children})
        for root in roots
        for node in root.walk()
        if node.children and node.mover and len(node.actions) > 1
        if node.n >= _VISITS_AN_ACTION * len(node.actions) and not node.provable
    ]
    short = [(node, made) for node, made in nodes if len(made) < len(node.actions)]
    if len(short) < _TELLING_NODES:
        return None
    # Those that say which action is left out come first, and say more than the rest.
    fitting = (c for c, keeps in _MISTAKES if all(keeps(n.actions, made) for n, made in nodes))
    node, made = short[0]
    seen = (
        f"After {node.n:g} visits, {node.name} has children for {sorted(made)}, of the actions "
        f"{list(node.actions)}.",
        f"The cause below reproduces the children of {len(nodes)} much visited nodes.",
    )
    return next((Mistake((cause,), seen) for cause in fitting), None)


def fit_states(exported: Any, actions: Sequence[int]) -> Mistake | None:
    """For a tree that cannot be laid over the game. No later state has the root's `actions`."""
    nodes, opened = list(exported.children), set()
    for node in nodes:
        if id(node) not in opened:  # The tree may have a cycle.
            opened.add(id(node))
            nodes += node.children or ()
    deep = len(nodes) > max(len(actions), len(exported.children))
    if deep and all(node.action in actions for node in nodes):
        return Mistake(("child-keeps-parents-state",), ("Every node has the root's actions.",))
    return None
