"""What an unvisited child scores under PUCT. It is only described: no verdict rests on it."""

from collections.abc import Iterable
from itertools import pairwise
from math import inf, sqrt

from mctscheck.infer.conventions import Convention, means
from mctscheck.infer.formulas import Fit
from mctscheck.observe.tree_diff import Change
from mctscheck.observe.trees import ObservedNode

_WIDEST_TOLD = 0.5
"""A range of values that is wider than this says too little to be worth printing."""


def describe_first_play(steps: Iterable[Change], convention: Convention, c: Fit) -> str | None:
    """A fixed value, or the parent's mean less a fixed amount, if either explains every step."""
    fixed, reduced = [-inf, inf], [-inf, inf]
    for parent, child in (pair for step in steps for pair in pairwise(step.path())):
        node = parent.before
        if not node or node.provable or not 0 < len(node.visited) < len(node.actions):
            continue
        least, greatest = _value_to_draw_level(node, convention, c)
        for bounds, base in ((fixed, 0.0), (reduced, _own_mean(node, convention))):
            if base is None:
                continue
            if child.before and child.before.n:
                bounds[1] = min(bounds[1], greatest - base)
            else:
                bounds[0] = max(bounds[0], least - base)
    for (least, greatest), words in (
        (fixed, "about {:.1f}"),
        (reduced, "the parent's mean {:+.1f}"),
    ):
        if -0.01 <= greatest - least <= _WIDEST_TOLD:
            return "unvisited children worth " + words.format(
                round((least + greatest) / 2, 1) + 0.0
            )
    return None


def _own_mean(node: ObservedNode, convention: Convention) -> float | None:
    """For the mover. Nobody moved into the root, so its W is taken to be for the other player."""
    if node.parent is None and convention.view == "the player who moved into the node":
        convention = convention._replace(view="player -1" if node.mover == 1 else "player +1")
    total = convention.total(node)
    return None if total is None else node.facts.values.for_player(node.mover, total / node.n)


def _value_to_draw_level(node: ObservedNode, convention: Convention, c: Fit) -> tuple[float, float]:
    """The range of values at which an unvisited child ties with the best visited one."""
    priors, known = node.facts.priors(node.state), means(node, convention)
    untried = max(prior for action, prior in priors.items() if action not in known)
    found = [
        max(
            known[child.action] + reach * (priors[child.action] / (1 + child.n) - untried)
            for child in node.visited
        )
        for reach in (c.least * sqrt(node.passed_down), c.greatest * sqrt(node.passed_down + 1))
    ]
    return min(found), max(found)
