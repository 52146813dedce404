"""The loop for leaves that an evaluator scores, one or several at a time.

The evaluator is Python, so the loop is too. Its work on the tree is in `Phases`, which can be
compiled.
"""

from array import array
from collections.abc import Callable, MutableSequence, Sequence
from typing import Any, NamedTuple

from mctscheck_engine.evaluated import Evaluated
from mctscheck_engine.loop import back_up, descend, expand, refresh
from mctscheck_engine.parts import Generator, Selection
from mctscheck_engine.tree import HALF_RANGE, MIDDLE, ROOT, UNEXPANDED, Tree
from mctscheck_engine.twister import Twister
from mctscheck_spec.compiling.vocabulary import Flag, stopped
from mctscheck_spec.game import Game


def gather(
    game: Game[Any],
    root_state: Any,
    selection: Selection,
    tree: Tree,
    rng: Generator,
    flag: Flag,
    leaves: MutableSequence[int],
    count: int,
) -> list[Any]:
    """The states of up to `count` leaves, whose slots go into `leaves`.

    Virtual losses spread them out, and are gone on return.
    """
    states = [root_state for _ in range(0)]  # Empty, but of a type that the compiler can tell.
    while len(states) < count and not stopped(flag):
        node, state = descend(game, root_state, tree, selection, rng)
        parent = tree.parent[node]
        if len(states) and parent != ROOT and tree.in_flight[parent] == tree.visits[parent]:
            break  # What lies below a leaf depends on its priors, which are not known yet.
        if tree.first[node] == UNEXPANDED:
            expand(game, tree, node, state)
        leaves[len(states)] = node
        states.append(state)
        if len(states) < count:
            add_virtual_loss(tree, node)
    if count > 1:
        remove_virtual_losses(tree, leaves, len(states))
    return states


def add_virtual_loss(tree: Tree, node: int) -> None:
    """A visit to each slot from `node` up, which went as badly as can be for whoever chose it.

    Totals are left alone: subtracting the losses again would leave rounding errors behind.
    """
    middle, half_range = tree.scale[MIDDLE], tree.scale[HALF_RANGE]
    while True:
        parent = tree.parent[node]
        tree.visits[node] += 1
        tree.in_flight[node] += 1
        refresh(tree, node)
        loss = tree.mover[parent] * middle - half_range
        tree.mean[node] += tree.in_flight[node] * loss / tree.visits[node]
        if node == ROOT:
            return
        node = parent


def remove_virtual_losses(tree: Tree, leaves: Sequence[int], count: int) -> None:
    for index in range(count):
        node = leaves[index]
        while tree.in_flight[node]:
            tree.visits[node] -= tree.in_flight[node]
            tree.in_flight[node] = 0
            if tree.visits[node]:
                refresh(tree, node)
            node = tree.parent[node]


def back_up_all(tree: Tree, leaves: Sequence[int], values: Sequence[float]) -> None:
    for index in range(len(values)):
        back_up(tree, leaves[index], values[index])


class Phases(NamedTuple):
    game: Any
    """As `gather` takes it."""
    gather: Callable[..., list[Any]] = gather
    back_up_all: Callable[..., None] = back_up_all


def iterate_batches(
    phases: Phases,
    batch_size: int,
    game: Game[Any],
    root_state: Any,
    selection: Selection,
    leaf: Evaluated,
    tree: Tree,
    rng: Generator,
    flag: Flag,
    count: int,
    max_size: int,
) -> None:
    """`iterate`, with up to `batch_size` leaves in flight."""
    leaves = array("q", [ROOT]) * min(count, batch_size)
    while count > 0 and tree.size[0] <= max_size:
        wanted = count if count < batch_size else batch_size
        try:
            states = phases.gather(
                phases.game, root_state, selection, tree, rng, flag, leaves, wanted
            )
        except BaseException:
            remove_virtual_losses(tree, leaves, len(leaves) if wanted > 1 else 0)
            raise
        if type(rng) is Twister:
            rng.mark()
        values = leaf.evaluate_all(game, tree, leaves, states, rng, flag)
        if stopped(flag):
            return
        phases.back_up_all(tree, leaves, array("d", values))
        count -= len(states)
