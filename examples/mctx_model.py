"""The suite's game as the model that mctx searches, and mctx's tree as Nodes.

A value is for the player to move, and a reward for the player who moved. A finished game loops on
itself, and keeps its payoff as its value.
"""

from typing import NamedTuple

import mctx
import numpy as np

from mctscheck import Node, as_arrays


class Model(NamedTuple):
    """Shapes are [states] or [states, actions]."""

    root: np.ndarray
    """Shape [1]: a batch of one."""
    legal: np.ndarray
    successor: np.ndarray
    player: np.ndarray
    value: np.ndarray
    logits: np.ndarray
    reward: np.ndarray
    discount: np.ndarray
    """Of the move into each state. It is 1 at an end, as the payoff comes with the last move."""


def round_up(size, least, factor):
    """Each new shape costs a compilation, so sizes come in a few coarse steps."""
    while least < size:
        least *= factor
    return least


def build_model(game, state):
    arrays = as_arrays(game, state, pad=True)
    height, width = arrays.legal.shape
    shape = (round_up(height, 1024, 16), round_up(width, 8, 8))
    legal = pad(arrays.legal, shape)
    ended = ~legal.any(axis=1)
    player, payoff, estimate = (
        pad(a, shape[:1]) for a in (arrays.player, arrays.payoff, arrays.value)
    )
    logits = np.log(np.maximum(pad(arrays.prior, shape), 1e-9))
    return Model(
        root=np.array([arrays.root], np.int32),
        legal=legal,
        successor=np.where(
            legal, pad(arrays.successor, shape), np.arange(shape[0], dtype=np.int32)[:, None]
        ),
        player=player,
        value=np.float32(player) * np.where(ended, payoff, estimate),
        # Even logits at the end keep the nodes that mctx grows there shallow.
        logits=np.where(legal | ended[:, None], logits, -1e9),
        reward=np.float32(player)[:, None] * pad(arrays.reward, shape),
        discount=np.where(ended, 1, game.discount).astype(np.float32),
    )


def pad(array, shape):
    padded = np.zeros(shape, array.dtype)
    padded[tuple(map(slice, array.shape))] = array
    return padded


def step(model, key, action, state):
    after = model.successor[state, action]
    output = mctx.RecurrentFnOutput(
        reward=model.reward[state, action],
        # The sign is -1 as the turn passes.
        discount=model.discount[after] * model.player[state] * model.player[after],
        prior_logits=model.logits[after],
        value=model.value[after],
    )
    return output, after


def run(policy, model, key, simulations, **options):
    """The move, and the columns of the tree that `export` reads."""
    root = mctx.RootFnOutput(
        prior_logits=model.logits[model.root], value=model.value[model.root], embedding=model.root
    )
    output = policy(model, key, root, step, simulations, ~model.legal[model.root], **options)
    tree = output.search_tree
    columns = (tree.parents, tree.action_from_parent, tree.node_visits, tree.node_values)
    return output.action[0], [column[0] for column in (*columns, tree.embeddings)]


def export(model, columns):
    """Without the nodes below the end of the game. A parent's index is below its children's."""
    parents, actions, visits, means, states = map(np.asarray, columns)
    kept = (visits > 0) & model.legal[states[parents]].any(axis=1)
    nodes = {0: Node(None, int(visits[0]), float(means[0] * visits[0]), [])}
    for index in np.flatnonzero(kept[1:]) + 1:
        count = int(visits[index])
        nodes[index] = Node(int(actions[index]), count, float(means[index]) * count, [])
        nodes[parents[index]].children.append(nodes[index])
    return nodes[0]
