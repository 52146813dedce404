"""Reports each iteration as it happens."""

from collections.abc import Callable
from typing import Any, NamedTuple

from mctscheck_engine.parts import Generator, Leaf, Policy
from mctscheck_engine.tree import Tree, path_to
from mctscheck_spec.compiling.vocabulary import Flag, stopped
from mctscheck_spec.game import Game


class Iteration(NamedTuple):
    path: list[int]
    """The actions from the root to the leaf."""
    playout: list[int]
    """The actions from the leaf on."""
    outcome: float
    """The return from the root, for player +1."""


class RecordingPolicy(NamedTuple):
    policy: Policy
    moves: list[int]

    def choose(self, game: Game[Any], state: Any, actions: list[int], rng: Generator, /) -> int:
        self.moves.append(self.policy.choose(game, state, actions, rng))
        return self.moves[-1]


class TracedLeaf(NamedTuple):
    leaf: Leaf
    moves: list[int]
    """Shared with the leaf's RecordingPolicy."""
    report: Callable[[Iteration], object]

    def evaluate(
        self, game: Game[Any], tree: Tree, node: int, state: Any, rng: Generator, flag: Flag, /
    ) -> float:
        self.moves.clear()
        value = self.leaf.evaluate(game, tree, node, state, rng, flag)
        slots, outcome = path_to(tree, node)[1:], value
        for slot in reversed(slots) if tree.layout.rewarded else ():
            outcome = tree.gain[slot] + tree.carry[slot] * outcome
        path = [tree.action[slot] for slot in slots]
        if not stopped(flag):
            self.report(Iteration(path, list(self.moves), outcome))
        return value
