"""Every short run of iterations, cancels and moves on one small game.

A node is the string of moves that leads to it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from mctscheck_spec.model.tree import (
    IN_BACKUP,
    IN_DESCENT,
    IN_PLAYOUT,
    NEVER,
    Path,
    Search,
    Stats,
    Tree,
)
from mctscheck_spec.proofs.returns import worth_of_line
from mctscheck_spec.proofs.runs import shortest_breach
from mctscheck_spec.proofs.theorem import Breach
from mctscheck_spec.proofs.tree_terms import Facts, Look, Statement, Visit

# Halves and quarters are exact as floats.
_DISCOUNT = 0.5
_GAME = {
    "": Facts(1, False, 0, 0, _DISCOUNT),
    "a": Facts(-1, False, 0.25, 1, _DISCOUNT),
    "aa": Facts(1, False, 0, -1, _DISCOUNT),
    "aaa": Facts(-1, True, 0, 1, _DISCOUNT),
    "b": Facts(-1, True, 0, -1, _DISCOUNT),
}
_CHILDREN = {node: [each for each in _GAME if each and each[:-1] == node] for node in _GAME}
_ENDINGS = {
    NEVER: "",
    IN_DESCENT: " is cancelled in its descent",
    IN_PLAYOUT: " is cancelled in its playout",
    IN_BACKUP: " is cancelled in its backup",
}


class _Frozen(NamedTuple):
    """A tree, evaluated at every node."""

    root: str
    player: int
    stats: tuple[Stats, ...]

    @classmethod
    def of(cls, tree: Tree) -> _Frozen:
        return cls(tree.root, tree.player, tuple(map(tree.at, _GAME)))

    def thawed(self) -> Tree:
        return Tree(self.root, self.player, dict(zip(_GAME, self.stats, strict=True)).__getitem__)


Visits = dict[str, Visit] | None
"""None for a move."""


def breaches(model: Search, statement: Statement) -> Iterator[Breach]:
    def steps(frozen: _Frozen) -> Iterator[tuple[str, Visits, _Frozen]]:
        tree = frozen.thawed()
        for leaf in _leaves(tree, tree.root):
            path = _path(tree.root, leaf)
            for cancel, ending in _ENDINGS.items():
                after = model.iterate(tree, path, cancel)
                reported = model.reported_iterations(tree, after)
                visits = {
                    node: Visit(path.holds(node), node == leaf, path.worth(node), cancel, reported)
                    for node in _GAME
                }
                words = f"An iteration to {leaf}{ending or ' is completed'}."
                yield words, visits, _Frozen.of(after)
        for child in _CHILDREN[tree.root]:
            if tree.at(child).attached:
                inside = {node: node.startswith(child) for node in _GAME}
                after = model.advance(tree, child, inside.__getitem__)
                yield f"The root moves to {child}.", None, _Frozen.of(after)

    def fault(before: _Frozen, visits: Visits, after: _Frozen) -> str | None:
        for node, old, new in zip(_GAME, _looks(before), _looks(after), strict=True):
            visit = visits and visits[node]
            step = statement.of_iteration(old, visit, new) if visit else statement.of_move(old, new)
            if not (step and statement.always(new)):
                name = "The root" if new.is_root else f"Node {node or 'start'}"
                story = f"{name} goes from {_in_words(old)} to {_in_words(new)}."
                if visit and new.is_root and visit.reported != new.stats.n - old.stats.n:
                    story += f" That is reported as {visit.reported} iterations."
                return story
        return None

    start = _Frozen.of(model.fresh("", lambda node: _GAME[node].mover))
    return shortest_breach("The tree is fresh.", start, steps, fault, most_steps=4)


def _leaves(tree: Tree, node: str) -> Iterator[str]:
    """Wherever a descent could end, under any rule of selection."""
    if _GAME[node].final or not tree.at(node).attached:
        yield node
    else:
        for child in _CHILDREN[node]:
            yield from _leaves(tree, child)


def _path(root: str, leaf: str) -> Path:
    line = [leaf[:depth] for depth in range(len(root), len(leaf) + 1)]
    end = _GAME[leaf]
    # A whole playout is worth the same as one last move that pays its return.
    rewards = [_GAME[node].reward for node in line] + ([] if end.final else [0])
    worth = {node: worth_of_line(rewards[k:], end.sample, _DISCOUNT) for k, node in enumerate(line)}
    return Path(leaf, worth.__contains__, lambda node: worth.get(node, worth[leaf]))


def _looks(frozen: _Frozen) -> Iterator[Look]:
    root, _, at = frozen.thawed()
    for node, facts in _GAME.items():
        children = [at(child) for child in _CHILDREN[node]]
        sums = sum(child.n for child in children), sum(child.w for child in children)
        place = node.startswith(root), node == root
        yield Look(facts, at(node), *sums, *place, _GAME[root].mover, root != "")


def _in_words(look: Look) -> str:
    attached, mark, n, w = look.stats
    numbers = f"N={n}, W={w + 0:g}, mark {mark:+}" if attached or n else "unattached"
    below = f" (children: N={look.children_n}, W={look.children_w:g})" if look.children_n else ""
    return numbers + below
