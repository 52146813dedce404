"""What a search hands back: the move, and the tree as Nodes."""

from collections.abc import Callable, Sequence
from math import inf
from random import Random

from mctscheck_spec.results import Node, Result

from mctscheck_engine.tree import ROOT, Tree, children


class SearchResult(Result):
    """`action` is None at the end of the game and where chance moves."""

    iterations: int

    def __init__(
        self,
        action: int | None,
        tree: Node | Callable[[], Node],
        iterations: int,
        version: int | None,
        *,
        visits: dict[int, int],
        odds: dict[int, float],
        seconds: float,
        cancelled: bool,
        compiled: bool,
    ) -> None:
        self.action, self.iterations, self.version = action, iterations, version
        self._tree = tree
        self.visits = visits
        """N for each legal action."""
        self.odds = odds
        """The probability with which the final rule takes each action."""
        self.seconds = seconds
        """On the search's clock."""
        self.cancelled = cancelled
        self.compiled = compiled

    @property
    def tree(self) -> Node:
        """W is for the root player. Built on first use: Nodes cost more than the search."""
        if callable(self._tree):
            self._tree = self._tree()
        return self._tree

    @tree.setter
    def tree(self, tree: Node) -> None:
        self._tree = tree

    @property
    def seconds_per_iteration(self) -> float | None:
        return self.seconds / self.iterations if self.iterations else None

    def __repr__(self) -> str:
        version = "" if self.version is None else f", version={self.version}"
        return f"SearchResult(action={self.action}, iterations={self.iterations}{version})"


def move_odds(visits: dict[int, int], temperature: float) -> dict[int, float]:
    """The final rule. With no temperature or no visit: the most visited, lowest action first."""
    most = max(visits.values(), default=0)
    if temperature == 0 or most == 0:
        best = max(visits, key=visits.__getitem__, default=None)
        return {action: float(action == best) for action in visits}
    weights = {action: (n / most) ** (1 / temperature) for action, n in visits.items()}
    total = sum(weights.values())
    return {action: weight / total for action, weight in weights.items()}


def pick_move(odds: dict[int, float], rng: Random | None) -> int | None:
    if odds and rng:
        return rng.choices(list(odds), list(odds.values()))[0]
    return max(odds, key=odds.__getitem__, default=None)


def export(trees: Sequence[Tree], view: int, depth: float = inf) -> Node:
    """The sum of `trees`, with W for player `view`, down to `depth` plies."""
    root = Node(None, 0, 0.0)
    for tree in trees:
        root.n += tree.visits[ROOT]
        root.w = (root.w or 0.0) + view * tree.total[ROOT]
        _add_below(root, tree, view, depth)
    return root


def _add_below(root: Node, tree: Tree, view: int, depth: float) -> None:
    action, visits, total, width = tree.action, tree.visits, tree.total, tree.width
    level = [(root, ROOT)]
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
