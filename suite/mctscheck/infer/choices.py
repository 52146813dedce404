"""What an engine's choices say about its exploration constant."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise, permutations
from typing import NamedTuple

from mctscheck.infer.conventions import Convention, means
from mctscheck.observe.tree_diff import Change
from mctscheck.observe.trees import ObservedNode

# The parent's count may be off by this much either way: ln(N+1), or a root that starts at 1.
_SLACK = 2
# Means are off by float32 error or by a small epsilon in the divisor.
_ROUNDING = 2e-3
_SMALLEST_C = 0.02
_NEAR = 1.005


class Arm(NamedTuple):
    action: int
    mean: float
    """For the player who chooses, on -1..1."""
    visits: float
    prior: float = 0.0


class Choice(NamedTuple):
    """At `node`, `taken` scored at least as high as `passed`."""

    node: ObservedNode
    taken: Arm
    passed: Arm
    parent_visits: tuple[float, float]
    """The least and the most that the parent can have had."""

    def __str__(self) -> str:
        taken, passed = (
            f"{arm.action} (N={arm.visits:g}, mean {arm.mean + 0.0:.3g})"
            for arm in (self.taken, self.passed)
        )
        return f"{self.node.name} chose {taken} over {passed}"


Score = Callable[[Choice, Arm, float], tuple[float, float]]
"""An arm's (value, bonus) at a parent count; its score is value + c * bonus."""


class Fit(NamedTuple):
    """The c, on -1..1, that explain some choices, and the choices that bound it."""

    least: float = _SMALLEST_C
    greatest: float = math.inf
    floor: Choice | None = None
    ceiling: Choice | None = None

    @property
    def possible(self) -> bool:
        return self.least <= self.greatest * _NEAR


def uct(choice: Choice, arm: Arm, parent: float) -> tuple[float, float]:
    return arm.mean, math.sqrt(math.log(parent) / arm.visits)


def fit(choices: Iterable[Choice], score: Score = uct) -> Fit:
    """It stops at the first choice that leaves no c."""
    least, greatest, floor, ceiling = Fit()
    for choice in choices:
        # c * (the bonus given up) <= (the value gained), at the more lenient parent count.
        gained, given_up = -math.inf, math.inf
        for parent in choice.parent_visits:
            value, bonus = score(choice, choice.taken, parent)
            other_value, other_bonus = score(choice, choice.passed, parent)
            gained = max(gained, value - other_value + _ROUNDING)
            given_up = min(given_up, other_bonus - bonus)
        if given_up < 0:
            if gained / given_up > least:
                least, floor = gained / given_up, choice
        elif (bound := gained / max(given_up, 1e-12)) < greatest:
            greatest, ceiling = bound, choice
        if least > greatest * _NEAR:
            break
    return Fit(least, greatest, floor, ceiling)


def from_counts(tree: ObservedNode) -> Iterator[Choice]:
    """Each child's last choice, at nodes whose children's means never move.

    A rival had at most its final visits then, and so at least its final bonus.
    """
    for node in tree.walk():
        if node.passed_down <= len(node.actions) or node.provable:
            continue
        known = means(node, None)
        arms = [Arm(c.action, known[c.action], c.n) for c in _open(node) if c.action in known]
        for taken, passed in permutations(arms, 2):
            if taken.visits >= 2:
                earliest = taken.visits - 1 + len(arms) - 1
                taken = taken._replace(visits=taken.visits - 1)
                yield Choice(node, taken, passed, _parent_visits(earliest, node))


def from_step(root: Change, convention: Convention | None) -> Iterator[Choice]:
    """The choices of one iteration."""
    for parent, child in pairwise(root.path()):
        node = parent.before
        if node is None or parent.after.provable or child.after.provable:
            continue
        known = means(node, convention)
        arms = {
            c.action: Arm(c.action, known[c.action], c.n) for c in _open(node) if c.action in known
        }
        if taken := arms.pop(child.after.action, None):
            for passed in arms.values():
                yield Choice(node, taken, passed, _parent_visits(node.passed_down, node))


def _open(node: ObservedNode) -> list[ObservedNode]:
    return [child for child in node.visited if not child.provable]


def _parent_visits(earliest: float, node: ObservedNode) -> tuple[float, float]:
    return max(1, earliest - _SLACK), max(node.n, node.passed_down) + _SLACK
