"""Rewards along the tree's steps, and the range of the returns that they add up to.

A line of T moves is worth r0 + g*r1 + ... + g**(T-1) * (r_last + payoff), for player +1. A slot
counts the return from the step into it on, which is `gain + carry * (the value of its state)`.
"""

from math import inf
from typing import Any

from mctscheck_engine.tree import GREATEST, HALF_RANGE, LEAST, MIDDLE, ROOT, Tree
from mctscheck_spec.game import InputError

VALUE_LIMIT = 1 + 1e-6
"""Leaves room for the rounding of a float32 network."""

OUT_OF_RANGE = (
    "a payoff, an evaluator's value or a line's sum of rewards is not in [-1, 1]: divide each by "
    "the largest possible, or search with any_scale=True (--any-scale)"
)


def clear_steps(tree: Tree, node: int) -> None:
    tree.gain[node], tree.carry[node] = 0.0, 1.0


def add_step(game: Any, tree: Tree, node: int, state: Any, action: int, after: Any) -> None:
    """Count the move from `state` to `after` as part of the way into `node`."""
    tree.gain[node] += tree.carry[node] * game.reward(state, action)
    # The payoff comes with the last move, so no discount lies between the two.
    if len(game.actions(after)):
        tree.carry[node] *= tree.layout.discount


def note_returns(tree: Tree, node: int, value: float) -> None:
    """Before `value` is backed up from `node`: refuse its returns, or widen the range to them."""
    layout, scale = tree.layout, tree.scale
    while True:
        if layout.rewarded:
            value = tree.gain[node] + tree.carry[node] * value
        if not layout.any_scale:
            if not abs(value) <= VALUE_LIMIT:
                raise InputError(OUT_OF_RANGE)
        elif not scale[LEAST] <= value <= scale[GREATEST]:
            if not abs(value) < inf:
                raise InputError("an evaluator's value or a line's sum of rewards is not finite")
            least, greatest = min(scale[LEAST], value), max(scale[GREATEST], value)
            scale[LEAST], scale[GREATEST], scale[MIDDLE] = least, greatest, (least + greatest) / 2
            # While all returns are equal, any positive range explores alike.
            scale[HALF_RANGE] = (greatest - least) / 2 if greatest > least else 1.0
        if node == ROOT or not layout.rewarded:
            return
        node = tree.parent[node]
