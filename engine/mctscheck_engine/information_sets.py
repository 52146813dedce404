"""The loop for games with hidden information.

Statistics belong to what the mover has observed, not to a state or to a line of actions, so the
search cannot plan on telling apart what the mover will not be able to. Each information set is a
slot of its own, hung for the length of one iteration under the child that led to it.
"""

from collections.abc import Hashable
from random import Random
from typing import Any

from mctscheck_engine.leaves import LONG_LINE, LONGEST_LINE, draw_outcome, require_hope
from mctscheck_engine.loop import back_up, expand
from mctscheck_engine.parts import Leaf, Selection
from mctscheck_engine.returns import add_step, clear_steps
from mctscheck_engine.tree import ROOT, UNEXPANDED, Tree, reserve
from mctscheck_spec.compiling.vocabulary import Flag, stopped
from mctscheck_spec.game import CHANCE, HiddenGame, InputError


def possible_worlds(game: HiddenGame[Any], state: Any) -> tuple[list[Any], list[float]]:
    """The states that a search from `state` may start in, and their weights."""
    if game.player(state) == CHANCE or not game.actions(state):
        return [state], [1.0]
    worlds = [(world, float(odds)) for world, odds in game.worlds(state) if odds > 0]
    if not worlds:
        raise InputError("worlds(state) gave no state with a probability above 0")
    return [world for world, _ in worlds], [odds for _, odds in worlds]


def iterate_worlds(
    slots: dict[Hashable, int],
    game: HiddenGame[Any],
    root_state: Any,
    selection: Selection,
    leaf: Leaf,
    tree: Tree,
    rng: Random,
    flag: Flag,
    count: int,
    max_size: int,
) -> None:
    """`iterate`, in a world drawn afresh each time. `slots` finds the information sets."""
    worlds, weights = possible_worlds(game, root_state)
    while count > 0 and tree.size[0] <= max_size:
        world = rng.choices(worlds, weights)[0]
        node, state = descend_sets(slots, game, world, tree, selection, rng, flag)
        if stopped(flag):
            return
        if game.actions(state):
            value = leaf.evaluate(game, tree, node, state, rng, flag)
        else:
            value = float(game.payoff(state))
        if stopped(flag):
            return
        back_up(tree, node, value)
        count -= 1


def descend_sets(
    slots: dict[Hashable, int],
    game: HiddenGame[Any],
    state: Any,
    tree: Tree,
    selection: Selection,
    rng: Random,
    flag: Flag,
) -> tuple[int, Any]:
    """Walk to an unvisited information set, or to the child that ends the game."""
    node, line, draws = ROOT, set(), 0
    _enter(tree, node)
    while (actions := game.actions(state)) and not stopped(flag):
        mover = game.player(state)
        if mover == CHANCE:
            if (draws := draws + 1) > LONG_LINE:
                require_hope(draws, LONGEST_LINE, flag)
            state = _step(game, tree, node, state, draw_outcome(game, state, actions, rng))
            continue
        if node != ROOT:
            seen = mover, game.observation(state, mover)
            if seen in line:
                raise InputError(f"the observation {seen[1]!r} recurs: it must recall all moves")
            line.add(seen)
            if seen not in slots:
                slots[seen] = reserve(tree, 1)
            tree.parent[slots[seen]], node = node, slots[seen]
            _enter(tree, node)
            if tree.visits[node] == 0:
                break
        elif tree.mover[ROOT] == CHANCE:
            break  # Nobody is about to choose, so there is nothing to plan.
        if tree.first[node] == UNEXPANDED:
            expand(game, tree, node, state)
        node = selection.select(tree, node)
        if tree.action[node] not in actions:
            raise InputError("two states look alike to the mover but have different actions")
        _enter(tree, node)
        state = _step(game, tree, node, state, tree.action[node])
    return node, state


def _enter(tree: Tree, node: int) -> None:
    """What the way into a slot pays differs from world to world, so each iteration starts anew."""
    if tree.layout.rewarded:
        clear_steps(tree, node)


def _step(game: HiddenGame[Any], tree: Tree, node: int, state: Any, action: int) -> Any:
    after = game.apply(state, action)
    if tree.layout.rewarded:
        add_step(game, tree, node, state, action, after)
    return after
