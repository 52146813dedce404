"""The search loop. It runs as it stands on any game, and is compiled for a compilable one."""

from math import log, sqrt
from typing import Any

from mctscheck_engine.parts import Generator, Leaf, Selection
from mctscheck_engine.returns import VALUE_LIMIT, add_step, clear_steps, note_returns
from mctscheck_engine.tree import ROOT, UNEXPANDED, Tree, reserve
from mctscheck_spec.compiling.vocabulary import Flag, stopped
from mctscheck_spec.game import CHANCE, Game


def iterate(
    game: Game[Any],
    root_state: Any,
    selection: Selection,
    leaf: Leaf,
    tree: Tree,
    rng: Generator,
    flag: Flag,
    count: int,
    max_size: int,
) -> None:
    """Run `count` iterations, or fewer if `flag` is set or the tree outgrows `max_size`."""
    while count > 0 and tree.size[0] <= max_size:
        node, state = descend(game, root_state, tree, selection, rng)
        value = leaf.evaluate(game, tree, node, state, rng, flag)
        if stopped(flag):
            return
        back_up(tree, node, value)
        count -= 1


def descend(
    game: Game[Any], state: Any, tree: Tree, selection: Selection, rng: Generator
) -> tuple[int, Any]:
    """Walk from the root to an unvisited slot or to the end of the game."""
    widths, movers, actions, visits = tree.width, tree.mover, tree.action, tree.visits
    node = ROOT
    while True:
        if widths[node] == 0:
            if tree.first[node] == UNEXPANDED:
                expand(game, tree, node, state)
            if widths[node] == 0:
                return node, state
        is_chance = movers[node] == CHANCE
        node = draw_child(tree, node, rng) if is_chance else selection.select(tree, node)
        after = game.apply(state, actions[node])
        if visits[node] == 0:
            if tree.layout.rewarded:
                clear_steps(tree, node)
                add_step(game, tree, node, state, actions[node], after)
            return node, after
        state = after


def expand(game: Any, tree: Tree, node: int, state: Any) -> None:
    """Reserve a slot for each action. They are linked last, in case the game raises."""
    actions, mover = game.actions(state), game.player(state)
    width = len(actions)
    first = reserve(tree, width)
    parents, labels, priors = tree.parent, tree.action, tree.prior
    for child in range(first, first + width):
        parents[child] = node
        labels[child] = action = actions[child - first]
        priors[child] = game.chance(state, action) if mover == CHANCE else 1 / width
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
    """Add a visit to each slot from `node` up, and the return from there: G = r + g * G'.

    `value` is that of `node`'s state, for player +1. Calls none of the user's code.
    """
    layout = tree.layout
    rewarded = layout.rewarded
    if rewarded or layout.any_scale or not abs(value) <= VALUE_LIMIT:
        note_returns(tree, node, value)
    parents, movers, visits, totals = tree.parent, tree.mover, tree.visits, tree.total
    mean, spread, reach = tree.mean, tree.spread, tree.reach
    while True:
        if rewarded:
            value = tree.gain[node] + tree.carry[node] * value
        parent = parents[node]
        visits[node] = count = visits[node] + 1
        totals[node] = total = totals[node] + value
        # As `refresh`, but without a call at every level of an interpreted search.
        mean[node] = movers[parent] * total / count
        spread[node] = 1 / sqrt(count)
        reach[node] = sqrt(log(count))
        if node == ROOT:
            return
        node = parent


def refresh(tree: Tree, node: int) -> None:
    """Work out what a visited slot caches for selection."""
    count = tree.visits[node]
    tree.mean[node] = tree.mover[tree.parent[node]] * tree.total[node] / count
    tree.spread[node] = 1 / sqrt(count)
    tree.reach[node] = sqrt(log(count))
