"""The search loop. It runs as it stands on any game, and is compiled for a compilable one."""

from math import sqrt
from typing import Any

from mctscheck_spec.game import CHANCE, Game, InputError
from mctscheck_spec.games.compilable import Flag, stopped

from mctscheck_engine.parts import Generator, Leaf, Selection
from mctscheck_engine.tree import ROOT, UNEXPANDED, Tree, reserve

VALUE_LIMIT = 1 + 1e-6
"""Leaves room for the rounding of a float32 network."""


def iterate(
    game: Game[Any],
    root_state: Any,
    tree: Tree,
    selection: Selection,
    leaf: Leaf,
    rng: Generator,
    flag: Flag,
    count: int,
    max_size: int,
) -> None:
    """Run `count` iterations, or fewer if `flag` is set or the tree outgrows `max_size`."""
    while count > 0 and tree.size[0] <= max_size:
        node, state = descend(game, root_state, tree, selection, rng, flag)
        value = leaf.evaluate(game, tree, node, state, rng, flag)
        if stopped(flag):
            return
        back_up(tree, node, value)
        count -= 1


def descend(
    game: Game[Any], state: Any, tree: Tree, selection: Selection, rng: Generator, flag: Flag
) -> tuple[int, Any]:
    """Walk from the root to an unvisited slot or to the end of the game."""
    node = ROOT
    while not stopped(flag):
        if tree.first[node] == UNEXPANDED:
            expand(game, tree, node, state)
        if tree.width[node] == 0:
            break
        mover = tree.mover[node]
        if mover == CHANCE:
            node = draw_child(tree, node, rng)
        else:
            node = selection.select(tree, node, mover)
        state = game.apply(state, tree.action[node])
        if tree.visits[node] == 0:
            break
    return node, state


def expand(game: Any, tree: Tree, node: int, state: Any) -> None:
    """Reserve a slot for each action. They are linked last, in case the game raises."""
    actions, mover = game.actions(state), game.player(state)
    width = len(actions)
    first = reserve(tree, width)
    for offset in range(width):
        action = actions[offset]
        tree.parent[first + offset] = node
        tree.action[first + offset] = action
        tree.prior[first + offset] = game.chance(state, action) if mover == CHANCE else 1 / width
    tree.mover[node] = mover
    tree.width[node] = width
    tree.first[node] = first


def draw_child(tree: Tree, node: int, rng: Generator) -> int:
    left, drawn = rng.random(), tree.first[node]
    for child in range(drawn, drawn + tree.width[node]):
        if left >= 0 and tree.prior[child] > 0:
            left, drawn = left - tree.prior[child], child
    return drawn


def back_up(tree: Tree, node: int, value: float) -> None:
    """Add one visit and `value`, for player +1, from `node` up. Calls none of the user's code."""
    if not abs(value) <= VALUE_LIMIT:
        raise InputError("a payoff is not a number in [-1, 1]: scale the game's payoffs")
    while True:
        add_visit(tree, node, value)
        if node == ROOT:
            return
        node = tree.parent[node]


def add_visit(tree: Tree, node: int, value: float) -> None:
    tree.visits[node] = visits = tree.visits[node] + 1
    tree.total[node] = total = tree.total[node] + value
    tree.mean[node] = total / visits
    tree.spread[node] = 1 / sqrt(visits)
