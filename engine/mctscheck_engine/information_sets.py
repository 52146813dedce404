"""The loop for games with hidden information.

Statistics belong to what the mover has observed, not to a state or to a line of actions, so the
search cannot plan on telling apart what the mover will not be able to. Each information set is a
slot of its own, hung for the length of one iteration under the child that led to it.
"""

from array import array
from collections.abc import Hashable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple, Protocol

from mctscheck_engine.leaves import LONG_LINE, LONGEST_LINE, draw_outcome, require_hope
from mctscheck_engine.loop import back_up, expand
from mctscheck_engine.parts import Generator, Leaf, Selection
from mctscheck_engine.returns import add_step, clear_steps
from mctscheck_engine.tree import ROOT, UNEXPANDED, Tree, reserve
from mctscheck_spec.compiling.vocabulary import Flag, compilable, stopped
from mctscheck_spec.game import CHANCE, Game, HiddenGame, InputError
from mctscheck_spec.table import Table


class Sets(Protocol):
    def slot(self, game: Any, tree: Tree, state: Any, mover: int, /) -> int:
        """The slot of what `mover` has observed in `state`, reserved on first use."""


class ObservedSets:
    def __init__(self) -> None:
        self._slots: dict[Hashable, int] = {}

    def slot(self, game: Any, tree: Tree, state: Any, mover: int, /) -> int:
        seen = mover, game.observation(state, mover)
        return self._slots.get(seen) or self._slots.setdefault(seen, reserve(tree, 1))


@compilable
class NumberedSets(NamedTuple):
    """For a table, whose information sets are numbered beforehand."""

    numbers: Any
    slots: Any

    def slot(self, game: Any, tree: Tree, state: Any, mover: int, /) -> Any:
        number = self.numbers[state]
        if self.slots[number] == ROOT:
            self.slots[number] = reserve(tree, 1)
        return self.slots[number]


def new_sets(game: Game[Any]) -> Sets:
    if type(game) is not Table:
        return ObservedSets()
    numbers = game.information_sets
    return NumberedSets(numbers, array("q", [ROOT]) * len(numbers))


class Worlds(NamedTuple):
    states: Sequence[Any]
    cumulative_weights: Sequence[float]

    def draw(self, rng: Generator) -> Any:
        weights = self.cumulative_weights
        low, high = 0, len(weights) - 1
        drawn = rng.random() * weights[high]
        while low < high:
            middle = (low + high) >> 1
            low, high = (low, middle) if drawn < weights[middle] else (middle + 1, high)
        return self.states[low]


def worlds_of(game: Any, state: Any) -> Worlds:
    """The states that a search from `state` may start in."""
    is_choice = game.player(state) != CHANCE and game.actions(state)
    worlds = [world for world in game.worlds(state) if world[1] > 0] if is_choice else [(state, 1)]
    if not worlds:
        raise InputError("worlds(state) gave no state with a probability above 0")
    states, weights = zip(*worlds, strict=True)
    listed = array("q", states) if type(game) is Table else states
    return Worlds(listed, array("d", accumulate(weights)))


def iterate_worlds(
    sets: Sets,
    game: HiddenGame[Any],
    worlds: Worlds,
    selection: Selection,
    leaf: Leaf,
    tree: Tree,
    rng: Generator,
    flag: Flag,
    count: int,
    max_size: int,
) -> None:
    """`iterate`, in a world drawn afresh each time."""
    while count > 0 and tree.size[0] <= max_size:
        node, state = descend_sets(sets, game, worlds.draw(rng), tree, selection, rng, flag)
        if stopped(flag):
            return
        if len(game.actions(state)):
            value = leaf.evaluate(game, tree, node, state, rng, flag)
        else:
            value = float(game.payoff(state))
        if stopped(flag):
            return
        back_up(tree, node, value)
        count -= 1


def descend_sets(
    sets: Sets,
    game: HiddenGame[Any],
    state: Any,
    tree: Tree,
    selection: Selection,
    rng: Generator,
    flag: Flag,
) -> tuple[int, Any]:
    """Walk to an unvisited information set, or to the child that ends the game."""
    node, draws, rewarded = ROOT, 0, tree.layout.rewarded
    # What the way into a slot pays differs from world to world, so each iteration adds it up anew.
    if rewarded:
        clear_steps(tree, node)
    while True:
        actions = game.actions(state)
        if len(actions) == 0 or stopped(flag):
            return node, state
        mover = game.player(state)
        if mover == CHANCE:
            draws += 1
            if draws > LONG_LINE:
                require_hope(draws, LONGEST_LINE, flag)
            action = draw_outcome(game, state, actions, rng)
        else:
            if node != ROOT:
                node = hang(tree, sets.slot(game, tree, state, mover), node)
                if tree.visits[node] == 0:
                    return node, state
            elif tree.mover[ROOT] == CHANCE:
                return node, state  # Nobody is about to choose, so there is nothing to plan.
            if tree.first[node] == UNEXPANDED:
                expand(game, tree, node, state)
            node = selection.select(tree, node)
            action = tree.action[node]
            require_legal(action, actions)
            if rewarded:
                clear_steps(tree, node)
        after = game.apply(state, action)
        if rewarded:
            add_step(game, tree, node, state, action, after)
        state = after


def hang(tree: Tree, slot: int, parent: int) -> int:
    """Put the information set in `slot` under `parent`, and return it."""
    # A set that is already on this line hangs under another parent, so only a move needs a look.
    above = ROOT if tree.parent[slot] == parent else parent
    while above != ROOT:
        if above == slot:
            raise InputError("an observation recurs in one line of play: it must recall all moves")
        above = tree.parent[above]
    tree.parent[slot] = parent
    if tree.layout.rewarded:
        clear_steps(tree, slot)
    return slot


def require_legal(action: int, actions: list[int]) -> None:
    for index in range(len(actions)):
        if actions[index] == action:
            return
    raise InputError("two states look alike to the mover but have different actions")
