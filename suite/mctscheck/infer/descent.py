"""How a sampler descends. No formula is assumed, as these engines have many."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from mctscheck.infer.conventions import Convention
from mctscheck.observe import twins
from mctscheck.observe.tree_diff import Change
from mctscheck.observe.trees import ObservedNode

_PLAINLY_WORSE = 1.0
_TIE = 0.01
_CS = (0.0, *(0.05 * 1.01**step for step in range(540)))


def mean_of(node: ObservedNode, convention: Convention | None) -> float | None:
    """For whoever chose the node: as the engine knows it, or else where all its lines agree."""
    total = convention.total(node) if convention else None
    if node.parent is None or node.n <= 0:
        return None
    if convention is None or total is None:
        mean = node.facts.constant(node.state)
    else:
        mean = convention.worth(node, total / convention.samples(node))
    return None if mean is None else node.facts.values.for_player(node.parent.mover, mean)


class Split(NamedTuple):
    """How a node shared its new visits between children that it knew to be good and bad."""

    node: Change
    better: list[Change]
    worse: list[Change]

    @property
    def backwards(self) -> float:
        """The visits that no bonus for being seldom tried can explain."""
        return _gained_while_ahead(self.worse, self.better)

    @property
    def forwards(self) -> float:
        return _gained_while_ahead(self.better, self.worse)

    @property
    def visits(self) -> float:
        return gained([*self.better, *self.worse])

    @property
    def is_steady(self) -> bool:
        """No child was new. A new one is soon chosen, however bad it looks."""
        return all(change.after.n - change.visits > 1 for change in [*self.better, *self.worse])

    def all_went_to(self, place: int) -> bool:
        """Whether the child at this place in the engine's list took all."""
        children = twins.below(self.node)
        return children[place].visits == gained(children)


def gained(changes: Sequence[Change]) -> float:
    return sum(change.visits for change in changes)


def _gained_while_ahead(some: Sequence[Change], others: Sequence[Change]) -> float:
    """The new visits of those that began with more visits than one of `others` ended with."""
    fewest = min(other.after.n for other in others)
    return sum(change.visits for change in some if change.after.n - change.visits > fewest)


def splits(root: Change, convention: Convention | None) -> Iterator[Split]:
    deepest = max(len(node.path) for node in root.after.walk())

    inner = [node for node in root.after.walk() if node.actions]
    # An engine that keeps its playouts in the tree leaves no node bare, and can only widen them.
    keeps_playouts = all(node.children for node in inner)
    full = max((len(node.children or ()) for node in inner), default=0) if keeps_playouts else 1

    def is_open(node: ObservedNode) -> bool:
        """An engine may leave a subtree alone once it has nothing left to expand there."""
        return any(
            n.actions and len(n.children or ()) < full and len(n.path) < deepest
            for n in node.walk()
        )

    for change in twins.walk(root):
        if not (change.visits and change.after.mover):
            continue
        spans = [
            (child, min(first, last), max(first, last))
            for child in twins.below(change)
            if child.before and (first := mean_of(child.before, convention)) is not None
            if (last := mean_of(child.after, convention)) is not None
        ]
        best = max((low for _, low, _ in spans), default=0)
        better = [child for child, low, _ in spans if low > best - _TIE and is_open(child.after)]
        worse = [child for child, _, high in spans if high <= best - _PLAINLY_WORSE]
        if better and worse and gained([*better, *worse]):
            yield Split(change, better, worse)


def chosen_in(step: Change) -> ObservedNode | None:
    """The node of the earlier tree at which one iteration's descent ended."""
    while len(grown := [c for c in twins.below(step) if c.visits]) == 1 and grown[0].before:
        step = grown[0]
    several = any(change.before and change.before.n for change in grown)
    return None if several or not (step.visits and step.before and step.before.n) else step.before


def passed_over(chosen: ObservedNode, convention: Convention) -> tuple[ObservedNode, ...]:
    """A node on the way to `chosen`, and a sibling with a higher mean and no more visits."""
    node = chosen
    while node.parent:
        for sibling in node.parent.visited:
            lead = (mean_of(sibling, convention) or 0) - (mean_of(node, convention) or 0)
            if lead > 5 * _TIE and sibling.n <= node.n:
                return node, sibling
        node = node.parent
    return ()


def is_flat(chosen: Sequence[ObservedNode], convention: Convention) -> bool:
    """Whether one c makes each of `chosen` the best of a whole tree, with no regard to levels."""
    bonuses: list[Callable[[float, float, float], float]] = [
        lambda n, parent, _: math.sqrt(math.log(max(parent, 1)) / n),
        lambda n, parent, _: math.sqrt(math.log(parent + 1) / n),
        lambda n, parent, _: math.sqrt(math.log(parent + 1) / (n + 1)),
        lambda n, _, root: math.sqrt(math.log(max(root, 1)) / n),
    ]
    subtrees = {n: n.walk()[1:] for each in chosen for n in each.tree.root.walk() if n.children}
    means = {n: mean_of(n, convention) for each in chosen for n in subtrees[each.tree.root]}

    def best_below(top: ObservedNode, c: float) -> list[ObservedNode]:
        scores = {
            node: mean + c * bonus(node.n, node.parent.n, node.tree.root.n)
            for node in subtrees[top]
            if node.parent and (mean := means[node]) is not None
            if (with_ends or node.actions) and not (among == "leaves" and node.children)
        }
        best = max(scores.values(), default=0)
        return [node for node, score in scores.items() if score >= best - _TIE]

    def reaches(node: ObservedNode, c: float) -> bool:
        tops = best_below(node.tree.root, c)
        for top in tops if among == "all, until a leaf" else ():
            tops += [n for n in best_below(top, c) if n not in tops] if top.children else []
        return node in tops

    kinds = ("all", "leaves", "all, until a leaf")
    for bonus, among, with_ends in product(bonuses, kinds, (True, False)):  # noqa: B007
        if any(all(reaches(node, c) for node in chosen) for c in _CS):
            return True
    return False
