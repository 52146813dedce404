"""The loop for evaluators that take several leaves at once."""

from typing import Any

from mctscheck_engine.evaluated import Evaluated
from mctscheck_engine.loop import back_up, descend
from mctscheck_engine.parts import Generator, Selection
from mctscheck_engine.tree import Tree, path_to
from mctscheck_spec.compiling.vocabulary import Flag, stopped
from mctscheck_spec.game import Game


def iterate_batches(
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
    while count > 0 and tree.size[0] <= max_size:
        leaves = gather(game, root_state, tree, selection, rng, flag, min(count, batch_size))
        values = leaf.evaluate_all(game, tree, dict(leaves), rng, flag)
        if stopped(flag):
            return
        for node, _ in leaves:
            back_up(tree, node, values[node])
        count -= len(leaves)


def gather(
    game: Game[Any],
    root_state: Any,
    tree: Tree,
    selection: Selection,
    rng: Generator,
    flag: Flag,
    count: int,
) -> list[tuple[int, Any]]:
    """Up to `count` (slot, state) pairs, spread out by virtual losses that are gone on return."""
    columns: tuple[Any, ...] = tree.visits, tree.total, tree.mean, tree.spread, tree.reach
    saved: dict[int, list[float]] = {}
    leaves: list[tuple[int, Any]] = []
    waiting: set[int] = set()
    try:
        while len(leaves) < count and not stopped(flag):
            node, state = descend(game, root_state, tree, selection, rng)
            if tree.parent[node] in waiting:
                break  # What lies below a leaf depends on its priors, which are not known yet.
            leaves.append((node, state))
            if tree.visits[node] == 0:
                waiting.add(node)
            for slot in (path := path_to(tree, node)):
                saved.setdefault(slot, [column[slot] for column in columns])
            add_virtual_loss(tree, path)
    finally:
        # Subtracting the losses would leave rounding errors behind.
        for node, row in saved.items():
            for column, value in zip(columns, row, strict=True):
                column[node] = value
    return leaves


def add_virtual_loss(tree: Tree, path: list[int]) -> None:
    """A visit to each slot of `path` that lost for whoever chose that slot."""
    back_up(tree, path[-1], 0.0)
    for slot in path[1:]:
        tree.total[slot] -= tree.mover[tree.parent[slot]]
        tree.mean[slot] -= 1 / tree.visits[slot]
